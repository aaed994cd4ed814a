import { attempt, ReconcileError } from "./errors.js";

/**
 * Told of each fault. A build throws it. `validate` notes it and returns, and the work goes on without the part at
 * fault. `reads` names the variables that the failed work had read, and `path` the output file that it was for.
 */
export type OnError = (error: ReconcileError, reads?: readonly string[], path?: string) => void;

export const raise: OnError = (error) => {
  throw error;
};

/** The result of `work`, or nothing if it fails and `onError` lets that pass. */
export function tolerate<T>(onError: OnError, work: () => T): T | undefined {
  const result = attempt(work);
  if (!(result instanceof ReconcileError)) return result;
  onError(result);
  return undefined;
}
