import { resolve } from "node:path";
import { portablePath } from "../../adapters/disk/paths.js";

/** The paths in `directory` that a typed name may mean: from its top, or as a shell completes it from `cwd`. */
export function pathsMeant(name: string, directory: string, cwd: string): [string, string] {
  const from = (base: string) => portablePath(directory, resolve(base, name));
  return [from(directory), from(cwd)];
}
