import type { ForgeRepo } from "../../adapters/forges/forge.js";
import { ObjectStore } from "../../adapters/git/store.js";
import { ReconcileError } from "../../core/errors.js";
import type { Context } from "../context.js";
import { type Outcome, type Proposal, Target } from "./pull-request-branch.js";

/**
 * Offers one change to one repo as one pull request, by the same rules as a fleet run: a repeat pushes nothing, a
 * declined change is not offered again, a person's commits stay, and a change with no writes closes the request.
 */
export async function propose(
  forge: ForgeRepo,
  proposal: Proposal,
  context: Context,
  dryRun = false,
): Promise<Outcome> {
  const { branch, base } = proposal.delivery;
  const survey = await forge.survey({ branch, base, texts: [], ids: [] });
  const store = new ObjectStore(context.env);
  try {
    const target = await Target.fetch(store, forge, survey, { branch, base });
    if (!target) throw new ReconcileError("not-found", { message: `${forge.remote.url} has no commit yet.` });
    const decision = await target.decide(proposal);
    return dryRun ? target.foresee(proposal, decision) : await target.apply(proposal, decision, context);
  } finally {
    await store.close();
  }
}
