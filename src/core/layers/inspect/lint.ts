import { attempt, catchProblems, type Problem, ReconcileError } from "../../errors.js";
import { pathMatcher } from "../../glob.js";
import { fileIn } from "../../layer-directory.js";
import { memoize } from "../../memo.js";
import { formatOf } from "../../merge/document/format.js";
import { keyValues } from "../../merge/layering/take-keys.js";
import { gather } from "../../need.js";
import type { Entry } from "../../tree.js";
import type { Composition } from "../compose/compose.js";
import { rulesOf } from "../compose/rules.js";
import { isText } from "../compose/strategies.js";
import type { Graph } from "../graph/graph.js";
import { undefinedVariable } from "../render/liquid.js";
import type { ValueInputs } from "../variables/variables.js";
import { inspect } from "./inspect.js";
import { checkFact, idleConditions, usesInSettings } from "./lint-conditions.js";

export interface Findings {
  /** Each of these stops a build. */
  errors: Problem[];
  warnings: Problem[];
}

/** Every fault of a template with these values, and those in branches that these values do not take. */
export function lint(graph: Graph, inputs: ValueInputs): Findings & { composition: Composition } {
  const { composition, errors, doubts } = inspect(graph, inputs);
  const { values } = composition;
  const warnings = [...doubts];
  const isReported = (problem: Problem) =>
    errors.some(({ file, line }) => file === problem.file && line === problem.line);

  const sources = graph.layers.flatMap((layer) => rulesOf(layer).sources);
  const inFiles = gather(sources, (source) => attempt(() => source.uses()));
  const allUses = [...inFiles, ...gather(graph.layers, usesInSettings)].flatMap((uses) =>
    uses instanceof ReconcileError ? [] : uses,
  );
  for (const found of graph.variables.has("facts") ? [] : gather(allUses, (use) => checkFact(use, values))) {
    if (found && !isReported(found.problem)) (found.isError ? errors : warnings).push(found.problem);
  }
  warnings.push(...graph.layers.flatMap(idleConditions));
  for (const uses of inFiles) {
    if (uses instanceof ReconcileError) errors.push(...uses.problems);
    else {
      const unknown = uses.filter(({ name }) => !Object.hasOwn(values.scope, name));
      errors.push(...unknown.map(({ name, at }) => ({ ...at, ...undefinedVariable(name, values.scope) })));
    }
  }

  // A build never parses a file that it does not merge, so only this checks its syntax.
  const verbatim = new Map(graph.layers.map((layer) => [layer, pathMatcher(layer.manifest.verbatim)]));
  const unparsed = gather(composition.files, ([path, { entry, contributions, holdsSecret }]) => {
    const last = contributions.at(-1);
    if (!last || holdsSecret || last.layer.role === "mount" || verbatim.get(last.layer)?.(last.source)) return [];
    if (last.strategy === "deep-merge" || last.strategy === "merge" || (last.rendered && values.sampled.size > 0))
      return [];
    const hint = 'If that is intended, list the file under "verbatim".';
    const file = fileIn(last.layer.dir, last.source);
    return syntaxFaults(entry, path).map(({ line, message }) => ({
      file,
      line,
      message: `"${path}" does not parse. ${message}`,
      hint,
    }));
  });
  warnings.push(...unparsed.flat());

  return { errors, warnings: warnings.filter((warning) => !isReported(warning)), composition };
}

const syntaxFaults = memoize((entry: Entry, path: string): readonly Problem[] => {
  const format = formatOf(path);
  if (!format || !isText(entry)) return [];
  return catchProblems(() => keyValues({ text: entry.bytes.toString(), file: path }, format));
});
