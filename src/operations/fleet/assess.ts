import type { FirstCommitDate } from "../../core/config/project-facts.js";
import { attempt, ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { type Assignment, desiredStateOf, refuseSecrets } from "../../core/fleet/desired-state.js";
import { reachOf } from "../../core/fleet/reach.js";
import { memoize } from "../../core/memo.js";
import type { Tree } from "../../core/tree.js";
import type { FleetRun } from "./run.js";

/**
 * A repo's desired state, and `reach`: in a run with `--base`, what the policy's change does to it. `offered` is the
 * `now` of an earlier pull request. May throw a `Need`.
 */
export function assess(run: FleetRun, satellite: Satellite, repo: Tree, since: FirstCommitDate, offered?: string) {
  const now = offered === undefined || Number.isNaN(Date.parse(offered)) ? run.now : new Date(offered);
  const desired = desiredStateOf({ policy: run.policy, revision: run.revision, satellite }, repo, since, now);
  refuseSecrets(desired);
  const before = run.atBase(satellite);
  // `reach` runs again after each `Need`. Plans are cached by desired state, so that object must stay the same.
  const earlier = memoize((assignment: Assignment) => desiredStateOf(assignment, repo, since, now));
  const reach = () => {
    if (run.base === undefined) return undefined;
    const known = before && attempt(() => reachOf(earlier(before), desired, repo));
    // If the base policy fails for this repo, compare as if it did not govern the repo.
    return before && !(known instanceof ReconcileError) ? known : reachOf(undefined, desired, repo);
  };
  return { desired, reach };
}
