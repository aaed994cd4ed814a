import { isDeepStrictEqual } from "node:util";
import type { Graph } from "../core/layers/graph/graph.js";
import { declarationOf } from "../core/layers/variables/declaration.js";
import type { Values as Resolved } from "../core/layers/variables/variables.js";
import type { ValueParams } from "../operations/template/collect-values.js";
import type { ValueOptions, Values } from "./types.js";

/** For each result of `resolveValues`: the values that came from defaults or were computed. */
const workedOut = new WeakMap<Values, Values>();
/** The latest result for each graph, by which a copy such as `{ ...values }` is recognised. */
const latest = new WeakMap<Graph, Values>();

export function requestOf({ answers, set, prompt }: ValueOptions): ValueParams {
  if (typeof answers === "string") return { answers: [answers], set, prompt };
  return Array.isArray(answers) ? { answers, set, prompt } : { set: { ...answers, ...set }, prompt };
}

export function plainValues({ scope, secrets, unsetSecrets, answers }: Resolved, graph: Graph): Values {
  const { variables } = graph;
  const explicit = answers();
  // Reading `now` would record it as an answer.
  const names = Object.keys(scope).filter((name) => name !== "now" || explicit.has(name) || variables.has(name));
  const entries = names.map((name) => [name, scope[name]] as const).filter(([, value]) => value !== undefined);
  const isExplicit = (name: string) => {
    const node = variables.get(name);
    return (
      explicit.has(name) || (secrets.has(name) && node && declarationOf(node).isSecret && !unsetSecrets.includes(name))
    );
  };
  const values = Object.fromEntries(entries);
  workedOut.set(values, structuredClone(Object.fromEntries(entries.filter(([name]) => !isExplicit(name)))));
  latest.set(graph, values);
  return values;
}

/**
 * The values that the caller chose. A default that was passed on would be saved as an answer, and never change again.
 *
 * If `resolveValues` returned `{ name: "api", node: 22 }` with `node` from its default, then passing that object, or a
 * copy, gives `{ name: "api" }`. Passing `{ ...values, node: 24 }` keeps both.
 */
export function explicitValues(values: Values = {}, graph: Graph): Values {
  const last = latest.get(graph) ?? {};
  const isCopy = Object.keys(last).every((name) => name in values);
  const defaults = workedOut.get(values) ?? (isCopy ? workedOut.get(last) : undefined) ?? {};
  const isExplicit = ([name, value]: [string, unknown]) => {
    const node = graph.variables.get(name);
    return !(node && declarationOf(node).isComputed) && !isDeepStrictEqual(defaults[name], value);
  };
  return Object.fromEntries(Object.entries(values).filter(isExplicit));
}
