import { ReconcileError } from "../../core/errors.js";
import type { Context } from "../../operations/context.js";
import { type WatchOptions, watch } from "../../operations/directory/watch.js";
import { styled } from "../../report/text.js";
import type { View } from "../../report/view.js";
import { updateView } from "../../report/views/update.js";
import { print, printErrors, printJson } from "./terminal.js";

/** Prints each run as it ends, as text or as one line of JSON, until the person stops it. */
export async function watchInTerminal(options: WatchOptions, asJson: boolean, context: Context): Promise<View> {
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  let runs = 0;
  for await (const result of watch({ ...options, signal: stop.signal }, context)) {
    const failed = result instanceof ReconcileError;
    if (failed) printErrors(result.problems);
    if (asJson) printJson(failed ? { problems: result.problems } : result, 0);
    else if (!failed) print(process.stdout, updateView(result).text());
    if (runs++ === 0) print(process.stderr, [styled("dim", `Watching ${options.source}. Press Ctrl+C to stop.`)]);
  }
  return { json: "stopped", text: () => [] };
}
