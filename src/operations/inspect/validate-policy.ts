import { resolve } from "node:path";
import { worktreeDirectory } from "../../adapters/disk/layer-directory.js";
import { checkForgeAddress } from "../../core/config/anchor.js";
import { resolveFile } from "../../core/config/resolve.js";
import { metadataFields } from "../../core/config/schema.js";
import { type DataNode, nodeAt } from "../../core/data/node.js";
import { attempt, catchProblems, orNothing, type Problem, ReconcileError } from "../../core/errors.js";
import type { Facts } from "../../core/facts/registry.js";
import { tokensIn } from "../../core/facts/tokens.js";
import { entriesAndSamples, type Satellite } from "../../core/fleet/catalog/catalog.js";
import { deliveryTexts } from "../../core/fleet/catalog/delivery.js";
import { catalogExclusions } from "../../core/fleet/catalog/exclusions.js";
import { graphOf, originGraphOf } from "../../core/fleet/catalog/graph.js";
import { type Policy, readPolicy } from "../../core/fleet/catalog/policy.js";
import { managedConfig } from "../../core/fleet/config/managed.js";
import { prepareDesiredState, refuseSecrets } from "../../core/fleet/desired-state.js";
import type { Graph } from "../../core/layers/graph/graph.js";
import { type Findings, lint } from "../../core/layers/inspect/lint.js";
import { declarationOf } from "../../core/layers/variables/declaration.js";
import { gather, runWithLoads } from "../../core/need.js";
import { CONFIG_FILE } from "../../core/paths.js";
import { entryOf, overlay, type Tree } from "../../core/tree.js";
import { Sources } from "../access/layer-sources.js";
import { reviewOf } from "../access/review.js";
import { trustFor } from "../access/trust.js";
import { ignoredAround, ignoredLayerFiles, policyLayers } from "../template/ignored-files.js";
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
  const root = worktreeDirectory(directory);
  const { git, open, askBranch } = trustFor(directory, context, cacheDir);
  const sources = new Sources(root, git, context, { frozen, prune: true, ...reviewOf(directory, context) });
  const reading = { open, askBranch, defaultBranch: context.job?.defaultBranch };
  const policy = await runWithLoads(() => readPolicy(root, sources.open, reading));
  const results = await runWithLoads(() =>
    gather(entriesAndSamples(policy), (each) => checkEntry(policy, each, context.now())),
  );
  for (const { errors, warnings } of results) {
    found.errors.push(...errors);
    found.warnings.push(...warnings);
  }
  const layers = await runWithLoads(() => policyLayers(policy));
  found.warnings.push(...ignoredLayerFiles(layers, await ignoredAround(directory, context)));
  return sources;
};

/** Facts that a satellite's own files may give, though the sample repo has none. */
function mayBeOwn(token: string): boolean {
  const [word, field = ""] = token.slice(1, -1).split(/[.:]/);
  return word === "var" || word === "project" || (word === "metadata" && Object.hasOwn(metadataFields, field));
}

/** The `{var:…}` that the managed config uses, and leaves to the repo. */
function undeclaredVars(policy: Policy, satellite: Satellite): string[] {
  const { node } = resolveFile({ node: managedConfig(policy, satellite).node, read: policy.readPreset });
  const used = tokensIn(node).flatMap((token) => /^\{var:(.+)\}$/.exec(token)?.[1] ?? []);
  return used.filter((name) => !nodeAt(node, "vars", name) && !nodeAt(node, "vars", ...name.split(".")));
}

function sampleWithVars(names: readonly string[]): Tree {
  const vars = Object.fromEntries(names.map((name) => [name, "sample"]));
  return overlay(new Map([[CONFIG_FILE, entryOf(JSON.stringify({ vars }))]]), SAMPLE_REPO);
}

function checkDelivery(satellite: Satellite, facts: Facts, { errors, warnings }: Findings): void {
  errors.push(
    ...catchProblems(() => checkForgeAddress(satellite.forge, satellite.anchor.location, satellite.position)),
  );
  for (const text of Object.values(deliveryTexts(satellite))) {
    for (const token of text ? tokensIn(text) : []) {
      (mayBeOwn(token) ? warnings : errors).push(...catchProblems(() => facts.expand(token, text?.at)));
    }
  }
}

/** A detected boolean always has a value, since it is false when nothing is found. */
function isAlwaysDetected({ variables }: Graph, name: string): boolean {
  const { detect, type } = declarationOf(variables.get(name) as DataNode);
  return detect !== undefined && type === "boolean";
}

function checkEntry(policy: Policy, satellite: Satellite, now: Date): Findings {
  const faults: Problem[] = [];
  const sound = attempt(() => graphOf(policy, satellite));
  const onError = ({ problems }: ReconcileError) => void faults.push(...problems);
  const graph = sound instanceof ReconcileError ? attempt(() => graphOf(policy, satellite, onError)) : sound;
  if (graph instanceof ReconcileError) return { errors: [...faults, ...graph.problems], warnings: [] };
  const today = () => now.toISOString().slice(0, 10);
  const prepareFor = (repo: Tree) =>
    attempt(() => prepareDesiredState({ policy, satellite, revision: undefined }, repo, today));
  const plain = prepareFor(SAMPLE_REPO);
  const lacking = plain instanceof ReconcileError ? (orNothing(() => undeclaredVars(policy, satellite)) ?? []) : [];
  const prepared = lacking.length > 0 ? prepareFor(sampleWithVars(lacking)) : plain;
  const inputs = prepared instanceof ReconcileError ? {} : prepared.inputs;
  const { errors, warnings, composition } = lint(graph, { ...inputs, detector: undefined, now, samples: true });
  for (const name of lacking) {
    const hint = 'A repo that does not give it under its own "vars" may fail. Or give it a default in "config.vars".';
    warnings.push({ ...satellite.position, message: `The policy gives {var:${name}} no value.`, hint });
  }
  const { unset } = composition.values;
  errors.push(...catchProblems(() => originGraphOf(policy, satellite)));
  if (!(prepared instanceof ReconcileError))
    checkDelivery(satellite, prepared.satelliteConfig.facts, { errors, warnings });
  else if (faults.length === 0) errors.push(...prepared.problems);
  const secrets = catchProblems(() => refuseSecrets({ composition, isExcluded: catalogExclusions(satellite).file }));
  if (!satellite.settings.leave) {
    // A sample value may have taken a branch of the template that no real repo takes.
    (unset.length > 0 ? warnings : errors).push(...secrets.map((each) => ({ ...satellite.position, ...each })));
  }
  for (const name of unset.filter((each) => !isAlwaysDetected(graph, each))) {
    const hint = 'Give it under "values". A repo that has not saved an answer for it will fail.';
    warnings.push({ ...graph.variables.get(name)?.at, message: `"${name}" has no value.`, hint });
  }

  const forEntry = (problem: Problem) => ({
    ...problem,
    via: [`${satellite.stack.id}.${satellite.id}`, ...(problem.via ?? [])],
  });
  return { errors: [...faults, ...errors.map(forEntry)], warnings: warnings.map(forEntry) };
}
