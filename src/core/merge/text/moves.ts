/** Finds entries that moved between collections, which the lines of a file show and its tree does not. */

import { tally } from "../../collections.js";
import { type Conflict, type Resolve, resolveRegions } from "./conflict.js";
import { indentOf, originsOf, splitLines } from "./diff.js";
import { mapSides, mergeLines, type Sides } from "./lines.js";

const squeezed = (text: string) => text.replace(/[\s,]+/g, "");

const trimmed = (line: string) => line.trim().replace(/,$/, "");

/** Drops each comma that ends the last line before a closing bracket. */
export const withoutTrailingCommas = (text: string) => text.replace(/,(?=\n(?:[ \t]*\/\/.*\n)*\s*[\]}])/g, "");

const countLines = (text: string) => tally(text.split("\n").map(trimmed));

/**
 * To the tree, a move from one collection to another is a removal and an addition. So what the repo removed comes back
 * where the template moved it, and what both moved is there twice. This gives the lines to which that happened.
 */
export function undoneMoves(texts: Sides<string>, merged: string): Set<string> {
  const { base, repo, template } = mapSides(texts, countLines);
  const undone = [...countLines(merged)].filter(([line, count]) => {
    const [old = 0, ours = 0, theirs = 0] = [base, repo, template].map((counts) => counts.get(line));
    const isEntry = /^(- |"?\w).*\w.*[^:{[]$/.test(line);
    return isEntry && old > 0 && theirs > 0 && theirs <= old && (ours === 0 || (old === 1 && ours === 1 && count > 1));
  });
  return new Set(undone.map(([line]) => line));
}

/**
 * Settles the `moved` lines of a merge by keys for the side that a preference gives the merge by lines: they stay only
 * where that side has them. With `isNested`, a line goes together with the deeper lines below it.
 */
export function settleMoves(
  texts: Sides<string>,
  merged: string,
  moved: ReadonlySet<string>,
  resolve: Resolve,
  isNested: boolean,
) {
  const { conflicts } = resolveRegions(mergeLines(texts), resolve);
  const conflict = conflicts.find(({ resolution }) => resolution?.reason === "preferred");
  if (!conflict?.resolution) return undefined;
  const winner = texts[conflict.resolution.winner];
  const lines = splitLines(merged);
  const origins = originsOf(splitLines(winner).map(trimmed), lines.map(trimmed));
  const [expected, counts] = [countLines(winner), countLines(merged)];
  let droppedIndent = Number.POSITIVE_INFINITY;
  const kept = lines.filter((line, index) => {
    const [entry, count = 0] = [trimmed(line), counts.get(trimmed(line))];
    if (entry === "") return true;
    const isInDropped = isNested && indentOf(line) > droppedIndent;
    const isSpare = isInDropped || (moved.has(entry) && origins[index] === -1 && count > (expected.get(entry) ?? 0));
    if (!isInDropped) droppedIndent = isSpare ? indentOf(line) : Number.POSITIVE_INFINITY;
    if (isSpare) counts.set(entry, count - 1);
    return !isSpare;
  });
  return { text: kept.join(""), conflict };
}

/** Whether one side only moved an entry that the other edited, so that `merged` has the edited entry whole. */
export function isEditMoved(conflicts: readonly Conflict[], merged: string): boolean {
  const text = squeezed(merged);
  return conflicts.every(
    ({ base, repo, template }) =>
      base.includes("\n") && !(repo && template) && text.includes(squeezed(repo + template)),
  );
}
