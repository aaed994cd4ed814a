import { remember } from "../memo.js";

/** Paths whose changes only make sense together, so one pull request must carry them all. */
export interface Unit {
  paths: string[];
  /** This update leaves a new conflict in one of them. */
  conflict: boolean;
}

/** Joins the groups that share a path: `[a, b], [c], [b, d]` gives `[a, b, d], [c]`. Groups and paths are sorted. */
export function joinGroups(groups: Iterable<readonly string[]>): string[][] {
  const unitOf = new Map<string, string[]>();
  for (const group of groups) {
    const parts = [...new Set(group.map((path) => remember(unitOf, path, () => [path])))];
    const [largest = [], ...others] = parts.sort((a, b) => b.length - a.length);
    for (const path of others.flat()) {
      largest.push(path);
      unitOf.set(path, largest);
    }
  }
  const units = new Set([...unitOf.keys()].sort().map((path) => unitOf.get(path) as string[]));
  return Array.from(units, (paths) => paths.sort());
}
