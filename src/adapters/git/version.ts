import { type Problem, ReconcileError } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import { type Environment, runGit } from "./process.js";

/** All our config goes through `GIT_CONFIG_COUNT`, which an older git silently ignores. */
const OLDEST = { run: "2.31", "ssh-signing": "2.34" };

const versionByPath = new Map<string | undefined, Promise<string>>();

/** Such as `2.39.5`. Throws if git does not start. */
export function gitVersion(env: Environment): Promise<string> {
  const ask = async () => /\d+(\.\d+)+/.exec((await runGit(["version"], { env })).stdout)?.[0] ?? "unknown";
  return remember(versionByPath, env.PATH, ask);
}

/** The problem to report if git is too old for this use. */
export async function gitVersionProblem(env: Environment, use: keyof typeof OLDEST = "run") {
  const [found, oldest] = [await gitVersion(env), OLDEST[use]];
  if (found.localeCompare(oldest, "en", { numeric: true }) >= 0) return undefined;
  return {
    message: `git ${found} is too old${use === "ssh-signing" ? " to sign with an SSH key" : ""}.`,
    hint: `Install git ${oldest} or later. In CI, choose a newer image.`,
  } satisfies Problem;
}

/** Call this only after git has failed, so that a successful run starts no extra process. */
export async function checkGitVersion(...args: Parameters<typeof gitVersionProblem>): Promise<void> {
  const problem = await gitVersionProblem(...args);
  if (problem) throw new ReconcileError("git", problem);
}
