import { worktreeDirectory } from "../../adapters/disk/layer-directory.js";
import { draftConfig, readConfigFile } from "../../core/config/load.js";
import { isPolicy } from "../../core/config/resolve.js";
import { governanceSourceIn } from "../../core/config/trusted.js";
import { ReconcileError } from "../../core/errors.js";
import { findSatellite } from "../../core/fleet/catalog/find-satellite.js";
import { addressOf, fetchedPolicy } from "../../core/fleet/config/own-config.js";
import { type Assignment, prepareDesiredState } from "../../core/fleet/desired-state.js";
import { planSatellite, sourceOf } from "../../core/fleet/plan.js";
import { revisionOf } from "../../core/layer-directory.js";
import { runWithLoads } from "../../core/need.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../core/paths.js";
import type { Tree } from "../../core/tree.js";
import { detectorFor } from "../../core/update/detect.js";
import { jobRepoUrl } from "../access/job-checkout.js";
import { Sources } from "../access/layer-sources.js";
import { type Trust, trustFor } from "../access/trust.js";
import { checkoutFacts } from "../config/checkout-facts.js";
import type { Context } from "../context.js";
import { collectValues } from "../template/collect-values.js";
import type { Destination, DestinationOptions } from "./destination.js";
import type { Directory } from "./directory.js";

/** A satellite's entry, read from its policy repo. */
interface Pulled extends Assignment {
  sources: Sources;
}

/** A satellite's two files as written. Its presets may be gone from the policy, and that must not stop an update. */
function writtenConfig(tree: Tree) {
  const [managed, local] = [MANAGED_FILE, CONFIG_FILE].map((file) => {
    const node = readConfigFile(tree, file);
    return node && { node, read: () => undefined };
  });
  return draftConfig({ managed, local }).config;
}

/** Fetches the policy that the repo in `directory` points at, and finds its entry. A policy repo has none. */
export async function pullPolicy(
  directory: string,
  trust: Trust,
  options: { at?: string; frozen?: boolean },
  context: Context,
): Promise<Pulled | undefined> {
  const { tree } = worktreeDirectory(directory);
  const config = await runWithLoads(() => writtenConfig(tree));
  const pointer = governanceSourceIn(config.node);
  if (!pointer || isPolicy(config.node)) return undefined;

  const { open } = trust;
  const governance = await runWithLoads(() => fetchedPolicy(pointer, open, options.at));
  const { job } = context;
  const { origin, topicsOf } = checkoutFacts(directory, context, trust);
  const remoteUrl = () => origin() ?? (job && jobRepoUrl(job));
  const satellite = await runWithLoads(() =>
    findSatellite(governance, addressOf(config, remoteUrl), { tree, topicsOf }),
  );
  if (satellite instanceof ReconcileError) throw satellite;
  const sources = new Sources(governance.root, trust.git, context, { frozen: options.frozen });
  const policy = { ...governance, openRef: sources.open };
  return { policy, satellite, sources, revision: revisionOf(governance.root) };
}

/** A satellite's clone as a destination, with the plan that a fleet run would make for it. */
export async function openGoverned(
  found: Directory,
  options: DestinationOptions,
  context: Context,
): Promise<Destination | undefined> {
  const { directory, repo, state } = found;
  const trust = trustFor(directory, context, options.cacheDir);
  const recorded = options.recorded && state?.source.kind === "policy" ? state.source.revision : undefined;
  const pulled = await pullPolicy(directory, trust, { at: options.to ?? recorded, frozen: options.frozen }, context);
  if (!pulled) return undefined;

  const { firstCommitDate } = checkoutFacts(directory, context, trust);
  const { graph, inputs, withValues } = await runWithLoads(() => prepareDesiredState(pulled, repo, firstCommitDate));
  options.onGraph?.(graph);
  const values = await collectValues(graph, { ...options, ...inputs, detector: detectorFor(found) }, context);
  const desired = await runWithLoads(() => withValues(values, options.onError));
  const { composition, isExcluded } = desired;
  return {
    ...found,
    graph,
    sources: pulled.sources,
    values,
    composition,
    source: sourceOf(desired),
    isExcluded,
    governance: desired,
    plan: (settings) => planSatellite(desired, found, settings),
  };
}
