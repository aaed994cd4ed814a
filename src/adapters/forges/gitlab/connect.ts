import * as v from "valibot";
import { type Problem, ReconcileError } from "../../../core/errors.js";
import { memoize, once } from "../../../core/memo.js";
import type { PullRequest } from "../../../core/pull-request/proposal.js";
import { Api, type HttpError, ignoreStatus } from "../../http/api.js";
import { type Connection, type Credential, explainPush, type Forge, RepoAddress, tokenHint } from "../connection.js";
import { type Endpoints, idempotentApi, type Post, type Posts } from "../ensure.js";
import type { PullRequestSpec, SearchedState } from "../forge.js";
import { GraphClient } from "../graphql.js";
import { notReadyIf, retryUntilReady } from "../not-ready.js";
import { find, mapItems } from "../paged.js";
import { requireAll, userName } from "../people.js";
import { enableAutoMerge } from "./enable-auto-merge.js";
import { gitlabFileLister } from "./list-files.js";
import { escapeQuickActions, plainTitle, unescapeQuickActions } from "./quick-actions.js";
import { gitlabSearch } from "./search.js";
import { gitlabSurveyor } from "./survey.js";

const RIGHTS = "the scopes api and write_repository, and the Developer role (Maintainer for About)";
const JOB_TOKEN: Problem = {
  message: "A GitLab job token cannot open merge requests, write comments or survey projects.",
  hint: `Make a group or project access token with ${RIGHTS}. Keep it in a masked CI variable such as GITLAB_TOKEN, and give the forge "credentials: GITLAB".`,
};

/** GitLab learns of a pushed branch in a background job, which has been seen to take 37 seconds. */
const NEW_BRANCH_TIMEOUT_MS = 60_000;
const ONE_PERSON = "GitLab Free takes one assignee and one reviewer. On other tiers, check that the user has access.";

const User = v.object({ id: v.number(), username: v.string() });
type User = v.InferOutput<typeof User>;

const MergeRequest = v.object({
  iid: v.number(),
  web_url: v.string(),
  title: v.string(),
  description: v.nullable(v.string()),
  target_branch: v.string(),
  source_project_id: v.nullable(v.number()),
  target_project_id: v.number(),
  draft: v.boolean(),
  has_conflicts: v.boolean(),
  merge_when_pipeline_succeeds: v.optional(v.boolean()),
  reviewers: v.nullish(v.array(User), []),
  assignees: v.nullish(v.array(User), []),
});

const Note = v.object({ id: v.number(), author: User, body: v.string() });
const Issue = v.object({
  iid: v.number(),
  web_url: v.string(),
  author: User,
  title: v.string(),
  description: v.nullable(v.string()),
});
const About = v.object({ description: v.nullable(v.string()), topics: v.array(v.string()) });

/** What the projects of one connection share. */
interface Server {
  url: string;
  api: Api;
  graph: GraphClient;
  credential: Credential;
  whoAmI(): Promise<string>;
  findUser(name: string): Promise<User | undefined>;
}

function toPullRequest(each: v.InferOutput<typeof MergeRequest>): PullRequest {
  return {
    number: each.iid,
    url: each.web_url,
    title: plainTitle(each.title),
    body: unescapeQuickActions(each.description),
    base: each.target_branch,
    draft: each.draft,
    autoMerge: each.merge_when_pipeline_succeeds,
    mergeable: !each.has_conflicts,
  };
}

function textOf({ title, body, base, draft }: PullRequestSpec) {
  return { title: draft ? `Draft: ${title}` : title, description: escapeQuickActions(body), target_branch: base };
}

/** GitLab, hosted or self-managed. */
export function connect(connection: Connection): Forge {
  const { url, credential, env } = connection;
  const headers = async () => {
    if (credential.isBuiltIn) throw new ReconcileError("denied", JOB_TOKEN);
    return { authorization: `Bearer ${await credential.token()}` };
  };
  const hintFor = (status: number) => tokenHint(credential, status, RIGHTS);
  // GitLab.com counts by the minute, and some of its limits send no header.
  const limits = new URL(url).hostname === "gitlab.com" ? { blindWaitMs: 60_000 } : {};
  const isTransient = (status: number, detail: string) => status === 409 && /resource lock/i.test(detail);
  const api = new Api(`${url}/api/v4`, headers, { env, hintFor, limits, isTransient });
  const graph = new GraphClient(api, `${url}/api/graphql`, hintFor);
  const survey = gitlabSurveyor(api, graph, connection);
  const listFiles = gitlabFileLister(graph);
  const progress = once(async () => (await import("./progress.js")).gitlabProgress(graph));
  const server: Server = {
    url,
    api,
    graph,
    credential,
    whoAmI: once(async () => (await api.get("/user", User)).username),
    findUser: memoize(
      async (name: string) => (await api.get(`/users?username=${encodeURIComponent(name)}`, v.array(User)))[0],
    ),
  };
  const search = memoize((state: SearchedState) => gitlabSearch(api, state));
  return (location) => {
    const address = new RepoAddress(connection, location);
    return {
      remote: address.remote,
      survey: (request) => survey({ ...request, address }),
      isBatched: true,
      listFiles: (request) => listFiles({ ...request, address }),
      progressOf: async (number) => (await progress())({ address, number }),
      searchPullRequests: search,
      api: idempotentApi(endpoints(server, address), connection),
      rights: async (base) => (await import("./rights.js")).gitlabRights(api, address, credential.source, base),
      lister: async () => (await import("./list-repos.js")).gitlabLister(graph),
      explainPush: (output) => explainPush(credential, RIGHTS, output),
    };
  };
}

