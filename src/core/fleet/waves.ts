import type { Satellite } from "./catalog.js";
import { pullRequestSettings } from "./delivery.js";
import type { Status } from "./report.js";

/** Where a satellite stands before this run writes anything. */
export interface RolloutState {
  status: Status;
  /** It has a pull request of ours that stays open, or it wants a new one. */
  request?: "open" | "wanted";
  /** A run that writes would have nothing to do there. */
  isSettled?: boolean;
}

/** Why a satellite that needs a change does not get it in this run. */
export interface Hold {
  status: "skipped" | "deferred";
  reason: string;
}

export const waveOf = ({ settings }: Satellite) => settings.wave ?? 1;
const limitOf = (satellite: Satellite) => pullRequestSettings(satellite).limit;
export const hasLimit = (satellites: readonly Satellite[]) => satellites.some((each) => limitOf(each) !== undefined);

/** The members of a stack whose state decides what is held among `chosen`, whichever shard they fall to. */
export function gatekeepers(members: readonly Satellite[], chosen: readonly Satellite[]): readonly Satellite[] {
  if (hasLimit(chosen)) return members;
  const lastWave = chosen.reduce((last, satellite) => Math.max(last, waveOf(satellite)), 1);
  return members.filter((satellite) => waveOf(satellite) < lastWave);
}

/**
 * Holds back later waves, and pull requests past the limit. Free places go to the first `candidates` in catalog
 * order, so shards that run side by side agree on who gets them.
 */
export function planHolds(states: ReadonlyMap<Satellite, RolloutState>, candidates: readonly Satellite[]) {
  const blockers = [...states]
    .filter(([, { status }]) => status !== "in-sync" && status !== "declined" && status !== "skipped")
    .map(([satellite]) => satellite)
    .sort((a, b) => waveOf(a) - waveOf(b));
  const [first] = blockers;
  const others = first ? blockers.filter((satellite) => waveOf(satellite) === waveOf(first)).length - 1 : 0;
  let open = [...states.values()].filter(({ request }) => request === "open").length;

  const holds = new Map<Satellite, Hold>();
  for (const satellite of candidates) {
    const limit = limitOf(satellite) ?? Number.POSITIVE_INFINITY;
    if (first && waveOf(satellite) > waveOf(first)) {
      const who = `${first.anchor.location}${others > 0 ? ` and ${others} more are` : " is"}`;
      holds.set(satellite, { status: "skipped", reason: `Waits for wave ${waveOf(first)}: ${who} not in sync.` });
    } else if (states.get(satellite)?.request === "wanted") {
      const reason = `The stack is at its limit of ${limit} open pull requests.`;
      if (open < limit) open++;
      else holds.set(satellite, { status: "deferred", reason });
    }
  }
  return holds;
}
