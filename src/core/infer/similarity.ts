import { maxBy, tally } from "../collections.js";
import { remember } from "../memo.js";

export type Features = ReadonlySet<string>;

/** How often each value occurs, the most common first. Equals keep their order. */
export function frequencies<T>(values: Iterable<T>): Map<T, number> {
  return new Map([...tally(values)].sort(([, a], [, b]) => b - a));
}

/** In how many of `lists` each value occurs, however often one list repeats it. */
export function documentFrequencies<T>(lists: ReadonlyArray<Iterable<T>>): Map<T, number> {
  return frequencies(lists.flatMap((list) => [...new Set(list)]));
}

export function mostCommon<T>(values: Iterable<T>): { value: T | undefined; count: number } {
  const [[value, count] = [undefined, 0]] = frequencies(values);
  return { value, count };
}

/** Dice's coefficient: 1 for equal sets, and 0 for sets with nothing in common. */
export function diceCoefficient(a: Features, b: Features): number {
  let shared = 0;
  for (const feature of a) if (b.has(feature)) shared++;
  return a.size + b.size === 0 ? 1 : (2 * shared) / (a.size + b.size);
}

/** The item that is most like the others. Counting features stands in for comparing every pair. */
export function mostTypical<T extends { features: Features }>(items: readonly T[]): T {
  const all = items.flatMap(({ features }) => [...features]);
  const counts = frequencies(all);
  return maxBy(items, ({ features }) => {
    const shared = [...features].reduce((sum, feature) => sum + (counts.get(feature) ?? 1) - 1, 0);
    return shared / (features.size + all.length / items.length || 1);
  });
}

/** Stop after this many typical items in a row that match no other, since the rest are less typical still. */
const MAX_MISSES = 3;

/** Groups of two or more, each around a typical item, the largest first. Items keep their order. */
export function clusters<T extends { features: Features }>(items: readonly T[], threshold: number): T[][] {
  const found: T[][] = [];
  for (let rest = items, misses = 0; rest.length > 1 && misses < MAX_MISSES; ) {
    const { features } = mostTypical(rest);
    const near = new Set(rest.filter((item) => diceCoefficient(features, item.features) >= threshold));
    if (near.size > 1) found.push([...near]);
    misses = near.size > 1 ? 0 : misses + 1;
    rest = rest.filter((item) => !near.has(item));
  }
  return found.sort((a, b) => b.length - a.length);
}

const NUMBERS = /\b[\da-f]{40,64}\b(\s*#.*)?|[~^]?\bv?\d+(\.[\dx*]+)*/g;

/** A cache for `normalizeText`, since the copies of a file repeat the same few lines. */
const known = new Map<string, string>();
const MAX_KNOWN = 10_000;

/** A text without what drifts between copies of one file: versions, years, quotes and spacing. */
export function normalizeText(text: string): string {
  if (known.size > MAX_KNOWN) known.clear();
  return remember(known, text, () =>
    text
      .replace(NUMBERS, "0")
      .replace(/["']|,\s*$/g, "")
      .replace(/\s+/g, " ")
      .trim(),
  );
}
