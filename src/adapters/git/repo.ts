import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { LogEntry } from "../../core/fleet/policy-history.js";
import { once, remember } from "../../core/memo.js";
import { gather, onDemand, runWithLoads } from "../../core/need.js";
import type { History } from "../../core/pull-request/branch.js";
import type { Writes } from "../../core/tree.js";
import { batched } from "../batch.js";
import { inPlace, localRepository, readRefs } from "./local.js";
import { LOG, LOG_DEPTH, parseLog } from "./log.js";
import { type Commit, type ReadObject, readCommit, writeTree } from "./objects.js";
import type { GitOptions } from "./process.js";
import { type PushTarget, pushWithLease } from "./push.js";
import type { ObjectReader } from "./reader.js";
import { type Branches, listBranches } from "./refs.js";
import { askRemote, FETCH, missingObject, partialClone, remoteError, runRemote } from "./remote.js";
import { signCommit } from "./sign.js";
import type { ObjectStore } from "./store.js";

const PARTIAL_FETCH = [...FETCH, "--filter=blob:none"];

const CONFIG = [
  ...partialClone("blob:none"),
  ["fetch.negotiationAlgorithm", "noop"],
  ["core.fsync", "none"],
  // A change has few objects, and the search for deltas among them would cost more than it saves.
  ["pack.window", "0"],
] as const;

/** The depths at which a merge base is looked for. To git, the last means all history. */
const DEPTHS = [32, 1024, 2147483647];

interface Tips {
  base: Commit;
  /** In the order asked for. */
  branches: Array<Commit | undefined>;
}

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** `Name <address>`. */
  author: string;
  time: Date;
  signingKey?: string;
}

/** A remote repository, worked on as git objects: no checkout, and only the history and blobs that are read. */
export class RemoteRepo {
  readonly #repository: ReturnType<ObjectStore["newRepository"]>;
  readonly #options: GitOptions;
  /** The reader of a bare repository on this machine, which is read in place and never fetched. */
  readonly #local: (() => ObjectReader) | undefined;

  constructor(
    private readonly store: ObjectStore,
    private readonly target: PushTarget,
    /** Gives a blob that the caller already has, to save fetching it. */
    private readonly knownBlob?: (id: string) => Buffer | undefined,
  ) {
    const directory = localRepository(target.remote.url);
    const local = directory === undefined ? undefined : inPlace(directory);
    this.#repository = { ...store.newRepository(), ...local?.objects };
    this.#options = { env: store.env, repository: this.#repository, config: CONFIG };
    this.#local = local && once(() => store.openReader({ ...this.#repository, ...local.refs }));
  }

