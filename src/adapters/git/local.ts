import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { objectId } from "../../core/tree.js";
import type { ObjectReader } from "./reader.js";

/** The directory of a whole, bare repository on this machine, if that is what `url` names. */
export function localRepository(url: string): string | undefined {
  if (!url.startsWith("file:///")) return undefined;
  const directory = fileURLToPath(url);
  const has = (name: string) => existsSync(join(directory, name));
  return has("objects") && has("HEAD") && !has("shallow") ? directory : undefined;
}

/**
 * The variables with which git reads that repository's objects where they lie, and with which it also reads its refs.
 * A fetch from it would pack and copy each object only for us to read a few. Nothing is written there but by a push.
 */
export function inPlace(directory: string) {
  return {
    // In quotes, since a path may hold the list's separator.
    objects: { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(directory, "objects")) },
    refs: { GIT_DIR: directory, GIT_NO_REPLACE_OBJECTS: "1", GIT_ALLOW_PROTOCOL: "" },
  };
}

/** The commits of `base` and of the branches, each if it exists. */
export async function readRefs(reader: ObjectReader, base: string, branches: readonly string[]) {
  const refs = [base, ...branches.map((branch) => `refs/heads/${branch}`)];
  const commits = await Promise.all(refs.map((ref) => reader.read(ref)));
  return commits.map((bytes) => bytes && objectId("commit", bytes));
}
