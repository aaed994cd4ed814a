import { chmodSync, linkSync, lstatSync, mkdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { prefixOf } from "../../core/paths.js";
import { type Entry, MODE } from "../../core/tree.js";
import { errorCode } from "./errors.js";
import { commit, type JournalStep, PARTS, stagedAt } from "./journal.js";
import { makeDirectory } from "./make-directory.js";

export interface FileWrite {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

/**
 * Windows has two kinds of symlink. By default Node would look for the target beside the staged link, and find none.
 */
function leadsToDirectory(root: string, path: string, link: Entry, changes: readonly FileWrite[]): boolean {
  const target = posix.join(prefixOf(path), link.bytes.toString(), ".");
  if (changes.some((change) => change.after && change.path.startsWith(`${target}/`))) return true;
  return statSync(join(root, target), { throwIfNoEntry: false })?.isDirectory() === true;
}

/** Returns false where symlinks need a privilege. */
function tryToSymlink(link: Entry, file: string, isDirectory: boolean): boolean {
  try {
    symlinkSync(link.bytes, file, isDirectory ? "dir" : "file");
    return true;
  } catch (error) {
    if (errorCode(error) === "EPERM") return false;
    throw error;
  }
}

/** A hard link costs less than a copy, and keeps the file's owner and times for a rollback. */
function tryToLink(file: string, backup: string): boolean {
  try {
    linkSync(file, backup);
    return true;
  } catch {
    // Not every file system has hard links.
    return false;
  }
}

/** A file keeps its permissions. If its executable bit changes, it does so for whoever may read the file. */
function permissionsAfter(permissions: number, before: Entry, after: Entry): number {
  if (before.mode === after.mode) return permissions;
  return after.mode === MODE.executable ? permissions | 0o100 | ((permissions & 0o444) >> 2) : permissions & ~0o111;
}

function stage(root: string, change: FileWrite, file: string, backup: string, changes: readonly FileWrite[]): void {
  const { path, before, after } = change;
  const create = (target: string, entry: Entry, permissions: number | undefined) => {
    const isLink = entry.mode === MODE.symlink;
    const isDirectory = isLink && process.platform === "win32" && leadsToDirectory(root, path, entry, changes);
    // Failing a symlink, do as git does: write a file that holds the target.
    if (isLink && tryToSymlink(entry, target, isDirectory)) return;
    const mode = permissions ?? (entry.mode === MODE.executable ? 0o777 : 0o666);
    writeFileSync(target, entry.bytes, { mode, flag: "wx" });
    // The umask may have cleared bits of `mode`.
    if (permissions !== undefined) chmodSync(target, permissions);
  };
  const permissions = before && before.mode !== MODE.symlink ? lstatSync(`${root}/${path}`).mode & 0o777 : undefined;
  if (before && (before.mode === MODE.symlink || !tryToLink(`${root}/${path}`, backup)))
    create(backup, before, permissions);
  create(file, after as Entry, before && permissions && permissionsAfter(permissions, before, after as Entry));
}

/** Fills the journal, and changes nothing outside it. */
export function prepareJournal(root: string, journal: string, changes: readonly FileWrite[]): JournalStep[] {
  const steps = changes.map(({ path, before, after }) => ({
    path,
    before: before?.id ?? null,
    after: after?.id ?? null,
  }));
  for (const name of PARTS) mkdirSync(join(journal, name));
  const made = new Set<string>();
  changes.forEach((change, index) => {
    if (!change.after) return;
    const staged = stagedAt(steps[index] as JournalStep, index);
    const parent = prefixOf(staged);
    if (!made.has(parent)) makeDirectory(`${journal}/${parent}`);
    made.add(parent);
    stage(root, change, `${journal}/${staged}`, `${journal}/old/${index}`, changes);
  });
  commit(journal, steps);
  return steps;
}
