import { worktreeDirectory } from "../../adapters/disk/layer-directory.js";
import { isPolicy } from "../../core/config/resolve.js";
import { entriesAndSamples } from "../../core/fleet/catalog/catalog.js";
import { graphOf, originGraphOf } from "../../core/fleet/catalog/graph.js";
import { readPolicy } from "../../core/fleet/catalog/policy.js";
import type { OpenRef } from "../../core/layers/graph/graph.js";
import { remember } from "../../core/memo.js";
import { gather, runWithLoads } from "../../core/need.js";
import type { Drift } from "../../core/pins/lock.js";
import { loadConfig } from "../config/config.js";
import type { Context } from "../context.js";

/** What a repo's config pins: the layers of its stacks, if it is a policy, and its presets. */
export async function openConfiguredRepo(directory: string, context: Context) {
  const loaded = await loadConfig({ path: directory, dryRun: true }, context);
  const { config, presets, git, open, access, checkReach, askBranch } = loaded;
  return {
    git,
    access,

    async openStacks(openRef: OpenRef): Promise<void> {
      if (!isPolicy(config.node)) return;
      const options = { open, askBranch, defaultBranch: context.job?.defaultBranch };
      const root = worktreeDirectory(directory);
      const policy = await runWithLoads(() => readPolicy(root, openRef, options));
      await runWithLoads(() =>
        gather(entriesAndSamples(policy), (each) => [graphOf(policy, each), originGraphOf(policy, each)]),
      );
    },

    presetDrift(): Promise<Drift[]> {
      const rows = new Map<string, Promise<Drift>>();
      for (const { kind, source, revision: locked, at } of presets) {
        if (kind !== "pinned" || source?.ref === undefined || locked === undefined) continue;
        const pinned = { ref: `${source.url}@${source.ref}`, requested: source.ref, locked };
        remember(rows, pinned.ref, async () => {
          // A pinned preset is read from the cache, so nothing has looked at its address yet.
          await runWithLoads(() => checkReach(source.url));
          const row = await git.drift(source.url, pinned);
          const reason = "This preset's tag was moved. To take it, run `stagefreight config presets --refresh`.";
          return { ...row, at, ...(row.status === "moved" && { reason }) };
        });
      }
      return Promise.all(rows.values());
    },
  };
}
