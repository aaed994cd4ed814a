import { attempt, ReconcileError } from "./errors.js";

/**
 * Handles an error. A build throws it, while `validate` records it and carries on without the faulty part. `reads`
 * names the variables that the failed work had read, and `path` its output file.
 */
export type OnError = (error: ReconcileError, reads?: readonly string[], path?: string) => void;

export const raise: OnError = (error) => {
  throw error;
};

/** The result of `work`, or `undefined` if it fails and `onError` does not throw. */
export function tolerate<T>(onError: OnError, work: () => T): T | undefined {
  const result = attempt(work);
  if (!(result instanceof ReconcileError)) return result;
  onError(result);
  return undefined;
}
