import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { ancestors, isDirectory } from "../../adapters/disk/paths.js";
import { diskTree } from "../../adapters/disk/tree.js";
import { hasUnfinishedWrites, recoverWrites } from "../../adapters/disk/write.js";
import { checkoutAt } from "../../adapters/git/checkout.js";
import { ReconcileError } from "../../core/errors.js";
import type { Tree } from "../../core/tree.js";
import type { Checkout } from "../../core/update/files/checkout.js";
import { readState, type State } from "../../core/update/state/state.js";
import { LOCK_FILE } from "../../core/update/state/state-files.js";
import type { Context } from "../context.js";

/** A directory and its state. Reading these needs no template, no network and no secret. */
export interface Directory {
  /** Its absolute path. */
  directory: string;
  repo: Tree;
  checkout: Checkout;
  state: State | undefined;
}

export function notLinked(dest: string, directory: string): ReconcileError {
  const parents = existsSync(directory) ? ancestors(directory).slice(1, -1) : [];
  const outer = parents.find((each) => existsSync(join(each, LOCK_FILE)));
  if (outer !== undefined) {
    const message = `${dest} lies inside ${join(dest, relative(directory, outer))}, which is the linked directory.`;
    return new ReconcileError("state", { message, hint: "Name that one, or run the command there." });
  }
  return new ReconcileError("state", {
    message: `${dest} is linked to no template: it has no ${LOCK_FILE}.`,
    hint: `Run \`stagefreight compile <template> ${dest}\` first. It overwrites nothing.`,
  });
}

/** Opens the directory's files. A command that will write first recovers from an interrupted run, and others warn. */
export async function openFiles(dest: string, { willWrite }: { willWrite?: boolean }, context: Context) {
  const directory = resolve(context.cwd, dest);
  if (existsSync(directory) && !isDirectory(directory)) {
    throw new ReconcileError("usage", { message: `${dest} is not a directory.`, hint: "Name a directory." });
  }
  if (willWrite) await recoverWrites(directory);
  else if (hasUnfinishedWrites(directory)) {
    const message = `A run is writing to ${dest}, or was interrupted while it did.`;
    context.warn({ message, hint: "Run that command again: it finishes or undoes the work." });
  }
  return { directory, repo: diskTree(directory), checkout: checkoutAt(directory, context.env) };
}

export async function openDirectory(
  dest: string,
  options: { willWrite?: boolean },
  context: Context,
): Promise<Directory> {
  const files = await openFiles(dest, options, context);
  return { ...files, state: readState(files.repo) };
}

/** As `openDirectory`, for commands that need a state. */
export async function openLinked(dest: string, context: Context, options: { willWrite?: boolean } = {}) {
  const { state, ...files } = await openDirectory(dest, options, context);
  if (!state) throw notLinked(dest, files.directory);
  return { ...files, state };
}
