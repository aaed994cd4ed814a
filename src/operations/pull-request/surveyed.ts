import type { BranchPulls, Survey } from "../../adapters/forges/forge.js";
import { readMark } from "../../core/pull-request/marks.js";
import type { PullRequest } from "../../core/pull-request/proposal.js";

/** The pull requests of one of the branches that the survey asked about. */
export function pullsFrom(survey: Survey, branch: string): BranchPulls {
  return survey.others?.get(branch) ?? survey;
}

/** The pull requests of all our branches that are in one of `states`, in that order. */
export function pullsIn(survey: Survey, ...states: Array<"open" | "closed" | "merged">): PullRequest[] {
  const branches = [survey, ...(survey.others?.values() ?? [])];
  return states.flatMap((state) => branches.flatMap((each) => each[state] ?? []));
}

export const allPulls = (survey: Survey) => pullsIn(survey, "open", "closed", "merged");

/** The value of `now` with which the last offered change was rendered. Reusing it gives the same change the same id. */
export function offeredNow(survey: Survey): string | undefined {
  return allPulls(survey)
    .map(({ body }) => (/[:&]now=/.test(body) ? readMark(body)?.now : undefined))
    .find(Boolean);
}

/** Whether the repo has closed a pull request of ours, or has merged a later one that records such a decline. */
export function hasDeclines(survey: Survey): boolean {
  const recordsDecline = ({ body }: PullRequest) => readMark(body)?.lists?.declined.size;
  return pullsIn(survey, "closed").length > 0 || pullsIn(survey, "merged").some(recordsDecline);
}
