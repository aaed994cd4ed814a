import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { objectId } from "../../core/tree.js";
import type { ObjectReader } from "./reader.js";

/** The directory that `url` names, if that is a bare repository on this machine and is not shallow. */
export function localRepository(url: string): string | undefined {
  if (!url.startsWith("file:///")) return undefined;
  const directory = fileURLToPath(url);
  const has = (name: string) => existsSync(join(directory, name));
  return has("objects") && has("HEAD") && !has("shallow") ? directory : undefined;
}

/**
 * The environment variables that let git read a local repository's objects in place, and those for its refs. A fetch
 * would pack and copy every object, though we read only a few. Only a push writes to that repository.
 */
export function inPlace(directory: string) {
  return {
    // In quotes, since a path may hold the list's separator.
    objects: { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(directory, "objects")) },
    refs: { GIT_DIR: directory, GIT_NO_REPLACE_OBJECTS: "1", GIT_ALLOW_PROTOCOL: "" },
  };
}

/** The commit ids of `base` and of each branch, or `undefined` for a ref that does not exist. */
export async function readRefs(reader: ObjectReader, base: string, branches: readonly string[]) {
  const refs = [base, ...branches.map((branch) => `refs/heads/${branch}`)];
  const commits = await Promise.all(refs.map((ref) => reader.read(ref)));
  return commits.map((bytes) => bytes && objectId("commit", bytes));
}
