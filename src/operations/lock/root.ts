import { resolve } from "node:path";
import { localDirectory } from "../../adapters/disk/layer-directory.js";
import { ReconcileError } from "../../core/errors.js";
import type { LayerDirectory } from "../../core/layer-directory.js";
import { layerAt, resolveGraph } from "../../core/layers/graph/graph.js";
import { runWithLoads } from "../../core/need.js";
import type { Drift } from "../../core/pins/lock.js";
import { readLock } from "../../core/update/state/state.js";
import type { Access } from "../access/access.js";
import { GitSources } from "../access/git-sources.js";
import { Sources, type SourcesOptions } from "../access/layer-sources.js";
import { reviewOf } from "../access/review.js";
import type { Context } from "../context.js";
import { ambientAccess, hasConfig } from "../template/open-template.js";

/** A directory that holds a lock: a leaf layer, a repo with a config, or both. */
export interface LockRoot {
  sources(options: Pick<SourcesOptions, "update">): Sources;
  /** Opens every layer that the lock is for. */
  openLayers(sources: Sources): Promise<void>;
  presetDrift(): Promise<Drift[]>;
  access(): Promise<Access>;
}

export async function openLockRoot(dir: string, context: Context): Promise<LockRoot> {
  const directory = resolve(context.cwd, dir);
  const { within, ...review } = reviewOf(directory, context);
  const leaf = localDirectory(context.cwd, dir, undefined, within);
  const repo = hasConfig(directory)
    ? await (await import("./repo.js")).openConfiguredRepo(directory, context)
    : undefined;
  if (!repo) await runWithLoads(() => refuseDestination(leaf, dir));
  const access = repo?.access ?? ambientAccess(context);
  const git = repo?.git ?? new GitSources(context, access);
  return {
    sources: ({ update }) => new Sources(leaf, git, context, { update, prune: true, ...review }),
    async openLayers(sources) {
      await runWithLoads(() => resolveGraph(layerAt(leaf), sources.open));
      await repo?.openStacks(sources.open);
    },
    presetDrift: async () => repo?.presetDrift() ?? [],
    access,
  };
}

/** A destination has no pins of its own, and to say that none has moved would mislead. */
function refuseDestination(leaf: LayerDirectory, dir: string): void {
  const source = layerAt(leaf).node.at.file === undefined ? readLock(leaf.tree)?.source : undefined;
  if (!source) return;
  const template = source.kind === "local" ? source.path : source.kind === "ref" ? source.ref : source.url;
  throw new ReconcileError("usage", {
    message: `${dir} is a destination. Its pins are in its template, ${template}.`,
    hint: "Run `stagefreight lock` there, or `stagefreight update --dry-run` here to see what is new.",
  });
}
