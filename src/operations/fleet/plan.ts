import { fetchFirstCommitDate } from "../../adapters/git/fetch.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { CONFIG_FILE } from "../../core/config/load.js";
import { textAt } from "../../core/data/node.js";
import { orNothing } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { groupsOf } from "../../core/fleet/groups.js";
import type { Offer } from "../../core/fleet/offers.js";
import { WOULD_RUN } from "../../core/fleet/refresh.js";
import { planRepo } from "../../core/fleet/repo-plan.js";
import type { Waits } from "../../core/fleet/waves.js";
import { gather, onDemand, runWithLoads } from "../../core/need.js";
import { entryAt } from "../../core/tree.js";
import { readAnswers, STATE_FILES } from "../../core/update/state.js";
import { fetchRepo } from "../pull-request/fetch.js";
import { assess, offeredNow } from "./assess.js";
import type { SatelliteCheck } from "./check.js";
import { loadStateEdits } from "./history.js";
import { presenter } from "./presentation.js";
import type { FleetRun } from "./run.js";

const FIRST_READS = [CONFIG_FILE, ...STATE_FILES];

/** The plan stage: fetches a satellite and decides what to deliver. It writes nothing there, and runs commands only for what `isDelivered`. `undefined` for an empty repo. */
export async function planDelivery(
  run: FleetRun,
  satellite: Satellite,
  { forge, survey, branches: names }: SatelliteCheck,
  waits: Waits | undefined,
  store: ObjectStore,
  isDelivered: (offer: Offer) => boolean = () => false,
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
  const commands = run.refresher?.(satellite);
  const commandsFor = (offer: Offer) => commands?.(isDelivered(offer)) ?? (() => WOULD_RUN);
  const input = { commandsFor, desired, base, baseName, branches, waits, stateEdits, history: run.history };
  const plan = await runWithLoads(() => planRepo({ ...input, present: presenter(run, desired, survey) }));
  return { repo, desired, plan, reach: await runWithLoads(reach) };
}
