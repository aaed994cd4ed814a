import * as v from "valibot";
import type { PullRequest } from "../../core/pull-request/proposal.js";
import type { Api } from "../http/api.js";
import type { Endpoints, Post, Posts } from "./ensure.js";
import { mapItems } from "./paged.js";

const RestPost = v.object({
  id: v.number(),
  number: v.optional(v.number()),
  html_url: v.string(),
  user: v.nullable(v.object({ login: v.string() })),
  title: v.optional(v.string()),
  body: v.nullish(v.string()),
  pull_request: v.optional(v.unknown()),
});
type RestPost = v.InferOutput<typeof RestPost>;

function toPost({ id, number, html_url, user, title, body }: RestPost): Post {
  return { id: number ?? id, url: html_url, author: user?.login, title, body: body ?? "" };
}

/** The endpoints that Gitea's API copies from GitHub's. `ourIssues` returns the query that narrows the list of issues. */
export function githubStyleEndpoints(api: Api, repo: () => string, ourIssues: () => Promise<string>) {
  const pull = ({ number }: PullRequest) => `${repo()}/pulls/${number}`;
  const posts = (collection: string, items: string, list: () => AsyncIterable<RestPost>): Posts => ({
    list: () => mapItems(list(), toPost),
    create: async (text) => toPost(await api.create(repo() + collection, text, RestPost)),
    edit: ({ id }, text) => api.request("PATCH", `${repo()}${items}/${id}`, text),
  });
  return {
    editText: (open, body) => api.request("PATCH", pull(open), { body }),
    closePullRequest: (open, body) => api.request("PATCH", pull(open), { body, state: "closed" }),
    comments(number) {
      const path = `/issues/${number}/comments`;
      return posts(path, "/issues/comments", () => api.pages(`${repo()}${path}?per_page=100`, RestPost));
    },
    issues: posts("/issues", "/issues", async function* () {
      const query = `state=open&${await ourIssues()}`;
      for await (const issue of api.pages(`${repo()}/issues?${query}`, RestPost)) {
        if (!issue.pull_request) yield issue;
      }
    }),
  } satisfies Partial<Endpoints>;
}
