import { fetchFirstCommitDate } from "../../adapters/git/fetch.js";
import { RemoteRepo } from "../../adapters/git/repo.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { PRESET_CACHE } from "../../core/config/preset-store.js";
import { textAt } from "../../core/data/node.js";
import { orNothing } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { groupsOf } from "../../core/fleet/catalog/groups.js";
import type { Offer } from "../../core/fleet/offers.js";
import { WOULD_RUN } from "../../core/fleet/refresh/refresh.js";
import { planRepo, type RepoInput } from "../../core/fleet/repo-plan.js";
import type { Waits } from "../../core/fleet/waves.js";
import { gather, onDemand, runWithLoads } from "../../core/need.js";
import { CONFIG_FILE } from "../../core/paths.js";
import { entryAt, subtree, walk } from "../../core/tree.js";
import { readAnswers, STATE_FILES } from "../../core/update/state/state.js";
import { fetchRepo, type RepoSnapshot } from "../pull-request/fetch.js";
import { assess, offeredNow } from "./assess.js";
import type { SatelliteCheck } from "./check.js";
import { NeedsFetch, needFetch } from "./forge-file-tree.js";
import { presenter } from "./presentation.js";
import type { FleetRun } from "./run.js";
import { loadStateEdits } from "./state-edits.js";

export const FIRST_READS = [CONFIG_FILE, ".gitattributes", ...STATE_FILES];

/** The plan stage: fetches a satellite and decides what to deliver. It writes nothing there, and runs commands only for what `isDelivered`. `undefined` for an empty repo. */
export async function planFetched(
  run: FleetRun,
  satellite: Satellite,
  check: SatelliteCheck,
  waits: Waits | undefined,
  store: ObjectStore,
  isDelivered: (offer: Offer) => boolean,
) {
  const { forge, survey, branches, files } = check;
  const { settings } = groupsOf(satellite).main;
  const repo = await fetchRepo(new RemoteRepo(store, forge, files.blob), forge, survey, branches, settings.base);
  if (!repo) return undefined;
  const fromHistory = onDemand(() => loadStateEdits(repo));
  const stateEdits = (isInDoubt: boolean) => (forge.api && !settings.direct && !isInDoubt ? [] : fromHistory());
  return planOn(repo, run, satellite, check, { waits, stateEdits, isDelivered });
}

/** The same from the forge's listings, for a run that writes nothing. Throws `NeedsFetch` where those do not do. */
export async function planListed(
  run: FleetRun,
  satellite: Satellite,
  check: SatelliteCheck,
  waits: Waits | undefined,
  open: (base: string) => Promise<RepoSnapshot | undefined>,
) {
  const { base = check.survey.defaultBranch, direct } = groupsOf(satellite).main.settings;
  // A revert of a direct commit shows only in the history.
  const repo = base !== undefined && !direct && (await open(base));
  if (!repo) throw new NeedsFetch();
  const stateEdits = (isInDoubt: boolean) => (isInDoubt ? needFetch() : []);
  return planOn(repo, run, satellite, check, { waits, stateEdits, isDelivered: () => false });
}

async function planOn<Repo extends RepoSnapshot>(
  repo: Repo,
  run: FleetRun,
  satellite: Satellite,
  { forge, survey }: SatelliteCheck,
  { waits, stateEdits, isDelivered }: Pick<RepoInput, "waits" | "stateEdits"> & { isDelivered(offer: Offer): boolean },
) {
  const { settings } = groupsOf(satellite).main;
  const { base, baseName, branches } = repo;
  // The plan reads these one after another. Each would otherwise be a fetch of its own, and start the plan again.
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
