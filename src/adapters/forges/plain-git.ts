import type { Remote } from "../git/remote.js";
import type { ForgeRepo } from "./forge.js";

/** A plain remote. It tells nothing without a fetch, and the pushed branch is all the pull request that it has. */
export function gitRepo(remote: Remote): ForgeRepo {
  return {
    remote,
    survey: async () => ({ archived: false, empty: false, public: false, closed: [], files: new Map() }),
  };
}
