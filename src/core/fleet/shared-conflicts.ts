import { escapeGlob } from "../glob.js";
import { remember } from "../memo.js";
import type { FileChange } from "../update/report.js";

/** One conflict that several repos have. */
export interface SharedConflict<Row> {
  /** In the template. */
  path: string;
  /** Empty if it is not at keys. */
  keys: string[];
  rows: Row[];
  /** How it looks in the first of `rows`, which has the fewest other conflicts in that file. */
  example: FileChange;
  /** What to list under `prefer` to settle it. Empty if `prefer` cannot, or not for good. */
  rules: string[];
}

/** The repos' own sides may differ: what they share is the key, or the template's change to the lines. */
function locationsIn({ keys, sides }: FileChange): string[] {
  if (!sides || sides.answer) return [];
  if (keys) return keys;
  const changes = sides.hunks.map(({ text }) => JSON.stringify([text?.base, text?.template]));
  return sides.kind === "lines" ? [...new Set(changes)] : [sides.kind];
}

/** A pointer names an item by its index, which is another item's once the template inserts one. `prefer` outlasts that. */
const isInListItem = (pointer: string) => /\/(\d+|-)(\/|$)/.test(pointer);

/** The open conflicts that two or more repos have, the most shared first. */
export function sharedConflicts<Row extends { files: readonly FileChange[] }>(
  rows: readonly Row[],
): Array<SharedConflict<Row>> {
  type Found = { index: number; file: FileChange; size: number };
  const byLocation = new Map<string, { path: string; key: string | undefined; found: Found[] }>();
  for (const [index, { files }] of rows.entries()) {
    for (const file of files) {
      const path = file.sides?.movedFrom ?? file.path;
      const locations = locationsIn(file);
      for (const location of locations) {
        const { found } = remember(byLocation, `${path}\0${location}`, () => ({
          path,
          key: file.keys && location,
          found: [],
        }));
        found.push({ index, file, size: locations.length });
      }
    }
  }

  const byRepos = new Map<string, SharedConflict<Row>>();
  for (const { path, key, found } of byLocation.values()) {
    if (found.length < 2) continue;
    const sorted = found.toSorted((a, b) => a.size - b.size);
    const { file: example } = sorted[0] as Found;
    const shared = remember(byRepos, `${path}\0${found.map(({ index }) => index)}`, () => ({
      path,
      keys: [],
      rows: sorted.map(({ index }) => rows[index] as Row),
      example,
      rules: [],
    }));
    if (key !== undefined) shared.keys.push(key);
    const rule = escapeGlob(path) + (key === undefined ? "" : `#${key}`);
    const isSettled = !example.sides?.byHand && !example.sides?.obstacle;
    if (isSettled && !shared.rules.includes(rule)) shared.rules.push(rule);
  }
  for (const shared of byRepos.values()) if (shared.keys.some(isInListItem)) shared.rules = [];
  return [...byRepos.values()].sort((a, b) => b.rows.length - a.rows.length);
}
