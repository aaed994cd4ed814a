import { type Position, ReconcileError } from "./errors.js";
import { type Tree } from "./tree.js";
/** Where a fetched directory came from. `path` is its place in the repo or package, and is empty for the root. */
export type Origin = {
    kind: "git";
    url: string;
    requested: string;
    revision: string;
    path: string;
} | {
    kind: "npm";
    name: string;
    version: string;
    path: string;
    installedAt: string;
};
/** A directory that can hold a layer, and the way from it to its neighbours. One directory is one object. */
export interface LayerDirectory {
    /** Its name in reports and in the state. The same on every machine. */
    readonly label: string;
    /** In a policy repo, a submodule's files are the layer's. This is why one is not at hand, and what to do. */
    readonly lacksSubmodule?: {
        why: string;
        advice: string;
    };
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
export declare function missingDirectory(path: string, at: Position): ReconcileError;
/** The root of a repo, from which no ref leads outside it or into `.git`. `describe` says more of a path in it. */
export declare function confinedDirectory(root: Tree, describe?: (path: string) => Partial<LayerDirectory>): LayerDirectory;
/** The commit or package version that a fetched directory is at. */
export declare function revisionOf({ origin }: LayerDirectory): string | undefined;
/** Where a directory is, as a path that those of the directories inside it start with. */
export declare function locationOf({ directory, origin }: Pick<LayerDirectory, "directory" | "origin">): string | undefined;
/** The name of a file of `place`, for messages. */
export declare function fileIn({ label, shownAs }: LayerDirectory, path: string): string;
