import { groupBy } from "../../collections.js";
import { positionOf } from "../../data/node.js";
import { attempt, ReconcileError } from "../../errors.js";
import { pathMatcher } from "../../glob.js";
import { memoize, remember } from "../../memo.js";
import { gather } from "../../need.js";
import { type OnError, raise, tolerate } from "../../on-error.js";
import type { Entry } from "../../tree.js";
import type { Graph, GraphLayer } from "../graph/graph.js";
import { type Selector, selector } from "../graph/selector.js";
import { memoiseByReads, resultOf } from "../render/memoise-by-reads.js";
import type { ChosenBy } from "../report.js";
import { asText } from "../variables/declaration.js";
import type { NamedValues, Values } from "../variables/variables.js";
import { type FileBlocks, withBlocks } from "./block-steps.js";
import { outputChecker } from "./output-paths.js";
import { renderLayer, type SkippedStep, type SourcedStep, wideTombstones } from "./render-layer.js";
import { withRulesOf } from "./rules.js";
import { isPlainFile, type LayerStep } from "./steps.js";
import { applyOperation, type Inherited, isText, type Operation, type Strategy } from "./strategies.js";

/** What one file of one layer did to an output path. */
export interface Contribution {
  layer: GraphLayer;
  /** Its path in the layer, suffixes included. Empty for a `delete` glob, which needs no file. */
  source: string;
  /** `create` is a plain file with nothing below it. `merge` is a sidecar's RFC 7386 or 6902 patch. */
  strategy: Strategy | "create";
  operation: Operation;
  chosenBy: ChosenBy;
  rendered: boolean;
  /** The variables that went into it. */
  reads: readonly string[];
  /** The source's rendered content: a file, an addition or a diff. */
  content?: Entry;
  /** The file after this step. Absent after a tombstone. */
  entry: Entry | undefined;
}

export interface OutputFile {
  entry: Entry;
  /** The label of the highest layer that contributed to it. */
  layer: string;
  /** Lowest first, those that a later one replaced or deleted included. */
  contributions: readonly Contribution[];
  /** It was rendered from a secret, so it must be neither stored nor committed. */
  holdsSecret: boolean;
  blocks?: FileBlocks;
}

/** Whether a step discards the result of the steps below it. */
export function startsAfresh({ strategy }: Contribution): boolean {
  return strategy === "create" || strategy === "replace" || strategy === "delete";
}

/** The last step that supplied a whole file, and those after it. */
export function sinceLastWhole(contributions: readonly Contribution[]): Contribution[] {
  const start = contributions.findLastIndex(({ strategy }) => strategy === "create" || strategy === "replace");
  return contributions.slice(Math.max(start, 0));
}

/** The layers whose content is in a file, lowest first. A change to it may have come from any of them. */
export function producersOf({ contributions }: OutputFile): GraphLayer[] {
  if (contributions.length === 1) return contributions.map(({ layer }) => layer);
  return [...new Set(sinceLastWhole(contributions).map(({ layer }) => layer))];
}

/** The labels of `producersOf`. */
export function layersOf(file: OutputFile): string[] {
  return [...new Set(producersOf(file).map(({ dir }) => dir.label))];
}

const groupByPath = memoize((skipped: Composition["skipped"]) => groupBy(skipped, (step) => step.path));

/** The files of layers that would act on `path`, but for a `when`. */
export function skippedAt({ skipped }: Composition, path: string): readonly SkippedStep[] {
  return groupByPath(skipped).get(path) ?? [];
}

/** A template's output for one set of values, with the rules for applying it to a repo. */
export interface Composition {
  files: ReadonlyMap<string, OutputFile>;
  /** Paths whose last contribution is a tombstone. */
  deleted: ReadonlyMap<string, readonly Contribution[]>;
  skipped: readonly SkippedStep[];
  /** Whether the file is create-once, and then the repo's. False if the same or a higher layer enforces it. */
  isOnce(path: string): boolean;
  /** Globs and `file#/pointer`s that always take the template's version. */
  enforce: readonly string[];
  /** Globs and `file#/pointer`s to delete once in each repo. */
  remove: readonly string[];
  /** What each layer's `prefer` names, lowest first. */
  prefer: ReadonlyArray<Record<"repo" | "template", Selector>>;
  /** The answers to save: the given values that are not secret, and `now` if a template read it. */
  answers: NamedValues;
  values: Values;
  /** Composes the same layers with other values, and leaves out any file that fails. */
  withValues(values: Values): Composition;
}

