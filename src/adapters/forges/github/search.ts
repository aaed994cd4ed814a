import * as v from "valibot";
import type { FoundPullRequest, SearchedState } from "../forge.js";
import { allNodes, type GraphClient, pageOf } from "../graphql.js";

const QUERY = `query($search: String!, $first: Int!, $after: String) {
  search(query: $search, type: ISSUE, first: $first, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { ... on PullRequest { number body headRefName repository { nameWithOwner } } }
  }
}`;

const Pull = v.object({
  number: v.number(),
  body: v.string(),
  headRefName: v.string(),
  repository: v.object({ nameWithOwner: v.string() }),
});

const Result = v.object({ search: pageOf(v.nullable(Pull)) });

/** A search ends after 1,000 results, so the open ones that no run has touched for longest come first. */
export async function githubSearch(
  graph: GraphClient,
  login: string,
  state: SearchedState,
  repo?: string,
): Promise<FoundPullRequest[]> {
  const author = login.replace(/^(.+)\[bot\]$/, "app/$1");
  const which = state === "open" ? "is:open archived:false sort:updated-asc" : "is:merged sort:updated-desc";
  const search = `is:pr author:${author} ${which}${repo ? ` repo:${repo}` : ""}`;
  const pulls = await allNodes(async (page) => (await graph.queryOnce(QUERY, { search, ...page }, Result)).search);
  return (pulls ?? [])
    .filter((pull) => pull !== null)
    .map(({ number, body, headRefName, repository }) => ({
      location: repository.nameWithOwner,
      number,
      body,
      branch: async () => headRefName,
    }));
}
