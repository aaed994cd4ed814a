export declare const MODE: {
    readonly file: "100644";
    readonly executable: "100755";
    readonly symlink: "120000";
    readonly submodule: "160000";
};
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
export declare const EMPTY_TREE: Tree;
export declare function isTree(node: Entry | Tree | undefined): node is Tree;
/** Neither a directory, a symlink nor a submodule. */
export declare function isRegularFile(node: Entry | Tree | undefined): node is Entry;
export declare function objectId(type: string, bytes: Buffer): string;
export declare function sha256(content: Buffer | string): string;
export declare function entryOf(content: Buffer | string, mode?: Mode): Entry;
/** An entry whose content is read only when asked for. */
export declare function lazyEntry(id: string, mode: Mode, read: () => Buffer): Entry;
/** An entry that `make` gives when its id or its content is asked for. Its mode is that of `like`. */
export declare function deferredEntry(like: Pick<Entry, "mode">, make: () => Entry): Entry;
export declare function withMode(entry: Entry, mode: Mode): Entry;
export declare function sameEntry(a: Pick<Entry, "id" | "mode"> | undefined, b: typeof a): boolean;
/** The text of a file that we interpret, without its byte order mark. */
export declare function textOf(entry: Entry): string;
/** Latin-1 maps bytes to characters one to one, so text in any encoding comes back from `latin1Entry` as it was. */
export declare function latin1Of(entry: Entry | undefined): string;
export declare function latin1Entry(text: string, mode?: Mode): Entry;
/** A text file with one more line, which ends as its others do. */
export declare function withLine(file: Entry, line: string): Entry;
/** The file or directory at `path`. Symlinks are not followed. */
export declare function lookup(tree: Tree, path: string): Entry | Tree | undefined;
/** A directory of a tree, with or without a final `/`. One that does not exist is empty. */
export declare function subtree(tree: Tree, directory?: string): Tree;
export declare function entryAt(tree: Tree, path: string): Entry | undefined;
/** Every entry. Siblings sort by code unit, and a directory's content comes at its place. `skip` prunes files and directories. */
export declare function walk(tree: Tree, skip?: (path: string, name: string, node: Entry | Tree) => boolean): Map<string, Entry>;
/** The whole paths of the entries below `directory`. */
export declare const pathsIn: (tree: Tree, directory: string) => string[];
/** Splits values by the first segment of their paths: those that stand here, and those below each directory. */
export declare function byDirectory<T>(items: Iterable<readonly [string, T]>): {
    here: Map<string, T>;
    below: Map<string, Map<string, T>>;
};
/** `base` as it would be after `writes`. With no base, a tree of the writes alone. */
export declare function overlay(writes: ReadonlyMap<string, Entry | Tree | undefined>, base?: Tree): Tree;
