import { compose } from "../../core/layers/compose/compose.js";
import type { Graph } from "../../core/layers/graph/graph.js";
import { namesInUse } from "../../core/layers/inspect/usage.js";
import { gather, runWithLoads } from "../../core/need.js";
import { storedForm } from "../../core/update/files/secrets.js";
import { filePatch } from "../../core/update/patch.js";
import type { Context } from "../context.js";
import { collectValues, type ValueParams } from "../template/collect-values.js";
import { openTemplate } from "../template/open-template.js";
import type { DiffReport } from "./diff.js";

/** How the output of template `b` differs from that of `a`. A variable with no value gets a sample. */
export async function diffLayers(a: string, b: string, options: ValueParams, context: Context): Promise<DiffReport> {
  const [first, second] = await Promise.all([openTemplate(a, {}, context), openTemplate(b, {}, context)]);
  const assignments = Object.entries(options.set ?? {});
  const knows = (graph: Graph, name: string) => graph.variables.has(name) || namesInUse(graph, [name]).has(name);
  // One `now` for both, so that a date is no difference.
  const now = context.now();

  const outputOf = async (graph: Graph, other: Graph) => {
    // A variable that only the other side has is no mistake.
    const set = await runWithLoads(() => assignments.filter(([name]) => knows(graph, name) || !knows(other, name)));
    const request = { ...options, set: Object.fromEntries(set), samples: true };
    const values = await collectValues(graph, request, { ...context, now: () => now });
    const concrete = {
      ...graph,
      layers: graph.layers.map((layer) => ({ ...layer, manifest: { ...layer.manifest, abstract: false } })),
    };
    return runWithLoads(() => compose(concrete, values));
  };
  const before = await outputOf(first.graph, second.graph);
  const after = await outputOf(second.graph, first.graph);

  const paths = [...new Set([...before.files.keys(), ...after.files.keys()])].sort();
  const files = await runWithLoads(() =>
    gather(paths, (path): DiffReport["files"] => {
      const [old, fresh] = [before, after].map((side) => (side.files.has(path) ? storedForm(side, path) : undefined));
      const patch = filePatch(path, old, fresh);
      const layer = (after.files.get(path) ?? before.files.get(path))?.layer;
      return patch ? [{ path, kind: !old ? "A" : fresh ? "M" : "D", layer, patch }] : [];
    }),
  );
  return { files: files.flat() };
}
