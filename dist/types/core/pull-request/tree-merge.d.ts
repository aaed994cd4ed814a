import { type Sides } from "../merge/text/lines.js";
import { type Entry, type Tree, type Writes } from "../tree.js";
/** What a branch changes, from the commit at which it left the base. */
export interface Fork {
    forkPoint: Tree;
    changes: Writes;
}
/** The writes that turn `before` into `after`. Directories with the same id are not read. */
export declare function diffTrees(before: Tree, after: Tree, prefix?: string, writes?: Writes): Writes;
/** The writes that change something in `tree`. */
export declare function differencesFrom(tree: Tree, writes: Writes): Writes;
type MergeContent = (path: string, sides: Sides<Buffer>) => Buffer | undefined;
type Merged = Entry | undefined | "conflict";
/**
 * What a merge of the branch into `base` would leave at `path`. By default it merges as a forge does, except that it
 * does not count on the forge to follow a rename.
 */
export declare function afterMerge({ changes, forkPoint }: Fork, base: Tree, path: string, merge?: MergeContent): Merged;
/**
 * The writes that bring a branch's work onto the base, merged by keys. By lines, a key that both sides add in different
 * places merges cleanly, and then stands twice. Only a person can merge the paths that are `stuck`.
 */
export declare function replayOnto(base: Tree, fork: Fork): {
    writes: Writes;
    stuck: string[];
};
/** The files that both sides took away, and that they moved to different places, or only one moved. Git stops at those. */
export declare function lostRenames(fork: Fork, base: Tree): string[];
/** Where the branch has put the file that it took away from `path`. */
export declare function successorOf({ changes, forkPoint }: Fork, path: string): string | undefined;
/** The writes that merge the branch into `base`, following the files that it has moved, and the paths that conflict. */
export declare function mergeOnto(base: Tree, fork: Fork, merge?: MergeContent): {
    writes: Writes;
    stuck: string[];
};
export {};
