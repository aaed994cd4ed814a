import { CORE_TAG, type DataNode, mapOf, OLD_YAML_VALUE } from "../../data/node.js";
import { type Position, ReconcileError } from "../../errors.js";
import { expansionBudget, resolved, resolvedEntries } from "./aliases.js";
import { inline, propertiesOf } from "./inline.js";
import { collectionOf, type Item, isJson, itemOf, type Node, type Syntax, scalarOf } from "./model.js";
import { printHead, printString, quote } from "./print-scalar.js";
import { isPlainString } from "./read-yaml.js";
import { scalarValue } from "./value.js";

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;
/** Lines that a YAML literal block gives back as they are. */
const LITERAL_TEXT = /^\S[^\p{C}]*(?:\n+[^\p{C}]*\S)+\n?$/u;

/** An item that holds `data`, written in a syntax's usual way. An `Editor` gives it the layout of its file. */
export function itemFrom(key: string | undefined, data: DataNode, syntax: Syntax): Item {
  const value = withTag(nodeFrom(data, syntax), data, syntax);
  const item = itemOf(key, "\n", headFor(key, data, syntax), value);
  item.inFlow = isJson(syntax);
  if (key === undefined && syntax !== "yaml") value.open = "";
  return item;
}

/** A YAML key keeps its quotes, or its lack of them, where they decide its type. */
function headFor(key: string | undefined, { keyStyle }: DataNode, syntax: Syntax): string {
  if (key === undefined) return syntax === "yaml" ? "-" : "";
  if (syntax === "yaml" && keyStyle === "plain" && key && !isPlainString(key)) return `${key}:`;
  return syntax === "yaml" && keyStyle === "quoted" ? `${quote(key)}:` : printHead(key, syntax);
}

function withTag(node: Node, { tag, at }: DataNode, syntax: Syntax): Node {
  // One of YAML's own, such as `!!timestamp`, only names the type of the text.
  if (!tag || (syntax !== "yaml" && tag.startsWith("!!"))) return node;
  if (syntax !== "yaml") {
    const message = `${tag} is a YAML tag, and ${syntax.toUpperCase()} has none.`;
    throw new ReconcileError("layer", { ...at, message, hint: "Remove it, or put the whole value in quotes." });
  }
  const tagged = { ...node, tag };
  return { ...tagged, open: propertiesOf(tagged) + node.open };
}

function nodeFrom(data: DataNode, syntax: Syntax): Node {
  if (data.kind === "scalar") return scalarFrom(data, syntax);
  const entries = data.kind === "map" ? [...data.entries] : data.items.map((item) => [undefined, item] as const);
  const items = entries.map(([key, value]) => itemFrom(key, value, syntax));
  const node = collectionOf(data.kind, syntax === "yaml" ? "block" : "table", items);
  const isArrayOfValues = data.kind === "list" && data.items.some(({ kind }) => kind !== "map");
  if (items.length === 0 || (syntax === "toml" && isArrayOfValues)) return inline(node, syntax);
  if (!isJson(syntax)) return node;
  for (const item of items.slice(0, -1)) item.comma = ",";
  return { ...node, style: "flow", open: " ", close: "\n" };
}

function scalarFrom({ value, text, at, tag, needsQuotes }: DataNode & { kind: "scalar" }, syntax: Syntax): Node {
  if (typeof value === "string") {
    // The tool that reads the tag may tell `!reset null` from `!reset "null"`.
    const isBareAfterTag = tag && !needsQuotes && syntax === "yaml" && text !== "";
    if (isBareAfterTag && !isPlainString(text)) return scalarOf(" ", text);
    if (isBareAfterTag && OLD_YAML_VALUE.test(text)) return scalarOf(" ", text, text);
    if (syntax !== "yaml" || !LITERAL_TEXT.test(value)) return scalarOf(" ", printString(value, syntax), value);
    const lines = value.replace(/\n$/, "").replace(/^(?=.)/gm, "  ");
    return scalarOf(" ", `${value.endsWith("\n") ? "|" : "|-"}\n${lines}`, value);
  }
  if (value === null && syntax === "toml") {
    throw new ReconcileError("layer", {
      ...at,
      message: "TOML has no null.",
      hint: "Give a value, or remove the key.",
    });
  }
  const keepsSpelling = typeof value === "number" && (syntax === "yaml" ? !isPlainString(text) : NUMBER.test(text));
  return scalarOf(" ", keepsSpelling ? text : String(value));
}

/** The data that an item stands for, with aliases and `<<` resolved. A date is text. */
export function dataOf(root: Item, file: string): DataNode {
  const at: Position = { file };
  const spend = expansionBudget(file);
  const convert = (item: Item, depth: number): DataNode => {
    spend(depth);
    const { value } = resolved(item);
    const { tag } = value;
    if (!tag || CORE_TAG.test(tag)) return untagged(value, depth);
    if (value.kind !== "scalar") return { ...untagged(value, depth), tag };
    const text = value.string ?? value.text;
    return { kind: "scalar", value: text, text, at, tag, needsQuotes: /^["']/.test(value.text) };
  };
  const untagged = (value: Node, depth: number): DataNode => {
    if (value.kind === "list") return { kind: "list", items: value.items.map((each) => convert(each, depth + 1)), at };
    if (value.kind === "map") {
      const entries = [...resolvedEntries(value)].map(([key, member]) => [key, convert(member, depth + 1)] as const);
      return mapOf(entries, at);
    }
    if (value.kind !== "scalar") return mapOf([], at);
    const string = value.string ?? (value.tag === "!!str" ? value.text : undefined);
    if (string !== undefined) return { kind: "scalar", value: string, text: string, at };
    const text = scalarValue({ ...value, tag: undefined });
    const number = Number(text.replaceAll("_", ""));
    const plain = /^(null|true|false)$/.test(text) ? JSON.parse(text) : Number.isNaN(number) ? text : number;
    return { kind: "scalar", value: plain, text, at };
  };
  return convert(root, 0);
}

/** Data as JSON on one line, with tags, and numbers as they were spelt. Keys are sorted, so that equal values match. */
export function printData(data: DataNode): string {
  if (data.tag) return `${data.tag} ${printData({ ...data, tag: undefined })}`;
  if (data.kind === "scalar") return typeof data.value === "number" ? data.text : JSON.stringify(data.value);
  if (data.kind === "list") return `[${data.items.map(printData)}]`;
  return `{${[...data.entries].map(([key, value]) => `${JSON.stringify(key)}:${printData(value)}`).sort()}}`;
}
