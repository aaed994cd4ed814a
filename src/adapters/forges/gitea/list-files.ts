import * as v from "valibot";
import { encodePath } from "../../../core/paths.js";
import { MODE } from "../../../core/tree.js";
import { type Api, unless } from "../../http/api.js";
import type { FileListings } from "../forge.js";
import type { FilesQuery } from "../list-files.js";

/** A path that is a file gives one object. */
const Contents = v.union([v.array(v.object({ name: v.string(), type: v.string(), sha: v.string() })), v.object({})]);

export async function listFiles(api: Api, { address, base, directories }: FilesQuery): Promise<FileListings> {
  const list = async (directory: string) => {
    const url = `/repos/${address.path}/contents${directory && `/${encodePath(directory)}`}?ref=${encodeURIComponent(base)}`;
    const found = await api.get(url, Contents).catch(unless(404));
    const files = (Array.isArray(found) ? found : []).filter(({ type }) => type === "file" || type === "symlink");
    const rows = files.map(({ name, type, sha }) => ({
      name,
      id: sha,
      mode: type === "file" ? MODE.file : MODE.symlink,
    }));
    return [directory, rows] as const;
  };
  return new Map(await Promise.all(directories.map(list)));
}
