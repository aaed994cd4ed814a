import { compareText } from "../../collections.js";
import type { Item } from "../document/model.js";
import { fieldOf } from "../document/value.js";
import type { Sides } from "../text/lines.js";

export type CompareItems = (a: Item, b: Item) => number;

function labelOf({ key, value }: Item): string | undefined {
  const node = fieldOf(value, "name") ?? value;
  return key ?? (node.kind === "scalar" ? (node.string ?? node.text) : undefined);
}

const PUNCTUATION = "_-.@/";

/** By code point, without regard to case, and as npm and people sort: `a_b` before `a-b`, and `3.9` before `3.10`. */
const ORDERS = [
  (label: string) => label,
  (label: string) => label.toLowerCase(),
  (label: string) =>
    label
      .toLowerCase()
      .replace(/\d+/g, (digits) => digits.padStart(12, "0"))
      .replace(/[_\-.@/]/g, (sign) => String.fromCharCode(PUNCTUATION.indexOf(sign))),
].map(
  (sortKey): CompareItems =>
    (a, b) => {
      const [first, second] = [labelOf(a), labelOf(b)];
      return first === undefined || second === undefined ? Number.NaN : compareText(sortKey(first), sortKey(second));
    },
);

const orderOf = (...lists: Array<readonly Item[]>) =>
  ORDERS.find((compare) =>
    lists.every((items) => items.every((item, index) => index === 0 || compare(items[index - 1] as Item, item) < 0)),
  );

/** The order in which a collection is kept, if there are enough items to tell it from chance. */
export function sortOrder(pointer: string, { base, repo, template }: Sides<readonly Item[]>): CompareItems | undefined {
  const isMap = repo[0]?.key !== undefined;
  const isTelling = (items: readonly Item[], enough = 3) =>
    items.length >= enough || (isMap && /dependencies$/i.test(pointer));
  if (base.length === 0) return isMap && isTelling(repo) ? orderOf(repo) : undefined;
  const isLast = (items: readonly Item[]) => labelOf(items.at(-1) ?? (base[0] as Item)) === labelOf(base[1] as Item);
  const isEnough = isTelling(base) || (base.length === 2 && (isMap || (isLast(repo) && isLast(template))));
  const shared = isEnough ? orderOf(base, repo, template) : undefined;
  if (shared || !isMap) return shared;

  // If one side sorted keys that were unsorted in the base, the result is sorted too.
  for (const items of [repo, template].filter((each) => isTelling(each, 4))) {
    const compare = orderOf(items);
    const keys = new Set(compare && items.map(({ key }) => key));
    if (compare && !orderOf(base.filter(({ key }) => keys.has(key)))) return compare;
  }
  return undefined;
}
