import { basename, resolve } from "node:path";
import { runWithLoads } from "../../core/need.js";
import { localChanges } from "../../core/update/changes.js";
import { openConflicts } from "../../core/update/conflicts.js";
import type { FileChange, LocalChange } from "../../core/update/report.js";
import type { Context } from "../context.js";
import type { DestinationOptions } from "./destination.js";
import { openLinked } from "./directory.js";

interface StatusOptions extends Pick<DestinationOptions, "set" | "answers" | "frozen" | "cacheDir"> {
  dest: string;
  /** Also ask the template whether it has anything new. */
  check?: boolean;
}

export interface StatusReport {
  changes: LocalChange[];
  conflicts: string[];
  /** A managed file was changed or deleted. The repo's own files do not count. */
  edited: boolean;
  /** It follows a policy repo. */
  satellite: boolean;
  /** With `check`: the template has changed since the last update. */
  behind?: boolean;
  /** With `check`: the changes that an update would make. */
  pending?: FileChange[];
}

/** How a directory differs from its baseline. It never prompts and never writes. */
export async function readStatus(options: StatusOptions, context: Context): Promise<StatusReport> {
  const linked = await openLinked(options.dest, context);
  const { repo, state } = linked;
  // In the state, a template with no name is only ".".
  const leaf = state.source.kind === "local" ? basename(resolve(linked.directory, state.source.path)) : ".";
  const changes = (await runWithLoads(() => localChanges(linked, state))).map((change) => ({
    ...change,
    producedBy: change.producedBy?.map((name) => (name === "." ? leaf : name)),
  }));
  const conflicts = openConflicts(state, repo).map(({ path }) => path);
  const report = {
    changes,
    conflicts,
    edited: changes.some(({ kind }) => kind !== "A"),
    satellite: state.source.kind === "policy",
  };
  if (!options.check) return report;

  const { openDestination } = await import("./destination.js");
  const { plan, composition, values } = await openDestination(options.dest, { ...options, samples: true }, context);
  const { files, behind } = await runWithLoads(plan);
  // With a placeholder for its secret, a file would always seem to change.
  const isSampled = (path: string) => values.sampled.size > 0 && composition.files.get(path)?.holdsSecret;
  const pending = files.filter(({ path, change }) => change !== "waiting" && (behind || !isSampled(path)));
  return { ...report, behind, pending };
}
