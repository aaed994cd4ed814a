import { resolve as resolvePath } from "node:path";
import { writePinFile } from "../adapters/disk/pin-file.js";
import { toPlain } from "../core/data/node.js";
import { ReconcileError } from "../core/errors.js";
import { compose } from "../core/layers/compose/compose.js";
import { fileOriginOf, layerRows } from "../core/layers/inspect/explain.js";
import type { ExplainReport } from "../core/layers/report.js";
import { gather, runWithLoads } from "../core/need.js";
import type { Drift, Lock } from "../core/pins/lock.js";
import { entryAt } from "../core/tree.js";
import { detectorFor } from "../core/update/detect.js";
import { blocksLike } from "../core/update/files/block-parts.js";
import { repoEntry, sameContent } from "../core/update/files/checkout.js";
import { pathInRepo } from "../core/update/files/tracked-files.js";
import type { ResolveReport, UpdateReport } from "../core/update/report.js";
import { openDestination } from "../operations/directory/destination.js";
import { openDirectory, openLinked } from "../operations/directory/directory.js";
import { resolveConflicts as resolveInDirectory } from "../operations/directory/resolve.js";
import { updateDestination, updateDirectory } from "../operations/directory/update.js";
import { explain as explainDirectory } from "../operations/inspect/explain.js";
import { collectValues } from "../operations/template/collect-values.js";
import { openTemplate, type Template } from "../operations/template/open-template.js";
import { contextOf } from "./host.js";
import type * as Api from "./types.js";
import { explicitValues, plainValues, requestOf } from "./values.js";

const resolved = new WeakMap<Api.Graph, { source: string; options: Api.ResolveOptions; template: Template }>();

/** The arguments that `graph` was resolved with. Callers reopen its layers, so they see later changes on disk. */
function recall(graph: Api.Graph, host: Api.HostOptions = {}) {
  const known = resolved.get(graph);
  if (!known) {
    throw new ReconcileError("usage", { message: "This is not a graph.", hint: "Pass what `await resolve()` gave." });
  }
  const { frozen, cacheDir, updateRefs, noLock } = known.options;
  const context = contextOf(known.options, host);
  return { ...known, options: { frozen, cacheDir, updateRefs, noLock }, context, layers: known.template.graph };
}

export async function resolve(source: string, options: Api.ResolveOptions = {}): Promise<Api.Graph> {
  const context = contextOf(options);
  const template = await openTemplate(source, options, context);
  const { graph, sources } = template;
  const variables = [...graph.variables].map(([name, node]) => [name, toPlain(node)]);
  const result = await runWithLoads(() => ({
    layers: layerRows(graph).map((row, index) => ({ ...row, dir: graph.layers[index]?.dir.directory })),
    variables: Object.fromEntries(variables),
    lock: sources.lock,
    lockDirty: sources.changes.length > 0,
    lockDir: sources.root.directory,
  }));
  resolved.set(result, { source: result.lockDir ?? source, options: { ...options, cwd: context.cwd }, template });
  return result;
}

export async function writeLock(directory: string | undefined, lock: Lock): Promise<void> {
  if (directory !== undefined) return writePinFile(resolvePath(directory), lock);
  const message = "A template that is a git or npm ref has no directory for a lock.";
  throw new ReconcileError("usage", { message, hint: "Lock it in a clone of its own repo." });
}

export async function checkDrift(graph: Api.Graph): Promise<Drift[]> {
  const { source, options, context } = recall(graph);
  return (await openTemplate(source, { ...options, updateRefs: false }, context)).sources.drift();
}

export async function resolveValues(graph: Api.Graph, options: Api.ValueOptions = {}): Promise<Api.Values> {
  const { layers, context } = recall(graph, options);
  return plainValues(await collectValues(layers, requestOf(options), context), layers);
}

export async function compile(graph: Api.Graph, settings: Api.CompileOptions): Promise<Api.CompileResult> {
  const { source, options, layers, context } = recall(graph, settings);
  const opening = { ...options, source, set: explicitValues(settings.values, layers), willWrite: !settings.dryRun };
  const destination = await openDestination(settings.destDir, { ...opening, prompt: false }, context);
  const { files: changes, ...report } = await updateDestination(destination, settings, context);
  const { composition } = destination;
  const files = [...composition.files.keys()].sort().map((path) => {
    const { winner, strategy, patchedFrom } = fileOriginOf(composition, path);
    return [path, { fromLayer: winner, strategy, patchedFrom, owned: composition.isOnce(path) }];
  });
  return { ...report, files: Object.fromEntries(files), changes };
}

export async function explain(
  graph: Api.Graph,
  settings: Api.HostOptions & { values?: Api.Values } = {},
): Promise<ExplainReport> {
  const { source, options, layers, context } = recall(graph, settings);
  return explainDirectory({ ...options, dir: source, set: explicitValues(settings.values, layers) }, context);
}

export async function explainDest(destDir: string, options: Api.SourceOptions = {}): Promise<ExplainReport> {
  const context = contextOf(options);
  await openLinked(destDir, context);
  return explainDirectory({ ...options, dir: destDir }, context);
}

export function update(destDir: string, options: Api.UpdateOptions = {}): Promise<UpdateReport> {
  return updateDirectory({ ...options, answers: undefined, ...requestOf(options), dest: destDir }, contextOf(options));
}

export function resolveConflicts(
  destDir: string,
  options: Api.HostOptions & { side: "keep" | "take"; files?: readonly string[]; dryRun?: boolean },
): Promise<ResolveReport> {
  return resolveInDirectory(destDir, options, contextOf(options));
}

export async function roundTripVerify(destDir: string, graph: Api.Graph, values?: Api.Values): Promise<Api.RoundTrip> {
  const { source, options, context } = recall(graph);
  const found = await openDirectory(destDir, {}, context);
  const { repo, state } = found;
  const { graph: layers } = await openTemplate(source, { ...options, exclude: found.directory }, context);
  const request = {
    saved: state?.answers,
    set: explicitValues(values, layers),
    prompt: false,
    detector: detectorFor(found),
  };
  const scope = await collectValues(layers, request, context);
  return runWithLoads(() => {
    const { files } = compose(layers, scope);
    const paths = [...new Set([...files.keys(), ...(state?.files.keys() ?? [])])].sort();
    const mismatches = gather(paths, (path): Api.RoundTrip["mismatches"] => {
      const [desired, row] = [files.get(path)?.entry, state?.files.get(path)];
      if (!desired) return entryAt(repo, path) ? [{ path, reason: "extra" }] : [];
      const ours = repoEntry(found, row ? pathInRepo(repo, path, row) : path, desired.mode);
      if (!ours) return [{ path, reason: "missing" }];
      const part = files.get(path)?.blocks?.only ? blocksLike(path, desired, ours) : ours;
      return part.mode === desired.mode && sameContent(part, desired) ? [] : [{ path, reason: "differs" }];
    }).flat();
    const composed = new Map(gather(files, ([path, { entry }]) => [path, entry.bytes] as const));
    return { ok: mismatches.length === 0, mismatches, composed };
  });
}
