import { resolve } from "node:path";
import { repoPlace } from "../../adapters/disk/place.js";
import { attempt, type Problem, ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { graphOf } from "../../core/fleet/graph.js";
import { type Policy, readPolicy } from "../../core/fleet/policy.js";
import { prepare } from "../../core/fleet/wanted.js";
import { type Findings, lint } from "../../core/layers/lint.js";
import { gather, settle } from "../../core/need.js";
import { entryOf, overlay } from "../../core/tree.js";
import { Sources } from "../sources/sources.js";
import { reviewOf } from "../trust/review.js";
import { trustFor } from "../trust/trust.js";
import type { Check } from "./validate.js";

/** Stands in for every satellite, so that project facts have values whichever builder reads them. */
const SAMPLE_REPO = overlay(
  new Map([
    ["go.mod", entryOf("module example.com/sample\n")],
    ["Cargo.toml", entryOf('[package]\nname = "sample"\n')],
    ["package.json", entryOf('{ "name": "sample", "license": "MIT" }\n')],
    ["pyproject.toml", entryOf('[project]\nname = "sample"\n')],
  ]),
);

/** Composes each catalog entry for a sample repo. No satellite is fetched. */
export const checkPolicy: Check = async (dir, { frozen, cacheDir }, found, context) => {
  const directory = resolve(context.cwd, dir);
  const root = repoPlace(directory);
  const { git, open, askBranch } = trustFor(directory, context, cacheDir);
  const sources = new Sources(root, git, context, { frozen, prune: true, ...reviewOf(directory, context) });
  const reading = { open, askBranch, defaultBranch: context.job?.defaultBranch };
  const policy = await settle(() => readPolicy(root, sources.open, reading));
  const results = await settle(() => gather(policy.satellites, (each) => checkEntry(policy, each, context.now())));
  for (const { errors, warnings } of results) {
    found.errors.push(...errors);
    found.warnings.push(...warnings);
  }
  return sources;
};

function checkEntry(policy: Policy, satellite: Satellite, now: Date): Findings {
  const faults: Problem[] = [];
  const sound = attempt(() => graphOf(policy, satellite));
  const onError = ({ problems }: ReconcileError) => void faults.push(...problems);
  const graph = sound instanceof ReconcileError ? attempt(() => graphOf(policy, satellite, onError)) : sound;
  if (graph instanceof ReconcileError) return { errors: [...faults, ...graph.problems], warnings: [] };
  const today = () => now.toISOString().slice(0, 10);
  const prepared = attempt(() => prepare({ policy, satellite, revision: undefined }, SAMPLE_REPO, today));
  const inputs = prepared instanceof ReconcileError ? {} : prepared.inputs;
  const { errors, warnings, unset } = lint(graph, { ...inputs, now, samples: true });
  if (prepared instanceof ReconcileError && faults.length === 0) errors.push(...prepared.problems);
  for (const name of unset) {
    const hint = 'Give it under "values". A repo that has not saved an answer for it will fail.';
    warnings.push({ ...graph.variables.get(name)?.at, message: `"${name}" has no value.`, hint });
  }

  const forEntry = (problem: Problem) => ({
    ...problem,
    via: [`${satellite.stack.id}.${satellite.id}`, ...(problem.via ?? [])],
  });
  return { errors: [...faults, ...errors.map(forEntry)], warnings: warnings.map(forEntry) };
}
