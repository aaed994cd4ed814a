import { join } from "node:path";
import { repoPlace } from "../../adapters/disk/place.js";
import type { Worktree } from "../../adapters/git/worktree.js";
import { gather, settle } from "../../core/need.js";
import { confinedPlace, type Place } from "../../core/place.js";
import { entryAt, lookup, overlay, subtree } from "../../core/tree.js";

export interface PolicyCheckout {
  root: Place;
  /** Paths that differ from the commit, ignored files aside. */
  uncommitted: string[];
}

/**
 * The working tree as git sees it: the commit, with uncommitted changes on top. Reading the disk alone would ship
 * ignored files, and the line ends and modes of this machine.
 */
export async function readCheckout(directory: string, worktree: Worktree | undefined): Promise<PolicyCheckout> {
  const disk = repoPlace(directory);
  if (!worktree) return { root: disk, uncommitted: [] };
  const paths = async (...args: string[]) => (await worktree.ask(...args))?.split("\0").filter(Boolean) ?? [];
  const [status, commit] = await Promise.all([
    paths("--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", "."),
    worktree.headCommit(),
  ]);
  const uncommitted = status.map((row) => row.slice("XY ".length + worktree.prefix.length).replace(/\/$/, ""));
  const committed = await settle(() => subtree(commit.tree, worktree.prefix));

  // For submodules and LFS files, the commit holds only a pointer.
  const has = (file: string) => entryAt(disk.tree, file) !== undefined;
  const [modules, large] = await Promise.all([
    has(".gitmodules") ? paths("config", "-z", "--file", ".gitmodules", "--get-regexp", "\\.path$") : [],
    has(".gitattributes") ? paths("ls-files", "-z", "--", ":(attr:filter=lfs)") : [],
  ]);
  const fromDisk = [...uncommitted, ...modules.map((row) => row.slice(row.indexOf("\n") + 1)), ...large];
  const tree = overlay(new Map(gather(fromDisk, (path) => [path, lookup(disk.tree, path)] as const)), committed);
  return {
    root: confinedPlace(tree, (path) => ({ label: path || ".", directory: join(directory, path) })),
    uncommitted,
  };
}
