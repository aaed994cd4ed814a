import * as v from "valibot";
import type { FoundPullRequest } from "../forge.js";
import type { Graph } from "../graphql.js";

const QUERY = `query($search: String!, $after: String) {
  search(query: $search, type: ISSUE, first: 100, after: $after) {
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

const Page = v.object({
  pageInfo: v.object({ hasNextPage: v.boolean(), endCursor: v.nullable(v.string()) }),
  nodes: v.array(v.nullable(Pull)),
});

/** A search ends after 1,000 results, so those that no run has touched for longest come first. */
export async function searchPullRequests(graph: Graph, login: string, repo?: string): Promise<FoundPullRequest[]> {
  const author = login.replace(/^(.+)\[bot\]$/, "app/$1");
  const search = `is:pr is:open archived:false author:${author} sort:updated-asc${repo ? ` repo:${repo}` : ""}`;
  const found: FoundPullRequest[] = [];
  for (let after: string | null = null; ; ) {
    const { search: page }: { search: v.InferOutput<typeof Page> } = await graph.whole(
      QUERY,
      { search, after },
      v.object({ search: Page }),
    );
    for (const { number, body, headRefName, repository } of page.nodes.flatMap((pull) => pull ?? [])) {
      found.push({ location: repository.nameWithOwner, number, body, branch: async () => headRefName });
    }
    if (!page.pageInfo.hasNextPage) return found;
    after = page.pageInfo.endCursor;
  }
}
