import type { MetadataTarget } from "../config/metadata.js";
import { type DataNode, nodeAt, positionOf, textAt } from "../data/node.js";
import { type Position, ReconcileError } from "../errors.js";
import { matcher } from "../glob.js";

/** The branch, tags and events that started a run. */
export interface RunTrigger {
  branch?: string;
  tags: readonly string[];
  /** The names that `when.events` may call it by. */
  events: readonly string[];
}

/** Whether a target's `when` lets it run. */
export function applies(target: MetadataTarget, config: DataNode, { branch, tags, events }: RunTrigger): boolean {
  const at = positionOf(target.node, "when");
  const holds = (condition: MetadataTarget["when"][number]) => {
    const selects = (kind: "branches" | "tags", name: string) =>
      selected(name, condition[kind], nodeAt(config, "git", kind), at);
    if (condition.events.length > 0 && !condition.events.some((event) => events.includes(event))) return false;
    if (condition.branches.length === 0 && condition.tags.length === 0) return true;
    if (branch !== undefined && selects("branches", branch)) return true;
    // A tag is on no branch, so `{ branches: [main], events: [push, tag] }` means every tag.
    const takesAnyTag = condition.tags.length === 0 && condition.events.includes("tag");
    return tags.some((tag) => takesAnyTag || selects("tags", tag));
  };
  return target.when.length === 0 || target.when.some(holds);
}

/** `named` gives regular expressions a name. Any other pattern is a glob, unless it starts with `re:` or `^`. */
function selected(name: string, patterns: readonly string[], named: DataNode | undefined, at: Position): boolean {
  const matches = (pattern: string) => {
    const rule = nodeAt(named, pattern, "pattern") ?? nodeAt(named, pattern);
    const source = textAt(rule) ?? /^(?:re:|(?=\^))(.*)/.exec(pattern)?.[1];
    if (source === undefined) return pattern !== "" && matcher([pattern])(name);
    return expression(source, rule?.at ?? at).test(name);
  };
  const excluded = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const included = patterns.filter((pattern) => !pattern.startsWith("!"));
  return !excluded.some(matches) && (included.length > 0 ? included.some(matches) : excluded.length > 0);
}

function expression(source: string, at: Position): RegExp {
  try {
    return new RegExp(source);
  } catch (cause) {
    const message = `${(cause as Error).message}.`;
    throw new ReconcileError("config", { ...at, message, hint: "Write it in JavaScript's syntax." }, { cause });
  }
}
