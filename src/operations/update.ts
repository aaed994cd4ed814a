import { resolve } from "node:path";
import { localPlace, portablePath } from "../adapters/disk/place.js";
import { diskTree } from "../adapters/disk/tree.js";
import { applyWrites } from "../adapters/disk/write.js";
import { fromPlain } from "../core/data/node.js";
import { ReconcileError } from "../core/errors.js";
import { compose } from "../core/layers/compose.js";
import { layerAt, resolveGraph } from "../core/layers/graph.js";
import { resolveValues } from "../core/layers/variables.js";
import { settle } from "../core/need.js";
import { type FileChange, planUpdate } from "../core/update/plan.js";
import { LOCK_FILE, readState } from "../core/update/state.js";
import type { Context } from "./context.js";
import { openRef } from "./sources.js";

export interface UpdateOptions {
  dest: string;
  /** The template. Default: the one that the destination's state records. */
  source?: string;
  set?: Record<string, unknown>;
  dryRun?: boolean;
}

export interface UpdateReport {
  dryRun: boolean;
  files: FileChange[];
  conflicts: string[];
}

/** Brings a directory in step with its template. `compile` is this with the source named. */
export async function updateDirectory(options: UpdateOptions, context: Context): Promise<UpdateReport> {
  const dest = resolve(context.cwd, options.dest);
  const repo = diskTree(dest);
  const state = readState(repo);
  const recorded = state?.source.kind === "local" ? resolve(dest, state.source.path) : undefined;
  const source = options.source ?? recorded;
  if (source === undefined) {
    const hint = "Run `stagefreight compile <template> <dest>` first.";
    throw new ReconcileError("state", { file: LOCK_FILE, message: `${options.dest} has no template.`, hint });
  }
  const leaf = localPlace(context.cwd, source);
  const given = Object.entries(options.set ?? {}).map(([name, value]) => [name, fromPlain(value)] as const);
  const answers = new Map([...(state?.answers ?? []), ...given]);

  const plan = await settle(() => {
    const graph = resolveGraph(layerAt(leaf), openRef);
    return planUpdate({
      repo,
      state,
      wanted: compose(graph, resolveValues(graph, { given: answers })),
      source: { kind: "local", path: portablePath(dest, resolve(context.cwd, source)) },
      lineage: graph.layers.map((layer) => layer.place.label),
      answers,
    });
  });
  if (!options.dryRun) await applyWrites(dest, plan.writes);
  return { dryRun: options.dryRun ?? false, files: plan.files, conflicts: plan.conflicts };
}
