import { MAX_MERGED_DEPTH, MAX_VALUES } from "../../data/limits.js";
import { ReconcileError } from "../../errors.js";
import { once } from "../../memo.js";
import { Editor, withProperties } from "./editor.js";
import { type Collection, type Document, type Item, isCollection, type Node } from "./model.js";
import { withItems } from "./separators.js";
import { sameValue } from "./value.js";

/** Writing a value out takes as much memory as reading this many. */
export const COPY_COST = 20;

/** Counts the values that aliases expand to, and stops the run once they are too many or too deep. */
export function expansionBudget(file: string | undefined): (depth: number, values?: number) => void {
  let spent = 0;
  return (depth, values = 1) => {
    spent += values;
    if (spent <= MAX_VALUES && depth <= MAX_MERGED_DEPTH) return;
    const message = `Aliases expand to over ${MAX_VALUES} values, or over ${MAX_MERGED_DEPTH} levels.`;
    throw new ReconcileError("limit", { file, message, hint: "Use fewer aliases inside anchored values." });
  };
}

/** The anchored item if `item` is an alias, and otherwise `item` itself. */
export const resolved = (item: Item): Item => (item.value.kind === "alias" ? item.value.target : item);

const isMergeKey = ({ key, head }: Item) => key === "<<" && head.startsWith("<<");
const inheritance = new WeakMap<Collection, Map<string, Item>>();

/** A map's entries as a program sees them, with those that `<<` brings in. */
export function resolvedEntries(map: Collection, depth = 0): Map<string, Item> {
  const known = inheritance.get(map);
  if (known) return known;
  expansionBudget(undefined)(depth);
  const members = new Map<string, Item>();
  for (const item of map.items) {
    const { value } = resolved(item);
    if (!isMergeKey(item) || !isCollection(value)) members.set(item.key ?? "", item);
    else {
      inheritance.set(map, members);
      for (const { value: source } of value.kind === "list" ? value.items.map(resolved) : [{ value }]) {
        if (source.kind !== "map") continue;
        for (const [key, member] of resolvedEntries(source, depth + 1)) if (!members.has(key)) members.set(key, member);
      }
    }
  }
  return members;
}

/** A copy that defines no anchors, so that the aliases below it keep their meaning. */
export function withoutAnchors(item: Item): Item {
  const { value } = item;
  const copy =
    isCollection(value) && value.text?.includes("&") !== false
      ? { ...item, value: { ...value, items: value.items.map(withoutAnchors), text: undefined } }
      : item;
  return value.anchor ? withProperties(copy, undefined, value.tag) : copy;
}

/** An item with a value of its own in place of an alias, so that it can be edited alone. */
export function expanded(item: Item, editor: Editor): Item {
  return item.value.kind === "alias" ? editor.withValue(item, withoutAnchors(item.value.target)) : item;
}

/** An entry that `map` inherits, as one of its own. The comments above the original stay there. */
export function ownCopy(member: Item, map: Collection, editor: Editor): Item {
  return { ...editor.fit(withoutAnchors(member), map), before: "" };
}

/** A map with the entries that it inherits written out, so that one of them can be removed. */
export function flattened(map: Collection, editor: Editor): Collection {
  const own = new Set(map.items);
  const items = [...resolvedEntries(map).values()].map((item) =>
    own.has(item) ? item : editor.fit(withoutAnchors(item), map),
  );
  return withItems(map, items);
}

/** Whether an alias still resolves to its original anchor, or to an equal value. */
const isMeant = (found: Node, meant: Node) => found.anchor === meant.anchor || sameValue(found, meant);

/** Maps each anchored item of `old` to the item at the same path in `merged`. */
function findSuccessors(old: Node, merged: Node, found: Map<Item, Item>): void {
  if (!isCollection(old) || !isCollection(merged) || old.kind !== merged.kind) return;
  if (old.kind === "list" && (old.style !== "stream" || old.items.length + merged.items.length > 2)) return;
  const byKey = new Map(merged.items.map((item) => [item.key, item]));
  for (const item of old.items) {
    const successor = byKey.get(item.key);
    if (successor?.value.kind !== item.value.kind) continue;
    if (item.value.anchor) found.set(item, successor);
    findSuccessors(item.value, successor.value, found);
  }
}

/**
 * Writes out each alias whose anchor an edit has removed, or that now finds another one. In a merge of `versions` of
 * one file, a name always means one anchor, and an alias that lost its anchor follows the key that had it.
 */
export function repairAliases(document: Document, file: string, versions?: readonly Document[]): Collection {
  const { stream } = document;
  const successors = once(() => {
    const found = new Map<Item, Item>();
    for (const version of versions ?? []) findSuccessors(version.stream, stream, found);
    return found;
  });
  const editor = new Editor(document, document);
  const spend = expansionBudget(file);
  const anchors = new Map<string, Node>();
  /** The names of anchors on keys, as in `&k name: 1`. */
  const onKeys = new Set<string>();
  const mend = (item: Item, depth: number, isCopy: boolean): Item => {
    spend(depth, isCopy ? COPY_COST : 0);
    const { value, head } = item;
    if (head.startsWith("&")) onKeys.add(head.slice(1, head.search(/\s/)));
    if (value.kind === "alias") {
      if (onKeys.has(value.text.slice(1))) return item;
      const [found, meant] = [anchors.get(value.text.slice(1)), value.target.value];
      if (found && (versions || isMeant(found, meant))) return item;
      const target = successors().get(value.target) ?? value.target;
      const { anchor } = target.value;
      if (anchor && anchors.get(anchor.name)?.anchor === anchor)
        return { ...item, value: { ...value, target, text: `*${anchor.name}` } };
      return mend(expanded({ ...item, value: { ...value, target } }, editor), depth, true);
    }
    if (value.anchor) anchors.delete(value.anchor.name);
    const items = isCollection(value) ? value.items.map((each) => mend(each, depth + 1, isCopy)) : [];
    const isMended = isCollection(value) && items.some((each, index) => each !== value.items[index]);
    const mended = isMended ? { ...item, value: withItems(value, items) } : item;
    if (value.anchor) anchors.set(value.anchor.name, mended.value);
    return mended;
  };
  const documents = stream.items.map((item) => {
    anchors.clear();
    onKeys.clear();
    return mend(item, 0, false);
  });
  return { ...stream, items: documents };
}
