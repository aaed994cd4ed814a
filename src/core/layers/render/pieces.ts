/** An output or tag that is not closed runs to the end of the text. */
const OUTPUT_OR_TAG = /\{\{.*?(?:\}\}|$)|\{%-?\s*(\w*).*?(?:%\}|$)/gs;
/** The tags of conditions. Others may loop, read a file, or leave something behind for a later tag. */
const CONDITION = /^(?:(?:end)?(?:if|unless|case)|elsif|else|when)$/;
const OPENS_BLOCK = /^(?:if|unless|case)$/;
const TRIMS_NEIGHBOUR = /^..-|-..$/;

/**
 * Cuts a template into plain text and pieces of Liquid, in turn, if each piece means the same wherever it stands:
 *
 *   "a {{ b }} c {% if d %}e{% endif %}"  gives  ["a ", "{{ b }}", " c ", "{% if d %}e{% endif %}", ""]
 *
 * This knows nothing of quotes. Where that makes a cut wrong, the piece before it does not parse.
 */
export function piecesOf(text: string): string[] | undefined {
  const pieces: string[] = [];
  let start = 0;
  let end = 0;
  let depth = 0;
  for (const { 0: found, 1: tag, index } of text.matchAll(OUTPUT_OR_TAG)) {
    if ((tag !== undefined && !CONDITION.test(tag)) || found.includes("{%", 1)) return undefined;
    if (depth === 0) start = index;
    if (tag) depth += OPENS_BLOCK.test(tag) ? 1 : tag.startsWith("end") ? -1 : 0;
    if (depth !== 0) continue;
    const piece = text.slice(start, index + found.length);
    if (TRIMS_NEIGHBOUR.test(piece)) return undefined;
    pieces.push(text.slice(end, start), piece);
    end = start + piece.length;
  }
  return depth === 0 ? [...pieces, text.slice(end)] : undefined;
}
