import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { ReconcileError } from "../../core/errors.js";

/** `to` as seen from `from`, with `/` on every system. */
export function portablePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/") || ".";
}

export function isInside(outer: string, inner: string): boolean {
  const path = portablePath(outer, inner);
  return !isAbsolute(path) && !/^\.\.(\/|$)/.test(path);
}

export function isDirectory(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** `directory` and each one above it, nearest first. */
export function ancestors(directory: string): string[] {
  return [directory, ...(dirname(directory) === directory ? [] : ancestors(dirname(directory)))];
}

/** The top of the git repo that holds `directory`. */
export function repoRoot(directory: string): string | undefined {
  return ancestors(directory).find((each) => existsSync(join(each, ".git")));
}

/** The real path of a directory that may not exist yet. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** `to` as seen from where `from` really is, which is all that a process inside it knows. A link to `to` is kept. */
export function pathFromReal(from: string, to: string): string {
  const [start, end] = [realPath(from), realPath(to)];
  const asNamed = portablePath(from, to);
  return realPath(resolve(start, asNamed)) === end ? asNamed : portablePath(start, end);
}

/** The directory that `--path` names. Git, started in a wrong one, fails as if it were not installed. */
export function repoDirectory(cwd: string, path = ".", { mayBeNew = false } = {}): string {
  const directory = resolve(cwd, path);
  if (existsSync(directory) ? isDirectory(directory) : mayBeNew) return directory;
  const hint = "Give the path of the directory that holds .stagefreight.yml.";
  throw new ReconcileError("usage", { message: `There is no directory "${path}".`, hint });
}

/** The paths in `directory` that a typed name may mean: from its top, or as a shell completes it from `cwd`. */
export function pathsMeant(name: string, directory: string, cwd: string): [string, string] {
  const from = (base: string) => portablePath(directory, resolve(base, name));
  return [from(directory), from(cwd)];
}
