import { attempt } from "../errors.js";
import type { Composition } from "../layers/compose/compose.js";
import { sameIgnoringLineEnds } from "../merge/text/compare.js";
import { gather } from "../need.js";
import { entryAt, type Tree } from "../tree.js";
import { openConflicts } from "./conflicts.js";
import { baselineOf, isMandatory, ownershipOf, withKeys } from "./ownership.js";
import { baselineId } from "./record.js";
import type { StateLock } from "./state.js";

type IsExcluded = ((path: string) => boolean) | undefined;

function managedFiles(wanted: Composition, isExcluded: IsExcluded) {
  return [...wanted.files]
    .filter(([path]) => !isExcluded?.(path))
    .map(([path, file]) => ({ path, file, ownership: ownershipOf(wanted, path) }));
}

function mandatoryFiles(wanted: Composition, isExcluded: IsExcluded) {
  if (wanted.enforce.length === 0) return [];
  return managedFiles(wanted, isExcluded).filter(({ ownership }) => isMandatory(ownership));
}

/** Identifies all that a template wants of a repo, whichever layer or commit it came from. */
export function outputId(wanted: Composition, isExcluded?: IsExcluded): string {
  const files = managedFiles(wanted, isExcluded);
  return baselineId(new Map(files.map(({ path, ownership }) => [path, baselineOf(wanted, path, ownership)])));
}

/** Whether an update has nothing to bring. It reads only what `pathsToCheck` lists. May throw a `Need`. */
export function isUpToDate(lock: StateLock | undefined, wanted: Composition, repo: Tree, isExcluded?: IsExcluded) {
  if (lock?.output !== outputId(wanted, isExcluded) || openConflicts(lock, repo).length > 0) return false;
  return gather(mandatoryFiles(wanted, isExcluded), ({ path, file: { entry }, ownership }) => {
    const ours = entryAt(repo, path);
    if (!ours || (ownership.enforced && ours.mode !== entry.mode)) return false;
    if (ours.id === entry.id) return true;
    if (ownership.enforced) return sameIgnoringLineEnds(ours.bytes, entry.bytes);
    const { bytes } = ours;
    return attempt(() => withKeys(path, bytes, entry.bytes, ownership.keys)) === bytes;
  }).every(Boolean);
}

/**
 * What `isUpToDate` reads of a repo. Of `ids` it needs the mode and the blob id, and the text only of an enforced
 * file whose id is not the template's.
 */
export function pathsToCheck(lock: StateLock | undefined, wanted: Composition, isExcluded?: IsExcluded) {
  const paths = { ids: [] as string[], texts: [] as string[] };
  for (const { path, rej } of lock?.conflicts ?? []) paths[rej === undefined ? "texts" : "ids"].push(rej ?? path);
  for (const { path, ownership } of mandatoryFiles(wanted, isExcluded)) {
    paths[ownership.enforced ? "ids" : "texts"].push(path);
  }
  return paths;
}
