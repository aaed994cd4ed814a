import { type DataNode, entriesOf, mergeNodes, positionOf } from "../data/node.js";
import { type Position, ReconcileError } from "../errors.js";
import { remember } from "../memo.js";
import { gather } from "../need.js";
import type { Place } from "../place.js";
import { type Manifest, readManifest } from "./manifest.js";

export interface Layer {
  place: Place;
  manifest: Manifest;
  /** The manifest as written, for positions and spellings. */
  node: DataNode;
}

export interface Graph {
  /** Lowest precedence first. The last is the leaf. */
  layers: readonly Layer[];
  /** Variable declarations, merged key by key across the layers. */
  variables: ReadonlyMap<string, DataNode>;
}

/** Finds the directory that `ref` names when `from` declares it. May throw a `Need`. */
export type OpenRef = (ref: string, from: Place, at: Position) => Place;

const layers = new WeakMap<Place, Layer>();

export function layerAt(place: Place): Layer {
  return remember(layers, place, () => ({ place, ...readManifest(place) }));
}

export function resolveGraph(leaf: Layer, open: OpenRef): Graph {
  const orders = new Map<Layer, Layer[]>();

  /** The layer and all that it inherits, highest precedence first. */
  const linearize = (layer: Layer, trail: Layer[]): Layer[] => {
    if (trail.includes(layer)) {
      const cycle = [...trail.slice(trail.indexOf(layer)), layer].map((each) => each.place.label).join(" → ");
      const at = (trail.at(-1) ?? layer).node.at;
      throw new ReconcileError("layer", { ...at, message: `Layers form a cycle: ${cycle}.`, hint: "Remove one link." });
    }
    return remember(orders, layer, () => {
      const [parents = [], mixins = []] = gather(["parents", "mixins"] as const, (key) =>
        gather((layer.manifest[key] ?? []).entries(), ([index, ref]) => {
          const place = open(ref, layer.place, positionOf(layer.node, key, index));
          return linearize(layerAt(place), [...trail, layer]);
        }),
      );
      const inherited = mergeOrders([...parents, parents.flatMap((order) => order.slice(0, 1))], layer);
      const lowestFirst = new Set([inherited, ...mixins].flatMap((order) => order.toReversed()));
      return [...lowestFirst, layer].reverse();
    });
  };

  const ordered = linearize(leaf, []).toReversed();
  const variables = new Map<string, DataNode>();
  for (const layer of ordered) {
    for (const [name, declaration] of entriesOf(entriesOf(layer.node).get("variables"))) {
      variables.set(name, mergeNodes(variables.get(name), declaration));
    }
  }
  return { layers: ordered, variables };
}

/** The merge step of C3 linearization. */
function mergeOrders(orders: Layer[][], child: Layer): Layer[] {
  const merged: Layer[] = [];
  let rest = orders.filter((order) => order.length > 0);
  while (rest.length > 0) {
    const heads = rest.map((order) => order[0] as Layer);
    const next = heads.find((head) => rest.every((order) => order.indexOf(head) <= 0));
    if (!next) {
      throw new ReconcileError("layer", {
        ...positionOf(child.node, "parents"),
        message: `No order satisfies all of: ${rest.map((o) => o.map((l) => l.place.label).join(" > ")).join("; ")}.`,
        hint: "List each parent before the layers that it inherits from.",
      });
    }
    merged.push(next);
    rest = rest.map((order) => order.filter((layer) => layer !== next)).filter((order) => order.length > 0);
  }
  return merged;
}
