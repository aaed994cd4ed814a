import { resolve } from "node:path";
import { isDirectory } from "../adapters/disk/paths.js";
import { missingDirectory } from "../core/layer-directory.js";
import type { BlastRadius, ExtractReport, PromoteReport } from "../core/reflux/report.js";
import { targetsFor } from "../core/reflux/targets.js";
import { openDestination } from "../operations/directory/destination.js";
import { readStatus } from "../operations/directory/status.js";
import { searchRadius } from "../operations/reflux/blast-radius.js";
import { extract as extractEdits } from "../operations/reflux/extract.js";
import { promote as promoteEdits } from "../operations/reflux/promote.js";
import { contextOf } from "./host.js";
import type * as Api from "./types.js";
import { requestOf } from "./values.js";

type Changes = ReadonlyArray<string | { path: string }>;

export async function status(dest: string, options: Api.SourceOptions = {}): Promise<Api.Change[]> {
  const context = contextOf(options);
  const { changes } = await readStatus({ dest }, context);
  if (changes.length === 0) return [];
  const { graph, composition } = await openDestination(dest, { ...options, samples: true }, context);
  return changes.map((change) => ({
    ...change,
    targets: targetsFor(graph, composition, change.movedFrom ?? change.path).map(({ dir }) => dir.label),
  }));
}

function requestFor(dest: string, changes: Changes, options: Api.RefluxOptions) {
  const files = changes.map((change) => (typeof change === "string" ? change : change.path));
  return { answers: undefined, ...requestOf(options), dest, files };
}

export async function promote(
  dest: string,
  changes: Changes,
  options: Api.PromoteOptions = {},
): Promise<PromoteReport> {
  const { from, ...request } = { ...options, ...requestFor(dest, changes, options) };
  if (from === undefined) return promoteEdits(request, contextOf(options));
  const { promoteFrom } = await import("../operations/reflux/promote-from.js");
  return promoteFrom({ ...request, from, path: dest }, contextOf(options));
}

export function extract(dest: string, changes: Changes, options: Api.ExtractOptions): Promise<ExtractReport> {
  return extractEdits(
    { ...options, ...requestFor(dest, changes, options), mixin: options.asMixin },
    contextOf(options),
  );
}

export function blastRadius(
  layerDir: string,
  options: Api.HostOptions & { searchRoot?: string } = {},
): Promise<BlastRadius> {
  const { cwd } = contextOf(options);
  const existing = (path: string) => {
    if (isDirectory(resolve(cwd, path))) return resolve(cwd, path);
    throw missingDirectory(path, {});
  };
  return searchRadius(
    [existing(layerDir)],
    options.searchRoot === undefined ? undefined : [existing(options.searchRoot)],
  );
}
