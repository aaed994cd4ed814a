import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { rowOf, withHolds } from "../../core/fleet/outcome.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import { hasLimit, planLimits, type Waits, waitsFor, waveOf } from "../../core/fleet/waves.js";
import { memoize, once } from "../../core/memo.js";
import { Pipeline, type SatelliteResult } from "./pipeline.js";
import type { FleetRun } from "./run.js";
import type { Selection } from "./select.js";

type Process = (satellite: Satellite) => Promise<SatelliteResult>;

/** Sends the chosen satellites through the pipeline side by side, as far as waves and limits allow. */
export function schedule(run: FleetRun, selection: Selection): Promise<SatelliteReport[]> {
  const pipeline = new Pipeline(run);
  const write = !run.dryRun;
  // A run with `--base` ignores waves and limits, and a satellite's own run cannot see the other satellites.
  const isGated = run.base === undefined && !run.own;
  const stackSchedule = memoize((id: string) => scheduleStack(pipeline, write, id, selection));
  let done = 0;
  return Promise.all(
    selection.chosen.map(async (satellite) => {
      const result = isGated ? stackSchedule(satellite.stack.id)(satellite) : pipeline.process(satellite, write);
      const { outcomes: _, lacking: __, ...row } = await result;
      run.context.progress(++done, selection.chosen.length, row.at);
      return row;
    }),
  );
}

/**
 * Orders the satellites of one stack. A wave starts once the earlier waves have results. With a limit, the free places
 * are known only after every satellite has been previewed, so those that get a write are processed twice.
 *
 *   a (wave 1), b and c (wave 2)     a, then b and c
 *   the same with `limit: 1`         preview a, then preview b and c, then write to the one that gets the place
 */
function scheduleStack(pipeline: Pipeline, write: boolean, id: string, selection: Selection): Process {
  const inStack = (name: keyof Selection) => selection[name].filter(({ stack }) => stack.id === id);
  const [members, candidates, chosen] = [inStack("fleet"), inStack("candidates"), inStack("chosen")];
  const isLimited = hasLimit(chosen);
  const processedOnce = new Set(isLimited ? [] : chosen);

  const statesOf = async (satellites: readonly Satellite[]) =>
    new Map(
      await Promise.all(
        satellites.map(async (each) => [each, await (processedOnce.has(each) ? process : preview)(each)] as const),
      ),
    );
  const waitsOf = memoize(
    async (wave: number): Promise<Waits> => waitsFor(await statesOf(members.filter((each) => waveOf(each) < wave))),
  );
  const limits = once(async () => planLimits(await statesOf(members), candidates));

  const preview: Process = memoize(async (satellite) =>
    pipeline.process(satellite, false, { waits: await waitsOf(waveOf(satellite)) }),
  );
  const process: Process = memoize(async (satellite) => {
    const gates = { waits: await waitsOf(waveOf(satellite)) };
    if (!isLimited) return pipeline.process(satellite, write, gates);
    const full = (await limits()).get(satellite);
    const known = await preview(satellite);
    const outcomes = withHolds(known.outcomes, (limit) => full?.get(limit));
    const isSettled = known.lacking && !outcomes.some(({ hasWork }) => hasWork);
    if (write && !isSettled) return pipeline.process(satellite, write, { ...gates, full });
    return full ? { ...known, ...rowOf(outcomes) } : known;
  });
  return process;
}
