import { randomInt } from "node:crypto";
import { rmdirSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ReconcileError } from "../../core/errors.js";
import { STATE_DIRECTORY } from "../../core/paths.js";
import { entryAt, isTree, lookup } from "../../core/tree.js";
import { errorCode } from "./errors.js";
import { makeDirectory } from "./make-directory.js";
import { diskTree } from "./tree.js";

const JOURNAL_NAME = /^journal-(\d+)-(.*)$/;
/** No write takes this long, so an older journal is abandoned even if its process id is in use again. */
const LONGEST_WRITE_MS = 10 * 60_000;
/** A process on another machine, or in another container, cannot be asked whether it is alive. */
const LONGEST_FOREIGN_WRITE_MS = 30_000;
const LOCK_TIMEOUT_MS = 45_000;

/** The journals of the locks that this process holds. Any other with its process id was left by an earlier process. */
const heldLocks = new Set<string>();

const thisHost = () => hostname().replace(/[^\w.]/g, "_");

/** The names of the journals in `root`, of both live and crashed runs. */
export function journalsIn(root: string): string[] {
  const state = lookup(diskTree(root), STATE_DIRECTORY);
  if (!isTree(state)) return [];
  return [...state.children()].filter(([name, node]) => JOURNAL_NAME.test(name) && isTree(node)).map(([name]) => name);
}

function isActive(directory: string, name: string): boolean {
  const [, pid, host] = JOURNAL_NAME.exec(name) ?? [];
  const age = Date.now() - (statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  if (host?.replace(/-\d+$/, "") !== thisHost()) return age < LONGEST_FOREIGN_WRITE_MS;
  if (Number(pid) === process.pid) return heldLocks.has(name);
  if (age > LONGEST_WRITE_MS) return false;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** Removes `directory` and then its parents, up to and including `top`, for as long as they are empty. */
export function removeEmpty(directory: string, top: string): void {
  try {
    for (let current = directory; current.length >= top.length; current = dirname(current)) rmdirSync(current);
  } catch {
    // The first directory that is not empty stops the loop.
  }
}

/**
 * Runs `work` while no other process writes to `root`. It gets an empty directory for its journal, and the journals of
 * crashed runs. Each run creates its own directory before it looks for others, so two that start together see each
 * other and back off, and a crash leaves no lock to break.
 */
export async function withDirectoryLock(
  root: string,
  work: (journal: string, abandoned: string[]) => Promise<void>,
): Promise<void> {
  if (entryAt(diskTree(root), STATE_DIRECTORY)) {
    const message = `"${join(root, STATE_DIRECTORY)}" is a file or a symlink, but must be a directory.`;
    throw new ReconcileError("unsafe", { message, hint: "Move it away." });
  }
  const directory = join(root, STATE_DIRECTORY);
  const own = `journal-${process.pid}-${thisHost()}-${randomInt(2 ** 40)}`;
  const journal = join(directory, own);
  for (const deadline = Date.now() + LOCK_TIMEOUT_MS; Date.now() < deadline; await sleep(10 + Math.random() * 90)) {
    const top = makeDirectory(journal) ?? journal;
    try {
      const others = journalsIn(root).filter((name) => name !== own);
      if (others.some((name) => isActive(directory, name))) continue;
      heldLocks.add(own);
      return await work(
        journal,
        others.map((name) => join(directory, name)),
      );
    } finally {
      heldLocks.delete(own);
      removeEmpty(journal, top.length < directory.length ? top : directory);
    }
  }
  throw new ReconcileError("disk", {
    message: `Another run is writing to ${root}.`,
    hint: "Wait for it to end, then run again.",
  });
}
