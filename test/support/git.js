import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { directoryWith, readFiles, writeFiles } from "./files.js";
import { run } from "./run.js";

export async function git(cwd, ...args) {
  const { code, stdout, stderr } = await run("git", args, { cwd });
  if (code !== 0) throw new Error(`git ${args.join(" ")}: ${stderr}`);
  return stdout.trim();
}

/** A person's clone of the repo at `url`, through which a test reads and changes it. */
export class Clone {
  /** Pushes a first commit to an empty remote. */
  static async seed(url, files, branch = "main") {
    const clone = Object.assign(new Clone(), { url, branch, directory: directoryWith() });
    await clone.git("init", "-q", "-b", branch);
    await clone.git("remote", "add", "origin", url);
    await clone.#commitAndPush(files, "Start", branch);
    return clone;
  }

  git(...args) {
    return git(this.directory, ...args);
  }

  async checkout(branch = this.branch) {
    await this.git("fetch", "-q", "--prune");
    await this.git("checkout", "-q", "-B", branch, `origin/${branch}`);
  }

  /** Commits these files (`null` removes one) on the branch's tip, and pushes. */
  async push(files, branch = this.branch, message = "Edit") {
    await this.checkout(branch);
    await this.#commitAndPush(files, message, branch);
  }

  async files(branch = this.branch, options = {}) {
    await this.checkout(branch);
    return readFiles(this.directory, options);
  }

  /** The commit that the remote's branch is at, if it exists. */
  async tip(branch = this.branch) {
    return (await this.git("ls-remote", "origin", `refs/heads/${branch}`)).split("\t")[0] || undefined;
  }

  /** Merges as a forge's squash button does. */
  async squash(branch = "stagefreight-reconcile", { deleteBranch = true } = {}) {
    await this.checkout();
    await this.git("merge", "-q", "--squash", `origin/${branch}`);
    await this.#commitAndPush({}, "Squash", this.branch);
    if (deleteBranch) await this.git("push", "-q", "origin", `:${branch}`);
  }

  async #commitAndPush(files, message, branch) {
    writeFiles(this.directory, files);
    await this.git("add", "-A");
    await this.git("commit", "-q", "--allow-empty", "-m", message);
    await this.git("push", "-q", "origin", `HEAD:refs/heads/${branch}`);
  }
}

/** A folder of bare repos: a forge of provider `git`. With `fetched`, only git itself finds a repo at its address. */
export function localForge({ fetched = false } = {}) {
  const directory = directoryWith();
  const url = pathToFileURL(directory).href;
  return {
    provider: "git",
    url,
    directory,
    async createRepo(location, files = { "README.md": "# Hello\n" }, branch = "main") {
      const bare = join(directory, `${location}.git${fetched ? ".git" : ""}`);
      await git(directory, "init", "-q", "--bare", "-b", branch, bare);
      await git(bare, "config", "uploadpack.allowFilter", "true");
      return Clone.seed(`${url}/${location}.git`, files, branch);
    },
  };
}
