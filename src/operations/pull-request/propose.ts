import type { ForgeRepo } from "../../adapters/forges/forge.js";
import { RemoteRepo } from "../../adapters/git/repo.js";
import { withStore } from "../../adapters/git/store.js";
import { ReconcileError } from "../../core/errors.js";
import { runWithLoads } from "../../core/need.js";
import { decide, preview } from "../../core/pull-request/lifecycle.js";
import type { Proposal, PullRequestBranch } from "../../core/pull-request/proposal.js";
import type { Context } from "../context.js";
import { deliver } from "./deliver.js";
import { fetchRepo } from "./fetch.js";

/**
 * Offers one change to one repo as one pull request, by the same rules as a fleet run: a repeat pushes nothing, a
 * declined change is not offered again, a person's commits stay, and a change with no writes closes the request.
 */
export async function propose(forge: ForgeRepo, proposal: Proposal, context: Context, dryRun = false) {
  const { branch, base } = proposal.delivery;
  const survey = await forge.survey({ branch, base, texts: [], ids: [] });
  return withStore(context.env, async (store) => {
    const repo = await fetchRepo(new RemoteRepo(store, forge), forge, survey, [branch], base);
    if (!repo) throw new ReconcileError("not-found", { message: `${forge.remote.url} has no commit yet.` });
    const decision = await runWithLoads(() =>
      decide(proposal, repo.base, repo.branches.get(branch) as PullRequestBranch),
    );
    return dryRun ? preview(decision, repo.baseName) : deliver(repo, decision, context);
  });
}
