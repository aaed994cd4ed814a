import { type Position, ReconcileError } from "../errors.js";

export const MAX_DEPTH = 100;
export const MAX_MERGED_DEPTH = 200;
/** Values in one file, before and after aliases are expanded. Each costs a parser some hundred bytes. */
export const MAX_WRITTEN_VALUES = 500_000;
export const MAX_VALUES = 1_000_000;
/** A merge holds several versions of a document at once. */
export const MAX_MERGED_VALUES = 250_000;
/** Forges refuse larger files, and a merge holds several copies of one in memory. */
export const MAX_FILE_MEGABYTES = 100;
/** Paths in one commit. A few git trees that repeat each other can name billions. */
export const MAX_PATHS = 250_000;

/** A long text counts as many values, since each use of it is written out in full. */
export function valuesIn(text: string): number {
  return 1 + Math.floor(text.length / 32);
}

export function tooDeep(at: Position): ReconcileError {
  const message = `Values are nested more than ${MAX_DEPTH} levels deep.`;
  return new ReconcileError("limit", { ...at, message, hint: "Look for a bracket that is never closed." });
}

/** `limit` is what the file has more than, such as "8 MB". */
export function tooLarge(limit: string, at: Position): ReconcileError {
  const message = `The file is too large: it holds more than ${limit}.`;
  return new ReconcileError("limit", { ...at, message, hint: "Split it into smaller files." });
}

export function checkSize(content: string | Buffer, megabytes: number, at: Position): void {
  if (content.length > megabytes * 2 ** 20) throw tooLarge(`${megabytes} MB`, at);
}

/** Refuses a text with more than `most` of the characters that start a value, before a parser spends memory on each. */
export function checkValues(text: string, most: number, at: Position): void {
  if (text.length <= most) return;
  const starts = /[,[{]\n?|\n *(?:- )?|[-?] /g;
  for (let count = 1; starts.test(text); count++) if (count > most) throw tooLarge(`${most} values`, at);
}
