/** How a change reaches a repo. */
export interface Delivery {
    branch: string;
    /** Default: the repo's default branch. */
    base?: string;
    title: string;
    /** The team's own text for the pull request. */
    body?: string;
    /** Default: the title. */
    message?: string;
    /** `Name <address>`. */
    author?: string;
    signoff?: boolean;
    labels?: readonly string[];
    reviewers?: readonly string[];
    assignees?: readonly string[];
    draft?: boolean;
    automerge?: boolean;
    /** Commit to the base, unless a person must look first. */
    direct?: boolean;
}
export declare const DEFAULT_AUTHOR = "stagefreight <stagefreight@noreply.invalid>";