/**
 * Renders each layer, then merges it onto those below. Equal inputs give the same `Entry` objects. `onError` is for
 * read-only commands: a faulty step is left out, and an abstract leaf is composed too.
 *
 *   base/ci.yml         node: 20, lint: on     create       node: 20, lint: on
 *   leaf/ci.yml.tmpl    node: {{ node }}       deep-merge   node: 22, lint: on
 *   leaf/ci.yml.append  # end                  append       node: 22, lint: on, # end
 */
export function compose(graph: Graph, values: Values, onError?: OnError): Composition {
  if (!onError) checkConcrete(graph);
  const isPlain = !onError && values.secrets.size === 0;
  const output = isPlain
    ? resultOf(sharedOutput(graph)(values.scope))
    : outputOf(graph, values, withoutSecrets(values, onError ?? raise));
  return { ...output, answers: values.answers(), values, withValues: (other) => compose(graph, other, () => {}) };
}

/** Satellites that agree on all that a template reads share its whole output. */
const sharedOutput = memoize((graph: Graph) =>
  memoiseByReads((scope) => outputOf(graph, { scope, secrets: new Set() }, raise)),
);

function outputOf(graph: Graph, values: Pick<Values, "scope" | "secrets">, report: OnError) {
  const stepsByPath = new Map<string, SourcedStep[]>();
  const rendered = gather(graph.layers, (layer) => renderLayer(layer, values, report));
  for (const [index, layer] of graph.layers.entries()) {
    const steps = rendered[index]?.steps ?? [];
    for (const each of wideTombstones(layer, steps, stepsByPath.keys()).concat(steps)) {
      remember(stepsByPath, each.step.path, () => []).push(each);
    }
  }

  const files = new Map<string, OutputFile>();
  const deleted = new Map<string, readonly Contribution[]>();
  const checkOutput = outputChecker();
  const rules = ownership(graph);
  gather(stepsByPath.values(), (steps) => {
    const { path } = (steps[0] as SourcedStep).step;
    const { contributions, reads, result } = foldSteps(path, steps, report);
    const last = contributions.at(-1);
    if (result && last) {
      const { entry, file } = result;
      const holdsSecret = reads.some((name) => values.secrets.has(name));
      tolerate(report, () => checkOutput(path, entry, file));
      const output = { entry, layer: last.layer.dir.label, contributions, holdsSecret };
      const hasBlocks = contributions.some(({ strategy }) => strategy === "block");
      const live = () =>
        contributions.slice(Math.max(contributions.findLastIndex(startsAfresh), 0)).filter(({ entry }) => entry);
      files.set(path, hasBlocks ? withBlocks(path, output, live(), rules.isOnce(path)) : output);
    } else if (contributions.some(({ entry }) => entry)) deleted.set(path, contributions);
  });
  const skipped = rendered.flatMap((each) => each.skipped);
  // The blocks of a create-once file are still updated.
  const isOnce = (path: string) => rules.isOnce(path) && !files.get(path)?.blocks;
  return { files, deleted, skipped, ...rules, isOnce };
}

export function checkConcrete({ layers }: Graph): void {
  const leaf = layers.find(({ role }) => role === "self");
  if (!leaf?.manifest.abstract) return;
  const hint = 'Compile a layer that names it under "parents" or "mixins".';
  const message = "The layer is abstract, so it cannot be compiled by itself.";
  throw new ReconcileError("layer", { ...positionOf(leaf.node, "abstract"), message, hint });
}

