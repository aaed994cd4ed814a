import { closeSync, fstatSync, lstatSync, openSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { sep } from "node:path";
import { MAX_FILE_MEGABYTES } from "../../core/data/limits.js";
import { ReconcileError } from "../../core/errors.js";
import { once } from "../../core/memo.js";
import { type Entry, entryOf, MODE, type Tree } from "../../core/tree.js";
import { diskError, errorCode } from "./errors.js";

/** A directory as a tree. Each listing and file is read on first use and once, so make a new one after writing. */
export function diskTree(directory: string): Tree {
  return { children: once(() => list(directory)) };
}

function list(directory: string): Map<string, Entry | Tree> {
  const children = new Map<string, Entry | Tree>();
  try {
    for (const child of readdirSync(directory, { withFileTypes: true })) {
      const path = directory + sep + child.name;
      if (child.isDirectory()) children.set(child.name, diskTree(path));
      else if (child.isFile() || child.isSymbolicLink()) children.set(child.name, new DiskEntry(path, !child.isFile()));
    }
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw diskError("read", directory, error);
  }
  return children;
}

class DiskEntry implements Entry {
  #content: Entry | undefined;
  #size: number | undefined;

  constructor(
    private readonly path: string,
    private readonly isLink: boolean,
  ) {}

  get mode() {
    return this.isLink ? MODE.symlink : this.#read().mode;
  }

  get id() {
    return this.#read().id;
  }

  get bytes() {
    return this.#read().bytes;
  }

  get size() {
    this.#size ??= this.#content?.bytes.length ?? lstatSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    return this.#size;
  }

  #read(): Entry {
    try {
      this.#content ??= this.isLink
        ? entryOf(readlinkSync(this.path).replaceAll(sep, "/"), MODE.symlink)
        : read(this.path);
      return this.#content;
    } catch (error) {
      throw diskError("read", this.path, error);
    }
  }
}

function read(path: string): Entry {
  const descriptor = openSync(path, "r");
  try {
    const { mode, size } = fstatSync(descriptor);
    if (size > MAX_FILE_MEGABYTES * 2 ** 20) {
      const message = `This file is larger than ${MAX_FILE_MEGABYTES} MB.`;
      throw new ReconcileError("limit", { file: path, message, hint: "Have the layer or git ignore it." });
    }
    return entryOf(readFileSync(descriptor), mode & 0o100 ? MODE.executable : MODE.file);
  } finally {
    closeSync(descriptor);
  }
}
