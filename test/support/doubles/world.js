// What the GitHub and GitLab doubles have in common: their data, git over HTTP, and what a person does by hand.
import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { Clone } from "../git.js";
import { BareRepo, Objects } from "./repos.js";
import { reply } from "./server.js";

const README = { "README.md": "# Hello\n" };

export class World {
  objects = new Objects();
  repos = [];
  /** Names, old and new, in lower case. */
  #byName = new Map();
  tokens = new Map();
  users = ["bot", "alice", "bob"];
  #ids = 0;

  nextId() {
    return ++this.#ids;
  }

  /** `rights`: `login`, `readOnly`, `owner` and `only` (the one account or repo that it sees), and what a double adds. */
  addToken(rights = {}, prefix = "tok_") {
    const token = prefix + randomBytes(12).toString("hex");
    this.tokens.set(token, { login: "bot", ...rights });
    return token;
  }

  addRepo(location, branch = "main") {
    const id = this.nextId();
    const git = new BareRepo(this.objects, `${id}.git`, branch);
    const about = { description: null, website: null, topics: [] };
    const repo = { id, location, git, archived: false, public: false, pulls: [], issues: [], comments: [], ...about };
    this.repos.push(repo);
    this.#byName.set(location.toLowerCase(), repo);
    return repo;
  }

  /** The repo that has or had this name, if `caller` may see it. */
  find(location, caller = {}) {
    const repo = this.#byName.get(location.toLowerCase());
    if (caller.only && caller.only !== repo?.location) return undefined;
    return repo && (!caller.owner || repo.location.startsWith(`${caller.owner}/`)) ? repo : undefined;
  }

  /** One page of the repos below `group` that `caller` sees. Nothing if the group has none at all. */
  page(group, caller, { first, after }, isWanted = () => true) {
    const all = this.repos.filter(({ location }) => location.toLowerCase().startsWith(`${group.toLowerCase()}/`));
    const rest = all.filter(
      (repo) => repo.id > Number(after ?? 0) && this.find(repo.location, caller) && isWanted(repo),
    );
    const repos = rest.slice(0, first);
    const pageInfo = { hasNextPage: rest.length > first, endCursor: repos.at(-1)?.id.toString() ?? null };
    return all.length > 0 ? { repos, pageInfo } : undefined;
  }

  rename(repo, name) {
    repo.location = repo.location.replace(/[^/]+$/, name);
    this.#byName.set(repo.location.toLowerCase(), repo);
  }

  /** The repo's pull requests, newest first. Deleting its branch closes one. */
  pulls(repo) {
    for (const pull of repo.pulls) {
      if (pull.state === "open" && !pull.fork && !repo.git.tip(pull.branch)) pull.state = "closed";
    }
    return repo.pulls.toReversed();
  }

  addPull(repo, fields) {
    const trimmings = { labels: [], reviewers: [], assignees: [], autoMerge: false, draft: false, body: "" };
    repo.pulls.push({
      id: this.nextId(),
      number: this.#nextNumber(repo),
      state: "open",
      opened: new Date(),
      ...trimmings,
      ...fields,
    });
    return repo.pulls.at(-1);
  }

