import type { Edge, Graph, GraphLayer } from "../../core/layers/graph/graph.js";
import { fileOriginOf, layerRows, pathsOf } from "../../core/layers/inspect/explain.js";
import type { FileOrigin, LayerRow } from "../../core/layers/report.js";
import { declarationOf } from "../../core/layers/variables/declaration.js";
import type { Values } from "../../core/layers/variables/variables.js";
import type { Context } from "../context.js";
import { type InspectOptions, openInspected } from "./open-inspected.js";

export interface GraphReport {
  layers: LayerRow[];
  /** Between the layers' positions. */
  edges: Array<{ from: number; to: number; kind: Edge["kind"] }>;
}

export interface PlanReport extends GraphReport {
  variables: Array<{
    name: string;
    type?: string;
    state: "set" | "secret" | "skipped" | "no value";
    value?: unknown;
    detect?: string;
  }>;
  files: Record<string, FileOrigin>;
}

/** The order of a template's layers, and how each file resolves. It writes nothing and asks nothing. */
export async function planTemplate(options: InspectOptions, context: Context): Promise<PlanReport> {
  const { graph, compose } = await openInspected(options, context);
  const composition = await compose();
  return {
    ...describeGraph(graph),
    variables: variableRows(graph, composition.values),
    files: Object.fromEntries(pathsOf(composition).map((path) => [path, fileOriginOf(composition, path)])),
  };
}

/** The layers alone, which can be drawn while their files are still at fault. */
export async function planGraph(options: InspectOptions, context: Context): Promise<GraphReport> {
  return describeGraph((await openInspected(options, context)).graph);
}

function describeGraph(graph: Graph): GraphReport {
  const position = (layer: GraphLayer) => graph.layers.indexOf(layer) + 1;
  const edges = graph.edges.map(({ from, to, kind }) => ({ from: position(from), to: position(to), kind }));
  return { layers: layerRows(graph), edges };
}

function variableRows({ variables }: Graph, { scope, secrets, sampled }: Values): PlanReport["variables"] {
  return [...variables].map(([name, node]) => {
    const { type, detect: rule } = declarationOf(node);
    const detect = rule && "files" in rule ? [rule.files, rule.pointer].filter(Boolean).join("#") : undefined;
    if (sampled.has(name)) return { name, type, detect, state: "no value" };
    if (secrets.has(name)) return { name, type, detect, state: "secret" };
    return { name, type, detect, state: scope[name] === undefined ? "skipped" : "set", value: scope[name] };
  });
}
