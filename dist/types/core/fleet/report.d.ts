import type { Problem } from "../errors.js";
import type { DeliveryResult } from "../pull-request/result.js";
import type { FileChange } from "../update/report.js";
export type Status = DeliveryResult["status"] | "skipped" | "deferred" | "failed";
/** What most needs a person comes first. */
export declare const URGENCY: readonly Status[];
/** What a change to the policy does to one satellite, apart from what was pending there already. */
export interface Reach {
    /** Its pull request would differ. */
    files: boolean;
    /** The hunks of a unified diff for each file that would differ. Empty for a binary file. */
    diffs: Array<{
        path: string;
        diff: string;
    }>;
    /** How its effective config would differ, as such hunks. A tracked preset does this with no pull request. */
    config: string;
    /** It fails, or has a conflict, that it does not have without the change. */
    problem: boolean;
}
export interface PullRequestReport {
    /** A name from `pull_request.groups`, `conflicts`, or `null` for the main pull request. */
    group: string | null;
    branch: string | null;
    url: string | null;
    status: Status;
}
export interface SatelliteReport {
    id: string;
    stack: string;
    at: string;
    /** With `branch` and `url`, that of the pull request that most needs a person. */
    status: Status;
    branch: string | null;
    url: string | null;
    pull_requests: PullRequestReport[];
    error: string | null;
    files: FileChange[];
    /** Why, where the status does not say it all. */
    reason?: string;
    /** The parts of `error`, with their files and lines. */
    problems?: readonly Problem[];
    /** In a comparison with a base, for a satellite that the change reaches. */
    reach?: Reach;
    /** Its content is left out, since it is private and the report is public. */
    hidden?: boolean;
}
export interface FleetReport {
    /** Nothing was written, on request or because the policy tree is not fit to write from. */
    dryRun: boolean;
    /** Why a run that was asked to write did not. */
    reason?: string;
    /** The commit of the policy that this one was compared with. */
    base?: string;
    shard?: string;
    /** The address of the dashboard issue. */
    dashboard?: string;
    satellites: SatelliteReport[];
}
/** Whether the satellite lacks, or lacked until this run, something that the policy wants. */
export declare function isBehind({ status, files }: SatelliteReport): boolean;
/** A comparison answers only for what its change brings. */
export declare function needsPerson(report: FleetReport, row: SatelliteReport): boolean;
