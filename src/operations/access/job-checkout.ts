import { diskTree } from "../../adapters/disk/tree.js";
import type { Worktree } from "../../adapters/git/worktree.js";
import { cloneUrl, repoKey } from "../../core/config/anchor.js";
import { ReconcileError } from "../../core/errors.js";
import { isLocalUrl } from "../../core/git-address.js";
import { runWithLoads } from "../../core/need.js";
import { EMPTY_TREE, subtree, type Tree } from "../../core/tree.js";
import type { Context, Job } from "../context.js";
import { GitSources } from "./git-sources.js";

/**
 * Calls `read` with the tree whose config is trusted. Outside CI that is the directory, which the user chose to run. In
 * CI it is the default branch, since nothing else has been reviewed.
 */
export async function withTrustedTree<T>(
  directory: string,
  context: Context,
  opened: Worktree | undefined,
  read: (tree: Tree) => Promise<T>,
): Promise<T> {
  const { job, env } = context;
  if (!job) return read(diskTree(directory));
  const worktree = opened ?? (await (await import("../../adapters/git/worktree.js")).Worktree.open(directory, env));
  try {
    const tip = job.defaultBranch ? await worktree?.commit(`refs/remotes/origin/${job.defaultBranch}`) : undefined;
    const isFork = await isForksClone(worktree, job);
    const isOnDefault = !job.pullRequest && job.branch === job.defaultBranch;
    if (isOnDefault && !isFork && !(worktree && (await holdsChange(worktree, tip?.id, job)))) {
      return await read(diskTree(directory));
    }
    const root = tip && !isFork ? tip.tree : await defaultBranchTree(worktree, job, context);
    return await read(root ? await runWithLoads(() => subtree(root, worktree?.prefix)) : EMPTY_TREE);
  } finally {
    if (!opened) await worktree?.close();
  }
}

/** The clone URL of the repo that the job runs in. */
export const jobRepoUrl = ({ serverUrl, repository }: Job) => repository && cloneUrl({ url: serverUrl }, repository);

/**
 * The URL from which to fetch what a shallow checkout lacks: a local `origin`, or else the job's repo, which the job's
 * token can read.
 */
export async function ownUrl(worktree: Worktree | undefined, job: Job | undefined): Promise<string | undefined> {
  const origin = job?.pullRequest?.isFork ? undefined : await worktree?.originUrl();
  return origin && isLocalUrl(origin) ? origin : (job && jobRepoUrl(job)) || origin;
}

async function isJobsClone(worktree: Worktree | undefined, job: Job): Promise<boolean> {
  return repoKey((await worktree?.originUrl()) ?? "") === repoKey(jobRepoUrl(job) ?? job.serverUrl);
}

const isElsewhere = (worktree: Worktree | undefined, { commit }: Job) =>
  worktree !== undefined && commit !== undefined && worktree.head !== commit;

/** Whether the checkout is a clone of a fork. Its default branch is then as untrusted as the change. */
async function isForksClone(worktree: Worktree | undefined, job: Job): Promise<boolean> {
  const mayBe = job.pullRequest?.isFork || (job.mayHoldFork && isElsewhere(worktree, job));
  return mayBe === true && !(await isJobsClone(worktree, job));
}

/** Whether a job on the default branch has checked out unmerged commits, as one triggered by a comment may. */
async function holdsChange(worktree: Worktree, tip: string | undefined, job: Job): Promise<boolean> {
  // A shallow checkout of a change has no other branch.
  if (tip === undefined) return isElsewhere(worktree, job) && isJobsClone(worktree, job);
  return tip !== worktree.head && (await worktree.ask("merge-base", "--is-ancestor", "HEAD", tip)) === undefined;
}

async function defaultBranchTree(
  worktree: Worktree | undefined,
  job: Job,
  context: Context,
): Promise<Tree | undefined> {
  const { baseCommit, baseBranch } = job.pullRequest ?? {};
  const base = baseCommit && baseBranch === job.defaultBranch ? await worktree?.commit(baseCommit) : undefined;
  const url = await ownUrl(worktree, job);
  if (base || !url) return base?.tree;
  const { Access } = await import("./access.js");
  const git = new GitSources(context, new Access(context));
  try {
    return await runWithLoads(() => git.open(url, job.defaultBranch && `refs/heads/${job.defaultBranch}`).tree);
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    context.warn({
      message: `No "credentials" of the config count, because the default branch could not be read. ${error.problems[0]?.message}`,
      hint: "Let the job read its own repo, or check it out with all branches.",
    });
    return undefined;
  }
}
