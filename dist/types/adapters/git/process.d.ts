import { type ChildProcessWithoutNullStreams } from "node:child_process";
import { ReconcileError } from "../../core/errors.js";
export type Environment = Readonly<Record<string, string | undefined>>;
export interface GitOptions {
    env: Environment;
    cwd?: string;
    /** The repository to work in, as `GIT_DIR` and its like. */
    repository?: Environment;
    /** Passed through the environment, so that tokens stay out of arguments and files. */
    config?: ReadonlyArray<readonly [string, string]>;
    input?: string | Buffer;
    /** A shorter timeout, for a command that is normally quick. `STAGEFREIGHT_GIT_TIMEOUT` overrides it. */
    timeoutSeconds?: number;
}
export declare function startGit(args: readonly string[], options: GitOptions): ChildProcessWithoutNullStreams;
/** Kills `child` and its descendants, unless the returned timer is cleared in time. */
export declare function watchForHang(child: ChildProcessWithoutNullStreams, options: GitOptions, fail: (error: ReconcileError) => void): NodeJS.Timeout;
export interface GitResult {
    ok: boolean;
    stdout: string;
    stderr: string;
}
/** Runs git to its end. Throws only if it cannot start or hangs. */
export declare function runGit(args: readonly string[], options: GitOptions): Promise<GitResult>;
