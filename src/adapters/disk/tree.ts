import { closeSync, fstatSync, openSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, sep } from "node:path";
import { once } from "../../core/memo.js";
import { type Entry, entryOf, MODE, type Tree } from "../../core/tree.js";

/** A directory as a tree. Each listing and file is read on first use and once, so make a new one after writing. */
export function diskTree(directory: string): Tree {
  return { children: once(() => list(directory)) };
}

function list(directory: string): Map<string, Entry | Tree> {
  const children = new Map<string, Entry | Tree>();
  try {
    for (const child of readdirSync(directory, { withFileTypes: true })) {
      const path = join(directory, child.name);
      if (child.isDirectory()) children.set(child.name, diskTree(path));
      else if (child.isFile() || child.isSymbolicLink()) children.set(child.name, new DiskEntry(path, !child.isFile()));
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
  return children;
}

class DiskEntry implements Entry {
  #content: Entry | undefined;

  constructor(
    private readonly path: string,
    private readonly isLink: boolean,
  ) {}

  get mode() {
    return this.#read().mode;
  }

  get id() {
    return this.#read().id;
  }

  get bytes() {
    return this.#read().bytes;
  }

  #read(): Entry {
    this.#content ??= this.isLink
      ? entryOf(readlinkSync(this.path).replaceAll(sep, "/"), MODE.symlink)
      : read(this.path);
    return this.#content;
  }
}

function read(path: string): Entry {
  const descriptor = openSync(path, "r");
  try {
    return entryOf(readFileSync(descriptor), fstatSync(descriptor).mode & 0o100 ? MODE.executable : MODE.file);
  } finally {
    closeSync(descriptor);
  }
}
