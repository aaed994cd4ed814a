import type { StorePool } from "../../adapters/git/store.js";
import type { Preset } from "../../core/config/preset-store.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import type { Assignment } from "../../core/fleet/desired-state.js";
import type { Policy } from "../../core/fleet/policy.js";
import type { Access } from "../access/access.js";
import type { Context } from "../context.js";

/** What the satellites of one run share. */
export interface FleetRun {
  context: Context;
  policy: Policy;
  revision: string | undefined;
  access: Access;
  stores: StorePool;
  /** One time for the whole run, so that a template's `now` is no difference between two plans. */
  now: Date;
  /** In a comparison: the same repo under the base policy, if that governed it. */
  counterpart?(satellite: Satellite): Assignment | undefined;
  /** Anyone can read this run's report. */
  isPublic: boolean;
  /** The presets for which a cache stood in. */
  fallbacks: Preset[];
  /** The forges that take no more pull requests for now, and why. */
  throttled: Map<string, string>;
}
