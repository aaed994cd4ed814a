import { fromPlain } from "../data/node.js";
import type { Layer } from "../layers/graph/graph.js";
import { MANIFEST_FILES } from "../layers/graph/manifest.js";
import { applyJsonPatch } from "../merge/layering/json-patch.js";
import { entryAt, entryOf, type Writes } from "../tree.js";

/** The file that holds a layer's manifest, if it has one. */
export function manifestFile({ dir, node }: Layer): string | undefined {
  const own = MANIFEST_FILES.find((name) => entryAt(dir.tree, name));
  return own ?? (node.at.file === undefined ? undefined : "package.json");
}

/** The write that adds an item to the end of lists in a layer's manifest, and keeps the rest of its text. */
export function addToManifest(layer: Layer, items: { mixins: string; ignore?: string }): Writes {
  const file = manifestFile(layer) ?? "treelay.json";
  const old = entryAt(layer.dir.tree, file);
  const format = file.endsWith(".json") ? "json" : "yaml";
  const root = file === "package.json" ? "/treelay" : "";
  const operations = (["mixins", "ignore"] as const).flatMap((key) => {
    const value = items[key];
    if (value === undefined) return [];
    return layer.manifest[key]
      ? { op: "add", path: `${root}/${key}/-`, value }
      : { op: "add", path: `${root}/${key}`, value: [value] };
  });
  const text = old?.bytes.toString().trim() ? old.bytes.toString() : "{}\n";
  return new Map([[file, entryOf(applyJsonPatch({ file, text }, fromPlain(operations), format), old?.mode)]]);
}
