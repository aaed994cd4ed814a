import { attempt } from "../errors.js";
import type { Composition } from "../layers/compose/compose.js";
import { memoize, remember } from "../memo.js";
import { sameIgnoringLineEnds } from "../merge/text/compare.js";
import { gather } from "../need.js";
import { entryAt, sha256, type Tree } from "../tree.js";
import { openConflicts } from "./conflicts.js";
import { hasEnforcedBlocks } from "./files/block-parts.js";
import { baselineOf, enforcedParts, isMandatory, ownershipOf, withKeys } from "./files/ownership.js";
import { storedForm } from "./files/secrets.js";
import { preferencesFor } from "./preferences.js";
import type { Summary } from "./state/state.js";
import { baselineId, type Content, contentKey, ruleOf } from "./state/state-index.js";

type IsExcluded = ((path: string) => boolean) | undefined;

function managedFiles(composition: Composition, isExcluded: IsExcluded) {
  return [...composition.files]
    .filter(([path]) => !isExcluded?.(path))
    .map(([path, file]) => ({ path, file, ownership: ownershipOf(composition, path) }));
}

function mandatoryFiles(composition: Composition, isExcluded: IsExcluded) {
  if (composition.enforce.length === 0) return [];
  return managedFiles(composition, isExcluded).filter(({ ownership }) => isMandatory(ownership));
}

/** A hash of a template's whole output, whichever layer or commit it came from. */
export function outputId(composition: Composition, isExcluded?: IsExcluded): string {
  const excluded = [...composition.files.keys()].filter((path) => isExcluded?.(path));
  return remember(outputIds(composition.files, composition.isOnce), excluded.join("\0"), () => {
    const files = new Map<string, Content>();
    for (const { path, file, ownership } of managedFiles(composition, isExcluded)) {
      files.set(path, { id: storedForm(composition, path).id, mode: file.entry.mode, once: ownership.once });
    }
    return baselineId(files);
  });
}

/** By excluded paths. Satellites whose template renders the same share these arguments, and so the hash. */
const outputIds = memoize((_files: Composition["files"], _isOnce: Composition["isOnce"]) => new Map<string, string>());

/** A hash of the template's output and rules at one path, even with no file. A decline holds while this is the same. */
export function pathId(composition: Composition, path: string, isExcluded?: IsExcluded): string {
  const rule = ruleOf(path);
  const ownership = composition.files.has(path) && !isExcluded?.(path) ? ownershipOf(composition, path) : undefined;
  const wish = ownership && [
    contentKey(baselineOf(composition, path, ownership)),
    ownership.enforced,
    ownership.keys,
    ...preferencesFor(composition, path),
  ];
  const content = rule ? composition.remove.includes(rule) : (wish ?? isExcluded?.(path) === true);
  return sha256(JSON.stringify([content])).slice(0, 12);
}

/** The rules of `remove` that the repo has yet to get. */
export function pendingRules(state: Summary | undefined, composition: Composition): string[] {
  return [...new Set(composition.remove)].filter((rule) => !rule.startsWith("!") && !state?.removed.includes(rule));
}

/** Whether `enforce` no longer covers a key or file where it replaced a value of the repo's. */
function hasLifted({ displaced }: Summary, composition: Composition): boolean {
  return displaced.some(({ path, enforced }) => {
    const now = enforcedParts(ownershipOf(composition, path));
    return !now.includes("") && enforced.some((part) => !now.includes(part));
  });
}

/** Whether an update has nothing to bring. It reads only what `pathsToCheck` lists. May throw a `Need`. */
export function isUpToDate(state: Summary | undefined, composition: Composition, repo: Tree, isExcluded?: IsExcluded) {
  if (state?.output !== outputId(composition, isExcluded) || openConflicts(state, repo).length > 0) return false;
  if (pendingRules(state, composition).length > 0 || hasLifted(state, composition)) return false;
  return gather(mandatoryFiles(composition, isExcluded), ({ path, file: { entry, blocks }, ownership }) => {
    const ours = entryAt(repo, path);
    if (ours && blocks?.only) return hasEnforcedBlocks(ours, entry, ownership);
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
export function pathsToCheck(state: Summary | undefined, composition: Composition, isExcluded?: IsExcluded) {
  const paths = { ids: [] as string[], texts: [] as string[] };
  for (const { path, rej } of state?.conflicts ?? []) paths[rej === undefined ? "texts" : "ids"].push(rej ?? path);
  for (const { path, file, ownership } of mandatoryFiles(composition, isExcluded)) {
    paths[ownership.enforced && !file.blocks?.only ? "ids" : "texts"].push(path);
  }
  return paths;
}
