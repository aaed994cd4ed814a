import { memoize } from "../../memo.js";
import { splitLines } from "./diff.js";

/** Git's own test: a NUL among the first 8,000 bytes. */
export function isBinary(bytes: Buffer): boolean {
  return (bytes.length > 8000 ? bytes.subarray(0, 8000) : bytes).includes(0);
}

const MAX_TEXT_MEGABYTES = 16;
const MAX_LINES = 500_000;

const exceedsLimits = memoize((bytes: Buffer) => {
  let lines = 0;
  for (let at = bytes.indexOf(10); at >= 0 && lines <= MAX_LINES; at = bytes.indexOf(10, at + 1)) lines++;
  return lines > MAX_LINES || bytes.length > MAX_TEXT_MEGABYTES * 2 ** 20;
});

const isTooLong = (bytes: Buffer) => bytes.length > MAX_LINES && exceedsLimits(bytes);

/** A file that is only ever compared whole: it is binary, or its lines would not fit in memory. */
export function isOpaque(bytes: Buffer): boolean {
  return isBinary(bytes) || isTooLong(bytes);
}

/** The bytes, one to a character, with LF line ends. */
export const withLf = (bytes: Buffer) => bytes.toString("latin1").replaceAll("\r\n", "\n");

/** Whether two files differ by no more than a CRLF checkout does. */
export function sameIgnoringLineEnds(a: Buffer, b: Buffer): boolean {
  if (a.equals(b)) return true;
  return (a.includes(13) || b.includes(13)) && !isOpaque(a) && !isOpaque(b) && withLf(a) === withLf(b);
}

/** How many bytes each distinct line accounts for. Cached, because rename detection compares each file with many. */
const census = memoize((bytes: Buffer) => {
  const text = withLf(bytes);
  const weights = new Map<string, number>();
  for (const line of splitLines(text)) weights.set(line, (weights.get(line) ?? 0) + line.length);
  return { size: text.length, weights };
});

/** The `similarity` that git, too, takes for a rename. */
export const RENAMED = 0.5;

/** From 0 to 1: the share of the larger file that is made of lines which both hold. */
export function similarity(a: Buffer, b: Buffer): number {
  if (isTooLong(a) || isTooLong(b)) return Number(a.equals(b));
  const [first, second] = [census(a), census(b)];
  let shared = 0;
  for (const [line, weight] of first.weights) shared += Math.min(weight, second.weights.get(line) ?? 0);
  const size = Math.max(first.size, second.size);
  return size === 0 ? 1 : shared / size;
}
