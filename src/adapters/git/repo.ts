import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ReconcileError } from "../../core/errors.js";
import { gather, settle } from "../../core/need.js";
import type { Writes } from "../../core/tree.js";
import { batched } from "../batch.js";
import { type Commit, type ReadObject, readCommit, writeTree } from "./objects.js";
import { runGit } from "./process.js";
import { type Remote, remoteConfig, remoteError } from "./remote.js";
import type { ObjectStore } from "./store.js";

const FETCH = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--filter=blob:none"];

const PARTIAL_CLONE = [
  ["remote.origin.promisor", "true"],
  ["remote.origin.partialclonefilter", "blob:none"],
  ["fetch.negotiationAlgorithm", "noop"],
  ["core.fsync", "none"],
] as const;

export interface NewCommit {
  parent: Commit;
  writes: Writes;
  message: string;
  /** `Name <address>`. */
  author: string;
  time: Date;
}

/** A remote repository, worked on as git objects: no checkout, no history, and only the blobs that are read. */
export class RemoteRepo {
  readonly #repository: ReturnType<ObjectStore["newRepository"]>;

  constructor(
    private readonly store: ObjectStore,
    readonly remote: Remote,
  ) {
    this.#repository = store.newRepository();
  }

  /** The tips of `base` (a full ref, or `HEAD`) and, if it exists, of `branch`. */
  async fetch(base: string, branch?: string): Promise<{ base: Commit; branch?: Commit }> {
    // A pattern is the one refspec that may match nothing.
    const optional = branch === undefined ? [] : [`+refs/heads/${branch}*:refs/branch*`];
    await this.#git("fetch", [...FETCH, "--depth=1", "--", "origin", base, ...optional]);
    const rows = readFileSync(join(this.#repository.GIT_DIR, "FETCH_HEAD"), "utf8").split("\n");
    const commitIn = (row = "") => readCommit(this.#read, row.slice(0, row.indexOf("\t")));
    const found = rows.slice(1).find((row) => row.includes(`\tbranch '${branch}' of `));
    return { base: await commitIn(rows[0]), branch: found === undefined ? undefined : await commitIn(found) };
  }

  async commit({ parent, writes, message, author, time }: NewCommit): Promise<string> {
    await settle(() => gather(writes.values(), (entry) => entry?.bytes));
    const { write } = this.store;
    const tree =
      (await writeTree({ read: this.#read, write }, parent.treeId, writes)) ?? write("tree", Buffer.alloc(0));
    const person = `${author} ${Math.floor(time.getTime() / 1000)} +0000`;
    const text = `tree ${tree}\nparent ${parent.id}\nauthor ${person}\ncommitter ${person}\n\n${message}`;
    return write("commit", Buffer.from(text));
  }

  /** Moves `branch` to `commit`, or deletes it, but only if it is still at `expected` (or absent). */
  async push(branch: string, commit: string | undefined, expected: string | undefined): Promise<void> {
    const ref = `refs/heads/${branch}`;
    const lease = `--force-with-lease=${ref}:${expected ?? ""}`;
    // A thin pack would want the old blobs as delta bases, and we do not have them.
    await this.#git("push to", ["push", "--porcelain", "--no-thin", lease, "--", "origin", `${commit ?? ""}:${ref}`]);
  }

  readonly #fetchObjects = batched((ids: string[]) =>
    this.#git("fetch", [...FETCH, "--no-write-fetch-head", "--stdin", "origin"], `${[...new Set(ids)].join("\n")}\n`),
  );

  readonly #read: ReadObject = async (id) => {
    const bytes = (await this.store.read(id)) ?? (await this.#fetchObjects(id).then(() => this.store.read(id)));
    if (bytes) return bytes;
    throw new ReconcileError("git", { message: `${this.remote.url} did not send the object ${id}.` });
  };

  async #git(action: string, args: string[], input?: string): Promise<void> {
    const config = [...PARTIAL_CLONE, ...(await remoteConfig(this.remote))];
    const result = await runGit(args, { env: this.store.env, repository: this.#repository, config, input });
    if (!result.ok) throw remoteError(action, this.remote, result);
  }
}
