import { remember } from "../memo.js";
import { foldCase } from "../paths.js";

/** Paths whose changes only make sense together, so one pull request must carry them all. */
export interface Unit {
  paths: string[];
  /** This update leaves a new conflict in one of them. */
  conflict: boolean;
}

/** Joins the groups that share a path: `[a, b], [c], [b, d]` gives `[a, b, d], [c]`. Units and paths are sorted. */
export function joinUnits(groups: Iterable<readonly string[]>, hasConflict: (path: string) => boolean): Unit[] {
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
  return Array.from(units, (paths) => ({ paths: paths.sort(), conflict: paths.some(hasConflict) }));
}

/** The files that have to go before something else can stand at `parent`. */
export function filesAt(parent: string, files: Iterable<string>): string[] {
  return [...files].filter((path) => `${foldCase(path)}/`.startsWith(`${foldCase(parent)}/`));
}
