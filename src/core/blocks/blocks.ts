import { BOM } from "../merge/text/encoding.js";
import { commentSyntaxOf } from "./comments.js";

/*
 * A block is the lines between two comments:
 *
 *   <!-- stagefreight:begin badges -->
 *   ![CI](ci.svg)
 *   <!-- stagefreight:end badges -->
 *
 * All text here is Latin-1, which maps bytes to characters one to one, so every byte outside a block comes back as it
 * went in. `removeBlock` takes out exactly what `addBlock` put in, also in a file with no final newline.
 */

export const BLOCK_ID = /^\w+([.-]\w+)*$/;

export type BlockPosition = "top" | "end";

/** Offsets in a text. The range from `start` to `end` includes both marker lines. */
export interface Block {
  start: number;
  bodyStart: number;
  bodyEnd: number;
  end: number;
  /** With LF line ends. */
  body: string;
}

const MARKER =
  /(?<=^|\n|^\xEF\xBB\xBF)[ \t]*(?:REM|[!#%*./;<{-]{1,4})[ \t]*stagefreight:(begin|end)[ \t]+(\w+(?:[.-]\w+)*)[ \t]*(?:-->|\*\/\}?)?[ \t]*(?:\r?\n|$)/g;

const toLf = (text: string) => text.replaceAll("\r\n", "\n");
const lineEndOf = (text: string) => /\r?\n/.exec(text)?.[0] ?? "\n";

/** The blocks by id. An id maps to `undefined` if its markers are repeated, unpaired or nested. */
export function findBlocks(text: string): Map<string, Block | undefined> {
  const blocks = new Map<string, Block | undefined>();
  const markers = text.includes("stagefreight:") ? [...text.matchAll(MARKER)] : [];
  for (let index = 0; index < markers.length; index++) {
    const [begin, end] = [markers[index] as RegExpExecArray, markers[index + 1]];
    const id = begin[2] as string;
    if (blocks.has(id) || begin[1] !== "begin" || end?.[1] !== "end" || end[2] !== id) {
      blocks.set(id, undefined);
      continue;
    }
    const bodyStart = begin.index + begin[0].length;
    const body = toLf(text.slice(bodyStart, end.index));
    blocks.set(id, { start: begin.index, bodyStart, bodyEnd: end.index, end: end.index + end[0].length, body });
    index++;
  }
  return blocks;
}

/** `content` as the body of a block in this file. */
export function blockBody(path: string, content: string): string {
  const lines = toLf(content).replace(/(?<=[^\n])$/, "\n");
  return commentSyntaxOf(path)?.isPadded ? `\n${lines}\n` : lines;
}

export function replaceBody(text: string, { start, bodyStart, bodyEnd }: Block, body: string): string {
  return (
    text.slice(0, bodyStart) + body.replaceAll("\n", lineEndOf(text.slice(start, bodyStart))) + text.slice(bodyEnd)
  );
}

/** Lines that work only at the very start of a file, such as a shebang, by the file names that can have them. */
const PROLOGUES: Array<[name: RegExp, lines: RegExp]> = [
  [/./, /^#!(?!\[).*(\r?\n|$)/],
  [/\.(md|markdown|mdx|html?|s?css)$/i, /^(---|\+\+\+)[ \t]*\r?\n(.*\r?\n)*?\1[ \t]*(\r?\n|$)/],
  [/\.ya?ml$/i, /^(#cloud-config[ \t]*\r?\n)?((%.*\r?\n)*---[ \t]*(\r?\n|$))?/],
  [/./, /^(<\?xml\s[^>]*>|<\?php\b|<!doctype\s|@charset\s|@echo off).*(\r?\n|$)/i],
  [/(docker|container)file/i, /^(#[ \t]*(syntax|escape|check)[ \t]*=.*(\r?\n|$))+/i],
  [/\.(pyi?|rb)$/i, /^(#.*(coding[:=]|frozen_string_literal:).*(\r?\n|$))+/],
];

/** The offset for a new top block: after the prologue, and after any of the blocks `above` that directly follow it. */
function topOf(path: string, text: string, above: readonly string[]): number {
  let offset = text.startsWith(BOM) ? BOM.length : 0;
  for (const [name, lines] of PROLOGUES) if (name.test(path)) offset += lines.exec(text.slice(offset))?.[0].length ?? 0;
  for (const [id, block] of findBlocks(text)) {
    if (block && above.includes(id) && block.start >= offset && text.slice(offset, block.start).trim() === "")
      offset = block.end;
  }
  return offset;
}

/** Inserts a new block at its position. The file must have a comment syntax. */
export function addBlock(
  path: string,
  text: string,
  id: string,
  body: string,
  positions: ReadonlyMap<string, BlockPosition>,
) {
  const { open, close, isPadded } = commentSyntaxOf(path) ?? { open: "#" };
  const marker = (kind: string) => [open, `stagefreight:${kind}`, id, close].filter(Boolean).join(" ");
  const ids = [...positions.keys()];
  const above = ids.slice(0, ids.indexOf(id)).filter((each) => positions.get(each) === "top");
  const offset = positions.get(id) === "top" ? topOf(path, text, above) : text.length;
  const [before, after] = [text.slice(0, offset), text.slice(offset)];
  const isFirst = before === "" || before === BOM;
  const gap = isPadded ? "\n" : "";
  let added = `${marker("begin")}\n${body}${marker("end")}\n`;
  added = isFirst ? added + (after && gap) : gap + added;
  if (!isFirst && !before.endsWith("\n")) added = `\n${added.slice(0, -1)}`;
  return before + added.replaceAll("\n", lineEndOf(text)) + after;
}

export function removeBlock(path: string, text: string, { start, end }: Block): string {
  let [before, after] = [text.slice(0, start), text.slice(end)];
  const withoutLineEnd = (some: string) => some.replace(/\r?\n$/, "");
  if (commentSyntaxOf(path)?.isPadded) {
    if (before === "" || before === BOM) after = after.replace(/^\r?\n/, "");
    else if (/(^|\n|^\xEF\xBB\xBF)\r?\n$/.test(before)) before = withoutLineEnd(before);
  }
  return (text[end - 1] === "\n" ? before : withoutLineEnd(before)) + after;
}

/** `text` with these bodies in its blocks. A block whose body is `undefined` is taken out. */
export function withBodies(path: string, text: string, bodyFor: (id: string) => string | undefined): string {
  const blocks = [...findBlocks(text)].reverse();
  return blocks.reduce((rest, [id, block]) => {
    const body = block && bodyFor(id);
    if (!block || body === block.body) return rest;
    // Taking out a later block may have taken this one's last line end.
    const now = { ...block, end: Math.min(block.end, rest.length) };
    return body === undefined ? removeBlock(path, rest, now) : replaceBody(rest, now, body);
  }, text);
}
