import type { Environment } from "../adapters/git/process.js";
import type { Problem } from "../core/errors.js";
export interface Question {
    message: string;
    default?: string;
    choices?: readonly string[];
    secret?: boolean;
    /** The hunks of a unified diff, to show first. */
    patch?: string;
}
/** The CI job that runs us. Its host vouches for these facts, so a change under review cannot alter them. */
export interface Job {
    provider: "github" | "gitlab" | "gitea";
    serverUrl: string;
    /** The `token` input. It goes to `serverUrl` and to no other host. */
    token?: string;
    /** The token is the job's own `GITHUB_TOKEN` or `CI_JOB_TOKEN`, which can do little. */
    isBuiltInToken?: boolean;
    /** That token itself. It reads the job's repo if no other can. */
    ownToken?: string;
    /** The location of the repo that the job runs in. */
    repository?: string;
    /** The directory into which the job checks repos out. */
    workspace?: string;
    defaultBranch?: string;
    /** Anyone may be able to read that repo, and so this job's log and comments. */
    isPublic?: boolean;
    /** The branch that the job runs for. */
    branch?: string;
    /** The commit that the job runs for. Its steps may have checked out another. */
    commit?: string;
    /** Its event, such as a comment, may be about anyone's change, though the job runs for the default branch. */
    mayHoldFork?: boolean;
    /** The change under review, if the job runs for one. */
    pullRequest?: {
        /** Absent in a merge queue. */
        number?: number;
        baseCommit?: string;
        baseBranch?: string;
        headCommit?: string;
        /** Unless its steps say otherwise, the job checks out the base and not the change. */
        runsOnBase?: boolean;
        isFork: boolean;
    };
}
/** All that an operation knows of its host. Operations never print or exit. */
export interface Context {
    cwd: string;
    env: Environment;
    /** Absent outside CI. */
    job?: Job;
    now(): Date;
    warn(problem: Problem): void;
    progress(done: number, total: number, what: string): void;
    /** Called with each token before it is used, so that the host can keep it out of its log. */
    mask(secret: string): void;
    /** Absent without a terminal. */
    ask?(question: Question): Promise<string>;
}
/** A context that reads this process's surroundings, and stays silent unless told how to speak. */
export declare function createContext(overrides?: Partial<Context>): Context;
/** A `warn` that passes each message on only the first time. */
export declare function warnOnce(context: Context): Context["warn"];
/** A context that warns once of each thing, with the secrets that it has masked so far. */
export declare function trackingSecrets(host: Context): {
    context: Context;
    secrets: ReadonlySet<string>;
};
/** Whether the checkout may be a change that nobody has reviewed. Such a change may name nothing of the runner's. */
export declare const mayHoldChange: (job: Job | undefined) => boolean;
