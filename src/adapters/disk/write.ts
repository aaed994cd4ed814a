import { resolve } from "node:path";
import { ReconcileError } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import { gather, runWithLoads } from "../../core/need.js";
import { checkInside, prefixOf } from "../../core/paths.js";
import { entryAt, sameEntry, type Tree, type Writes } from "../../core/tree.js";
import { isOccupied, obstacleAt } from "../../core/update/files/path-collisions.js";
import { journalsIn, withDirectoryLock } from "./directory-lock.js";
import { diskError } from "./errors.js";
import { discard, finish, inTheWay, type JournalStep, recover, undo } from "./journal.js";
import { type FileWrite, prepareJournal } from "./prepare.js";
import { diskTree } from "./tree.js";

/**
 * Writes all of `writes` below `directory`, or none. If the process dies on the way, the next call for that directory
 * finishes or rolls back the work. `basis` is the tree that the writes were planned from: if one of their files has
 * changed since, nothing is written.
 */
export async function applyWrites(directory: string, writes: Writes, basis?: Tree): Promise<void> {
  if (writes.size === 0) return;
  for (const path of writes.keys()) checkInside(path, {});
  await runWithLoads(() => gather(writes.values(), (entry) => entry?.bytes));
  await whileLocked(directory, async (root, journal) => {
    let steps: JournalStep[] = [];
    try {
      steps = prepareJournal(root, journal, changesTo(root, writes, basis));
      finish(root, journal, steps);
    } catch (error) {
      await cleanUp(root, journal, steps);
      throw error;
    }
    await cleanUp(root, journal, []);
  });
}

/** Rolls `steps` back, and empties the journal. */
async function cleanUp(root: string, journal: string, steps: readonly JournalStep[]): Promise<void> {
  try {
    if (steps.length > 0) undo(root, journal, steps);
    await discard(journal);
  } catch {
    // The journal stays for the next run. This error must neither fail a finished write nor hide why one failed.
  }
}

/** Whether a run is writing to `directory`, or died while it did. */
export function hasUnfinishedWrites(directory: string): boolean {
  return journalsIn(directory).length > 0;
}

/** Waits for a run that is writing to `directory`, and clears up after one that died. Call it before reading. */
export async function recoverWrites(directory: string): Promise<void> {
  if (hasUnfinishedWrites(directory)) await whileLocked(directory, async () => {});
}

async function whileLocked(directory: string, work: (root: string, journal: string) => Promise<void>): Promise<void> {
  const root = resolve(directory);
  try {
    await withDirectoryLock(root, async (journal, abandoned) => {
      for (const each of abandoned) await recover(root, each);
      await work(root, journal);
    });
  } catch (error) {
    throw diskError("write to", root, error);
  }
}

function changesTo(root: string, writes: Writes, basis: Tree | undefined): FileWrite[] {
  const now = diskTree(root);
  const vacated = new Set([...writes.keys()].filter((path) => !writes.get(path)));
  const known = new Map<string, boolean>();
  // Nothing can stand in the way inside a directory that is yet to be made.
  const isNew = (prefix: string) => remember(known, prefix, () => !isOccupied(now, prefix.slice(0, -1), vacated));
  const changes: FileWrite[] = [];
  writes.forEach((after, path) => {
    const before = entryAt(now, path);
    // Another run may just have done the same.
    if (sameEntry(before, after)) return;
    if (basis && !sameEntry(before, entryAt(basis, path))) {
      const message = `Nothing was written, because "${path}" changed while this run was at work.`;
      throw new ReconcileError("disk", { message, hint: "Run again." });
    }
    const obstacle = before || isNew(prefixOf(path)) ? undefined : obstacleAt(now, path, vacated);
    if (obstacle) throw inTheWay(root, obstacle.path);
    changes.push({ path, before, after });
  });
  return changes;
}
