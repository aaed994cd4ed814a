import type { Problem } from "../../core/errors.js";

export type Right =
  "push" | "push-to-base" | "pull-requests" | "workflows" | "labels" | "auto-merge" | "comments" | "about";

/** `true` if the token has the right, the next step if it lacks it, and `undefined` if the forge does not tell. */
export type Verdict = true | string | { warning: Problem } | undefined;

/** A token's permissions on a repo, as far as read-only requests reveal them. */
export interface Rights extends Partial<Record<Right, Verdict>> {
  /** The day on which the token expires, as `2030-01-31`. */
  expires?: string;
}

export function verdict(has: boolean | undefined, nextStep: string): Verdict {
  return has === false ? nextStep : has;
}

/** Combines the requirements of one right. A definite failure outranks a warning, and a warning an unknown. */
export function allOf(...verdicts: Verdict[]): Verdict {
  const open = verdicts.filter((each) => each !== true);
  return open.length === 0 || (open.find((each) => typeof each === "string") ?? open.find(Boolean));
}
