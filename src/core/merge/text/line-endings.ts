import { originsOf, splitLines } from "./diff.js";

/** A file's text, and its name for messages. */
export interface Source {
  text: string;
  file: string;
}

/** What an editor or a checkout may change in a file without changing its content. */
export interface TextStyle {
  bom: boolean;
  lineEnds: "lf" | "crlf" | "mixed";
  finalNewline: boolean;
  /** The text with its own line ends. */
  original: string;
}

export interface Normalized extends TextStyle {
  /** With no byte order mark, with LF line ends, and with a final one unless it is empty. */
  text: string;
}

export function normalize(source: string): Normalized {
  const bom = source.startsWith("\uFEFF");
  const original = bom ? source.slice(1) : source;
  const hasCrlf = original.includes("\r\n");
  const text = hasCrlf ? original.replaceAll("\r\n", "\n") : original;
  const lineEnds = !hasCrlf ? "lf" : /(?<!\r)\n/.test(original) ? "mixed" : "crlf";
  const finalNewline = text === "" || text.endsWith("\n");
  return { text: finalNewline ? text : `${text}\n`, bom, lineEnds, finalNewline, original };
}

export function restoreStyle(text: string, { bom, lineEnds, finalNewline, original }: TextStyle): string {
  let styled = lineEnds === "crlf" ? text.replaceAll("\n", "\r\n") : text;
  if (lineEnds === "mixed") styled = withLineEndsOf(original, text);
  return (bom ? "\uFEFF" : "") + (finalNewline ? styled : styled.replace(/\r?\n$/, ""));
}

/** Lines that `model` has keep their ends there, and a new line ends as the one above it does. */
function withLineEndsOf(model: string, text: string): string {
  const old = splitLines(model);
  const lines = splitLines(text);
  const origins = originsOf(splitLines(normalize(model).text), lines);
  let isCrlf = old[0]?.endsWith("\r\n");
  const restore = (line: string, index: number) => {
    isCrlf = old[origins[index] ?? -1]?.endsWith("\r\n") ?? isCrlf;
    return isCrlf ? `${line.slice(0, -1)}\r\n` : line;
  };
  return lines.map(restore).join("");
}
