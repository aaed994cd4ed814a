/**
 * JSON, YAML and TOML as one tree that keeps every character of its source. Each piece of text belongs to exactly one
 * node, so printing is concatenation, and an edit is a new tree that shares all untouched nodes with the old one.
 *
 * A line break belongs to what follows it. The readers put one before the first line, so that it is no special case.
 */
export type Node = Scalar | Alias | Collection;

export type Syntax = "json" | "json5" | "yaml" | "toml";

export const isJson = (syntax: Syntax) => syntax === "json" || syntax === "json5";

/** An object, so that anchors of one name in two files can be told apart by reference. */
interface YamlAnchor {
  name: string;
}

interface Written {
  /** What stands between the item's head and this value: space, and in YAML the anchor and the tag. */
  open: string;
  anchor?: YamlAnchor | undefined;
  tag?: string | undefined;
}

export interface Scalar extends Written {
  kind: "scalar";
  text: string;
  /** The decoded text of a string. Any other scalar is known by its spelling, so `3.10` is not `3.1`. */
  string: string | undefined;
  /** Set on a string whose source text was merged by lines, so that its decoded `string` is unknown. */
  isLineMerged?: boolean;
}

interface Alias extends Written {
  kind: "alias";
  text: string;
  /** The item that holds the anchor. */
  target: Item;
}

export interface Collection extends Written {
  kind: "map" | "list";
  /** `flow` has brackets, `block` is YAML's, `table` and `dotted` are TOML's, and `stream` is a file's documents. */
  style: "flow" | "block" | "table" | "dotted" | "stream";
  /** A comment beside the opening bracket. */
  remark: string;
  items: Item[];
  /** Space and comments after the last item. */
  close: string;
  /** The source of a collection that has not been edited. */
  text: string | undefined;
}

export interface Item {
  /** Absent in a list. */
  key: string | undefined;
  /** Line breaks, indentation and comments above the item. */
  before: string;
  /** `"key":`, `key =`, `-`, `[table]` or `---`. */
  head: string;
  value: Node;
  comma: string;
  /** The comment on the item's line. */
  trail: string;
  /** The indentation that the item's other lines are relative to. */
  indent: string;
  inFlow: boolean;
  /** TOML: the path that `head` spells, which stops being right when the item moves to another table. */
  spelling?: { path: string } | undefined;
}

export interface Document {
  syntax: Syntax;
  /** The file's documents. Only YAML can have more than one. */
  stream: Collection;
  hasAnchors: boolean;
  /** Whether it has something that strict readers refuse: see `Cursor`. */
  isLax?: boolean | undefined;
  /** The first key that a YAML map repeats. */
  repeated?: { key: string; line: number } | undefined;
  /** TOML whose tables are not written in tree order: the place of each statement. */
  order?: ReadonlyMap<Item["spelling"], number> | undefined;
  /** TOML: the items that have a `[header]`, in the order of the file. */
  headers?: readonly Item[];
}

export function itemOf(key: string | undefined, before: string, head: string, value: Node, indent = ""): Item {
  return { key, before, head, value, comma: "", trail: "", indent, inFlow: false };
}

export function scalarOf(open: string, text: string, string?: string): Scalar {
  return { kind: "scalar", open, text, string };
}

export function collectionOf(kind: Collection["kind"], style: Collection["style"], items: Item[] = []): Collection {
  return { kind, style, open: "", remark: "", items, close: "", text: undefined };
}

export function isCollection(node: Node | undefined): node is Collection {
  return node?.kind === "map" || node?.kind === "list";
}

export function hasStyle(node: Node | undefined, style: Collection["style"]): boolean {
  return isCollection(node) && node.style === style;
}

/** Whether it is a TOML table or array written with `[headers]` or dotted keys, and not between brackets. */
export function isTabular(node: Node | undefined): boolean {
  return isCollection(node) && (node.style === "table" || node.style === "dotted");
}

/** A YAML key or dash with nothing after it. */
export function isBlank(node: Node): boolean {
  return node.kind === "scalar" && node.text === "" && node.tag === undefined;
}

/** Whether a value starts on its key's line, after nothing but spaces. */
export function isOnKeyLine(node: Node): boolean {
  return /^ *$/.test(node.open) && !isBlank(node) && !isTabular(node) && !hasStyle(node, "block");
}

export function isBlockScalar(node: Node): boolean {
  return node.kind === "scalar" && (node.text[0] === "|" || node.text[0] === ">");
}

/** A string that is written over several lines. */
export function isMultiline(node: Node): node is Scalar {
  return node.kind === "scalar" && node.text.includes("\n");
}

/** A list that holds the arguments of its tag, as in `!reference [job, script]`. Compose's `!override` takes none. */
export function isTagCall(node: Node | undefined): boolean {
  return node?.kind === "list" && node.tag !== undefined && !/^!(!|override$)/.test(node.tag);
}

export function childItems(holder: Item | undefined): Item[] {
  return isCollection(holder?.value) ? holder.value.items : [];
}
