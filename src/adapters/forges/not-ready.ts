import { setTimeout as sleep } from "node:timers/promises";
import { type Problem, ReconcileError } from "../../core/errors.js";
import { HttpError } from "../http/api.js";

const WAIT_MS = { first: 250, longest: 4000 };

/** The forge rejected a request because one of its background jobs has not run yet. */
export class NotReady extends ReconcileError {
  constructor(problem: Problem) {
    super("forge", problem);
  }
}

/** For `catch`: rethrows errors that match `isEarly` as `NotReady`. `hint` is shown if the retries run out. */
export function notReadyIf(isEarly: (error: HttpError) => boolean, hint: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof HttpError && isEarly(error)
      ? new NotReady({ message: error.problems[0]?.message ?? "", hint })
      : error;
  };
}

/** Runs `act` again after each `NotReady`, until the waits add up to `maxWaitMs`. */
export async function retryUntilReady<T>(maxWaitMs: number, act: () => Promise<T>): Promise<T> {
  for (let tries = 0, waited = 0; ; tries++) {
    try {
      return await act();
    } catch (error) {
      if (!(error instanceof NotReady) || waited >= maxWaitMs) throw error;
      const wait = Math.min(WAIT_MS.first * 3 ** tries, WAIT_MS.longest);
      await sleep(wait);
      waited += wait;
    }
  }
}
