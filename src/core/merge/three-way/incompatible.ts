/**
 * Changes to different keys that still cannot both apply.
 *
 *   base           repo                        template
 *   { run: a }     { run: a, shell: bash }     { uses: b }     an action takes no `shell`
 *   {}             { branches: [a] }           { branches-ignore: [b] }
 */
import { byField, taskOf } from "../document/identity.js";
import { childItems, type Item, isCollection, type Node } from "../document/model.js";
import { fieldOf, fingerprint } from "../document/value.js";

/** Keys that set one thing in different ways, and that their tools refuse together. */
const SYNONYMS = new Map(Object.entries({ only: "rules", except: "rules", directories: "directory" }));
/** `branches-ignore` beside `branches`, and `node-version-file` beside `node-version`. */
const ALTERNATIVE = /(?<=^(?:branches|tags|paths))-ignore$|(?<=version)-file$/;

/** What a key sets, or a step does. `line_length` sets the same as `line-length`. */
function subjectsOf(item: Item): string[] {
  const { key, value } = item;
  if (key === undefined) return [taskOf(value) ?? []].flat();
  // A Python project lists here the keys that it must not have.
  if (key === "dynamic") return childItems(item).map((each) => fingerprint(each.value).slice(1, -1));
  return [SYNONYMS.get(key) ?? key.replace(ALTERNATIVE, "").replaceAll("_", "-")];
}

/** The pairs of items, one added by each side to one collection, that cannot both stay. */
export function rivalsAmong(ours: readonly Item[], theirs: readonly Item[]): Array<[Item, Item]> {
  const given = new Map(theirs.flatMap((item) => subjectsOf(item).map((subject) => [subject, item] as const)));
  return (given.size > 0 ? ours : []).flatMap((own): Array<[Item, Item]> => {
    const rival = subjectsOf(own)
      .map((subject) => given.get(subject))
      .find(Boolean);
    if (!rival) return [];
    // A repeated key is told apart by its comment, and `only` goes with `except`.
    const isRepeated = own.key !== undefined && own.key === rival.key;
    return isRepeated || [own, rival].every(({ key = "" }) => /^(only|except)$/.test(key)) ? [] : [[own, rival]];
  });
}

/** The key that says what kind of step, job or variable a map is. */
const kindOf = (node: Node) =>
  ["run", "uses", "steps", "trigger", "value", "valueFrom"].find((key) => fieldOf(node, key));
/** These mean the same in every kind. */
const COMMON_KEY = /^(id|name|if|needs|permissions|strategy|concurrency|stage|rules|continue-on-error)$/;
/** The keys of a version, each with the keys that say what it is a version of. */
const VERSIONS = Object.entries({
  rev: ["repo", "git"],
  ref: ["repository", "project"],
  tag: ["repository", "image", "git"],
  version: ["source", "chart", "sha256", "checksum"],
});

/** The last part of an address, which stays when a project only moves to another owner. */
const projectIn = (node: Node, field: string) =>
  byField(field)(node)
    ?.toLowerCase()
    .replace(/\.git\b|"/g, "")
    .split("/")
    .at(-1);

/** Whether `replacing` made `base` another action, image or kind of step, while `editing` changed the old one. */
function isEditedAndReplaced({ key, value: base }: Item, editing: Node, replacing: Node): boolean {
  const isBumped = (field: string) => {
    const [old, own, given] = [base, editing, replacing].map(byField(field));
    return old !== undefined && own !== undefined && own !== old && own !== given;
  };
  const isReplaced = (field: string) => {
    const [old, own, given] = [base, editing, replacing].map((node) => projectIn(node, field));
    return old !== undefined && given !== undefined && own === old && given !== old;
  };
  if (VERSIONS.some(([version, sources]) => isBumped(version) && sources.some(isReplaced))) return true;

  const [old, fresh] = [kindOf(base), kindOf(replacing)];
  if (!old || !fresh || old !== kindOf(editing)) return false;
  const newKeys = (within: (node: Node) => Node | undefined) => {
    const node = within(editing);
    const keys = isCollection(node) ? node.items.map((item) => item.key ?? "") : [];
    return keys.filter((each) => !fieldOf(within(base), each) && !fieldOf(within(replacing), each));
  };
  const hasNewInputs = newKeys((node) => fieldOf(node, "with")).length > 0;
  if (old === fresh) return hasNewInputs && isReplaced("uses");
  // A step of any kind takes `env`, and a job that calls a workflow does not.
  const isCommon = (each: string) => COMMON_KEY.test(each) || (each === "env" && key === undefined);
  return hasNewInputs || !newKeys((node) => node).every(isCommon);
}

/** Whether two versions of a collection may be merged part by part. */
export function canMergeByParts(base: Item | undefined, repo: Item, template: Item): boolean {
  const [ours, theirs] = [repo.value, template.value];
  // A runner must have every label, so the labels are one value.
  if (ours.kind === "list") return repo.key !== "runs-on";
  if (!base) return new Set([ours, theirs].flatMap((node) => kindOf(node) ?? [])).size < 2;
  return !isEditedAndReplaced(base, ours, theirs) && !isEditedAndReplaced(base, theirs, ours);
}
