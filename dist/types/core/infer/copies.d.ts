import { type Entry } from "../tree.js";
import { type LeftOutReason } from "./kinds.js";
import { type NameForm } from "./names.js";
import { type Features } from "./similarity.js";
/** A repo to learn from. */
export interface SourceRepo {
    location: string;
    /** As the catalog lists it: with its forge, if that is not the policy's. */
    at: string;
    /** Its files, and those directories that were not listed, with a final `/`. */
    paths: readonly string[];
    /** The content of those that are compared. */
    files: ReadonlyMap<string, Entry>;
}
/** One repo's copy of a file. */
export interface FileCopy {
    repo: SourceRepo;
    entry: Entry;
    /** As written, without line ends. */
    literal: readonly string[];
    /** The same lines, with placeholders for the repo's name. */
    lines: readonly string[];
    features: Features;
}
/** A group of similar copies of a file. The `distant` ones differ more, but can still take its updates. */
export interface Copies {
    versions: readonly FileCopy[];
    distant: readonly FileCopy[];
}
/** The copies of a file in groups that are alike, the largest first, and the repos whose copy cannot be used. */
export declare function compareCopies(path: string, repos: readonly SourceRepo[], forms: readonly NameForm[]): {
    versions: FileCopy[];
    groups: FileCopy[][];
    refused: {
        repo: SourceRepo;
        reason: LeftOutReason;
    }[];
};
/** The variants of a file that at least `enough` repos have: the most common, then any that are unlike it. */
export declare function variantsOf(path: string, versions: readonly FileCopy[], groups: readonly FileCopy[][], enough: number): Copies[];
