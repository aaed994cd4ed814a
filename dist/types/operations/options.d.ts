export interface PinOptions {
    /** Refuse a ref that `treelay.lock` does not pin. */
    frozen?: boolean;
    /** Where fetched layers are kept. Default: `TREELAY_CACHE_DIR`, else `treelay` in the user's cache directory. */
    cacheDir?: string;
    /** Move each pin to what its ref names now. */
    updateRefs?: boolean;
    /** Neither read nor write `treelay.lock`. */
    noLock?: boolean;
}
export interface ConfigParams {
    /** The repo's directory. */
    path?: string;
    /** Leave the preset cache as it is. */
    dryRun?: boolean;
    /** Fetch pinned presets again, to take a tag that has moved. */
    refresh?: boolean;
}
export interface RepoFacts {
    /** By token name, such as `path.dockerhub`. A fact that has no value in this repo is left out. */
    facts: Record<string, string>;
    /** OCI labels. */
    labels: Record<string, string>;
}
export interface SelectOptions {
    /** Globs over entry ids, locations and `<stack>/<id>`. */
    only?: readonly string[];
    /** `i/n`, from 1. */
    shard?: string;
}
export interface ReconcileParams extends SelectOptions, Pick<PinOptions, "frozen"> {
    /** The directory of the policy repo, or of one satellite. */
    path?: string;
    /** Write nothing. */
    dryRun?: boolean;
    /** Write nothing, and report what the working tree changes from this commit of the policy. */
    base?: string;
    /** Write even from a policy tree that is not the clean tip of its default branch. */
    force?: boolean;
    /** In a satellite's own run: run the commands of its stack's `refresh`. A fleet run always does. */
    refresh?: boolean;
    /** Keep an issue in the policy repo that lists each satellite's state. */
    dashboard?: boolean;
}
export interface AuditParams extends SelectOptions, Pick<ReconcileParams, "path" | "frozen"> {
    /** The file to write the page to. */
    html?: string;
    /** Keep the audit's part of the dashboard issue up to date. */
    dashboard?: boolean;
}
/** How `promote` and `extract` turn a repo's edits into template text. */
export interface EditOptions {
    dryRun?: boolean;
    /** `false` skips the round trip. */
    verify?: boolean;
    /** One repo's text may replace a placeholder. */
    literal?: boolean;
    /** Known values in new lines become placeholders. A terminal is asked about each. */
    templatize?: boolean;
}
export interface TargetOptions {
    /** A layer's id, name or directory, or `self`. Default: the layer that produced each file. */
    to?: string;
    /** Send each hunk or key to the layer that produced it. */
    absorb?: boolean;
}
export interface BranchOptions {
    /** The branch that takes the commit in a git layer's repo. */
    branch?: string;
    push?: boolean;
    /** Push, and open a pull request. */
    pr?: boolean;
}
