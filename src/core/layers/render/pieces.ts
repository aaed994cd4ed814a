/** One output, or one tag with its block. */
export interface Piece {
  /** The plain text that leads up to it. */
  before: string;
  liquid: string;
  /** The offset of `liquid` in the template. */
  start: number;
}

/** A template as plain text and the Liquid in it. */
export interface Pieces {
  pieces: Piece[];
  after: string;
}

/** Text between pieces does not count towards a render's size limit, so there must not be much of it. */
const MAX_LENGTH = 32_000;
/** One that is not closed runs to the end. */
const OUTPUT_OR_TAG = /\{\{.*?(?:\}\}|$)|\{%-?\s*(\w*).*?(?:%\}|$)/gs;
const BLOCKS = new Set(["if", "unless", "case", "for", "tablerow", "capture", "comment", "raw", "block"]);
/** It trims the text beside it, depends on the template's own path, or acts on all that follows. */
const REACHES_OUT = /^..-|-..$|\b(?:include|render|layout|break|continue)\b/;

/**
 * Cuts a template into pieces that Liquid can parse one by one, unless one of them reaches out. This only counts blocks
 * and knows nothing of quotes or raw text. Where that makes a cut wrong, the piece before it does not parse.
 */
export function piecesOf(text: string): Pieces | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const pieces: Piece[] = [];
  let start = 0;
  let end = 0;
  let depth = 0;
  for (let found = OUTPUT_OR_TAG.exec(text); found; found = OUTPUT_OR_TAG.exec(text)) {
    const tag = found[1] ?? "";
    if (depth === 0) start = found.index;
    depth += BLOCKS.has(tag) ? 1 : tag.startsWith("end") ? -1 : 0;
    if (depth !== 0) continue;
    pieces.push({ before: text.slice(end, start), liquid: text.slice(start, OUTPUT_OR_TAG.lastIndex), start });
    end = OUTPUT_OR_TAG.lastIndex;
  }
  const isCut = depth === 0 && !pieces.some(({ liquid }) => REACHES_OUT.test(liquid));
  return isCut ? { pieces, after: text.slice(end) } : undefined;
}
