import { compareText } from "../../collections.js";
import { type Item, isCollection, type Node, type Scalar } from "./model.js";

/** A scalar in one spelling: a string as JSON, and a number or a date as it was written. */
export function scalarValue({ string, text, tag }: Scalar): string {
  const prefix = tag ? `${tag} ` : "";
  if (string !== undefined) return prefix + JSON.stringify(string);
  if (text === "" || text === "~") return `${prefix}null`;
  return prefix + (/^(null|true|false)$/i.test(text) ? text.toLowerCase() : text);
}

/** A string that equal values share, whatever their layout, quotes and order of keys. An alias counts by its name. */
export function fingerprint(node: Node): string {
  if (!isCollection(node)) return node.kind === "alias" ? node.text : scalarValue(node);
  const parts = node.items.map(
    ({ key, value }) => (key === undefined ? "" : `${JSON.stringify(key)}:`) + fingerprint(value),
  );
  return (node.tag ?? "") + (node.kind === "list" ? `[${parts}]` : `{${parts.sort()}}`);
}

/** Whether two nodes have one fingerprint, without a look at the parts whose text is the same. */
export function sameValue(a: Node, b: Node): boolean {
  if (a === b) return true;
  if (a.kind === "scalar" && b.kind === "scalar" && (a.isLineMerged || b.isLineMerged)) return a.text === b.text;
  if (!isCollection(a) || !isCollection(b)) return a.kind === b.kind && fingerprint(a) === fingerprint(b);
  if (a.kind !== b.kind || a.tag !== b.tag || a.items.length !== b.items.length) return false;
  if (a.text !== undefined && a.text === b.text) return true;
  const inStep = a.items.every((item, index) => item.key === b.items[index]?.key);
  const [ours, theirs] = inStep ? [a.items, b.items] : [byKey(a.items), byKey(b.items)];
  return ours.every((item, index) => {
    const other = theirs[index] as Item;
    return item.key === other.key && sameValue(item.value, other.value);
  });
}

/** Whether two equal values also have their keys in one order. */
export function sameOrder(a: Node, b: Node | undefined): boolean {
  if (!isCollection(a) || !isCollection(b)) return true;
  return a.items.every(
    ({ key, value }, index) => key === b.items[index]?.key && sameOrder(value, b.items[index]?.value),
  );
}

function byKey(items: readonly Item[]): Item[] {
  return items.toSorted(({ key: a = "" }, { key: b = "" }) => compareText(a, b));
}

/** The value that a map itself gives a key. */
export function fieldOf(node: Node | undefined, key: string): Node | undefined {
  return node?.kind === "map" ? node.items.findLast((item) => item.key === key)?.value : undefined;
}
