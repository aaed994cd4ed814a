import type { Satellite } from "../../core/fleet/catalog.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import { gatekeepers, type Hold, hasLimit, planHolds, waveOf } from "../../core/fleet/waves.js";
import { remember } from "../../core/memo.js";
import type { Start } from "./open-policy.js";
import type { FleetRun } from "./run.js";
import { type Visit, Visitor } from "./satellite-runner.js";

/** `candidates` are the satellites of all shards, and `chosen` those of this one. */
export function visitAll(
  run: FleetRun,
  start: Start,
  candidates: readonly Satellite[],
  chosen: readonly Satellite[],
): Promise<SatelliteReport[]> {
  const visitor = new Visitor(run);
  const write = !start.dryRun;
  // A comparison looks past waves, and a satellite that pulls cannot see the others.
  const isGated = start.base === undefined && !start.own;
  const stacks = new Map<string, (satellite: Satellite) => Promise<Visit>>();
  const gated = (stack: string) => {
    const inStack = (all: readonly Satellite[]) => all.filter((each) => each.stack.id === stack);
    return gatedVisits(visitor, write, inStack(run.policy.satellites), inStack(candidates), inStack(chosen));
  };

  let done = 0;
  return Promise.all(
    chosen.map(async (satellite) => {
      const { id } = satellite.stack;
      const visit = isGated ? remember(stacks, id, () => gated(id))(satellite) : visitor.visit(satellite, write);
      const { request: _, isSettled: __, ...row } = await visit;
      run.context.progress(++done, chosen.length, row.at);
      return row;
    }),
  );
}

/**
 * Visits one stack's satellites as its waves and its limit allow. A wave's own visit tells the later ones where it
 * stands. Under a limit nobody's place is known until all have been looked at, so those to write to are seen twice.
 */
function gatedVisits(
  visitor: Visitor,
  write: boolean,
  members: readonly Satellite[],
  candidates: readonly Satellite[],
  chosen: readonly Satellite[],
): (satellite: Satellite) => Promise<Visit> {
  const isLimited = hasLimit(chosen);
  const visitedOnce = new Set(isLimited ? [] : chosen);
  const [looks, visits] = [new Map<Satellite, Promise<Visit>>(), new Map<Satellite, Promise<Visit>>()];
  const holds = new Map<number, Promise<Map<Satellite, Hold>>>();

  const look = (satellite: Satellite) => remember(looks, satellite, () => visitor.visit(satellite, false));
  const standingOf = async (each: Satellite) => [each, await (visitedOnce.has(each) ? visit : look)(each)] as const;
  const holdOf = async (satellite: Satellite) => {
    const plan = async () => {
      const keepers = gatekeepers(members, isLimited ? chosen : [satellite]);
      return planHolds(new Map(await Promise.all(keepers.map(standingOf))), candidates);
    };
    return (await remember(holds, isLimited ? 0 : waveOf(satellite), plan)).get(satellite);
  };

  const visit = (satellite: Satellite): Promise<Visit> =>
    remember(visits, satellite, async () => {
      const hold = await holdOf(satellite);
      const known = isLimited ? await look(satellite) : undefined;
      if (known && (known.isSettled || (!write && !hold))) return known;
      if (known?.request === "wanted" && hold) return { ...known, ...hold, branch: null };
      return visitor.visit(satellite, write, hold);
    });
  return visit;
}
