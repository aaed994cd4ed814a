import type { Problem } from "../../errors.js";
import { remember } from "../../memo.js";
import { type Composition, compose } from "../compose/compose.js";
import type { Graph } from "../graph/graph.js";
import { resolveValues, type ValueInputs } from "../variables/variables.js";

/** A composition made in spite of faults and missing values. */
interface Inspection {
  composition: Composition;
  errors: Problem[];
  /** Faults that a placeholder may have caused, and that real values may not have. */
  doubts: Problem[];
}

/** Whether to leave the problems of this output path out of the result. */
type Spares = (path: string, problems: readonly Problem[]) => boolean;

export function inspect(graph: Graph, inputs: ValueInputs, spares?: Spares): Inspection {
  const errors: Problem[] = [];
  const doubts: Problem[] = [];
  const values = resolveValues(graph, inputs, ({ problems }) => errors.push(...problems));
  const composition = compose(graph, values, ({ code, problems }, reads = [], path) => {
    if (path !== undefined && spares?.(path, problems)) return;
    const names = [...new Set(reads)].filter((name) => values.sampled.has(name));
    const isCertain = names.length === 0 || code === "variable" || code === "unsafe";
    const hint = `This was tried with a sample for ${names.join(", ")}. Give real values to be sure.`;
    if (isCertain) errors.push(...problems);
    else doubts.push(...problems.map((problem) => ({ ...problem, hint })));
  });
  return { composition, errors, doubts };
}

export function distinct(problems: readonly Problem[]): Problem[] {
  const first = new Map<string, Problem>();
  for (const each of problems) remember(first, `${each.file}:${each.line}:${each.message}`, () => each);
  return [...first.values()];
}
