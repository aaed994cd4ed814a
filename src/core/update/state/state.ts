import { byPath } from "../../collections.js";
import type { DataNode } from "../../data/node.js";
import type { Problem } from "../../errors.js";
import { memoize } from "../../memo.js";
import { gather } from "../../need.js";
import { STATE_DIRECTORY } from "../../paths.js";
import { type Entry, entryAt, subtree, type Tree } from "../../tree.js";
import { OLD_INDEX_FILES, readOldCopy, readOldIndex } from "./old-formats.js";
import { readFromPack } from "./pack.js";
import { CONFLICTS, indexFile, isGroupSlot, MAIN, packFile } from "./slots.js";
import {
  ANSWERS_FILE,
  type ConflictRecord,
  GROUPS_FILE,
  LOCK_FILE,
  REPAIR,
  readAnswers,
  readGroups,
  readLock,
  STATE_VERSION,
  type StateLock,
  withRepairHint,
} from "./state-files.js";
import {
  type BaselineFile,
  baselineId,
  type Index,
  newestRows,
  readIndex,
  ruleOf,
  type StateRow,
} from "./state-index.js";
import { hasHistory, type Undo } from "./undo-record.js";

/** Enough of the state to tell whether a repo is behind. */
export type Summary = Pick<StateLock, "output" | "conflicts" | "removed" | "displaced">;

export interface State extends Summary, Pick<StateLock, "version" | "source" | "lineage" | "defaulted"> {
  answers: ReadonlyMap<string, DataNode>;
  files: ReadonlyMap<string, BaselineFile>;
  undo: ReadonlyMap<string, Undo>;
  /** By slot, with main first. */
  indexes: ReadonlyMap<string, Index>;
}

/** The paths that `readSummary` and `readAnswers` usually read, for asking a forge in advance. */
export const SUMMARY_PATHS = { texts: [LOCK_FILE, ANSWERS_FILE, GROUPS_FILE], ids: [indexFile(CONFLICTS)] };

/** The files that `readState` usually reads. */
export const STATE_FILES = [LOCK_FILE, ANSWERS_FILE, ...[MAIN, CONFLICTS].map(indexFile), ...OLD_INDEX_FILES];

export function summarize(rows: ReadonlyMap<string, StateRow>): Summary & Pick<State, "files" | "undo"> {
  const files = new Map<string, BaselineFile>();
  const undo = new Map<string, Undo>();
  const conflicts: ConflictRecord[] = [];
  rows.forEach((row, path) => {
    if (row.file) files.set(path, row.file);
    if (row.undo) undo.set(path, row.undo);
    if (row.conflict) conflicts.push(row.conflict);
  });
  const removed = [...rows.keys()].flatMap((path) => ruleOf(path) ?? []).sort();
  const displaced = [...undo]
    .filter(([, each]) => each.enforced.length > 0 && hasHistory(each))
    .map(([path, { enforced }]) => ({ path, enforced }))
    .sort(byPath);
  return { files, undo, output: baselineId(files), conflicts: conflicts.sort(byPath), removed, displaced };
}

/**
 * The slots besides main that have an index. A forge is asked for them by name. The state's own list is not enough,
 * since the revert of one group's pull request may have deleted it.
 */
function slotsIn(tree: Tree, lock: StateLock): string[] {
  if (!tree.slots) return listedSlots(tree);
  const counted = Object.keys(lock.slots).filter(isGroupSlot);
  const names = [...new Set([CONFLICTS, ...readGroups(tree), ...counted, ...tree.slots])].sort();
  return gather(names, (slot) => (entryAt(tree, indexFile(slot)) ? [slot] : [])).flat();
}

const listedSlots = memoize((tree: Tree): string[] =>
  [...subtree(tree, STATE_DIRECTORY).children().keys()]
    .flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
    .filter((slot) => slot === CONFLICTS || isGroupSlot(slot))
    .sort(),
);

/** Whether the lock's summary includes this slot as it is now. */
const isCounted = (tree: Tree, lock: StateLock, slot: string) =>
  lock.slots[slot] === entryAt(tree, indexFile(slot))?.id;

function readIndexes(tree: Tree, lock: StateLock, others: readonly string[]): Map<string, Index> {
  const isOld = lock.version < STATE_VERSION;
  const files = [...(isOld ? OLD_INDEX_FILES : [indexFile(MAIN)]), ...others.map(indexFile)];
  gather(files, (file) => entryAt(tree, file)?.bytes);
  const read = (slot: string) => (slot === MAIN && isOld ? readOldIndex(tree, lock) : readIndex(tree, slot));
  return withRepairHint(() => new Map([MAIN, ...others].map((slot) => [slot, read(slot)])));
}

/** The lock is enough, unless another slot has merged since main did. May throw a `Need`. */
export function readSummary(tree: Tree): Summary | undefined {
  const lock = readLock(tree);
  if (!lock) return undefined;
  const others = slotsIn(tree, lock);
  const holds = others.length === Object.keys(lock.slots).length && others.every((slot) => isCounted(tree, lock, slot));
  return holds ? lock : summarize(newestRows(readIndexes(tree, lock, others).values()));
}

/** How many changes each path has had. Only a revert in the repo lowers that. */
export function readRevs(tree: Tree): (path: string) => number {
  const rows = readRows(tree);
  return (path) => rows.get(path)?.rev ?? 0;
}

/** The newest row of each path. May throw a `Need`. */
export function readRows(tree: Tree): Map<string, StateRow> {
  const lock = readLock(tree);
  return newestRows(lock ? readIndexes(tree, lock, slotsIn(tree, lock)).values() : []);
}

export function readState(tree: Tree): State | undefined {
  gather(STATE_FILES, (file) => entryAt(tree, file)?.bytes);
  const lock = readLock(tree);
  if (!lock) return undefined;
  const indexes = readIndexes(tree, lock, listedSlots(tree));
  const later = [...indexes].find(([slot]) => slot !== MAIN && !isCounted(tree, lock, slot))?.[1].revision;
  const source = later && lock.source.kind !== "local" ? { ...lock.source, revision: later } : lock.source;
  const { version, lineage, defaulted } = lock;
  const summary = summarize(newestRows(indexes.values()));
  return { ...summary, version, source, lineage, defaulted, answers: readAnswers(tree), indexes };
}

/** The stored content of a baseline file, unless it is missing or damaged. May throw a `Need`. */
export function readBaseline(tree: Tree, { id }: Pick<BaselineFile, "id">): Entry | undefined {
  const copy = readOldCopy(tree, id);
  if (copy) return copy;
  const packs = [MAIN, ...listedSlots(tree)].flatMap((slot) => entryAt(tree, packFile(slot)) ?? []);
  return gather(packs, (pack) => readFromPack(pack, id)).find(Boolean);
}

/** One problem for each slot that has lost content which a merge may need. It unpacks everything. */
export function baselineProblems(tree: Tree, { version, files, indexes }: State): Problem[] {
  return [...indexes].flatMap(([slot, { rows }]) => {
    const isLost = ([path, { file }]: [string, StateRow]) =>
      file && file === files.get(path) && !readBaseline(tree, file);
    const [first, ...others] = [...rows].filter(isLost).map(([path]) => path);
    if (first === undefined) return [];
    const file = slot === MAIN && version < STATE_VERSION ? STATE_DIRECTORY : packFile(slot);
    const more = others.length > 0 ? ` and ${others.length} more` : "";
    return [{ file, message: `The baseline of ${first}${more} is missing or damaged.`, hint: REPAIR }];
  });
}
