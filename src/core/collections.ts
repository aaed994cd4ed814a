import { remember } from "./memo.js";

/** Orders by code unit, as a bare `sort` does: unlike `localeCompare`, the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return compareText(a.path, b.path);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) remember(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** How often each item occurs. */
export function tally<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** One item for each key: the last, at the position of the first. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** The first item with the highest score. `items` is not empty. */
export function maxBy<T>(items: readonly T[], score: (item: T) => number): T {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))] as T;
}

/** Those of `sought` that `items` lacks, counting repeats: `[a, b]` lacks one `a` of `[a, a]`. */
export function missingFrom<T>(items: readonly T[], sought: readonly T[]): T[] {
  const unmatched = groupBy(items, (item) => item);
  return sought.filter((item) => !unmatched.get(item)?.splice(-1).length);
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
