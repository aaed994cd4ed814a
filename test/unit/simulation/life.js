// The steps of a sequence. Each is a method, and one that does not apply at its turn does nothing.
import { BRANCH } from "../../support/fleet.js";
import { KEEP, TAKE, tick } from "../../support/ticks.js";
import * as text from "./files.js";
import { Oracle } from "./oracle.js";

const { PATHS, pathOf, nameOf, tokensIn, tokensOf } = text;
const RUNS = ["run", "preview", "kill", "race", "during"];

/** Plays steps such as `["policySets", "a", 0]`, and then a run. It throws at the first invariant that breaks. */
export async function play(world, { setup = "pulls", overHttp, steps }) {
  const life = await Life.begin(world, { setup, overHttp });
  for (const step of [...steps, ["run"]]) await life.take(step);
  return life;
}

export class Life {
  /** The steps that did something, and the same with what came of each. */
  steps = [];
  log = [];
  /** The satellite's row in the last run. */
  row;
  #tokens = 10;
  /** How the policy's default branch has moved, and how our changes have moved the repo's. */
  #policyChanges = [];
  #deliveries = [];
  /** The templates that runs have seen since the last whole run began. A pull request is from one of them. */
  #seen = [];
  #everSeen = [];
  #checked;

  static async begin(world, { setup, overHttp }) {
    await world.reset(setup, { overHttp });
    return new Life(world);
  }

  constructor(world) {
    this.world = world;
    this.repo = world.repo;
    this.oracle = new Oracle(world);
  }

