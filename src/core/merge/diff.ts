import diffSequences from "@jest/diff-sequences";

/** Items `[from, to)` of the old sequence became items `[start, end)` of the new one. */
export interface Hunk {
  from: number;
  to: number;
  start: number;
  end: number;
}

/** Lines with their line ends, so that joining them gives the text back. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function diffLines(before: readonly string[], after: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let from = 0;
  let start = 0;
  const common = (length: number, to: number, end: number) => {
    if (to > from || end > start) hunks.push({ from, to, start, end });
    from = to + length;
    start = end + length;
  };
  diffSequences(before.length, after.length, (a, b) => before[a] === after[b], common);
  common(0, before.length, after.length);
  return hunks;
}
