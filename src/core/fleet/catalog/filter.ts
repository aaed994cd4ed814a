import { ReconcileError } from "../../errors.js";
import { matcher } from "../../glob.js";
import { suggest } from "../../suggest.js";
import { sha256 } from "../../tree.js";
import type { Satellite } from "./catalog.js";

/** The satellites that `only` names by id, location or `<stack>/<id>`. A glob that matches none is a mistake. */
export function filterByName(catalog: readonly Satellite[], only: readonly string[] = []): readonly Satellite[] {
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
  return ({ anchor }) => Number.parseInt(sha256(anchor.location.toLowerCase()).slice(0, 8), 16) % total === index - 1;
}
