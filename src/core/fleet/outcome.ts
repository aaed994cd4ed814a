import { uniqueBy } from "../collections.js";
import { maskSecrets } from "../looks-secret.js";
import { preview } from "../pull-request/lifecycle.js";
import type { FileChange } from "../update/report.js";
import type { RepoPlan } from "./repo-plan.js";
import { type PullRequestReport, type SatelliteReport, URGENCY } from "./report.js";

/** Why a satellite that needs a change does not get it in this run. */
export interface Hold {
  status: "deferred";
  reason: string;
}

/** How one part of a repo's changes stands: a pull request, a direct commit, or files that wait. */
export interface Outcome extends PullRequestReport {
  reason?: string;
  /** Whether the report lists it under `pull_requests`. */
  isListed?: boolean;
  /** For limits: whether its pull request is open already, or would be a new one. */
  request?: "open" | "new";
  limitedAs?: string;
  /** Whether a run that writes must visit the branch. */
  hasWork?: boolean;
}

const NO_PULL_REQUEST = { group: null, branch: null, url: null };

/** The outcomes while nothing has been written. The first are those of the plan's decisions, in their order. */
export function previewOutcomes(plan: RepoPlan, baseName: string | undefined): Outcome[] {
  const outcomes = plan.decisions.map(({ group, decision }): Outcome => {
    const { kind, branch } = decision;
    const result = preview(decision, baseName);
    return {
      ...result,
      reason: [result.reason, decision.plan.remark].filter(Boolean).join(" ") || undefined,
      group: group.name,
      isListed: kind !== "commit" && (result.branch !== null || result.url !== null),
      request: kind !== "propose" ? undefined : branch.isOpen ? "open" : "new",
      limitedAs: group.limitedAs,
      hasWork: kind === "propose" || kind === "commit" || branch.exists,
    };
  });
  for (const { kind, group, url } of uniqueBy(plan.declines, (each) => each.url)) {
    const reason = kind === "reverted" ? "The repo reverted a change." : undefined;
    outcomes.push({ status: "declined", group, branch: null, url, reason, isListed: url !== null });
  }
  if (plan.waiting) outcomes.push({ ...NO_PULL_REQUEST, status: "skipped", reason: plan.waiting });
  if (plan.hasOldConflicts) outcomes.push({ ...NO_PULL_REQUEST, status: "conflict" });
  return outcomes;
}

/** Defers each new pull request whose limit is full. New conflicts wait along with the main one. */
export function withHolds(outcomes: readonly Outcome[], holdOf: (limitedAs: string) => Hold | undefined): Outcome[] {
  return outcomes.map((outcome) => {
    const hold = outcome.request === "new" && holdOf(outcome.limitedAs ?? "");
    return hold ? { ...outcome, ...hold, branch: null, hasWork: false } : outcome;
  });
}

/** A row's own status, branch and address are those of the outcome that most needs a person. */
export function rowOf(outcomes: readonly Outcome[]) {
  const sorted = outcomes.toSorted((a, b) => URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status));
  const first = sorted.find((each) => each.status === sorted[0]?.status && each.isListed) ?? sorted[0];
  const { status = "in-sync", branch = null, url = null } = first ?? {};
  const reason = [...new Set(sorted.flatMap((each) => each.reason ?? []))].join(" ") || undefined;
  const pull_requests = outcomes
    .filter(({ isListed }) => isListed)
    .map(({ group, branch, url, status }) => ({ group, branch, url, status }));
  return { status, branch, url, reason, pull_requests } satisfies Partial<SatelliteReport>;
}

function withoutReplacedSecrets(file: FileChange): FileChange {
  const { path, replaced } = file;
  return replaced ? { ...file, replaced: maskSecrets(replaced, path, [replaced.replace(/^./gm, "")]) } : file;
}

/** The files of all of a repo's pull requests, and those that wait. */
export function filesOf({ decisions, otherFiles }: RepoPlan): FileChange[] {
  return [
    ...decisions.flatMap(({ decision }) => (decision.kind === "declined" ? [] : decision.plan.files)),
    ...otherFiles,
  ].map(withoutReplacedSecrets);
}
