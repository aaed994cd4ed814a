import type { Commit } from "../../adapters/git/objects.js";
import type { StorePool } from "../../adapters/git/store.js";
import { Worktree } from "../../adapters/git/worktree.js";
import { attempt, orNothing, ReconcileError } from "../../core/errors.js";
import { entriesAndSamples } from "../../core/fleet/catalog/catalog.js";
import { graphOf, originGraphOf } from "../../core/fleet/catalog/graph.js";
import { type Policy, readPolicy } from "../../core/fleet/catalog/policy.js";
import type { UnnamedRepos } from "../../core/fleet/unnamed.js";
import { confinedDirectory } from "../../core/layer-directory.js";
import { layerAt, resolveGraph } from "../../core/layers/graph/graph.js";
import { gather, runWithLoads } from "../../core/need.js";
import { subtree, type Tree } from "../../core/tree.js";
import type { Context } from "../context.js";
import { ownUrl } from "./job-checkout.js";
import { Sources } from "./layer-sources.js";
import { type Trust, trustFor } from "./trust.js";

/** The directory that a run starts in, and what it needs to read the policy from there. */
export interface PolicyWorkspace {
  directory: string;
  worktree: Worktree | undefined;
  trust: Trust;
  stores: StorePool;
  context: Context;
  /** Collects the discovered repos that the report must not name. */
  unnamed?: UnnamedRepos;
}

type Checkout = Pick<PolicyWorkspace, "worktree" | "trust" | "context">;

/** The commit that a change is compared with. A job's checkout is shallow, and may lack it. */
export async function findBase(
  { worktree, trust, context }: Checkout,
  revision: string,
): Promise<Pick<Commit, "id" | "tree">> {
  const commit = await worktree?.commit(revision);
  if (commit) return commit;
  const url = await ownUrl(worktree, context.job);
  if (url === undefined) {
    throw new ReconcileError("usage", { message: `There is no commit "${revision}".`, hint: "Check --base." });
  }
  const found = await runWithLoads(() => trust.git.open(url, revision));
  return { id: found.revision, tree: found.tree };
}

/**
 * The policy at the base, if that is valid. Every layer is opened, because the change under review may use only those
 * local paths that the base already uses.
 */
export async function openBasePolicy(
  { worktree, trust, context }: Checkout,
  tree: Tree,
  defaultBranch: string | undefined,
): Promise<{ policy: Policy; sources: Sources } | undefined> {
  const directory = worktree?.prefix;
  const root = confinedDirectory(await runWithLoads(() => subtree(tree, directory)));
  const sources = new Sources(root, trust.git, context);
  const { open, strangers, askBranch } = trust;
  const options = { open, strangers, askBranch, defaultBranch, directory };
  const policy = await runWithLoads(() => attempt(() => readPolicy(root, sources.open, options)));
  if (policy instanceof ReconcileError) {
    if (policy.isBadInput) return undefined;
    throw policy;
  }
  // A layer that the base cannot open may be the very thing that the change repairs.
  await runWithLoads(() =>
    gather(entriesAndSamples(policy), (each) => orNothing(() => [graphOf(policy, each), originGraphOf(policy, each)])),
  );
  return { policy, sources };
}

/** Opens every ref that `directory` uses at the base, as a policy, as a layer, or as both. */
export async function sourcesAtBase(
  directory: string,
  revision: string,
  context: Context,
): Promise<Sources | undefined> {
  const worktree = await Worktree.open(directory, context.env);
  if (!worktree) return undefined;
  try {
    const checkout = { worktree, trust: trustFor(directory, context, undefined, worktree), context };
    const { tree } = await findBase(checkout, revision);
    const leaf = await runWithLoads(() => orNothing(() => confinedDirectory(tree).open(worktree.prefix || ".", {})));
    if (!leaf) return undefined;
    const asPolicy = await openBasePolicy(checkout, tree, context.job?.defaultBranch);
    const sources = asPolicy?.sources ?? new Sources(leaf, checkout.trust.git, context);
    await runWithLoads(() => orNothing(() => resolveGraph(layerAt(leaf), sources.open)));
    return sources;
  } finally {
    await worktree.close();
  }
}
