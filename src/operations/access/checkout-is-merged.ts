import type { Worktree } from "../../adapters/git/worktree.js";
import { ignoreFailure } from "../../core/errors.js";
import type { Job } from "../context.js";
import type { GitSources } from "./git-sources.js";
import { ownUrl } from "./job-checkout.js";

/** The commit that `prefix + name` points at now. `undefined` if the repo is unreachable or has no such ref. */
export async function tipOf(
  git: GitSources,
  url: string | undefined,
  name: string | undefined,
  prefix = "refs/heads/",
) {
  if (url === undefined || name === undefined) return undefined;
  return (await git.resolve(url, prefix + name).catch(ignoreFailure))?.revision;
}

/**
 * The reason why a job may not write from its checkout, if there is one. A job's steps can check out anything, without
 * history, and a rerun has an old commit. So this asks the remote: the checkout must be the tip of the job's branch or
 * of the default branch, or the commit of the job's tag.
 */
export async function whyNotMerged(worktree: Worktree | undefined, job: Job, git: GitSources) {
  if (job.pullRequest) return "This change is under review.";
  if (!worktree) return job.mayHoldFork ? "The checkout has no git history to show where it is from." : undefined;
  const { head } = worktree;
  if (job.branch === undefined && head === (job.commit ?? head)) return undefined;

  // A workflow may publish from another repo that it checked out, unless that repo could be anyone's fork.
  const url = await (job.mayHoldFork ? ownUrl(worktree, job) : worktree.originUrl());
  const [ofJob, ofDefault] = await Promise.all([job.branch, job.defaultBranch].map((each) => tipOf(git, url, each)));
  const remembered = () => worktree.ask("rev-parse", "--verify", `refs/remotes/origin/${job.branch}`);
  const tip = ofJob ?? job.commit ?? (await remembered());
  return [tip, ofDefault].includes(head)
    ? undefined
    : `This commit is not the tip of ${job.branch ?? job.defaultBranch}.`;
}
