import { resolve } from "node:path";
import { localDirectory } from "../../adapters/disk/layer-directory.js";
import { ReconcileError } from "../../core/errors.js";
import type { LayerDirectory } from "../../core/layer-directory.js";
import { layerAt, resolveGraph } from "../../core/layers/graph/graph.js";
import { runWithLoads } from "../../core/need.js";
import { readLock } from "../../core/update/state/state-files.js";
import { GitSources } from "../access/git-sources.js";
import { Sources } from "../access/layer-sources.js";
import { reviewOf } from "../access/review.js";
import type { Context } from "../context.js";
import { ambientAccess, hasConfig } from "../template/open-template.js";

/** Opens a directory that holds a lock: a leaf layer, a repo with a config, or both. */
export async function openLockRoot(dir: string, context: Context) {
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
    directory,
    sources: (update?: boolean) => new Sources(leaf, git, context, { update, prune: true, ...review }),
    /** Opens every layer that the lock is for. */
    async openLayers(sources: Sources) {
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
