import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { ReconcileError } from "../../core/errors.js";
import { fileOriginOf, layerRows, pathsOf, traceOf } from "../../core/layers/inspect/explain.js";
import type { ExplainReport } from "../../core/layers/report.js";
import { runWithLoads } from "../../core/need.js";
import { suggest } from "../../core/suggest.js";
import type { Context } from "../context.js";
import { pathsMeant } from "../directory/paths-meant.js";
import { type InspectOptions, openInspected } from "./subject.js";

export interface ExplainOptions extends InspectOptions {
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
  const subject = await openInspected(options, context, isAsked);
  const composition = await subject.compose();
  const layers = layerRows(subject.graph);
  const paths = pathsOf(composition);
  for (const wanted of spellings) {
    if (paths.includes(wanted))
      return { layers, files: { [wanted]: await runWithLoads(() => traceOf(composition, wanted)) } };
    const below = paths.filter((path) => wanted === "." || path.startsWith(`${wanted}/`));
    if (below.length > 0 || wanted === ".") {
      return { layers, files: Object.fromEntries(below.map((path) => [path, fileOriginOf(composition, path)])) };
    }
  }
  const own = spellings.find(
    (path) => subject.isDestination && !path.startsWith("../") && existsSync(resolve(root, path)),
  );
  if (own !== undefined) return { layers, files: { [own]: fileOriginOf(composition, own) } };
  const hint = paths.length > 0 ? suggest(file, paths) : undefined;
  throw new ReconcileError("usage", { message: `No layer gives "${file}".`, hint });
}
