import type { ForgeRepo, Survey } from "../../adapters/forges/forge.js";
import { ReconcileError } from "../../core/errors.js";
import { repoOf, type Satellite } from "../../core/fleet/catalog/catalog.js";
import { isMorePublic } from "../../core/fleet/catalog/discover.js";
import { branchesOf, groupsOf } from "../../core/fleet/catalog/groups.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import { changeId, isCurrent } from "../../core/fleet/plan.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import { memoize } from "../../core/memo.js";
import { runWithLoads } from "../../core/need.js";
import { readMark } from "../../core/pull-request/marks.js";
import { readSummary } from "../../core/update/state/state.js";
import { pathsToCheck } from "../../core/update/up-to-date.js";
import { visibilityOf } from "../access/visibility.js";
import { allPulls, offeredNow, pullsIn } from "../pull-request/surveyed.js";
import { assess } from "./assess.js";
import { ForgeFileTree, NeedsFetch, needFetch, type SurveyPaths, USUAL_PATHS } from "./forge-file-tree.js";
import type { FleetRun } from "./run.js";

/** What the forge alone can tell of a satellite. */
export interface SatelliteCheck {
  forge: ForgeRepo;
  survey: Survey;
  /** Our branches there, including any left over from earlier settings. */
  branches: string[];
  files: ForgeFileTree;
  /** The repo's row, if the check was enough to settle it. */
  result?: Partial<SatelliteReport>;
  desired?: DesiredState;
}

/** The check stage. It neither fetches nor writes. */
export async function checkSatellite(run: FleetRun, satellite: Satellite, paths = USUAL_PATHS) {
  return finishCheck(run, satellite, await startCheck(run, satellite, paths));
}

/**
 * Checks each satellite once. The first repo of a template finds out which files that template reads, so that the
 * rest can ask for them all in one batched request.
 */
export function batchedChecks(run: FleetRun): (satellite: Satellite) => Promise<SatelliteCheck> {
  const pathsByTemplate = new Map<string, Promise<SurveyPaths | undefined>>();
  return memoize(async (satellite) => {
    const template = JSON.stringify([satellite.stack.id, satellite.settings.mixins]);
    const known = pathsByTemplate.get(template);
    if (known) return checkSatellite(run, satellite, await known);
    const first = startCheck(run, satellite, USUAL_PATHS);
    pathsByTemplate.set(
      template,
      first.then(({ files }) => files.paths).catch(() => undefined),
    );
    return finishCheck(run, satellite, await first);
  });
}

/** The part of a check that does not wait for the search for stray pull requests, which may take many requests. */
async function startCheck(run: FleetRun, satellite: Satellite, paths: SurveyPaths): Promise<SatelliteCheck> {
  const forge = await run.access.repo(satellite.forge, satellite.anchor.location, satellite.org);
  void run.strays?.search(satellite.forge, forge);
  return compare(run, satellite, await surveyRepo(forge, satellite, branchesOf(satellite), paths));
}

async function finishCheck(run: FleetRun, satellite: Satellite, started: SatelliteCheck): Promise<SatelliteCheck> {
  const check = await withStrayBranches(run, satellite, started);
  const { movedTo, archived } = check.survey;
  if (movedTo !== undefined) {
    refuseSecondEntry(run, satellite, movedTo);
    const message = `${satellite.anchor.location} is now ${movedTo}.`;
    run.context.warn({ ...satellite.position, message, hint: "Update its entry." });
  }
  if (archived) return { ...check, result: { status: "skipped", reason: "The repo is archived." } };
  await refuseTakenName(run, satellite, check);
  return check;
}

async function surveyRepo(forge: ForgeRepo, satellite: Satellite, branches: string[], paths: SurveyPaths) {
  const [branch = "", ...others] = branches;
  const { main, slots } = groupsOf(satellite);
  const request = { branch, others, base: main.settings.base, ...paths };
  const survey = await forge.survey(request);
  return { forge, survey, branches, files: new ForgeFileTree(forge, survey, request, slots) };
}

/** Checks the repo again if it has open pull requests of ours from branches that the settings no longer name. */
async function withStrayBranches(run: FleetRun, satellite: Satellite, check: SatelliteCheck): Promise<SatelliteCheck> {
  const { forge, survey, branches, files } = check;
  const strays = (await run.strays?.branchesIn(satellite, forge, survey)) ?? [];
  const all = [...new Set([...branches, ...strays])];
  if (all.length === branches.length) return check;
  const again = await surveyRepo(forge, satellite, all, files.paths);
  return compare(run, satellite, { ...again, survey: { ...again.survey, movedTo: survey.movedTo } });
}

/** Adds a result if the forge's answers show that the repo is in sync, or has declined the whole change. */
async function compare(run: FleetRun, satellite: Satellite, check: SatelliteCheck): Promise<SatelliteCheck> {
  const { forge, survey, files } = check;
  if (!forge.api || survey.archived || survey.empty || pullsIn(survey, "open").length > 0) return check;

  const read = (): SatelliteCheck => {
    const { tree } = files;
    const { desired, reach } = assess(run, satellite, tree, needFetch, offeredNow(survey));
    const { ids, texts } = pathsToCheck(readSummary(tree), desired.composition, desired.isExcluded);
    files.require({ texts, ids: [...ids, ...desired.satelliteConfig.requiredCache.keys()] });
    if (isCurrent(desired, tree)) return { ...check, desired, result: { status: "in-sync", reach: reach() } };
    // Only a mark with no list of files has this id. Other declines are found by the plan.
    const declined = survey.closed.find(({ body }) => readMark(body)?.change === changeId(desired));
    if (!declined || run.base !== undefined) return check;
    const result = { status: "declined", branch: null, url: declined.url } as const;
    return { ...check, desired, result: { ...result, pull_requests: [{ group: null, ...result }] } };
  };
  return runWithLoads(read).catch((thrown: unknown) => {
    // A fault in the repo's files comes up again in the plan stage, which can read all of them.
    if (thrown instanceof NeedsFetch || (thrown instanceof ReconcileError && thrown.isBadInput)) return check;
    throw thrown;
  });
}

/**
 * A forge stops redirecting a renamed repo when another repo takes the old name. A first pull request to that other
 * repo would show the template to everyone who can read it.
 */
async function refuseTakenName(run: FleetRun, satellite: Satellite, { forge, survey }: SatelliteCheck): Promise<void> {
  const visibility = visibilityOf(survey);
  const isKnown = survey.movedTo !== undefined || allPulls(survey).length > 0;
  if (!run.strays || isKnown || visibility === "private") return;
  if (!isMorePublic(visibility, await runWithLoads(run.policyVisibility))) return;
  const former = await run.strays.renamedRepo(satellite, forge);
  if (former === undefined) return;
  throw new ReconcileError("refused", {
    ...satellite.position,
    message: `The repo that was ${satellite.anchor.location} is now ${former}, and a more public one has its name.`,
    hint: `Update the entry. To govern the new repo too, keep the entry and list ${former} as well.`,
  });
}

/** Two entries for one repo would undo each other's pull request in every run. The entry with the old name fails. */
function refuseSecondEntry({ policy }: FleetRun, satellite: Satellite, movedTo: string): void {
  const repo = repoOf({ ...satellite, anchor: { ...satellite.anchor, location: movedTo } });
  const other = policy.satellites.find((each) => repoOf(each) === repo);
  if (!other) return;
  const message = `${satellite.anchor.location} is now ${movedTo}, which "${other.stack.id}.${other.id}" governs.`;
  throw new ReconcileError("config", { ...satellite.position, message, hint: "Remove this entry." });
}
