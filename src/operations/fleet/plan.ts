import { fetchFirstCommitDate } from "../../adapters/git/fetch.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { CONFIG_FILE } from "../../core/config/load.js";
import { textAt } from "../../core/data/node.js";
import { orNothing } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { deliveryOf, policyId } from "../../core/fleet/delivery.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import type { Presentation } from "../../core/fleet/group-proposal.js";
import { type Group, groupsOf } from "../../core/fleet/groups.js";
import { planRepo } from "../../core/fleet/repo-plan.js";
import type { Waits } from "../../core/fleet/waves.js";
import { layersOf } from "../../core/layers/compose/compose.js";
import { gather, onDemand, runWithLoads } from "../../core/need.js";
import { entryAt } from "../../core/tree.js";
import { readAnswers, STATE_FILES } from "../../core/update/state.js";
import { pullRequestBody } from "../../report/pull-request.js";
import { fetchRepo } from "../pull-request/fetch.js";
import { assess, offeredNow } from "./assess.js";
import type { SatelliteCheck } from "./check.js";
import { loadStateEdits } from "./history.js";
import type { FleetRun } from "./run.js";

const FIRST_READS = [CONFIG_FILE, ...STATE_FILES];

/** The plan stage: fetches a satellite and decides what to deliver. It writes nothing. `undefined` for an empty repo. */
export async function planDelivery(
  run: FleetRun,
  satellite: Satellite,
  { forge, survey, branches: names }: SatelliteCheck,
  waits: Waits | undefined,
  store: ObjectStore,
) {
  const { settings } = groupsOf(satellite).main;
  const repo = await fetchRepo(store, forge, survey, names, settings.base);
  if (!repo) return undefined;
  const { base, baseName, branches } = repo;
  // The plan reads these one after another, and each would otherwise be a fetch of its own.
  await runWithLoads(() => gather(FIRST_READS, (path) => orNothing(() => entryAt(base.tree, path)?.bytes)));

  const since = onDemand(() => fetchFirstCommitDate(forge.remote, run.context.env));
  const { desired, reach } = await runWithLoads(() => {
    const tip = branches.get(settings.branch)?.commits?.tip;
    const pushed = orNothing(() => tip && textAt(readAnswers(tip.tree).get("now")));
    return assess(run, satellite, base.tree, since, pushed ?? offeredNow(survey));
  });
  const stateEdits = forge.api && !settings.direct ? () => [] : onDemand(() => loadStateEdits(repo, store));
  const input = { desired, base, baseName, branches, waits, stateEdits, history: run.history };
  const plan = await runWithLoads(() => planRepo({ ...input, present: (group) => presentation(desired, group) }));
  return { repo, desired, plan, reach: await runWithLoads(reach) };
}

/** A pull request's settings and text. May throw a `Need`. */
function presentation({ policy, satellite, satelliteConfig, composition }: DesiredState, group: Group): Presentation {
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
    delivery: deliveryOf(satellite, group, satelliteConfig.facts),
    now: textAt(composition.answers.get("now")),
    policy: policyId(policy),
    at: satellite.anchor.location,
    describe: (plan, limit) => pullRequestBody(origin, plan, limit),
  };
}
