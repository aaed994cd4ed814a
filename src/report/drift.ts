import type { Problem } from "../core/errors.js";
import { type Drift, shortRevision } from "../core/pins/lock.js";

/** What every command says of a pin that has moved or could not be checked. */
export function driftProblem({ ref, status, locked, current = "", reason }: Drift): Problem {
  if (status === "unknown") return { message: `Drift of ${ref} is unknown.`, hint: reason };
  const message = `${ref} has moved from ${shortRevision(locked)} to ${shortRevision(current)}.`;
  return { message, hint: reason ?? "Run `stagefreight lock --update` to take it." };
}
