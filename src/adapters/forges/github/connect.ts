import type { Problem } from "../../../core/errors.js";
import { once } from "../../../core/memo.js";
import { type Api, hasStatus } from "../../http/api.js";
import { Address, type Connection, type Credential, explainPush, type Forge, tokenRemedy } from "../connection.js";
import { type Endpoints, ensuring } from "../ensure.js";
import type { PullRequest } from "../forge.js";
import { Graph } from "../graphql.js";
import { issueEndpoints } from "../issues.js";
import { requireAll, userName, usersAndTeams } from "../people.js";
import { githubApi, githubHost } from "./api.js";
import { githubSigners } from "./sign.js";
import { githubSurveyor } from "./survey.js";

const RIGHTS = 'write access to "Contents" and "Pull requests" ("Issues" for an issue, "Administration" for About)';

interface Pull {
  number: number;
  html_url: string;
  title: string;
  body: string | null;
  base: { ref: string };
  draft?: boolean;
  auto_merge: object | null;
  mergeable?: boolean | null;
}

/** What the repos of one connection share. */
interface Server {
  api: Api;
  graph: Graph;
  whoAmI(): Promise<string>;
  signerOf: ReturnType<typeof githubSigners>;
}

/** What a mutation of a pull request has to know. */
interface Mutable {
  pullRequest: { id: string };
  squashMergeAllowed: boolean;
  mergeCommitAllowed: boolean;
}

const MUTABLE = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { squashMergeAllowed mergeCommitAllowed pullRequest(number: $number) { id } }
}`;

function toPullRequest(pull: Pull): PullRequest {
  return {
    number: pull.number,
    url: pull.html_url,
    title: pull.title,
    body: pull.body ?? "",
    base: pull.base.ref,
    draft: pull.draft ?? false,
    autoMerge: Boolean(pull.auto_merge),
    mergeable: pull.mergeable !== false,
  };
}

function remedy(credential: Credential, status: number, detail: string): string | undefined {
  if (/not permitted to create or approve pull requests/i.test(detail)) {
    return 'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General, or pass the token of an App or a user.';
  }
  if (/SAML/.test(detail)) return `Authorize ${credential.source} for the org's single sign-on.`;
  if (/auto.?merge is not allowed/i.test(detail)) return 'Turn on "Allow auto-merge" in the settings of the repo.';
  if (/clean status|branch rules not configured/i.test(detail)) {
    return "Auto-merge needs a required check or review to wait for. Add one to the base branch, or merge by hand.";
  }
  if (status === 403 && credential.isBuiltIn) {
    return `The job's own token writes only to its own repo, as far as the workflow's "permissions" allow, and never for a fork's pull request. For more, pass the token of an App or a user.`;
  }
  return tokenRemedy(credential, status, RIGHTS);
}

