import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import type { RepoPlan } from "../../core/fleet/repo-plan.js";
import type { RepoSnapshot } from "../pull-request/fetch.js";
import type { SatelliteCheck } from "./check.js";

export interface PlannedRepo {
  repo: RepoSnapshot;
  desired: DesiredState;
  plan: RepoPlan;
}

/** Looks at each satellite while a run has its files at hand. What it throws fails that satellite. */
export interface Observer {
  /** False asks for a fetch, even where the run needs none. */
  checked(satellite: Satellite, check: SatelliteCheck): Promise<boolean>;
  planned(satellite: Satellite, planned: PlannedRepo): Promise<void>;
}
