import { uniqueBy } from "../collections.js";
import type { Satellite } from "../fleet/catalog/catalog.js";

const FOR_EACH_FORGE = 3;

/** A few satellites of each forge, with one for each token and stack there: those decide which rights are needed. */
export function sampleSatellites(satellites: readonly Satellite[]): Satellite[] {
  const kindOf = ({ forge, org, anchor, stack }: Satellite) =>
    JSON.stringify([forge.url, forge.credentials, org, anchor.location.split("/")[0], stack.id]);
  const chosen = new Set(uniqueBy(satellites.toReversed(), kindOf));
  const counts = new Map<string, number>();
  const count = ({ forge }: Satellite) => counts.set(forge.url, (counts.get(forge.url) ?? 0) + 1);
  chosen.forEach(count);
  return satellites.filter(
    (each) => chosen.has(each) || ((counts.get(each.forge.url) ?? 0) < FOR_EACH_FORGE && count(each)),
  );
}
