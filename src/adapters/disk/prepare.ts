import { chmodSync, constants, copyFile, linkSync, lstatSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prefixOf } from "../../core/paths.js";
import { type Entry, MODE } from "../../core/tree.js";
import { errorCode } from "./errors.js";
import { commit, type JournalStep, PARTS, stagedAt } from "./journal.js";
import { makeDirectory } from "./make-directory.js";
import { sideBySide } from "./side-by-side.js";

/** Copies are handed to other threads this many at a time, since waking one for each costs more than the wait. */
const BATCH = 64;

export interface FileWrite {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

function create(file: string, entry: Entry, permissions?: number): void {
  if (entry.mode === MODE.symlink) {
    try {
      symlinkSync(entry.bytes, file);
      return;
    } catch (error) {
      // Where links need a privilege, do as git does: write a file that holds the target.
      if (errorCode(error) !== "EPERM") throw error;
    }
  }
  const mode = permissions ?? (entry.mode === MODE.executable ? 0o777 : 0o666);
  writeFileSync(file, entry.bytes, { mode, flag: "wx" });
  // The umask has had its say on `mode`.
  if (permissions !== undefined) chmodSync(file, permissions);
}

/** A second name costs less than a copy, and keeps the file's owner and times for an undo. */
function keep(file: string, backup: string, entry: Entry, permissions: number | undefined): void {
  try {
    if (entry.mode === MODE.symlink) create(backup, entry);
    else linkSync(file, backup);
  } catch {
    // Not every file system has hard links.
    create(backup, entry, permissions);
  }
}

/** A copy also sets the permissions, which some mounts refuse. Writing the file gives the error that counts. */
function copy(from: string, to: string, entry: Entry, done: (error?: unknown) => void): void {
  copyFile(from, to, constants.COPYFILE_EXCL, (refused) => {
    try {
      if (refused) create(to, entry);
    } catch (error) {
      return done(error);
    }
    done();
  });
}

/** A file keeps its permissions. If its executable bit changes, it does so for whoever may read the file. */
function permissionsAfter(permissions: number, before: Entry, after: Entry): number {
  if (before.mode === after.mode) return permissions;
  return after.mode === MODE.executable ? permissions | 0o100 | ((permissions & 0o444) >> 2) : permissions & ~0o111;
}

function stage(root: string, journal: string, { path, before, after }: FileWrite, index: number, file: string): void {
  const permissions = before && before.mode !== MODE.symlink ? lstatSync(`${root}/${path}`).mode & 0o777 : undefined;
  if (before) keep(`${root}/${path}`, `${journal}/old/${index}`, before, permissions);
  create(file, after as Entry, before && permissions && permissionsAfter(permissions, before, after as Entry));
}

/** Fills the journal, and changes nothing outside it. */
export async function prepareJournal(
  root: string,
  journal: string,
  changes: readonly FileWrite[],
): Promise<JournalStep[]> {
  const steps = changes.map(({ path, before, after }) => ({
    path,
    before: before?.id ?? null,
    after: after?.id ?? null,
  }));
  for (const name of PARTS) mkdirSync(join(journal, name));
  const made = new Set<string>();
  /** New plain files by content. Each of a template's has a twin in the baseline. */
  const alike = new Map<string, { entry: Entry; first: string; twins: string[] }>();
  changes.forEach((change, index) => {
    const { before, after } = change;
    if (!after) return;
    const staged = stagedAt(steps[index] as JournalStep, index);
    const parent = prefixOf(staged);
    if (made.size < made.add(parent).size) makeDirectory(`${journal}/${parent}`);
    const file = `${journal}/${staged}`;
    const known = alike.get(after.id);
    if (before || after.mode !== MODE.file) stage(root, journal, change, index, file);
    else if (known) known.twins.push(file);
    else alike.set(after.id, { entry: after, first: file, twins: [] });
  });
  // Making a file is mostly the kernel's work, so other threads copy the twins while this one goes on.
  await sideBySide((done) => {
    const all = [...alike.values()];
    for (let start = 0; start < all.length; start += BATCH) {
      const batch = all.slice(start, start + BATCH);
      for (const { entry, first } of batch) create(first, entry);
      for (const { entry, first, twins } of batch) for (const twin of twins) copy(first, twin, entry, done());
    }
  });
  commit(journal, steps);
  return steps;
}
