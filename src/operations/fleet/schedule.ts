import type { Satellite } from "../../core/fleet/catalog.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import { gatekeepers, type Hold, hasLimit, planHolds, waveOf } from "../../core/fleet/waves.js";
import { remember } from "../../core/memo.js";
import { Pipeline, type SatelliteResult } from "./pipeline.js";
import type { FleetRun } from "./run.js";
import type { Selection } from "./select.js";

type Process = (satellite: Satellite) => Promise<SatelliteResult>;

/** Sends the chosen satellites through the pipeline side by side, as far as waves and limits allow. */
export function schedule(run: FleetRun, selection: Selection): Promise<SatelliteReport[]> {
  const pipeline = new Pipeline(run);
  const write = !run.dryRun;
  // A comparison looks past waves, and a satellite's own run cannot see the others.
  const isGated = run.base === undefined && !run.own;
  const stacks = new Map<string, Process>();
  let done = 0;
  return Promise.all(
    selection.chosen.map(async (satellite) => {
      const { id } = satellite.stack;
      const result = isGated
        ? remember(stacks, id, () => scheduleStack(pipeline, write, id, selection))(satellite)
        : pipeline.process(satellite, write);
      const { request: _, isSettled: __, ...row } = await result;
      run.context.progress(++done, selection.chosen.length, row.at);
      return row;
    }),
  );
}

/**
 * A wave's own results tell the later ones where it stands. Under a limit nobody's place is known until all have been
 * previewed, so those to write to are processed twice.
 */
function scheduleStack(pipeline: Pipeline, write: boolean, id: string, selection: Selection): Process {
  const inStack = (name: keyof Selection) => selection[name].filter(({ stack }) => stack.id === id);
  const [members, candidates, chosen] = [inStack("fleet"), inStack("candidates"), inStack("chosen")];
  const isLimited = hasLimit(chosen);
  const processedOnce = new Set(isLimited ? [] : chosen);
  const previews = new Map<Satellite, Promise<SatelliteResult>>();
  const results = new Map<Satellite, Promise<SatelliteResult>>();
  const holds = new Map<number, Promise<Map<Satellite, Hold>>>();

  const preview: Process = (satellite) => remember(previews, satellite, () => pipeline.process(satellite, false));
  const stateOf = async (each: Satellite) => [each, await (processedOnce.has(each) ? process : preview)(each)] as const;
  const holdOf = async (satellite: Satellite) => {
    const plan = async () => {
      const keepers = gatekeepers(members, isLimited ? chosen : [satellite]);
      return planHolds(new Map(await Promise.all(keepers.map(stateOf))), candidates);
    };
    return (await remember(holds, isLimited ? 0 : waveOf(satellite), plan)).get(satellite);
  };

  const process: Process = (satellite) =>
    remember(results, satellite, async () => {
      const hold = await holdOf(satellite);
      const known = isLimited ? await preview(satellite) : undefined;
      if (known && (known.isSettled || (!write && !hold))) return known;
      if (known?.request === "wanted" && hold) return { ...known, ...hold, branch: null };
      return pipeline.process(satellite, write, hold);
    });
  return process;
}
