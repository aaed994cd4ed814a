import { basename, resolve } from "node:path";
import { ReconcileError } from "../../core/errors.js";
import { quotePath } from "../../core/paths.js";
import { DEFAULT_AUTHOR } from "../../core/pull-request/settings.js";
import { sha256, type Writes } from "../../core/tree.js";
import { writingTo } from "../disk/errors.js";
import { makeDirectory } from "../disk/make-directory.js";
import { cacheDirectory } from "./cache.js";
import { LocalClone } from "./local-clone.js";
import { type Environment, runGit } from "./process.js";
import { type PushTarget, pushWithLease } from "./push.js";
import { listBranches } from "./refs.js";
import { askRemote, FETCH } from "./remote.js";

/** The remote for a person's git commands. Ours get `origin` and its token through the environment. */
const REMOTE = "upstream";

/** A bare clone of a layer's repo, kept in the cache, where commits wait until a person pushes them. */
export class LayerClone extends LocalClone {
  readonly directory: string;

  constructor(
    private readonly target: PushTarget,
    { cwd, env, cacheDir }: { cwd: string; env: Environment; cacheDir?: string },
  ) {
    const { url } = target.remote;
    const name = basename(url, ".git").replace(/[^\w.-]/g, "-");
    const hash = sha256(url).slice(0, 12);
    const directory = resolve(cwd, cacheDir ?? cacheDirectory(env), "clones", `${name}-${hash}.git`);
    super({ env, repository: { GIT_DIR: directory } }, `Delete ${directory}, then run again.`);
    this.directory = directory;
  }

  /** Makes the clone or brings it up to date, with `revision` in it. Gives the name of the default branch. */
  async refresh(revision: string): Promise<string | undefined> {
    // The layer may be private, so only this user may read the clone.
    writingTo(this.directory, () => makeDirectory(this.directory, 0o700));
    await this.#git(["init", "--quiet", "--bare", "--object-format=sha1", this.directory]);
    await this.#git(["config", `remote.${REMOTE}.url`, this.target.remote.url]);
    const { remote } = this.target;
    const fetch = (...refs: string[]) =>
      askRemote("fetch", remote, [...FETCH, "--prune", "--", "origin", ...refs], this.options);
    const [{ defaultBranch }] = await Promise.all([
      listBranches(remote, this.options),
      fetch(`+refs/heads/*:refs/remotes/${REMOTE}/*`, "+refs/tags/*:refs/tags/*"),
    ]);
    if (!(await this.resolve(revision))) await fetch(revision);
    return defaultBranch;
  }

  /** What `name` resolves to as a local branch, as a remote branch and as a tag. */
  async tipsOf(name: string) {
    const [local, remote, tag] = await Promise.all(
      ["heads", `remotes/${REMOTE}`, "tags"].map((kind) => this.resolve(`refs/${kind}/${name}`)),
    );
    return { local, remote, tag };
  }

  async isAncestor(ancestor: string, commit: string): Promise<boolean> {
    return (await runGit(["merge-base", "--is-ancestor", ancestor, commit], this.options)).ok;
  }

  /** Whether `base` contains all the changes of the branch at `tip`, by a merge, a rebase or a squash. */
  async isMerged(tip: string, base: string): Promise<boolean> {
    if (!/^\+/m.test(await this.#git(["cherry", base, tip]))) return true;
    const paths = async (range: string) =>
      (await runGit(["diff", "--name-only", "--no-renames", "-z", range], this.options)).stdout
        .split("\0")
        .filter(Boolean);
    const [brought, differing] = await Promise.all([paths(`${base}...${tip}`), paths(`${base}..${tip}`)]);
    return brought.length > 0 && !brought.some((path) => differing.includes(path));
  }

  /** The messages of the commits from `base` to `tip` that touch `path`. */
  async messages(base: string, tip: string, path: string): Promise<string[]> {
    const log = await this.#git(["--literal-pathspecs", "log", "-z", "--format=%B", `${base}..${tip}`, "--", path]);
    return log.split("\0").filter(Boolean);
  }

  /** Writes a commit with the user as its author. It moves no branch. */
  async writeCommit(parent: string, writes: Writes, message: string, time: Date): Promise<string> {
    const ident = await runGit(["var", "GIT_AUTHOR_IDENT"], this.options);
    const author = ident.ok ? ident.stdout.slice(0, ident.stdout.lastIndexOf(">") + 1) : DEFAULT_AUTHOR;
    const data = (bytes: Buffer) => [`data ${bytes.length}\n`, bytes, "\n"];
    const stream = [
      `commit refs/stagefreight/new\nmark :1\ncommitter ${author} ${Math.floor(time.getTime() / 1000)} +0000\n`,
      ...data(Buffer.from(message)),
      `from ${parent}\n`,
      ...[...writes].flatMap(([path, entry]) =>
        entry ? [`M ${entry.mode} inline ${quotePath(path)}\n`, ...data(entry.bytes)] : `D ${quotePath(path)}\n`,
      ),
      "\nget-mark :1\nreset refs/stagefreight/new\n\n",
    ];
    return (await this.#git(["fast-import", "--quiet"], Buffer.concat(stream.map((part) => Buffer.from(part))))).trim();
  }

  /** Moves or deletes a branch of the clone, but only if it is still at `expected` (or absent). */
  async setBranch(name: string, commit: string | undefined, expected: string | undefined): Promise<void> {
    if (commit === expected) return;
    const ref = `refs/heads/${name}`;
    await this.#git(["update-ref", ...(commit ? [ref, commit] : ["-d", ref]), expected ?? ""]);
  }

  /** As `setBranch`, on the remote. */
  async push(name: string, commit: string | undefined, expected: string | undefined): Promise<void> {
    if (commit !== expected)
      await pushWithLease(this.target, this.options, { ref: `refs/heads/${name}`, commit, expected });
  }

  async #git(args: string[], input?: Buffer): Promise<string> {
    const { ok, stdout, stderr } = await runGit(args, { ...this.options, input });
    if (ok) return stdout;
    const message = `git failed in ${this.directory}: ${stderr.trim().split("\n")[0]}`;
    throw new ReconcileError("git", { message, hint: "Run again. If it is damaged, delete that clone." });
  }
}
