import { applyWrites } from "../../adapters/disk/write.js";
import { runWithLoads } from "../../core/need.js";
import type { MergeSettings } from "../../core/update/plan-file.js";
import type { UpdateReport } from "../../core/update/report.js";
import type { Context } from "../context.js";
import { type Destination, type DestinationOptions, openDestination } from "./destination.js";

export interface UpdateParams
  extends MergeSettings,
    Omit<DestinationOptions, "recorded" | "willWrite" | "samples" | "onGraph"> {
  dest: string;
  /** The template as it was when the directory was made from it. */
  adoptFrom?: string;
  dryRun?: boolean;
}

/** Brings a directory in step with its template. `compile` is this with the source named. */
export async function updateDirectory(options: UpdateParams, context: Context): Promise<UpdateReport> {
  const destination = await openDestination(options.dest, { ...options, willWrite: !options.dryRun }, context);
  // A compile of pinned layers needs no network.
  if (options.source === undefined) await destination.sources.warnOfDrift();
  return updateDestination(destination, options, context);
}

export async function updateDestination(
  destination: Destination,
  options: Omit<UpdateParams, "dest">,
  context: Context,
): Promise<UpdateReport> {
  const { dryRun = false, adoptFrom } = options;
  if (adoptFrom !== undefined && destination.state) {
    context.warn({ message: "--adopt-from has no effect, since this directory has its base already." });
  }
  const origin =
    adoptFrom === undefined || destination.state
      ? undefined
      : await (await import("./origin.js")).composeOrigin(adoptFrom, destination, context);
  const { files, conflicts, writes } = await runWithLoads(() => destination.plan({ ...options, origin }));
  if (!dryRun) {
    await applyWrites(destination.directory, writes, destination.repo);
    await destination.sources.saveLock();
  }
  return { dryRun, changed: writes.size > 0, files, conflicts };
}
