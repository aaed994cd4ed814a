import { problemsIn, ReconcileError } from "./errors.js";

/**
 * How the core asks for what it cannot read itself: a blob, a tree, a remote ref, history.
 *
 * Core code is synchronous. Reading a value that has not arrived throws a `Need`. The operation, in `settle`,
 * loads everything that was asked for in one batch and runs the code again. Code under `settle` must therefore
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

/** Maps every item, so that all their needs go out as one batch and all their problems, thrown or returned, as one error. */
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

/** Runs core code until it has all that it needs. */
export async function settle<T>(plan: () => T): Promise<T> {
  for (;;) {
    try {
      return plan();
    } catch (thrown) {
      if (!(thrown instanceof Need)) throw thrown;
      await Promise.all(thrown.loads.map((load) => load()));
    }
  }
}
