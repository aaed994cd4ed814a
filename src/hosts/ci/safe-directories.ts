import { resolve, sep } from "node:path";

/**
 * Lets our git read the job's checkout. In a container another user owns it, and the exception that the checkout step
 * made for itself ends with that step.
 */
export function markCheckoutSafe(workspace: string, path: string): void {
  const { env } = process;
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  // Only a recent git takes the wildcard, which serves a repo that lies between the other two.
  for (const directory of [".", "*", path]) {
    env[`GIT_CONFIG_KEY_${count}`] = "safe.directory";
    env[`GIT_CONFIG_VALUE_${count++}`] = resolve(workspace, directory).replaceAll(sep, "/");
  }
  env.GIT_CONFIG_COUNT = String(count);
}
