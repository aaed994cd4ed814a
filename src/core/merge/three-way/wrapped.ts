/**
 * Finds a side that has moved items a level down, while the other changed what belongs at their old level.
 *
 *   base      { a: 1 }
 *   repo      { a: 1, mine: 2 }
 *   template  { modules: { a: 1 } }
 *
 * Key by key, `mine` would be left outside. Whether it belongs there is for a person to say.
 */

import { type Item, isCollection } from "../document/model.js";
import { fingerprint } from "../document/value.js";
import { BOTH_WAYS, mapSides, type Sides } from "../text/lines.js";

interface Leaf {
  key: string;
  value: string;
  depth: number;
}

function leavesOf({ key, value }: Item, outerKey = "", depth = 0): Leaf[] {
  if (!isCollection(value)) return [{ key: key ?? outerKey, value: fingerprint(value), depth }];
  return value.items.flatMap((item) => leavesOf(item, key ?? outerKey, depth + 1));
}

/** Tells whether most of an item is found inside `wrappers`, and deeper than it was. */
function finderIn(wrappers: readonly Item[]): (item: Item) => boolean {
  const depths = new Map<string, number>();
  for (const { key, value, depth } of wrappers.flatMap((item) => leavesOf(item))) {
    for (const name of [`${key}=${value}`, `=${value}`]) depths.set(name, Math.max(depth, depths.get(name) ?? 0));
  }
  return (item) => {
    const leaves = leavesOf(item);
    const found = leaves.filter(({ key, value, depth }) => (depths.get(`${key}=${value}`) ?? 0) > depth);
    return found.length * 2 > leaves.length;
  };
}

export function hasWrappingConflict(items: Sides<readonly Item[]>, ids: Sides<readonly string[]>): boolean {
  const known = mapSides(ids, (list) => new Set(list));
  return BOTH_WAYS.some(([mover, other]) => {
    const gone = ids.base.flatMap((id, index) => (known[mover].has(id) ? [] : { id, item: items.base[index] as Item }));
    const isOnly = (id: string, absent: typeof other) => !known.base.has(id) && !known[absent].has(id);
    const wrappers = items[mover].filter(
      ({ value }, index) => isCollection(value) && isOnly(ids[mover][index] ?? "", other),
    );
    if (wrappers.length === 0) return false;
    const added = items[other].filter((_, index) => isOnly(ids[other][index] ?? "", mover));
    if (gone.length + added.length === 0) return false;
    const isInside = finderIn(wrappers);
    const wrapped = gone.filter(({ item }) => isInside(item));
    // What the other side removed would come back inside its wrapper, and a step that it added would run twice.
    if (wrapped.some(({ id }) => !known[other].has(id))) return true;
    if (added.some((item) => item.key === undefined && leavesOf(item).length > 1 && isInside(item))) return true;
    // In a list, a wrapper of the same kind as its neighbours is a condition around some of them.
    const isLeftOut = ({ key, value }: Item) =>
      key !== undefined || wrappers.every((each) => each.value.kind !== value.kind);
    return wrapped.length > 0 && wrapped.length * 2 >= ids.base.length && added.some(isLeftOut);
  });
}
