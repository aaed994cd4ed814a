import { resolve } from "node:path";
import { isDirectory, realPath } from "../../adapters/disk/paths.js";
import { ReconcileError } from "../../core/errors.js";
import type { Assignment } from "../../core/fleet/desired-state.js";
import { type Composition, compose } from "../../core/layers/compose/compose.js";
import { type Graph, hasManifest } from "../../core/layers/graph/graph.js";
import { type Declaration, declarationOf } from "../../core/layers/variables/declaration.js";
import type { Values } from "../../core/layers/variables/variables.js";
import { runWithLoads } from "../../core/need.js";
import type { OnError } from "../../core/on-error.js";
import { parseRef, refKey } from "../../core/pins/ref.js";
import { type AdoptSettings, planFromOrigin } from "../../core/update/adopt-from.js";
import { detectorFor } from "../../core/update/detect.js";
import type { UpdatePlan } from "../../core/update/plan.js";
import { damaged, LOCK_FILE, type StateSource } from "../../core/update/state/state-files.js";
import type { Sources } from "../access/layer-sources.js";
import { type Context, mayHoldChange } from "../context.js";
import type { PinOptions } from "../options.js";
import { collectValues, type ValueParams } from "../template/collect-values.js";
import { openTemplate } from "../template/open-template.js";
import { type Directory, notLinked, openDirectory } from "./directory.js";

export interface DestinationOptions extends ValueParams, PinOptions {
  /** The template. Default: the one that the state records. */
  source?: string;
  /** Another branch, tag, commit or range of the recorded git or npm ref. */
  to?: string;
  /** Open the commit that the state records, where an update would follow the ref. */
  recorded?: boolean;
  /** The caller will write, so an interrupted run is recovered first. */
  willWrite?: boolean;
  /** Use a placeholder for each missing value, such as a secret. For read-only commands. */
  samples?: boolean;
  /** For read-only commands: called for each faulty file, which is then left out. */
  onError?: OnError;
  /** Called with the layers as soon as they are known, even if they then fail to compose. */
  onGraph?(graph: Graph): void;
}

/** A directory, with its template's current output. */
export interface Destination extends Directory {
  graph: Graph;
  sources: Sources;
  values: Values;
  composition: Composition;
  /** What an update would record. */
  source: StateSource;
  isExcluded(path: string): boolean;
  /** In a satellite: its policy and its entry. */
  governance?: Assignment;
  /** May throw a `Need`. */
  plan(settings?: AdoptSettings): UpdatePlan;
}

export async function openDestination(
  dest: string,
  options: DestinationOptions,
  context: Context,
): Promise<Destination> {
  const found = await openDirectory(dest, options, context);
  const { directory, state } = found;
  if (options.source === undefined && (!state || state.source.kind === "policy")) {
    const governed = await (await import("./satellite.js")).openGoverned(found, options, context);
    if (governed) return governed;
  }
  const { frozen, cacheDir, updateRefs, noLock } = options;
  const { ref, ...revisions } = locateTemplate(dest, found, options);
  const untrusted = options.source === undefined && mayHoldChange(context.job);
  const template = await openTemplate(
    ref,
    { untrusted, frozen, cacheDir, updateRefs, noLock, exclude: directory, ...revisions },
    context,
  );
  const { graph, sources } = template;
  if (!graph.layers.every(hasManifest)) {
    const { approveTemplate, checkRecordedTemplate } = await import("./recorded-source.js");
    if (options.source === undefined) await checkRecordedTemplate(graph, dest, directory, context);
    else if (options.willWrite) approveTemplate(graph, context);
  }
  options.onGraph?.(graph);
  const optional = optionalQuestions(graph);
  const unasked = optional.filter((name) => state?.defaulted?.includes(name));
  const values = await collectValues(
    graph,
    { ...options, saved: state?.answers, unasked, detector: detectorFor(found) },
    context,
  );
  const composition = await runWithLoads(() => compose(graph, values, options.onError));
  const source = template.sourceFor(options.source === undefined ? realPath(directory) : directory);
  const lineage = graph.layers.map(({ dir }) => dir.label);
  const { answers } = composition;
  const defaulted = optional.filter((name) => !answers.has(name) && (values.scope[name] ?? undefined) !== undefined);
  const update = { ...found, composition, source, lineage, answers, defaulted };
  const plan = ({ adopt, onConflict, origin }: AdoptSettings = {}) =>
    planFromOrigin({ ...update, adopt, onConflict }, () => origin);
  return { ...found, graph, sources, values, composition, source, isExcluded: () => false, plan };
}

/** Variables that have both a question and a default. Secrets are not saved, so they are asked for each time. */
function optionalQuestions({ variables }: Graph): string[] {
  const isOptional = ({ prompt, default: fallback, detect, isSecret }: Declaration) =>
    prompt && (fallback || detect) && !isSecret;
  return [...variables].flatMap(([name, node]) => (isOptional(declarationOf(node)) ? name : [])).sort();
}

function locateTemplate(dest: string, { directory, state }: Directory, options: DestinationOptions) {
  if (options.source !== undefined) return { ref: options.source };
  if (!state) throw notLinked(dest, directory);
  const { source } = state;
  if (source.kind === "ref") {
    const ref = parseRef(source.ref, { file: LOCK_FILE });
    if (ref.kind === "local") throw damaged(LOCK_FILE, `"${source.ref}" is not a git or npm ref.`);
    if (options.to !== undefined) return { ref: refKey({ ...ref, requested: options.to }) };
    return { ref: source.ref, [options.recorded ? "revision" : "since"]: source.revision };
  }
  const relink = `run \`stagefreight compile <template> ${dest}\`, which merges as an update does`;
  if (source.kind === "policy") {
    const message = `${dest} follows a policy repo, but its config has no "governance.source".`;
    throw new ReconcileError("state", { file: LOCK_FILE, message, hint: "Restore .stagefreight/managed.yml." });
  }
  if (options.to !== undefined) {
    const message = `--to moves a git or npm ref, but the template of ${dest} is the directory ${source.path}.`;
    throw new ReconcileError("usage", { message, hint: `To change the template, ${relink}.` });
  }
  // An older state's path may be relative to a symlink that leads to the directory.
  const ref = [resolve(realPath(directory), source.path), realPath(resolve(directory, source.path))].find(isDirectory);
  if (ref !== undefined) return { ref };
  const message = `The template was at ${source.path}, as seen from ${dest}, and is not there now.`;
  throw new ReconcileError("state", { file: LOCK_FILE, message, hint: `Put it back, or ${relink}.` });
}
