import { groupBy } from "../../collections.js";
import { ReconcileError } from "../../errors.js";
import { memoize } from "../../memo.js";
import { gather } from "../../need.js";
import { foldCase } from "../../paths.js";
import { type Entry, entryAt, isTree, lookup, MODE, overlay, type Tree, textOf, type Writes } from "../../tree.js";
import type { RepoView } from "./checkout.js";
import { attributeIn } from "./git-attributes.js";

/** Something of the repo's that keeps a new file from being written. */
export interface Obstacle {
  path: string;
  kind: "file" | "directory" | "case" | "symlink" | "submodule";
}

const namesByFoldedCase = memoize((directory: Tree) => groupBy(directory.children().keys(), foldCase));

function remains(node: Entry | Tree | undefined, path: string, vacated: ReadonlySet<string>): boolean {
  if (!isTree(node)) return node !== undefined && !vacated.has(path);
  return [...node.children()].some(([name, child]) => remains(child, `${path}/${name}`, vacated));
}

/** What would still stand in the way of a file at `path`, once the `vacated` files are gone. */
export function obstacleAt(repo: Tree, path: string, vacated: ReadonlySet<string>): Obstacle | undefined {
  let directory = repo;
  for (let prefix = "", children = repo.children(); children.size > 0; children = directory.children()) {
    const end = path.indexOf("/", prefix.length);
    const here = end < 0 ? path : path.slice(0, end);
    const name = here.slice(prefix.length);
    const node = children.get(name);
    if (!node) {
      const twins = namesByFoldedCase(directory).get(foldCase(name));
      const twin = twins?.find((each) => remains(children.get(each), prefix + each, vacated));
      return twin === undefined ? undefined : { path: prefix + twin, kind: "case" };
    }
    if (!isTree(node)) {
      if (node.mode === MODE.submodule) return { path: here, kind: "submodule" };
      if (here === path || vacated.has(here)) return undefined;
      return { path: here, kind: node.mode === MODE.symlink ? "symlink" : "file" };
    }
    if (here === path) return remains(node, here, vacated) ? { path, kind: "directory" } : undefined;
    directory = node;
    prefix = `${here}/`;
  }
  return undefined;
}

export function isOccupied(repo: Tree, path: string, vacated: ReadonlySet<string>): boolean {
  return lookup(repo, path) !== undefined || obstacleAt(repo, path, vacated) !== undefined;
}

export function describeObstacle({ path, kind }: Obstacle): string {
  if (kind === "case") return `The repo has "${path}", whose name differs only by case.`;
  return `The repo's ${kind} "${path}" stands in its way.`;
}

export function refusal(path: string, obstacle: Obstacle): ReconcileError {
  const cause = obstacle.kind === "symlink" ? "would be written through the symlink" : "is inside the submodule";
  return new ReconcileError("unsafe", {
    message: `The template's "${path}" ${cause} "${obstacle.path}".`,
    hint: `Make "${obstacle.path}" a plain directory, or leave the path out of the template or exclude it.`,
  });
}

/** Refuses `paths` that are in a submodule of a checkout, or under Git LFS in a commit. */
export function checkWritable({ repo, checkout }: RepoView, paths: readonly string[], writes: Writes): void {
  if (paths.length === 0) return;
  if (checkout) checkOutsideSubmodules(repo, paths);
  else checkOutsideLfs(overlay(writes, repo), paths);
}

/** On disk a submodule is a directory like any other, and an empty one until it is initialised. */
function checkOutsideSubmodules(repo: Tree, paths: readonly string[]): void {
  const modules = entryAt(repo, ".gitmodules");
  for (const [, module = ""] of modules ? textOf(modules).matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm) : []) {
    const inside = paths.find((path) => `${path}/`.startsWith(`${module}/`));
    if (inside !== undefined) throw refusal(inside, { path: module, kind: "submodule" });
  }
}

/** A commit holds only a pointer to such a file, and we could neither merge its content nor upload it. */
function checkOutsideLfs(tree: Tree, paths: readonly string[]): void {
  const filterAt = attributeIn(tree, "filter");
  gather(paths, (path) => {
    const rule = filterAt(path);
    if (rule?.setting !== "filter=lfs") return;
    throw new ReconcileError("refused", {
      file: rule.file,
      message: `The managed path "${path}" is under a Git LFS filter.`,
      hint: "Exclude the path, or run `stagefreight update` in a checkout of the repo.",
    });
  });
}
