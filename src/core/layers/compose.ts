import { positionOf } from "../data/node.js";
import { ReconcileError } from "../errors.js";
import { remember } from "../memo.js";
import { gather } from "../need.js";
import type { Entry } from "../tree.js";
import { pathMatcher } from "./files.js";
import type { Graph, GraphLayer } from "./graph.js";
import { outputChecker } from "./output-paths.js";
import { type ChosenBy, rulesOf, type Step } from "./steps.js";
import { applyOperation, isText, type Operation, type Strategy } from "./strategies.js";
import { type OnError, raise, tolerate } from "./tolerance.js";
import type { Given, Values } from "./variables.js";

/** What one file of one layer did to an output path. */
export interface Contribution {
  layer: GraphLayer;
  /** Its path in the layer, suffixes included. Empty for a `delete` glob, which needs no file. */
  source: string;
  /** `create` is a plain file with nothing below it. `merge` is a sidecar's RFC 7386 or 6902 patch. */
  strategy: Strategy | "create";
  chosenBy: ChosenBy;
  rendered: boolean;
  /** The file after this step. Absent after a tombstone. */
  entry: Entry | undefined;
}

export interface OutputFile {
  entry: Entry;
  /** The label of the highest layer that had a hand in it. */
  layer: string;
  /** Lowest first, those that a later one replaced or deleted included. */
  contributions: readonly Contribution[];
  /** It was rendered from a secret, so it must be neither stored nor committed. */
  holdsSecret: boolean;
}

/** What a template wants a repo to hold. */
export interface Composition {
  files: ReadonlyMap<string, OutputFile>;
  /** Paths whose last contribution is a tombstone. */
  deleted: ReadonlyMap<string, readonly Contribution[]>;
  /** Files that are written if absent and then belong to the repo. False if a layer as high or higher enforces it. */
  isOnce(path: string): boolean;
  /** Globs and `file#/pointer`s that always take the template's version. */
  enforce: readonly string[];
  /** The answers to save: what someone gave, with no secret, and `now` if a template asked for it. */
  answers: Given;
  /** The values that it was made from, and the same layers composed from others, with any file at fault left out. */
  values: Values;
  withValues(values: Values): Composition;
}

interface PlacedStep {
  layer: GraphLayer;
  source: string;
  file: string;
  step: Step;
  reads: readonly string[];
}

/**
 * Renders each layer, then merges it onto those below. Equal inputs give the same `Entry` objects.
 * `onError` is for commands that only look: a step at fault is left out, and an abstract leaf is composed too.
 */
export function compose(graph: Graph, values: Values, onError?: OnError): Composition {
  if (!onError) checkConcrete(graph);
  const report = onError ?? raise;
  const stepsByPath = new Map<string, PlacedStep[]>();
  const rendered = gather(graph.layers, (layer) => renderLayer(layer, values, report));
  for (const { steps, inheritedToDelete } of rendered) {
    for (const placed of [...inheritedToDelete(stepsByPath), ...steps]) {
      remember(stepsByPath, placed.step.path, () => []).push(placed);
    }
  }

  const files = new Map<string, OutputFile>();
  const deleted = new Map<string, Contribution[]>();
  const checkOutput = outputChecker();
  gather(stepsByPath, ([path, steps]) => {
    const { contributions, reads, file } = foldSteps(path, steps, report);
    const last = contributions.at(-1);
    if (last?.entry) {
      const { entry, layer } = last;
      const holdsSecret = reads.some((name) => values.secrets.has(name));
      tolerate(report, () => checkOutput(path, entry, file));
      files.set(path, { entry, layer: layer.place.label, contributions, holdsSecret });
    } else if (contributions.some(({ entry }) => entry)) deleted.set(path, contributions);
  });
  const withValues = (other: Values) => compose(graph, other, () => {});
  return { files, deleted, ...ownership(graph), answers: values.answers(), values, withValues };
}

export function checkConcrete({ layers }: Graph): void {
  const leaf = layers.find(({ role }) => role === "self");
  if (!leaf?.manifest.abstract) return;
  const hint = 'Compile a layer that names it under "parents" or "mixins".';
  const message = "The layer is abstract, so it cannot be compiled by itself.";
  throw new ReconcileError("layer", { ...positionOf(leaf.node, "abstract"), message, hint });
}

/** Within a layer, a plain file comes first, so that a suffix or sidecar beside it can act on it. */
const RANK: Record<ChosenBy, number> = { default: 0, glob: 0, suffix: 1, sidecar: 2 };

