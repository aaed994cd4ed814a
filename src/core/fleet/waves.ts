import { remember } from "../memo.js";
import type { Satellite } from "./catalog/catalog.js";
import { groupsOf } from "./catalog/groups.js";
import type { DesiredState } from "./desired-state.js";
import type { Hold, Outcome } from "./outcome.js";

// Waves hold back files, and limits hold back repos. Say `canary` is in wave 1, `api` and `web` are in wave 2, the limit
// is 2, and the policy has changed `ci.yml` and `LICENSE`. `canary` has merged `LICENSE`, and has `ci.yml` open:
//
//   canary  takes one place, for its open pull request
//   api     takes the other, for a pull request with `LICENSE`. `ci.yml` waits for wave 1
//   web     is deferred, since no place is left

/** The `fileKeys` of the changes that a satellite lacks. Those of a closed pull request are left out. */
export type Lacking = Record<"pending" | "reverted", readonly string[]>;

/** Where a satellite stands before this run writes anything. */
export interface RolloutState {
  outcomes: readonly Outcome[];
  /** Absent after a failure. The satellite then holds back every file. */
  lacking?: Lacking;
}

/** Why the files with these keys have to wait, if they do. */
export type Waits = (keys: readonly string[]) => { reason: string; isReverted: boolean } | undefined;

/** The limits that have no place left for a satellite, by `limitedAs`. */
export type FullLimits = ReadonlyMap<string, Hold>;

export const NOTHING_LACKING: Lacking = { pending: [], reverted: [] };
const ANY_FILE = "";

export const waveOf = ({ settings }: Satellite) => settings.wave ?? 1;
export const hasLimit = (satellites: readonly Satellite[]) =>
  satellites.some((each) => groupsOf(each).all.some(({ settings }) => settings.limit !== undefined));

/** Identifies a file across repos: by its path, and also by its source in a layer if a variable gives the name. */
export function fileKeys({ composition }: DesiredState, paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const first = composition.files.get(path)?.contributions[0];
    return first && !first.source.startsWith(path) ? [path, `${first.layer.dir.label}\0${first.source}`] : path;
  });
}

/** What a wave waits for, given the satellites of the earlier ones in catalog order. */
export function waitsFor(earlier: ReadonlyMap<Satellite, RolloutState>): Waits {
  const lacked = { pending: new Map<string, Satellite[]>(), reverted: new Map<string, Satellite[]>() };
  for (const [satellite, { lacking }] of [...earlier].sort(([a], [b]) => waveOf(a) - waveOf(b))) {
    for (const kind of ["pending", "reverted"] as const) {
      const keys = lacking?.[kind] ?? (kind === "pending" ? [ANY_FILE] : []);
      for (const key of keys) remember(lacked[kind], key, () => []).push(satellite);
    }
  }
  const wordings = new Map<Satellite[], string>();
  const reasonOf = (blockers: Satellite[], isReverted: boolean) =>
    remember(wordings, blockers, () => {
      const first = blockers[0] as Satellite;
      const others = blockers.filter((each) => waveOf(each) === waveOf(first)).length - 1;
      const who = `${first.anchor.location}${others > 0 ? ` and ${others} more` : ""}`;
      const what = isReverted ? "reverted the change" : `${others > 0 ? "are" : "is"} not in sync`;
      return `Waits for wave ${waveOf(first)}: ${who} ${what}.`;
    });
  return (keys) => {
    const find = (byKey: Map<string, Satellite[]>) => [...keys, ANY_FILE].map((key) => byKey.get(key)).find(Boolean);
    const reverters = find(lacked.reverted);
    const blockers = reverters ?? find(lacked.pending);
    return blockers && { reason: reasonOf(blockers, blockers === reverters), isReverted: blockers === reverters };
  };
}

/**
 * Holds back the repos past a limit. A repo takes one place however many pull requests it has. Free places go to the
 * first `candidates` in catalog order, so shards that run side by side agree on who gets them.
 */
export function planLimits(states: ReadonlyMap<Satellite, RolloutState>, candidates: readonly Satellite[]) {
  const limitsWith = (satellite: Satellite, request: Outcome["request"]) =>
    new Set(
      states.get(satellite)?.outcomes.flatMap((each) => (each.request === request ? (each.limitedAs ?? []) : [])),
    );
  const taken = new Map<string, number>();
  const take = (name: string) => taken.set(name, (taken.get(name) ?? 0) + 1);
  for (const satellite of states.keys()) limitsWith(satellite, "open").forEach(take);

  const holds = new Map<Satellite, Map<string, Hold>>();
  for (const satellite of candidates) {
    const open = limitsWith(satellite, "open");
    for (const name of limitsWith(satellite, "new")) {
      if (open.has(name)) continue;
      const { limit = Number.POSITIVE_INFINITY } =
        groupsOf(satellite).all.find(({ limitedAs }) => limitedAs === name)?.settings ?? {};
      const reason = `The ${name ? `group ${name}` : "stack"} is at its limit of ${limit} open pull requests.`;
      if ((taken.get(name) ?? 0) < limit) take(name);
      else remember(holds, satellite, () => new Map()).set(name, { status: "deferred", reason });
    }
  }
  return holds;
}
