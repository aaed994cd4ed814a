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
declare const WORLD_CODES: readonly ["unreachable", "denied", "not-found", "throttled", "git", "forge", "disk", "lost-race", "locked", "internal"];
export type ErrorCode = InputCode | (typeof WORLD_CODES)[number];
/** Every expected failure. Callers branch on `code`, never on wording. */
export declare class ReconcileError extends Error {
    readonly name = "ReconcileError";
    readonly code: ErrorCode;
    readonly problems: readonly Problem[];
    constructor(code: ErrorCode, problems: Problem | readonly Problem[], options?: ErrorOptions);
    /** The same failure, with these fields of each problem replaced. */
    amend(change: (problem: Problem) => Partial<Problem>): ReconcileError;
    get isBadInput(): boolean;
}
export declare function describePosition({ file, line }: Position): string;
/** A problem as one sentence or two, for places that hold a single string. */
export declare function describeProblem(problem: Problem): string;
/** Runs `read`, and returns a `ReconcileError` instead of throwing it. Anything else, such as a `Need`, is rethrown. */
export declare function attempt<T>(read: () => T): T | ReconcileError;
/** As `attempt`, where the cause does not matter or is reported elsewhere. */
export declare function orNothing<T>(read: () => T): T | undefined;
/** The problems of the expected failure that `check` throws. Empty if it passes. */
export declare function catchProblems(check: () => unknown): readonly Problem[];
/** As `attempt`, for a promise. */
export declare function attemptAsync<T>(promise: Promise<T>): Promise<T | ReconcileError>;
/** A `catch` handler that turns a `ReconcileError` into `undefined`. */
export declare function ignoreFailure(error: unknown): undefined;
/** The problems of all these errors, each once. */
export declare function problemsIn(errors: readonly ReconcileError[]): Problem[];
/** Throws the errors, if there are any, as one: each problem once, in the order of the files' lines. */
export declare function throwAll(errors: readonly ReconcileError[]): void;
export {};