function endpoints(server: Server, address: RepoAddress): Endpoints {
  const { api, whoAmI } = server;
  const project = () => `/projects/${encodeURIComponent(address.location)}`;
  const at = ({ number }: { number: number }) => `${project()}/merge_requests/${number}`;

  const addPeople = (role: "reviewer" | "assignee") => async (open: PullRequest, names: readonly string[]) => {
    const present = (await api.get(at(open), MergeRequest))[`${role}s`];
    const found = await Promise.all(names.map((name) => server.findUser(userName(name))));
    const ids = new Set([...present, ...found].flatMap((user) => user?.id ?? []));
    const isSame = ids.size === present.length;
    const taken = isSame
      ? present
      : (await api.ask("PUT", at(open), { [`${role}_ids`]: [...ids] }, MergeRequest))[`${role}s`];
    const added = taken.map(({ username }) => username);
    requireAll(names, added, added.length === 1 && ids.size > 1 ? ONE_PERSON : undefined);
  };

  return {
    // GitLab takes a million characters, but a proxy in front of it commonly stops at 1 MiB of JSON.
    maxBodyBytes: 500_000,
    whoAmI,
    async findPullRequest(branch) {
      const query = `state=opened&per_page=100&source_branch=${encodeURIComponent(branch)}`;
      const list = api.pages(`${project()}/merge_requests?${query}`, MergeRequest);
      const found = await find(list, (each) => each.source_project_id === each.target_project_id);
      return found && toPullRequest(found);
    },
    openingLabels: async (names) => [...names],
    async createPullRequest(spec, labels) {
      const fields = {
        ...textOf(spec),
        source_branch: spec.branch,
        remove_source_branch: true,
        labels: labels?.join(","),
      };
      const isEarly = ({ detail }: HttpError) => detail.includes("source_branch does not exist");
      const create = () =>
        api
          .create(`${project()}/merge_requests`, fields, MergeRequest)
          .catch(notReadyIf(isEarly, "GitLab has yet to take note of the push. Run again."));
      return toPullRequest(await retryUntilReady(NEW_BRANCH_TIMEOUT_MS, create));
    },
    editPullRequest: async (open, spec) => toPullRequest(await api.ask("PUT", at(open), textOf(spec), MergeRequest)),
    editText: (open, body) => api.request("PUT", at(open), { description: escapeQuickActions(body) }),
    closePullRequest: (open, body) =>
      api.request("PUT", at(open), { description: escapeQuickActions(body), state_event: "close" }),
    add: {
      labels: (open, names) => api.request("PUT", at(open), { add_labels: names.join(",") }),
      reviewers: addPeople("reviewer"),
      assignees: addPeople("assignee"),
    },
    enableAutoMerge: (open, commit) =>
      enableAutoMerge(server, { project: address.location, iid: open.number, path: at(open) }, commit),
    // A project with no CI waits this long in vain. A pipeline that starts later is picked up by the next run.
    autoMergeTimeoutMs: 30_000,
    disableAutoMerge: (open) =>
      api.request("POST", `${at(open)}/cancel_merge_when_pipeline_succeeds`).catch(ignoreStatus(406)),
    comments: (number) => notes(api, at({ number }), `${server.url}/${address.location}/-/merge_requests/${number}`),
    issues: issues(api, project),
    async readAbout() {
      const { description, topics } = await api.get(project(), About);
      return { description: description ?? "", topics };
    },
    async writeAbout({ description, topics }) {
      if (description !== undefined || topics) await api.request("PUT", project(), { description, topics });
    },
  };
}

function notes(api: Api, mergeRequest: string, page: string): Posts {
  const path = `${mergeRequest}/notes`;
  const toPost = ({ id, author, body }: v.InferOutput<typeof Note>): Post => ({
    id,
    url: `${page}#note_${id}`,
    author: author.username,
    body: unescapeQuickActions(body),
  });
  return {
    list: () => mapItems(api.pages(`${path}?sort=asc&per_page=100`, Note), toPost),
    create: async ({ body }) => toPost(await api.create(path, { body: escapeQuickActions(body) }, Note)),
    edit: ({ id }, { body }) => api.request("PUT", `${path}/${id}`, { body: escapeQuickActions(body) }),
  };
}

function issues(api: Api, project: () => string): Posts {
  const toPost = ({ iid, web_url, author, title, description }: v.InferOutput<typeof Issue>): Post => ({
    id: iid,
    url: web_url,
    author: author.username,
    title,
    body: unescapeQuickActions(description),
  });
  return {
    list: () => mapItems(api.pages(`${project()}/issues?state=opened&scope=created_by_me&per_page=100`, Issue), toPost),
    create: async ({ title, body }) =>
      toPost(await api.create(`${project()}/issues`, { title, description: escapeQuickActions(body) }, Issue)),
    edit: ({ id }, { title, body }) =>
      api.request("PUT", `${project()}/issues/${id}`, { title, description: escapeQuickActions(body) }),
  };
}
