import { writePinFile } from "../../adapters/disk/pin-file.js";
import { ReconcileError } from "../../core/errors.js";
import type { Drift, Lock, PinChange } from "../../core/pins/lock.js";
import type { DeliveryResult } from "../../core/pull-request/result.js";
import type { Context } from "../context.js";
import { openLockRoot } from "./root.js";

export interface LockOptions {
  /** A leaf layer or a policy repo. Default: the current directory. */
  dir?: string;
  /** Write nothing, and tell whether the lock would change. */
  check?: boolean;
  /** Move each pin to what its ref names now. */
  update?: boolean;
  /** Ask upstream about each pin. Without `update`, write nothing. */
  drift?: boolean;
  /** With `update`: offer the new lock as a pull request, and leave the working tree alone. */
  pr?: boolean;
}

export interface LockReport {
  /** The pins, with `changes` made. */
  refs: Lock["refs"];
  changes: PinChange[];
  /** The changes are in the working tree's lock now. */
  written: boolean;
  drift?: Drift[];
  pullRequest?: DeliveryResult;
}

/** Pins every remote ref of a template, or of all the stacks of a policy repo. */
export async function lock(options: LockOptions, context: Context): Promise<LockReport> {
  const { check = false, update = false, drift: wantsDrift, pr } = options;
  if (pr && !update) {
    const message = "--pr offers the pins that --update moves.";
    throw new ReconcileError("usage", { message, hint: "Write `stagefreight lock --update --pr`." });
  }
  const root = await openLockRoot(options.dir ?? ".", context);
  const { directory, access } = root;

  let drift: Drift[] | undefined;
  if (wantsDrift) {
    const pinned = root.sources();
    const failure = await root.openLayers(pinned).catch((error: unknown) => {
      if (error instanceof ReconcileError && pinned.hasFailed) return error;
      throw error;
    });
    const layers = await pinned.drift();
    const isBlind = layers.some(({ status }) => status === "unknown");
    // A failure that no drift row explains comes from a ref that has no pin.
    if (failure && layers.every(({ status }) => status === "unchanged")) throw failure;
    drift = [...layers, ...(await root.presetDrift())];
    // Moving only the pins that answered would close or shrink an open bump because of an outage.
    if (!update || isBlind) {
      return { refs: failure ? {} : pinned.lock.refs, changes: failure ? [] : pinned.changes, written: false, drift };
    }
  }

  const sources = root.sources(update);
  await root.openLayers(sources);
  const { lock: desired, changes } = sources;
  const report = { refs: desired.refs, changes, written: false, drift };
  if (pr) {
    const { proposeBump } = await import("./bump.js");
    const pullRequest = await proposeBump({ directory, access, desired, changes, dryRun: check }, context);
    return { ...report, pullRequest };
  }
  if (check) return { ...report, changes: [...changes, ...sources.reinstalled] };
  if (changes.length > 0) writePinFile(directory, desired);
  return { ...report, written: changes.length > 0 };
}
