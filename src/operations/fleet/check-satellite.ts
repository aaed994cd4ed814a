import type { Survey } from "../../adapters/forges/forge.js";
import type { FirstCommitDate } from "../../core/config/project-facts.js";
import { attempt, ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { pullRequestSettings } from "../../core/fleet/delivery.js";
import { refuseSecrets, type Wanted, wantedOf } from "../../core/fleet/desired-state.js";
import { changeId, isCurrent } from "../../core/fleet/plan.js";
import { withoutOwnSource } from "../../core/fleet/privacy.js";
import { reachOf } from "../../core/fleet/reach.js";
import type { Reach, SatelliteReport } from "../../core/fleet/report.js";
import { remember } from "../../core/memo.js";
import { runWithLoads } from "../../core/need.js";
import { readMark } from "../../core/pull-request/marks.js";
import type { Tree } from "../../core/tree.js";
import { readLock } from "../../core/update/state.js";
import { pathsToCheck } from "../../core/update/up-to-date.js";
import { NeedsFetch, needFetch, type Paths, Surveyed, USUAL_PATHS } from "./forge-file-tree.js";
import type { FleetRun } from "./run.js";

/** What the forge alone can tell of a satellite. */
export interface Glance {
  surveyed: Surveyed;
  /** Present if that settles it, with no fetch. */
  result?: Partial<SatelliteReport>;
}

/** The policy's wishes for a repo and, in a comparison, their reach. May throw a `Need`. */
export function assess(run: FleetRun, satellite: Satellite, repo: Tree, since: FirstCommitDate, offered?: string) {
  const now = offered === undefined || Number.isNaN(Date.parse(offered)) ? run.now : new Date(offered);
  const wanted = wantedOf({ policy: run.policy, revision: run.revision, satellite }, repo, since, now);
  refuseSecrets(wanted);
  const presets = wanted.governed.config.presets.filter(({ failure }) => failure);
  run.fallbacks.push(
    ...presets.map((each) => (run.isPublic ? withoutOwnSource(each, satellite.anchor.location) : each)),
  );
  const reach = (): Reach | undefined => {
    if (!run.counterpart) return undefined;
    const counterpart = run.counterpart(satellite);
    const known = counterpart && attempt(() => reachOf(wantedOf(counterpart, repo, since, now), wanted, repo));
    // Where the base failed, it gave the repo nothing.
    return counterpart && !(known instanceof ReconcileError) ? known : reachOf(undefined, wanted, repo);
  };
  return { wanted, reach };
}

/** The `now` of the last change that was offered, so that the same change has the same id. */
export function offeredNow(survey: Survey): string | undefined {
  // One that we closed ourselves has no mark.
  return [survey.open, ...survey.closed].map((each) => each && readMark(each.body)?.now).find(Boolean);
}

export async function glanceAt(run: FleetRun, satellite: Satellite, paths: Paths = USUAL_PATHS): Promise<Glance> {
  const { branch, base } = pullRequestSettings(satellite);
  const forge = await run.access.repo(satellite.forge, satellite.anchor.location, satellite.org);
  const request = { branch, base, ...paths };
  const survey = await forge.survey(request);
  const surveyed = new Surveyed(forge, survey, request);
  if (survey.movedTo !== undefined) {
    const message = `${satellite.anchor.location} is now ${survey.movedTo}.`;
    run.context.warn({ ...satellite.node.at, message, hint: "Update its entry." });
  }
  if (survey.archived) return { surveyed, result: { status: "skipped", reason: "The repo is archived." } };
  if (!forge.api || survey.open || survey.empty) return { surveyed };

  const read = (): Glance["result"] => {
    const { tree } = surveyed;
    const { wanted, reach } = assess(run, satellite, tree, needFetch, offeredNow(survey));
    surveyed.require(pathsOf(wanted, tree));
    if (isCurrent(wanted, tree)) return { status: "in-sync", reach: reach() };
    const declined = survey.closed.find(({ body }) => readMark(body)?.change === changeId(wanted));
    return declined && !run.counterpart ? { status: "declined", url: declined.url } : undefined;
  };
  try {
    return { surveyed, result: await runWithLoads(read) };
  } catch (thrown) {
    // The visit meets any fault in the repo's own files again, with all of them at hand.
    if (thrown instanceof NeedsFetch || (thrown instanceof ReconcileError && thrown.isBadInput)) return { surveyed };
    throw thrown;
  }
}

function pathsOf({ composition, isExcluded, governed }: Wanted, tree: Tree): Paths {
  const { ids, texts } = pathsToCheck(readLock(tree), composition, isExcluded);
  return { texts, ids: [...ids, ...governed.requiredCache.keys()] };
}

/**
 * Glances at every satellite once. One repo of each template goes ahead to find out which files that template
 * reads, so that the rest can ask for them all in one batched request.
 */
export function glancer(run: FleetRun): (satellite: Satellite) => Promise<Glance> {
  const glances = new Map<Satellite, Promise<Glance>>();
  const scouts = new Map<string, Promise<Paths>>();
  const start = (satellite: Satellite) => {
    const template = JSON.stringify([satellite.stack.id, satellite.settings.mixins]);
    const scout = scouts.get(template);
    if (scout) return scout.then((paths) => glanceAt(run, satellite, paths));
    const glance = glanceAt(run, satellite);
    scouts.set(
      template,
      glance.then(
        ({ surveyed }) => surveyed.paths,
        () => USUAL_PATHS,
      ),
    );
    return glance;
  };
  return (satellite) => remember(glances, satellite, () => start(satellite));
}
