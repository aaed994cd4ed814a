import { realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { type Position, ReconcileError } from "../../core/errors.js";
import { confinedDirectory, type LayerDirectory, missingDirectory } from "../../core/layer-directory.js";
import { once, remember } from "../../core/memo.js";
import { isGitDirectory } from "../../core/paths.js";
import { isTree, type Tree } from "../../core/tree.js";
import { isDirectory, isInside, portablePath, realPath } from "./paths.js";
import { diskTree } from "./tree.js";

function realDirectory(base: string, path: string, at: Position): string {
  const directory = resolve(base, path);
  if (!isDirectory(directory)) throw missingDirectory(path, at);
  return realpathSync.native(directory);
}

/** `tree` without the directory at `names`. */
function pruned(tree: Tree, [name = "", ...rest]: string[]): Tree {
  return {
    children: once(() => {
      const children = new Map(tree.children());
      const child = children.get(name);
      if (rest.length === 0) children.delete(name);
      else if (isTree(child)) children.set(name, pruned(child, rest));
      return children;
    }),
  };
}

/**
 * A layer on this machine, whose refs may lead anywhere, or anywhere `within` a directory. Its neighbours are named
 * relative to it. None of them shows `destination`, so that output never becomes input.
 */
export function localDirectory(base: string, path: string, destination?: string, within?: string): LayerDirectory {
  const leaf = realDirectory(base, path, {});
  const output = destination === undefined ? undefined : realPath(resolve(base, destination));
  const cache = new Map<string, LayerDirectory>();
  const dirAt = (directory: string, at: Position): LayerDirectory =>
    remember(cache, directory, () => {
      if (directory.split(sep).some(isGitDirectory)) {
        const message = `${portablePath(base, directory)} is part of a .git directory, which can hold credentials.`;
        throw new ReconcileError("unsafe", { ...at, message, hint: "Use a layer outside .git." });
      }
      if (within !== undefined && !isInside(realPath(within), directory)) {
        const message = `A change under review cannot name ${directory}, which is outside the job's workspace.`;
        const hint = "Check the template out inside the workspace, or name it with `stagefreight compile`.";
        throw new ReconcileError("unsafe", { ...at, message, hint });
      }
      if (directory === output) {
        const message = `The destination ${portablePath(base, directory)} is one of the template's own layers.`;
        throw new ReconcileError("refused", { ...at, message, hint: "Choose another directory, or one below it." });
      }
      const tree = diskTree(directory);
      const nearby = portablePath(realPath(base), directory);
      return {
        label: portablePath(leaf, directory),
        shownAs: nearby.length < directory.length ? nearby : directory,
        directory,
        tree: output === undefined ? tree : pruned(tree, portablePath(directory, output).split("/")),
        open: (ref, from) => dirAt(realDirectory(directory, ref, from), from),
      };
    });
  return dirAt(leaf, {});
}

/** A repo's working tree, out of which no ref leads. */
export function worktreeDirectory(root: string): LayerDirectory {
  return confinedDirectory(diskTree(root), (path) => ({ directory: join(root, path) }));
}
