import { memoize } from "../../core/memo.js";
import { onDemand } from "../../core/need.js";
import { foldCase } from "../../core/paths.js";
import type { Checkout } from "../../core/update/files/checkout.js";
import { batched } from "../batch.js";
import type { Environment } from "./process.js";

/** The files before and after the commit that removed a path. `after` is absent if the removal is uncommitted. */
interface Removal {
  before: Set<string>;
  after?: Set<string>;
}

const NEVER_COMMITTED: Removal = { before: new Set() };
/** Paths go on a command line, whose length Windows limits. */
const PATHS_AT_ONCE = 100;

/** What git knows of a working tree. Each git command runs only when its answer is first needed. */
export function checkoutAt(directory: string, env: Environment): Checkout {
  const visible = onDemand(async () => {
    const paths = new Set<string>();
    for (const file of foldCase(await listVisible(directory, env)).split("\0")) {
      for (let end = file.length; end > 0; end = file.lastIndexOf("/", end - 1)) paths.add(file.slice(0, end));
    }
    return paths;
  });
  const committed = onDemand(() => filesAt("HEAD", directory, env));
  const findTogether = batched((paths: string[]) => findRemovals(paths, directory, env));
  const removalInHistory = memoize((path: string) =>
    onDemand(async () => (await findTogether(path)).get(path) ?? NEVER_COMMITTED),
  );
  const removalOf = (path: string): Removal =>
    committed().has(path) ? { before: committed() } : removalInHistory(path)();
  return {
    hasModes: process.platform !== "win32",
    isIgnored: (path) => !visible().has(foldCase(path)),
    isCommitted: (path) => committed().has(path),
    hadBoth: (path, other) => removalOf(path).before.has(other),
    cameInPlaceOf(path, other) {
      const { before, after } = removalOf(path);
      return before.has(path) && !before.has(other) && (after?.has(other) ?? true);
    },
  };
}

async function askGit(args: string[], cwd: string, env: Environment): Promise<string> {
  const { runGit } = await import("./process.js");
  return (await runGit(args, { cwd, env })).stdout;
}

/** Empty outside a repository, or if there is no such commit. */
async function filesAt(commit: string, cwd: string, env: Environment): Promise<Set<string>> {
  return new Set((await askGit(["ls-tree", "-r", "-z", "--name-only", commit], cwd, env)).split("\0"));
}

/**
 * Finds the commit that removed each path, newest first, so that a directory moved in one commit costs few processes.
 *
 * For `a`, `b` and `c`: the newest commit to touch any of them removed `a` and `b`, so the search goes on with `c`
 * alone. If that commit removed none of them, as with a merge, each half of the list is searched apart.
 */
async function findRemovals(paths: readonly string[], cwd: string, env: Environment): Promise<Map<string, Removal>> {
  const removals = new Map<string, Removal>();
  const sidesOf = memoize(async (commit: string) => {
    const [before, after] = await Promise.all([filesAt(`${commit}^`, cwd, env), filesAt(commit, cwd, env)]);
    return { before, after };
  });
  const search = async (sought: readonly string[]): Promise<void> => {
    if (sought.length === 0) return;
    const args = ["rev-list", "-1", "--parents", "HEAD", "--", ...sought.map((path) => `:(literal)${path}`)];
    const [commit, ...parents] = (await askGit(args, cwd, env)).trim().split(" ");
    if (!commit) return;
    const sides = await sidesOf(commit);
    // A merge may only repeat removals that its parents made, so it does not count as one.
    const isRemoved = (path: string) => parents.length === 1 && sides.before.has(path) && !sides.after.has(path);
    const found = sought.length === 1 ? sought : sought.filter(isRemoved);
    for (const path of found) removals.set(path, sides);
    if (found.length > 0) return search(sought.filter((path) => !removals.has(path)));
    await search(sought.slice(0, sought.length / 2));
    await search(sought.slice(sought.length / 2));
  };
  for (let start = 0; start < paths.length; start += PATHS_AT_ONCE)
    await search(paths.slice(start, start + PATHS_AT_ONCE));
  return removals;
}

/** The files that git tracks or would offer to add, separated by NUL. */
async function listVisible(cwd: string, env: Environment): Promise<string> {
  const { runGit } = await import("./process.js");
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { ok, stdout } = await runGit(list, { cwd, env, config: [["core.fsmonitor", "false"]] });
  if (ok && stdout !== "") return stdout;

  // The directory is in no repository, or in one that ignores it. Its own `.gitignore` files still count.
  const scratch = (await import("../disk/scratch.js")).scratchDirectory();
  try {
    const options = { cwd, env, repository: { GIT_DIR: scratch.path, GIT_WORK_TREE: cwd } };
    await runGit(["init", "--quiet", "--template="], options);
    return (await runGit(list, options)).stdout;
  } finally {
    await scratch.remove();
  }
}
