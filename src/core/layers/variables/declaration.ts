import { byId, type DataNode, type ScalarNode } from "../../data/node.js";
import { parseYaml } from "../../data/yaml.js";
import { attempt, type Position, ReconcileError } from "../../errors.js";
import { memoize } from "../../memo.js";
import { memoiseByReads, resultOf, type Scope, type Tracked } from "../render/memoise-by-reads.js";
import { compileCondition, compileTemplate, hasLiquid } from "../render/render.js";
import { coerce, fromText } from "./coerce.js";
import { type DetectRule, parseDetectRule } from "./detect-rule.js";

type Computed<T> = (scope: Scope) => Tracked<T>;

/** A variable's merged declaration, with its Liquid parsed once however many repos it serves. */
export interface Declaration {
  at: Position;
  type?: string;
  isSecret: boolean;
  isComputed: boolean;
  detect?: DetectRule | ReconcileError;
  when?: Computed<boolean>;
  prompt?: Computed<string>;
  default?: Computed<DataNode>;
  choices?: Computed<readonly DataNode[]>;
  /** Gives the complaint, or empty text. The scope must hold the value under the variable's name and as `value`. */
  validate?: Computed<string>;
}

export const declarationOf = memoize((node: DataNode): Declaration => {
  const field = (key: string) => byId(node).get(key);
  const scalar = (key: string) => [field(key)].find((each) => each?.kind === "scalar");
  const rendered = <T>(key: string, compile: (written: ScalarNode) => (scope: Scope) => T) => {
    const written = scalar(key);
    return written && memoiseByReads((scope) => compile(written)(scope));
  };
  const text = ({ text, at }: ScalarNode) => compileTemplate(text, at);
  const [fallback, choices] = [field("default"), field("choices")];
  const [plainDefault, rule] = [scalar("default"), scalar("detect")];
  const type = scalar("type")?.text ?? (plainDefault && impliedType(plainDefault));
  const detect = rule && attempt(() => parseDetectRule(rule, type));
  return {
    at: node.at,
    type: type ?? (detect && "files" in detect && !detect.pointer ? "boolean" : undefined),
    detect,
    isSecret: scalar("secret")?.value === true,
    isComputed: scalar("computed")?.value === true,
    when: rendered("when", ({ text, at }) => compileCondition(text, at)),
    prompt: rendered("prompt", text),
    validate: rendered("validate", text),
    default: fallback && memoiseByReads((scope) => renderText(fallback, scope)),
    choices: choices && memoiseByReads((scope) => listOf(renderText(choices, scope))),
  };
});

/** A default that is plain text or a boolean implies the type. A number may be a version, so it implies none. */
function impliedType({ value, text }: ScalarNode): string | undefined {
  return typeof value === "number" || hasLiquid(text) ? undefined : typeof value;
}

function renderText(node: DataNode, scope: Scope): DataNode {
  if (node.kind === "list") return { ...node, items: node.items.map((item) => renderText(item, scope)) };
  if (node.kind !== "scalar" || !hasLiquid(node.text)) return node;
  return fromText(compileTemplate(node.text, node.at)(scope), node.at);
}

/** Rendered choices are a JSON or YAML list, or words between commas or on lines. */
function listOf(node: DataNode): readonly DataNode[] {
  if (node.kind === "list") return node.items;
  const text = node.kind === "scalar" ? node.text.trim() : "";
  if (/^(\[|- )/.test(text)) {
    const list = parseYaml(text, node.at, "variable");
    if (list.kind === "list") return list.items;
  }
  return text.split(/[,\n]/).flatMap((word) => (word.trim() === "" ? [] : fromText(word.trim(), node.at)));
}

/** A value as a person would type it. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Converts `node` to the variable's type, and checks it against `choices` and `validate`. */
export function accept(name: string, declaration: Declaration, node: DataNode, scope: Scope, isSecret: boolean) {
  const shown = isSecret ? "that value" : node.kind === "scalar" ? `"${node.text}"` : `a ${node.kind}`;
  const refuse = (hint: string) =>
    new ReconcileError("variable", { ...node.at, message: `"${name}" cannot be ${shown}.`, hint });
  const value = coerce(node, declaration.type, refuse);

  const choices = choicesOf(name, declaration, scope);
  if (choices && !choices.includes(asText(value))) throw refuse(`Use one of: ${choices.join(", ")}.`);

  if (declaration.validate) {
    const candidate = { value, enumerable: true, configurable: true };
    const inner = Object.defineProperties(
      {},
      { value: candidate, ...Object.getOwnPropertyDescriptors(scope), [name]: candidate },
    );
    const complaint = resultOf(declaration.validate(inner)).trim();
    if (complaint !== "") throw refuse(isSecret && value ? complaint.replaceAll(asText(value), "***") : complaint);
  }
  return value;
}

export function choicesOf(name: string, { choices, type, at }: Declaration, scope: Scope): string[] | undefined {
  const refuse = (hint: string) =>
    new ReconcileError("variable", { ...at, message: `A choice of "${name}" does not fit its type.`, hint });
  return choices && resultOf(choices(scope)).map((choice) => asText(coerce(choice, type, refuse)));
}
