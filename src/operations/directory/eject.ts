import { applyWrites } from "../../adapters/disk/write.js";
import { orNothing } from "../../core/errors.js";
import { STATE_DIRECTORY } from "../../core/paths.js";
import { isTree, lookup, walk } from "../../core/tree.js";
import { openConflicts } from "../../core/update/conflicts.js";
import { readLock } from "../../core/update/state/state-files.js";
import type { Context } from "../context.js";
import { notLinked, openFiles } from "./directory.js";

export interface EjectReport {
  dryRun: boolean;
  /** Files that still hold markers or have a `.rej` file. No later command will report them. */
  conflicts: string[];
}

/** Removes a directory's state, and so its link to the template. Every other file stays as it is. */
export async function eject(options: { dest: string; dryRun?: boolean }, context: Context): Promise<EjectReport> {
  const { dest, dryRun = false } = options;
  const { directory, repo } = await openFiles(dest, { willWrite: !dryRun }, context);
  const state = lookup(repo, STATE_DIRECTORY);
  if (!isTree(state)) throw notLinked(dest, directory);
  // A state that cannot be read can still be removed.
  const lock = orNothing(() => readLock(repo));
  if (lock?.source.kind === "policy") {
    const message = `${lock.source.url} still lists this repo, and its next run will offer to link it again.`;
    context.warn({ message, hint: `Set "leave: true" on the entry "${lock.source.entry}" there.` });
  }
  const conflicts = openConflicts(lock, repo).map(({ path }) => path);
  const paths = [...walk(state).keys()].map((path) => `${STATE_DIRECTORY}/${path}`);
  if (!dryRun) await applyWrites(directory, new Map(paths.map((path) => [path, undefined])), repo);
  return { dryRun, conflicts };
}
