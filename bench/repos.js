// The git repos that the parts work on.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeFiles } from "../test/support/files.js";
import { policyConfig } from "../test/support/policy.js";
import { ENV, git, newDirectory } from "./measure.js";
import { layeredTemplate } from "./workload.js";

export async function commitAll(directory, message) {
  await git(directory, "add", "--all");
  await git(directory, "commit", "-q", "-m", message);
}

/** Makes `directory` a repo with its files in one commit. */
export async function initRepo(directory) {
  await git(directory, "init", "-q", "-b", "main");
  await commitAll(directory, "Start");
  return directory;
}

/** A directory with a policy that gives the 60-file template to the repos at `locations`. */
export function policyDirectory(forge, locations) {
  const repos = Object.fromEntries(locations.map((at) => [at.split("/")[1], at]));
  const primary = { forge: "hub", project: "acme/policy", branches: { default: "main" } };
  const config = policyConfig(forge, { template: "leaf", repos }, { repos: { primary } });
  return writeFiles(newDirectory(), { ".stagefreight.yml": config, ...layeredTemplate(60, 1) });
}

/** Makes a bare repo that allows partial fetches. Each of `commits` is a list of `[path, text]`, in ASCII. */
export async function importRepo(bare, commits) {
  await git(undefined, "init", "-q", "--bare", "--template=", "-b", "main", bare);
  await git(bare, "config", "uploadpack.allowFilter", "true");
  const stream = commits.flatMap((files, index) => [
    `commit refs/heads/main\ncommitter bench <bench@example.com> ${1e9 + index} +0000\ndata 0\n`,
    ...files.map(([path, text]) => `M 644 inline ${path}\ndata ${text.length}\n${text}\n`),
  ]);
  execFileSync("git", ["fast-import", "--quiet"], { cwd: bare, env: ENV, input: stream.join("") });
  return bare;
}

/** Bare repos in the group `acme` of a local directory. */
export class LocalForge {
  directory = join(newDirectory(), "forge");
  url = pathToFileURL(this.directory).href;

  bare(name) {
    return join(this.directory, "acme", `${name}.git`);
  }

  /** Makes a repo of what `fill` puts in a clone, and returns that clone. */
  async create(name, fill) {
    await git(undefined, "init", "-q", "--bare", "-b", "main", this.bare(name));
    const clone = await this.clone(name);
    await fill(clone);
    await this.push(clone, "Start");
    return clone;
  }

  async clone(name, ...flags) {
    const clone = newDirectory();
    await git(undefined, "clone", "-q", ...flags, `${this.url}/acme/${name}.git`, clone);
    return clone;
  }

  async push(clone, message = "Change") {
    await commitAll(clone, message);
    await git(clone, "push", "-q", "origin", "HEAD:refs/heads/main");
  }
}
