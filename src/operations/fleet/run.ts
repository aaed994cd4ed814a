import type { StorePool } from "../../adapters/git/store.js";
import type { Preset } from "../../core/config/preset-store.js";
import { repoOf, type Satellite } from "../../core/fleet/catalog/catalog.js";
import { isPaused } from "../../core/fleet/catalog/delivery.js";
import type { Visibility } from "../../core/fleet/catalog/discover.js";
import type { Assignment } from "../../core/fleet/desired-state.js";
import type { PolicyHistory } from "../../core/fleet/policy-history.js";
import { once } from "../../core/memo.js";
import { onDemand } from "../../core/need.js";
import type { Access } from "../access/access.js";
import type { PolicyWorkspace } from "../access/base-policy.js";
import { askVisibility } from "../access/visibility.js";
import type { Context } from "../context.js";
import type { SatelliteCheck } from "./check.js";
import type { PlannedRepo } from "./plan.js";
import { loadPolicyHistory } from "./policy/history.js";
import type { OpenedPolicy } from "./policy/open-policy.js";
import type { Refresher } from "./refresh/refresh.js";
import { Strays } from "./strays.js";

/** Looks at each satellite while a run has its files at hand. What it throws fails that satellite. */
export interface Observer {
  /** False asks for a plan, even where the run needs none. */
  checked(satellite: Satellite, check: SatelliteCheck): Promise<boolean>;
  planned(satellite: Satellite, planned: PlannedRepo): Promise<void>;
}

/** What the satellites of one run share. */
export interface FleetRun extends OpenedPolicy {
  context: Context;
  access: Access;
  stores: StorePool;
  /** Fixed for the whole run, so that two plans never differ by a template's `now` alone. */
  now: Date;
  /** With `--base`: the same repo's entry in the base policy, if it has one. */
  atBase(satellite: Satellite): Assignment | undefined;
  /** Anyone can read this run's report. */
  isPublic: boolean;
  /** Absent in a run that writes nothing. */
  strays?: Strays;
  /** Absent where no command of `refresh` can run. */
  refresher?: Refresher;
  observer?: Observer;
  /** The presets that the run read. Those that came from a cache after a failure get a warning. */
  fallbacks: Preset[];
  /** May throw a `Need`. */
  policyVisibility(): Visibility;
  /** The policy's history, read once and on first use. May throw a `Need`. */
  history(): PolicyHistory | undefined;
}

export async function createRun(opened: OpenedPolicy, workspace: PolicyWorkspace): Promise<FleetRun> {
  const { context, trust, stores } = workspace;
  const { policy, basePolicy, base, own } = opened;
  const earlier = new Map(basePolicy?.satellites.filter((each) => !isPaused(each)).map((each) => [repoOf(each), each]));
  const access = await trust.access();
  // If the visibility is unknown, each use assumes the value that reveals less.
  const visibility = once(() => askVisibility(policy, access));
  return {
    ...opened,
    context,
    stores,
    access,
    now: context.now(),
    atBase(each) {
      const satellite = earlier.get(repoOf(each));
      return basePolicy && satellite && { policy: basePolicy, revision: base, satellite };
    },
    isPublic:
      !own && context.job !== undefined && (context.job.isPublic ?? ((await visibility()) ?? "public") === "public"),
    strays: opened.dryRun ? undefined : new Strays(policy, access, context),
    fallbacks: [...policy.config.presets],
    policyVisibility: onDemand(async () => (await visibility()) ?? "private"),
    history: onDemand(() => loadPolicyHistory(opened, workspace)),
  };
}
