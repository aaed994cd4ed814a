export interface FileChange {
    path: string;
    /**
     * `merged` kept the repo's edits. `skipped` stays as it is, or stays deleted. `waiting` has an earlier open conflict.
     */
    change: "added" | "updated" | "merged" | "deleted" | "skipped" | "conflict" | "waiting";
    layer: string;
    /** A sentence that gives the reason, where `change` alone does not. */
    note?: string;
    /** For a conflict with no markers, the file that stands for it. */
    rej?: string;
    /** The repo's own text that `enforce` or `prefer` overruled, as the hunks of a unified diff. */
    replaced?: string;
    /** The versions that both sides changed. */
    races?: VersionRace[];
    /** The blocks that stay removed, though the template changed a version in them. */
    skipped?: Array<{
        name: string;
        pointer: string;
    }>;
    /** The JSON pointers of the keys that conflict, if every conflict in the file is at a key. */
    keys?: string[];
    /** In a fleet run, for a conflict that is open or that a tick has answered. */
    sides?: ConflictSides;
}
export interface ConflictSides {
    /** Stays the same while the same things conflict. */
    id: string;
    /** `whole` cannot be merged in parts, and `obstacle` is a new file with something of the repo's in its way. */
    kind: "lines" | "whole" | "repo-deleted" | "template-deleted" | "obstacle";
    /** Empty for a binary file. */
    hunks: ConflictHunk[];
    /** What stands in the way, and the files that taking the template's side deletes. */
    obstacle?: {
        path: string;
        deletes: string[];
    };
    /** The template's path for a file that the repo has moved. */
    movedFrom?: string;
    /** Only a person can resolve it. */
    byHand?: boolean;
    answer?: "repo" | "template";
    /** A person has committed on top of the answer, so another tick cannot change it. */
    isFinal?: boolean;
}
export interface ConflictHunk {
    line: number;
    /** The three sides, and the lines around them. Absent if they may hold a secret. */
    text?: Record<"before" | "base" | "repo" | "template" | "after", string>;
}
/** Whether the update writes or deletes something for this file. */
export declare const isWritten: ({ change }: FileChange) => boolean;
interface VersionRace {
    /** What it is the version of, such as a package or an action. */
    name: string;
    /** The JSON pointer of its key, or "" in a file that merges by lines. */
    pointer: string;
    repo: string;
    template: string;
    winner: "repo" | "template";
    reason: "higher-version" | "own-version";
}
/** One way in which a repo differs from what its template last gave it. */
export interface LocalChange {
    /** The path in the repo. */
    path: string;
    /** Modified, added (a file of the repo's own) or deleted. */
    kind: "M" | "A" | "D";
    /** The layer that produced the file. An added file has none. */
    layer?: string;
    /** The names of all layers whose work is in the file, lowest first. */
    producedBy?: string[];
    /** The template's path for a file that the repo has moved. */
    movedFrom?: string;
}
export interface UpdateReport {
    dryRun: boolean;
    /** Whether anything was written, or would be. The state alone may have changed. */
    changed: boolean;
    files: FileChange[];
    conflicts: string[];
}
export interface ResolveReport {
    dryRun: boolean;
    side: "keep" | "take";
    /** Each with the files of the repo's that this side deletes. */
    resolved: Array<{
        path: string;
        deleted: string[];
    }>;
    /** The files that were asked for, but that only a person can resolve. */
    byHand: string[];
    /** All that are still open. */
    conflicts: string[];
}
export {};
