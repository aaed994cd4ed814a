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
import { assess, offeredNow, pullsOf } from "./assess.js";
import { ForgeFileTree, NeedsFetch, needFetch, type SurveyPaths, USUAL_PATHS } from "./forge-file-tree.js";
import type { FleetRun } from "./run.js";

/** What the forge alone can tell of a satellite. */
export interface SatelliteCheck {
  forge: ForgeRepo;
  survey: Survey;
  /** Our branches there, with any that is left over from other settings. */
  branches: string[];
  files: ForgeFileTree;
  /** Present if no fetch is needed. */
  result?: Partial<SatelliteReport>;
  desired?: DesiredState;
}

/** The check stage. It neither fetches nor writes. */
export async function checkSatellite(
  run: FleetRun,
  satellite: Satellite,
  paths = USUAL_PATHS,
): Promise<SatelliteCheck> {
  const { base } = groupsOf(satellite).main.settings;
  const [branch = "", ...others] = branchesOf(satellite);
  const forge = await run.access.repo(satellite.forge, satellite.anchor.location, satellite.org);
  const search = run.strays?.search(satellite.forge, forge);
  const request = { branch, others, base, ...paths };
  let survey = await forge.survey(request);
  const found = (await search)?.get((survey.movedTo ?? satellite.anchor.location).toLowerCase());
  const strays = (await run.strays?.branchesBeyond(survey, found))?.filter(
    (name) => name !== branch && !others.includes(name),
  );
  if (strays?.length) {
    others.push(...new Set(strays));
    survey = { ...(await forge.survey(request)), movedTo: survey.movedTo };
  }
  const files = new ForgeFileTree(forge, survey, request);
  const check = { forge, survey, branches: [branch, ...others], files };
  if (survey.movedTo !== undefined) {
    refuseSecondEntry(run, satellite, survey.movedTo);
    const message = `${satellite.anchor.location} is now ${survey.movedTo}.`;
    run.context.warn({ ...satellite.position, message, hint: "Update its entry." });
  }
  if (survey.archived) return { ...check, result: { status: "skipped", reason: "The repo is archived." } };
  await refuseTakenName(run, satellite, check);
  if (!forge.api || pullsOf(survey).open.length > 0 || survey.empty) return check;

  const read = (): SatelliteCheck => {
    const { tree } = files;
    const { desired, reach } = assess(run, satellite, tree, needFetch, offeredNow(survey));
    const { ids, texts } = pathsToCheck(readSummary(tree), desired.composition, desired.isExcluded);
    files.require({ texts, ids: [...ids, ...desired.satelliteConfig.requiredCache.keys()] });
    if (isCurrent(desired, tree)) return { ...check, desired, result: { status: "in-sync", reach: reach() } };
    // Only a mark with no list of files can be known to cover all that the repo lacks.
    const declined = survey.closed.find(({ body }) => readMark(body)?.change === changeId(desired));
    if (!declined || run.base !== undefined) return check;
    const result = { status: "declined", branch: null, url: declined.url } as const;
    return { ...check, desired, result: { ...result, pull_requests: [{ group: null, ...result }] } };
  };
  return runWithLoads(read).catch((thrown: unknown) => {
    // The plan meets any fault in the repo's own files again, with all of them at hand.
    if (thrown instanceof NeedsFetch || (thrown instanceof ReconcileError && thrown.isBadInput)) return check;
    throw thrown;
  });
}

/**
 * A forge stops following a rename when another repo takes the old name. A first pull request there would show the
 * template to all who can read that repo.
 */
async function refuseTakenName(run: FleetRun, satellite: Satellite, { forge, survey }: SatelliteCheck): Promise<void> {
  const visibility = visibilityOf(survey);
  const isKnown = survey.movedTo !== undefined || Object.values(pullsOf(survey)).flat().length > 0;
  if (!run.strays || isKnown || visibility === "private") return;
  if (!isMorePublic(visibility, await runWithLoads(run.policyVisibility))) return;
  const former = await run.strays.formerHolder(satellite, forge);
  if (former === undefined) return;
  throw new ReconcileError("refused", {
    ...satellite.position,
    message: `The repo that was ${satellite.anchor.location} is now ${former}, and a more public one has its name.`,
    hint: `Update the entry. To govern the new repo too, keep the entry and list ${former} as well.`,
  });
}

/** Two entries for one repo would undo each other's pull request in every run. The one with the present name goes on. */
function refuseSecondEntry({ policy }: FleetRun, satellite: Satellite, movedTo: string): void {
  const repo = repoOf({ ...satellite, anchor: { ...satellite.anchor, location: movedTo } });
  const other = policy.satellites.find((each) => repoOf(each) === repo);
  if (!other) return;
  const message = `${satellite.anchor.location} is now ${movedTo}, which "${other.stack.id}.${other.id}" governs.`;
  throw new ReconcileError("config", { ...satellite.position, message, hint: "Remove this entry." });
}

/**
 * Checks each satellite once. The first repo of a template finds out which files that template reads, so that the
 * rest can ask for them all in one batched request.
 */
export function batchedChecks(run: FleetRun): (satellite: Satellite) => Promise<SatelliteCheck> {
  const pathsByTemplate = new Map<string, Promise<SurveyPaths | undefined>>();
  return memoize((satellite) => {
    const template = JSON.stringify([satellite.stack.id, satellite.settings.mixins]);
    const known = pathsByTemplate.get(template);
    if (known) return known.then((paths) => checkSatellite(run, satellite, paths));
    const first = checkSatellite(run, satellite);
    pathsByTemplate.set(
      template,
      first.then(({ files }) => files.paths).catch(() => undefined),
    );
    return first;
  });
}
