import { type Problem, ReconcileError } from "../../../core/errors.js";
import { once, remember } from "../../../core/memo.js";
import { Api, hasStatus, unless } from "../../http/api.js";
import { Address, type Connection, explainPush, type Forge, tokenRemedy } from "../connection.js";
import { type Endpoints, ensuring, type Post, type Posts } from "../ensure.js";
import type { PullRequest, PullRequestSpec } from "../forge.js";
import { Graph } from "../graphql.js";
import { find, mapItems } from "../paged.js";
import { requireAll, userName } from "../people.js";
import { disarm, plainTitle, rearm } from "./quick-actions.js";
import { gitlabSurveyor } from "./survey.js";

const RIGHTS = "the scopes api and write_repository, and the Developer role (Maintainer for About)";
const JOB_TOKEN: Problem = {
  message: "A GitLab job token cannot open merge requests, write comments or survey projects.",
  hint: `Make a group or project access token with ${RIGHTS}. Keep it in a masked CI variable such as GITLAB_TOKEN, and give the forge "credentials: GITLAB".`,
};

interface User {
  id: number;
  username: string;
}

interface MergeRequest {
  iid: number;
  web_url: string;
  title: string;
  description: string | null;
  target_branch: string;
  source_project_id: number;
  target_project_id: number;
  draft: boolean;
  has_conflicts: boolean;
  merge_when_pipeline_succeeds: boolean;
  reviewers: User[] | null;
  assignees: User[] | null;
}

type Note = { id: number; author: User; body: string };
type Issue = { iid: number; web_url: string; author: User; title: string; description: string | null };

/** What the projects of one connection share. */
interface Server {
  url: string;
  api: Api;
  whoAmI(): Promise<string>;
  findUser(name: string): Promise<User | undefined>;
}

function toPullRequest(each: MergeRequest): PullRequest {
  return {
    number: each.iid,
    url: each.web_url,
    title: plainTitle(each.title),
    body: rearm(each.description),
    base: each.target_branch,
    draft: each.draft,
    autoMerge: each.merge_when_pipeline_succeeds,
    mergeable: !each.has_conflicts,
  };
}

function textOf({ title, body, base, draft }: PullRequestSpec) {
  return { title: draft ? `Draft: ${title}` : title, description: disarm(body), target_branch: base };
}

/** GitLab, hosted or self-managed. */
export function connect(connection: Connection): Forge {
  const { url, credential, env } = connection;
  const headers = async () => {
    if (credential.isBuiltIn) throw new ReconcileError("denied", JOB_TOKEN);
    return { authorization: `Bearer ${await credential.token()}` };
  };
  const remedy = (status: number) => tokenRemedy(credential, status, RIGHTS);
  // GitLab.com counts by the minute, and some of its limits send no header.
  const limits = new URL(url).hostname === "gitlab.com" ? { blindWaitMs: 60_000 } : {};
  const api = new Api(`${url}/api/v4`, headers, { env, remedy, limits });
  const survey = gitlabSurveyor(api, new Graph(api, `${url}/api/graphql`, remedy), connection);
  const users = new Map<string, Promise<User | undefined>>();
  const server: Server = {
    url,
    api,
    whoAmI: once(async () => (await api.request<User>("GET", "/user")).username),
    findUser: (name) =>
      remember(
        users,
        name,
        async () => (await api.request<User[]>("GET", `/users?username=${encodeURIComponent(name)}`))[0],
      ),
  };
  return (location) => {
    const address = new Address(connection, location);
    return {
      remote: address.remote,
      survey: (request) => survey({ ...request, address }),
      api: ensuring(endpoints(server, address), connection),
      explainPush: (output) => explainPush(credential, RIGHTS, output),
    };
  };
}

