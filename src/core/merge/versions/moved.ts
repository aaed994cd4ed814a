import { tally } from "../../collections.js";
import { once } from "../../memo.js";
import type { Sides } from "../text/lines.js";

/** How often a text has each word. A bare number counts together with the name before it. */
function countWords(text: string): Map<string, number> {
  const words = (text.match(/[\w@./:-]*\w/g) ?? []).filter((word) => !/^(version|rev|ref|tag)$/i.test(word));
  return tally(words.map((word, index) => (/[a-z]{2}/i.test(word) ? word : `${words[index - 1]} ${word}`)));
}

/**
 * Tells a block that the repo only moved, or rewrote, from one that it removed: the file has a version that the template
 * changed there as often as before. To skip the change would leave that version behind.
 */
export function movedBlocks(file: Sides<string>): (block: Sides<string>) => boolean {
  const counts = once(() => [file.base, file.repo].map(countWords));
  return (block) => {
    const [before, after] = counts();
    const kept = countWords(block.template);
    // A bare hash may be that of many things.
    const bumped = [...countWords(block.base).keys()].filter((word) => !kept.has(word) && !/^[\da-f]{40}$/.test(word));
    return bumped.some((word) => (after?.get(word) ?? 0) >= (before?.get(word) ?? Number.POSITIVE_INFINITY));
  };
}
