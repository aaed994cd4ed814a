import { RemoteRepo } from "../../../adapters/git/repo.js";
import type { Worktree } from "../../../adapters/git/worktree.js";
import { orNothing, type Problem } from "../../../core/errors.js";
import { onDemand, runWithLoads } from "../../../core/need.js";
import type { PolicyWorkspace } from "../../access/base-policy.js";
import { ownUrl } from "../../access/job-checkout.js";

/**
 * The commit from which the checkout differs by the job's pull request alone. The base that an event names may lack
 * commits that the checkout has, or have some that it lacks, and those would be shown as part of the change.
 */
export async function baseOfChange(workspace: PolicyWorkspace): Promise<string | undefined> {
  const { worktree, context } = workspace;
  const { number, baseCommit, headCommit } = context.job?.pullRequest ?? {};
  if (!worktree || baseCommit === undefined || headCommit === undefined) return baseCommit;
  if (worktree.head === headCommit) return (await forkPoint(workspace, worktree, baseCommit)) ?? baseCommit;

  const [first, second] = (await worktree.headCommit()).parents;
  if (second !== headCommit) return baseCommit;
  // Trust the first parent only if the forge made the merge. Otherwise the pull request's author chose it.
  const fetched = await worktree.commit(`refs/remotes/pull/${number}/merge`);
  return [context.job?.commit, fetched?.id].includes(worktree.head) ? first : baseCommit;
}

/** The merge base of the checkout and `base`. A shallow checkout fetches the history for that. */
async function forkPoint({ context, trust, stores }: PolicyWorkspace, worktree: Worktree, base: string) {
  const known = await worktree.ask("merge-base", "--end-of-options", "HEAD", base);
  const url = await ownUrl(worktree, context.job);
  if (known !== undefined || url === undefined) return known;
  const remote = (await trust.access()).remote(url);
  return stores.use((store) => {
    const repo = new RemoteRepo(store, { remote });
    const history = onDemand(async () => repo.history(await repo.fetchCommit(base), await worktree.headCommit()));
    return runWithLoads(() => orNothing(() => history().divergence().forkPoint?.id));
  });
}

/** The warning for a job that has checked out the base instead of its pull request. */
export function whyChangeIsAbsent(
  { worktree, context: { job } }: PolicyWorkspace,
  uncommitted: readonly string[],
): Problem | undefined {
  if (!worktree || !job?.pullRequest?.runsOnBase || uncommitted.length > 0) return undefined;
  if (![job.commit, job.pullRequest.baseCommit].includes(worktree.head)) return undefined;
  return {
    message: "This pull request is not previewed, because the job's checkout does not hold it.",
    hint: "Run on pull_request in place of pull_request_target. Checking a fork's change out here would put it beside your secrets.",
  };
}
