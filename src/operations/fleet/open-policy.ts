import { repoPlace } from "../../adapters/disk/layer-directory.js";
import type { StorePool } from "../../adapters/git/store.js";
import type { Worktree } from "../../adapters/git/worktree.js";
import { CONFIG_FILE, MANAGED_FILE, readConfigFile } from "../../core/config/load.js";
import { pointerIn } from "../../core/config/trusted.js";
import { repoOf, type Satellite } from "../../core/fleet/catalog.js";
import { isPaused } from "../../core/fleet/delivery.js";
import type { Policy } from "../../core/fleet/policy.js";
import type { FleetReport } from "../../core/fleet/report.js";
import { runWithLoads } from "../../core/need.js";
import { findBase, openBasePolicy } from "../access/base-policy.js";
import { trustFor } from "../access/trust.js";
import type { Context } from "../context.js";
import { baseOfChange, whyChangeIsAbsent } from "./change-under-review.js";
import { readCheckout } from "./policy-checkout.js";
import { openWorkingPolicy, type Surroundings } from "./working-policy.js";

export interface StartOptions {
  /** Write nothing. */
  dryRun?: boolean;
  /** Write even from a policy tree that is not the clean tip of its default branch. */
  force?: boolean;
  /** Write nothing, and tell what the working tree changes from this commit of the policy. */
  base?: string;
  /** Refuse a layer ref that `treelay.lock` does not pin. */
  frozen?: boolean;
}

/** What a run works from, and whether it may write. */
export interface Start extends Pick<FleetReport, "dryRun" | "reason" | "base"> {
  policy: Policy;
  revision: string | undefined;
  /** In a satellite: its own entry. */
  own?: Satellite;
  /** In a comparison: the base's policy, if it has a valid one. */
  before?: Policy;
}

export function surroundingsOf(
  directory: string,
  worktree: Worktree | undefined,
  stores: StorePool,
  context: Context,
): Surroundings {
  return { directory, worktree, stores, context, trust: trustFor(directory, context, undefined, worktree) };
}

/** `meanwhile` is work to do while git reads the checkout. */
export async function startRun(
  options: StartOptions,
  where: Surroundings,
  meanwhile: () => Promise<unknown>,
): Promise<Start> {
  const { context, worktree } = where;
  const { job } = context;
  const { frozen } = options;
  const pulled = await pull(where, frozen);
  if (pulled) {
    // A change under review could point the repo at any policy.
    const dryRun = options.dryRun === true || options.base !== undefined || job?.pullRequest !== undefined;
    return { policy: pulled.policy, revision: pulled.revision, own: pulled.satellite, dryRun };
  }

  const ofJob = options.dryRun && options.base === undefined;
  const compared = ofJob ? await baseOfChange(where) : options.base;
  const finding = compared === undefined ? undefined : findBase(where, compared);
  const checkout = readCheckout(where.directory, worktree);
  // A failure shows where its result is needed, and by then no git is left running.
  await Promise.allSettled([finding, checkout, where.trust.access(), meanwhile()]);
  const base = await finding;
  let before = base && (await openBasePolicy(where, base.tree, job?.defaultBranch));
  const untrusted = job?.pullRequest !== undefined;
  const { policy, unfit } = await openWorkingPolicy(where, await checkout, {
    frozen,
    untrusted,
    base: () => before?.sources,
  });
  const start = { policy, revision: worktree?.head };
  const absent = ofJob && whyChangeIsAbsent(where, (await checkout).uncommitted);
  if (absent) {
    context.warn(absent);
    return { ...start, dryRun: true, reason: absent.message };
  }
  if (base) {
    if (before && before.policy.ref !== policy.ref) before = await openBasePolicy(where, base.tree, policy.ref);
    warnOfRemovals(before?.policy, policy, where);
    return { ...start, dryRun: true, base: base.id, before: before?.policy };
  }

  const problem = options.dryRun || options.force ? undefined : await unfit();
  if (!problem) return { ...start, dryRun: options.dryRun ?? false };
  const message = `${problem.message} This run only previews.`;
  context.warn({ message, hint: `${problem.hint} --force writes all the same.` });
  return { ...start, dryRun: true, reason: problem.message };
}

/** The policy that the repo points at, if it is a satellite. */
async function pull({ directory, trust, context }: Surroundings, frozen: boolean | undefined) {
  const { tree } = repoPlace(directory);
  const files = await runWithLoads(() => [MANAGED_FILE, CONFIG_FILE].map((file) => readConfigFile(tree, file)));
  return (
    pointerIn(...files) && (await import("../directory/satellite.js")).pullPolicy(directory, trust, { frozen }, context)
  );
}

function warnOfRemovals(before: Policy | undefined, after: Policy, { context }: Surroundings): void {
  const kept = new Set(after.satellites.map(repoOf));
  for (const satellite of before?.satellites ?? []) {
    if (kept.has(repoOf(satellite)) || (satellite.settings.leave && !isPaused(satellite))) continue;
    context.warn({
      message: `${satellite.anchor.location} is removed from the catalog, but keeps its managed file and its state.`,
      hint: 'Set "leave: true" on its entry first, and remove the entry once that pull request is merged.',
    });
  }
}
