import { type DataNode, mapOf } from "../../data/node.js";
import { type Position, ReconcileError } from "../../errors.js";
import { expansionBudget, membersOf, resolved } from "./aliases.js";

import { inline } from "./inline.js";
import { collectionOf, type Item, itemOf, type Node, type Syntax, scalarOf } from "./model.js";
import { isPlainString } from "./read-yaml.js";
import { spellHead, spellString } from "./spell.js";
import { scalarValue } from "./value.js";

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;
/** Lines that a YAML literal block gives back as they are. */
const LITERAL_TEXT = /^\S[^\p{C}]*(?:\n+[^\p{C}]*\S)+\n?$/u;

/** An item that holds `data`, written in a syntax's usual way. An `Editor` gives it the layout of its file. */
export function itemFrom(key: string | undefined, data: DataNode, syntax: Syntax): Item {
  const head = key === undefined ? (syntax === "yaml" ? "-" : "") : spellHead(key, syntax);
  const value = nodeFrom(data, syntax);
  const item = itemOf(key, "\n", head, value);
  item.inFlow = syntax === "json";
  if (key === undefined && syntax !== "yaml") value.open = "";
  return item;
}

function nodeFrom(data: DataNode, syntax: Syntax): Node {
  if (data.kind === "scalar") return scalarFrom(data, syntax);
  const entries = data.kind === "map" ? [...data.entries] : data.items.map((item) => [undefined, item] as const);
  const items = entries.map(([key, value]) => itemFrom(key, value, syntax));
  const node = collectionOf(data.kind, syntax === "yaml" ? "block" : "table", items);
  const isArrayOfValues = data.kind === "list" && data.items.some(({ kind }) => kind !== "map");
  if (items.length === 0 || (syntax === "toml" && isArrayOfValues)) return inline(node, syntax);
  if (syntax !== "json") return node;
  for (const item of items.slice(0, -1)) item.comma = ",";
  return { ...node, style: "flow", open: " ", close: "\n" };
}

function scalarFrom({ value, text, at }: DataNode & { kind: "scalar" }, syntax: Syntax): Node {
  if (typeof value === "string") {
    if (syntax !== "yaml" || !LITERAL_TEXT.test(value)) return scalarOf(" ", spellString(value, syntax), value);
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
    if (value.kind === "list") return { kind: "list", items: value.items.map((each) => convert(each, depth + 1)), at };
    if (value.kind === "map") {
      return mapOf(
        [...membersOf(value)].map(([key, member]) => [key, convert(member, depth + 1)]),
        at,
      );
    }
    if (value.kind !== "scalar") return mapOf([], at);
    if (value.string !== undefined) return { kind: "scalar", value: value.string, text: value.string, at };
    const text = scalarValue({ ...value, tag: undefined });
    const number = Number(text.replaceAll("_", ""));
    const plain = /^(null|true|false)$/.test(text) ? JSON.parse(text) : Number.isNaN(number) ? text : number;
    return { kind: "scalar", value: plain, text, at };
  };
  return convert(root, 0);
}

/** Data as JSON on one line, with numbers as they were spelt. Keys are sorted, so that equal values compare equal. */
export function printData(data: DataNode): string {
  if (data.kind === "scalar") return typeof data.value === "number" ? data.text : JSON.stringify(data.value);
  if (data.kind === "list") return `[${data.items.map(printData)}]`;
  return `{${[...data.entries].map(([key, value]) => `${JSON.stringify(key)}:${printData(value)}`).sort()}}`;
}
