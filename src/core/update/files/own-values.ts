import { missingFrom } from "../../collections.js";
import { orNothing } from "../../errors.js";
import { pointersOverlap } from "../../key-pointer.js";
import { formatOf } from "../../merge/document/format.js";
import { hasKeys } from "../../merge/formats/names.js";
import { keyValues } from "../../merge/layering/take-keys.js";
import { mergeFile } from "../../merge/merge-file.js";
import { sameIgnoringLineEnds } from "../../merge/text/compare.js";
import { type Ownership, withKeys } from "./ownership.js";

/*
 * A three-way merge forgets the repo's edits that a change of the template covers:
 *
 *   template before   { node: 20 }
 *   repo              { node: 22, lint: true, own: 1 }
 *   template after    { node: 24, lint: true }
 *
 * Afterwards `node` and `lint` look like the template's, and its revert would give the repo 20 and take `lint` away.
 * So the state keeps the earlier template with just those edits made, `{ node: 22, lint: true }`. When a later template
 * no longer covers one of them, it is merged in as if the template had it. All of this is done with merges, so it is as
 * fine as the file's format: by key, by list item or by line.
 */

/** Three-way merge in which `winner` gets every conflict. The layout is that of `other`. */
function overrule(path: string, base: Buffer, other: Buffer, winner: Buffer): Buffer {
  const merged = mergeFile({ path, base, repo: other, template: winner, prefer: "template" });
  if (merged.kind !== "clean") return winner;
  // A merge that is unsure of the order of keys gives the winner whole hunks, with values that were not in conflict.
  const isCoarse = hasKeys(path) && merged.conflicts.some(({ pointer }) => pointer === "");
  return (
    (isCoarse && orNothing(() => withKeys(path, merged.bytes, other, keysOnlyChangedBy(path, base, other, winner)))) ||
    merged.bytes
  );
}

function keysOnlyChangedBy(file: string, base: Buffer, side: Buffer, other: Buffer): string[] {
  const valuesOf = (bytes: Buffer) => keyValues({ file, text: bytes.toString() });
  const old = valuesOf(base);
  const changedIn = (values: Map<string, string>) =>
    [...new Set([...old.keys(), ...values.keys()])].filter((key) => old.get(key) !== values.get(key));
  const contested = changedIn(valuesOf(other));
  return changedIn(valuesOf(side)).filter((key) => !contested.some((each) => pointersOverlap(each, key)));
}

/** The base to use for a file that the template does not have. */
export function emptyFile(path: string): Buffer {
  return Buffer.from(/json|yaml/.test(formatOf(path) ?? "") ? "{}\n" : "");
}

/** `into`, with the content of `from` wherever the template enforces it. */
export function withEnforced(path: string, into: Buffer, from: Buffer, { enforced, keys }: Ownership): Buffer {
  if (enforced) return sameIgnoringLineEnds(into, from) ? into : from;
  return orNothing(() => withKeys(path, into, from, keys)) ?? into;
}

/** `before`, with those of the repo's edits to it that `after` repeats, changes or enforces. */
export function coveredEdits(path: string, before: Buffer, repo: Buffer, after: Buffer, ownership: Ownership): Buffer {
  const reverted = overrule(path, after, repo, before);
  return withEnforced(path, overrule(path, reverted, before, repo), repo, ownership);
}

/** `template`, with the edits that were covered and are not any more. */
export function withUncovered(path: string, template: Buffer, covered: Buffer, stillCovered: Buffer): Buffer {
  return overrule(path, stillCovered, template, covered);
}

/**
 * Whether a revert that is merged into `after` would lack a word that the repo had `before`. That happens where the repo
 * repeats an item of the template's: a merge takes the copy for the item that comes back.
 */
export function revertLoses(path: string, before: Buffer, after: Buffer, template: Buffer, reverted: Buffer): boolean {
  const merged = mergeFile({ path, base: template, repo: after, template: reverted });
  if (merged.kind !== "clean") return false;
  const wordsOf = (bytes: Buffer) => bytes.toString().match(/[\p{L}\p{N}]+/gu) ?? [];
  return missingFrom(wordsOf(merged.bytes), wordsOf(before)).length > 0;
}

/** Whether `template` lacks some of the change from `before` to `after`. */
export function takesBack(path: string, before: Buffer, after: Buffer, template: Buffer): boolean {
  const redone = mergeFile({ path, base: before, repo: template, template: after, prefer: "repo" });
  return redone.kind !== "clean" || !redone.bytes.equals(template);
}
