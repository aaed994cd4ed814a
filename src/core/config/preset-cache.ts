import { parseJson } from "../data/json.js";
import { textAt } from "../data/node.js";
import { orNothing } from "../errors.js";
import { remember } from "../memo.js";
import { type Entry, entryAt, entryOf, isRegularFile, MODE, sha256, type Tree, textOf, withMode } from "../tree.js";
import { repoKey, slugOf } from "./anchor.js";
import type { PresetSource } from "./preset-ref.js";
import type { Preset } from "./preset-store.js";

export const PRESET_CACHE = ".stagefreight/preset-cache";

/** A source's files are below this directory, and its record is beside it. The name is short and safe on any disk. */
function cacheDirectory({ url, ref = "HEAD" }: PresetSource): string {
  const key = repoKey(url);
  const hash = sha256(`${key}\0${ref}`).slice(0, 10);
  const readable = `${slugOf(key)}-${ref}`.replace(/[^\w.-]+/g, "-").replace(/^\.+/, "");
  return `${PRESET_CACHE}/${readable.slice(0, 50)}-${hash}`;
}

export function readCache(tree: Tree, source: PresetSource, path: string): { entry?: Entry; pin?: string } {
  const directory = cacheDirectory(source);
  const [record, entry] = [`${directory}.json`, `${directory}/${path}`].map((file) => {
    const found = entryAt(tree, file);
    return isRegularFile(found) ? found : undefined;
  });
  // A damaged record is as good as none: the next fetch writes it again.
  const node = record && orNothing(() => parseJson(textOf(record), {}, "config"));
  const isPinned = textAt(node, "kind") === "pinned";
  return { entry, pin: isPinned ? textAt(node, "revision") : undefined };
}

/** The cache files of these presets. A tracked source's record has no commit, so it is the same on every run. */
export function cacheFiles(presets: Iterable<Preset>): Map<string, Entry> {
  const files = new Map<string, Entry>();
  for (const { source, path, kind, revision, entry } of presets) {
    if (!source) continue;
    const directory = cacheDirectory(source);
    const record = { ...source, kind, revision: kind === "pinned" ? revision : undefined };
    remember(files, `${directory}.json`, () => entryOf(`${JSON.stringify(record, null, 2)}\n`));
    files.set(`${directory}/${path}`, withMode(entry, MODE.file));
  }
  return files;
}

/** Those of the cache's `files` that `tree` lacks, or has with other content. May throw a `Need`. */
export function staleIn(tree: Tree, files: ReadonlyMap<string, Entry>): Map<string, Entry> {
  return new Map([...files].filter(([path, { id }]) => entryAt(tree, path)?.id !== id));
}
