import { type Entry } from "../tree.js";
import { type Reason } from "./kinds.js";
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
/** The copies of a file that are alike, and others that are near enough to take its changes. */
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
        reason: Reason;
    }[];
};
/** The forms of a file that at least `enough` repos have: the most common, and those that are far from it. */
export declare function formsOf(path: string, versions: readonly FileCopy[], groups: readonly FileCopy[][], enough: number): Copies[];