  /** The tips of `base` (default: the remote's `HEAD`) and of `branches`. `undefined` if there is no such base. */
  async fetchTips(base: string | undefined, branches: readonly string[] = []): Promise<Tips | undefined> {
    const ref = base === undefined ? "HEAD" : `refs/heads/${base}`;
    const ids = await (this.#local ? readRefs(this.#local(), ref, branches) : this.#fetchRefs(ref, branches));
    const [baseTip, ...tips] = await Promise.all(ids.map((id) => (id ? readCommit(this.read, id) : undefined)));
    return baseTip && { base: baseTip, branches: tips };
  }

  async #fetchRefs(base: string, branches: readonly string[]): Promise<Array<string | undefined>> {
    // Our branches may not exist, and only a wildcard refspec may match nothing without failing the fetch.
    const prefixes = branches.filter((name) => !branches.some((other) => other !== name && name.startsWith(other)));
    const optional = prefixes.map((prefix, index) => `+refs/heads/${prefix}*:refs/branch${index}/at*`);
    const result = await runRemote(
      this.target.remote,
      [...PARTIAL_FETCH, "--depth=1", "--", "origin", base, ...optional],
      this.#options,
    );
    if (result.stderr.includes("couldn't find remote ref")) return [];
    if (!result.ok) throw remoteError("fetch", this.target.remote, result);
    const rows = readFileSync(join(this.#repository.GIT_DIR, "FETCH_HEAD"), "utf8").split("\n");
    const found = branches.map((branch) => rows.slice(1).find((row) => row.includes(`\tbranch '${branch}' of `)));
    return [rows[0], ...found].map((row) => row?.slice(0, row.indexOf("\t")));
  }

  /** A commit with its directories, but not its history. */
  async fetchCommit(id: string): Promise<Commit> {
    if (!(await this.#readIfPresent(id))) await this.#fetch(["--depth=1", "--", "origin", id]);
    return readCommit(this.read, id);
  }

  /**
   * Fetches a commit that the forge has made and no ref reaches, so that it can be pushed. Its parents come too. At
   * depth 1 it would be a shallow root, and a server refuses to point a branch at an unreachable shallow root.
   */
  async fetchUnreferenced(id: string): Promise<void> {
    await this.#fetch(["--depth=2", "--", "origin", id]);
  }

  /** The default branch's name, and the commits of it and of the branches named. */
  listBranches(...names: string[]): Promise<Branches> {
    return listBranches(this.target.remote, this.#options, names);
  }

  /** Fetches the recent history of `commit`, with no file contents, and runs `git log` on it. */
  async log(commit: string, options: readonly string[] = [], paths: readonly string[] = []): Promise<LogEntry[]> {
    if (!this.#local) await this.#fetch([`--depth=${LOG_DEPTH}`, "--", "origin", commit]);
    const args = [...LOG, ...options, commit, "--", ...paths];
    return parseLog(await askRemote("read the history of", this.target.remote, args, this.#options));
  }

  history(base: Commit, branch: Commit): History {
    const commits = new Map([[base.id, () => base]]);
    return {
      commit: (id) => remember(commits, id, () => onDemand(() => this.fetchCommit(id)))(),
      divergence: onDemand(() => this.#divergence(base.id, branch.id)),
    };
  }

  /**
   * Deepens the fetch until it reaches the merge base, and lists the commits on each side of it, newest first.
   *
   *   A - B - C   base       forkPoint: A
   *     \                    ahead: Y, X
   *       X - Y   branch     behind: C, B
   */
  async #divergence(base: string, branch: string) {
    const list = async (...args: string[]) => {
      const result = await runRemote(this.target.remote, args, this.#options);
      // An empty list would say that no person has worked on the branch. Only `merge-base` may find nothing.
      if (!result.ok && (args[0] !== "merge-base" || result.stderr !== "")) {
        throw remoteError("read the history of", this.target.remote, result);
      }
      return result.stdout.split("\n").filter(Boolean);
    };
    for (const depth of this.#local ? [] : DEPTHS) {
      await this.#fetch([`--depth=${depth}`, "--", "origin", base, branch]);
      // A commit that seems to have no parent is where the fetched history ends.
      if ((await list("rev-list", "--max-parents=0", `${base}..${branch}`)).length === 0) break;
    }
    const read = async (...args: string[]) => Promise.all((await list(...args)).map((id) => readCommit(this.read, id)));
    const [[forkPoint], ahead, behind] = await Promise.all([
      read("merge-base", base, branch),
      read("rev-list", "--topo-order", `${base}..${branch}`),
      read("rev-list", "--first-parent", `${branch}..${base}`),
    ]);
    return { forkPoint, ahead, behind };
  }

  /** Writes the tree of the commit `parent` with `writes` applied, and gives its id. */
  async writeTree(parent: string, writes: Writes): Promise<string> {
    await runWithLoads(() => gather(writes.values(), (entry) => entry?.bytes));
    const objects = { read: this.read, write: this.store.write };
    const { treeId } = await readCommit(this.read, parent);
    return (await writeTree(objects, treeId, writes)) ?? objects.write("tree", Buffer.alloc(0));
  }

  async writeCommit(commit: NewCommit): Promise<string> {
    const { tree, parents, message, author, time, signingKey } = commit;
    if (signingKey) return signCommit(commit, signingKey, this.#options);
    const person = `${author} ${Math.floor(time.getTime() / 1000)} +0000`;
    const header = [`tree ${tree}`, ...parents.map((id) => `parent ${id}`), `author ${person}`, `committer ${person}`];
    return this.store.write("commit", Buffer.from(`${header.join("\n")}\n\n${message}`));
  }

  /** Moves `ref` to `commit`, or deletes it, but only if it is still at `expected` (or absent). */
  push(ref: string, commit: string | undefined, expected: string | undefined): Promise<void> {
    return pushWithLease(this.target, this.#options, { ref, commit, expected });
  }

  readonly #fetchObjects = batched((ids: string[]) =>
    this.#fetch(["--no-write-fetch-head", "--stdin", "origin"], `${[...new Set(ids)].join("\n")}\n`),
  );

  async #readIfPresent(id: string): Promise<Buffer | undefined> {
    return this.knownBlob?.(id) ?? this.store.read(id, this.#local?.());
  }

  readonly read: ReadObject = async (id) => {
    const bytes = (await this.#readIfPresent(id)) ?? (await this.#fetchObjects(id).then(() => this.#readIfPresent(id)));
    if (bytes) return bytes;
    throw missingObject(this.target.remote.url, id);
  };

  async #fetch(args: string[], input?: string): Promise<void> {
    await askRemote("fetch", this.target.remote, [...PARTIAL_FETCH, ...args], { ...this.#options, input });
  }
}
