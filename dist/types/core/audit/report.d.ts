import type { Problem } from "../errors.js";
import type { Status } from "../fleet/report.js";
import type { ConflictHunk } from "../update/report.js";
/**
 * `behind` lacks a change of the template, and `conflict` cannot take one without a person. `excluded` belongs to the
 * repo: by `exclude`, or as a file that is created once.
 */
export type FileState = "same" | "edited" | "deleted" | "excluded" | "behind" | "conflict";
export type Checks = "passing" | "failing" | "running" | "none";
export interface AuditedPullRequest {
    /** `null` on a plain git remote, where the branch is all the pull request there is. */
    url: string | null;
    branch: string;
    checks: Checks;
    /** An ISO 8601 time. `null` on a plain git remote. */
    opened: string | null;
    /** The forge did not tell the checks, so `none` means that they are not known. */
    unread?: true;
}
/** How one file differs. */
interface Difference {
    path: string;
    /** The hunks of a unified diff from the template's file to the repo's. */
    diff: string;
    note?: string;
}
export interface AuditedSatellite {
    id: string;
    stack: string;
    at: string;
    /** As a dry run gives it. `failed` could not be read, and `error` says why. */
    status: Status;
    error: string | null;
    problems?: readonly Problem[];
    reason?: string;
    files: Array<{
        path: string;
        state: FileState;
    }>;
    differences: Difference[];
    /** Ours that are open. */
    pull_requests: AuditedPullRequest[];
    /** Its content is left out, since it is private and the report is public. */
    hidden?: boolean;
}
/** One edit, with every repo that made it. */
export interface Deviation {
    path: string;
    /** The JSON pointer of the key that it sets, or that holds the list which it changes. */
    key?: string;
    /** The hunks of a unified diff. Where the repos differ by their own names or values, `{{ name }}` stands for those. */
    diff: string;
    /** Ids, or `<stack>/<id>` for an id that two stacks have. */
    satellites: string[];
    /** For an edit that several repos share: the command that writes it into the template. */
    promote?: string;
    /** How many other edits to this file that command brings along. */
    others?: number;
}
/** A conflict that several repos have. */
interface AuditedConflict {
    path: string;
    keys: string[];
    satellites: string[];
    /** As the first of them has it. */
    hunks: ConflictHunk[];
    /** What to list under `prefer` to settle it. Empty if that cannot. */
    prefer: string[];
}
export interface AuditReport {
    /** The location of the policy repo. */
    policy: string;
    /** When the audit ran, as an ISO 8601 time. */
    time: string;
    shard?: string;
    /** The address of the dashboard issue. */
    dashboard?: string;
    /** Where the page was written. */
    html?: string;
    satellites: AuditedSatellite[];
    /** The most shared first, as are `conflicts`. */
    deviations: Deviation[];
    conflicts: AuditedConflict[];
}
export declare const differs: ({ state }: {
    state: FileState;
}) => boolean;
export {};
