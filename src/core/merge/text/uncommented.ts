/**
 * One side uncomments a block that the other edits as a comment. A merge by keys would leave that edit beside the block,
 * where it has no effect, so this is a conflict. A preference settles the block alone:
 *
 *   base      repo     template     prefer: repo
 *   a: 1      a: 2     a: 1         a: 2
 *   # b: 1    b: 1     # b: 2       b: 1
 *   c: 1      c: 1     c: 2         c: 2
 *
 * The block is cut out of the base and the losing side, so that the winner's merges by keys as an addition.
 */
import { groupBy } from "../../collections.js";
import type { MergedText, Resolve } from "./conflict.js";
import { indentOf, originsOf, splitLines } from "./diff.js";
import { compareLines, mapSides, type Region, SIDES, type Sides } from "./lines.js";
import { withoutTrailingCommas } from "./moves.js";

const isComment = (line: string) => /^\s*(?:[#;]|\/\/)/.test(line);
/** A line without its comment sign, quotes, commas and space. */
const bare = (line: string) => line.replace(/^\s*(?:[#;]|\/\/)|["',\s]/g, "");
const keyOf = (line: string) => bare(line).replace(/[:=>].*/, "");

function contentOf(text: string): { comments: Set<string>; data: Set<string> } {
  const content = { comments: new Set<string>(), data: new Set<string>() };
  for (const line of splitLines(text)) content[isComment(line) ? "comments" : "data"].add(bare(line));
  return content;
}

/** The bare comments of `base` that `opener` has as data, if `editor` has changed the comments there. Else none. */
function openedAndEdited(base: string, opener: string, editor: string): string[] {
  const [old, opened] = [contentOf(base), contentOf(opener)];
  const nowData = [...old.comments].filter((line) => opened.data.has(line));
  const lines = nowData.filter((line) => /\w/.test(line) && !old.data.has(line) && !opened.comments.has(line));
  if (lines.length === 0) return [];
  const edited = contentOf(editor);
  const isNew = (line: string) => !old.comments.has(line) && !opened.comments.has(line) && !opened.data.has(line);
  const isRemoved = (line: string) => !edited.comments.has(line) && !edited.data.has(line);
  return [...edited.comments].some(isNew) || nowData.some(isRemoved) ? lines : [];
}

function isTorn(region: Region): region is Sides<string> {
  if (typeof region === "string" || !/[#;]|\/\//.test(region.base)) return false;
  const { base, repo, template } = region;
  return openedAndEdited(base, repo, template).length > 0 || openedAndEdited(base, template, repo).length > 0;
}

export const hasUncommentedConflict = (regions: readonly Region[]) => regions.some(isTorn);

/**
 * Settles each such block by preference, and leaves the rest of the file to `mergeRest`. Returns `undefined` if a block
 * has no preferred side. `markComments` gives a comment sign to each line of a comment that spans lines.
 */
export function mergeAroundBlocks(
  texts: Sides<string>,
  resolve: Resolve,
  mergeRest: (texts: Sides<string>) => MergedText | undefined,
  markComments = (text: string) => text,
): MergedText | undefined {
  const lines = mapSides(texts, splitLines);
  const starts = mapSides(texts, () => 0);
  const cuts = mapSides(texts, () => new Set<number>());
  const conflicts: MergedText["conflicts"] = [];
  for (const region of compareLines(mapSides(texts, markComments))) {
    const marked = mapSides(SIDES, (side) => splitLines(typeof region === "string" ? region : region[side]));
    if (isTorn(region)) {
      const hunk = mapSides(SIDES, (side) => lines[side].slice(starts[side], starts[side] + marked[side].length));
      const conflict = { pointer: "", ...mapSides(hunk, (each) => each.join("")) };
      const resolution = resolve(conflict);
      if (resolution?.reason !== "preferred") return undefined;
      conflicts.push({ ...conflict, resolution });
      const loser = resolution.winner === "repo" ? "template" : "repo";
      const block = findBlock(region.base, region[loser], region[resolution.winner]);
      for (const index of block.inBase) cuts.base.add(starts.base + index);
      for (const index of block.inLoser) cuts[loser].add(starts[loser] + index);
    }
    for (const side of [SIDES.base, SIDES.repo, SIDES.template]) starts[side] += marked[side].length;
  }

  const rest = mergeRest(
    mapSides(SIDES, (side) => {
      const text = lines[side].filter((_, index) => !cuts[side].has(index)).join("");
      // In JSON, the entry above the block may now be the last.
      return withoutTrailingCommas(texts[side]) === texts[side] ? withoutTrailingCommas(text) : text;
    }),
  );
  return rest && { ...rest, conflicts: [...conflicts, ...rest.conflicts] };
}

/** The indexes of the block's lines, in the base's and the loser's version of one hunk. */
function findBlock(baseText: string, loserText: string, winnerText: string) {
  const [base, loser] = [splitLines(baseText), splitLines(loserText)];
  const openedByLoser = openedAndEdited(baseText, loserText, winnerText);
  const opened = new Set([...openedByLoser, ...openedAndEdited(baseText, winnerText, loserText)]);
  const seeds = base.flatMap((line, index) => (isComment(line) && opened.has(bare(line)) ? index : []));
  const inBase = extendBlock(base, new Set(seeds));

  // Each of the base's comments claims one line: an equal one, or else one with its key.
  const origins = originsOf(base, loser);
  const unclaimed = new Set(inBase);
  const claimed = new Set<number>();
  for (const identity of [bare, keyOf]) {
    const waiting = groupBy(unclaimed, (index) => identity(base[index] as string));
    waiting.delete("");
    for (const [index, line] of loser.entries()) {
      const isFree = !claimed.has(index) && (isComment(line) || origins[index] === -1);
      const comment = isFree ? waiting.get(identity(line))?.shift() : undefined;
      if (comment !== undefined && unclaimed.delete(comment)) claimed.add(index);
    }
  }
  const inLoser = extendBlock(loser, claimed);

  // A setting that the loser dropped for the one that it uncommented is a part of the same edit.
  const keptKeys = new Set(loser.filter((line, index) => !inLoser.has(index) && !isComment(line)).map(keyOf));
  for (const [index, line] of openedByLoser.length > 0 ? base.entries() : []) {
    if (!isComment(line) && !keptKeys.has(keyOf(line))) inBase.add(index);
  }
  return { inBase, inLoser };
}

const isHeader = (line: string) => /^\s*\[+[\w"'].*\]\s*$/.test(line);

/** Adds to `block` the comments that touch it, the lines nested in it, and the keys under a `[section]` of it. */
function extendBlock(lines: readonly string[], block: Set<number>): Set<number> {
  let parent: string | undefined;
  for (const [index, line] of lines.entries()) {
    const isNested =
      parent !== undefined &&
      (line.trim() === "" || (isHeader(parent) ? !isHeader(line) : indentOf(line) > indentOf(parent)));
    if (isNested ? line.trim() !== "" : isComment(line) && block.has(index - 1)) block.add(index);
    if (!isNested) parent = block.has(index) && !isComment(line) ? line : undefined;
  }
  for (let index = lines.length - 1; index >= 0; index--) {
    if (isComment(lines[index] as string) && block.has(index + 1)) block.add(index);
  }
  return block;
}