/** Masks secrets in errors, since a message may quote rendered text. */
function withoutSecrets({ scope, secrets }: Values, onError: OnError): OnError {
  const hide = (text: string) => [...secrets].reduce((rest, name) => rest.replaceAll(asText(scope[name]), "***"), text);
  return (error, reads, path) => {
    if (!reads?.some((name) => secrets.has(name))) return onError(error, reads, path);
    const problems = error.problems.map((each) => ({
      ...each,
      message: hide(each.message),
      hint: each.hint && hide(each.hint),
    }));
    onError(new ReconcileError(error.code, problems), reads, path);
  };
}

function foldSteps(path: string, steps: readonly SourcedStep[], onError: OnError) {
  const contributions: Contribution[] = [];
  let lower: Inherited | undefined;
  let reads: readonly string[] = [];
  let creator: GraphLayer | undefined;
  for (const { layer, source, file, step: written, reads: own } of steps) {
    if (!lower) creator = layer;
    const step = lower && creator ? withRulesOf(creator, written) : written;
    const operation = operationOver(step, lower?.entry);
    const isWhole = !lower || operation.strategy === "replace" || operation.strategy === "delete";
    const allReads = isWhole ? own : [...reads, ...own];
    const content = "content" in operation ? operation.content : undefined;
    const isNew = !lower && isPlainFile(step) && content !== undefined && operation.strategy !== "patch";
    const entry = isNew ? content : attempt(() => applyOnce(operation, path, lower));
    if (entry instanceof ReconcileError) {
      // A syntax error depends only on the variables of the side that has it.
      const isSyntax = operation.strategy === "deep-merge";
      onError(entry, !isSyntax ? allReads : entry.problems[0]?.file === file ? own : reads, path);
      continue;
    }
    lower = entry && { entry, file };
    reads = allReads;
    const { chosenBy, rendered } = step;
    const strategy = isNew ? "create" : operation.strategy;
    contributions.push({ layer, source, strategy, operation, chosenBy, rendered, reads: own, content, entry });
  }
  return { contributions, reads, result: lower };
}

const resultsOf = memoize((_: Operation) => new WeakMap<object, Entry | undefined>());

/** Caches the result for as long as both of its inputs live. */
function applyOnce(operation: Operation, path: string, lower: Inherited | undefined): Entry | undefined {
  return remember(resultsOf(operation), lower?.entry ?? operation, () => applyOperation(operation, path, lower));
}

/** A name such as `a.json` implies a merge only if both sides are text. */
function operationOver({ operation, chosenBy }: LayerStep, lower: Entry | undefined): Operation {
  if (!lower || chosenBy !== "default" || operation.strategy === "replace" || !("content" in operation))
    return operation;
  const { content, at } = operation;
  return gather([lower, content], isText).includes(false) ? { strategy: "replace", content, at } : operation;
}

function ownership({ layers }: Graph): Pick<Composition, "isOnce" | "enforce" | "remove" | "prefer"> {
  const mounted = ({ mount }: GraphLayer, globs: readonly string[] = []) =>
    globs.map((glob) => (mount === undefined ? glob : glob.replace(/^!?/, (not) => `${not}${mount}/`)));
  const globsOf = (layer: GraphLayer, key: "once" | "enforce" | "remove") => mounted(layer, layer.manifest[key]);
  const rules = layers
    .filter(({ manifest }) => manifest.once || manifest.enforce)
    .map((layer) => ({
      isOnce: pathMatcher(globsOf(layer, "once")),
      isEnforced: pathMatcher(globsOf(layer, "enforce")),
    }));
  return {
    isOnce: (path) =>
      rules.length > 0 &&
      rules.findLast((rule) => rule.isOnce(path) || rule.isEnforced(path))?.isEnforced(path) === false,
    enforce: layers.flatMap((layer) => globsOf(layer, "enforce")),
    remove: layers.flatMap((layer) => globsOf(layer, "remove")),
    prefer: layers.flatMap((layer) => {
      const { prefer } = layer.manifest;
      return prefer
        ? { repo: selector(mounted(layer, prefer.repo)), template: selector(mounted(layer, prefer.template)) }
        : [];
    }),
  };
}
