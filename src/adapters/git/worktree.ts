import { withoutPassword } from "../../core/git-address.js";
import { CloneCommits } from "./commits.js";
import type { Commit } from "./objects.js";
import { type Environment, runGit } from "./process.js";

/** The address of `origin`, without its password. A repo with no commit yet has one too. */
export async function readOriginUrl(options: { cwd: string; env: Environment }): Promise<string | undefined> {
  const { stdout } = await runGit(["config", "--get", "remote.origin.url"], options);
  return withoutPassword(stdout.trim()) || undefined;
}

/** A person's or a job's checkout. Only read, never changed. */
export class Worktree {
  readonly #commits: CloneCommits;

  private constructor(
    private readonly options: { cwd: string; env: Environment },
    /** The directory's path from the top of the repository: empty, or ending in `/`. */
    readonly prefix: string,
    readonly head: string,
  ) {
    this.#commits = new CloneCommits(options, "Run git fetch.");
  }

  /** `undefined` if the directory is in no repository, or in one with no commit. */
  static async open(cwd: string, env: Environment): Promise<Worktree | undefined> {
    const { ok, stdout } = await runGit(["rev-parse", "--show-prefix", "HEAD"], { cwd, env });
    const [prefix = "", head = ""] = stdout.split("\n");
    return ok ? new Worktree({ cwd, env }, prefix, head) : undefined;
  }

  /** What a git command prints there, or `undefined` if it fails. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { ok, stdout } = await runGit(args, { ...this.options, config: [["core.fsmonitor", "false"]] });
    return ok ? stdout.replace(/\n$/, "") : undefined;
  }

  originUrl(): Promise<string | undefined> {
    return readOriginUrl(this.options);
  }

  /** The default branch of `origin`, as the clone remembers it. */
  async originBranch(): Promise<string | undefined> {
    return (await this.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"))?.replace("refs/remotes/origin/", "");
  }

  /** A commit that this clone has. Call `close` when done with its tree. */
  async commit(revision: string): Promise<Commit | undefined> {
    const id = await this.#commits.resolve(revision);
    return id === undefined ? undefined : this.#commits.read(id);
  }

  headCommit(): Promise<Commit> {
    return this.#commits.read(this.head);
  }

  async close(): Promise<void> {
    await this.#commits.close();
  }
}
