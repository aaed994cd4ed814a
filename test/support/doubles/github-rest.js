import { page, reply } from "./server.js";

const R = "/repos/{owner}/{repo}";
const documentation_url = "https://docs.github.com/rest";

export const refuse = (status, message, errors) => reply(status, { message, errors, documentation_url });
const invalid = (message) => refuse(422, "Validation Failed", [{ code: "custom", message }]);

const unresolved = (id) => invalid(`Could not resolve to a node with the global id of '${id}'.`);

function checkBody({ body }) {
  if ([...(body ?? "")].length > 65_536) throw invalid("body is too long (maximum is 65536 characters)");
}

/** The routes of a repo, named as in GitHub's OpenAPI description. They answer with the fields that they model. */
export function repoRoutes({ world, url, isLate }) {
  const users = (names) => names.map((login) => ({ login }));
  const found = (item) => {
    if (!item) throw refuse(404, "Not Found");
    return item;
  };
  const numbered = (list, number) => found(list.find((each) => each.number === Number(number)));
  /** A new one is unknown for a moment: https://github.com/peter-evans/create-pull-request/issues/4321 */
  const resolved = (repo, number, call) => {
    const pull = numbered(repo.pulls, number);
    if (isLate(`${call} ${pull.id}`)) throw unresolved(`PR_${pull.id}`);
    return pull;
  };
  const pullJson = (repo, pull) => ({
    number: pull.number,
    html_url: `${url}/${repo.location}/pull/${pull.number}`,
    state: pull.state === "open" ? "open" : "closed",
    title: pull.title,
    body: pull.body || null,
    draft: pull.draft,
    base: { ref: pull.base },
    head: { ref: pull.branch },
    auto_merge: pull.autoMerge ? { merge_method: "squash" } : null,
  });
  const issueJson = (repo, { id, number, title, body, author, branch }) => ({
    id,
    number,
    title,
    body,
    html_url: `${url}/${repo.location}/issues/${number}`,
    user: { login: author },
    ...(branch && { pull_request: { html_url: `${url}/${repo.location}/pull/${number}` } }),
  });
  const commentJson = (repo, { id, number, body, author }) => ({
    id,
    body,
    html_url: `${url}/${repo.location}/pull/${number}#issuecomment-${id}`,
    user: { login: author },
  });
  const repoJson = (repo) => ({
    full_name: repo.location,
    description: repo.description,
    homepage: repo.website,
    topics: repo.topics,
  });
  const addAll = (list, names) => list.push(...names.filter((name) => !list.includes(name)));

  return {
    [`GET ${R}`]: ({ repo, caller }) => {
      const mayWrite = !caller.readOnly && !repo.readOnly;
      // `permissions` is the user's role, and only a classic token gets its scopes told:
      // https://docs.github.com/apps/oauth-apps/building-oauth-apps/scopes-for-oauth-apps
      const headers = {
        ...(caller.scopes && { "x-oauth-scopes": caller.scopes.join(", ") }),
        ...(caller.lastDay && { "github-authentication-token-expiration": `${caller.lastDay} 09:00:00 UTC` }),
      };
      const permissions = { pull: true, push: !repo.readOnly, admin: !repo.readOnly };
      // https://github.com/integrations/terraform-provider-github/issues/679
      const settings = mayWrite && { allow_auto_merge: !repo.forbidsAutoMerge };
      return reply(200, { ...repoJson(repo), private: !repo.public, permissions, ...settings }, headers);
    },
    [`PATCH ${R}`]({ repo, json: { description = repo.description, homepage = repo.website } }) {
      if (description?.length > 350) throw invalid("description cannot be more than 350 characters");
      return reply(200, repoJson(Object.assign(repo, { description, website: homepage })));
    },
    [`PUT ${R}/topics`]({ repo, json: { names } }) {
      if (names.length > 20 || !names.every((name) => /^[a-z0-9][a-z0-9-]{0,49}$/.test(name)))
        throw invalid("Bad topics");
      repo.topics = names;
      return reply(200, { names });
    },

    [`GET ${R}/pulls`]({ repo, request }) {
      const head = request.query.get("head");
      const headOf = (pull) => `${pull.fork ? pull.author : repo.location.split("/")[0]}:${pull.branch}`;
      const pulls = world.pulls(repo).filter((pull) => pull.state === "open" && (!head || head === headOf(pull)));
      return page(
        pulls.map((pull) => pullJson(repo, pull)),
        request,
        30,
      );
    },
    [`POST ${R}/pulls`]({ repo, caller, json }) {
      const { head: branch, base, title, body = "", draft = false } = json;
      if (caller.pullRequests === false)
        throw refuse(403, "GitHub Actions is not permitted to create or approve pull requests.");
      checkBody(json);
      if (draft && repo.hasNoDrafts) throw invalid("Draft pull requests are not supported in this repository.");
      if (!repo.git.tip(branch) || !repo.git.tip(base))
        throw refuse(422, "Validation Failed", [{ field: "head", code: "invalid" }]);
      if (repo.git.tip(branch) === repo.git.tip(base)) throw invalid(`No commits between ${base} and ${branch}`);
      const isSame = (pull) => pull.state === "open" && !pull.fork && pull.branch === branch && pull.base === base;
      if (world.pulls(repo).some(isSame)) throw invalid(`A pull request already exists for ${branch}.`);
      return reply(
        201,
        pullJson(repo, world.addPull(repo, { branch, base, title, body, draft, author: caller.login })),
      );
    },
    [`GET ${R}/pulls/{pull_number}`]: ({ repo, params }) =>
      reply(200, pullJson(repo, numbered(repo.pulls, params.pull_number))),
    [`PATCH ${R}/pulls/{pull_number}`]({ repo, params, json }) {
      checkBody(json);
      return reply(200, pullJson(repo, Object.assign(numbered(repo.pulls, params.pull_number), json)));
    },
    [`POST ${R}/pulls/{pull_number}/requested_reviewers`]({
      repo,
      params,
      caller,
      json: { reviewers = [], team_reviewers = [] },
    }) {
      const pull = resolved(repo, params.pull_number, "reviewers");
      // https://github.com/peter-evans/create-pull-request/blob/main/docs/concepts-guidelines.md
      if (team_reviewers.length > 0 && caller.members === false) throw unresolved("T_1");
      if (reviewers.includes(pull.author)) throw refuse(422, "Review cannot be requested from pull request author.");
      if (!reviewers.every((name) => world.users.includes(name)))
        throw refuse(422, "Reviews may only be requested from collaborators.");
      addAll(pull.reviewers, [...reviewers, ...team_reviewers.map((team) => `${params.owner}/${team}`)]);
      return reply(201, pullJson(repo, pull));
    },
    [`POST ${R}/issues/{issue_number}/labels`]({ repo, params, caller, json }) {
      const { labels } = resolved(repo, params.issue_number, "labels");
      // https://github.com/actions/labeler/issues/870
      if (caller.issues === false && json.labels.some((name) => !repo.labels?.includes(name)))
        throw refuse(403, "You do not have permission to create labels on this repository.");
      addAll(labels, json.labels);
      return reply(
        200,
        labels.map((name) => ({ name })),
      );
    },
    [`POST ${R}/issues/{issue_number}/assignees`]({ repo, params, json }) {
      const pull = resolved(repo, params.issue_number, "assignees");
      addAll(
        pull.assignees,
        json.assignees.filter((name) => world.users.includes(name)),
      );
      return reply(201, { ...issueJson(repo, pull), assignees: users(pull.assignees) });
    },

    [`GET ${R}/issues/{issue_number}/comments`]({ repo, params, request }) {
      const comments = repo.comments.filter(({ number }) => number === Number(params.issue_number));
      return page(
        comments.map((comment) => commentJson(repo, comment)),
        request,
        30,
      );
    },
    [`POST ${R}/issues/{issue_number}/comments`]({ repo, params, caller, json }) {
      checkBody(json);
      const comment = world.addComment(repo, Number(params.issue_number), { body: json.body, author: caller.login });
      return reply(201, commentJson(repo, comment));
    },
    [`PATCH ${R}/issues/comments/{comment_id}`]({ repo, params, json }) {
      checkBody(json);
      const comment = found(repo.comments.find(({ id }) => id === Number(params.comment_id)));
      return reply(200, commentJson(repo, Object.assign(comment, json)));
    },
    [`GET ${R}/issues`]({ repo, request }) {
      const creator = request.query.get("creator");
      const open = [...world.pulls(repo).filter(({ state }) => state === "open"), ...repo.issues];
      const chosen = open.filter(({ author }) => !creator || author === creator);
      return page(
        chosen.map((issue) => issueJson(repo, issue)),
        request,
        30,
      );
    },
    [`POST ${R}/issues`]({ repo, caller, json }) {
      checkBody(json);
      return reply(201, issueJson(repo, world.addIssue(repo, { ...json, author: caller.login })));
    },
    [`PATCH ${R}/issues/{issue_number}`]({ repo, params, json }) {
      checkBody(json);
      return reply(200, issueJson(repo, Object.assign(numbered(repo.issues, params.issue_number), json)));
    },

    [`POST ${R}/git/commits`]({ caller, json, repo }) {
      if (![json.tree, ...json.parents].every((id) => world.objects.has(id)))
        throw refuse(422, "Tree SHA does not exist");
      const author = { name: caller.login, email: "bot@users.noreply.example.com" };
      const sha = world.objects.writeCommit({ ...json, who: `${author.name} <${author.email}>` });
      // An Enterprise Server signs only once its admin has turned that on:
      // https://docs.github.com/en/enterprise-server@latest/admin/configuring-settings/configuring-user-applications-for-your-enterprise/configuring-web-commit-signing
      const verified = caller.login.endsWith("[bot]") && !json.author && !json.committer && !repo.signsNothing;
      if (verified) world.verified.add(sha);
      return reply(201, { sha, author, verification: { verified } });
    },
  };
}
