import { type Problem, ReconcileError } from "../core/errors.js";
import type { View } from "../report/view.js";

export const exitCodeOf = ({ isBadInput, needsPerson }: View) => (isBadInput ? 2 : needsPerson ? 1 : 0);

/** What to show and how to exit when a command throws. */
export function describeFailure(error: unknown): { problems: readonly Problem[]; exitCode: 1 | 2 } {
  if (error instanceof ReconcileError) return { problems: error.problems, exitCode: error.isBadInput ? 2 : 1 };
  const message = error instanceof Error ? error.message : String(error);
  const isSystemError = error instanceof Error && "syscall" in error;
  const hint = isSystemError
    ? undefined
    : "This is a fault in stagefreight. Please report it, with the --verbose output.";
  return { problems: [{ message, hint }], exitCode: 1 };
}
