import type { Composition } from "../layers/compose/compose.js";
import { isText } from "../layers/compose/strategies.js";
import type { Graph, GraphLayer } from "../layers/graph/graph.js";
import { contributionsTo, keyOwners } from "../layers/inspect/explain.js";
import { originsOf } from "../merge/text/diff.js";
import { type Entry, withMode } from "../tree.js";
import type { Edit } from "./edits.js";
import { changedKeys, keysOf, withKeysOf } from "./keys.js";
import { applySplices, latin1Lines, type Splice, splicesBetween } from "./rebase-edit.js";
import { rankIn, suggestedTarget } from "./targets.js";

/**
 * How an edit is split between layers, lowest first. Each stop's `version` includes the parts of the stops before it.
 */
export interface Route {
  edit: Edit;
  stops: Array<{ layer: GraphLayer; version: Entry | undefined }>;
}

/** A hunk, and the layer that takes it. A hunk with no layer stays local. */
interface RoutedHunk extends Splice {
  layer: GraphLayer | undefined;
}

type TextEdit = Edit & { base: Entry; ours: Entry };

export const wholeTo = (edit: Edit, layer: GraphLayer): Route => ({ edit, stops: [{ layer, version: edit.ours }] });

export function hasHunks(edit: Edit): edit is TextEdit {
  const { base, ours } = edit;
  return !!base && !!ours && base.id !== ours.id && isText(base) && isText(ours);
}

const inOrder = (graph: Graph, layers: Array<GraphLayer | undefined>) =>
  graph.layers.filter((layer) => layers.includes(layer));

export function routeHunks(graph: Graph, edit: TextEdit, hunks: readonly RoutedHunk[]): Route {
  const layers = hunks.map(({ layer }) => layer);
  const stops = inOrder(graph, layers).map((layer) => {
    const taken = hunks.filter((hunk) => hunk.layer && rankIn(graph, hunk.layer) <= rankIn(graph, layer));
    return { layer, version: withMode(applySplices(edit.base, taken), edit.ours.mode) };
  });
  return { edit, stops };
}

/** The edit's hunks, each with the layer that gave the lines that it changes, or the line that it follows. */
export function blameHunks(graph: Graph, composition: Composition, edit: TextEdit): RoutedHunk[] {
  const fallback = suggestedTarget(graph, composition, edit.path);
  let [lines, owners]: [string[], GraphLayer[]] = [[], []];
  const steps = [...contributionsTo(composition, edit.path), { entry: edit.base, layer: fallback, strategy: "" }];
  for (const { entry, layer, strategy } of steps) {
    const next = entry && isText(entry) ? latin1Lines(entry) : [];
    owners = originsOf(strategy === "replace" ? [] : lines, next).map((origin) => owners[origin] ?? layer);
    lines = next;
  }
  return splicesBetween(edit.base, edit.ours).flatMap((hunk): RoutedHunk[] => {
    const { from, to } = hunk;
    const layers = inOrder(graph, to > from ? owners.slice(from, to) : [owners[Math.max(from - 1, 0)]]);
    if (layers.length < 2) return [{ ...hunk, layer: layers[0] ?? fallback }];
    // A hunk that spans lines of several layers is split by line, so that each goes to its own layer.
    return owners.slice(from, to).map((layer, index) => ({
      from: from + index,
      to: from + index + 1,
      lines: hunk.lines.slice(index, from + index + 1 === to ? undefined : index + 1),
      layer,
    }));
  });
}

function routeKeys(graph: Graph, composition: Composition, edit: TextEdit): Route | undefined {
  const { path, base, ours } = edit;
  const changed = changedKeys(path, base, ours);
  if (!changed?.length) return undefined;
  const owners = new Map(Array.from(keyOwners(composition, path) ?? [], ([key, { layer }]) => [key, layer]));
  const order = [...(keysOf(path, ours)?.keys() ?? [])].filter((key) => owners.has(key) || changed.includes(key));
  const ownerOf = (key: string) => {
    const inside = [...owners].filter(([each]) => each === key || each.startsWith(`${key}/`));
    const layers = inside.map(([, layer]) => layer);
    // A new key goes with the one above it, which is how a deep merge can give it the same place.
    const above = order.slice(0, Math.max(order.indexOf(key), 0)).findLast((each) => owners.has(each));
    return inOrder(graph, layers).at(-1) ?? owners.get(above ?? "") ?? [...owners.values()][0];
  };
  const targets = changed.map(ownerOf);
  const layers = inOrder(graph, targets);
  const stops = layers.map((layer, index) => {
    const later = changed.filter((_, at) => layers.indexOf(targets[at] as GraphLayer) > index);
    return { layer, version: withKeysOf(path, ours, base, later) };
  });
  return stops.length > 0 && stops.every(({ version }) => version) ? { edit, stops } : undefined;
}

/**
 * Sends each changed key of a structured file, and each hunk of any other, to the layer that produced it. If `base`
 * gives `timeout` and `node` gives `version`, an edit to both has two stops: `timeout` for `base`, then both for
 * `node`.
 */
export function absorb(graph: Graph, composition: Composition, edit: Edit): Route {
  if (!hasHunks(edit)) return wholeTo(edit, suggestedTarget(graph, composition, edit.path));
  return routeKeys(graph, composition, edit) ?? routeHunks(graph, edit, blameHunks(graph, composition, edit));
}