  #state() {
    return JSON.stringify(this.world.repos.map((repo) => [repo.refs(), repo.record.pulls]));
  }

  /** Whether the step applied. */
  async take(step) {
    const [name, ...args] = step;
    const before = this.#state();
    if (RUNS.includes(name) && this.#checked === before) return false;
    this.steps.push(step);
    this.log.push(JSON.stringify(step));
    try {
      this.#note(await this[name](...args));
    } catch (error) {
      error.message += `\n${this.log.join("\n")}`;
      throw error;
    }
    if (RUNS.includes(name) || this.#state() !== before) return true;
    this.steps.pop();
    this.log.pop();
    return false;
  }

  #note(note) {
    if (note) this.log[this.log.length - 1] += `  ${note}`;
  }

  // The policy

  #changePolicy(changes, config) {
    const { policy } = this.world;
    const from = policy.tip();
    const files = Object.entries(changes).map(([path, content]) => [`template/${path}`, content]);
    this.#policyChanges.push({ from, to: policy.commit("main", { ...Object.fromEntries(files), ...config }) });
  }

  /** One commit that sets a key in each of the files named, and adds those that the template lacks. */
  policySets(names, key, config) {
    const template = this.oracle.template();
    const changes = [...names].map((name) => {
      const [path, token] = [pathOf(template, name), `p${this.#tokens++}`];
      return path ? [path, text.withValue(template[path], name, key, token)] : [PATHS[name], text.newFile(name, token)];
    });
    this.#changePolicy(Object.fromEntries(changes), config);
    return `p${this.#tokens - 1}`;
  }

  /** One commit that changes the satellites' config, and a key in a file. */
  policyConfigures(name, key) {
    return this.policySets(name, key, this.world.config(this.world.setup, `t${this.#tokens}`));
  }

  policyRemoves(name, key) {
    const template = this.oracle.template();
    const path = pathOf(template, name);
    if (text.valueAt(template[path], name, key))
      this.#changePolicy({ [path]: text.withValue(template[path], name, key) });
  }

  policyRenames(name) {
    const template = this.oracle.template();
    const path = pathOf(template, name);
    const to = path === PATHS[name] ? `new/${path}` : PATHS[name];
    if (path) this.#changePolicy({ [path]: undefined, [to]: template[path] });
  }

  policyDrops(name) {
    const template = this.oracle.template();
    const path = pathOf(template, name);
    if (path && Object.keys(template).length > 1) this.#changePolicy({ [path]: undefined });
  }

  /** Adds the group, or takes it away, and with it what the repo declined there. */
  policyRegroups() {
    const { world } = this;
    const setup = { pulls: "groups", groups: "pulls" }[world.setup];
    if (!setup) return;
    world.setup = setup;
    world.policy.commit("main", world.config(setup, text.titleIn(world.policy.files())));
    this.oracle.refused.clear();
    for (const delivery of this.#deliveries) delivery.isForgotten = true;
  }

  policyReverts(age = 0) {
    const { policy } = this.world;
    const [from, change] = [policy.tip(), this.#policyChanges.at(-1 - age)];
    if (!change || !policy.revert(change)) return;
    const names = Object.values(this.oracle.template()).map(nameOf);
    if (names.length === 0 || new Set(names).size < names.length) policy.bare.setTip("main", from);
    else this.#policyChanges.push({ from, to: policy.tip() });
  }

  // The repo of the first wave, which has no edits of its own

  canaryMerges() {
    const { canary } = this.world;
    for (const pull of this.world.offers(canary)) {
      const tree = canary.merged(pull.branch);
      if (!tree) continue;
      canary.commitTree("main", tree, { message: canary.messageOf(canary.tip(pull.branch)) });
      canary.bare.setTip(pull.branch, undefined);
      pull.state = "merged";
    }
  }

  /** A run and the merges of what it has opened there. */
  async canaryCatchesUp() {
    await this.run();
    this.canaryMerges();
  }

  // People, on the base or on a branch of ours

  /** `which` is the end of the branch's name. If that one is not open, any other does. */
  #offer(which = "") {
    const offers = this.world.offers();
    return offers.find(({ branch }) => branch === (which ? `${BRANCH}-${which}` : BRANCH)) ?? offers[0];
  }

  #edit(branch, changes, options) {
    const before = this.repo.files(branch);
    this.repo.commit(branch, changes, options);
    if (branch !== "main") for (const path of Object.keys(changes)) this.oracle.noteWork(branch, nameOf(before[path]));
    this.oracle.noteEdit(before, this.repo.files(branch));
  }

  #set(branch, name, key, value, { place, ...options } = {}) {
    const files = this.repo.files(branch);
    const path = pathOf(files, name);
    if (!path || text.isInConflict(files[path], name, key)) return undefined;
    const content = text.withValue(files[path], name, key, value, place);
    if (content === files[path]) return undefined;
    this.#edit(branch, { [path]: content }, options);
    return value;
  }

  /** In a file that merges by keys, a new key may stand in another `place` than the policy would give it. */
  repoSets(name, key, place = key) {
    return this.#set("main", name, key, `r${this.#tokens++}`, { place: "bc".includes(name) ? place : key });
  }

  repoRemoves(name, key) {
    this.#set("main", name, key, undefined);
  }

  /** Makes the policy's change by hand. */
  repoCopies(name, key) {
    const template = this.oracle.template();
    const value = text.valueAt(template[pathOf(template, name)], name, key);
    return value && this.#set("main", name, key, value);
  }

  repoMoves(name) {
    const files = this.repo.files();
    const path = pathOf(files, name);
    if (!path || path.startsWith("own/") || text.conflictsIn(files).includes(path)) return;
    this.#edit("main", { [path]: undefined, [`own/${path}`]: files[path] });
    // If the template then drops it, it is the repo's own.
    for (const token of tokensIn(files[path])) this.oracle.kept.add(token);
  }

  repoDeletes(name) {
    const files = this.repo.files();
    const path = pathOf(files, name);
    if (!path || text.conflictsIn(files).includes(path)) return;
    this.#edit("main", { [path]: undefined });
    this.oracle.deleted.add(name);
  }

  repoReverts(age = 0) {
    const delivery = this.#deliveries.at(-1 - age);
    const before = this.repo.files();
    if (!delivery || !this.repo.revert(delivery)) return;
    const left = tokensOf(this.repo.files());
    for (const [, content] of text.visible(before)) {
      const isOwn = (token) => token.startsWith("r") || this.#isBuiltOn(delivery, nameOf(content));
      for (const token of tokensIn(content)) if (!left.has(token) && isOwn(token)) this.oracle.dropped.add(token);
    }
    this.#decline(delivery.seen, before, delivery.isForgotten ? before : this.repo.files());
  }

  /** Whether a later change to the file has merged, or has a person's work. A revert is then an edit like any other. */
  #isBuiltOn(delivery, name) {
    const fileAt = (commit) => this.oracle.versionOf(name, this.repo.filesIn(this.repo.treeOf(commit)));
    const later = this.#deliveries.slice(this.#deliveries.indexOf(delivery) + 1);
    const isWorkedOn = ({ branch }) => this.oracle.workedOn.get(name)?.has(branch);
    return later.some(({ from, to }) => fileAt(from) !== fileAt(to)) || this.world.offers().some(isWorkedOn);
  }

  personSets(which, name, key, how = "commit") {
    const branch = this.#offer(which)?.branch;
    if (!branch) return undefined;
    const tip = this.repo.tip(branch);
    const amends = how === "amend" && this.repo.ahead(branch).length > 0;
    const options = amends ? { parents: this.repo.parentsOf(tip), message: this.repo.messageOf(tip) } : {};
    const token = this.#set(branch, name, key, `r${this.#tokens++}`, options);
    // Nothing tells which of an amended commit's files are the person's.
    const before = token && amends && this.repo.filesIn(this.repo.treeOf(options.parents[0]));
    for (const [path, content] of before ? text.visible(this.repo.files(branch)) : [])
      if (content !== before[path]) this.oracle.noteWork(branch, nameOf(content));
    return token;
  }

  botPushes(which) {
    const branch = this.#offer(which)?.branch;
    if (branch) this.#edit(branch, { [`bot-${this.#tokens}.lock`]: `lock: r${this.#tokens++}\n` });
  }

  updateBranch(which, how = "merge") {
    const { repo } = this;
    const branch = this.#offer(which)?.branch;
    if (!branch || repo.history(repo.tip(branch)).has(repo.tip())) return;
    const tree = repo.merged(branch);
    if (!tree || text.faultIn(repo.filesIn(tree), { ...repo.files(), ...repo.files(branch) })) return;
    // Nor may markers hide a key that git's merge has doubled.
    const answered = text.visible(repo.filesIn(tree)).map(([path, content]) => [path, text.resolved(content, "take")]);
    if (text.faultIn(Object.fromEntries(answered))?.endsWith("not valid")) return;
    if (how === "merge") repo.commitTree(branch, tree, { parents: [repo.tip(branch), repo.tip()] });
    else this.#rebase(branch, branch, tree);
  }

  #rebase(branch, target, tree) {
    const tip = this.repo.rebased(branch);
    if (tip && tip !== this.repo.tip() && this.repo.treeOf(tip) === tree) this.repo.bare.setTip(target, tip);
  }

  /** The files after a person has taken one side of the first conflict in them. */
  #answer(files, side) {
    const [path] = text.conflictsIn(files);
    if (!path) return undefined;
    const rej = files[`${path}.rej`];
    const whole = side === "keep" ? files[path] : nameOf(rej) && rej;
    const content = rej === undefined ? text.resolved(files[path], side) : whole;
    if (side === "keep") for (const token of tokensIn(content)) this.oracle.kept.add(token);
    return { path, changes: { [path]: content, [`${path}.rej`]: undefined } };
  }

  /** By hand, on the base if markers were merged, and else on a branch. */
  resolve(side) {
    const branches = ["main", ...this.world.offers().map(({ branch }) => branch)];
    const branch = branches.find((each) => text.conflictsIn(this.repo.files(each)).length > 0);
    if (branch) this.#edit(branch, this.#answer(this.repo.files(branch), side).changes);
  }

  tick(side) {
    const pull = this.world.offers().find(({ body }) => body?.includes(`- [ ] ${KEEP}`) && !body.includes("- [x]"));
    // The text shows the base's later edits too.
    const merged = pull && this.repo.merged(pull.branch);
    const files = merged ? this.repo.filesIn(merged) : this.repo.files(pull?.branch);
    const { path, changes } = (pull && this.#answer(files, side)) ?? {};
    if (!path || !pull.body.includes(`#### \`${path}\``)) return;
    pull.body = tick(pull.body, path, side === "keep" ? KEEP : TAKE);
    const after = Object.entries({ ...files, ...changes }).filter(([, content]) => content !== undefined);
    this.oracle.noteEdit(files, Object.fromEntries(after));
  }

  /** `how` is `squash`, `merge` or `rebase`. The repo's CI stops broken files, unless a person merges `anyway`. */
  merge(which, how = "squash", { keepBranch, anyway } = {}) {
    const { repo } = this;
    const pull = this.#offer(which);
    const tree = pull && repo.merged(pull.branch);
    const from = repo.tip();
    if (!tree || repo.ahead(pull.branch).length === 0) return;
    const files = repo.filesIn(tree);
    const fault = text.faultIn(files, repo.files());
    if (fault && !(anyway && fault.endsWith("conflict") && this.#checked === this.#state())) return;
    // A squash has the messages of all its commits.
    const messages = repo.ahead(pull.branch).map((commit) => repo.messageOf(commit));
    if (how === "squash") repo.commitTree("main", tree, { message: `Sync\n\n${messages.join("\n")}` });
    if (how === "merge") repo.commitTree("main", tree, { parents: [from, repo.tip(pull.branch)] });
    if (how === "rebase") this.#rebase(pull.branch, "main", tree);
    if (repo.tip() === from) return;
    pull.state = "merged";
    if (!keepBranch || !this.world.hasPulls) repo.bare.setTip(pull.branch, undefined);
    this.#deliveries.push({ from, to: repo.tip(), seen: [...this.#seen] });
    this.oracle.refused.clear();
  }

  close(which, { keepBranch } = {}) {
    const { repo } = this;
    const pull = this.world.hasPulls && this.#offer(which);
    if (!pull) return;
    const [start, files] = [repo.filesIn(repo.treeOf(repo.forkPoint(pull.branch))), repo.files(pull.branch)];
    this.#decline(this.#seen, start, files);
    // People's edits to the files that they turn down go with those.
    const inBase = tokensOf(repo.files());
    for (const [, content] of text.visible(files)) {
      const own = tokensIn(content).filter((token) => token.startsWith("r") && !inBase.has(token));
      if (nameOf(content)) for (const token of own) this.oracle.dropped.add(token);
    }
    pull.state = "closed";
    if (!keepBranch) repo.bare.setTip(pull.branch, undefined);
  }

  reopen() {
    const { pulls } = this.repo.record;
    const isLast = (pull) => pulls.findLast(({ branch }) => branch === pull.branch) === pull;
    const pull = pulls.findLast((each) => each.state === "closed" && isLast(each) && this.repo.tip(each.branch));
    if (!pull) return;
    pull.state = "open";
    this.#seen = [...this.#everSeen];
    this.oracle.refused.clear();
  }

  /** The repo turns down the difference between two sets of files, which came of one of the templates `seen`. */
  #decline(seen, one, other) {
    const { oracle } = this;
    const policyTokens = (files, name) =>
      String(tokensIn(files[pathOf(files, name)]).filter((each) => each[0] === "p" && !oracle.dropped.has(each)));
    for (const name of Object.keys(PATHS)) {
      const versions = new Set(seen.map((template) => oracle.versionOf(name, template)));
      for (const version of versions) oracle.declined.add(version);
      const isSure = versions.size === 1 && versions.has(oracle.versionOf(name));
      if (isSure && policyTokens(one, name) !== policyTokens(other, name)) oracle.refused.set(name, [...versions][0]);
    }
  }

  // Runs

  #seeTemplate() {
    for (const list of [this.#seen, this.#everSeen]) list.push(this.oracle.template());
  }

  /** Does what `run` does, and checks what must hold however it ends. */
  async #watched(run) {
    const { oracle, repo } = this;
    const [before, from, inUse] = [oracle.snapshot(), repo.tip(), oracle.placesInUse()];
    for (const [name, version] of oracle.refused) if (version !== oracle.versionOf(name)) oracle.refused.delete(name);
    this.#seeTemplate();
    const result = await run();
    if (repo.tip() !== from) this.#deliveries.push({ from, to: repo.tip(), seen: [oracle.template()] });
    oracle.checkSafe(before);
    if (this.world.hasWaves) oracle.checkHeldBack(before, inUse);
    return result;
  }

  /** `first` and `second` are `fleet` or `own`. The second must find nothing to do. */
  async run(first = "fleet", second = "fleet") {
    const { oracle, world } = this;
    const base = this.repo.files();
    this.#seen = [];
    this.row = await this.#watched(() => world.run(first));
    const pulls = this.row.pull_requests.map(({ group, status }) => `${group ?? "main"} ${status}`);
    this.#note(`${this.row.status} (${pulls.join(", ")})`);
    oracle.check(this.row, base);
    await oracle.checkWritesNothing("A second run", () => world.run(second));
    this.#checked = this.#state();
  }

  /** A dry run, and then the run that it foretells. */
  async preview() {
    const row = await this.oracle.checkWritesNothing("A dry run", () => this.world.run("fleet", { dryRun: true }));
    await this.run();
    this.oracle.checkForetold(row, this.row);
  }

  /** A run that can do nothing from its write number `index` on. */
  async kill(index) {
    const { world } = this;
    await this.#watched(() =>
      world.runWith(index, () => world.forge.fail({ path: /./, status: 401, times: Infinity })),
    );
  }

  /** A run that, before its write number `index`, is overtaken by another run. */
  async race(index, other = "fleet") {
    const { world } = this;
    await this.#watched(() => world.runWith(index, () => world.run(other)));
  }

  /** A run in the middle of which a person takes a step. */
  async during(index, [name, ...args]) {
    const { world, oracle } = this;
    let before;
    this.#seeTemplate();
    await world.runWith(index, () => {
      this.#note(this[name](...args));
      before = oracle.snapshot();
    });
    if (before) oracle.checkSafe(before);
  }
}
