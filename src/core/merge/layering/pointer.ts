import { expanded, flattened, ownCopy, resolved, resolvedEntries } from "../document/aliases.js";
import { type Collection, childItems, type Item, isCollection } from "../document/model.js";
import { withItems } from "../document/separators.js";
import { commentsOf, spacingOf, triviaOf } from "../document/trivia.js";
import type { Overlay } from "./overlay.js";

export const indexIn = (step: string) => (/^(0|[1-9]\d*)$/.test(step) ? Number(step) : Number.NaN);

export function childOf(holder: Item, step: string): Item | undefined {
  const { value } = resolved(holder);
  if (!isCollection(value)) return undefined;
  return value.kind === "list" ? value.items[indexIn(step)] : resolvedEntries(value).get(step);
}

export function itemAt(root: Item, path: readonly string[]): Item | undefined {
  return path.reduce<Item | undefined>((item, step) => item && childOf(item, step), root);
}

/** `root` with the item at `path`, which must exist, replaced. What it shared through an alias becomes its own. */
export function updateAt(root: Item, path: readonly string[], overlay: Overlay, update: (item: Item) => Item): Item {
  const [step, ...rest] = path;
  if (step === undefined) return update(root);
  const holder = expanded(root, overlay.lower);
  const node = holder.value as Collection;
  const child = childOf(holder, step) as Item;
  const index = node.items.indexOf(child);
  const own = index >= 0 ? child : ownCopy(child, node, overlay.lower);
  const updated = updateAt(own, rest, overlay, update);
  return { ...holder, value: withItems(node, index >= 0 ? node.items.with(index, updated) : [...node.items, updated]) };
}

/** Adds an item to the collection that `target` holds, by default at its end. `like` is the item's own holder. */
export function insertInto(target: Item, item: Item, like: Item, overlay: Overlay, index?: number): Item {
  const { holder, items } = overlay.roomFor(expanded(target, overlay.lower), like);
  const frame = holder.value as Collection;
  const close =
    frame.items.length > 0 && childItems(resolved(target)).length === 0 ? spacingOf(frame.close) : frame.close;
  return {
    ...holder,
    value: withItems(frame, items.toSpliced(index ?? items.length, 0, overlay.upper.fit(item, frame)), close),
  };
}

/** Removes a key or an index, with the comments directly above it. Those that a blank line sets apart stay. */
export function removeFrom(target: Item, step: string, overlay: Overlay): Item {
  const holder = expanded(target, overlay.lower);
  let node = holder.value as Collection;
  const isInherited = (map: Collection) =>
    resolvedEntries({ ...map, items: map.items.filter(({ key }) => key !== step) }).has(step);
  if (node.kind === "map" && isInherited(node)) node = flattened(node, overlay.lower);

  const items: Item[] = [];
  let kept = "";
  for (const [index, item] of node.items.entries()) {
    if (node.kind === "list" ? index === indexIn(step) : item.key === step) {
      kept += commentsOf(item.before.slice(0, item.before.lastIndexOf("\n\n") + 1)).join("");
    } else {
      items.push(kept ? { ...item, before: `${kept}\n${item.before.replace(/^\n+/, "\n")}` } : item);
      kept = "";
    }
  }
  const close = node.style === "flow" ? triviaOf(kept, node.close, holder.indent) : kept + node.close;
  return { ...holder, value: withItems(node, items, close) };
}
