import { posix } from "node:path";
import { ReconcileError } from "../errors.js";
import { type LayerDirectory, locationOf } from "../layer-directory.js";
import { type Composition, startsAfresh } from "../layers/compose/compose.js";
import type { Graph, GraphLayer } from "../layers/graph/graph.js";
import { contributionsTo } from "../layers/inspect/explain.js";
import { suggest } from "../suggest.js";
import { overlay, type Writes } from "../tree.js";

/** As `locationOf`, but none for a read-only layer. */
export function layerAddress(dir: Pick<LayerDirectory, "directory" | "origin">): string | undefined {
  return dir.origin?.kind === "npm" ? undefined : locationOf(dir);
}

/** The name by which `--to` takes a layer. */
export function targetName({ manifest, dir, role }: GraphLayer): string {
  return manifest.name ?? (role === "self" ? "self" : dir.label);
}

export const rankIn = ({ layers }: Graph, { dir, mount }: GraphLayer) =>
  layers.findIndex((each) => each.dir.label === dir.label && each.mount === mount);

/** Why an edit to `path` cannot go into `layer`, whatever the edit is. */
export function obstacleTo(graph: Graph, composition: Composition, path: string, layer: GraphLayer) {
  const name = targetName(layer);
  if (layer.dir.origin?.kind === "npm") return `${name} is an npm package, which is read-only.`;
  if (layerAddress(layer.dir) === undefined) return `${name} is a catalog entry, which holds no files.`;
  if (layer.mount !== undefined && !path.startsWith(`${layer.mount}/`)) {
    return `${name} is mounted at ${layer.mount}, so it cannot give this file.`;
  }
  const above = contributionsTo(composition, path).findLast(
    (each) => rankIn(graph, each.layer) > rankIn(graph, layer) && startsAfresh(each),
  );
  if (!above) return undefined;
  const does = above.strategy === "delete" ? "deletes" : "overrides";
  return `Promoting to ${name} would have no effect: it is shadowed by ${targetName(above.layer)}, which ${does} this file.`;
}

/** The layers that can take an edit to `path`, lowest first. */
export function targetsFor(graph: Graph, composition: Composition, path: string): GraphLayer[] {
  return graph.layers.filter((layer) => obstacleTo(graph, composition, path, layer) === undefined);
}

/** The layer that produced the file. A new file goes to the template itself. */
export function suggestedTarget(graph: Graph, composition: Composition, path: string): GraphLayer {
  const producer = contributionsTo(composition, path).at(-1)?.layer;
  const leaf = graph.layers.at(-1) as GraphLayer;
  if (producer || leaf.dir.origin || leaf.dir.directory) return producer ?? leaf;
  // A catalog entry has no files, and its first base is its stack's template.
  return graph.edges.find(({ from }) => from === leaf)?.to ?? leaf;
}

/** The layer that `--to` names. `directory` is `name` resolved as a path. */
export function findLayer({ layers }: Graph, name: string, directory: string): GraphLayer {
  const pathOf = ({ dir }: GraphLayer) => dir.origin?.path ?? dir.label;
  const tests: Array<(layer: GraphLayer) => boolean> = [
    (layer) => layer.dir.label === name,
    (layer) => targetName(layer) === name || (name === "self" && layer.role === "self"),
    (layer) => layer.dir.directory === directory,
    (layer) => [pathOf(layer), layer.mount].includes(posix.normalize(name).replace(/\/$/, "")),
    ({ dir }) => posix.basename(layerAddress(dir) ?? "") === name,
    ({ dir: { origin } }) => (origin?.kind === "npm" ? origin.name === name : !!origin && name.includes(origin.url)),
  ];
  const found = tests.map((test) => layers.filter(test)).find((matches) => matches.length > 0) ?? [];
  if (found.length === 1) return found[0] as GraphLayer;
  throw new ReconcileError("usage", {
    message: `"${name}" names ${found.length === 0 ? "no layer" : "several layers"} of the template.`,
    hint:
      found.length === 0
        ? suggest(name, layers.map(targetName))
        : `Use one of: ${found.map(({ dir }) => dir.label).join(", ")}.`,
  });
}

/** The `writes` below `address`, keyed by their path relative to it. */
export function writesBelow(address: string | undefined, writes: Writes): Writes {
  const inside = [...writes].filter(([path]) => address !== undefined && path.startsWith(`${address}/`));
  return new Map(inside.map(([path, entry]) => [path.slice(`${address}/`.length), entry]));
}

/** The graph as it would be after `writes`, which are by address. */
export function withWrites(graph: Graph, writes: Writes): Graph {
  const layers = graph.layers.map((layer) => {
    const own = writesBelow(layerAddress(layer.dir), writes);
    return own.size === 0 ? layer : { ...layer, dir: { ...layer.dir, tree: overlay(own, layer.dir.tree) } };
  });
  return { ...graph, layers };
}
