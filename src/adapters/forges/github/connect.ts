import * as v from "valibot";
import type { Problem } from "../../../core/errors.js";
import { memoize, once } from "../../../core/memo.js";
import type { PullRequest } from "../../../core/pull-request/proposal.js";
import { type Api, type HttpError, hasStatus } from "../../http/api.js";
import { type Connection, type Credential, explainPush, type Forge, RepoAddress, tokenHint } from "../connection.js";
import { type Endpoints, idempotentApi } from "../ensure.js";
import type { SearchedState } from "../forge.js";
import { githubStyleEndpoints } from "../github-style.js";
import { GraphClient } from "../graphql.js";
import { notReadyIf } from "../not-ready.js";
import { requireAll, userName, usersAndTeams } from "../people.js";
import { MERGE_BY_HAND } from "../pr-attributes.js";
import { githubApi, githubHost } from "./api.js";
import { githubFileLister } from "./list-files.js";
import { githubSearch } from "./search.js";
import { githubSigners } from "./sign.js";
import { githubSurveyor } from "./survey.js";

const RIGHTS = 'write access to "Contents" and "Pull requests" ("Issues" for an issue, "Administration" for About)';

/** GitHub's error for a pull request that has only just been opened, and for a team that the token cannot see. */
const UNRESOLVED = /could not resolve to a (node|PullRequest)/i;

const Pull = v.object({
  number: v.number(),
  html_url: v.string(),
  title: v.string(),
  body: v.nullable(v.string()),
  base: v.object({ ref: v.string() }),
  draft: v.optional(v.boolean()),
  auto_merge: v.nullish(v.object({})),
  mergeable: v.nullish(v.boolean()),
});

const User = v.object({ login: v.string() });
const About = v.object({
  description: v.nullable(v.string()),
  homepage: v.nullable(v.string()),
  topics: v.optional(v.array(v.string()), []),
});

/** What the repos of one connection share. */
interface Server {
  api: Api;
  graph: GraphClient;
  whoAmI(): Promise<string>;
  signerOf: ReturnType<typeof githubSigners>;
}

/** The fields that a mutation of a pull request needs. */
const MutationFields = v.object({
  pullRequest: v.object({ id: v.string() }),
  squashMergeAllowed: v.boolean(),
  mergeCommitAllowed: v.boolean(),
});
type MutationFields = v.InferOutput<typeof MutationFields>;

const MUTATION_FIELDS = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { squashMergeAllowed mergeCommitAllowed pullRequest(number: $number) { id } }
}`;

function toPullRequest(pull: v.InferOutput<typeof Pull>): PullRequest {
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

function hintFor(credential: Credential, status: number, detail: string): string | undefined {
  if (/not permitted to create or approve pull requests/i.test(detail)) {
    return 'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General, or pass the token of an App or a user.';
  }
  if (/SAML/.test(detail)) return `Authorize ${credential.source} for the org's single sign-on.`;
  if (/auto.?merge is not allowed/i.test(detail)) return 'Turn on "Allow auto-merge" in the settings of the repo.';
  if (/clean status|branch rules not configured/i.test(detail)) {
    return "Auto-merge needs a required check or review to wait for. Add one to the base branch, or merge by hand.";
  }
  if (/permission to create labels/i.test(detail)) {
    return `Create the label in the repo, or give ${credential.source} write access to "Issues".`;
  }
  if (status === 422 && UNRESOLVED.test(detail)) {
    return `If that is a team, give ${credential.source} read access to the org's "Members". Else the next run tries again.`;
  }
  if (status === 403 && credential.isBuiltIn) {
    return `The job's own token writes only to its own repo, as far as the workflow's "permissions" allow, and never for a fork's pull request. For more, pass the token of an App or a user.`;
  }
  return tokenHint(credential, status, RIGHTS);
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
  const advise = (status: number, detail: string) => hintFor(credential, status, detail);
  const isTransient = (status: number, detail: string) => status === 422 && UNRESOLVED.test(detail);
  const api = githubApi(url, credential.token, { env, hintFor: advise, isTransient });
  const graph = new GraphClient(api, githubHost(url, env).graph, advise);
  const survey = githubSurveyor(graph, connection);
  const listFiles = githubFileLister(graph);
  const progress = once(async () => (await import("./progress.js")).githubProgress(graph));
  // REST's /user refuses the token of an App or a job.
  const whoAmI = once(
    async () => (await graph.query("{ viewer { login } }", {}, v.object({ viewer: User }))).viewer.login,
  );
  const signerOf = githubSigners(api, connection);
  const search = memoize(async (state: SearchedState, repo: string | undefined) =>
    githubSearch(graph, await whoAmI(), state, repo),
  );
  return (location) => {
    const address = new RepoAddress(connection, location);
    return {
      remote: address.remote,
      survey: (request) => survey({ ...request, address }),
      isBatched: true,
      listFiles: (request) => listFiles({ ...request, address }),
      progressOf: async (number) => (await progress())({ address, number }),
      // All jobs on GitHub act as one user, and each may write only to its own repo.
      searchPullRequests: (state) => search(state, credential.isBuiltIn ? location : undefined),
      api: idempotentApi(endpoints({ api, graph, whoAmI, signerOf }, address, connection), connection),
      rights: async () => (await import("./rights.js")).githubRights(api, address, credential),
      lister: async () => (await import("./list-repos.js")).githubLister(graph),
      explainPush: (output) => explainWorkflowPush(credential, output) ?? explainPush(credential, RIGHTS, output),
    };
  };
}

