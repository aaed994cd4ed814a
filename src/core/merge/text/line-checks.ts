/** What the lines of a structured file show, and its tree does not. */
import type { Conflict } from "./conflict.js";
import { originsOf, splitLines } from "./diff.js";
import { mapSides, type Region, type Sides } from "./lines.js";

const COMMENT = /^\s*(?:[#;]|\/\/)/;
const commentsIn = (text: string) => splitLines(text).filter((line) => COMMENT.test(line));
const bare = (line: string) => line.replace(/^\s*(?:[#;]|\/\/)|["',\s]/g, "");

/** Whether `opened` has a comment of the base as data, and `edited` has new comments there. */
function isOpenedAndEdited(base: string, opened: string, edited: string): boolean {
  const dataIn = (text: string) =>
    new Set(
      splitLines(text)
        .filter((line) => !COMMENT.test(line))
        .map(bare),
    );
  const [comments, old, data] = [new Set(commentsIn(base).map(bare)), dataIn(base), dataIn(opened)];
  const kept = new Set(commentsIn(opened).map(bare));
  const isOpened = [...comments].some((line) => /\w/.test(line) && data.has(line) && !old.has(line) && !kept.has(line));
  if (!isOpened) return false;
  const later = new Set(commentsIn(edited).map(bare));
  const stillHas = dataIn(edited);
  const isNew = (line: string) => !comments.has(line) && !kept.has(line) && !data.has(line);
  return (
    [...later].some(isNew) || [...comments].some((line) => data.has(line) && !later.has(line) && !stillHas.has(line))
  );
}

/**
 * Whether one side has uncommented a block that the other edited as a comment. To the structure that edit is only a
 * comment, which it would leave beside the block, where it has no effect.
 */
export function hasUncommentedConflict(regions: readonly Region[]): boolean {
  const isTorn = ({ base, repo, template }: Sides<string>) =>
    isOpenedAndEdited(base, repo, template) || isOpenedAndEdited(base, template, repo);
  return regions.some((region) => typeof region !== "string" && /[#;]|\/\//.test(region.base) && isTorn(region));
}

const squeezed = (text: string) => text.replace(/[\s,]+/g, "");

const trimmed = (line: string) => line.trim().replace(/,$/, "");

function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.split("\n").map(trimmed)) {
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return counts;
}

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

/** `merged` with those lines only where `side` has them. */
export function withMovesOf(side: string, merged: string, moved: ReadonlySet<string>): string {
  const lines = splitLines(merged);
  const origins = originsOf(splitLines(side).map(trimmed), lines.map(trimmed));
  const expected = countLines(side);
  const counts = countLines(merged);
  const kept = lines.filter((line, index) => {
    const [entry, count = 0] = [trimmed(line), counts.get(trimmed(line))];
    const isSpare = moved.has(entry) && origins[index] === -1 && count > (expected.get(entry) ?? 0);
    if (isSpare) counts.set(entry, count - 1);
    return !isSpare;
  });
  return kept.join("");
}

/** Whether one side only moved an entry that the other edited, so that `merged` has the edited entry whole. */
export function isEditMoved(conflicts: readonly Conflict[], merged: string): boolean {
  const text = squeezed(merged);
  return conflicts.every(
    ({ base, repo, template }) =>
      base.includes("\n") && !(repo && template) && text.includes(squeezed(repo + template)),
  );
}
