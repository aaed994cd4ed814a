import { fromPlain, mapOf, nodeAt } from "../../data/node.js";
import { type Graph, resolveGraph } from "../../layers/graph/graph.js";
import { remember } from "../../memo.js";
import type { OnError } from "../../on-error.js";
import { EMPTY_TREE } from "../../tree.js";
import type { Satellite } from "./catalog.js";
import type { Policy } from "./policy.js";

const graphs = new WeakMap<Policy, Map<string, Graph>>();

/** An entry is a leaf layer with no files: the stack's template is its parent, and its mixins sit above. */
export function graphOf(policy: Policy, { stack, settings, node, position }: Satellite, onError?: OnError): Graph {
  const manifest = { parents: stack.settings.template ? [stack.settings.template] : [], mixins: settings.mixins ?? [] };
  // With `onError` the graph may be incomplete, so it is not cached.
  const known = onError ? new Map<string, Graph>() : remember(graphs, policy, () => new Map());
  return remember(known, JSON.stringify(manifest), () => {
    const template = nodeAt(stack.node, "template");
    const written = mapOf(
      [
        ["parents", template && fromPlain(manifest.parents, template.at)],
        ["mixins", nodeAt(node, "mixins")],
      ],
      position,
    );
    const dir = { label: ".", tree: EMPTY_TREE, open: policy.root.open };
    return resolveGraph({ dir, manifest, node: written }, policy.openRef, onError);
  });
}

/** The layers that `adopt_from` names, if it does. */
export function originGraphOf(policy: Policy, satellite: Satellite): Graph | undefined {
  const { stack, settings, node } = satellite;
  const template = settings.adopt_from ?? stack.settings.adopt_from;
  if (template === undefined) return undefined;
  const written = mapOf([["template", nodeAt(node, "adopt_from") ?? nodeAt(stack.node, "adopt_from")]]);
  const earlier = { ...stack, settings: { template }, node: written };
  return graphOf(policy, { ...satellite, stack: earlier, settings: { at: settings.at }, node: mapOf([]) });
}
