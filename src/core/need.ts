import { problemsIn, ReconcileError } from "./errors.js";

/**
 * How the core asks for data that it cannot read itself: a blob, a tree, a remote ref, history.
 *
 * Core code is synchronous. Reading a value that has not arrived throws a `Need`. `runWithLoads` loads
 * everything that was asked for in one batch and runs the code again. Code under it must therefore
 * be safe to repeat, and must never swallow what it does not recognise. This is not an `Error`, so that
 * throwing one captures no stack.
 */
export class Need {
  constructor(readonly loads: ReadonlyArray<() => Promise<unknown>>) {}
}

/** A value that loads once, on first use. A failed load throws its error at each use. */
export function onDemand<T>(load: () => Promise<T>): () => T {
  let read: (() => T) | undefined;
  let loading: Promise<void> | undefined;
  const start = () => {
    loading ??= load().then(
      (value) => {
        read = () => value;
      },
      (error: unknown) => {
        read = () => {
          throw error;
        };
      },
    );
    return loading;
  };
  return () => {
    if (read) return read();
    throw new Need([start]);
  };
}

/**
 * As `map`, but visits every item before it throws, so that all `Need`s load in one batch and all errors are reported
 * together.
 */
export function gather<T, R>(items: Iterable<T>, read: (item: T) => R): R[] {
  const results: R[] = [];
  const needs: Need[] = [];
  const errors: ReconcileError[] = [];
  for (const item of items) {
    try {
      results.push(read(item));
    } catch (thrown) {
      if (thrown instanceof ReconcileError) errors.push(thrown);
      else if (thrown instanceof Need) needs.push(thrown);
      else throw thrown;
    }
  }
  if (needs.length > 0) throw new Need(needs.flatMap((need) => need.loads));
  const first = errors[0];
  if (!first) return results;
  throw new ReconcileError(first.code, problemsIn(errors), { cause: first.cause });
}

/** Far more than the deepest tree or chain of layers takes. Only code that forgets what it has loaded gets here. */
const MAX_ROUNDS = 10_000;

/** Runs core code until it has all that it needs. */
export async function runWithLoads<T>(plan: () => T): Promise<T> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    try {
      return plan();
    } catch (thrown) {
      if (!(thrown instanceof Need)) throw thrown;
      await Promise.all(thrown.loads.map((load) => load()));
    }
  }
  throw new Error(`The same data was still missing after ${MAX_ROUNDS} rounds of loading.`);
}
