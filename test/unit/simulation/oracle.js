// What must be true after a run. It knows only the tokens, and what people have done with them: nothing of the state,
// the marks or our merges.
import { isDeepStrictEqual } from "node:util";
import { CONFLICTS } from "../../support/fleet.js";
import { conflictsIn, faultIn, nameOf, pathOf, titleIn, tokensIn, tokensOf, visible } from "./files.js";

function demand(isTrue, invariant, detail) {
  if (!isTrue) throw Object.assign(new Error(`${invariant}: ${detail}`), { invariant });
}

const isPersons = (token) => token.startsWith("r");

const isOursAlone = (repo, branch) =>
  repo.ahead(branch).every((commit) => !String(repo.objects.read(commit)).includes("\nauthor Alice"));

export class Oracle {
  /** Tokens that a person has overwritten, removed or decided against. */
  dropped = new Set();
  /** The policy's tokens that a person has typed or decided to keep. */
  kept = new Set();
  /** The names of the files that a person has deleted. */
  deleted = new Set();
  /** By name: the branches of ours on which a person has edited the file. */
  workedOn = new Map();
  /** Each `versionOf` a file that the repo may have turned down. */
  declined = new Set();
  /** By name: the version that the repo surely has turned down. */
  refused = new Map();

  constructor(world) {
    this.world = world;
  }

  /** The policy's files, by the paths that they have in a repo. */
  template() {
    const files = visible(this.world.policy.files()).filter(([path]) => path.startsWith("template/"));
    return Object.fromEntries(files.map(([path, text]) => [path.slice("template/".length), text]));
  }

  versionOf(name, template = this.template()) {
    const path = pathOf(template, name);
    return `${name} ${path} ${template[path]}`;
  }

  /** A person has turned these files into those. */
  noteEdit(before, after) {
    const [old, fresh] = [tokensOf(before), tokensOf(after)];
    for (const token of old) if (!fresh.has(token)) this.dropped.add(token);
    for (const token of fresh) if (!old.has(token) && !isPersons(token)) this.kept.add(token);
  }

  noteWork(branch, name) {
    if (name) this.workedOn.set(name, new Set(this.workedOn.get(name)).add(branch));
  }

  /** How many repos have a pull request other than the one for conflicts. */
  placesInUse(counts = () => true) {
    const { world } = this;
    const hasOne = (repo) => world.offers(repo).some(({ branch }) => branch !== CONFLICTS && counts(repo, branch));
    return [world.repo, world.canary].filter(hasOne).length;
  }

  /** Holds after any run with waves. */
  checkHeldBack(before, inUse) {
    const { world } = this;
    const known = [tokensOf(world.canary.files()), ...before.map(([, tokens]) => tokens)];
    const wanted = tokensOf(this.template());
    for (const { branch, autoMerge } of world.offers()) {
      const isEarly = (token) => wanted.has(token) && !known.some((each) => each.has(token));
      const early = [...tokensOf(world.repo.files(branch))].filter(isEarly);
      const title = titleIn(world.repo.files(branch));
      const isNew = title === titleIn(world.policy.files()) && title !== titleIn(world.canary.files());
      if (isNew && !before.some(([, tokens]) => tokens.has(title))) early.push(title);
      const isWorkedOn = [...this.workedOn.values()].some((branches) => branches.has(branch));
      demand(early.length === 0 || (isWorkedOn && !autoMerge), "A wave is skipped", `${branch} brings ${early}`);
    }
    demand(
      this.placesInUse(isOursAlone) <= Math.max(inUse, world.limit),
      "A limit is passed",
      "both repos have a pull request",
    );
  }

  /** The tokens on each branch, with its title. */
  snapshot() {
    const { repo } = this.world;
    return Object.keys(repo.refs()).map((branch) => {
      const files = repo.files(branch);
      return [branch, tokensOf(files).add(titleIn(files))];
    });
  }

  /** Holds after any run, also one that was killed. */
  checkSafe(before) {
    const { repo } = this.world;
    const base = repo.files();
    const inBase = tokensOf(base);
    for (const [branch, tokens] of before) {
      const now = tokensOf(repo.files(branch));
      const isLost = (token) => isPersons(token) && !now.has(token) && !inBase.has(token) && !this.dropped.has(token);
      const lost = [...tokens].filter(isLost);
      demand(lost.length === 0, "An edit is lost", `${lost} was on ${branch}`);
    }
    for (const { branch } of this.world.offers().filter(({ autoMerge }) => autoMerge)) {
      const isNew = (path) => !conflictsIn(repo.filesIn(repo.treeOf(repo.forkPoint(branch)))).includes(path);
      const conflict = conflictsIn(repo.files(branch)).find(isNew);
      demand(!conflict, "A merge is invalid", `${branch} would merge the conflict in ${conflict} by itself`);
    }
    for (const name of this.deleted) {
      if (!pathOf(base, name)) for (const token of this.#wanted(name)) this.dropped.add(token);
    }
  }

  #wanted(name, template = this.template()) {
    return tokensIn(template[pathOf(template, name)]);
  }

