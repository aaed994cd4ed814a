import type { Remote } from "../git/remote.js";
import type { ForgeRepo } from "./forge.js";

/** A git remote with no API. Its survey is empty, and the pushed branch stands in for a pull request. */
export function gitRepo(remote: Remote): ForgeRepo {
  return {
    remote,
    survey: async () => ({ archived: false, empty: false, public: false, closed: [], files: new Map() }),
  };
}
