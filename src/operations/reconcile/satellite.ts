import { fetchFirstCommitDate } from "../../adapters/git/fetch.js";
import type { StorePool } from "../../adapters/git/store.js";
import { ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { isCurrent, planSatellite, wantedOf } from "../../core/fleet/plan.js";
import type { Policy } from "../../core/fleet/policy.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import { onDemand, settle } from "../../core/need.js";
import type { UpdatePlan } from "../../core/update/plan.js";
import { pullRequestBody } from "../../report/pull-request.js";
import type { Access } from "../access.js";
import type { Context } from "../context.js";
import { type Proposal, Target } from "../proposal/target.js";

/** What the satellites of one run share. */
export interface FleetRun {
  context: Context;
  policy: Policy;
  revision: string | undefined;
  access: Access;
  stores: StorePool;
  dryRun: boolean;
}

/** One row of the report. A failure is a row too, so that the other satellites go on. */
export async function reconcileSatellite(run: FleetRun, satellite: Satellite): Promise<SatelliteReport> {
  const { id, stack, anchor } = satellite;
  const row = {
    id,
    stack: stack.id,
    at: anchor.location,
    status: "failed",
    branch: null,
    url: null,
    error: null,
  } as const;
  try {
    return { ...row, files: [], ...(await bringInStep(run, satellite)) };
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    return { ...row, error: error.message, files: [], problems: error.problems };
  }
}

async function bringInStep(run: FleetRun, satellite: Satellite): Promise<Partial<SatelliteReport>> {
  const { policy } = run;
  const branch = "stagefreight-reconcile";
  const forge = await run.access.repo(satellite.forge, satellite.anchor.location, satellite.org);
  const survey = await forge.survey({ branch, texts: [], ids: [] });

  return run.stores.use(async (store) => {
    const target = await Target.fetch(store, forge, survey, { branch });
    if (!target) return { status: "skipped" };
    const since = onDemand(() => fetchFirstCommitDate(forge.remote, run.context.env));
    const wanted = await settle(() => wantedOf(policy, satellite, target.base.tree, since));
    const proposal: Proposal = {
      id: wanted.id,
      delivery: { branch, title: "Bring this repo in step with the policy" },
      plan: (tree) =>
        isCurrent(wanted, tree)
          ? { writes: new Map(), files: [], conflicts: [], adoption: false }
          : planSatellite(policy, satellite, wanted, tree, run.revision),
      describe: (plan) => pullRequestBody({ policyUrl: policy.url, changeId: wanted.id, plan: plan as UpdatePlan }),
    };
    const decision = await target.decide(proposal);
    const outcome = run.dryRun
      ? target.foresee(proposal, decision)
      : await target.apply(proposal, decision, run.context);
    return { ...outcome, files: decision.plan.files };
  });
}
