import { fetchFirstCommitDate } from "../../adapters/git/fetch.js";
import { RemoteRepo } from "../../adapters/git/repo.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { PRESET_CACHE } from "../../core/config/preset-cache.js";
import { textAt } from "../../core/data/node.js";
import { orNothing } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { groupsOf } from "../../core/fleet/catalog/groups.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import type { Offer } from "../../core/fleet/offers.js";
import { WOULD_RUN } from "../../core/fleet/refresh/refresh.js";
import { planRepo, type RepoInput, type RepoPlan } from "../../core/fleet/repo-plan.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import { gather, onDemand, runWithLoads } from "../../core/need.js";
import { CONFIG_FILE } from "../../core/paths.js";
import { entryAt, subtree, walk } from "../../core/tree.js";
import { STATE_FILES } from "../../core/update/state/state.js";
import { readAnswers } from "../../core/update/state/state-files.js";
import { fetchRepo, type RepoSnapshot } from "../pull-request/fetch.js";
import { offeredNow } from "../pull-request/surveyed.js";
import { assess } from "./assess.js";
import type { SatelliteCheck } from "./check.js";
import { needFetch } from "./forge-file-tree.js";
import { presenter } from "./presentation.js";
import type { FleetRun } from "./run.js";
import { loadStateEdits } from "./state-edits.js";

export const FIRST_READS = [CONFIG_FILE, ".gitattributes", ...STATE_FILES];

export interface PlanTask extends Partial<Pick<RepoInput, "waits">> {
  run: FleetRun;
  satellite: Satellite;
  check: SatelliteCheck;
}

export interface PlannedRepo<Repo = RepoSnapshot> extends Pick<SatelliteReport, "reach"> {
  repo: Repo;
  desired: DesiredState;
  plan: RepoPlan;
}

type IsDelivered = (offer: Offer) => boolean;

/**
 * The plan stage: fetches a satellite and decides what to deliver. It writes nothing to the repo, and runs `refresh`
 * commands only for an offer that `isDelivered`. `undefined` for an empty repo.
 */
export async function planFetched(task: PlanTask, store: ObjectStore, isDelivered: IsDelivered) {
  const { forge, survey, branches, files } = task.check;
  const { base, direct } = groupsOf(task.satellite).main.settings;
  const repo = await fetchRepo(new RemoteRepo(store, forge, files.blob), forge, survey, branches, base);
  if (!repo) return undefined;
  const fromHistory = onDemand(() => loadStateEdits(repo, store));
  return planOn(task, repo, (isInDoubt) => (forge.api && !direct && !isInDoubt ? [] : fromHistory()), isDelivered);
}

/** The plan stage for a repo that is read from the forge's listings. Throws `NeedsFetch` where those are not enough. */
export function planListed(task: PlanTask, repo: RepoSnapshot): Promise<PlannedRepo> {
  const stateEdits = (isInDoubt: boolean) => (isInDoubt ? needFetch() : []);
  return planOn(task, repo, stateEdits, () => false);
}

async function planOn<Repo extends RepoSnapshot>(
  { run, satellite, check: { forge, survey }, waits }: PlanTask,
  repo: Repo,
  stateEdits: RepoInput["stateEdits"],
  isDelivered: IsDelivered,
): Promise<PlannedRepo<Repo>> {
  const { settings } = groupsOf(satellite).main;
  const { base, baseName, branches } = repo;
  // Load these in one batch. The plan reads them one by one, so each would cost a fetch and a restart of the plan.
  const reads = FIRST_READS.map((path) => () => entryAt(base.tree, path)?.bytes);
  const readCache = () => walk(subtree(base.tree, PRESET_CACHE));
  await runWithLoads(() => gather([...reads, readCache], orNothing<unknown>));

  const since = onDemand(() => fetchFirstCommitDate(forge.remote, run.context.env));
  const { desired, reach } = await runWithLoads(() => {
    const tip = branches.get(settings.branch)?.commits?.tip;
    const pushed = orNothing(() => tip && textAt(readAnswers(tip.tree).get("now")));
    return assess(run, satellite, base.tree, since, pushed ?? offeredNow(survey));
  });
  const commands = run.refresher?.(satellite);
  const commandsFor = (offer: Offer) => commands?.(isDelivered(offer)) ?? (() => WOULD_RUN);
  const input = { commandsFor, desired, base, baseName, branches, waits, stateEdits, history: run.history };
  const plan = await runWithLoads(() => planRepo({ ...input, present: presenter(run, desired, survey) }));
  return { repo, desired, plan, reach: await runWithLoads(reach) };
}
