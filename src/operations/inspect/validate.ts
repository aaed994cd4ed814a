import { type Problem, ReconcileError } from "../../core/errors.js";
import { fileIn } from "../../core/layer-directory.js";
import { distinct } from "../../core/layers/inspect/inspect.js";
import { type Findings, lint } from "../../core/layers/inspect/lint.js";
import { runWithLoads } from "../../core/need.js";
import { PIN_FILE } from "../../core/paths.js";
import { entryAt } from "../../core/tree.js";
import { openConflicts } from "../../core/update/conflicts.js";
import { baselineProblems } from "../../core/update/state/state.js";
import { driftProblem } from "../../report/drift.js";
import type { Sources } from "../access/layer-sources.js";
import type { Context } from "../context.js";
import { readInputs } from "../template/collect-values.js";
import { ignoredAround, ignoredLayerFiles } from "../template/ignored-files.js";
import { openTemplate } from "../template/open-template.js";
import { directoryKind, type InspectOptions } from "./open-inspected.js";

export interface ValidateReport {
  ok: boolean;
  kind: "template" | "policy" | "destination";
  /** Faults in what was written. Each stops a build. */
  problems: Problem[];
  /** A destination's files whose conflict nobody has resolved. */
  conflicts: string[];
  /** Refs whose upstream has moved or could not be asked. Each has a warning. */
  drifted: string[];
  warnings: Problem[];
}

/** Every problem of a template, of each stack of a policy repo, or of a destination. It writes and asks nothing. */
export async function validate(options: InspectOptions, context: Context): Promise<ValidateReport> {
  const found: Findings = { errors: [], warnings: [] };
  const collecting = { ...context, warn: (problem: Problem) => void found.warnings.push(problem) };
  const { dir = "." } = options;
  const conflicts: string[] = [];
  const drifted: string[] = [];
  let kind: ValidateReport["kind"] = "policy";
  try {
    kind = directoryKind(dir, context);
    if (kind === "destination") {
      const { openLinked } = await import("../directory/directory.js");
      const { state, repo } = await openLinked(dir, collecting);
      conflicts.push(...openConflicts(state, repo).map(({ path }) => path));
      found.errors.push(...baselineProblems(repo, state));
    }
    const check = kind === "policy" ? (await import("./validate-policy.js")).checkPolicy : CHECKS[kind];
    const sources = await check(dir, options, found, collecting);
    await checkPins(sources, found);
    // A frozen run judges what is committed, so that nothing upstream can fail it.
    if (!options.frozen) drifted.push(...(await checkDrift(sources, found)));
  } catch (error) {
    if (!(error instanceof ReconcileError && error.isBadInput)) throw error;
    found.errors.push(...error.problems);
  }
  const problems = distinct(found.errors);
  const ok = problems.length === 0 && conflicts.length === 0 && drifted.length === 0;
  return { ok, kind, problems, conflicts, drifted, warnings: distinct(found.warnings) };
}

/** Adds to `found`, and gives the sources whose pins are then checked. */
export type Check = (dir: string, options: InspectOptions, found: Findings, context: Context) => Promise<Sources>;

const CHECKS: Record<"template" | "destination", Check> = {
  async template(dir, options, found, context) {
    const onError = ({ problems }: ReconcileError) => void found.errors.push(...problems);
    const { frozen, cacheDir } = options;
    const { graph, sources } = await openTemplate(dir, { frozen, cacheDir, onError, reviewed: true }, context);
    const inputs = await readInputs(graph, { ...options, samples: true }, context);
    const { errors, warnings } = await runWithLoads(() => lint(graph, inputs));
    found.errors.push(...errors);
    const { directory } = sources.root;
    const ignored = directory === undefined ? [] : await ignoredAround(directory, context);
    found.warnings.push(...warnings, ...ignoredLayerFiles(graph.layers, ignored));
    return sources;
  },
  async destination(dir, options, _, context) {
    const { openDestination } = await import("../directory/destination.js");
    return (await openDestination(dir, { ...options, samples: true }, context)).sources;
  },
};

async function checkPins(sources: Sources, { errors, warnings }: Findings): Promise<void> {
  const changes = await runWithLoads(() => sources.changes);
  // With no lock at all, the first build writes one.
  const hasLock = await runWithLoads(() => entryAt(sources.root.tree, PIN_FILE));
  // A layer that failed to open may be the one that uses a pin.
  const isComplete = errors.length === 0;
  for (const { ref, change } of changes) {
    const problem = { file: fileIn(sources.root, PIN_FILE), hint: "Run `stagefreight lock`, and commit the result." };
    if (change !== "removed") (hasLock ? errors : warnings).push({ ...problem, message: `${ref} is not pinned.` });
    else if (isComplete) warnings.push({ ...problem, message: `No layer uses the pin of ${ref}.` });
  }
}

async function checkDrift(sources: Sources, { warnings }: Findings): Promise<string[]> {
  const file = fileIn(sources.root, PIN_FILE);
  const drifted = (await sources.drift()).filter(({ status }) => status !== "unchanged");
  warnings.push(...drifted.map((row) => ({ file, ...driftProblem(row) })));
  return drifted.map(({ ref }) => ref);
}
