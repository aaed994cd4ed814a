import { MAX_MERGED_DEPTH } from "../../data/limits.js";
import { ReconcileError } from "../../errors.js";
import { Editor, withProperties } from "./editor.js";
import { type Collection, type Document, type Item, isCollection, type Node } from "./model.js";
import { withItems } from "./seams.js";
import { sameValue } from "./value.js";

/** Aliases can make a small file expand without bound. */
const MAX_EXPANDED = 1_000_000;

/** Writing a value out takes as much memory as reading this many. */
export const COPY_COST = 20;

/** Counts the values that aliases expand to, and stops the run once they are too many or too deep. */
export function expansionBudget(file: string | undefined): (depth: number, values?: number) => void {
  let spent = 0;
  return (depth, values = 1) => {
    spent += values;
    if (spent <= MAX_EXPANDED && depth <= MAX_MERGED_DEPTH) return;
    const message = `Aliases expand to over ${MAX_EXPANDED} values, or over ${MAX_MERGED_DEPTH} levels.`;
    throw new ReconcileError("limit", { file, message, hint: "Use fewer aliases inside anchored values." });
  };
}

/** The item whose value this one stands for. */
export const resolved = (item: Item): Item => (item.value.kind === "alias" ? item.value.target : item);

const isMergeKey = ({ key, head }: Item) => key === "<<" && head.startsWith("<<");
const inheritance = new WeakMap<Collection, Map<string, Item>>();

/** A map's entries as a program sees them, with those that `<<` brings in. */
export function membersOf(map: Collection, depth = 0): Map<string, Item> {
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
        for (const [key, member] of membersOf(source, depth + 1)) if (!members.has(key)) members.set(key, member);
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
  const items = [...membersOf(map).values()].map((item) =>
    own.has(item) ? item : editor.fit(withoutAnchors(item), map),
  );
  return withItems(map, items);
}

/** Whether the anchor that an alias now finds is the one that it meant, or as good. */
const isMeant = (found: Node, meant: Node) => found.anchor === meant.anchor || sameValue(found, meant);

/** Writes out each alias whose anchor an edit has removed, or that now finds one which `accepts` refuses. */
export function mendAliases(document: Document, file: string, accepts = isMeant): Collection {
  const { stream } = document;
  const editor = new Editor(document, document);
  const spend = expansionBudget(file);
  const anchors = new Map<string, Node>();
  const mend = (item: Item, depth: number, isCopy: boolean): Item => {
    spend(depth, isCopy ? COPY_COST : 0);
    const { value } = item;
    if (value.kind === "alias") {
      const [found, meant] = [anchors.get(value.text.slice(1)), value.target.value];
      return found && accepts(found, meant) ? item : mend(expanded(item, editor), depth, true);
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
    return mend(item, 0, false);
  });
  return { ...stream, items: documents };
}
