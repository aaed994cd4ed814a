import { createHash } from "node:crypto";
import { remember } from "./memo.js";
import { gather } from "./need.js";

export const MODE = { file: "100644", executable: "100755", symlink: "120000", submodule: "160000" } as const;
export type Mode = (typeof MODE)[keyof typeof MODE];

/** A file, a symlink (its bytes are the target) or a submodule. Compare by `id`: `bytes` may throw a `Need`. */
export interface Entry {
  readonly mode: Mode;
  /** The git blob id. */
  readonly id: string;
  readonly bytes: Buffer;
  /** Given where `id` costs a read of the whole file, so that a search can pass over most files unread. */
  readonly size?: number;
}

/** A directory on disk, in a commit or in memory. Listed on demand, so `children` may throw a `Need`. */
export interface Tree {
  /** The git tree id, for a directory of a commit. */
  readonly id?: string;
  children(): ReadonlyMap<string, Entry | Tree>;
  /** For a tree backed by a forge's API: prefetches the paths that are about to be read. May throw a `Need`. */
  expect?(paths: Record<"texts" | "ids" | "listings", readonly string[]>): void;
  /** For a tree backed by a forge's API: the files directly in a directory that `expect` has listed. */
  filesIn?(directory: string): ReadonlyMap<string, Entry>;
  /** For a tree backed by a forge's API, which cannot list the state cheaply: the slots of the policy's groups. */
  readonly slots?: readonly string[];
}

/** What to write, by `/`-separated path. `undefined` removes the file. */
export type Writes = Map<string, Entry | undefined>;

export const EMPTY_TREE: Tree = { children: () => new Map() };

export function isTree(node: Entry | Tree | undefined): node is Tree {
  return node !== undefined && "children" in node;
}

/** Neither a directory, a symlink nor a submodule. */
export function isRegularFile(node: Entry | Tree | undefined): node is Entry {
  return !isTree(node) && (node?.mode === MODE.file || node?.mode === MODE.executable);
}

export function objectId(type: string, bytes: Buffer): string {
  return createHash("sha1").update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
}

export function sha256(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("hex");
}

class MemoryEntry implements Entry {
  #id: string | undefined;
  constructor(
    readonly bytes: Buffer,
    readonly mode: Mode,
  ) {}

  get id(): string {
    this.#id ??= objectId("blob", this.bytes);
    return this.#id;
  }
}

export function entryOf(content: Buffer | string, mode: Mode = MODE.file): Entry {
  return new MemoryEntry(typeof content === "string" ? Buffer.from(content) : content, mode);
}

/** An entry whose content is read only when asked for. */
export function lazyEntry(id: string, mode: Mode, read: () => Buffer): Entry {
  return {
    id,
    mode,
    get bytes() {
      return read();
    },
  };
}

/** An entry that `make` gives when its id or its content is asked for. Its mode is that of `like`. */
export function deferredEntry(like: Pick<Entry, "mode">, make: () => Entry): Entry {
  return {
    get mode() {
      return like.mode;
    },
    get id() {
      return make().id;
    },
    get bytes() {
      return make().bytes;
    },
  };
}

export function withMode(entry: Entry, mode: Mode): Entry {
  return entry.mode === mode ? entry : lazyEntry(entry.id, mode, () => entry.bytes);
}

export function sameEntry(a: Pick<Entry, "id" | "mode"> | undefined, b: typeof a): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

const utf8 = new TextDecoder();

/** The text of a file that we interpret, without its byte order mark. */
export function textOf(entry: Entry): string {
  return utf8.decode(entry.bytes);
}

/** Latin-1 maps bytes to characters one to one, so text in any encoding comes back from `latin1Entry` as it was. */
export function latin1Of(entry: Entry | undefined): string {
  return entry?.bytes.toString("latin1") ?? "";
}

export function latin1Entry(text: string, mode?: Mode): Entry {
  return entryOf(Buffer.from(text, "latin1"), mode);
}

/** A text file with one more line, which ends as its others do. */
export function withLine(file: Entry, line: string): Entry {
  const text = file.bytes.toString();
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  return entryOf(`${text}${text.endsWith("\n") ? "" : end}${line}${end}`, file.mode);
}

/** The file or directory at `path`. Symlinks are not followed. */
export function lookup(tree: Tree, path: string): Entry | Tree | undefined {
  let node: Entry | Tree | undefined = tree;
  for (const name of path === "" ? [] : path.split("/")) node = isTree(node) ? node.children().get(name) : undefined;
  return node;
}

/** A directory of a tree, with or without a final `/`. One that does not exist is empty. */
export function subtree(tree: Tree, directory = ""): Tree {
  const node = lookup(tree, directory.replace(/\/$/, ""));
  return isTree(node) ? node : EMPTY_TREE;
}

export function entryAt(tree: Tree, path: string): Entry | undefined {
  const node = lookup(tree, path);
  return isTree(node) ? undefined : node;
}

/** Every entry. Siblings sort by code unit, and a directory's content comes at its place. `skip` prunes files and directories. */
export function walk(
  tree: Tree,
  skip?: (path: string, name: string, node: Entry | Tree) => boolean,
): Map<string, Entry> {
  const found = new Map<string, Entry>();
  const visit = (directory: Tree, prefix: string) => {
    const children = directory.children();
    gather([...children.keys()].sort(), (name) => {
      const node = children.get(name);
      const path = prefix + name;
      if (!node || skip?.(path, name, node)) return;
      if (isTree(node)) visit(node, `${path}/`);
      else found.set(path, node);
    });
  };
  visit(tree, "");
  return found;
}

/** The whole paths of the entries below `directory`. */
export const pathsIn = (tree: Tree, directory: string) =>
  [...walk(subtree(tree, directory)).keys()].map((path) => `${directory}/${path}`);

/** Splits values by the first segment of their paths: those that stand here, and those below each directory. */
export function byDirectory<T>(items: Iterable<readonly [string, T]>) {
  const here = new Map<string, T>();
  const below = new Map<string, Map<string, T>>();
  for (const [path, item] of items) {
    const slash = path.indexOf("/");
    if (slash < 0) here.set(path, item);
    else remember(below, path.slice(0, slash), () => new Map()).set(path.slice(slash + 1), item);
  }
  return { here, below };
}

/** `base` as it would be after `writes`. With no base, a tree of the writes alone. */
export function overlay(writes: ReadonlyMap<string, Entry | Tree | undefined>, base?: Tree): Tree {
  let listed: Map<string, Entry | Tree> | undefined;
  const list = () => {
    const children = new Map(base?.children());
    const { here, below } = byDirectory(writes);
    for (const [name, inner] of below) {
      const existing = children.get(name);
      children.set(name, overlay(inner, isTree(existing) ? existing : undefined));
    }
    for (const [name, entry] of here) {
      if (entry) children.set(name, entry);
      else if (!below.has(name)) children.delete(name);
    }
    return children;
  };
  return {
    children() {
      listed ??= list();
      return listed;
    },
  };
}
