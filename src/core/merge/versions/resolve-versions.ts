/**
 * Settles the conflicts that are only about versions.
 *
 *   base             repo             template         result
 *   rev: v1.0        rev: v1.4        rev: v1.2        the repo's: both raised it, and that is the higher
 *   rev: v1.0        rev: v0.9        rev: v1.2        a conflict: the repo went back for a reason
 *   rev: v1.0        (removed)        rev: v1.2        it stays removed
 *   timeout: 10      timeout: 30      timeout: 20      a conflict: no version
 */
import { baseNameOf } from "../document/format.js";
import type { Conflict, Resolution } from "../text/conflict.js";
import { mapSides } from "../text/lines.js";
import { compareVersions, readVersions, SLOT, type Version, type Versioned } from "./version.js";

/** A lock file's versions were solved together, so a mix of two is no solution. */
const LOCK_FILE = /(^|[.-])lock(\.\w+)?$|\.lockfile$|^(go\.sum|npm-shrinkwrap\.json|package\.resolved)$/;
const VERSION_LIST = new RegExp(`${SLOT}(?:[-,|]*${SLOT})+`, "g");

/** `adoption` says that the file has no base. */
export function resolveVersions(path: string, conflict: Conflict, adoption: boolean): Resolution | undefined {
  if (LOCK_FILE.test(baseNameOf(path)) || conflict.template === "" || (conflict.base === "" && !adoption)) return;
  const { base, repo, template } = mapSides(conflict, (text) => readVersions(path, conflict.pointer, text));
  if (template.versions.length === 0) return undefined;
  const location = conflict.pointer || path;
  if (conflict.repo === "") {
    const bumped = template.versions.find(({ text }, index) => text !== base.versions[index]?.text);
    const name = conflict.pointer || bumped?.name || location;
    return isOnlyBumped(base, template) ? { winner: "repo", reason: "removed", name } : undefined;
  }
  if (repo.rest !== template.rest || (!adoption && base.rest !== repo.rest)) return undefined;
  // Without a key to go by, indentation may be all that says where a line belongs.
  const isByLines = conflict.pointer === "" || conflict.repo.trimEnd().includes("\n");
  if (isByLines && indentsOf(conflict.repo) !== indentsOf(conflict.template)) return undefined;
  // `[18, 20]` and `[20, 22]` are two sets, and neither is the higher. So are `^1 || ^2` and `^1 || ^3`.
  const isSet = repo.rest.includes("|") || repo.versions.every(({ operator }) => operator === "");
  if (isSet && repo.rest.match(VERSION_LIST)) return undefined;

  const races = repo.versions.flatMap((ours, index) => {
    const theirs = template.versions[index] as Version;
    const old = base.versions[index];
    const isRace = !old || !(isSame(old, ours) || isSame(old, theirs));
    return isSame(ours, theirs) ? [] : [{ ours, theirs, isRace, winner: winnerOf(old, ours, theirs) }];
  });
  const [first] = races;
  if (!first?.winner || races.some(({ winner }) => winner !== first.winner)) return undefined;
  const versions = races
    .filter(({ isRace }) => isRace)
    .map(({ ours, theirs }) => ({
      name: ours.name ?? location,
      repo: ours.operator + ours.text,
      template: theirs.operator + theirs.text,
    }));
  const isOwn = races.some(({ ours, isRace }) => isRace && ours.isOwn);
  return { winner: first.winner, reason: isOwn ? "own-version" : "higher-version", versions };
}

const indentsOf = (text: string) => String(text.match(/^[ \t]*(?=\S)/gm));

/** Whether the template changed only versions. A bare version, as in a test matrix, counts as a new item instead. */
function isOnlyBumped(base: Versioned, template: Versioned): boolean {
  const [before, after] = [base, template].map(({ rest }) => rest.replace(VERSION_LIST, SLOT).toLowerCase());
  return before === after && /\p{L}/u.test(base.rest);
}

const isSame = (a: Version, b: Version) => a.text === b.text && a.operator === b.operator && a.hash === b.hash;

/** From `v4` to `v4.1.0` counts as raised, since it only pins the version more exactly. */
const isRaised = (from: Version, to: Version) =>
  compareVersions(to, from) >= 0 || (from.numbers.length > 0 && to.text.startsWith(`${from.text}.`));

function winnerOf(base: Version | undefined, repo: Version, template: Version): Resolution["winner"] | undefined {
  if (base && isSame(base, repo)) return "template";
  if (repo.isOwn || (base && isSame(base, template))) return "repo";
  if (base && !(isRaised(base, repo) && isRaised(base, template))) return undefined;
  const order = compareVersions(repo, template);
  if (!order) return undefined;
  const [winner, loser] = order > 0 ? [repo, template] : [template, repo];
  // To pin a version, or to change its operator, is an edit of its own, which the higher version must not undo.
  if (loser.operator !== winner.operator && loser.operator !== base?.operator) return undefined;
  // An upper bound says what the repo does not work with.
  if (loser === repo && repo.operator.startsWith("<")) return undefined;
  if (loser.hash !== "" && winner.hash === "" && !base?.hash) return undefined;
  return order > 0 ? "repo" : "template";
}
