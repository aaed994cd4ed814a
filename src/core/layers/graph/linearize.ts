import { positionOf } from "../../data/node.js";
import { ReconcileError } from "../../errors.js";
import { remember } from "../../memo.js";
import type { Layer } from "./graph.js";

/** The layers that one manifest names, in its order. */
export interface Bases {
  parents: Layer[];
  mixins: Layer[];
}

const labels = (layers: readonly Layer[], separator: string) =>
  layers.map(({ dir }) => dir.shownAs ?? dir.label).join(separator);

/**
 * Each layer once, lowest precedence first: parents in C3 order, then each mixin above its own bases, then the leaf.
 *
 * Say `app` has the parents `[node, docker]`, which both have the parent `base`, and the mixin `lint`. Highest first,
 * C3 merges `[node, base]`, `[docker, base]` and `[node, docker]`. It takes `node`, passes over `base` while that stands
 * behind `docker` in a list, takes `docker`, and then `base`. The result is `base, docker, node, lint, app`.
 */
export function linearize(leaf: Layer, bases: ReadonlyMap<Layer, Bases>): Layer[] {
  const orders = new Map<Layer, Layer[]>();
  const trail: Layer[] = [];

  /** The layer and all that it inherits, highest first, as C3 is usually written. */
  const orderOf = (layer: Layer): Layer[] =>
    remember(orders, layer, () => {
      if (trail.includes(layer)) throw cycleError(trail.slice(trail.indexOf(layer)), bases);
      const { parents, mixins } = bases.get(layer) as Bases;
      trail.push(layer);
      const lineages = parents.map(orderOf);
      const inherited = lineages.length === 1 ? lineages.flat() : mergeOrders([...lineages, parents], layer);
      const lowestFirst = new Set([inherited, ...mixins.map(orderOf)].flatMap((order) => order.toReversed()));
      trail.pop();
      return [...lowestFirst, layer].reverse();
    });

  return orderOf(leaf).toReversed();
}

function cycleError(cycle: Layer[], bases: ReadonlyMap<Layer, Bases>): ReconcileError {
  const [first, last] = [cycle[0], cycle.at(-1)] as [Layer, Layer];
  return new ReconcileError("layer", {
    ...positionOf(last.node, bases.get(last)?.parents.includes(first) ? "parents" : "mixins"),
    message: `Layers form a cycle: ${labels([...cycle, first], " → ")}.`,
    hint: "Remove one link.",
  });
}

/** The merge step of C3: take the first head that is in no list's tail. */
function mergeOrders(orders: Layer[][], child: Layer): Layer[] {
  const merged: Layer[] = [];
  let rest = orders.filter((order) => order.length > 0);
  while (rest.length > 0) {
    const heads = rest.map((order) => order[0] as Layer);
    const next = heads.find((head) => rest.every((order) => !order.includes(head, 1)));
    if (!next) {
      throw new ReconcileError("layer", {
        ...positionOf(child.node, "parents"),
        message: `No order of layers satisfies all of: ${rest.map((order) => labels(order, " > ")).join("; ")}.`,
        hint: "List each parent before the layers that it inherits from, and shared parents in one order everywhere.",
      });
    }
    merged.push(next);
    rest = rest.map((order) => (order[0] === next ? order.slice(1) : order)).filter((order) => order.length > 0);
  }
  return merged;
}
