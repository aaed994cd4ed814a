import { posix } from "node:path";
import * as v from "valibot";
import { memoize } from "../../../core/memo.js";
import { MODE } from "../../../core/tree.js";
import type { TreeRow } from "../../git/objects.js";
import { type Api, ignoreStatus } from "../../http/api.js";
import type { FileListings } from "../forge.js";
import type { FilesQuery } from "../list-files.js";

const Tree = v.object({
  truncated: v.boolean(),
  tree: v.nullish(v.array(v.object({ path: v.string(), mode: v.string(), sha: v.string() })), []),
});

/** Walks git's trees down from the root, because the contents API does not tell the executable bit. */
export async function listFiles(api: Api, { address, base, directories }: FilesQuery): Promise<FileListings> {
  const read = async (id: string): Promise<TreeRow[] | undefined> => {
    const url = `/repos/${address.path}/git/trees/${encodeURIComponent(id)}`;
    const found = await api.get(url, Tree).catch(ignoreStatus(400, 404));
    if (!found || found.truncated) return undefined;
    const modes = Object.values(MODE);
    return found.tree.map(({ path, mode, sha }) => ({
      name: path,
      id: sha,
      mode: modes.find((each) => each === mode),
    }));
  };
  const list = memoize(async (directory: string): Promise<TreeRow[] | undefined> => {
    if (directory === "") return read(`refs/heads/${base}`);
    const { dir, base: name } = posix.parse(directory);
    const parent = await list(dir);
    const row = parent?.find((each) => each.name === name && !each.mode);
    return row ? read(row.id) : parent && [];
  });
  const all = await Promise.all(directories.map(list));
  return new Map(all.flatMap((rows, index) => (rows ? [[directories[index] as string, rows] as const] : [])));
}
