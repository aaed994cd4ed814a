import type { SemVer } from "semver";
import parse from "semver/functions/parse.js";
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import { ReconcileError } from "../errors.js";

export { satisfies };

/** The revision in use, and its tag if that was recorded. */
export interface RevisionInUse {
  revision: string;
  tag?: string;
}

export function checkRange(range: string): void {
  if (validRange(range) !== null) return;
  const hint = 'Write a range such as "^1.2", "~1.2.3" or ">=1 <3".';
  throw new ReconcileError("layer", { message: `"${range}" is not a range of versions.`, hint });
}

/** Text before the range, as in `node-v^1.2`, or before a plain version, as in `node-v1.x`. */
const PREFIXED = /^([a-z@][^\s^~<>=*|]*?)(?=[\^~<>=*]|(?<=[-_/@v])\d+(?:\.[\dx*]+)*$)/i;

/** The version of a tag, of which `v1` and `v1.2` count as `1.0.0` and `1.2.0`. A bare number or a date is none. */
function versionOf(tag: string, prefix: string): SemVer | null {
  if (!tag.startsWith(prefix)) return null;
  const text = tag.slice(prefix.length);
  if (/^\d+(-|$)/.test(tag) || /^v?\d{4,}(-|$)/.test(text)) return null;
  return (
    parse(text) ?? parse(text.replace(/^(v?\d+)(\.\d+)?(?=$|[-+])/, (_, major, minor = ".0") => `${major}${minor}.0`))
  );
}

/**
 * The highest tag in the range, of `tags` (name to commit). It is never lower than what is `held`: a release candidate,
 * or a version whose tag was deleted, stays until a higher one appears.
 */
export function highestTag(
  tags: ReadonlyMap<string, string>,
  written: string,
  held?: RevisionInUse,
): Required<RevisionInUse> | undefined {
  const prefix = validRange(written) === null ? (PREFIXED.exec(written)?.[1] ?? "") : "";
  const range = written.slice(prefix.length);
  checkRange(range);
  const candidates = new Map(tags);
  if (held?.tag !== undefined && !tags.has(held.tag)) candidates.set(held.tag, held.revision);
  let best: { tag: string; revision: string; version: SemVer } | undefined;
  for (const [tag, revision] of candidates) {
    const version = versionOf(tag, prefix);
    if (!version || !satisfies(version, range, { includePrerelease: revision === held?.revision })) continue;
    // Of `v1.2` and `v1.2.0`, the short one may move.
    const order = best ? version.compare(best.version) || tag.split(".").length - best.tag.split(".").length : 1;
    if (order > 0) best = { tag, revision, version };
  }
  return best && { tag: best.tag, revision: best.revision };
}
