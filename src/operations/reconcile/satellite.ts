import { RemoteRepo } from "../../adapters/git/repo.js";
import type { StorePool } from "../../adapters/git/store.js";
import { ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { changeIdOf, commitMessage, DEFAULT_BRANCH, DEFAULT_TITLE } from "../../core/fleet/change.js";
import { isCurrent, planSatellite, wantedOf } from "../../core/fleet/plan.js";
import type { Policy } from "../../core/fleet/policy.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import { settle } from "../../core/need.js";
import { pullRequestBody } from "../../report/pull-request.js";
import type { Access } from "../access.js";
import type { Context } from "../context.js";

/** What the satellites of one run share. */
export interface FleetRun {
  context: Context;
  policy: Policy;
  revision: string | undefined;
  access: Access;
  stores: StorePool;
  dryRun: boolean;
}

const DEFAULT_AUTHOR = "stagefreight <stagefreight@noreply.invalid>";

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
  const branch = DEFAULT_BRANCH;
  const forge = await run.access.repo(satellite.forge, satellite.anchor.location, satellite.org);
  const survey = await forge.survey({ branch, texts: [], ids: [] });

  return run.stores.use(async (store) => {
    const repo = new RemoteRepo(store, forge.remote);
    const tips = await repo.fetch(survey.defaultBranch ? `refs/heads/${survey.defaultBranch}` : "HEAD", branch);
    const { tree } = tips.base;
    const wanted = await settle(() => wantedOf(policy, satellite, tree));
    if (await settle(() => isCurrent(wanted, tree))) return { status: "in-sync" };

    const plan = await settle(() => planSatellite(policy, satellite, wanted, tree, run.revision));
    const { files } = plan;
    const draft = plan.conflicts.length > 0;
    const pushed = tips.branch && changeIdOf(tips.branch.message);
    if (tips.branch && !pushed) {
      const hint = "Merge or delete that branch.";
      throw new ReconcileError("refused", { message: `${branch} has a commit that is not ours.`, hint });
    }
    const isPushed = pushed === wanted.id;
    if (run.dryRun) {
      const status = draft ? "conflict" : isPushed ? "pending" : "would-update";
      return { status, branch, url: survey.open?.url ?? null, files };
    }

    if (!isPushed) {
      const message = commitMessage(DEFAULT_TITLE, wanted.id);
      const commit = {
        parent: tips.base,
        writes: plan.writes,
        message,
        author: DEFAULT_AUTHOR,
        time: run.context.now(),
      };
      await repo.push(branch, await repo.commit(commit), tips.branch?.id);
    }
    const body = pullRequestBody({ policyUrl: policy.url, changeId: wanted.id, plan });
    const spec = { branch, base: survey.defaultBranch ?? "HEAD", title: DEFAULT_TITLE, body, draft };
    const pullRequest = await forge.api?.ensurePullRequest(survey.open, spec);
    const wasOpen = pullRequest ? survey.open : tips.branch;
    const status = draft ? "conflict" : !wasOpen ? "opened" : isPushed ? "pending" : "updated";
    return { status, branch, url: pullRequest?.url ?? null, files };
  });
}
