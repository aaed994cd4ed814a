import type { Position } from "../errors.js";
import { memoize } from "../memo.js";

/**
 * Data that people wrote (config, presets, manifests, answers). Unlike a plain value it knows where each part came
 * from, keeps the order of keys such as `10` and `2`, and remembers that a number was spelt `3.10`.
 */
export type DataNode = MapNode | ListNode | ScalarNode;

interface Written {
  at: Position;
  /** A YAML tag that means something only to another tool, such as `!reference`. */
  tag?: string;
  /** How its key was written, where quotes decide the key's type: `80` and `"80"`, or `on` and `"on"`. */
  keyStyle?: "plain" | "quoted";
}

export interface MapNode extends Written {
  kind: "map";
  entries: ReadonlyMap<string, DataNode>;
}

export interface ListNode extends Written {
  kind: "list";
  items: readonly DataNode[];
}

export interface ScalarNode extends Written {
  kind: "scalar";
  value: string | number | boolean | null;
  /** The value as written, without quotes. */
  text: string;
  /** Set on a string that YAML 1.1 readers would take for another type if it had no quotes. */
  needsQuotes?: boolean;
}

export type DataPath = ReadonlyArray<string | number>;

/** Text that YAML 1.1 readers, which are still common, take for a boolean, a number, a date or a merge unless it is quoted. */
export const OLD_YAML_VALUE =
  /^(?:<<|y|n|yes|no|on|off|[-+]?[\d_:]+(?:\.[\d_]*)?|0b[01_]+|\d{4}-\d\d?-\d\d?(?:[T ].*)?)$/i;

/** YAML's own tags, which only give a type and can be dropped once the value is parsed. */
export const CORE_TAG = /^!(!(null|bool|int|float|str|seq|map|merge))?$/;

/** A string node, marked for quoting if YAML 1.1 would read it as another type. */
export function textNode(text: string, at: Position): ScalarNode {
  return OLD_YAML_VALUE.test(text)
    ? { kind: "scalar", value: text, text, needsQuotes: true, at }
    : { kind: "scalar", value: text, text, at };
}

export function mapOf(entries: Iterable<readonly [string, DataNode | undefined]>, at: Position = {}): MapNode {
  const present = [...entries].filter((entry): entry is [string, DataNode] => entry[1] !== undefined);
  return { kind: "map", entries: new Map(present), at };
}

/** `node` with the key style of the first of `sources`, and with the first tag that any of them has. */
export function writtenAs<Node extends DataNode>(node: Node, ...sources: readonly DataNode[]): Node {
  const [tag, keyStyle] = [sources.find((source) => source.tag)?.tag, sources[0]?.keyStyle];
  return tag || keyStyle ? { ...node, tag, keyStyle } : node;
}

export function isNull(node: DataNode | undefined): boolean {
  return node === undefined || (node.kind === "scalar" && node.value === null);
}

export function entriesOf(node: DataNode | undefined): ReadonlyMap<string, DataNode> {
  return node?.kind === "map" ? node.entries : new Map();
}

export function nodeAt(node: DataNode | undefined, ...path: DataPath): DataNode | undefined {
  let current = node;
  for (const key of path) {
    current = current?.kind === "list" ? current.items[Number(key)] : entriesOf(current).get(String(key));
  }
  return current;
}

export function childrenOf(node: MapNode | ListNode): Iterable<DataNode> {
  return node.kind === "map" ? node.entries.values() : node.items;
}

/** The scalar at `path` as written, if there is one and it is not empty. */
export function textAt(node: DataNode | undefined, ...path: DataPath): string | undefined {
  const found = nodeAt(node, ...path);
  return found?.kind === "scalar" && found.value !== null ? found.text : undefined;
}

/** The entries of a map that have a value. A list counts as a map by its items' `id`. */
export function byId(node: DataNode | undefined): Map<string, DataNode> {
  if (node?.kind !== "list") return new Map([...entriesOf(node)].filter(([, value]) => !isNull(value)));
  return new Map(node.items.map((item, index) => [textAt(item, "id") ?? String(index), item]));
}

/** A list's items, or a lone value as a list of one. */
export function itemsOf(node: DataNode | undefined): readonly DataNode[] {
  if (node?.kind === "list") return node.items;
  return node === undefined || isNull(node) ? [] : [node];
}

/** A map with these keys set, or removed where the value is `undefined`. */
export function withEntries(node: DataNode | undefined, changes: Record<string, DataNode | undefined>): MapNode {
  return mapOf(new Map([...entriesOf(node), ...Object.entries(changes)]), node?.at);
}

/** A map without its keys that have no value, at any depth. The same node always gives the same result. */
export const withoutEmptyKeys = memoize((node: DataNode): DataNode => {
  if (node.kind !== "map") return node;
  return { ...node, entries: new Map([...byId(node)].map(([key, value]) => [key, withoutEmptyKeys(value)])) };
});

/** The position of `path`, or of the nearest part of it that exists. */
export function positionOf(node: DataNode, ...path: DataPath): Position {
  return nodeAt(node, ...path)?.at ?? positionOf(node, ...path.slice(0, -1));
}

/** Maps offsets in `text` to positions. Lines are counted in one pass, so offsets must be asked in rising order. */
export function positionsIn(text: string, origin: Position): (offset: number) => Position {
  let line = 1;
  let nextBreak = text.indexOf("\n");
  return (offset) => {
    for (; nextBreak >= 0 && nextBreak < offset; nextBreak = text.indexOf("\n", nextBreak + 1)) line++;
    return { ...origin, line };
  };
}

function plainOf(node: DataNode, staysText: (number: number, text: string) => boolean): unknown {
  if (node.kind === "scalar")
    return typeof node.value === "number" && staysText(node.value, node.text) ? node.text : node.value;
  if (node.kind === "list") return node.items.map((item) => plainOf(item, staysText));
  return Object.fromEntries([...node.entries].map(([key, value]) => [key, plainOf(value, staysText)]));
}

export function toPlain(node: DataNode): unknown {
  return plainOf(node, () => false);
}

/** As `toPlain`, but a number that JSON would change, such as a 19-digit id or `.inf`, stays text. */
export function toJson(node: DataNode): unknown {
  return plainOf(node, (number) => !(Math.abs(number) <= Number.MAX_SAFE_INTEGER));
}

export function fromPlain(value: unknown, at: Position = {}): DataNode {
  if (Array.isArray(value)) return { kind: "list", items: value.map((item) => fromPlain(item, at)), at };
  if (typeof value === "object" && value !== null) {
    const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
    return mapOf(
      entries.map(([key, inner]) => [key, fromPlain(inner, at)]),
      at,
    );
  }
  const scalar = (value ?? null) as ScalarNode["value"];
  return { kind: "scalar", value: scalar, text: String(scalar), at };
}

/** Maps merge key by key, in the lower one's order. Lists and scalars replace, and an empty key changes nothing. */
export function mergeNodes(lower: DataNode | undefined, upper: DataNode): DataNode {
  if (lower && isNull(upper)) return lower;
  if (lower?.kind !== "map" || upper.kind !== "map") return upper;
  const entries = new Map(lower.entries);
  for (const [key, value] of upper.entries) entries.set(key, mergeNodes(entries.get(key), value));
  return writtenAs({ kind: "map", entries, at: upper.at }, upper, lower);
}

/** As `toPlain`, but a number that would print differently, such as `3.10` or `007`, stays text. */
export function spelt(node: DataNode): unknown {
  return plainOf(node, (number, text) => String(number) !== text);
}
