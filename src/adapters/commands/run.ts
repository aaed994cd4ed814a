import { spawn } from "node:child_process";
import { ifInterrupted } from "../cleanup.js";
import { killTree } from "../git/kill.js";

/** Only the end of the output is kept, since that usually shows why a command failed. */
const OUTPUT_KEPT = 64 * 1024;
/** How long to wait for output after exit. A process that left the group could keep the pipes open forever. */
const DRAIN_MS = 1000;

interface CommandOptions {
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  seconds: number;
}

/**
 * Runs a program without a shell, then kills its process group. `failure` completes a sentence that starts with the
 * program's name.
 */
export function runCommand(
  [program = "", ...args]: readonly string[],
  { cwd, env, seconds }: CommandOptions,
): Promise<{ failure: string | undefined; output: string }> {
  const isWindows = process.platform === "win32";
  // Without this, Windows prefers a program in the working directory.
  if (isWindows) process.env.NoDefaultCurrentDirectoryInExePath = "1";
  const child = spawn(program, args, {
    cwd,
    env,
    detached: !isWindows,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  let failure: string | undefined;
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (chunk: string) => {
      output += chunk;
      // Drop whole lines: masking would miss a secret that was cut in half.
      if (output.length > OUTPUT_KEPT) output = output.slice(-OUTPUT_KEPT).replace(/^.*\n?/, "");
    });
  }

  const endGroup = () => {
    try {
      if (child.pid !== undefined && !isWindows) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group has no process left.
    }
  };
  const stop = () => {
    if (child.pid !== undefined) killTree(child.pid, "SIGKILL");
    endGroup();
  };
  const forget = ifInterrupted(stop);
  let timer = setTimeout(() => {
    failure = `did not finish in ${seconds} s`;
    stop();
  }, seconds * 1000);

  child.on("error", (error: NodeJS.ErrnoException) => {
    failure =
      error.code === "ENOENT"
        ? "did not start, since that program is not on the PATH"
        : `did not start (${error.code})`;
  });
  child.on("exit", (code, signal) => {
    if (code !== 0) failure ??= signal ? `was ended by ${signal}` : `failed with exit code ${code}`;
    clearTimeout(timer);
    forget();
    endGroup();
    timer = setTimeout(() => {
      for (const stream of child.stdio) stream?.destroy();
    }, DRAIN_MS);
  });
  return new Promise((resolve) => {
    child.on("close", () => {
      clearTimeout(timer);
      forget();
      resolve({ failure, output });
    });
  });
}
