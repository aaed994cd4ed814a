import { holdsPeopleWork } from "./branch.js";
import { readMark } from "./marks.js";
import type { ChangePlan, PullRequestBranch } from "./proposal.js";
import type { Delivery } from "./settings.js";

/** Whether a change must not reach the base unseen, by auto-merge or by a direct commit. */
export function needsReview(plan: ChangePlan): boolean {
  return plan.conflicts.length > 0 || plan.adoption || Boolean(plan.review?.length);
}

/** What to do about auto-merge on the pull request that delivers `plan`. */
export function decideAutoMerge(delivery: Delivery, plan: ChangePlan, branch: PullRequestBranch, base: string) {
  const isAllowed = delivery.automerge === true && !delivery.draft && !needsReview(plan);
  const wasOn = readMark(branch.open?.body)?.automerge === true;
  // A branch that is not rebuilt takes its old base's commits along to a new base.
  const changesBase = branch.open?.base !== base;
  // A person's commits are theirs to merge, so over those auto-merge may stay on, but is never turned on.
  const turnOn = isAllowed && !holdsPeopleWork(branch.commits);
  const isOn = turnOn || (isAllowed && wasOn && !changesBase);
  return { isAllowed, turnOn, isOn, turnOff: needsReview(plan) || changesBase || (wasOn && !isOn) };
}
