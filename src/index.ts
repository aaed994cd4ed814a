// The library. The CLI and the actions start from the same bundle, so each call loads its code only when it is made.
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

const layers = () => import("./library/layers.js");
const reflux = () => import("./library/reflux.js");
const fleet = () => import("./library/fleet.js");

/** Finds a template's layers and their pins. It writes nothing. */
export const resolve: typeof Layers.resolve = async (...args) => (await layers()).resolve(...args);

/** Writes `graph.lock` into `graph.lockDir`. */
export const writeLock: typeof Layers.writeLock = async (...args) => (await layers()).writeLock(...args);

/** Asks upstream about each pin in the template's lock. */
export const checkDrift: typeof Layers.checkDrift = async (...args) => (await layers()).checkDrift(...args);

/** Every variable's value, with defaults and computed ones worked out. */
export const resolveValues: typeof Layers.resolveValues = async (...args) => (await layers()).resolveValues(...args);

/** Writes the template into a directory, and merges if that was compiled before. */
export const compile: typeof Layers.compile = async (...args) => (await layers()).compile(...args);

/** Which layers touch each file of a template. */
export const explain: typeof Layers.explain = async (...args) => (await layers()).explain(...args);

/** Which layers made each file of a compiled directory or a satellite's clone. */
export const explainDest: typeof Layers.explainDest = async (...args) => (await layers()).explainDest(...args);

/** Merges the template's changes into a directory, keeping its edits. */
export const update: typeof Layers.update = async (...args) => (await layers()).update(...args);

/** What `update` would do, with nothing written. */
export function planUpdate(destDir: string, options: UpdateOptions = {}): Promise<UpdateReport> {
  return update(destDir, { ...options, dryRun: true });
}

/** Settles a directory's open conflicts, or those in `files`: `keep` the repo's side, or `take` the template's. */
export const resolveConflicts: typeof Layers.resolveConflicts = async (...args) =>
  (await layers()).resolveConflicts(...args);

/** Whether a fresh compile would give the directory's files. */
export const roundTripVerify: typeof Layers.roundTripVerify = async (...args) =>
  (await layers()).roundTripVerify(...args);

/** A directory's local changes, each with the layers that could take it. */
export const status: typeof Reflux.status = async (...args) => (await reflux()).status(...args);

/** Moves changes up into the template's layers. A refusal throws, with nothing written. */
export const promote: typeof Reflux.promote = async (...args) => (await reflux()).promote(...args);

/** Captures changes as a new layer. */
export const extract: typeof Reflux.extract = async (...args) => (await reflux()).extract(...args);

/** The layers and directories on this machine that use a layer. */
export const blastRadius: typeof Reflux.blastRadius = async (...args) => (await reflux()).blastRadius(...args);

/** A repo's effective config, with its presets resolved and its fact tokens as written. */
export const loadConfig: typeof Fleet.loadConfig = async (...args) => (await fleet()).loadConfig(...args);

/** A repo's effective config, with its facts filled in. */
export const renderConfig: typeof Fleet.renderConfig = async (...args) => (await fleet()).renderConfig(...args);

/** A repo's facts and OCI labels. */
export const configFacts: typeof Fleet.configFacts = async (...args) => (await fleet()).configFacts(...args);

/** Starts a policy repo or a satellite. With `from`, it drafts the policy from repos that exist. */
export const init: typeof Fleet.init = async (...args) => (await fleet()).init(...args);

/** Opens, updates and closes one pull request in each satellite of a policy repo. */
export const reconcile: typeof Fleet.reconcile = async (...args) => (await fleet()).reconcile(...args);

/** Tells who differs from the template and how, and which pull requests are stuck. It writes to no satellite. */
export const audit: typeof Fleet.audit = async (...args) => (await fleet()).audit(...args);

/** Checks git, the tokens and their rights on each forge and registry. It writes nothing. */
export const doctor: typeof Fleet.doctor = async (...args) => (await fleet()).doctor(...args);
