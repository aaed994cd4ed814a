import { type DataNode, entriesOf, isNull, toPlain } from "../data/node.js";
import { ReconcileError } from "../errors.js";
import { remember } from "../memo.js";
import { gather } from "../need.js";
import type { Graph } from "./graph.js";
import { compileTemplate, type Scope } from "./render.js";

/** Values that someone gave, by variable name. */
export type Given = ReadonlyMap<string, DataNode>;

/** Works out every variable: a given value, else its default. `builtins` are names such as `facts`. */
export function resolveScope(graph: Graph, given: Given, builtins: Scope = {}): Scope {
  const scope: Scope = Object.defineProperties({}, Object.getOwnPropertyDescriptors(builtins));
  const values = new Map<string, unknown>();
  const trail: string[] = [];

  const evaluate = (name: string): unknown => {
    const declared = graph.variables.get(name);
    const declaration = entriesOf(declared);
    const fallback = declaration.get("default");
    const type = declaration.get("type");
    const typeName = type ? toPlain(type) : undefined;
    const value = given.get(name);
    if (value && !isNull(value)) return coerce(name, value, typeName);
    if (!fallback || isNull(fallback)) {
      const hint = `Give one with --set ${name}=VALUE or under "values", or declare a default.`;
      throw new ReconcileError("variable", { ...declared?.at, message: `"${name}" has no value.`, hint });
    }
    if (fallback.kind !== "scalar" || typeof fallback.value !== "string") return coerce(name, fallback, typeName);
    if (trail.includes(name)) {
      const message = `Variables form a cycle: ${[...trail, name].join(" → ")}.`;
      throw new ReconcileError("variable", { ...fallback.at, message, hint: "Give one of them a plain default." });
    }
    trail.push(name);
    try {
      const text = compileTemplate(fallback.text, fallback.at)(scope);
      return coerce(name, { ...fallback, value: text, text }, typeName);
    } finally {
      trail.pop();
    }
  };

  const names = new Set([...graph.variables.keys(), ...given.keys()]);
  for (const name of names) {
    const get = () => remember(values, name, () => evaluate(name));
    Object.defineProperty(scope, name, { enumerable: true, configurable: true, get });
  }
  gather(names, (name) => scope[name]);
  return scope;
}

function coerce(name: string, node: DataNode, type: unknown): unknown {
  if (node.kind !== "scalar") return toPlain(node);
  if (type === "string" || type === "path") return node.text;
  if (type === "number" && node.text.trim() !== "" && Number.isFinite(Number(node.text))) return Number(node.text);
  if (type === "boolean" && /^(true|false)$/i.test(node.text)) return node.text.toLowerCase() === "true";
  if (type !== "number" && type !== "boolean") return String(node.value) === node.text ? node.value : node.text;
  const hint = type === "number" ? "Give a number." : "Give true or false.";
  throw new ReconcileError("variable", { ...node.at, message: `"${name}" cannot be "${node.text}".`, hint });
}
