import * as v from "valibot";
import { encodePath } from "../../../core/paths.js";
import type { Api } from "../../http/api.js";
import type { FoundPullRequest, SearchedState } from "../forge.js";
import { searchResults } from "../paged.js";
import { Pull } from "./survey.js";

const Issue = v.object({ number: v.number(), body: v.string(), repository: v.object({ full_name: v.string() }) });

/** Gitea's search returns issues, so the branch takes another request. */
export function giteaSearch(api: Api, state: SearchedState): Promise<FoundPullRequest[]> {
  const path = `/repos/issues/search?type=pulls&state=${state === "open" ? state : "closed"}&created=true&limit=50`;
  return searchResults(state, api.pages(path, Issue), ({ number, body, repository: { full_name: location } }) => {
    const branch = async () => (await api.get(`/repos/${encodePath(location)}/pulls/${number}`, Pull)).head.label;
    return { location, number, body, branch };
  });
}
