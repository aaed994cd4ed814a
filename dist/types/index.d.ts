import type { UpdateReport } from "./core/update/report.js";
import type * as Fleet from "./library/fleet.js";
import type * as Layers from "./library/layers.js";
import type * as Reflux from "./library/reflux.js";
import type { UpdateOptions } from "./library/types.js";
export type * from "./core/audit/report.js";
export type * from "./core/doctor/report.js";
export { type ErrorCode, type Problem, ReconcileError } from "./core/errors.js";
export type { FleetReport, SatelliteReport } from "./core/fleet/report.js";
export type * from "./core/layers/report.js";
export type { Drift, Lock, Pin } from "./core/pins/lock.js";
export type * from "./core/reflux/report.js";
export type { PlaceholderOffer as Offer } from "./core/reflux/report.js";
export type * from "./core/update/report.js";
export type * from "./library/types.js";
export type { Job, Question } from "./operations/context.js";
export type { InitOptions, InitReport } from "./operations/init/init.js";
/** Finds a template's layers and their pins. It writes nothing. */
export declare const resolve: typeof Layers.resolve;
/** Writes `graph.lock` into `graph.lockDir`. */
export declare const writeLock: typeof Layers.writeLock;
/** Asks upstream about each pin in the template's lock. */
export declare const checkDrift: typeof Layers.checkDrift;
/** Every variable's value, with defaults and computed ones worked out. */
export declare const resolveValues: typeof Layers.resolveValues;
/** Writes the template into a directory, and merges if that was compiled before. */
export declare const compile: typeof Layers.compile;
/** Which layers touch each file of a template. */
export declare const explain: typeof Layers.explain;
/** Which layers made each file of a compiled directory or a satellite's clone. */
export declare const explainDest: typeof Layers.explainDest;
/** Merges the template's changes into a directory, keeping its edits. */
export declare const update: typeof Layers.update;
/** What `update` would do, with nothing written. */
export declare function planUpdate(destDir: string, options?: UpdateOptions): Promise<UpdateReport>;
/** Settles a directory's open conflicts, or those in `files`: `keep` the repo's side, or `take` the template's. */
export declare const resolveConflicts: typeof Layers.resolveConflicts;
/** Whether a fresh compile would give the directory's files. */
export declare const roundTripVerify: typeof Layers.roundTripVerify;
/** A directory's local changes, each with the layers that could take it. */
export declare const status: typeof Reflux.status;
/** Moves changes up into the template's layers. A refusal throws, with nothing written. */
export declare const promote: typeof Reflux.promote;
/** Captures changes as a new layer. */
export declare const extract: typeof Reflux.extract;
/** The layers and directories on this machine that use a layer. */
export declare const blastRadius: typeof Reflux.blastRadius;
/** A repo's effective config, with its presets resolved and its fact tokens as written. */
export declare const loadConfig: typeof Fleet.loadConfig;
/** A repo's effective config, with its facts filled in. */
export declare const renderConfig: typeof Fleet.renderConfig;
/** A repo's facts and OCI labels. */
export declare const configFacts: typeof Fleet.configFacts;
/** Starts a policy repo or a satellite. With `from`, it drafts the policy from repos that exist. */
export declare const init: typeof Fleet.init;
/** Opens, updates and closes one pull request in each satellite of a policy repo. */
export declare const reconcile: typeof Fleet.reconcile;
/** Tells who differs from the template and how, and which pull requests are stuck. It writes to no satellite. */
export declare const audit: typeof Fleet.audit;
/** Checks git, the tokens and their rights on each forge and registry. It writes nothing. */
export declare const doctor: typeof Fleet.doctor;
