import { createHash } from "node:crypto";
import { CONFIG_FILE, type Config, MANAGED_FILE } from "../config/load.js";
import { entriesOf, nodeAt } from "../data/node.js";
import type { FirstCommitDate } from "../facts/project.js";
import type { Facts } from "../facts/registry.js";
import { matcher } from "../glob.js";
import { type Composition, compose } from "../layers/compose.js";
import { resolveValues } from "../layers/variables.js";
import { type Entry, entryAt, type Tree, type Writes } from "../tree.js";
import { outputId } from "../update/current.js";
import { planUpdate, type UpdatePlan } from "../update/plan.js";
import { readAnswers, readLock, readState } from "../update/state.js";
import type { Satellite } from "./catalog.js";
import { governSatellite } from "./governed.js";
import { graphOf } from "./graph.js";
import type { Policy } from "./policy.js";

/** All that the policy wants of one satellite. It depends on few of the satellite's files. */
export interface Wanted {
  /** Identifies the change, whatever its title, commit or policy revision. */
  id: string;
  config: Config;
  facts: Facts;
  composition: Composition;
  output: string;
  managed: Entry;
  cacheWrites(): Writes;
}

export function wantedOf(policy: Policy, satellite: Satellite, repo: Tree, firstCommitDate: FirstCommitDate): Wanted {
  const { config, facts, managed: file, cacheWrites } = governSatellite(policy, satellite, repo, firstCommitDate);
  const values = [satellite.stack.node, satellite.node].flatMap((node) => [...entriesOf(nodeAt(node, "values"))]);
  const graph = graphOf(policy, satellite);
  const composition = compose(
    graph,
    resolveValues(graph, { saved: readAnswers(repo), fixed: new Map(values), builtins: { facts: facts.scope() } }),
  );
  const output = outputId(composition, matcher(satellite.settings.exclude));
  const id = createHash("sha256").update(`${output} ${file.id}`).digest("hex").slice(0, 32);
  return { id, config, facts, composition, output, managed: file, cacheWrites };
}

/** Whether the repo already has all that is wanted. Reads only its lock and the id of its managed file. */
export function isCurrent(wanted: Wanted, repo: Tree): boolean {
  const lock = readLock(repo);
  if (lock?.output !== wanted.output || lock.conflicts.length > 0) return false;
  return entryAt(repo, MANAGED_FILE)?.id === wanted.managed.id;
}

export function planSatellite(policy: Policy, satellite: Satellite, wanted: Wanted, repo: Tree, revision?: string) {
  const state = readState(repo);
  const plan: UpdatePlan = planUpdate({
    repo,
    state,
    wanted: wanted.composition,
    source: {
      kind: "policy",
      url: policy.url,
      ref: policy.ref,
      revision,
      stack: satellite.stack.id,
      entry: satellite.id,
    },
    lineage: graphOf(policy, satellite)
      .layers.slice(0, -1)
      .map((layer) => layer.place.label),
    answers: state?.answers ?? new Map(),
    isExcluded: satellite.stack.settings.template ? matcher(satellite.settings.exclude) : () => true,
    adopt: satellite.settings.adopt ?? satellite.stack.settings.adopt,
  });
  for (const [path, entry] of [[MANAGED_FILE, wanted.managed] as const, ...wanted.cacheWrites()]) {
    const present = entryAt(repo, path);
    if (present?.id === entry?.id) continue;
    plan.writes.set(path, entry);
    if (path === MANAGED_FILE) plan.files.push({ path, change: present ? "updated" : "added", layer: CONFIG_FILE });
  }
  return plan;
}
