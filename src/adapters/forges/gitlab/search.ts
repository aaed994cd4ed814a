import * as v from "valibot";
import type { Api } from "../../http/api.js";
import type { FoundPullRequest, SearchedState } from "../forge.js";
import { MOST_FOUND } from "../paged.js";
import { unescapeQuickActions } from "./quick-actions.js";

const MergeRequest = v.object({
  iid: v.number(),
  description: v.nullable(v.string()),
  source_branch: v.string(),
  /** `group/project!iid`. */
  references: v.object({ full: v.string() }),
});

export async function searchPullRequests(api: Api, state: SearchedState): Promise<FoundPullRequest[]> {
  const found: FoundPullRequest[] = [];
  for await (const each of api.pages(
    `/merge_requests?scope=created_by_me&state=${state === "open" ? "opened" : state}&per_page=100`,
    MergeRequest,
  )) {
    const location = each.references.full.replace(/!\d+$/, "");
    found.push({
      location,
      number: each.iid,
      body: unescapeQuickActions(each.description),
      branch: async () => each.source_branch,
    });
    if (state === "merged" && found.length === MOST_FOUND) break;
  }
  return found;
}
