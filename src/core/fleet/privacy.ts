import type { Preset } from "../config/preset-store.js";
import { describeProblem, type Problem } from "../errors.js";
import { MANAGED_FILE } from "../paths.js";
import type { FileChange } from "../update/report.js";
import type { DesiredState } from "./desired-state.js";
import type { SatelliteReport } from "./report.js";

// A public policy repo has public logs, summaries and comments. These keep a private satellite's content out of them.

export const PRIVATE_PATH = "(a private path)";

const WITHHELD: Problem = {
  message: "It cannot be composed. The cause is left out, since it may quote this private repo.",
  hint: "Run `stagefreight governance reconcile --dry-run` on your own machine to see it.",
};

/** Keeps only a path that stands in a layer as it is. Any other may be the repo's choice, or hold its answers. */
export function publicPath(path: string, { composition }: DesiredState): string {
  const sources = composition.files.get(path)?.contributions ?? [];
  return path === MANAGED_FILE || sources.some(({ source }) => source.startsWith(path)) ? path : PRIVATE_PATH;
}

export function withTemplatePaths(files: readonly FileChange[], desired: DesiredState): FileChange[] {
  return files.map(({ path, change, layer }) => ({ path: publicPath(path, desired), change, layer }));
}

const isFrom = (location: string, { file, via = [] }: Problem) =>
  [file, ...via].some((name) => name?.startsWith(`${location}/`));

/** A preset for which the cache stands in, without the address that the repo's own files chose. */
export function withoutOwnSource(preset: Preset, location: string): Preset {
  if (!preset.failure || !isFrom(location, preset.failure)) return preset;
  return { ...preset, failure: { message: `A source that ${location} names could not be read.`, hint: WITHHELD.hint } };
}

/** `isOutage` says that the row's failure lay in the network. It is shown, unless the repo's own files chose the address. */
export function withoutContent<Row extends SatelliteReport>(row: Row, isOutage: boolean): Row {
  const reach = row.reach && { ...row.reach, diffs: [], config: "" };
  const failure = row.problems &&
    (!isOutage || row.problems.some((each) => isFrom(row.at, each))) && {
      problems: [WITHHELD],
      error: describeProblem(WITHHELD),
    };
  return { ...row, reach, ...failure, hidden: true };
}