  addIssue(repo, fields) {
    repo.issues.push({ id: this.nextId(), number: this.#nextNumber(repo), ...fields });
    return repo.issues.at(-1);
  }

  addComment(repo, number, fields) {
    repo.comments.push({ id: this.nextId(), number, ...fields });
    return repo.comments.at(-1);
  }

  #nextNumber(repo) {
    return repo.pulls.length + repo.issues.length + 1;
  }

  conflicts(repo, pull) {
    return pull.state === "open" && !pull.fork && repo.git.mergedTree(pull.base, pull.branch) === undefined;
  }

  /** `rules.user` checks the name that git logs in with, and `rules.hook` gives a pre-receive script. */
  serveGit(request, rules) {
    const [, location, service] = /^\/(.+?)(?:\.git)?\/(info\/refs|git-\w+-pack)$/.exec(request.path);
    const [user, token] = atob(request.headers.authorization?.split(" ")[1] ?? "").split(":");
    const caller = this.tokens.get(token);
    const isPush = `${service}${request.query}`.includes("git-receive-pack");
    const repo = this.find(location, caller);
    const isKnown = caller && (rules.user?.(user, caller) ?? true);
    if (!isKnown && (isPush || !repo?.public)) return reply(401, "", { "www-authenticate": 'Basic realm="git"' });
    const plain = { "content-type": "text/plain" };
    if (!repo) return reply(404, "Repository not found.", plain);
    if (isPush && (caller.readOnly || repo.readOnly || repo.archived)) return reply(403, rules.refusal, plain);
    return repo.git.serve(request, service, repo.pushRule ?? (caller && rules.hook?.(caller)));
  }

  /** The helpers that every forge of the tests has. A person is `alice`; `token` belongs to `bot`. */
  forge(server, url, tokenPrefix) {
    const repo = (location) => this.find(location);
    const pull = (location, number) => repo(location).pulls.find((each) => each.number === number);
    const cloneUrl = (location) => `${url.replace("//", `//alice:${personal}@`)}/${location}.git`;
    const personal = this.addToken({ login: "alice" }, tokenPrefix);
    const merge = (location, number) => {
      const { git } = repo(location);
      const { base, branch, title } = pull(location, number);
      const tree = git.mergedTree(base, branch);
      if (!tree) throw new Error(`${location}#${number} has conflicts.`);
      git.setTip(base, this.objects.writeCommit({ tree, parents: [git.tip(base)], message: `${title}\n` }));
      pull(location, number).lastTip = git.tip(branch);
      git.setTip(branch, undefined);
      pull(location, number).state = "merged";
    };
    return {
      ...server,
      url,
      org: "acme",
      token: this.addToken({}, tokenPrefix),
      addToken: (rights) => this.addToken(rights, tokenPrefix),
      /** The double's own record, for switches that only it has, such as `readOnly`. */
      repo,
      cloneUrl,
      createRepo: async (location, files = README, branch = "main") => {
        this.addRepo(location, branch);
        return Clone.seed(cloneUrl(location), files, branch);
      },
      createEmptyRepo: async (location) => void this.addRepo(location),
      /** Many repos with no clone and no process. `files` may be a function of the location. */
      createRepos: (locations, files = README) => {
        for (const location of locations) {
          const tree = this.objects.writeTree(typeof files === "function" ? files(location) : files);
          this.addRepo(location).git.setTip("main", this.objects.writeCommit({ tree, message: "Start\n" }));
        }
      },
      /** Oldest first. */
      pullRequests: async (location) => structuredClone(this.pulls(repo(location)).reverse()),
      comments: async (location, number) =>
        structuredClone(repo(location).comments.filter((each) => each.number === number)),
      issues: async (location) => structuredClone(repo(location).issues),
      comment: async (location, number, body) =>
        void this.addComment(repo(location), number, { author: "alice", body }),
      openIssue: async (location, title, body) => void this.addIssue(repo(location), { author: "alice", title, body }),
      openFromFork: async (location, branch) => {
        const base = repo(location).git.defaultBranch;
        this.addPull(repo(location), { author: "alice", title: "From a fork", branch, base, fork: true });
      },
      /** Squashes, and deletes the branch. */
      merge: async (location, number) => merge(location, number),
      mergeAll: () => {
        for (const each of this.repos) {
          for (const { number, state } of this.pulls(each)) if (state === "open") merge(each.location, number);
        }
      },
      /** Takes off its labels, its people and its auto-merge. */
      strip: async (location, number) =>
        void Object.assign(pull(location, number), { labels: [], reviewers: [], assignees: [], autoMerge: false }),
      /** The doubles always have a check for auto-merge to wait for. */
      requireCheck: async () => {},
      /** Lets that check pass. */
      passCheck: async (location, number) => {
        if (pull(location, number).autoMerge) merge(location, number);
      },
      /** `state` is `success`, `failure` or `pending`. */
      setChecks: async (location, number, checks) => void Object.assign(pull(location, number), { checks }),
      close: async (location, number) => void Object.assign(pull(location, number), { state: "closed" }),
      editBody: async (location, number, body) => void Object.assign(pull(location, number), { body }),
      archive: async (location) => void Object.assign(repo(location), { archived: true }),
      makePublic: async (location) => void Object.assign(repo(location), { public: true }),
      rename: async (location, name) => this.rename(repo(location), name),
      stop: () => {
        server.stop();
        rmSync(this.objects.root, { recursive: true, force: true });
      },
    };
  }
}
