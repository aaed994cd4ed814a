import { matcher } from "../glob.js";
import { once, remember } from "../memo.js";
import { deepMerge } from "../merge/deep.js";
import { formatOf } from "../merge/format.js";
import { gather } from "../need.js";
import { checkInside } from "../paths.js";
import { fileIn } from "../place.js";
import { type Entry, entryOf, walk } from "../tree.js";
import type { Graph, Layer } from "./graph.js";
import { MANIFEST_FILES } from "./manifest.js";
import { compileTemplate, type Scope } from "./render.js";

export interface OutputFile {
  entry: Entry;
  /** The label of the highest layer that had a hand in it. */
  layer: string;
}

/** What a template wants a repo to hold. */
export interface Composition {
  files: ReadonlyMap<string, OutputFile>;
  /** Files that are written if absent and then belong to the repo. */
  isOnce(path: string): boolean;
  /** Globs and `file#/pointer`s that always take the template's version. */
  enforce: readonly string[];
}

/** A layer's file, parsed once however many repos it is rendered for. */
interface Source {
  file: string;
  path(scope: Scope): string;
  entry(scope: Scope): Entry;
}

const NEVER_COMPOSED = new Set([".git", "node_modules", ".treelay"]);
const sources = new WeakMap<Layer, Source[]>();

function sourcesOf(layer: Layer): Source[] {
  const suffix = layer.manifest.templateSuffix ?? ".tmpl";
  const ignored = matcher([...MANIFEST_FILES, "treelay.lock", ...(layer.manifest.ignore ?? [])]);
  const files = walk(layer.place.tree, (path, name) => NEVER_COMPOSED.has(name) || ignored(path));
  return [...files].map(([path, entry]) => {
    const file = fileIn(layer.place, path);
    if (!path.endsWith(suffix)) return { file, path: compileTemplate(path, { file }), entry: () => entry };
    const template = once(() => compileTemplate(entry.bytes.toString(), { file }));
    return {
      file,
      path: compileTemplate(path.slice(0, -suffix.length), { file }),
      entry: (scope) => entryOf(template()(scope), entry.mode),
    };
  });
}

/** Renders each layer, then merges it onto those below. */
export function compose(graph: Graph, scope: Scope): Composition {
  const files = new Map<string, OutputFile>();
  for (const layer of graph.layers) {
    gather(
      remember(sources, layer, () => sourcesOf(layer)),
      (source) => {
        const path = source.path(scope);
        if (path.split("/").includes("")) return;
        checkInside(path, { file: source.file });
        let entry = source.entry(scope);
        const lower = files.get(path);
        const format = lower && formatOf(path);
        if (lower && format) {
          const merged = deepMerge(
            { text: lower.entry.bytes.toString(), file: `${lower.layer}/${path}` },
            { text: entry.bytes.toString(), file: source.file },
            { format, arrays: layer.manifest.arrays, arrayKeys: layer.manifest.arrayKeys },
          );
          entry = entryOf(merged, entry.mode);
        }
        files.set(path, { entry, layer: layer.place.label });
      },
    );
  }
  const all = (key: "once" | "enforce") => graph.layers.flatMap((layer) => layer.manifest[key] ?? []);
  return { files, isOnce: matcher(all("once")), enforce: all("enforce") };
}
