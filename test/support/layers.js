import { fromPlain, toPlain } from "../../src/core/data/node.js";
import { compose } from "../../src/core/layers/compose/compose.js";
import { layerAt, resolveGraph } from "../../src/core/layers/graph/graph.js";
import { resolveValues } from "../../src/core/layers/variables/variables.js";
import { runWithLoads } from "../../src/core/need.js";
import { placeOf } from "./trees.js";

export const openLocal = (ref, from, at) => from.open(ref, at);

const isManifest = (content) => content.constructor === Object && !content.mode;

/** A directory of layers in memory. A plain object stands for its JSON, one key to a line. */
export function layersOf(files) {
  const text = (content) => (isManifest(content) ? JSON.stringify(content, null, 2) : content);
  return placeOf(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, text(content)])));
}

/** The graph of the layer `leaf`. */
export function graphOf(files, open = openLocal) {
  const leaf = layersOf(files).open("leaf", {});
  return runWithLoads(() => resolveGraph(layerAt(leaf), open));
}

export const nodesOf = (values = {}) =>
  new Map(Object.entries(values).map(([name, value]) => [name, fromPlain(value)]));
export const plainOf = (nodes) => Object.fromEntries([...nodes].map(([name, node]) => [name, toPlain(node)]));

export function composeWith(graph, given, inputs = {}) {
  return runWithLoads(() => compose(graph, resolveValues(graph, { explicit: nodesOf(given), ...inputs })));
}

export async function compositionOf(files, given, inputs) {
  return composeWith(await graphOf(files), given, inputs);
}

/** The text of each file that `leaf` gives. */
export async function build(files, given, inputs) {
  const composition = await compositionOf(files, given, inputs);
  return Object.fromEntries([...composition.files].map(([path, { entry }]) => [path, entry.bytes.toString()]));
}

/** Two layers: `leaf` on its parent `base`. */
export function stack(base, leaf, manifest = {}) {
  const within = (name, files) => Object.entries(files).map(([path, content]) => [`${name}/${path}`, content]);
  return Object.fromEntries([
    ["base/treelay.json", {}],
    ["leaf/treelay.json", { parents: ["../base"], ...manifest }],
    ...within("base", base),
    ...within("leaf", leaf),
  ]);
}

/** The problems of work that must fail, each as `file:line: message hint`. */
export async function problemsOf(work) {
  const error = await work.then(
    () => new Error("It did not fail."),
    (thrown) => thrown,
  );
  if (!error.problems) throw error;
  return error.message.split("\n");
}
