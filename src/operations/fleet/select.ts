import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { filterByName, shardFilter } from "../../core/fleet/catalog/filter.js";
import type { SelectOptions } from "../options.js";
import type { FleetRun } from "./run.js";

/** The whole `fleet`, the `candidates` among it that `only` names, and those of them `chosen` for this shard. */
export type Selection = Record<"fleet" | "candidates" | "chosen", readonly Satellite[]>;

/** The select stage: which satellites the run is about. */
export function select({ policy, own }: FleetRun, { only, shard }: SelectOptions): Selection {
  const isInShard = shardFilter(shard);
  const fleet = own ? [own] : policy.satellites;
  const candidates = filterByName(fleet, only);
  return { fleet, candidates, chosen: candidates.filter(isInShard) };
}
