import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { once } from "../../core/memo.js";
import { isPlainPath } from "../../core/paths.js";
import { type Entry, isTree, lazyEntry, MODE, objectId, sha256, type Tree } from "../../core/tree.js";
import { errorCode } from "../disk/errors.js";
import { makeDirectory } from "../disk/make-directory.js";
import { withStaging } from "../disk/staging.js";
import type { Snapshot } from "./fetch.js";
import { listTree, treeIdOf } from "./objects.js";
import type { Environment } from "./process.js";

type ObjectType = "commit" | "tree" | "blob";
/** An object's content. `path` is the blob's path in the commit. */
type ReadAt<Result = Buffer> = (type: ObjectType, id: string, path: string) => Result;

export function cacheDirectory(env: Environment): string {
  return env.TREELAY_CACHE_DIR || join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(homedir(), ".cache"), "treelay");
}

export function commitTree(revision: string, read: ReadAt): Tree {
  const treeAt = (treeId: () => string, prefix: string): Tree => ({
    children: once(() => {
      const children = new Map<string, Entry | Tree>();
      for (const { name, id, mode } of listTree(read("tree", treeId(), prefix))) {
        const content = once(() => (mode === MODE.submodule ? Buffer.alloc(0) : read("blob", id, prefix + name)));
        children.set(name, mode ? lazyEntry(id, mode, content) : treeAt(() => id, `${prefix}${name}/`));
      }
      return children;
    }),
  });
  return treeAt(() => treeIdOf(read("commit", revision, "")), "");
}

/**
 * One repo's fetched commits. `rev/<commit>/` holds the files, and `rev/<commit>.json` the objects that are not plain
 * files: the commit, its trees, symlinks, and files whose names this disk cannot hold.
 *
 * Nothing here is trusted. Each object is checked against its id when it is read, and those ids chain up to the commit.
 * That is also why runs need no lock: a half-replaced entry reads as a miss.
 */
export class CommitCache {
  readonly #directory: string;

  constructor(root: string, url: string) {
    this.#directory = join(root, "git", sha256(url).slice(0, 16));
  }

  /** A reader of the commit, if it is cached. The reader gives `undefined` for an object that is missing or damaged. */
  open(revision: string): ReadAt<Buffer | undefined> | undefined {
    const files = join(this.#directory, "rev", revision);
    const index: Record<string, string> | undefined = orMissing(() =>
      JSON.parse(readFileSync(`${files}.json`, "utf8")),
    );
    if (!index) return undefined;
    return (type, id, path) =>
      orMissing(() => {
        const inline = index[id];
        const bytes = inline === undefined ? readFileSync(join(files, path)) : Buffer.from(inline, "base64");
        return objectId(type, bytes) === id ? bytes : undefined;
      });
  }

  /** Stores a commit. `replace` first removes a damaged copy. */
  save({ revision, objects }: Snapshot, replace: boolean): void {
    const target = join(this.#directory, "rev", revision);
    // The repo may be private, so only this user may read the cache.
    makeDirectory(dirname(target), 0o700);
    withStaging(this.#directory, "fetch-", (staging) => {
      const index: Record<string, string> = {};
      const tree = commitTree(revision, (type, id) => {
        const bytes = objects.get(id) as Buffer;
        if (type !== "blob") index[id] = bytes.toString("base64");
        return bytes;
      });
      checkOut(tree, join(staging, "files"), index);
      writeFileSync(join(staging, "index"), JSON.stringify(index));
      if (replace) orMissing(() => renameSync(target, join(staging, "damaged")));
      // This fails if another run got there first, with the same files.
      orMissing(() => renameSync(join(staging, "files"), target));
      renameSync(join(staging, "index"), `${target}.json`);
    });
  }
}

function orMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Writes the regular files of `tree`, and puts the symlinks and the files with unsafe names in `index`. */
function checkOut(tree: Tree, directory: string | undefined, index: Record<string, string>): void {
  if (directory !== undefined) orMissing(() => mkdirSync(directory));
  for (const [name, node] of tree.children()) {
    const isSafe = directory !== undefined && isPlainPath(name);
    const path = isSafe ? join(directory, name) : undefined;
    if (isTree(node)) checkOut(node, path, index);
    else if (node.mode === MODE.submodule) continue;
    else if (path === undefined || node.mode === MODE.symlink || !tryToCreate(path, node.bytes)) {
      index[node.id] = node.bytes.toString("base64");
    }
  }
}

function tryToCreate(path: string, bytes: Buffer): boolean {
  try {
    writeFileSync(path, bytes, { flag: "wx" });
    return true;
  } catch (error) {
    if (errorCode(error) === "ENOSPC") throw error;
    return false;
  }
}