function endpoints(server: Server, address: Address): Endpoints {
  const { api, whoAmI } = server;
  const project = () => `/projects/${encodeURIComponent(address.location)}`;
  const at = ({ number }: { number: number }) => `${project()}/merge_requests/${number}`;

  const addPeople = (role: "reviewer" | "assignee") => async (open: PullRequest, names: readonly string[]) => {
    const present = (await api.request<MergeRequest>("GET", at(open)))[`${role}s`] ?? [];
    const found = await Promise.all(names.map((name) => server.findUser(userName(name))));
    const ids = new Set([...present, ...found].flatMap((user) => user?.id ?? []));
    const isSame = ids.size === present.length;
    const taken = isSame
      ? present
      : (await api.request<MergeRequest>("PUT", at(open), { [`${role}_ids`]: [...ids] }))[`${role}s`];
    requireAll(
      names,
      (taken ?? []).map(({ username }) => username),
    );
  };

  return {
    // GitLab takes a million characters, but a proxy in front of it commonly stops at 1 MiB of JSON.
    maxBodyBytes: 500_000,
    whoAmI,
    async findPullRequest(branch) {
      const query = `state=opened&per_page=100&source_branch=${encodeURIComponent(branch)}`;
      const list = api.pages<MergeRequest>(`${project()}/merge_requests?${query}`);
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
      return toPullRequest(await api.request("POST", `${project()}/merge_requests`, fields, { effect: "create" }));
    },
    editPullRequest: async (open, spec) => toPullRequest(await api.request("PUT", at(open), textOf(spec))),
    editText: (open, body) => api.request("PUT", at(open), { description: disarm(body) }),
    closePullRequest: (open, body) => api.request("PUT", at(open), { description: disarm(body), state_event: "close" }),
    add: {
      labels: (open, names) => api.request("PUT", at(open), { add_labels: names.join(",") }),
      reviewers: addPeople("reviewer"),
      assignees: addPeople("assignee"),
    },
    async enableAutoMerge(open) {
      try {
        // Before 17.11 only the second name is known, and without it the request would merge at once.
        await api.request("PUT", `${at(open)}/merge`, { auto_merge: true, merge_when_pipeline_succeeds: true });
        return true;
      } catch (error) {
        if (hasStatus(error, 405, 406, 422)) return false;
        throw error;
      }
    },
    disableAutoMerge: (open) =>
      api.request("POST", `${at(open)}/cancel_merge_when_pipeline_succeeds`).catch(unless(406)),
    comments: (number) => notes(api, at({ number }), `${server.url}/${address.location}/-/merge_requests/${number}`),
    issues: issues(api, project),
    async readAbout() {
      const { description, topics } = await api.request<{ description: string | null; topics: string[] }>(
        "GET",
        project(),
      );
      return { description: description ?? "", topics };
    },
    async writeAbout({ description, topics }) {
      if (description !== undefined || topics) await api.request("PUT", project(), { description, topics });
    },
  };
}

function notes(api: Api, mergeRequest: string, page: string): Posts {
  const path = `${mergeRequest}/notes`;
  const toPost = ({ id, author, body }: Note): Post => ({
    id,
    url: `${page}#note_${id}`,
    author: author.username,
    body: rearm(body),
  });
  return {
    list: () => mapItems(api.pages<Note>(`${path}?sort=asc&per_page=100`), toPost),
    create: async ({ body }) => toPost(await api.request("POST", path, { body: disarm(body) }, { effect: "create" })),
    edit: ({ id }, { body }) => api.request("PUT", `${path}/${id}`, { body: disarm(body) }),
  };
}

function issues(api: Api, project: () => string): Posts {
  const toPost = ({ iid, web_url, author, title, description }: Issue): Post => ({
    id: iid,
    url: web_url,
    author: author.username,
    title,
    body: rearm(description),
  });
  return {
    list: () => mapItems(api.pages<Issue>(`${project()}/issues?state=opened&scope=created_by_me&per_page=100`), toPost),
    create: async ({ title, body }) =>
      toPost(
        await api.request("POST", `${project()}/issues`, { title, description: disarm(body) }, { effect: "create" }),
      ),
    edit: ({ id }, { title, body }) =>
      api.request("PUT", `${project()}/issues/${id}`, { title, description: disarm(body) }),
  };
}
