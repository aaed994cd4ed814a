import { ReconcileError } from "../../core/errors.js";
import { runWithLoads } from "../../core/need.js";
import { asFastForward } from "../../core/pull-request/fast-forward.js";
import type { NewRevision } from "../../core/pull-request/lifecycle.js";
import type { Proposal, PullRequestBranch } from "../../core/pull-request/proposal.js";
import type { Context } from "../context.js";
import { makeCommit } from "./commit.js";
import type { FetchedRepo } from "./fetch.js";

const isRefusal = (error: unknown): error is ReconcileError =>
  error instanceof ReconcileError && error.code === "denied";

/** Commits `revision` and moves our branch there, and gives the commit's id. */
export async function pushBranch(
  repo: FetchedRepo,
  { name, commits }: PullRequestBranch,
  revision: NewRevision,
  proposal: Proposal,
  context: Context,
): Promise<string> {
  const push = async (revision: NewRevision) => {
    const commit = await makeCommit(repo, revision, proposal, context);
    await repo.git.push(`refs/heads/${name}`, commit, commits?.tip.id);
    return commit;
  };
  try {
    return await push(revision);
  } catch (error) {
    // Servers and hooks word a refused force push in many ways, so any refusal is retried as a fast-forward.
    const onTop = commits && isRefusal(error) && (await runWithLoads(() => asFastForward(revision, commits)));
    if (!onTop) throw error;
    return push(onTop);
  }
}

/** If the remote forbids the deletion, the branch stays, and the next change is committed on top of it. */
export async function deleteBranch(repo: FetchedRepo, { name, commits }: PullRequestBranch, context: Context) {
  if (!commits) return;
  try {
    await repo.git.push(`refs/heads/${name}`, undefined, commits.tip.id);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    // With no pull request to close, nothing else would say that the change is withdrawn.
    if (repo.forge.api || commits.isMerged) return;
    const hint = `Do not merge "${name}": the repo no longer needs that change.`;
    context.warn({ message: error.problems[0]?.message ?? error.message, hint });
  }
}
