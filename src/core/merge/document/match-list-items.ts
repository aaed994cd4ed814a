/**
 * Finds which item of one list is which of another, when items have been edited, moved, added and removed.
 *
 *   base                          later
 *   - run: make                   - uses: actions/checkout@v5     the same identity: `uses` without its version
 *   - uses: actions/checkout@v4   - run: make                     the same value
 *   - { os: linux, go: 1, x: 1 }  - { os: linux, go: 2, x: 1 }    most leaves in common
 *
 * The rules go from sure to less sure, and each sees only the items still unpaired. An item with two equally
 * good partners gets none, and counts as removed or added.
 */
import { groupBy } from "../../collections.js";
import { memoize, remember } from "../../memo.js";
import { MAX_COMPARISONS, originsOf } from "../text/diff.js";
import { byField, differIn, type Identity, NAMES, nameOf, TRAITS } from "./identity.js";
import { type Item, isCollection, isMultiline, type Node } from "./model.js";
import { fieldOf, fingerprint } from "./value.js";

/** Items of one list, each with the item of another list that is the same thing. */
export type Pairs = Map<Item, Item>;

/** The items by their identity. Those that have none are left out. */
function indexBy(items: readonly Item[], identity: Identity): Map<string | undefined, Item[]> {
  const groups = groupBy(items, ({ value }) => identity(value));
  groups.delete(undefined);
  return groups;
}

/** Adds pairs to a map from the items of `fresh` to those of `old`, with each rule seeing only unpaired items. */
class ItemMatcher {
  readonly pairs: Pairs = new Map();
  readonly #taken = new Set<Item>();

  constructor(
    public old: readonly Item[],
    public fresh: readonly Item[],
  ) {}

  pair(fresh: Item, old: Item): void {
    this.pairs.set(fresh, old);
    this.#taken.add(old);
  }