function renderLayer(layer: GraphLayer, { scope, secrets }: Values, onError: OnError) {
  const { sources, globs } = rulesOf(layer);
  const plain = new Map<string, string>();
  const steps: PlacedStep[] = [];
  gather(sources, ({ path: source, file, stepFor }) => {
    const { result: step, reads } = stepFor(scope);
    if (step instanceof ReconcileError) return onError(step, reads);
    if (!step) return;
    const secret = step.pathReads.find((name) => secrets.has(name));
    if (secret !== undefined) {
      const hint = "File names are saved in the state. Use another variable.";
      return onError(new ReconcileError("unsafe", { file, message: `The name uses the secret "${secret}".`, hint }));
    }
    const twin = RANK[step.chosenBy] === 0 ? remember(plain, step.path, () => source) : source;
    if (twin !== source) {
      const message = `"${twin}" in the same layer gives "${step.path}" too.`;
      return onError(new ReconcileError("layer", { file, message, hint: "Keep one of them." }), reads);
    }
    steps.push({ layer, source, file, step, reads });
  });
  steps.sort((a, b) => RANK[a.step.chosenBy] - RANK[b.step.chosenBy]);

  /** A tombstone on a directory, and a `delete` glob, reach inherited files that the layer does not name one by one. */
  const inheritedToDelete = (inherited: ReadonlyMap<string, unknown>): PlacedStep[] => {
    const tombstones = new Map(
      steps.filter(({ step }) => step.operation.strategy === "delete").map((each) => [each.step.path, each]),
    );
    if (tombstones.size === 0 && !globs.some(({ strategy }) => strategy === "delete")) return [];
    return [...inherited.keys()].flatMap((path): PlacedStep[] => {
      if (tombstones.has(path)) return [];
      for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
        const tombstone = tombstones.get(path.slice(0, end));
        if (tombstone) return [{ ...tombstone, step: { ...tombstone.step, path } }];
      }
      if (globs.find(({ matches }) => matches(path))?.strategy !== "delete") return [];
      const operation = { strategy: "delete", at: {} } as const;
      return [
        {
          layer,
          source: "",
          file: "",
          reads: [],
          step: { path, pathReads: [], operation, chosenBy: "glob", rendered: false },
        },
      ];
    });
  };
  return { steps, inheritedToDelete };
}

const merged = new WeakMap<Operation, WeakMap<object, Entry | undefined>>();
const NOTHING = {};

function foldSteps(path: string, steps: readonly PlacedStep[], onError: OnError) {
  const contributions: Contribution[] = [];
  let entry: Entry | undefined;
  let file = "";
  let reads: readonly string[] = [];
  for (const placed of steps) {
    const { chosenBy, rendered } = placed.step;
    const lower = entry && { entry, file };
    const operation = fitted(placed.step, entry);
    const isWhole = operation.strategy === "replace" || operation.strategy === "delete";
    const allReads = isWhole || !lower ? placed.reads : [...reads, ...placed.reads];
    const isNew = !lower && RANK[chosenBy] === 0 && !["patch", "delete"].includes(operation.strategy);
    const apply = () => applyOperation(operation, path, lower);
    const applyOnce = () =>
      remember(
        remember(merged, operation, () => new WeakMap()),
        lower?.entry ?? NOTHING,
        apply,
      );
    const result = tolerate(onError, () => ({ entry: isNew ? apply() : applyOnce() }), allReads);
    if (!result) continue;
    [entry, file, reads] = [result.entry, placed.file, allReads];
    const strategy = isNew ? "create" : operation.strategy;
    contributions.push({ layer: placed.layer, source: placed.source, strategy, chosenBy, rendered, entry });
  }
  return { contributions, reads, file };
}

/** A name such as `a.json` implies a merge only if both sides are text. */
function fitted({ operation, chosenBy }: Step, lower: Entry | undefined): Operation {
  if (!lower || chosenBy !== "default" || operation.strategy === "replace" || !("content" in operation))
    return operation;
  const { content, at } = operation;
  return gather([lower, content], isText).includes(false) ? { strategy: "replace", content, at } : operation;
}

function ownership({ layers }: Graph): Pick<Composition, "isOnce" | "enforce"> {
  const globsOf = ({ manifest, mount }: GraphLayer, key: "once" | "enforce") =>
    (manifest[key] ?? []).map((glob) => (mount === undefined ? glob : `${mount}/${glob}`));
  const rules = layers
    .filter(({ manifest }) => manifest.once || manifest.enforce)
    .map((layer) => ({
      isOnce: pathMatcher(globsOf(layer, "once")),
      isEnforced: pathMatcher(globsOf(layer, "enforce")),
    }));
  return {
    isOnce: (path) => rules.findLast((rule) => rule.isOnce(path) || rule.isEnforced(path))?.isEnforced(path) === false,
    enforce: layers.flatMap((layer) => globsOf(layer, "enforce")),
  };
}
