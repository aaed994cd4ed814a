import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { ReconcileError } from "../../core/errors.js";
import { isDirectory } from "./paths.js";

/** The directory that `--path` names. Git, started in a wrong one, fails as if it were not installed. */
export function repoDirectory(cwd: string, path = ".", { mayBeNew = false } = {}): string {
  const directory = resolve(cwd, path);
  if (existsSync(directory) ? isDirectory(directory) : mayBeNew) return directory;
  const hint = "Give the path of the directory that holds .stagefreight.yml.";
  throw new ReconcileError("usage", { message: `There is no directory "${path}".`, hint });
}
