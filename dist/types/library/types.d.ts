import type { ContributionRow, LayerRow } from "../core/layers/report.js";
import type { Lock } from "../core/pins/lock.js";
import type { LocalChange, UpdateReport } from "../core/update/report.js";
import type { Context } from "../operations/context.js";
/** Every call takes these. By default it uses this process's directory, environment and CI job, and is silent. */
export type HostOptions = Partial<Context>;
export interface SourceOptions extends HostOptions {
    /** Refuse a ref that `treelay.lock` does not pin. */
    frozen?: boolean;
    /** Where fetched layers are kept. */
    cacheDir?: string;
}
export interface ResolveOptions extends SourceOptions {
    /** Move each pin to what its ref names now. */
    updateRefs?: boolean;
    /** Neither read nor write `treelay.lock`. */
    noLock?: boolean;
}
/** A template's layers, from `resolve`. */
export interface Graph {
    /** Lowest precedence first. `dir` is a local layer's absolute path. */
    layers: Array<LayerRow & {
        dir?: string;
    }>;
    /** Each variable's declaration, merged across the layers. */
    variables: Record<string, Record<string, unknown>>;
    /** The pins as they should be. Nothing has been written. */
    lock: Lock;
    lockDirty: boolean;
    /** Where the lock belongs. Absent for a template that is itself a git or npm ref. */
    lockDir?: string;
}
export type Values = Record<string, unknown>;
export interface ValueOptions extends HostOptions {
    /** Earlier answers, or the JSON or YAML files that hold them. `set` wins over them. */
    answers?: Values | string | readonly string[];
    /** Text is read as the command line would read it. */
    set?: Values;
    /** `false` never calls `ask`. */
    prompt?: boolean;
}
export interface MergeOptions {
    onConflict?: "markers" | "rej";
    /** Settles files that the template brings and the directory has already. */
    adopt?: "keep" | "take";
    /** The template as it was when the directory was made from it: the base of the first merge. */
    adoptFrom?: string;
    dryRun?: boolean;
}
export interface CompileOptions extends HostOptions, MergeOptions {
    destDir: string;
    values?: Values;
}
export interface CompiledFile {
    fromLayer: string;
    strategy: ContributionRow["strategy"];
    /** The lower layers whose content is still in it. */
    patchedFrom: string[];
    /** It is written once, and then belongs to the destination. */
    owned: boolean;
}
export interface CompileResult extends Omit<UpdateReport, "files"> {
    /** Every file of the output, by path. */
    files: Record<string, CompiledFile>;
    /** What this run did to the directory. */
    changes: UpdateReport["files"];
}
export interface UpdateOptions extends SourceOptions, ValueOptions, MergeOptions {
    /** Follow this branch, tag, commit or range of the template from now on. */
    to?: string;
}
export interface Change extends LocalChange {
    /** The ids of the layers that are writable and not shadowed, lowest first. */
    targets: string[];
}
export interface RefluxOptions extends ValueOptions, Pick<SourceOptions, "cacheDir"> {
    dryRun?: boolean;
    /** `false` skips the round trip. */
    verify?: boolean;
    /** One repo's text may replace a placeholder. */
    literal?: boolean;
    /** Known values in new lines become placeholders. */
    templatize?: boolean;
}
export interface PromoteOptions extends RefluxOptions {
    /** Take the edits of this satellite, with no clone. The directory is then the policy repo's. */
    from?: string;
    /** A layer's id, name or directory, or `self`. Default: the layer that produced each file. */
    to?: string;
    /** Send each hunk or key to the layer that produced it. */
    absorb?: boolean;
    /** For a git layer: the branch to commit on. */
    branch?: string;
    push?: boolean;
    pr?: boolean;
    /** Where to look for other users of a local layer. */
    searchRoot?: string;
}
export interface ExtractOptions extends RefluxOptions {
    /** The new layer's directory. */
    as: string;
    asMixin?: boolean;
    name?: string;
}
export interface RoundTrip {
    ok: boolean;
    /** `missing` from the directory, or `extra` there: a managed file that the template no longer gives. */
    mismatches: Array<{
        path: string;
        reason: "differs" | "missing" | "extra";
    }>;
    /** What the template gives, by path. */
    composed: Map<string, Uint8Array>;
}
export interface ConfigOptions extends HostOptions {
    /** The repo's directory. */
    path?: string;
    /** Leave the preset cache as it is. */
    dryRun?: boolean;
    /** Fetch pinned presets again. */
    refresh?: boolean;
}
export interface RepoFacts {
    /** By token name, such as `path.dockerhub`. */
    facts: Record<string, string>;
    /** OCI labels. */
    labels: Record<string, string>;
}
export interface ReconcileOptions extends HostOptions {
    /** The directory of the policy repo, or of one satellite. */
    path?: string;
    dryRun?: boolean;
    /** Globs over entry ids, locations and `<stack>/<id>`. */
    only?: readonly string[];
    /** `i/n`, from 1. */
    shard?: string;
    /** Write nothing, and tell what the working tree changes from this commit of the policy. */
    base?: string;
    /** Write even from a policy tree that is not the clean tip of its default branch. */
    force?: boolean;
    frozen?: boolean;
    /** In a satellite's own run: run the commands of its stack's `refresh`. A fleet run always does. */
    refresh?: boolean;
    /** Keep an issue in the policy repo that lists each satellite's state. */
    dashboard?: boolean;
}
export interface AuditOptions extends HostOptions, Pick<ReconcileOptions, "path" | "only" | "shard" | "frozen"> {
    /** The file to write the page to. */
    html?: string;
    /** Keep the audit's part of the dashboard issue up to date. */
    dashboard?: boolean;
}
