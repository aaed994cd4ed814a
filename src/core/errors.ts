import { uniqueBy } from "./collections.js";

/** Where something was written. `via` lists the files that led there, outermost first. */
export interface Position {
  file?: string;
  line?: number;
  via?: readonly string[];
}

/** An error or warning for the user: what is wrong, where, and what to do next. */
export interface Problem extends Position {
  message: string;
  hint?: string;
}

/** Codes for faults in what the user gave. They exit 2, and nothing has been written. */
type InputCode = "usage" | "config" | "layer" | "variable" | "state" | "unsafe" | "limit" | "refused";
/** Codes for failures of the network, a forge, git or the disk, and `internal` for our own bugs. They exit 1. */
const WORLD_CODES = [
  "unreachable",
  "denied",
  "not-found",
  "throttled",
  "git",
  "forge",
  "disk",
  "lost-race",
  "locked",
  "internal",
] as const;

export type ErrorCode = InputCode | (typeof WORLD_CODES)[number];

/** Every expected failure. Callers branch on `code`, never on wording. */
export class ReconcileError extends Error {
  override readonly name = "ReconcileError";
  readonly code: ErrorCode;
  readonly problems: readonly Problem[];

  constructor(code: ErrorCode, problems: Problem | readonly Problem[], options?: ErrorOptions) {
    const list = [problems].flat();
    super(list.map(describeProblem).join("\n"), options);
    this.code = code;
    this.problems = list;
  }

  /** The same failure, with these fields of each problem replaced. */
  amend(change: (problem: Problem) => Partial<Problem>): ReconcileError {
    const problems = this.problems.map((problem) => ({ ...problem, ...change(problem) }));
    return new ReconcileError(this.code, problems, { cause: this });
  }

  get isBadInput(): boolean {
    return !(WORLD_CODES as readonly string[]).includes(this.code);
  }
}

export function describePosition({ file, line }: Position): string {
  return [file, line].filter((part) => part !== undefined).join(":");
}

/** A problem as one sentence or two, for places that hold a single string. */
export function describeProblem(problem: Problem): string {
  const where = problem.file === undefined ? "" : `${describePosition(problem)}: `;
  const via = problem.via?.length ? ` (reached through ${problem.via.join(" → ")})` : "";
  return `${where}${problem.message}${via}${problem.hint ? ` ${problem.hint}` : ""}`;
}

/** Runs `read`, and returns a `ReconcileError` instead of throwing it. Anything else, such as a `Need`, is rethrown. */
export function attempt<T>(read: () => T): T | ReconcileError {
  try {
    return read();
  } catch (error) {
    if (error instanceof ReconcileError) return error;
    throw error;
  }
}

/** As `attempt`, where the cause does not matter or is reported elsewhere. */
export function orNothing<T>(read: () => T): T | undefined {
  const result = attempt(read);
  return result instanceof ReconcileError ? undefined : result;
}

/** The problems of the expected failure that `check` throws. Empty if it passes. */
export function catchProblems(check: () => unknown): readonly Problem[] {
  const result = attempt(check);
  return result instanceof ReconcileError ? result.problems : [];
}

/** As `attempt`, for a promise. */
export function attemptAsync<T>(promise: Promise<T>): Promise<T | ReconcileError> {
  return promise.catch((error: unknown) => (error instanceof ReconcileError ? error : Promise.reject(error)));
}

/** A `catch` handler that turns a `ReconcileError` into `undefined`. */
export function ignoreFailure(error: unknown): undefined {
  if (!(error instanceof ReconcileError)) throw error;
}

/** The problems of all these errors, each once. */
export function problemsIn(errors: readonly ReconcileError[]): Problem[] {
  const all = errors.flatMap((error) => error.problems);
  return uniqueBy(all, (problem) => JSON.stringify(problem));
}

/** Throws the errors, if there are any, as one: each problem once, in the order of the files' lines. */
export function throwAll(errors: readonly ReconcileError[]): void {
  const [first] = errors;
  if (!first) return;
  const problems = problemsIn(errors);
  const files = [...new Set(problems.map(({ file }) => file))];
  problems.sort((a, b) => files.indexOf(a.file) - files.indexOf(b.file) || (a.line ?? 0) - (b.line ?? 0));
  // Bad input comes first: it will still be there when an outage is over.
  const { code } = errors.find((error) => error.isBadInput) ?? first;
  throw new ReconcileError(code, problems, { cause: first.cause });
}
