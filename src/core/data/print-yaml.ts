import { COLLECTION_STYLE, CORE_SCHEMA, type Node, present, SCALAR_STYLE } from "js-yaml";
import { tooLarge } from "./limits.js";
import { childrenOf, type DataNode, type ScalarNode } from "./node.js";
import { parseYaml } from "./yaml.js";

/** Not far above this, the library's patterns overflow the stack. */
const MAX_CHARACTERS = 2_000_000;
const BLOCK = { tag: "", tagged: false, style: COLLECTION_STYLE.BLOCK };

/** The library quotes whatever else needs it. A number is written as its author spelt it. */
function scalar({
  value,
  text,
  needsQuotes,
}: Pick<ScalarNode, "value" | "text" | "needsQuotes">): Extract<Node, { kind: "scalar" }> {
  const written = typeof value === "number" ? text : String(value);
  const { tagName } =
    typeof value === "string" ? CORE_SCHEMA.defaultScalarTag : CORE_SCHEMA.checkImplicitScalarTag(written);
  const style = needsQuotes ? SCALAR_STYLE.DOUBLE_QUOTED : SCALAR_STYLE.PLAIN;
  return { kind: "scalar", tag: tagName, tagged: false, style, value: written };
}

function keyOf(text: string, style: DataNode["keyStyle"]): Node {
  const key = scalar({ value: text, text, needsQuotes: style === "quoted" || text === "<<" });
  return style === "plain" ? { ...key, tag: CORE_SCHEMA.checkImplicitScalarTag(text).tagName } : key;
}

function convert(node: DataNode, idLevels: number): Node {
  const { tag } = node;
  if (!tag) return untagged(node, idLevels);
  // A tag with nothing after it would be taken for a text that lacks its quotes.
  const value = node.kind === "scalar" && node.text === "" ? { ...node, needsQuotes: true } : node;
  return { ...untagged(value, idLevels), tag, tagged: true };
}

function untagged(node: DataNode, idLevels: number): Exclude<Node, { kind: "alias" }> {
  if (node.kind === "scalar") {
    if (node.text.length > MAX_CHARACTERS) throw tooLarge(`${MAX_CHARACTERS} characters in one value`, node.at);
    return scalar(node);
  }
  const inner = (child: DataNode) => convert(child, idLevels - 1);
  if (node.kind === "list") return { kind: "sequence", items: node.items.map(inner), ...BLOCK };
  const items = Array.from(node.entries, ([key, value]) => ({
    key: keyOf(key, idLevels > 0 ? undefined : value.keyStyle),
    value: inner(value),
  }));
  return { kind: "mapping", items, ...BLOCK };
}

/** The keys of the first `idLevels` levels are ids, which are text however they were written. */
export function printYaml(node: DataNode, idLevels = 0): string {
  const options = { schema: CORE_SCHEMA, lineWidth: -1, quoteStyle: "double" } as const;
  // Without the end mark that follows a text with trailing blank lines, two printed maps can be joined.
  return present([{ contents: convert(node, idLevels), directives: [] }], options).replace(/\n\.\.\.\n$/, "\n");
}

/** Prints YAML with a comment on the first line of each leaf value. */
export function printCommented(node: DataNode, commentOn: (node: DataNode) => string): string {
  const text = printYaml(node);
  const lines = text.split("\n");
  const visit = (each: DataNode, printed: DataNode) => {
    const [children = [], printedChildren = []] = [each, printed].map((one) =>
      one.kind === "scalar" ? [] : [...childrenOf(one)],
    );
    if (children.length === 0) lines[(printed.at.line ?? 1) - 1] += ` # ${commentOn(each)}`;
    for (const [index, child] of children.entries()) visit(child, printedChildren[index] as DataNode);
  };
  visit(node, parseYaml(text, {}, "config"));
  return lines.join("\n");
}
