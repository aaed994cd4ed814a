import { randomBytes } from "node:crypto";
import { vi } from "vitest";
import { serveProxy } from "./doubles/server.js";
import { Clone } from "./git.js";

/**
 * A fresh private org on a real Gitea, with the same helpers as the doubles. `token` belongs to `bot`, and `alice` and
 * `bob` are members. With `proxy`, its `url` is a loopback proxy that logs requests and can `fail` them.
 */
export async function giteaForge({ proxy = false, ...given } = {}) {
  const { url, token } = given.url ? given : JSON.parse(process.env.TEST_GITEA);
  async function api(method, path, body, as) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${token}`, "content-type": "application/json", ...(as && { sudo: as }) },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  const org = `acme${randomBytes(3).toString("hex")}`;
  await api("POST", "/orgs", { username: org, visibility: "private" });
  const [owners] = await api("GET", `/orgs/${org}/teams`);
  for (const name of ["alice", "bob"]) await api("PUT", `/teams/${owners.id}/members/${name}`);

  const cloneUrl = (location) => `${url.replace("//", `//bot:${token}@`)}/${location}.git`;
  const createEmptyRepo = (location, branch = "main") =>
    api("POST", `/orgs/${org}/repos`, { name: location.split("/")[1], private: true, default_branch: branch });
  const edit = (location, fields) => api("PATCH", `/repos/${location}`, fields);
  const logins = (users) => (users ?? []).map(({ login }) => login).sort();
  const post = ({ number, title, body, user }) => ({ number, title, body, author: user.login });

  async function toPullRequest(location, pull) {
    const events = await api("GET", `/repos/${location}/issues/${pull.number}/timeline`);
    const scheduling = events.findLast(({ type }) => /scheduled_merge$/.test(type));
    return {
      ...post(pull),
      title: pull.title.replace(/^WIP: /, ""),
      state: pull.merged ? "merged" : pull.state,
      branch: pull.head.label,
      base: pull.base.label,
      draft: pull.draft,
      labels: pull.labels.map(({ name }) => name),
      reviewers: logins(pull.requested_reviewers),
      assignees: logins(pull.assignees),
      autoMerge: scheduling?.type === "pull_scheduled_merge",
    };
  }

  async function setChecks(location, number, state) {
    const { head } = await api("GET", `/repos/${location}/pulls/${number}`);
    await api("POST", `/repos/${location}/statuses/${head.sha}`, { context: "ci", state });
  }
  return {
    provider: "gitea",
    url,
    ...(proxy && (await serveProxy(url))),
    token,
    org,
    api,
    cloneUrl,
    /** A token of `alice`. */
    async tokenWith(...scopes) {
      const response = await fetch(`${url}/api/v1/users/alice/tokens`, {
        method: "POST",
        headers: { authorization: `Basic ${btoa("alice:alice-password")}`, "content-type": "application/json" },
        body: JSON.stringify({ name: `${org} ${scopes}`, scopes }),
      });
      return (await response.json()).sha1;
    },
    createEmptyRepo,
    async createRepo(location, files = { "README.md": "# Hello\n" }, branch = "main") {
      await createEmptyRepo(location, branch);
      return Clone.seed(cloneUrl(location), files, branch);
    },
    /** Oldest first. */
    async pullRequests(location) {
      const pulls = await api("GET", `/repos/${location}/pulls?state=all&limit=50`);
      return Promise.all(pulls.sort((a, b) => a.number - b.number).map((pull) => toPullRequest(location, pull)));
    },
    comments: async (location, number) => (await api("GET", `/repos/${location}/issues/${number}/comments`)).map(post),
    issues: async (location) =>
      (await api("GET", `/repos/${location}/issues?type=issues`)).map(post).sort((a, b) => a.number - b.number),
    comment: (location, number, body) => api("POST", `/repos/${location}/issues/${number}/comments`, { body }, "alice"),
    openIssue: (location, title, body) => api("POST", `/repos/${location}/issues`, { title, body }, "alice"),
    async openFromFork(location, branch) {
      const name = location.replace("/", "-");
      const { default_branch: base } = await api("POST", `/repos/${location}/forks`, { name }, "alice");
      await api("POST", `/repos/alice/${name}/contents/fork.txt`, { content: btoa("x"), new_branch: branch }, "alice");
      await api("POST", `/repos/${location}/pulls`, { title: "From a fork", head: `alice:${branch}`, base }, "alice");
    },
    /** Squashes, and deletes the branch. Gitea refuses until its queued check for conflicts has run. */
    merge: (location, number) =>
      vi.waitFor(
        () =>
          api("POST", `/repos/${location}/pulls/${number}/merge`, { Do: "squash", delete_branch_after_merge: true }),
        { timeout: 90_000, interval: 100 },
      ),
    /** Takes off its labels, its people and its auto-merge. */
    async strip(location, number) {
      const pull = `/repos/${location}/pulls/${number}`;
      await api("DELETE", `${pull}/merge`);
      await api("DELETE", `${pull}/requested_reviewers`, { reviewers: ["alice", "bob"] });
      await api("PATCH", pull, { labels: [], assignees: [] });
    },
    /** Gitea merges at once when there is no check to wait for. */
    requireCheck: (location, branch = "main") =>
      api("POST", `/repos/${location}/branch_protections`, {
        rule_name: branch,
        enable_status_check: true,
        status_check_contexts: ["ci"],
      }),
    passCheck: (location, number) => setChecks(location, number, "success"),
    setChecks,
    close: (location, number) => api("PATCH", `/repos/${location}/pulls/${number}`, { state: "closed" }),
    editBody: (location, number, body) => api("PATCH", `/repos/${location}/pulls/${number}`, { body }, "alice"),
    archive: (location) => edit(location, { archived: true }),
    rename: (location, name) => edit(location, { name }),
    async makePublic(location) {
      await api("PATCH", `/orgs/${org}`, { visibility: "public" });
      await edit(location, { private: false });
    },
  };
}
