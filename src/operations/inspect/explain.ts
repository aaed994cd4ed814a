import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { pathsMeant } from "../../adapters/disk/paths.js";
import { ReconcileError } from "../../core/errors.js";
import { fileOriginOf, layerRows, pathsOf, traceOf } from "../../core/layers/inspect/explain.js";
import type { ExplainReport } from "../../core/layers/report.js";
import { runWithLoads } from "../../core/need.js";
import { suggest } from "../../core/suggest.js";
import type { Context } from "../context.js";
import { type InspectOptions, openInspected } from "./open-inspected.js";

interface ExplainOptions extends InspectOptions {
  /** A file or directory of the output. Default: all of it. One file gets its patches and keys too. */
  file?: string;
}

/** Which layers touched each file of a template, a destination or a satellite's clone. */
export async function explain(options: ExplainOptions, context: Context): Promise<ExplainReport> {
  // `explain <file>` is short for `explain . <file>`.
  const named = statSync(resolve(context.cwd, options.dir ?? "."), { throwIfNoEntry: false });
  if (named?.isFile() && options.file === undefined)
    return explain({ ...options, dir: ".", file: options.dir }, context);

  const { file = ".", dir = "." } = options;
  const root = resolve(context.cwd, dir);
  const spellings = pathsMeant(file, root, context.cwd);
  const isAsked = (path: string) => spellings.includes(path);
  const inspected = await openInspected(options, context, isAsked);
  const composition = await inspected.compose();
  const layers = layerRows(inspected.graph);
  const paths = pathsOf(composition);
  for (const spelling of spellings) {
    if (paths.includes(spelling))
      return { layers, files: { [spelling]: await runWithLoads(() => traceOf(composition, spelling)) } };
    const below = paths.filter((path) => spelling === "." || path.startsWith(`${spelling}/`));
    if (below.length > 0 || spelling === ".") {
      return { layers, files: Object.fromEntries(below.map((path) => [path, fileOriginOf(composition, path)])) };
    }
  }
  const own = spellings.find(
    (path) => inspected.isDestination && !path.startsWith("../") && existsSync(resolve(root, path)),
  );
  if (own !== undefined) return { layers, files: { [own]: fileOriginOf(composition, own) } };
  const hint = paths.length > 0 ? suggest(file, paths) : undefined;
  throw new ReconcileError("usage", { message: `No layer gives "${file}".`, hint });
}
