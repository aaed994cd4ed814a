import { type Sides } from "../merge/text/lines.js";
import { type Entry, type Tree, type Writes } from "../tree.js";
/** What a branch changes, from the commit at which it left the base. */
export interface Fork {
    forkPoint: Tree;
    changes: Writes;
}
export declare const EMPTY: Tree;
/** The writes that turn `before` into `after`. Directories with the same id are not read. */
export declare function diffTrees(before: Tree, after: Tree, prefix?: string, writes?: Writes): Writes;
type MergeContent = (path: string, sides: Sides<Buffer>) => Buffer | undefined;
export declare const byStructure: MergeContent;
type Merged = Entry | undefined | "conflict";
/**
 * What a merge of the branch into `base` would leave at `path`. By default it merges as a forge does, except that it
 * does not count on the forge to follow a rename.
 */
export declare function afterMerge({ changes, forkPoint }: Fork, base: Tree, path: string, merge?: MergeContent): Merged;
/**
 * Whether a forge would merge the branch, and rightly. By lines, a key that both sides add in different places merges
 * cleanly, and then stands twice.
 */
export declare function mergesSoundly(fork: Fork, base: Tree): boolean;
/** The files that both sides took away, and that they moved to different places, or only one moved. Git stops at those. */
export declare function lostRenames(fork: Fork, base: Tree): string[];
/** The writes that merge the branch into `base`, following the files that it has moved, and the paths that conflict. */
export declare function mergeOnto(base: Tree, fork: Fork, merge?: MergeContent): {
    writes: Writes;
    stuck: string[];
};
export {};
