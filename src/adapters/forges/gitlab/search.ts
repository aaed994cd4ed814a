import * as v from "valibot";
import type { Api } from "../../http/api.js";
import type { FoundPullRequest, SearchedState } from "../forge.js";
import { searchResults } from "../paged.js";
import { unescapeQuickActions } from "./quick-actions.js";

const MergeRequest = v.object({
  iid: v.number(),
  description: v.nullable(v.string()),
  source_branch: v.string(),
  /** `group/project!iid`. */
  references: v.object({ full: v.string() }),
});

export function gitlabSearch(api: Api, state: SearchedState): Promise<FoundPullRequest[]> {
  const path = `/merge_requests?scope=created_by_me&state=${state === "open" ? "opened" : state}&per_page=100`;
  return searchResults(state, api.pages(path, MergeRequest), (each) => ({
    location: each.references.full.replace(/!\d+$/, ""),
    number: each.iid,
    body: unescapeQuickActions(each.description),
    branch: async () => each.source_branch,
  }));
}
