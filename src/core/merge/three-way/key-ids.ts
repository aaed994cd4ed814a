import { remember } from "../../memo.js";
import { leavesOf, mutuallyNearest, sharedLeaves } from "../document/match-list-items.js";
import { type Item, isCollection, type Node } from "../document/model.js";
import { fingerprint, sameValue } from "../document/value.js";
import { diffLines } from "../text/diff.js";
import { BOTH_WAYS, mapSides, SIDES, type Sides } from "../text/lines.js";
import { remarkOf } from "./hoist-comments.js";

/** Both sides changed a key that a map repeats, and nothing says which of its entries is which. */
class RepeatedKeys extends Error {}

/** Runs a merge of trees, and gives nothing if it meets such a key. */
export function unlessKeysRepeat<T>(merge: () => T): T | undefined {
  try {
    return merge();
  } catch (error) {
    if (error instanceof RepeatedKeys) return undefined;
    throw error;
  }
}

export function repeatsKey(node: Node): boolean {
  if (!isCollection(node)) return false;
  const isRepeating = node.kind === "map" && new Set(node.items.map(({ key }) => key)).size < node.items.length;
  return isRepeating || node.items.some(({ value }) => repeatsKey(value));
}

/**
 * An id for each entry of each version of a map, which is usually its key. A renamed key keeps its old id, so that the
 * other side's edits follow it: from `test: { a, b }` to `test-unit: { a, b }`, the id stays `test`.
 */
export function keyIds(sides: Sides<readonly Item[]>): Sides<string[]> {
  const keys = mapSides(sides, (items) => items.map(({ key = "" }) => key));
  const known = mapSides(keys, (list) => new Set(list));
  if ([SIDES.base, SIDES.repo, SIDES.template].some((side) => known[side].size < keys[side].length))
    return repeatedKeyIds(sides);

  const ids = mapSides(keys, (list) => [...list]);
  for (const [side, other] of BOTH_WAYS) {
    if (keys[side].every((key) => known.base.has(key))) continue;
    // What the repo has renamed is its own, even if the template then drops the original.
    const mayBeOld = ({ key = "" }: Item) => !known[side].has(key) && (side === "template" || known[other].has(key));
    const mayBeNew = ({ key = "" }: Item) => !known.base.has(key) && !known[other].has(key);
    for (const { from, to, start, end } of diffLines(keys.base, keys[side])) {
      const old = sides.base.slice(from, to).filter(mayBeOld);
      const renamed = mutuallyNearest(old, sides[side].slice(start, end).filter(mayBeNew), likeness);
      for (let at = start; at < end; at++)
        ids[side][at] = renamed.get(sides[side][at] as Item)?.key ?? (keys[side][at] as string);
    }
  }
  return ids;
}

/** Whether a new key is an old one with another spelling or ending, as `python-version-file` is of `python-version`. */
export function isRespelled(old: Item, fresh: Item): boolean {
  const [first = "", second = ""] = [old, fresh].map(({ key = "" }) => key.toLowerCase().replace(/[-_]/g, ""));
  return first === second || (sameValue(old.value, fresh.value) && (first.includes(second) || second.includes(first)));
}

/**
 * What an entry keeps when its key is renamed: a value too particular to recur by chance, or being a condition, which in
 * Azure Pipelines is a key.
 */
export function roleOf({ key = "", value }: Item): string | undefined {
  if (key.startsWith("${{")) return "condition";
  const text = fingerprint(value);
  return text.length >= MIN_PARTICULAR && /\p{L}{2}/u.test(text) ? text : undefined;
}

const MIN_PARTICULAR = 10;

/** A collection under an unrelated key is the same one only if this much of it is. */
const MIN_SHARED = 4;

/** How likely `after` is `before` under a new key. It is 0 unless it has most of its content. */
function likeness(before: Item, after: Item): number {
  if (!isCollection(before.value) || before.value.kind !== after.value.kind) return 0;
  const [first = "", second = ""] = [before.key, after.key];
  const shared = sharedLeaves(before.value, after.value);
  const share = shared / Math.max(leavesOf(before.value).size, leavesOf(after.value).size);
  return share > 0.5 && (shared >= MIN_SHARED || first.startsWith(second) || second.startsWith(first)) ? share : 0;
}

/** A conda recipe tells repeated keys apart by their comments, as in `skip: true  # [win]`. JSON's `"//"` has none. */
function repeatedKeyIds(sides: Sides<readonly Item[]>): Sides<string[]> {
  const repeated = new Set<string | undefined>();
  for (const items of Object.values(sides)) {
    const seen = new Set<string | undefined>();
    for (const { key } of items) (seen.has(key) ? repeated : seen).add(key);
  }
  const groups = mapSides(sides, () => new Map<string, string[]>());
  const ids = mapSides(SIDES, (side) =>
    sides[side].map((item) => {
      if (!repeated.has(item.key)) return item.key ?? "";
      const name = `${item.key}\0${remarkOf(item)}`;
      return `${name}\0${remember(groups[side], name, () => []).push(fingerprint(item.value))}`;
    }),
  );
  for (const name of new Set([...groups.base.keys(), ...groups.repo.keys()])) {
    const versions = Object.values(groups).map((known) => known.get(name) ?? []);
    if (versions.some(({ length }) => length > 1) && new Set(versions.map(String)).size === 3) throw new RepeatedKeys();
  }
  return ids;
}