function explainWorkflowPush({ isBuiltIn, source }: Credential, output: string): Problem | undefined {
  const file = /refusing to allow .* to create or update workflow [`']?(.+?)[`']? without/i.exec(output)?.[1];
  if (file === undefined && !/unable to determine if workflow can be/i.test(output)) return undefined;
  const needed = 'the "Workflows" write permission (for a classic token, the "workflow" scope)';
  return {
    message: file
      ? `The token may not change the workflow ${file}.`
      : "GitHub makes that check only for a token that may not change workflows.",
    hint: isBuiltIn
      ? `No "permissions" setting lets the job's own token do that. Pass the token of an App or a user that has ${needed}.`
      : `Give ${source} ${needed}.`,
  };
}

/** GitHub and GitHub Enterprise. */
export function connect(connection: Connection): Forge {
  const { url, credential, env } = connection;
  const advise = (status: number, detail: string) => remedy(credential, status, detail);
  const api = githubApi(url, credential.token, { env, remedy: advise });
  const graph = new Graph(api, githubHost(url, env).graph, advise);
  const survey = githubSurveyor(graph, connection);
  // REST's /user refuses the token of an App or a job.
  const whoAmI = once(
    async () => (await graph.whole<{ viewer: { login: string } }>("{ viewer { login } }", {})).viewer.login,
  );
  const signerOf = githubSigners(api, connection);
  return (location) => {
    const address = new Address(connection, location);
    return {
      remote: address.remote,
      survey: (request) => survey({ ...request, address }),
      api: ensuring(endpoints({ api, graph, whoAmI, signerOf }, address, connection), connection),
      explainPush: (output) => explainWorkflowPush(credential, output) ?? explainPush(credential, RIGHTS, output),
    };
  };
}

function endpoints({ api, graph, whoAmI, signerOf }: Server, address: Address, { warn }: Connection): Endpoints {
  const repo = () => `/repos/${address.path}`;

  async function mutate(name: string, { number }: PullRequest, more?: (repo: Mutable) => object): Promise<void> {
    const [owner, repoName] = address.location.split("/");
    const { repository } = await graph.whole<{ repository: Mutable }>(MUTABLE, { owner, name: repoName, number });
    const type = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input`;
    const input = { pullRequestId: repository.pullRequest.id, ...more?.(repository) };
    const mutation = `mutation($input: ${type}!) { ${name}(input: $input) { clientMutationId } }`;
    await graph.whole(mutation, { input }, { effect: "write" });
  }

  function withoutDrafts(error: unknown): undefined {
    if (!(hasStatus(error, 200, 422) && /draft pull requests are not supported/i.test(error.detail))) throw error;
    warn({ message: `The plan of ${address.location} has no drafts, so its pull request shows as ready.` });
  }

  return {
    // The limit is in characters, and no text has more of those than bytes.
    maxBodyBytes: 65_536,
    whoAmI,
    ...issueEndpoints(api, repo, async () => `per_page=100&creator=${encodeURIComponent(await whoAmI())}`),
    async findPullRequest(branch) {
      const head = encodeURIComponent(`${address.location.split("/")[0]}:${branch}`);
      const [pull] = await api.request<Pull[]>("GET", `${repo()}/pulls?state=open&head=${head}`);
      return pull && toPullRequest(pull);
    },
    async createPullRequest({ branch: head, base, title, body, draft }) {
      const create = (draft: boolean) =>
        api.request<Pull>("POST", `${repo()}/pulls`, { head, base, title, body, draft }, { effect: "create" });
      return toPullRequest((await create(draft).catch(withoutDrafts)) ?? (await create(false)));
    },
    async editPullRequest(open, { base, title, body, draft }) {
      // The text goes last: it records what was done, so a run that stops between the two is repeated.
      const toggle = draft ? "convertPullRequestToDraft" : "markPullRequestReadyForReview";
      if (draft !== open.draft) await mutate(toggle, open).catch(withoutDrafts);
      const fields = { title, body, base: base === open.base ? undefined : base };
      return toPullRequest(await api.request("PATCH", `${repo()}/pulls/${open.number}`, fields));
    },
    editText: ({ number }, body) => api.request("PATCH", `${repo()}/pulls/${number}`, { body }),
    closePullRequest: ({ number }, body) =>
      api.request("PATCH", `${repo()}/pulls/${number}`, { body, state: "closed" }),
    add: {
      labels: ({ number }, labels) => api.request("POST", `${repo()}/issues/${number}/labels`, { labels }),
      reviewers: ({ number }, names) =>
        api.request("POST", `${repo()}/pulls/${number}/requested_reviewers`, usersAndTeams(names)),
      async assignees({ number }, names) {
        type Assigned = { assignees: Array<{ login: string }> };
        const path = `${repo()}/issues/${number}/assignees`;
        const { assignees } = await api.request<Assigned>("POST", path, { assignees: names.map(userName) });
        requireAll(
          names,
          assignees.map(({ login }) => login),
        );
      },
    },
    async enableAutoMerge(open) {
      const method = ({ squashMergeAllowed, mergeCommitAllowed }: Mutable) => ({
        mergeMethod: squashMergeAllowed ? "SQUASH" : mergeCommitAllowed ? "MERGE" : "REBASE",
      });
      try {
        await mutate("enablePullRequestAutoMerge", open, method);
        return true;
      } catch (error) {
        if (hasStatus(error, 200) && /unstable status/i.test(error.detail)) return false;
        throw error;
      }
    },
    disableAutoMerge: (open) =>
      mutate("disablePullRequestAutoMerge", open).catch(async (error: unknown) => {
        // GitHub turns it off by itself at times, and then refuses to do so again.
        if ((await api.request<Pull>("GET", `${repo()}/pulls/${open.number}`)).auto_merge) throw error;
      }),
    signer: () => signerOf(repo()),
    async readAbout() {
      type About = { description: string | null; homepage: string | null; topics?: string[] };
      const { description, homepage, topics = [] } = await api.request<About>("GET", repo());
      return { description: description ?? "", website: homepage ?? "", topics };
    },
    async writeAbout({ description, website: homepage, topics: names }) {
      if (description !== undefined || homepage !== undefined)
        await api.request("PATCH", repo(), { description, homepage });
      if (names) await api.request("PUT", `${repo()}/topics`, { names });
    },
  };
}
