import { remember } from "../../core/memo.js";
import { onDemand } from "../../core/need.js";
import { foldCase } from "../../core/paths.js";
import type { Checkout } from "../../core/update/checkout.js";
import type { Environment } from "../git/process.js";

/** Git is asked what it ignores only if somebody wants to know. */
export function checkoutAt(directory: string, env: Environment): Checkout {
  const visible = onDemand(async () => {
    const paths = new Set<string>();
    for (const file of foldCase(await listVisible(directory, env)).split("\0")) {
      for (let end = file.length; end > 0; end = file.lastIndexOf("/", end - 1)) paths.add(file.slice(0, end));
    }
    return paths;
  });
  const companions = new Map<string, () => Set<string>>();
  return {
    hasModes: process.platform !== "win32",
    isIgnored: (path) => !visible().has(foldCase(path)),
    hadBoth: (path, other) =>
      remember(companions, path, () => onDemand(() => lastSeenWith(path, directory, env)))().has(other),
  };
}

/** The files of the last commit that had `path`. None outside a repository. */
async function lastSeenWith(path: string, cwd: string, env: Environment): Promise<Set<string>> {
  const { runGit } = await import("../git/process.js");
  const filesAt = async (commit: string) =>
    new Set((await runGit(["ls-tree", "-r", "-z", "--name-only", commit], { cwd, env })).stdout.split("\0"));
  const current = await filesAt("HEAD");
  if (current.has(path)) return current;
  const removal = (await runGit(["rev-list", "-1", "HEAD", "--", `:(literal)${path}`], { cwd, env })).stdout.trim();
  return removal === "" ? new Set() : filesAt(`${removal}^`);
}

/** The files that git tracks or would offer to add, separated by NUL. */
async function listVisible(cwd: string, env: Environment): Promise<string> {
  const { runGit } = await import("../git/process.js");
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { ok, stdout } = await runGit(list, { cwd, env, config: [["core.fsmonitor", "false"]] });
  if (ok && stdout !== "") return stdout;

  // It is in no repository, or in one that ignores all of it. Its own `.gitignore` files still count.
  const scratch = (await import("./scratch.js")).scratchDirectory();
  try {
    const options = { cwd, env, repository: { GIT_DIR: scratch.path, GIT_WORK_TREE: cwd } };
    await runGit(["init", "--quiet", "--template="], options);
    return (await runGit(list, options)).stdout;
  } finally {
    await scratch.remove();
  }
}
