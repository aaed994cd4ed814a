import { lstatSync, readdirSync, rm, rmdirSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { promisify } from "node:util";
import { ReconcileError } from "../../core/errors.js";
import { checkInside, isInState, prefixOf, STATE_DIRECTORY } from "../../core/paths.js";
import { type Entry, entryAt, isTree, lookup, type Tree, textOf, walk } from "../../core/tree.js";
import { obstacleAt } from "../../core/update/files/path-collisions.js";
import { removeEmpty } from "./directory-lock.js";
import { makeDirectory } from "./make-directory.js";
import { rename } from "./rename.js";
import { diskTree } from "./tree.js";

/*
 * A journal is a directory:
 *
 *   next/<index> each file that replaces another
 *   new/<path>   each other file to be written, and the state, as a tree, so that a new directory moves in one rename
 *   old/<index>  each file that is replaced or deleted
 *   steps.json   appears once all that is in place; until then nothing else has been touched
 *   undo.json    the same file, renamed once a rollback has begun
 *
 * To replace `a`, delete `b` and add `c/d`, a run stages `next/0` and `new/c/d`, links `old/0` to `a`, and writes
 * `steps.json`. Then it renames `b` to `old/1`, `next/0` to `a`, and `new/c` to `c`. So everything that can fill the
 * disk happens before `steps.json`.
 */

export const PARTS = ["next", "new", "old"];
const LISTS = ["undo.json", "steps.json"];

/** The new state goes in last, and its lock last of all, so that it never records a file that has not arrived. */
const LAST = [STATE_DIRECTORY, "lock.json"];

/** A path with its blob id before and after. `null` is no file. */
export interface JournalStep {
  path: string;
  before: string | null;
  after: string | null;
}

/** A step in `steps.json`. */
type Row = [path: string, before: string | null, after: string | null];

/** The path of a step's staged file in the journal. A directory costs as much as a file, so replacements are flat. */
export function stagedAt({ path, before }: JournalStep, index: number): string {
  return before === null || isInState(path) ? `new/${path}` : `next/${index}`;
}

/** The commit point: if the run dies after it, the next run finishes the steps or rolls them back. */
export function commit(journal: string, steps: readonly JournalStep[]): void {
  const rows = steps.map(({ path, before, after }): Row => [path, before, after]);
  writeFileSync(join(journal, "steps.tmp"), JSON.stringify(rows));
  rename(join(journal, "steps.tmp"), join(journal, "steps.json"));
}

function removeEmptyDirectories(root: string, prefixes: ReadonlySet<string>): void {
  const now = diskTree(root);
  for (const prefix of prefixes) {
    const directory = prefix.slice(0, -1);
    // The lookup follows no symlink.
    if (isTree(lookup(now, directory))) removeEmpty(join(root, directory), root + sep);
  }
}

/** Removes a tree of empty directories, and fails if it holds a file. */
function removeEmptyTree(directory: string): void {
  for (const child of readdirSync(directory, { withFileTypes: true })) {
    if (child.isDirectory()) removeEmptyTree(join(directory, child.name));
  }
  rmdirSync(directory);
}

/** Applies the steps that are still pending: deletions, then replacements, then additions and the state. */
export function finish(root: string, journal: string, steps: readonly JournalStep[]): void {
  const done = new Set(readdirSync(join(journal, "old")));
  const emptied = new Set<string>();
  steps.forEach(({ path, after }, index) => {
    if (after !== null) return;
    emptied.add(prefixOf(path));
    if (!done.has(String(index))) rename(`${root}/${path}`, `${journal}/old/${index}`);
  });
  for (const { path, after } of emptied.size > 0 ? steps : []) if (after !== null) emptied.delete(prefixOf(path));
  removeEmptyDirectories(root, emptied);

  const waiting = new Set(readdirSync(join(journal, "next")));
  steps.forEach(({ path, before }, index) => {
    if (before !== null && waiting.has(String(index))) rename(`${journal}/next/${index}`, `${root}/${path}`);
  });

  const replaced = new Set(steps.filter(({ before }) => before !== null).map(({ path }) => path));
  const moveIn = (prefix: string) => {
    const children = readdirSync(`${journal}/new/${prefix}`, { withFileTypes: true });
    for (const child of children.sort((a, b) => LAST.indexOf(a.name) - LAST.indexOf(b.name))) {
      const path = prefix + child.name;
      const target = `${root}/${path}`;
      const present =
        child.isDirectory() || !replaced.has(path) ? lstatSync(target, { throwIfNoEntry: false }) : undefined;
      if (present && !present.isDirectory()) throw inTheWay(root, path);
      if (present && child.isDirectory()) moveIn(`${path}/`);
      else {
        if (present) removeEmptyTree(target);
        rename(`${journal}/new/${path}`, target);
      }
    }
  };
  moveIn("");
}

export function inTheWay(root: string, path: string): ReconcileError {
  const message = `Nothing was written, because "${path}" in ${root} stands in the way.`;
  return new ReconcileError("unsafe", { message, hint: "Move it, then run again." });
}

/** Rolls back each step whose file is still as we wrote it. A file that someone has edited since is left alone. */
export function undo(root: string, journal: string, steps: readonly JournalStep[]): void {
  const saved = diskTree(journal);
  if (entryAt(saved, "steps.json")) rename(join(journal, "steps.json"), join(journal, "undo.json"));
  const now = diskTree(root);
  const ours = [...steps.entries()].filter(
    ([index, step]) => !entryAt(saved, stagedAt(step, index)) && idAt(now, step.path) === step.after,
  );
  const added = ours.filter(([, { before }]) => before === null).map(([, { path }]) => path);
  for (const path of added) unlinkSync(join(root, path));
  removeEmptyDirectories(root, new Set(added.map(prefixOf)));

  const cleared = diskTree(root);
  for (const [index, { path, before }] of ours) {
    if (before === null || idAt(saved, `old/${index}`) !== before || obstacleAt(cleared, path, new Set())) continue;
    makeDirectory(dirname(join(root, path)));
    rename(`${journal}/old/${index}`, join(root, path));
  }
}

/** Empties the journal. The list of steps goes first, because recovery ignores a journal that has none. */
export async function discard(journal: string): Promise<void> {
  for (const name of readdirSync(journal)) if (LISTS.includes(name)) unlinkSync(join(journal, name));
  // Freeing a file can wait for the disk, so these run in parallel. Loading `node:fs/promises` would slow a small run.
  await Promise.all(readdirSync(journal).map((name) => promisify(rm)(join(journal, name), { recursive: true })));
}

const idAt = (tree: Tree, path: string) => entryAt(tree, path)?.id ?? null;

/** A journal may have come with a clone, so it is checked like any other input. */
function readSteps(entry: Entry, file: string): JournalStep[] {
  const isId = (id: unknown) => id === null || typeof id === "string";
  const isStep = (step: unknown) =>
    Array.isArray(step) &&
    typeof step[0] === "string" &&
    isId(step[1]) &&
    isId(step[2]) &&
    (step[1] ?? step[2]) !== null;
  let steps: unknown;
  try {
    steps = JSON.parse(textOf(entry));
  } catch {
    // Reported below.
  }
  if (!Array.isArray(steps) || !steps.every(isStep)) {
    const hint = "Check the directory's files with git status, then delete the journal.";
    throw new ReconcileError("state", { file, message: "The journal of an interrupted run is damaged.", hint });
  }
  return (steps as Row[]).map(([path, before, after]) => {
    checkInside(path, { file });
    return { path, before, after };
  });
}

/** Whether each pending step still finds its target and its staged file as they were planned. */
function canFinish(root: string, saved: Tree, steps: readonly JournalStep[]): boolean {
  if (!PARTS.every((name) => isTree(lookup(saved, name)))) return false;
  const staged = walk(saved, (path) => path === "old" || LISTS.includes(path));
  const now = diskTree(root);
  const contents = new Map(steps.map((step, index) => [step, staged.get(stagedAt(step, index))?.id ?? null]));
  const left = steps.filter((step, index) =>
    step.after === null ? !lookup(saved, `old/${index}`) : contents.get(step),
  );
  const vacated = new Set(left.filter(({ after }) => after === null).map(({ path }) => path));
  // Someone has reverted an applied step, as `git restore` does. Finishing would record a change that the file lacks.
  const pending = new Set(left);
  if (steps.some((step) => !pending.has(step) && step.before !== step.after && idAt(now, step.path) === step.before))
    return false;
  return (
    new Set(left.map(({ path }) => path)).size === vacated.size + staged.size &&
    left.every(
      (step) =>
        idAt(now, step.path) === step.before &&
        contents.get(step) === step.after &&
        !obstacleAt(now, step.path, vacated),
    )
  );
}

/**
 * Finishes the journal of a crashed run. If a file that it has yet to write was edited in the meantime, it is rolled
 * back instead, and the next update merges with that edit.
 */
export async function recover(root: string, journal: string): Promise<void> {
  const saved = diskTree(journal);
  const name = LISTS.find((each) => entryAt(saved, each));
  if (name) {
    const steps = readSteps(entryAt(saved, name) as Entry, join(journal, name));
    (name === "steps.json" && canFinish(root, saved, steps) ? finish : undo)(root, journal, steps);
  }
  await discard(journal);
  rmdirSync(journal);
}
