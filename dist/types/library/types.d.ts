import type { ContributionRow, LayerRow } from "../core/layers/report.js";
import type { Lock } from "../core/pins/lock.js";
import type { LocalChange, UpdateReport } from "../core/update/report.js";
import type { Context } from "../operations/context.js";
import type * as Shared from "../operations/options.js";
/** Every call takes these. By default it uses this process's directory, environment and CI job, and is silent. */
export type HostOptions = Partial<Context>;
export interface SourceOptions extends HostOptions, Pick<Shared.PinOptions, "frozen" | "cacheDir"> {
}
export interface ResolveOptions extends HostOptions, Shared.PinOptions {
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
export interface RefluxOptions extends ValueOptions, Shared.EditOptions, Pick<SourceOptions, "cacheDir"> {
}
export interface PromoteOptions extends RefluxOptions, Shared.TargetOptions, Shared.BranchOptions {
    /** Take the edits of this satellite, with no clone. The directory is then the policy repo's. */
    from?: string;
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
export interface ConfigOptions extends HostOptions, Shared.ConfigParams {
}
export type RepoFacts = Shared.RepoFacts;
export interface ReconcileOptions extends HostOptions, Shared.ReconcileParams {
}
export interface AuditOptions extends HostOptions, Shared.AuditParams {
}
