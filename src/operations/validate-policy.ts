import { resolve } from "node:path";
import { repoPlace } from "../adapters/disk/place.js";
import { entriesOf, nodeAt } from "../core/data/node.js";
import { attempt, type Problem, ReconcileError } from "../core/errors.js";
import { readCatalog, type Satellite } from "../core/fleet/catalog.js";
import { graphOf } from "../core/fleet/graph.js";
import { wantedOf } from "../core/fleet/plan.js";
import { type Policy, readPolicy } from "../core/fleet/policy.js";
import { type Findings, lint } from "../core/layers/lint.js";
import { gather, settle } from "../core/need.js";
import { overlay } from "../core/tree.js";
import { Sources } from "./sources.js";
import { trustFor } from "./trusted.js";
import type { Check } from "./validate.js";

/** Composes each catalog entry as if its repo were empty. No satellite is fetched. */
export const checkPolicy: Check = async (dir, { frozen, cacheDir }, found, context) => {
  const root = repoPlace(resolve(context.cwd, dir));
  const { git, open } = trustFor(resolve(context.cwd, dir), context, cacheDir);
  const sources = new Sources(root, git, context, { frozen, prune: true });
  const policy = await settle(() => readPolicy(root, sources.open, { open }));
  const results = await settle(() => gather(readCatalog(policy), (each) => checkEntry(policy, each, context.now())));
  for (const { errors, warnings } of results) {
    found.errors.push(...errors);
    found.warnings.push(...warnings);
  }
  return sources;
};

function checkEntry(policy: Policy, satellite: Satellite, now: Date): Findings {
  const graph = attempt(() => graphOf(policy, satellite));
  if (graph instanceof ReconcileError) return { errors: [...graph.problems], warnings: [] };
  const fixed = new Map(
    [satellite.stack.node, satellite.node].flatMap((node) => [...entriesOf(nodeAt(node, "values"))]),
  );
  const wanted = attempt(() => wantedOf(policy, satellite, overlay(new Map()), () => now.toISOString().slice(0, 10)));
  const builtins = wanted instanceof ReconcileError ? {} : { facts: wanted.facts.scope() };
  const { errors, warnings, unset } = lint(graph, { fixed, builtins, now, samples: true });
  // This adds faults in the entry's config. A missing value is none, since the repo may have saved an answer.
  if (wanted instanceof ReconcileError && wanted.code !== "variable") errors.push(...wanted.problems);
  for (const name of unset) {
    const hint = 'Give it under "values". A repo that has not saved an answer for it will fail.';
    warnings.push({ ...graph.variables.get(name)?.at, message: `"${name}" has no value.`, hint });
  }

  const forEntry = (problem: Problem) => ({
    ...problem,
    via: [`${satellite.stack.id}.${satellite.id}`, ...(problem.via ?? [])],
  });
  return { errors: errors.map(forEntry), warnings: warnings.map(forEntry) };
}
