import { localPlace, repoPlace } from "../adapters/disk/place.js";
import { layerAt, resolveGraph } from "../core/layers/graph.js";
import type { Drift } from "../core/layers/lock.js";
import { gather, settle } from "../core/need.js";
import { entryAt } from "../core/tree.js";
import type { Access } from "./access.js";
import type { Context } from "./context.js";
import { Sources, type SourcesOptions } from "./sources.js";
import { gitSourcesFor } from "./template.js";

/** A directory that holds a lock: a leaf layer, a policy repo, or both. */
export interface LockRoot {
  sources(options: Pick<SourcesOptions, "update">): Sources;
  /** Opens every layer that the lock is for. */
  openLayers(sources: Sources): Promise<undefined>;
  presetDrift(): Promise<Drift[]>;
  access(): Promise<Access>;
}

export async function openLockRoot(dir: string, context: Context): Promise<LockRoot> {
  const leaf = localPlace(context.cwd, dir);
  const git = gitSourcesFor(context);
  const hasConfig = entryAt(leaf.tree, ".stagefreight.yml") !== undefined;
  return {
    sources: ({ update }) => new Sources(leaf, git, context, { update, prune: true }),
    async openLayers(sources) {
      await settle(() => resolveGraph(layerAt(leaf), sources.open));
      if (!hasConfig) return;
      const { readPolicy } = await import("../core/fleet/policy.js");
      const { readCatalog } = await import("../core/fleet/catalog.js");
      const { graphOf } = await import("../core/fleet/graph.js");
      const policy = await settle(() =>
        readPolicy(repoPlace(leaf.directory as string), sources.open, { open: (url, ref) => git.open(url, ref) }),
      );
      await settle(() => gather(readCatalog(policy), (satellite) => graphOf(policy, satellite)));
    },
    presetDrift: async () => [],
    access: async () => new (await import("./access.js")).Access(context),
  };
}