  unpaired(old: readonly Item[], fresh: readonly Item[]): [old: Item[], fresh: Item[]] {
    return [old.filter((item) => !this.#taken.has(item)), fresh.filter((item) => !this.pairs.has(item))];
  }

  /** Drops the paired items from both lists, and returns whether both still have some. */
  narrow(): boolean {
    [this.old, this.fresh] = this.unpaired(this.old, this.fresh);
    return this.old.length > 0 && this.fresh.length > 0;
  }

  byValue(): void {
    if (!this.narrow()) return;
    const equals = indexBy(this.old.toReversed(), fingerprint);
    for (const item of this.fresh) {
      const equal = equals.get(fingerprint(item.value))?.pop();
      if (equal) this.pair(item, equal);
    }
  }

  /** With `ranked`, items that an earlier identity tells apart stay apart. */
  byIdentity(identities: readonly Identity[], ranked: boolean): void {
    for (const [rank, identity] of identities.entries()) {
      if (!this.narrow()) return;
      const candidates = indexBy(this.old, identity);
      if (candidates.size === 0) continue;
      for (const [name, [item, rival]] of indexBy(this.fresh, identity)) {
        const [match, other] = candidates.get(name) ?? [];
        if (!item || !match || rival || other) continue;
        if (!(ranked && differIn(identities.slice(0, rank), item.value, match.value))) this.pair(item, match);
      }
    }
  }
}

/** Pairs the items of two lists that were written apart: by value, then by the first identity that both have. */
export function pairByIdentity(
  old: readonly Item[],
  fresh: readonly Item[],
  identities = [...NAMES, ...TRAITS],
): Pairs {
  const matcher = new ItemMatcher(old, fresh);
  matcher.byValue();
  matcher.byIdentity(identities, true);
  return matcher.pairs;
}

/** Finds which item of `base` each item of a later version is. */
export function pairWithBase(base: readonly Item[], later: readonly Item[]): Pairs {
  const matcher = new ItemMatcher(base, later);
  const spell = ({ value }: Item) =>
    value.kind === "scalar" ? fingerprint(value) : (value.text ?? fingerprint(value));
  for (const [index, origin] of originsOf(base.map(spell), later.map(spell)).entries()) {
    if (origin >= 0) matcher.pair(later[index] as Item, base[origin] as Item);
  }
  if (!matcher.narrow()) return matcher.pairs;
  // One edited item is the usual case, and in lists within lists the other rules would read it again at every level.
  const [old, fresh] = [matcher.old[0], matcher.fresh[0]] as [Item, Item];
  const isOneEdit = matcher.old.length + matcher.fresh.length === 2 && base.indexOf(old) === later.indexOf(fresh);
  if (isOneEdit && mayBeEdited(old.value, fresh.value)) return matcher.pairs.set(fresh, old);
  matcher.byValue();
  matcher.byIdentity([...NAMES, ...TRAITS], false);
  if (!matcher.narrow()) return matcher.pairs;

  // What is left may have been edited in place: it then follows the same item in both lists.
  const single = new Set([...matcher.old, ...matcher.fresh]);
  const stretchesOf = (items: readonly Item[]) => {
    const stretches = new Map<Item | undefined, Item[]>();
    let previous: Item | undefined;
    for (const item of items) {
      if (!single.has(item)) previous = matcher.pairs.get(item) ?? item;
      else if (hasParts(item.value)) remember(stretches, previous, () => []).push(item);
    }
    return stretches;
  };
  const before = stretchesOf(base);
  for (const [previous, fresh] of stretchesOf(later)) pairEdited(before.get(previous) ?? [], fresh, matcher);
  if (matcher.narrow()) pairAlike(matcher.old, matcher.fresh, matcher);
  return matcher.pairs;
}

function pairEdited(old: Item[], fresh: Item[], matcher: ItemMatcher): void {
  pairAlike(old, fresh, matcher);
  if (old.length * fresh.length <= MAX_COMPARISONS) pairExtended(...matcher.unpaired(old, fresh), matcher);
  if (old.length !== fresh.length) {
    pairAlike(...matcher.unpaired(old, fresh), matcher, mayBeEdited);
    return;
  }
  if (fresh.some((item, index) => matcher.pairs.has(item) && matcher.pairs.get(item) !== old[index])) return;
  for (const [index, item] of fresh.entries()) {
    const other = old[index] as Item;
    if (mayBeEdited(other.value, item.value)) matcher.pair(item, other);
  }
}

/** Whether `fresh` can be `old`, edited in place: they have one kind, and no name tells them apart. */
function mayBeEdited(old: Node, fresh: Node): boolean {
  if (isMultiline(old) && isMultiline(fresh)) return true;
  if (!isCollection(old) || old.kind !== fresh.kind || differIn(NAMES, old, fresh)) return false;
  const keys = new Set(old.items.map(({ key }) => key));
  if (differIn([nameOf], old, fresh) && sharedLeaves(old, fresh) === 0) return false;
  if (old.kind !== "map" || fresh.items.some(({ key }) => keys.has(key))) return true;
  // The one key of an item may be its condition, as in Azure's `${{ if … }}:`.
  const [first, second] = [old, fresh].map(({ items }) => (items.length === 1 ? items[0]?.value : undefined));
  if (!isCollection(first) || !isCollection(second)) return false;
  return sharedLeaves(first, second) * 2 > Math.max(leavesOf(first).size, leavesOf(second).size, 6);
}

export function sharedLeaves(first: Node, second: Node): number {
  const others = leavesOf(second);
  return [...leavesOf(first)].filter((leaf) => others.has(leaf)).length;
}

/** Whether a string and what replaced it share half the shorter's words, as `windows-2019` and `windows-2022` do. */
export function isReworded(old: Node | undefined, fresh: Node | undefined): boolean {
  if (old?.kind !== "scalar" || !fresh) return false;
  const wordsOf = (node: Node) =>
    new Set((node.kind === "scalar" ? node.string : node.text)?.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  const [first, second] = [wordsOf(old), wordsOf(fresh)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared > 0 && shared * 2 >= Math.min(first.size, second.size);
}

/** A shorter label would be found inside another by chance. */
const MIN_LABEL = 4;

function labelled(item: Item) {
  const texts = ["id", "name", "repo", "run"].map((field) => {
    const value = fieldOf(item.value, field);
    return value?.kind === "scalar" ? value.string?.toLowerCase() : undefined;
  });
  return { item, texts, action: byField("uses")(item.value) };
}

/** Whether one item's label extends the other's, as `psf/black-mirror` does `psf/black`. */
function extendsLabel(a: ReturnType<typeof labelled>, b: typeof a): boolean {
  const field = a.texts.findIndex((text, index) => text && b.texts[index]);
  const [first = "", second = ""] = [a.texts[field], b.texts[field]];
  // Steps that use two actions take different inputs, whatever they are called.
  if (a.action !== b.action || Math.min(first.length, second.length) < MIN_LABEL) return false;
  return first.includes(second) || second.includes(first);
}

/** Pairs the items whose label grew or shrank, where each has only one such partner. */
function pairExtended(old: readonly Item[], fresh: readonly Item[], matcher: ItemMatcher): void {
  const single = old.map(labelled);
  const links = fresh
    .map(labelled)
    .map((later) => ({ item: later.item, matches: single.filter((each) => extendsLabel(each, later)) }));
  for (const { item, matches } of links) {
    const [match, rival] = matches;
    if (!match || rival || links.some((link) => link.item !== item && link.matches.includes(match))) continue;
    matcher.pair(item, match.item);
  }
}

/**
 * Pairs items that have most of their leaves in common, where each is clearly the other's nearest. Half of them is
 * enough for two that `halfWillDo` accepts.
 */
function pairAlike(
  old: readonly Item[],
  fresh: readonly Item[],
  matcher: ItemMatcher,
  halfWillDo?: typeof mayBeEdited,
) {
  const likeness = ({ value: before }: Item, { value: after }: Item) => {
    const [shared, oldSize, freshSize] = [sharedLeaves(before, after), leavesOf(before).size, leavesOf(after).size];
    const lead = shared * 2 - Math.min(oldSize, freshSize);
    const areAlike = lead > 0 || (lead === 0 && shared > 0 && halfWillDo?.(before, after));
    return areAlike ? shared / (oldSize + freshSize) : 0;
  };
  for (const [item, match] of mutuallyNearest(old, fresh, likeness))
    if (hasParts(item.value)) matcher.pair(item, match);
}

/** 0 is no match. */
type Likeness = (old: Item, fresh: Item) => number;

/** Pairs items that are each the other's one best match. */
export function mutuallyNearest(old: readonly Item[], fresh: readonly Item[], likeness: Likeness): Pairs {
  const found: Pairs = new Map();
  if (old.length * fresh.length > MAX_COMPARISONS) return found;
  const scores = fresh.map((after) => old.map((before) => likeness(before, after)));
  const nearest = (row: number[]) => {
    const best = Math.max(...row);
    return best > 0 && row.indexOf(best) === row.lastIndexOf(best) ? row.indexOf(best) : -1;
  };
  for (const [index, item] of fresh.entries()) {
    const column = nearest(scores[index] ?? []);
    const match = old[column];
    if (match && nearest(scores.map((row) => row[column] ?? 0)) === index) found.set(item, match);
  }
  return found;
}

const hasParts = (node: Node) => isCollection(node) || isMultiline(node);

export const leavesOf = memoize(
  (node: Node): ReadonlySet<string> =>
    isMultiline(node) ? new Set(node.text.match(/[\p{L}\p{N}].*/gu)) : addLeaves(node, "", new Set()),
);

function addLeaves(node: Node, path: string, leaves: Set<string>): Set<string> {
  if (!isCollection(node)) return leaves.add(`${path}=${fingerprint(node)}`);
  for (const { key, value } of node.items) addLeaves(value, `${path}/${key ?? ""}`, leaves);
  return leaves;
}
