import { posix } from "node:path";
import { type Position, ReconcileError } from "./errors.js";
import { remember } from "./memo.js";
import { resolveInside } from "./paths.js";
import { isTree, type Tree } from "./tree.js";

/** Where a fetched directory came from. `path` is its place in the repo or package, and is empty for the root. */
export type Origin =
  | { kind: "git"; url: string; requested: string; revision: string; path: string }
  | { kind: "npm"; name: string; version: string; path: string; installedAt: string };

/** A directory that can hold a layer. Opening the same directory twice returns the same object. */
export interface LayerDirectory {
  /** Its name in reports and in the state. The same on every machine. */
  readonly label: string;
  /** Set if the directory needs a git submodule that is not available: the reason, and what to do about it. */
  readonly lacksSubmodule?: { why: string; advice: string };
  /** A path to it that works where the command runs, for messages. Default: the label. */
  readonly shownAs?: string;
  readonly tree: Tree;
  /** Its absolute path, if it is a directory of this machine that a person may edit. */
  readonly directory?: string;
  /** Absent for a local directory. */
  readonly origin?: Origin;
  /** The directory that a local ref written at `at` names. */
  open(path: string, at: Position): LayerDirectory;
}

export function missingDirectory(path: string, at: Position): ReconcileError {
  return new ReconcileError("layer", {
    ...at,
    message: `There is no directory "${path}".`,
    hint: at.file === undefined ? "Check the path." : "A local ref is relative to the file that holds it.",
  });
}

/** A repo's root, whose local refs cannot leave the repo or enter `.git`. `describe` adds fields for each directory. */
export function confinedDirectory(root: Tree, describe?: (path: string) => Partial<LayerDirectory>): LayerDirectory {
  const cache = new Map<string, LayerDirectory>();
  const dirAt = (directory: string, tree: Tree): LayerDirectory =>
    remember(cache, directory, () => ({
      label: directory || ".",
      ...describe?.(directory),
      tree,
      open(path, at) {
        const found = resolveInside(root, posix.isAbsolute(path) ? path : posix.join(directory, path), at);
        if (!isTree(found.node)) throw missingDirectory(path, at);
        return dirAt(found.path, found.node);
      },
    }));
  return dirAt("", root);
}

/** The commit or package version that a fetched directory is at. */
export function revisionOf({ origin }: LayerDirectory): string | undefined {
  return origin?.kind === "npm" ? origin.version : origin?.revision;
}

/** A unique path for a directory, local or fetched. It is a prefix of the paths of its subdirectories. */
export function locationOf({ directory, origin }: Pick<LayerDirectory, "directory" | "origin">): string | undefined {
  if (!origin) return directory?.replaceAll("\\", "/");
  const root = origin.kind === "git" ? `${origin.url}@${origin.revision}` : origin.installedAt;
  return posix.join(encodeURIComponent(root), origin.path);
}

/** The name of a file in a layer's directory, for messages. */
export function fileIn({ label, shownAs = label }: LayerDirectory, path: string): string {
  return shownAs === "." ? path : `${shownAs}/${path}`;
}
