import type { Worktree } from "../../adapters/git/worktree.js";
import { ignoreFailure } from "../../core/errors.js";
import type { Job } from "../context.js";
import type { GitSources } from "./git-sources.js";
import { ownUrl } from "./trust.js";

/** The commit that `prefix + name` is at now, if its repo can be asked and has it. */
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
 * Why a job may not write from its checkout, if it may not. Its steps can check out anything, at a depth that shows
 * no history, and a rerun has an old commit. So the repo is asked: the checkout must be the tip of the job's branch or
 * of the default one, or the commit of the job's tag.
 */
export async function whyNotMerged(worktree: Worktree | undefined, job: Job, git: GitSources) {
  if (job.pullRequest) return "This change is under review.";
  if (!worktree) return job.mayHoldFork ? "The checkout has no git history to show where it is from." : undefined;
  const { head } = worktree;
  if (job.branch === undefined && head === (job.commit ?? head)) return undefined;

  // A workflow may publish another repo that it checked out, but not when anyone's fork could be that repo.
  const url = await (job.mayHoldFork ? ownUrl(worktree, job) : worktree.originUrl());
  const [ofJob, ofDefault] = await Promise.all([job.branch, job.defaultBranch].map((each) => tipOf(git, url, each)));
  const remembered = () => worktree.ask("rev-parse", "--verify", `refs/remotes/origin/${job.branch}`);
  const tip = ofJob ?? job.commit ?? (await remembered());
  return [tip, ofDefault].includes(head)
    ? undefined
    : `This commit is not the tip of ${job.branch ?? job.defaultBranch}.`;
}
