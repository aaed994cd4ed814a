import { ReconcileError } from "../../core/errors.js";
import { UnnamedRepos } from "../../core/fleet/unnamed.js";
import type { Context } from "../context.js";
import type { SelectOptions } from "../options.js";

/**
 * Runs a fleet command so that its warnings, progress and errors name no repo in `unnamed`, which discovery fills.
 * The command conceals its own report. With `--only` outside CI nothing is concealed: only the user sees the output.
 */
export async function concealed<Report>(
  { only }: SelectOptions,
  outer: Context,
  command: (context: Context, unnamed: UnnamedRepos | undefined) => Promise<Report>,
): Promise<Report> {
  if (!outer.job && only?.length) return command(outer, undefined);
  const unnamed = new UnnamedRepos();
  const context: Context = {
    ...outer,
    warn: (problem) => outer.warn(unnamed.conceal(problem)),
    progress: (done, total, what) => outer.progress(done, total, unnamed.conceal(what)),
  };
  const report = await command(context, unnamed).catch((error: unknown) => {
    if (!(error instanceof ReconcileError) || unnamed.size === 0) throw error;
    // The hint for a mistaken `--only` suggests names.
    const problems = error.problems.map((each) => (error.code === "usage" ? { ...each, hint: undefined } : each));
    throw new ReconcileError(error.code, unnamed.conceal(problems));
  });
  if (!outer.job && unnamed.size > 0) {
    const message = "The policy is public, so the private repos that it finds go unnamed.";
    outer.warn({ message, hint: "Add --only '*' to see them on your own machine." });
  }
  return report;
}
