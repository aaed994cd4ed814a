import type { SemVer } from "semver";
import parse from "semver/functions/parse.js";
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import { ReconcileError } from "../errors.js";

export { satisfies };

/** The revision in use, and its tag if that was recorded. */
export interface Held {
  revision: string;
  tag?: string;
}

export function checkRange(range: string): void {
  if (validRange(range) !== null) return;
  const hint = 'Write a range such as "^1.2", "~1.2.3" or ">=1 <3".';
  throw new ReconcileError("layer", { message: `"${range}" is not a range of versions.`, hint });
}

/**
 * The highest tag in `range`, of `tags` (name to commit). It is never lower than what is `held`: a release candidate,
 * or a version whose tag was deleted, stays until a higher one appears.
 */
export function highestTag(tags: ReadonlyMap<string, string>, range: string, held?: Held): Required<Held> | undefined {
  checkRange(range);
  const candidates = new Map(tags);
  if (held?.tag !== undefined && !tags.has(held.tag)) candidates.set(held.tag, held.revision);
  let best: { tag: string; revision: string; version: SemVer } | undefined;
  for (const [tag, revision] of candidates) {
    const version = parse(tag);
    if (!version || !satisfies(version, range, { includePrerelease: revision === held?.revision })) continue;
    if (!best || version.compare(best.version) > 0) best = { tag, revision, version };
  }
  return best && { tag: best.tag, revision: best.revision };
}
