// A policy and its satellites on a forge's double. It is made once, and each sequence starts from its first commits.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { reconcile } from "../../../src/index.ts";
import { githubForge } from "../../support/doubles/github.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";
import { directoryWith } from "../../support/files.js";
import { BRANCH } from "../../support/fleet.js";
import { policyConfig } from "../../support/policy.js";
import { newFile, PATHS } from "./files.js";
import { git, Repo } from "./repo.js";

// Most of a run's time would go to starting git's HTTP helpers. So most runs are told where the double keeps a repo,
// and read it as they read any bare repo on this machine.
const inPlace = vi.hoisted(() => new Map());
vi.mock("../../../src/adapters/git/local.ts", async (original) => ({
  ...(await original()),
  localRepository: (url) => inPlace.get(url),
}));

const groups = { ci: { files: ["ci/**"], automerge: true } };
const withCanary = { canary: "acme/canary", api: { at: "acme/api", wave: 2 } };

/** The ways in which a change reaches the repo. */
const SETUPS = {
  pulls: { pull_request: { automerge: true } },
  groups: { pull_request: { groups } },
  twoGroups: { pull_request: { groups: { ...groups, b: { files: ["b.yml"] } } } },
  direct: { pull_request: false },
  plain: { provider: "git", pull_request: { groups } },
  waves: { pull_request: { groups, limit: 1 }, repos: withCanary },
  // The limit alone holds most pull requests back, and so would hide a wave that is skipped.
  wavesAlone: { pull_request: { groups }, repos: withCanary },
};

export class World {
  #firstCommits = new Map();
  #checkouts = new Map();
  #clock = Date.now();

  static async start(provider = "github") {
    const world = new World();
    world.forge = await { github: githubForge, gitlab: gitlabForge }[provider]();
    world.forge.createRepos(["acme/policy", "acme/api", "acme/canary"]);
    world.policy = new Repo(world.forge.repo("acme/policy"));
    world.repo = new Repo(world.forge.repo("acme/api"));
    world.canary = new Repo(world.forge.repo("acme/canary"));
    world.repos = [world.policy, world.repo, world.canary];
    world.followDirectories(false);
    world.root = world.repo.tip();
    return world;
  }

  /** Git can take a new file in a directory that the other side has moved for a conflict. Only a forge tells a run of that. */
  followDirectories(isOn) {
    git(this.repo.bare.directory, "config", "merge.directoryRenames", isOn ? "conflict" : "false");
  }

  /** Goes back to the day on which the repo merged its first pull request. */
  async reset(setup, { overHttp = false } = {}) {
    this.overHttp = overHttp;
    this.setup = setup;
    this.hasPulls = SETUPS[setup].provider !== "git";
    this.hasWaves = SETUPS[setup].repos === withCanary;
    this.limit = SETUPS[setup].pull_request.limit ?? Infinity;
    if (!this.#firstCommits.has(setup)) await this.#adopt(setup);
    const first = this.#firstCommits.get(setup);
    for (const [index, repo] of this.repos.entries()) repo.reset(first[index]);
  }

  config(setup, title = "t0") {
    const { provider = this.forge.provider, pull_request, repos = { api: "acme/api" } } = SETUPS[setup];
    const stack = { template: "template", config: { metadata: { title } }, pull_request, repos };
    return { ".stagefreight.yml": policyConfig({ ...this.forge, provider }, stack) };
  }

  async #adopt(setup) {
    const { policy, repo, canary } = this;
    const files = ["a", "b", "c"].map((name, index) => [`template/${PATHS[name]}`, newFile(name, `p${index}`)]);
    for (const each of this.repos) each.reset(this.root);
    policy.commit("main", { ...this.config(setup), ...Object.fromEntries(files) });
    for (const each of this.hasWaves ? [canary, repo] : [repo]) {
      await this.run("fleet");
      each.reset(each.commitTree("main", each.merged(BRANCH)));
    }
    const tips = this.repos.map((each) => each.tip());
    this.#firstCommits.set(setup, tips);
  }

  #checkout(repo) {
    if (!this.#checkouts.has(repo)) {
      const config = `[remote "origin"]\nurl = ${this.#urlOf(repo)}\n`;
      const directory = directoryWith({
        ".git/HEAD": "ref: refs/heads/main\n",
        ".git/config": config,
        ".git/refs/.keep": "",
      });
      symlinkSync(join(repo.objects.root, "objects"), join(directory, ".git/objects"), "junction");
      this.#checkouts.set(repo, { directory });
    }
    const checkout = this.#checkouts.get(repo);
    if (checkout.tip !== repo.tip()) git(checkout.directory, "reset", "-q", "--hard", repo.tip());
    checkout.tip = repo.tip();
    return checkout.directory;
  }

  #urlOf({ record }) {
    return `${this.forge.url}/${record.location}.git`;
  }

  /** A run in the policy (`fleet`) or in the satellite (`own`). It gives the row of `repo`. */
  async run(kind, { pushOverHttp = this.overHttp, dryRun } = {}) {
    const env = { ...process.env, HUB_TOKEN: this.forge.token };
    inPlace.clear();
    for (const [index, repo] of this.repos.entries()) {
      if (!this.overHttp) inPlace.set(this.#urlOf(repo), repo.bare.directory);
      if (pushOverHttp) continue;
      env[`GIT_CONFIG_KEY_${index}`] = `url.${repo.bare.directory}.insteadOf`;
      env[`GIT_CONFIG_VALUE_${index}`] = this.#urlOf(repo);
      env.GIT_CONFIG_COUNT = String(index + 1);
    }
    this.#clock += 1000;
    const time = new Date(this.#clock);
    const cwd = this.#checkout(kind === "own" ? this.repo : this.policy);
    const { satellites } = await reconcile({ cwd, env, force: true, dryRun, now: () => time, warn() {} });
    return satellites.find(({ id }) => id === "api");
  }

  /** A fleet run that stands still before its write number `index`, a push or a request, until `act` is done. */
  async runWith(index, act) {
    const { forge } = this;
    forge.clearRequests();
    const isPush = ({ query }) => query.get("service") === "git-receive-pack";
    let hasActed = false;
    const test = () => forge.writes().length + forge.gitRequests().filter(isPush).length > index;
    forge.before({ test }, () => {
      hasActed = true;
      return act();
    });
    try {
      return { row: await this.run("fleet", { pushOverHttp: true }), hasActed };
    } finally {
      forge.heal();
    }
  }

  /** Our branches that wait to be merged, each with its pull request if the forge has those. */
  offers(repo = this.repo) {
    if (this.hasPulls) return repo.record.pulls.filter(({ state, branch }) => state === "open" && repo.tip(branch));
    return Object.keys(repo.refs()).flatMap((branch) => (branch === "main" ? [] : { branch }));
  }
}
