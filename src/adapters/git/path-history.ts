import { posix } from "node:path";
import { objectId } from "../../core/tree.js";
import { LOG_DEPTH } from "./log.js";
import { listTree } from "./objects.js";
import type { ObjectReader } from "./reader.js";

/** How many commits are asked for at once at first. Each further round asks for twice as many. */
const FIRST_ROUND = 4;

/**
 * The ids that `git log --first-parent <tip> -- <paths>` lists, but through a reader that is open already: one more
 * process for each satellite adds a tenth to a run. A directory's path ends in `/`. The search ends at a commit that
 * has none of the paths, or after `LOG_DEPTH` commits.
 *
 * With `a` at the versions 2, 2, 1, 2, absent, 1 in `tip` to `tip~5`, this gives `tip~1`, `tip~2` and `tip~3`.
 */
export async function* commitsChanging(reader: ObjectReader, tip: string, paths: readonly string[]) {
  const versionAt = async (back: number) => {
    const ids = await Promise.all(paths.map((path) => idAt(reader, `${tip}~${back}`, path)));
    return ids.some(Boolean) ? ids.join() : undefined;
  };
  for (let start = 0, size = FIRST_ROUND; start < LOG_DEPTH; start += size, size *= 2) {
    const count = Math.min(size, LOG_DEPTH - start);
    const versions = await Promise.all(Array.from({ length: count + 1 }, (_, index) => versionAt(start + index)));
    for (let index = 0; index < count; index++) {
      if (versions[index] === undefined) return;
      const commit = versions[index] !== versions[index + 1] && (await reader.read(`${tip}~${start + index}`));
      if (commit) yield objectId("commit", commit);
    }
  }
}

/** A file's id is read from its directory, since a fetch of history brings no file contents. */
async function idAt(reader: ObjectReader, revision: string, path: string): Promise<string | undefined> {
  const isDirectory = path.endsWith("/");
  const { dir, base } = posix.parse(path);
  const tree = await reader.read(`${revision}:${isDirectory ? path : dir}`);
  if (!tree) return undefined;
  return isDirectory ? objectId("tree", tree) : listTree(tree).find(({ name }) => name === base)?.id;
}
