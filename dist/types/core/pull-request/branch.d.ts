import { type Tree } from "../tree.js";
import { type Fork } from "./tree-merge.js";
export interface Revision {
    id: string;
    tree: Tree;
    parents: readonly string[];
    message: string;
}
/** A remote's commits, fetched on demand. Both may throw a `Need`. */
export interface History {
    commit(id: string): Revision;
    /** How our branch and the base have moved since they parted. Costs a fetch of history. */
    divergence(): {
        forkPoint: Revision | undefined;
        ahead: readonly Revision[];
        behind: readonly Revision[];
    };
}
/** What stands on our branch. */
export interface Branch extends Fork {
    tip: Revision;
    /** The newest change of ours on it. */
    changeId: string | undefined;
    /** The message of the commit that brought it. */
    changeMessage: string | undefined;
    /** A person added or amended a commit. */
    hasPeopleWork: boolean;
    /** The paths that those commits change. May throw a `Need`. */
    editedByPeople(): string[];
    /** The base has had all of it, by a merge, a squash or a rebase. */
    isMerged: boolean;
    /** The newest part of it that the base has had, or else its fork point. May throw a `Need`. */
    lastShared(): Tree;
    /** Our commit stands on one that the base lacks, as after a force push or a change of base. May throw a `Need`. */
    isStranded(): boolean;
}
/** Work of a person's that exists nowhere but on our branch. */
export declare function holdsPeopleWork(branch: Branch | undefined): boolean;
export declare function readBranch(base: Revision, tip: Revision, history: History): Branch;
/** What the branch has beyond the part that the base has had, as by a squash. May throw a `Need`. */
export declare function unmerged(branch: Branch): Fork;
