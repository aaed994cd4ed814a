import { createHash } from "node:crypto";
import { ReconcileError } from "../errors.js";
import { matcher } from "../glob.js";
import { suggest } from "../suggest.js";
import type { Satellite } from "./catalog.js";
import { pullRequestSettings } from "./delivery.js";
import type { Status } from "./report.js";

/** The satellites that `only` names by id, location or `<stack>/<id>`. A glob that matches none is a mistake. */
export function choose(catalog: readonly Satellite[], only: readonly string[] = []): readonly Satellite[] {
  if (only.length === 0) return catalog;
  // A comma within braces belongs to its glob.
  const globs = only.flatMap((list) => list.replace(/,\s*$/, "").split(/\s*,(?![^{]*})\s*/));
  const namesOf = ({ id, anchor, stack }: Satellite) => [id, anchor.location, `${stack.id}/${id}`];
  const chosen = new Set(
    globs.flatMap((glob) => {
      const matches = matcher([glob]);
      const found = catalog.filter((satellite) => namesOf(satellite).some(matches));
      if (found.length > 0) return found;
      const hint = suggest(glob, [...new Set(catalog.flatMap((satellite) => namesOf(satellite).slice(0, 2)))]);
      throw new ReconcileError("usage", { message: `No satellite matches "${glob}".`, hint });
    }),
  );
  return catalog.filter((satellite) => chosen.has(satellite));
}

/** Whether a satellite falls to the shard `i/n`. It stays in its shard whatever else the catalog gains or loses. */
export function shardFilter(shard: string | undefined): (satellite: Satellite) => boolean {
  if (shard === undefined) return () => true;
  const [index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > total) {
    throw new ReconcileError("usage", { message: `"${shard}" is not a shard.`, hint: "Write i/n, from 1/n to n/n." });
  }
  return ({ anchor }) => {
    const hash = createHash("sha256").update(anchor.location.toLowerCase()).digest();
    return hash.readUInt32BE() % total === index - 1;
  };
}

/** Where a satellite stands before this run writes anything. */
export interface Standing {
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

/** The members of a stack whose standing decides what is held among `chosen`, whichever shard they fall to. */
export function gatekeepers(members: readonly Satellite[], chosen: readonly Satellite[]): readonly Satellite[] {
  if (hasLimit(chosen)) return members;
  const lastWave = chosen.reduce((last, satellite) => Math.max(last, waveOf(satellite)), 1);
  return members.filter((satellite) => waveOf(satellite) < lastWave);
}

/**
 * Holds back later waves, and pull requests past the limit. Free places go to the first `candidates` in catalog
 * order, so shards that run side by side agree on who gets them.
 */
export function planHolds(standings: ReadonlyMap<Satellite, Standing>, candidates: readonly Satellite[]) {
  const blockers = [...standings]
    .filter(([, { status }]) => status !== "in-sync" && status !== "declined" && status !== "skipped")
    .map(([satellite]) => satellite)
    .sort((a, b) => waveOf(a) - waveOf(b));
  const [first] = blockers;
  const others = first ? blockers.filter((satellite) => waveOf(satellite) === waveOf(first)).length - 1 : 0;
  let open = [...standings.values()].filter(({ request }) => request === "open").length;

  const holds = new Map<Satellite, Hold>();
  for (const satellite of candidates) {
    const limit = limitOf(satellite) ?? Number.POSITIVE_INFINITY;
    if (first && waveOf(satellite) > waveOf(first)) {
      const who = `${first.anchor.location}${others > 0 ? ` and ${others} more are` : " is"}`;
      holds.set(satellite, { status: "skipped", reason: `Waits for wave ${waveOf(first)}: ${who} not in sync.` });
    } else if (standings.get(satellite)?.request === "wanted") {
      if (open < limit) open++;
      else
        holds.set(satellite, {
          status: "deferred",
          reason: `The stack is at its limit of ${limit} open pull requests.`,
        });
    }
  }
  return holds;
}
