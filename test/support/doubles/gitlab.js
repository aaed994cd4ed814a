import { answerGraphQL } from "./gitlab-graphql.js";
import { backgroundJobs } from "./lag.js";
import { caught, page, reply, router, serve } from "./server.js";
import { World } from "./world.js";

const P = "/projects/{id}";
const MR = `${P}/merge_requests/{iid}`;
const DRAFT = /^(draft:|\[draft\]|\(draft\))\s*/i;
const refuse = (status, message) => reply(status, { message });

/**
 * A self-managed GitLab on loopback, with the helpers of `World.forge` and `serve`.
 *
 * `prefix` puts it under a path. `latency` delays each request by so many milliseconds. A query for more than
 * `maxRepos` times out. The quick actions that it was sent are listed in `quickActions`. Each background job
 * is done only after `lag` requests that depend on it.
 */
export async function gitlabForge({ prefix = "", latency, maxRepos = Infinity, lag = 0 } = {}) {
  const world = new World();
  const quickActions = [];
  const server = await serve((request) => caught(() => handle(request)), { latency });
  const url = server.url + prefix;

  const isLate = backgroundJobs(lag);

  /**
   * A merge request learns of a push in a background job, which also cancels an auto-merge of another commit.
   * https://gitlab.com/gitlab-org/gitlab/-/blob/master/app/services/merge_requests/refresh_service.rb
   */
  function refreshed(repo, pull, isDue = (tip) => !isLate(`refresh ${pull.id} ${tip}`)) {
    const tip = repo.git.tip(pull.branch);
    if (pull.state === "open" && pull.head !== tip && isDue(tip)) Object.assign(pull, { head: tip, autoMerge: false });
    return pull;
  }
  const hasPipeline = (repo, pull) => !repo.hasNoCi && !isLate(`pipeline ${pull.id} ${pull.head}`);

  const user = (username) => ({ id: world.users.indexOf(username) + 1, username });
  // The free tier keeps the first: https://gitlab.com/gitlab-org/gitlab/-/blob/master/app/services/issuable_base_service.rb
  const usernames = (repo, ids) =>
    ids.slice(0, repo.isFreeTier ? 1 : undefined).flatMap((id) => world.users[id - 1] ?? []);
  const found = (item) => {
    if (!item) throw refuse(404, "404 Not found");
    return item;
  };
  const numbered = (list, iid) => found(list.find(({ number }) => number === Number(iid)));
  /** A text as GitLab keeps it. */
  const interpret = (text = "") => {
    const take = (command) => quickActions.push(command.trim()) && "";
    return text
      .replaceAll("\r", "")
      .replace(/^\/[a-z_]+( .*)?(\n|$)/gim, take)
      .trimEnd();
  };
  const titled = (title) => ({ title: title.replace(DRAFT, ""), draft: DRAFT.test(title) });

  const mergeRequestJson = (repo, pull) => ({
    iid: pull.number,
    sha: refreshed(repo, pull).head,
    web_url: `${url}/${repo.location}/-/merge_requests/${pull.number}`,
    state: pull.state === "open" ? "opened" : pull.state,
    title: pull.draft ? `Draft: ${pull.title}` : pull.title,
    description: pull.body || null,
    draft: pull.draft,
    source_branch: pull.branch,
    target_branch: pull.base,
    source_project_id: pull.fork ? 0 : repo.id,
    target_project_id: repo.id,
    // False until the check has run: https://docs.gitlab.com/api/merge_requests/#single-merge-request-response-notes
    has_conflicts: world.conflicts(repo, pull) && !isLate(`conflicts ${pull.id} ${repo.git.tip(pull.base)}`),
    merge_when_pipeline_succeeds: pull.autoMerge,
    reviewers: pull.reviewers.map(user),
    assignees: pull.assignees.map(user),
  });
  const noteJson = ({ id, body, author }) => ({ id, body, author: user(author) });
  const issueJson = (repo, { number, title, body, author }) => ({
    iid: number,
    web_url: `${url}/${repo.location}/-/issues/${number}`,
    title,
    description: body,
    author: user(author),
  });
  const projectJson = ({ id, location, description, topics, archived, git, ...repo }) => ({
    id,
    archived,
    default_branch: git.defaultBranch,
    empty_repo: !git.tip(),
    visibility: repo.public ? "public" : "private",
    path_with_namespace: location,
    description,
    topics,
  });

  const route = router({
    "GET /user": ({ caller }) => reply(200, user(caller.login)),
    "GET /users": ({ request }) =>
      reply(200, world.users.filter((name) => name === request.query.get("username")).map(user)),
    [`GET ${P}`]: ({ repo, caller }) => {
      const group_access = { access_level: { reporter: 20, developer: 30 }[caller.role] ?? 40 };
      const permissions = { project_access: null, group_access };
      return reply(200, { ...projectJson(repo), permissions, merge_requests_access_level: "enabled" });
    },
    // A new project protects its default branch for Maintainers: https://docs.gitlab.com/api/branches/
    [`GET ${P}/repository/branches/{branch}`]({ repo, caller, params: { branch: name } }) {
      found(repo.git.tip(name));
      const isProtected = name === repo.git.defaultBranch;
      const can_push = !isProtected || caller.role === undefined;
      return reply(200, { name, protected: isProtected, developers_can_merge: false, can_push });
    },
    // https://docs.gitlab.com/api/personal_access_tokens/
    "GET /personal_access_tokens/self": ({ caller }) =>
      reply(200, { scopes: caller.scopes ?? ["api"], expires_at: caller.lastDay ?? null }),
    [`PUT ${P}`]({ repo, json: { description = repo.description, topics = repo.topics } }) {
      // https://gitlab.com/gitlab-org/gitlab/-/blob/master/app/models/projects/topic.rb
      const odd = topics.find((topic) => /\P{ASCII}/u.test(topic));
      if (odd) throw refuse(400, { topics: [`'${odd}' is invalid: Name must only include ASCII characters`] });
      return reply(200, projectJson(Object.assign(repo, { description, topics })));
    },

    // By default, those that the caller made: https://docs.gitlab.com/api/merge_requests/#list-merge-requests
    "GET /merge_requests"({ caller, request }) {
      const all = world.repos
        .filter((repo) => world.find(repo.location, caller))
        .flatMap((repo) =>
          world
            .pulls(repo)
            .filter(({ author }) => author === caller.login)
            .map((pull) => ({
              ...mergeRequestJson(repo, pull),
              references: { full: `${repo.location}!${pull.number}` },
            })),
        );
      return page(
        all.filter(({ state }) => state === request.query.get("state")),
        request,
        20,
      );
    },
    [`GET ${P}/merge_requests`]({ repo, request }) {
      const all = world.pulls(repo).map((pull) => mergeRequestJson(repo, pull));
      const fits = (each) =>
        ["state", "source_branch"].every((key) => (request.query.get(key) ?? each[key]) === each[key]);
      return page(all.filter(fits), request, 20);
    },
    [`POST ${P}/merge_requests`]({
      repo,
      caller,
      json: { source_branch: branch, target_branch: base, title, description, labels },
    }) {
      const head = repo.git.tip(branch);
      // A new branch is known only after a background job: https://github.com/renovatebot/renovate/issues/44498
      if (!head || isLate(`branch ${repo.id} ${head}`)) throw refuse(400, { source_branch: ["does not exist"] });
      if (!repo.git.tip(base)) throw refuse(400, { target_branch: ["does not exist"] });
      const twin = world.pulls(repo).find((pull) => pull.state === "open" && !pull.fork && pull.branch === branch);
      if (twin)
        throw refuse(409, [`Another open merge request already exists for this source branch: !${twin.number}`]);
      const fields = {
        ...titled(title),
        branch,
        base,
        body: interpret(description),
        author: caller.login,
        labels: labels?.split(",") ?? [],
        head,
      };
      return reply(201, mergeRequestJson(repo, world.addPull(repo, fields)));
    },
    [`GET ${MR}`]: ({ repo, params }) => reply(200, mergeRequestJson(repo, numbered(repo.pulls, params.iid))),
    [`PUT ${MR}`]({ repo, params, json }) {
      const pull = numbered(repo.pulls, params.iid);
      if (json.title) Object.assign(pull, titled(json.title));
      if (json.description !== undefined) pull.body = interpret(json.description);
      if (json.target_branch) pull.base = json.target_branch;
      if (json.state_event === "close") pull.state = "closed";
      if (json.add_labels) pull.labels = [...new Set([...pull.labels, ...json.add_labels.split(",")])];
      if (json.reviewer_ids) pull.reviewers = usernames(repo, json.reviewer_ids);
      if (json.assignee_ids) pull.assignees = usernames(repo, json.assignee_ids);
      return reply(200, mergeRequestJson(repo, pull));
    },
    // https://gitlab.com/gitlab-org/gitlab/-/blob/master/lib/api/merge_requests.rb
    [`PUT ${MR}/merge`]({ repo, params, caller, json }) {
      const pull = refreshed(repo, numbered(repo.pulls, params.iid));
      // As in a group that was made on 19.2 or later: https://gitlab.com/gitlab-org/gitlab/-/merge_requests/244421
      if (!json.sha) throw refuse(400, "SHA must be provided when merging");
      if (caller.role === "developer") throw refuse(401, "401 Unauthorized");
      if (json.sha !== pull.head) throw refuse(409, `SHA does not match HEAD of source branch: ${pull.head}`);
      const isUnchecked = isLate(`mergeability ${pull.id} ${pull.head}`);
      if (isUnchecked || pull.draft || repo.refusesAutoMerge) throw refuse(405, "405 Method Not Allowed");
      // With no pipeline to wait for, it merges on the spot.
      Object.assign(pull, json.auto_merge && hasPipeline(repo, pull) ? { autoMerge: true } : { state: "merged" });
      return reply(200, mergeRequestJson(repo, pull));
    },
    [`POST ${MR}/cancel_merge_when_pipeline_succeeds`]({ repo, params }) {
      const pull = numbered(repo.pulls, params.iid);
      if (!pull.autoMerge) throw refuse(406, "Can't cancel the automatic merge");
      pull.autoMerge = false;
      return reply(201, { status: "success" });
    },

    [`GET ${MR}/notes`]({ repo, params, request }) {
      const notes = repo.comments.filter(({ number }) => number === Number(params.iid)).map(noteJson);
      return page(request.query.get("sort") === "asc" ? notes : notes.reverse(), request, 20);
    },
    [`POST ${MR}/notes`]: ({ repo, params, caller, json }) =>
      reply(
        201,
        noteJson(world.addComment(repo, Number(params.iid), { body: interpret(json.body), author: caller.login })),
      ),
    [`PUT ${MR}/notes/{note}`]({ repo, params, json }) {
      const note = found(repo.comments.find(({ id }) => id === Number(params.note)));
      return reply(200, noteJson(Object.assign(note, { body: interpret(json.body) })));
    },
    [`GET ${P}/issues`]({ repo, caller, request }) {
      const issues = repo.issues.filter(
        ({ author }) => request.query.get("scope") !== "created_by_me" || author === caller.login,
      );
      return page(
        issues.map((issue) => issueJson(repo, issue)),
        request,
        20,
      );
    },
    [`POST ${P}/issues`]: ({ repo, caller, json: { title, description } }) =>
      reply(201, issueJson(repo, world.addIssue(repo, { title, body: interpret(description), author: caller.login }))),
    [`PUT ${P}/issues/{iid}`]: ({ repo, params, json: { title, description } }) =>
      reply(
        200,
        issueJson(repo, Object.assign(numbered(repo.issues, params.iid), { title, body: interpret(description) })),
      ),
  });

  function projectOf(request, id, caller) {
    const repo = world.find(id, caller);
    if (!repo) throw refuse(404, "404 Project Not Found");
    const isRead = request.method === "GET";
    if (repo.location.toLowerCase() !== id.toLowerCase()) {
      if (!isRead) throw refuse(405, "Non GET methods are not allowed for moved projects");
      const location = server.url + request.url.replace(encodeURIComponent(id), encodeURIComponent(repo.location));
      throw reply(301, "This resource has been moved permanently", { location });
    }
    if (!isRead && (caller.readOnly || repo.readOnly || repo.archived)) throw refuse(403, "403 Forbidden");
    return repo;
  }

  function handle(request) {
    if (!request.path.startsWith(`${prefix}/`)) return reply(404, "<html>Not found</html>");
    const path = request.path.slice(prefix.length);
    if (request.git) {
      const user = (name, caller) => name !== "" && (name === "gitlab-ci-token") === Boolean(caller.isJob);
      return world.serveGit(
        { ...request, path },
        { user, refusal: "You are not allowed to push code to this project." },
      );
    }
    const caller = world.tokens.get(request.headers["private-token"] ?? request.headers.authorization?.split(" ")[1]);
    if (!caller || caller.isJob) throw refuse(401, "401 Unauthorized");
    const json = request.text ? JSON.parse(request.text) : {};
    if (path === "/api/graphql") return answerGraphQL({ world, maxRepos, mergeRequestJson, hasPipeline }, caller, json);
    const { handler, params } = found(
      path.startsWith("/api/v4/") && route(request.method, path.slice("/api/v4".length)),
    );
    return handler({ request, json, params, caller, repo: params.id && projectOf(request, params.id, caller) });
  }

  const helpers = world.forge(server, url, "glpat-");
  /** A person looks only when the background jobs are done. */
  const settled =
    (helper) =>
    (location, ...rest) => {
      const repo = world.find(location);
      for (const pull of repo.pulls) refreshed(repo, pull, () => true);
      return helper(location, ...rest);
    };
  return {
    provider: "gitlab",
    ...helpers,
    pullRequests: settled(helpers.pullRequests),
    quickActions,
    /** A token like `CI_JOB_TOKEN`: git may read with it, and the API refuses it. */
    jobToken: () => world.addToken({ isJob: true, readOnly: true }, "glcbt-"),
  };
}