function endpoints({ api, graph, whoAmI, signerOf }: Server, address: RepoAddress, { warn }: Connection): Endpoints {
  const repo = () => `/repos/${address.path}`;

  async function mutate(name: string, { number }: PullRequest, more?: (repo: MutationFields) => object): Promise<void> {
    const [owner, repoName] = address.location.split("/");
    const { repository } = await graph.query(
      MUTATION_FIELDS,
      { owner, name: repoName, number },
      v.object({ repository: MutationFields }),
    );
    const type = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input`;
    const input = { pullRequestId: repository.pullRequest.id, ...more?.(repository) };
    const mutation = `mutation($input: ${type}!) { ${name}(input: $input) { clientMutationId } }`;
    await graph.query(mutation, { input }, v.object({ [name]: v.object({}) }), "write");
  }

  function withoutDrafts(error: unknown): undefined {
    if (!(hasStatus(error, 200, 422) && /draft pull requests are not supported/i.test(error.detail))) throw error;
    warn({ message: `The plan of ${address.location} has no drafts, so its pull request shows as ready.` });
  }

  return {
    // The limit is in characters, so counting bytes is safe.
    maxBodyBytes: 65_536,
    whoAmI,
    ...githubStyleEndpoints(api, repo, async () => `per_page=100&creator=${encodeURIComponent(await whoAmI())}`),
    async findPullRequest(branch) {
      const head = encodeURIComponent(`${address.location.split("/")[0]}:${branch}`);
      const [pull] = await api.get(`${repo()}/pulls?state=open&head=${head}`, v.array(Pull));
      return pull && toPullRequest(pull);
    },
    async createPullRequest({ branch: head, base, title, body, draft }) {
      const create = (draft: boolean) => api.create(`${repo()}/pulls`, { head, base, title, body, draft }, Pull);
      return toPullRequest((await create(draft).catch(withoutDrafts)) ?? (await create(false)));
    },
    async editPullRequest(open, { base, title, body, draft }) {
      // The text goes last: it records what was done, so a run that stops between the two is repeated.
      const toggle = draft ? "convertPullRequestToDraft" : "markPullRequestReadyForReview";
      if (draft !== open.draft) await mutate(toggle, open).catch(withoutDrafts);
      const fields = { title, body, base: base === open.base ? undefined : base };
      return toPullRequest(await api.ask("PATCH", `${repo()}/pulls/${open.number}`, fields, Pull));
    },
    add: {
      labels: ({ number }, labels) => api.request("POST", `${repo()}/issues/${number}/labels`, { labels }),
      reviewers: ({ number }, names) =>
        api.request("POST", `${repo()}/pulls/${number}/requested_reviewers`, usersAndTeams(names)),
      async assignees({ number }, names) {
        const Assigned = v.object({ assignees: v.array(User) });
        const path = `${repo()}/issues/${number}/assignees`;
        const { assignees } = await api.ask("POST", path, { assignees: names.map(userName) }, Assigned);
        const assigned = assignees.map(({ login }) => login);
        requireAll(names, assigned);
      },
    },
    async enableAutoMerge(open) {
      const method = ({ squashMergeAllowed, mergeCommitAllowed }: MutationFields) => ({
        mergeMethod: squashMergeAllowed ? "SQUASH" : mergeCommitAllowed ? "MERGE" : "REBASE",
      });
      const isEarly = ({ detail }: HttpError) => UNRESOLVED.test(detail) || /unstable status/i.test(detail);
      // Auto-merge survives a push by someone with write access.
      if (open.autoMerge) return;
      await mutate("enablePullRequestAutoMerge", open, method).catch(notReadyIf(isEarly, MERGE_BY_HAND));
    },
    autoMergeTimeoutMs: 7000,
    disableAutoMerge: (open) =>
      mutate("disablePullRequestAutoMerge", open).catch(async (error: unknown) => {
        // GitHub sometimes turns auto-merge off by itself, and then rejects this mutation.
        if ((await api.get(`${repo()}/pulls/${open.number}`, Pull)).auto_merge) throw error;
      }),
    signer: () => signerOf(repo()),
    async readAbout() {
      const { description, homepage, topics } = await api.get(repo(), About);
      return { description: description ?? "", website: homepage ?? "", topics };
    },
    async writeAbout({ description, website: homepage, topics: names }) {
      if (description !== undefined || homepage !== undefined) {
        await api.request("PATCH", repo(), { description, homepage });
      }
      if (names) await api.request("PUT", `${repo()}/topics`, { names });
    },
  };
}
