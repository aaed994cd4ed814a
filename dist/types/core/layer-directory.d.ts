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
/** A directory that can hold a layer. Opening the same directory twice returns the same object. */
export interface LayerDirectory {
    /** Its name in reports and in the state. The same on every machine. */
    readonly label: string;
    /** Set if the directory needs a git submodule that is not available: the reason, and what to do about it. */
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
/** A repo's root, whose local refs cannot leave the repo or enter `.git`. `describe` adds fields for each directory. */
export declare function confinedDirectory(root: Tree, describe?: (path: string) => Partial<LayerDirectory>): LayerDirectory;
/** The commit or package version that a fetched directory is at. */
export declare function revisionOf({ origin }: LayerDirectory): string | undefined;
/** A unique path for a directory, local or fetched. It is a prefix of the paths of its subdirectories. */
export declare function locationOf({ directory, origin }: Pick<LayerDirectory, "directory" | "origin">): string | undefined;
/** The name of a file in a layer's directory, for messages. */
export declare function fileIn({ label, shownAs }: LayerDirectory, path: string): string;
