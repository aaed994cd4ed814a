import { ReconcileError } from "../../errors.js";
import { remember } from "../../memo.js";
import { gather } from "../../need.js";
import type { OnError } from "../../on-error.js";
import type { GraphLayer } from "../graph/graph.js";
import type { Values } from "../variables/variables.js";
import { rulesOf } from "./rules.js";
import { isPlainFile, type LayerStep, type SwitchedOff } from "./steps.js";

/** A step, with its origin and the variables that it read. */
export interface SourcedStep {
  layer: GraphLayer;
  /** The path in the layer. */
  source: string;
  /** The same file's name in messages. */
  file: string;
  step: LayerStep;
  reads: readonly string[];
}

/** A layer's file that these values turn off. It has no `path` if its name renders empty. */
export interface SkippedStep extends Pick<SourcedStep, "layer" | "source" | "reads">, Partial<SwitchedOff> {}

/** A `.delete` removes only what is inherited. Other suffixes, and then sidecars, act on the layer's own file too. */
function rankOf(step: LayerStep): number {
  if (isPlainFile(step)) return 1;
  if (step.chosenBy === "sidecar") return 3;
  return step.operation.strategy === "delete" ? 0 : 2;
}

/** The steps of a layer's files for these values, in the order in which they apply. */
export function renderLayer(
  layer: GraphLayer,
  { scope, secrets }: Pick<Values, "scope" | "secrets">,
  onError: OnError,
) {
  const skipped: SkippedStep[] = [];
  const plain = new Map<string, string>();
  const steps: SourcedStep[] = [];
  gather(rulesOf(layer).sources, (sourceFile) => {
    const { path: source } = sourceFile;
    const { file } = sourceFile.at;
    const { result: step, reads } = sourceFile.stepFor(scope);
    if (step instanceof ReconcileError) return onError(step, reads, sourceFile.fixedPath);
    if (!step || "by" in step) return void skipped.push({ layer, source, reads, ...step });
    const secret = step.pathReads.find((name) => secrets.has(name));
    if (secret !== undefined) {
      const hint = "File names are saved in the state. Use another variable.";
      return onError(new ReconcileError("unsafe", { file, message: `The name uses the secret "${secret}".`, hint }));
    }
    const twin = isPlainFile(step) ? remember(plain, step.path, () => source) : source;
    if (twin !== source) {
      const message = `"${twin}" in the same layer gives "${step.path}" too.`;
      return onError(new ReconcileError("layer", { file, message, hint: "Keep one of them." }), reads, step.path);
    }
    steps.push({ layer, source, file, step, reads });
  });
  return { steps: steps.sort((a, b) => rankOf(a.step) - rankOf(b.step)), skipped };
}

const DELETE_BY_GLOB = {
  pathReads: [],
  operation: { strategy: "delete", at: {} },
  chosenBy: "glob",
  rendered: false,
} as const;

/** The deletions of inherited files by a tombstone on their directory, or by a `delete` glob. */
export function wideTombstones(
  layer: GraphLayer,
  steps: readonly SourcedStep[],
  inherited: Iterable<string>,
): SourcedStep[] {
  const { globs } = rulesOf(layer);
  const tombstones = new Map(
    steps.filter(({ step }) => step.operation.strategy === "delete").map((each) => [each.step.path, each]),
  );
  if (tombstones.size === 0 && !globs.some(({ strategy }) => strategy === "delete")) return [];
  return [...inherited].flatMap((path): SourcedStep[] => {
    if (tombstones.has(path)) return [];
    for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
      const tombstone = tombstones.get(path.slice(0, end));
      if (tombstone) return [{ ...tombstone, step: { ...tombstone.step, path } }];
    }
    if (globs.find(({ matches }) => matches(path))?.strategy !== "delete") return [];
    return [{ layer, source: "", file: "", reads: [], step: { ...DELETE_BY_GLOB, path } }];
  });
}