  /** Holds after a run that came to its end. `oldBase` is the base before it. */
  check(row, oldBase) {
    const { repo } = this.world;
    demand(row.status !== "failed", "A run failed", row.error);
    const base = repo.files();
    this.#checkChange("the direct commit", oldBase, base);
    demand(!faultIn(base, oldBase), "A merge is invalid", `after the direct commit, ${faultIn(base, oldBase)}`);

    const offered = new Set();
    let together = repo.tip();
    for (const { branch, draft, autoMerge } of this.world.offers()) {
      const tree = repo.merged(branch);
      const { status } = row.pull_requests.find((each) => each.branch === branch) ?? {};
      // A branch that does not merge is judged from where it left the base.
      const start = tree ? base : repo.filesIn(repo.treeOf(repo.forkPoint(branch)));
      const result = tree ? repo.filesIn(tree) : repo.files(branch);
      this.#checkChange(branch, start, result);
      for (const token of tokensOf(repo.files(branch))) offered.add(token);
      if (status === "conflict") {
        demand(draft !== false && !autoMerge, "A merge is invalid", `${branch} has a conflict, and is no draft`);
        continue;
      }
      // What is left on a branch of a repo that is in sync is people's own.
      if (!tree && status === "in-sync") continue;
      const fault = tree ? faultIn(result, base) : "git finds a conflict";
      demand(!fault, "A merge is invalid", `${branch} is ${status}, and ${fault}`);
      // What people have written into one file on two branches is theirs to reconcile.
      if ([...this.workedOn.values()].some((branches) => branches.has(branch) && branches.size > 1)) continue;
      const all = together === repo.tip() ? tree : repo.mergeCommits(together, repo.tip(branch));
      demand(
        all && !faultIn(repo.filesIn(all), base),
        "A merge is invalid",
        `${branch} does not merge after the others`,
      );
      together = repo.writeCommit(all, [together, repo.tip(branch)]);
    }
    this.#checkComplete(row.status, base, offered);
  }

  #checkChange(where, before, after) {
    const template = this.template();
    const [old, fresh, wanted] = [before, after, template].map(tokensOf);
    for (const token of old) {
      if (fresh.has(token) || this.dropped.has(token)) continue;
      demand(!isPersons(token), "An edit is lost", `${where} removes ${token}`);
      demand(!wanted.has(token), "A withdrawn change is on offer", `${where} removes ${token}`);
    }
    // If the policy drops a file that a person has worked on, it stays whole until they decide.
    const isAsked = ([path, text]) => `${path}.rej` in after && this.workedOn.has(nameOf(text));
    const asked = visible(after)
      .filter(isAsked)
      .flatMap(([, text]) => tokensIn(text));
    for (const token of fresh) {
      if (old.has(token) || isPersons(token) || this.kept.has(token) || asked.includes(token)) continue;
      demand(wanted.has(token), "A withdrawn change is on offer", `${where} brings ${token}`);
      const isRefused = ([name, version]) =>
        version === this.versionOf(name, template) && this.#wanted(name, template).includes(token);
      demand(![...this.refused].some(isRefused), "A declined change is back", `${where} brings ${token}`);
    }
  }

  #checkComplete(status, base, offered) {
    const template = this.template();
    const [has, wanted] = [base, template].map(tokensOf);
    const { repo } = this.world;
    const namesIn = (files) => conflictsIn(files).map((path) => nameOf(files[path] ?? files[`${path}.rej`]));
    const waiting = namesIn(base);
    // A branch keeps the merged markers that a person has worked beside, even if the base has reverted them.
    const inherited = this.world.offers().flatMap(({ branch }) => {
      const names = namesIn(repo.filesIn(repo.treeOf(repo.forkPoint(branch))));
      return names.filter((name) => this.workedOn.get(name)?.has(branch));
    });
    const { hasWaves, canary } = this.world;
    const isHeld = hasWaves && !isDeepStrictEqual(Object.fromEntries(visible(canary.files())), template);
    const isExcused = (name) =>
      status !== "in-sync" &&
      (isHeld || [...waiting, ...inherited].includes(name) || this.declined.has(this.versionOf(name, template)));
    for (const [, text] of visible(template)) {
      for (const token of isExcused(nameOf(text)) ? [] : tokensIn(text)) {
        const isThere = has.has(token) || this.dropped.has(token) || (status !== "in-sync" && offered.has(token));
        demand(isThere, "A change is missing", `the repo is ${status}, and lacks ${token}`);
      }
    }
    if (status !== "in-sync") return;
    const needless = this.world.offers().find(({ branch }) => isOursAlone(repo, branch));
    demand(!needless, "A withdrawn change is on offer", `the repo is in-sync, and ${needless?.branch} is open`);
    const title = titleIn(this.world.policy.files());
    demand(titleIn(base) === title, "A change is missing", `the repo is in-sync, and lacks ${title}`);
    demand(waiting.length === 0, "A change is missing", "the repo is in-sync, and has a conflict");
    const stale = [...has].filter((token) => !isPersons(token) && !wanted.has(token) && !this.kept.has(token));
    demand(stale.length === 0, "A change is missing", `the repo is in-sync, and still has ${stale}`);
  }

  /** `dry` is the row of a dry run, and `real` that of the run after it. */
  checkForetold(dry, real) {
    const told = ({ pull_requests, files }) => ({
      conflicts: pull_requests.filter(({ status }) => status === "conflict").map(({ branch }) => branch),
      files: files.map(({ path, change }) => `${change} ${path}`),
    });
    const isOffer = (status) => ["would-update", "opened", "updated", "pending"].includes(status);
    const isSame = dry.status === real.status || (isOffer(dry.status) && isOffer(real.status));
    const shown = [dry, real].map((row) => `${row.status} ${JSON.stringify(told(row))}`).join(", and then ");
    demand(isSame && isDeepStrictEqual(told(dry), told(real)), "A dry run is wrong", shown);
  }

  /** Gives the row of `run`. */
  async checkWritesNothing(name, run) {
    const { repos, forge } = this.world;
    const readRefs = () => JSON.stringify(repos.map((repo) => repo.refs()));
    const refs = readRefs();
    forge.clearRequests();
    const row = await run();
    demand(row.status !== "failed", "A run failed", row.error);
    demand(readRefs() === refs, `${name} changes something`, "it pushed");
    demand(forge.writes().length === 0, `${name} changes something`, `it sent ${forge.writes()[0]?.method}`);
    return row;
  }
}
