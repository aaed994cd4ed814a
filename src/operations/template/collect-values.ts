import { resolve } from "node:path";
import { readNamedFile } from "../../adapters/disk/named-file.js";
import { type DataNode, entriesOf, fromPlain, isNull } from "../../core/data/node.js";
import { attempt, type Problem, ReconcileError } from "../../core/errors.js";
import { checkConcrete } from "../../core/layers/compose/compose.js";
import type { Graph } from "../../core/layers/graph/graph.js";
import { namesInUse } from "../../core/layers/inspect/usage.js";
import { parseData } from "../../core/layers/parse.js";
import { fromText } from "../../core/layers/variables/coerce.js";
import { declarationOf } from "../../core/layers/variables/declaration.js";
import {
  computedError,
  type NamedValues,
  nextQuestion,
  resolveValues,
  type ValueInputs,
  type Values,
} from "../../core/layers/variables/variables.js";
import { gather, runWithLoads } from "../../core/need.js";
import { suggest } from "../../core/suggest.js";
import type { Context } from "../context.js";

const ENVIRONMENT_PREFIX = "TREELAY_VAR_";
/** A program's `ask` may give the same bad answer for ever. */
const MAX_TRIES = 10;

/** How a person gives values to one run. Lowest first, they rank: `answers`, prompts, the environment, `set`. */
export interface ValueParams {
  /** JSON or YAML files. A later one wins. */
  answers?: readonly string[];
  /** Text is read as the command line would read it. */
  set?: Readonly<Record<string, unknown>>;
  /** `false` never asks. Otherwise a terminal is asked for each variable that has a `prompt` and no value. */
  prompt?: boolean;
}

type ValueRequest = ValueParams &
  Omit<ValueInputs, "explicit" | "now"> & {
    /** Variables not to ask for. */
    unasked?: readonly string[];
  };

/** Every variable's value, to hand to `compose`. The answers to save are in the `Composition`. */
export async function collectValues(graph: Graph, request: ValueRequest, context: Context): Promise<Values> {
  if (!request.samples) checkConcrete(graph);
  const inputs = await readInputs(graph, request, context);
  if (context.ask && request.prompt !== false && !request.samples)
    await askQuestions(graph, inputs, new Set(request.unasked), context);
  const values = await runWithLoads(() => resolveValues(graph, inputs));
  for (const name of values.secrets) {
    const value = values.scope[name];
    if (typeof value === "string") context.mask(value);
  }
  return values;
}

/** The values from answers files, the environment and `--set`, with no prompts. */
export async function readInputs(graph: Graph, request: ValueRequest, context: Context) {
  const { saved, fixed, builtins, detector, samples, answers = [] } = request;
  const files = gather(answers, (file) => readAnswersFile(file, context.cwd));
  const fromFiles: NamedValues = new Map(
    files.flatMap((node) => [...entriesOf(node)].filter(([, value]) => !isNull(value))),
  );
  const set: NamedValues = new Map(
    Object.entries(request.set ?? {})
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, typeof value === "string" ? fromText(value) : fromPlain(value)]),
  );

  const isDeclared = (name: string) => graph.variables.has(name) || name === "now";
  const undeclared = [...fromFiles.keys(), ...set.keys()].filter((name) => !isDeclared(name));
  const used = await runWithLoads(() => namesInUse(graph, undeclared));
  const isKnown = (name: string) => isDeclared(name) || used.has(name);
  gather(set, ([name, node]) => {
    if (!isKnown(name)) throw new ReconcileError("variable", unknownName(graph, name, node));
    checkSettable(graph, name, node, fixed);
  });

  // One answers file may serve several templates, so a name that this one lacks is left out and is no error.
  const explicit = new Map([...fromFiles].filter(([name]) => isKnown(name)));
  for (const [name, node] of fromFiles) if (!isKnown(name)) context.warn(unknownName(graph, name, node));
  for (const [name, node] of [...fromEnvironment(graph, context), ...set]) explicit.set(name, node);
  return { saved, explicit, fixed, builtins, detector, samples, now: context.now() } satisfies ValueInputs;
}

function readAnswersFile(file: string, cwd: string): DataNode {
  const text = readNamedFile(resolve(cwd, file), file);
  const node = parseData(/\.jsonc?$/i.test(file) ? "json" : "yaml", text, { file }, "variable");
  if (node.kind === "map" || isNull(node)) return node;
  const message = "An answers file must be a map of names to values.";
  throw new ReconcileError("variable", { ...node.at, message, hint: 'Write one "name: value" on each line.' });
}

function unknownName(graph: Graph, name: string, { at }: DataNode): Problem {
  return {
    ...at,
    message: `The template has no variable "${name}".`,
    hint: suggest(name, [...graph.variables.keys()]),
  };
}

/** A `--set` that could have no effect is refused. */
function checkSettable(graph: Graph, name: string, node: DataNode, fixed: NamedValues | undefined): void {
  const declared = graph.variables.get(name);
  if (declared && declarationOf(declared).isComputed) throw computedError(name, node);
  const other = fixed?.get(name);
  if (!other || isNull(other)) return;
  const message = `The catalog gives "${name}", so --set cannot.`;
  throw new ReconcileError("variable", { ...other.at, message, hint: "Change it there." });
}

/** Only declared names are read. Upper case serves too, since Windows and many CI systems force it. */
function fromEnvironment(graph: Graph, { env }: Context): Array<[string, DataNode]> {
  return [...graph.variables.keys()].flatMap((name) => {
    const keys = [name, name.toUpperCase().replace(/\W/g, "_")].map((each) => ENVIRONMENT_PREFIX + each);
    // CI systems pass a variable that nobody set as empty text.
    const key = keys.find((each) => env[each]);
    return key === undefined ? [] : [[name, fromText(env[key] as string, { file: key })]];
  });
}

async function askQuestions(
  graph: Graph,
  inputs: ValueInputs & { explicit: Map<string, DataNode> },
  skipped: Set<string>,
  context: Context,
) {
  let question = await runWithLoads(() => nextQuestion(graph, inputs, skipped));
  let tries = 0;
  while (question && context.ask) {
    const { name, prompt } = question;
    const text = await context.ask(prompt);
    const answer = fromText(text, { file: `answer to ${name}` });
    if (text === "" && prompt.default === undefined) skipped.add(name);
    else inputs.explicit.set(name, answer);

    const next = await runWithLoads(() => attempt(() => nextQuestion(graph, inputs, skipped)));
    if (!(next instanceof ReconcileError)) [question, tries] = [next, 0];
    else if (++tries === MAX_TRIES) throw next;
    else if (next.problems[0]?.file === answer.at.file || (skipped.has(name) && !question.hasDefault)) {
      const problem = { ...(next.problems[0] as Problem), file: undefined };
      context.warn(skipped.has(name) ? { message: "An answer is needed." } : problem);
      skipped.delete(name);
      inputs.explicit.delete(name);
    } else throw next;
  }
}
