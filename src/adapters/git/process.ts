import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { devNull } from "node:os";
import { isatty } from "node:tty";
import { ReconcileError } from "../../core/errors.js";
import { ifInterrupted } from "../cleanup.js";
import { killTree } from "./kill.js";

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

const TIMEOUT_VARIABLE = "STAGEFREIGHT_GIT_TIMEOUT";
const TIMEOUT_SECONDS = 300;
const LONGEST_TIMER = 2 ** 31 - 1;

/** A parent git, such as one running a hook, sets these. They would point our git at the parent's repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH)$/;

/** Makes ssh's prompts fail instead of waiting. Unlike `GIT_SSH_COMMAND`, this leaves `core.sshCommand` in force. */
const UNATTENDED = { SSH_ASKPASS: "false", SSH_ASKPASS_REQUIRE: "force", GCM_INTERACTIVE: "never" };

export function startGit(args: readonly string[], options: GitOptions): ChildProcessWithoutNullStreams {
  const inherited = Object.entries(options.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env: NodeJS.ProcessEnv = {
    ...(isatty(0) ? {} : UNATTENDED),
    ...Object.fromEntries(inherited),
    ...options.repository,
  };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of [["core.hooksPath", devNull], ...(options.config ?? [])]) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  Object.assign(env, { GIT_CONFIG_COUNT: String(count), GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" });
  // Without this, Windows prefers a `git.exe` in the working directory, which is somebody's repo.
  if (process.platform === "win32") process.env.NoDefaultCurrentDirectoryInExePath = "1";
  const child = spawn("git", args, { cwd: options.cwd, env, windowsHide: true });
  const { pid } = child;
  if (pid !== undefined) {
    // SIGTERM lets git remove its lock files, which matters in a repository that is not temporary.
    const unregister = ifInterrupted(() => killTree(pid, "SIGTERM"));
    child.on("exit", unregister);
  }
  // A git that exits early closes its input. Its exit status tells the cause.
  child.stdin.on("error", () => {});
  return child;
}

/** Kills `child` and its descendants, unless the returned timer is cleared in time. */
export function watchForHang(
  child: ChildProcessWithoutNullStreams,
  options: GitOptions,
  fail: (error: ReconcileError) => void,
): NodeJS.Timeout {
  const configured = Number(options.env[TIMEOUT_VARIABLE]);
  const seconds = configured > 0 ? configured : (options.timeoutSeconds ?? TIMEOUT_SECONDS);
  const stop = () => {
    const message = `git ${child.spawnargs[1]} did not finish in ${seconds} s.`;
    const hint = `Check the network, or set ${TIMEOUT_VARIABLE} to more seconds.`;
    fail(new ReconcileError("unreachable", { message, hint }));
    if (child.pid !== undefined) killTree(child.pid, "SIGKILL");
    // A git helper that has detached would keep these pipes open, and so keep this process alive.
    for (const stream of child.stdio) stream?.destroy();
  };
  return setTimeout(stop, Math.min(seconds * 1000, LONGEST_TIMER));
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
    const timer = watchForHang(child, options, reject);
    child.on("error", (cause) => {
      clearTimeout(timer);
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
