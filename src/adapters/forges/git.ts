import type { ForgeRepo } from "./forge.js";

/** A plain remote. The pushed branch is all the pull request that it has. */
export function gitRepo(url: string): ForgeRepo {
  return { remote: { url }, survey: async () => ({}), ensurePullRequest: async () => undefined };
}
