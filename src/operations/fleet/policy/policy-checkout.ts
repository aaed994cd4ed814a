import { join } from "node:path";
import { worktreeDirectory } from "../../../adapters/disk/layer-directory.js";
import { realPath } from "../../../adapters/disk/paths.js";
import type { Worktree } from "../../../adapters/git/worktree.js";
import { confinedDirectory, type LayerDirectory } from "../../../core/layer-directory.js";
import { checkedOutFile } from "../../../core/layers/graph/lfs.js";
import { gather, runWithLoads } from "../../../core/need.js";
import { entryAt, lookup, overlay, subtree } from "../../../core/tree.js";

export interface PolicyCheckout {
  root: LayerDirectory;
  /** Paths that differ from the commit, ignored files aside. */
  uncommitted: string[];
  /** What git ignores, as absolute paths. */
  ignored: string[];
}

const lacksSubmodule = {
  why: "is not checked out",
  advice: "Run git submodule update --init, have the job check out submodules",
};

/**
 * The working tree as git sees it: the commit, with uncommitted changes on top. Reading the disk alone would ship
 * ignored files, and the line ends and modes of this machine.
 */
export async function readCheckout(directory: string, worktree: Worktree | undefined): Promise<PolicyCheckout> {
  const disk = worktreeDirectory(directory);
  if (!worktree) return { root: disk, uncommitted: [], ignored: [] };
  const paths = async (...args: string[]) => (await worktree.ask(...args))?.split("\0").filter(Boolean) ?? [];
  const [status, large, commit] = await Promise.all([
    worktree.status("."),
    // From a subdirectory, git 2.39 matches attributes against the wrong path.
    paths("ls-files", "-z", "--", ":(top,attr:filter=lfs)"),
    worktree.headCommit(),
  ]);
  const uncommitted = status.uncommitted.map((path) => path.slice(worktree.prefix.length));
  const top = realPath(directory);
  const committed = await runWithLoads(() => subtree(commit.tree, worktree.prefix));

  // For submodules and LFS files, the commit holds only a pointer.
  const hasModules = await runWithLoads(() => entryAt(commit.tree, ".gitmodules") !== undefined);
  const modules = hasModules
    ? await paths("config", "-z", "--blob", "HEAD:.gitmodules", "--get-regexp", "\\.path$")
    : [];
  const checkedOut = modules
    .flatMap((row) => row.split(`\n${worktree.prefix}`)[1] ?? [])
    .filter((path) => subtree(disk.tree, path).children().size > 0);
  const fromDisk = new Map(gather([...uncommitted, ...checkedOut], (path) => [path, lookup(disk.tree, path)] as const));
  for (const path of large.filter((each) => !each.startsWith("../"))) {
    const entry = entryAt(disk.tree, path);
    fromDisk.set(path, entry && checkedOutFile(entry, path));
  }
  const tree = overlay(fromDisk, committed);
  return {
    root: confinedDirectory(tree, (path) => ({ directory: join(directory, path), lacksSubmodule })),
    uncommitted,
    ignored: status.ignored.map((path) => join(top, path.slice(worktree.prefix.length))),
  };
}
