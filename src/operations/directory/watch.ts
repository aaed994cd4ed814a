import { dirname, resolve } from "node:path";
import { isDirectory } from "../../adapters/disk/paths.js";
import { Watcher } from "../../adapters/disk/watcher.js";
import { ReconcileError } from "../../core/errors.js";
import type { Graph } from "../../core/layers/graph/graph.js";
import { remember } from "../../core/memo.js";
import type { UpdateReport } from "../../core/update/report.js";
import type { Context } from "../context.js";
import { openDestination } from "./destination.js";
import { type UpdateParams, updateDestination } from "./update.js";

export interface WatchOptions extends Omit<UpdateParams, "to" | "dryRun"> {
  source: string;
  /** Ends the watch. */
  signal?: AbortSignal;
}

/**
 * Updates a directory now, and again whenever a local layer or an answers file changes. It yields each run that changes
 * something or has a new outcome. A run that fails writes nothing, and is yielded as its error.
 */
export async function* watch(options: WatchOptions, context: Context): AsyncGenerator<UpdateReport | ReconcileError> {
  const leaf = resolve(context.cwd, options.source);
  if (!isDirectory(leaf)) {
    const message = `There is no directory "${options.source}" to watch.`;
    throw new ReconcileError("usage", { message, hint: "Name a template on this machine." });
  }
  const watcher = new Watcher(resolve(context.cwd, options.dest), context.warn, options.signal);
  const remembering = rememberingSecrets(context);
  let told: string | undefined;
  try {
    await watcher.add([leaf, ...(options.answers ?? []).map((file) => resolve(context.cwd, file))]);
    do {
      const { result, directories } = await runOnce(options, remembering);
      await watcher.add(directories);
      const isError = result instanceof ReconcileError;
      const outcome = isError ? result.message : JSON.stringify(result.conflicts);
      if (outcome !== told || (!isError && result.changed)) yield result;
      told = outcome;
    } while (await watcher.changed());
  } finally {
    await watcher.close();
  }
}

async function runOnce(options: WatchOptions, context: Context) {
  const directories: string[] = [];
  try {
    const onGraph = ({ layers }: Graph) => directories.push(...layers.flatMap(({ dir }) => dir.directory ?? []));
    const destination = await openDestination(options.dest, { ...options, willWrite: true, onGraph }, context);
    return { result: await updateDestination(destination, options, context), directories };
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    // A layer with a broken manifest is in no graph, but must be watched for its repair.
    const broken = error.problems.flatMap(({ file }) =>
      file && directories.length === 0 ? dirname(resolve(context.cwd, file)) : [],
    );
    return { result: error, directories: [...directories, ...broken.filter(isDirectory)] };
  }
}

/** Secrets are not saved, and nobody wants to type one again at each change. */
function rememberingSecrets(context: Context): Context {
  const { ask } = context;
  const secrets = new Map<string, Promise<string>>();
  let previous: string | undefined;
  if (!ask) return context;
  return {
    ...context,
    warn(problem) {
      // An answer that was refused has to be asked for again.
      if (previous !== undefined) secrets.delete(previous);
      context.warn(problem);
    },
    ask(question) {
      previous = question.message;
      return question.secret ? remember(secrets, question.message, () => ask(question)) : ask(question);
    },
  };
}
