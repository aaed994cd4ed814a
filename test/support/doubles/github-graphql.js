// Runs queries on GitHub's published schema, so that a wrong field, argument or type fails as it would there.
import { readFileSync } from "node:fs";
import { buildSchema, graphql } from "graphql";
import { reply } from "./server.js";

// The package's own entry also loads 6 MB of JSON.
const SCHEMA = new URL("../../../node_modules/@octokit/graphql-schema/schema.graphql", import.meta.url);
let schema;

const typeOf = (mode) => ({ 40000: "tree", 160000: "commit" })[mode] ?? "blob";
const failure = (type, message) => Object.assign(new Error(message), { type });

export async function answerGraphQL({ world, url, maxRepos, isLate }, caller, { query, variables }) {
  schema ??= buildSchema(readFileSync(SCHEMA, "utf8"), { assumeValid: true, noLocation: true });
  // GitHub gives up on a query after ten seconds, at a size that it does not publish.
  // https://docs.github.com/en/graphql/overview/rate-limits-and-query-limits-for-the-graphql-api#timeouts
  if (query.split("repository(").length - 1 > maxRepos) return reply(502, { message: "We couldn't respond in time." });

  const commitNode = (oid) => ({
    __typename: "Commit",
    oid,
    file({ path }) {
      const found = world.objects.lookup(oid, path);
      if (!found) throw failure("NOT_FOUND", `Could not resolve file for path '${path}'.`);
      const type = typeOf(found.mode);
      const text = () => (world.objects.read(found.id).includes(0) ? null : world.objects.read(found.id).toString());
      const object = type === "blob" ? { __typename: "Blob", text } : { __typename: "Tree" };
      return { type, mode: Number.parseInt(found.mode, 8), oid: found.id, object };
    },
  });
  const refNode = (repo, name) => repo.git.tip(name) && { name, target: commitNode(repo.git.tip(name)) };
  function rollupOf({ checks }) {
    if (checks && caller.checks === false) throw failure("FORBIDDEN", "Resource not accessible by integration");
    return checks ? { state: checks.toUpperCase() } : null;
  }
  const pullNode = (repo, pull) => ({
    id: `PR_${pull.id}`,
    number: pull.number,
    url: `${url}/${repo.location}/pull/${pull.number}`,
    title: pull.title,
    body: pull.body,
    baseRefName: pull.base,
    isDraft: pull.draft,
    headRefOid: () => pull.lastTip ?? repo.git.tip(pull.branch) ?? "0".repeat(40),
    isCrossRepository: Boolean(pull.fork),
    mergeable() {
      // https://docs.github.com/en/graphql/reference/enums#mergeablestate
      if (isLate(`mergeable ${pull.id} ${repo.git.tip(pull.branch)} ${repo.git.tip(pull.base)}`)) return "UNKNOWN";
      return world.conflicts(repo, pull) ? "CONFLICTING" : "MERGEABLE";
    },
    createdAt: pull.opened.toISOString(),
    // https://docs.github.com/en/graphql/reference/objects#statuscheckrollup
    commits: ({ last }) => ({ nodes: [{ commit: { statusCheckRollup: () => rollupOf(pull) } }].slice(-last) }),
    autoMergeRequest: pull.autoMerge ? { enabledAt: new Date().toISOString() } : null,
  });

  function repository({ owner, name }) {
    const repo = world.find(`${owner}/${name}`, caller);
    if (!repo) throw failure("NOT_FOUND", `Could not resolve to a Repository with the name '${owner}/${name}'.`);
    if (repo.needsSso) throw failure("FORBIDDEN", "Resource protected by organization SAML enforcement.");
    return {
      nameWithOwner: repo.location,
      isArchived: repo.archived,
      isEmpty: !repo.git.tip(),
      visibility: repo.public ? "PUBLIC" : repo.internal ? "INTERNAL" : "PRIVATE",
      repositoryTopics: ({ first }) => ({ nodes: repo.topics.slice(0, first).map((name) => ({ topic: { name } })) }),
      // An expression is as for `git rev-parse`, and what it does not name is null, with no error.
      // https://docs.github.com/en/graphql/reference/objects#repository
      object({ expression }) {
        const [, branch, path] = /^(?:HEAD|refs\/heads\/(.+?)):(.*)$/.exec(expression);
        const commit = repo.git.tip(branch);
        const entries = commit && world.objects.list(commit, path);
        const node = ({ name, mode, id }) => ({ name, type: typeOf(mode), mode: Number.parseInt(mode, 8), oid: id });
        const found = commit && world.objects.lookup(commit, path);
        if (entries) return { __typename: "Tree", oid: found?.id, entries: entries.map(node) };
        const text = () => world.objects.read(found.id).toString();
        return found && { __typename: "Blob", oid: found.id, text };
      },
      squashMergeAllowed: true,
      mergeCommitAllowed: true,
      defaultBranchRef: () => refNode(repo, repo.git.defaultBranch),
      ref: ({ qualifiedName }) => refNode(repo, qualifiedName.replace("refs/heads/", "")),
      pullRequest({ number }) {
        const pull = repo.pulls.find((each) => each.number === number);
        // REST is known to lag so. That GraphQL does too is inferred.
        if (isLate(`node ${pull.id}`))
          throw failure("NOT_FOUND", `Could not resolve to a PullRequest with the number of ${number}.`);
        return pullNode(repo, pull);
      },
      pullRequests({ headRefName, states, first, orderBy }) {
        if (!(first >= 1 && first <= 100)) throw failure("EXCESSIVE_PAGINATION", "Give `first` from 1 to 100.");
        const all = world
          .pulls(repo)
          .filter((pull) => pull.branch === headRefName && states.includes(pull.state.toUpperCase()));
        if (orderBy?.direction !== "DESC") all.reverse();
        return { nodes: all.slice(0, first).map((pull) => pullNode(repo, pull)) };
      },
    };
  }

  // https://docs.github.com/en/graphql/reference/interfaces#repositoryowner
  function repositoryOwner({ login }) {
    function repositories({ isFork, ...paging }) {
      if (!(paging.first >= 1 && paging.first <= 100))
        throw failure("EXCESSIVE_PAGINATION", "Give `first` from 1 to 100.");
      if (paging.first > maxRepos) throw failure(undefined, "Something went wrong while executing your query.");
      const { repos, pageInfo } = world.page(
        login,
        caller,
        paging,
        (repo) => Boolean(repo.fork) === (isFork ?? Boolean(repo.fork)),
      );
      const nodeOf = ({ location }) => repository({ owner: login, name: location.split("/")[1] });
      return { pageInfo, nodes: repos.map(nodeOf) };
    }
    const isUser = world.users.includes(login);
    return world.page(login, caller, { first: 1 }) && { __typename: isUser ? "User" : "Organization", repositories };
  }

  const mutation =
    (change) =>
    ({ input }) => {
      if (caller.readOnly) throw failure("FORBIDDEN", "Resource not accessible by integration");
      const isIt = ({ id }) => `PR_${id}` === input.pullRequestId;
      const repo = world.repos.find(({ pulls }) => pulls.some(isIt));
      Object.assign(repo.pulls.find(isIt), change(repo.pulls.find(isIt), repo));
      return {};
    };
  const rootValue = {
    repository,
    repositoryOwner,
    // https://docs.github.com/en/search-github/searching-on-github/searching-issues-and-pull-requests
    search({ query: text, first, after }) {
      const given = (name) => new RegExp(`(?:^| )${name}:(\\S+)`).exec(text)?.[1];
      const author = given("author").replace(/^app\/(.+)/, "$1[bot]");
      const all = world.repos
        .filter((repo) => world.find(repo.location, caller) && !repo.archived)
        .filter(({ location }) => (given("repo") ?? location) === location)
        .flatMap((repo) =>
          world
            .pulls(repo)
            .filter((pull) => text.includes(`is:${pull.state}`) && pull.author === author)
            .map((pull) => ({
              ...pullNode(repo, pull),
              __typename: "PullRequest",
              headRefName: pull.branch,
              repository: { nameWithOwner: repo.location },
            })),
        )
        .slice(0, 1000);
      const end = Number(after ?? 0) + first;
      return { nodes: all.slice(end - first, end), pageInfo: { hasNextPage: end < all.length, endCursor: `${end}` } };
    },
    viewer: { login: caller.login },
    convertPullRequestToDraft: mutation(() => ({ draft: true, autoMerge: false })),
    markPullRequestReadyForReview: mutation(() => ({ draft: false })),
    enablePullRequestAutoMerge: mutation((pull, repo) => {
      const refusal = pull.draft ? "Pull request is a draft" : repo.refusesAutoMerge;
      if (refusal) throw failure("UNPROCESSABLE", refusal);
      return { autoMerge: true };
    }),
    disablePullRequestAutoMerge: mutation((pull) => {
      if (!pull.autoMerge) throw failure("UNPROCESSABLE", "Can't disable auto-merge for this pull request.");
      return { autoMerge: false };
    }),
  };
  const { data, errors } = await graphql({ schema, source: query, rootValue, variableValues: variables });
  return reply(200, {
    data,
    errors: errors?.map(({ originalError, path, message }) => ({ type: originalError?.type, path, message })),
  });
}
