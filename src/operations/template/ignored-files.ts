// A layer's own .gitignore is meant for the repos that get it, but git obeys it in the layer's repo too. So a file such
// as `.env.example` can lie in a layer on its author's disk, and in no commit.
import { resolve } from "node:path";
import { isInside, portablePath, realPath } from "../../adapters/disk/paths.js";
import { Worktree } from "../../adapters/git/worktree.js";
import { orNothing, type Problem } from "../../core/errors.js";
import { entriesAndSamples } from "../../core/fleet/catalog/catalog.js";
import { graphOf } from "../../core/fleet/catalog/graph.js";
import type { Policy } from "../../core/fleet/catalog/policy.js";
import { pathMatcher } from "../../core/glob.js";
import { fileIn } from "../../core/layer-directory.js";
import { NEVER_COMPOSED } from "../../core/layers/graph/files.js";
import type { GraphLayer } from "../../core/layers/graph/graph.js";
import { gather } from "../../core/need.js";
import type { Context } from "../context.js";

/** All that git ignores in the repo around `directory`, as absolute paths. */
export async function ignoredAround(directory: string, { env }: Context): Promise<string[]> {
  const worktree = await Worktree.open(directory, env);
  if (!worktree) return [];
  const top = resolve(realPath(directory), worktree.prefix.replace(/[^/]+/g, ".."));
  return (await worktree.status(":/")).ignored.map((path) => resolve(top, path));
}

/** Every layer of the policy's stacks. May throw a `Need`. */
export function policyLayers(policy: Policy): GraphLayer[] {
  const graphs = new Set(gather(entriesAndSamples(policy), (each) => orNothing(() => graphOf(policy, each))));
  return [...graphs].flatMap((graph) => graph?.layers ?? []);
}

/** A warning for each of the `ignored` paths that one of these layers would ship if it were committed. */
export function ignoredLayerFiles(layers: readonly GraphLayer[], ignored: readonly string[]): Problem[] {
  const files = layers.flatMap(({ dir, manifest, nested }) => {
    if (dir.origin || dir.directory === undefined) return [];
    const directory = realPath(dir.directory);
    const isLeftOut = [pathMatcher(manifest.ignore), pathMatcher(nested)];
    return ignored
      .filter((path) => path !== directory && isInside(directory, path))
      .map((path) => portablePath(directory, path))
      .filter((path) => !path.split("/").some((name) => NEVER_COMPOSED.has(name)))
      .filter((path) => !isLeftOut.some((matches) => matches(path)))
      .map((path) => fileIn(dir, path));
  });
  return [...new Set(files)].map((file) => ({
    file,
    message: "Git ignores this, so no repo gets it from a commit of the layer.",
    hint: 'Add it with `git add --force`, or list it under "ignore" in the layer\'s manifest.',
  }));
}
