/** Where something was written. `via` lists the files that led there, outermost first. */
export interface Position {
    file?: string;
    line?: number;
    via?: readonly string[];
}
/** One thing that a person should read: what, where and what next. */
export interface Problem extends Position {
    message: string;
    hint?: string;
}
/** Codes for faults in what the user gave. They exit 2, and nothing has been written. */
type InputCode = "usage" | "config" | "layer" | "variable" | "state" | "unsafe" | "limit" | "refused";
/** Codes for faults in the world around a run, and `internal` for a bug of ours. They exit 1. */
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
/** Runs `read`, and hands back an expected failure as a value. Anything else, a `Need` included, flies on. */
export declare function attempt<T>(read: () => T): T | ReconcileError;
/** As `attempt`, where the cause does not matter or is reported elsewhere. */
export declare function orNothing<T>(read: () => T): T | undefined;
/** As `attempt`, for a promise. */
export declare function attemptAsync<T>(promise: Promise<T>): Promise<T | ReconcileError>;
/** For `catch`: an expected failure means `undefined`. */
export declare function ignoreFailure(error: unknown): undefined;
/** The problems of all these errors, each once. */
export declare function problemsIn(errors: readonly ReconcileError[]): Problem[];
/** Throws the errors, if there are any, as one: each problem once, in the order of the files' lines. */
export declare function throwAll(errors: readonly ReconcileError[]): void;
export {};
