import { splitLines } from "./diff.js";
import type { Region, Sides } from "./lines.js";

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
