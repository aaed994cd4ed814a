import { fetchFirstCommitDate } from "../../adapters/git/fetch.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { CONFIG_FILE } from "../../core/config/load.js";
import { textAt } from "../../core/data/node.js";
import { orNothing } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { deliveryOf, pullRequestSettings } from "../../core/fleet/delivery.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import { changeId, isBookkeeping, planCommit } from "../../core/fleet/plan.js";
import { layersOf } from "../../core/layers/compose/compose.js";
import { gather, onDemand, runWithLoads } from "../../core/need.js";
import { decide } from "../../core/pull-request/lifecycle.js";
import type { Proposal } from "../../core/pull-request/proposal.js";
import { entryAt } from "../../core/tree.js";
import { readAnswers, STATE_FILES } from "../../core/update/state.js";
import { pullRequestBody } from "../../report/pull-request.js";
import { fetchRepo } from "../pull-request/fetch.js";
import { assess, offeredNow } from "./assess.js";
import type { SatelliteCheck } from "./check.js";
import type { FleetRun } from "./run.js";

const FIRST_READS = [CONFIG_FILE, ...STATE_FILES];

/** The plan stage: fetches a satellite and decides what to deliver. It writes nothing. `undefined` for an empty repo. */
export async function planDelivery(run: FleetRun, satellite: Satellite, check: SatelliteCheck, store: ObjectStore) {
  const { forge, survey } = check;
  const repo = await fetchRepo(store, forge, survey, pullRequestSettings(satellite));
  if (!repo) return undefined;
  const { base, branch } = repo;
  // The plan reads these one after another, and each would otherwise be a fetch of its own.
  await runWithLoads(() => gather(FIRST_READS, (path) => orNothing(() => entryAt(base.tree, path)?.bytes)));

  const since = onDemand(() => fetchFirstCommitDate(forge.remote, run.context.env));
  const { desired, proposal, reach } = await runWithLoads(() => {
    const pushed = orNothing(() => branch.commits && textAt(readAnswers(branch.commits.tip.tree).get("now")));
    const assessed = assess(run, satellite, base.tree, since, pushed ?? offeredNow(survey));
    return { ...assessed, proposal: proposalOf(assessed.desired) };
  });
  const decision = await runWithLoads(() => decide(proposal, base, branch));
  return { repo, desired, decision, reach: await runWithLoads(reach) };
}

function proposalOf(desired: DesiredState): Proposal {
  const { policy, satellite, satelliteConfig, composition } = desired;
  const origin = {
    policy: { location: policy.anchor.location, url: policy.url },
    stack: satellite.stack.id,
    layersOf: (path: string) => {
      const file = composition.files.get(path);
      return file && layersOf(file);
    },
    isLeaving: satellite.settings.leave ?? false,
  };
  return {
    id: changeId(desired),
    delivery: deliveryOf(satellite, satelliteConfig.facts),
    now: textAt(composition.answers.get("now")),
    plan: (repo) => planCommit(desired, repo),
    describe: (plan, limit) => pullRequestBody(origin, plan, limit),
    isBookkeeping,
  };
}
