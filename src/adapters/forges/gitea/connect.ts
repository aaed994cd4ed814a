import * as v from "valibot";
import { memoize, once } from "../../../core/memo.js";
import { Api, hasStatus, ignoreStatus, retrying } from "../../http/api.js";
import { type Connection, explainPush, type Forge, RepoAddress, tokenHint } from "../connection.js";
import { type Endpoints, idempotentApi } from "../ensure.js";
import type { PullRequestSpec, SearchedState } from "../forge.js";
import { githubStyleEndpoints } from "../github-style.js";
import { notReadyIf } from "../not-ready.js";
import { find } from "../paged.js";
import { userName, usersAndTeams } from "../people.js";
import { MERGE_BY_HAND } from "../pr-attributes.js";
import { listFiles } from "./list-files.js";
import { giteaSearch } from "./search.js";
import { findOpen, giteaSurveyor, Pull, Repository, toPullRequest } from "./survey.js";

const RIGHTS = "write access to the repo (admin for About), and the scopes write:repository, write:issue and read:user";
const NEW_LABEL_COLOR = "#ededed";

const Label = v.object({ id: v.number(), name: v.string() });
const Topics = v.object({ topics: v.nullable(v.array(v.string())) });

/** Gitea and Forgejo. */
export function connect(connection: Connection): Forge {
  const { url, credential, env } = connection;
  const api = new Api(`${url}/api/v1`, async () => ({ authorization: `token ${await credential.token()}` }), {
    env,
    hintFor: (status) => tokenHint(credential, status, RIGHTS),
  });
  const survey = giteaSurveyor(api, connection);
  const whoAmI = once(async () => (await api.get("/user", v.object({ login: v.string() }))).login);
  const search = memoize((state: SearchedState) => giteaSearch(api, state));
  return (location) => {
    const address = new RepoAddress(connection, location);
    return {
      remote: address.remote,
      survey: (request) => survey({ ...request, address }),
      listFiles: (request) => listFiles(api, { ...request, address }),
      progressOf: async (number) => (await import("./progress.js")).giteaProgress(api, { address, number }),
      searchPullRequests: search,
      api: idempotentApi(endpoints(api, address, whoAmI), connection),
      rights: async (base) => (await import("./rights.js")).giteaRights(api, address, credential.source, base),
      lister: async () => (await import("./list-repos.js")).giteaLister(api),
      explainPush: (output) => explainPush(credential, RIGHTS, output),
    };
  };
}

function endpoints(api: Api, address: RepoAddress, whoAmI: () => Promise<string>): Endpoints {
  const repo = () => `/repos/${address.path}`;
  const pull = ({ number }: { number: number }) => `${repo()}/pulls/${number}`;
  const textOf = ({ title, body, base, draft }: PullRequestSpec) => ({
    title: draft ? `WIP: ${title}` : title,
    body,
    base,
  });

  /** Finds or creates a label. Gitea silently drops one that does not exist. */
  const labelId = memoize((name: string) =>
    retrying(async () => {
      const among = (owner: string) =>
        find(api.pages(`${owner}/labels?limit=50`, Label), (label) => label.name.toLowerCase() === name.toLowerCase());
      const label =
        (await among(repo())) ??
        (await among(`/orgs/${address.path.split("/")[0]}`).catch(ignoreStatus(403, 404))) ??
        (await api.create(`${repo()}/labels`, { name, color: NEW_LABEL_COLOR }, Label));
      return label.id;
    }),
  );

  return {
    // Gitea itself sets no limit, but the proxies in front of it commonly stop at 1 MiB of JSON.
    maxBodyBytes: 500_000,
    whoAmI,
    ...githubStyleEndpoints(api, repo, async () => "type=issues&limit=50"),
    findPullRequest: (branch) => findOpen(api, repo(), branch).then((open) => open && toPullRequest(open)),
    openingLabels: (names) => Promise.all(names.map(labelId)),
    async createPullRequest(spec, labels) {
      const fields = { ...textOf(spec), head: spec.branch, labels };
      return toPullRequest(await api.create(`${repo()}/pulls`, fields, Pull));
    },
    editPullRequest: async (open, spec) => toPullRequest(await api.ask("PATCH", pull(open), textOf(spec), Pull)),
    add: {
      async labels({ number }, names) {
        const labels = await Promise.all(names.map(labelId));
        await api.request("POST", `${repo()}/issues/${number}/labels`, { labels });
      },
      reviewers: (open, names) => api.request("POST", `${pull(open)}/requested_reviewers`, usersAndTeams(names)),
      async assignees(open, names) {
        const present = (await api.get(pull(open), Pull)).assignees ?? [];
        const assignees = [...present.map(({ login }) => login), ...names.map(userName)];
        await api.request("PATCH", pull(open), { assignees });
      },
    },
    async enableAutoMerge(open) {
      const { default_merge_style: style = "merge" } = await api.get(repo(), Repository);
      const fields = { Do: style, merge_when_checks_succeed: true, delete_branch_after_merge: true };
      await api
        .request("POST", `${pull(open)}/merge`, fields)
        .catch(notReadyIf(({ status, detail }) => status === 405 && /try again later/i.test(detail), MERGE_BY_HAND))
        .catch((error: unknown) => {
          if (!(hasStatus(error, 409) && /already scheduled/i.test(error.detail))) throw error;
        });
    },
    // One queue checks every pull request of the server for conflicts, and a fleet run fills it.
    autoMergeTimeoutMs: 60_000,
    disableAutoMerge: (open) => api.request("DELETE", `${pull(open)}/merge`).catch(ignoreStatus(404)),
    async readAbout() {
      const [{ description, website }, { topics }] = await Promise.all([
        api.get(repo(), Repository),
        api.get(`${repo()}/topics?limit=50`, Topics),
      ]);
      return { description, website, topics: topics ?? [] };
    },
    async writeAbout({ description, website, topics }) {
      if (description !== undefined || website !== undefined) {
        await api.request("PATCH", repo(), { description, website });
      }
      if (topics) await api.request("PUT", `${repo()}/topics`, { topics });
    },
  };
}
