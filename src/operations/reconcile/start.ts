import { repoOf, type Satellite } from "../../core/fleet/catalog.js";
import { isPaused } from "../../core/fleet/delivery.js";
import type { Policy } from "../../core/fleet/policy.js";
import type { FleetReport } from "../../core/fleet/report.js";
import { pullPolicy } from "../directory/governed.js";
import { findBase, openBasePolicy } from "../trust/base.js";
import { openWorkingPolicy, type Surroundings } from "./policy.js";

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

export async function startRun(options: StartOptions, where: Surroundings): Promise<Start> {
  const { context, worktree } = where;
  const { job } = context;
  const { frozen } = options;
  const pulled = await pullPolicy(where.directory, where.trust, { frozen }, context);
  if (pulled) {
    // A change under review could point the repo at any policy.
    const dryRun = options.dryRun === true || options.base !== undefined || job?.pullRequest !== undefined;
    return { policy: pulled.policy, revision: pulled.revision, own: pulled.satellite, dryRun };
  }

  const compared = options.base ?? (options.dryRun ? job?.pullRequest?.baseCommit : undefined);
  const base = compared === undefined ? undefined : await findBase(where, compared);
  let before = base && (await openBasePolicy(where, base.tree, job?.defaultBranch));
  const untrusted = job?.pullRequest !== undefined;
  const { policy, unfit } = await openWorkingPolicy(where, { frozen, untrusted, base: () => before?.sources });
  const start = { policy, revision: worktree?.head };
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
