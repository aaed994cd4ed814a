import { resolve, sep } from "node:path";

/**
 * Adds the job's checkout to git's `safe.directory`. In a container another user owns it, and the checkout step's own
 * exception ends with that step.
 */
export function markCheckoutSafe(workspace: string, path: string): void {
  const { env } = process;
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  // The wildcard covers a repo between the workspace and `path`, but only recent versions of git support it.
  for (const directory of [".", "*", path]) {
    env[`GIT_CONFIG_KEY_${count}`] = "safe.directory";
    env[`GIT_CONFIG_VALUE_${count++}`] = resolve(workspace, directory).replaceAll(sep, "/");
  }
  env.GIT_CONFIG_COUNT = String(count);
}
