import * as v from "valibot";
import { encodePath } from "../../../core/paths.js";
import type { Api } from "../../http/api.js";
import type { FoundPullRequest, SearchedState } from "../forge.js";
import { MOST_FOUND } from "../paged.js";
import { Pull } from "./survey.js";

const Issue = v.object({ number: v.number(), body: v.string(), repository: v.object({ full_name: v.string() }) });

/** The search gives each as an issue, which has no branch. */
export async function searchPullRequests(api: Api, state: SearchedState): Promise<FoundPullRequest[]> {
  const found: FoundPullRequest[] = [];
  for await (const { number, body, repository } of api.pages(
    `/repos/issues/search?type=pulls&state=${state === "open" ? state : "closed"}&created=true&limit=50`,
    Issue,
  )) {
    const location = repository.full_name;
    const branch = async () => (await api.get(`/repos/${encodePath(location)}/pulls/${number}`, Pull)).head.label;
    found.push({ location, number, body, branch });
    if (state === "merged" && found.length === MOST_FOUND) break;
  }
  return found;
}
