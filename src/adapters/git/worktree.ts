import { withoutPassword } from "../../core/git-address.js";
import { LocalClone } from "./local-clone.js";
import type { Commit } from "./objects.js";
import { type Environment, type GitOptions, runGit } from "./process.js";

/** The address of `origin`, without its password. A repo with no commit yet has one too. */
export async function readOriginUrl(options: GitOptions): Promise<string | undefined> {
  const { stdout } = await runGit(["config", "--get", "remote.origin.url"], options);
  return withoutPassword(stdout.trim()) || undefined;
}

/** A person's or a job's checkout. Only read, never changed. */
export class Worktree extends LocalClone {
  private constructor(
    options: GitOptions,
    /** The directory's path from the top of the repository: empty, or ending in `/`. */
    readonly prefix: string,
    readonly head: string,
  ) {
    super(options, "Run git fetch.");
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

  /** `undefined` if this clone lacks the revision. */
  async commit(revision: string): Promise<Commit | undefined> {
    const id = await this.resolve(revision);
    return id === undefined ? undefined : this.readCommit(id);
  }

  headCommit(): Promise<Commit> {
    return this.readCommit(this.head);
  }

  /**
   * The paths under `pathspec` that differ from the commit, from the top of the repo. A directory that git ignores as
   * a whole is one path.
   */
  async status(pathspec: string): Promise<Record<"uncommitted" | "ignored", string[]>> {
    const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"];
    const rows = (await this.ask("--no-optional-locks", "status", ...flags, "--", pathspec))?.split("\0") ?? [];
    const status = { uncommitted: [] as string[], ignored: [] as string[] };
    for (const row of rows.filter(Boolean)) {
      status[row.startsWith("!!") ? "ignored" : "uncommitted"].push(row.slice("XY ".length).replace(/\/$/, ""));
    }
    return status;
  }
}
