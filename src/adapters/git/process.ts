import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { devNull } from "node:os";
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
}

const TIMEOUT_SECONDS = 300;

/** Variables with which a surrounding git, such as one running a hook, would point ours at its own repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|NAMESPACE)$/;

export function startGit(args: readonly string[], options: GitOptions): ChildProcessWithoutNullStreams {
  const inherited = Object.entries(options.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env: NodeJS.ProcessEnv = { ...Object.fromEntries(inherited), ...options.repository };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of [["core.hooksPath", devNull], ...(options.config ?? [])]) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  Object.assign(env, { GIT_CONFIG_COUNT: String(count), GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" });
  const child = spawn("git", args, { cwd: options.cwd, env, windowsHide: true });
  // A git that exits early closes its input. Its exit status tells the cause.
  child.stdin.on("error", () => {});
  return child;
}

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs git to its end. Throws only if it cannot start or hangs. */
export function runGit(args: readonly string[], options: GitOptions): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = startGit(args, options);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (chunk: string) => {
        output[name] += chunk;
      });
    }
    const timer = setTimeout(() => {
      child.kill();
      reject(new ReconcileError("unreachable", { message: `git ${args[0]} took over ${TIMEOUT_SECONDS} seconds.` }));
    }, TIMEOUT_SECONDS * 1000);
    child.on("error", (cause) => {
      reject(
        new ReconcileError("git", { message: "git did not start.", hint: "Install git 2.31 or later." }, { cause }),
      );
    });
    child.on("close", (code) => {
      clearTimeout(timer);
      resolve({ ok: code === 0, ...output });
    });
    child.stdin.end(options.input);
  });
}
