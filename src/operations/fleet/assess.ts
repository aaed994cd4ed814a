import type { Survey } from "../../adapters/forges/forge.js";
import type { FirstCommitDate } from "../../core/config/project-facts.js";
import { attempt, ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { type Assignment, desiredStateOf, refuseSecrets } from "../../core/fleet/desired-state.js";
import { reachOf } from "../../core/fleet/reach.js";
import { memoize } from "../../core/memo.js";
import { readMark } from "../../core/pull-request/marks.js";
import type { PullRequest } from "../../core/pull-request/proposal.js";
import type { Tree } from "../../core/tree.js";
import type { FleetRun } from "./run.js";

/** A repo's desired state and, in a comparison, how the base policy's differs. May throw a `Need`. */
export function assess(run: FleetRun, satellite: Satellite, repo: Tree, since: FirstCommitDate, offered?: string) {
  const now = offered === undefined || Number.isNaN(Date.parse(offered)) ? run.now : new Date(offered);
  const desired = desiredStateOf({ policy: run.policy, revision: run.revision, satellite }, repo, since, now);
  refuseSecrets(desired);
  const before = run.atBase(satellite);
  // `reach` starts again after each `Need`, and plans are kept by desired state.
  const earlier = memoize((assignment: Assignment) => desiredStateOf(assignment, repo, since, now));
  const reach = () => {
    if (run.base === undefined) return undefined;
    const known = before && attempt(() => reachOf(earlier(before), desired, repo));
    // Where the base failed, it gave the repo nothing.
    return before && !(known instanceof ReconcileError) ? known : reachOf(undefined, desired, repo);
  };
  return { desired, reach };
}

/** The pull requests of all our branches, open ones first. */
export function pullsOf(survey: Survey): Record<"open" | "closed" | "merged", PullRequest[]> {
  const branches = [survey, ...(survey.others?.values() ?? [])];
  const all = (state: "open" | "closed" | "merged") => branches.flatMap((each) => each[state] ?? []);
  return { open: all("open"), closed: all("closed"), merged: all("merged") };
}

/** The `now` of the last change that was offered, so that the same change has the same id. */
export function offeredNow(survey: Survey): string | undefined {
  const pulls = Object.values(pullsOf(survey)).flat();
  return pulls.map(({ body }) => (/[:&]now=/.test(body) ? readMark(body)?.now : undefined)).find(Boolean);
}

/** Whether the repo has closed a pull request of ours, or a later one that it merged records such a decline. */
export function hasDeclines(survey: Survey): boolean {
  const { closed, merged } = pullsOf(survey);
  return closed.length > 0 || merged.some(({ body }) => readMark(body)?.lists?.declined.size);
}
