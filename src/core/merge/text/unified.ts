import { diffLines, type Hunk, splitLines } from "./diff.js";

export const CONTEXT = 3;

/** One `@@` hunk: the old lines `[from, to)`, and the changes among them. */
export interface Excerpt {
  from: number;
  to: number;
  changes: Hunk[];
}

/** The `@@` hunks of a unified diff, with no file header. Empty if the texts are the same. */
export function unifiedDiff(before: string, after: string): string {
  const [old, fresh] = [splitLines(before), splitLines(after)];
  const excerpts: Excerpt[] = [];
  for (const change of diffLines(old, fresh)) {
    const [from, to] = [Math.max(change.from - CONTEXT, 0), Math.min(change.to + CONTEXT, old.length)];
    const last = excerpts.at(-1);
    if (last && from <= last.to) {
      last.to = to;
      last.changes.push(change);
    } else excerpts.push({ from, to, changes: [change] });
  }
  return printExcerpts(old, fresh, excerpts);
}

export function printExcerpts(old: readonly string[], fresh: readonly string[], excerpts: readonly Excerpt[]): string {
  const mark = (sign: string, lines: string[]) =>
    lines.map((line) => sign + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`)).join("");
  const range = (start: number, end: number) => `${end === start ? start : start + 1},${end - start}`;

  const print = (excerpt: Excerpt) => {
    const [first, last] = [excerpt.changes[0], excerpt.changes.at(-1)] as [Hunk, Hunk];
    const [lead, trail] = [first.from - excerpt.from, excerpt.to - last.to];
    let text = `@@ -${range(excerpt.from, excerpt.to)} +${range(first.start - lead, last.end + trail)} @@\n`;
    let done = excerpt.from;
    for (const { from, to, start, end } of excerpt.changes) {
      text += mark(" ", old.slice(done, from)) + mark("-", old.slice(from, to)) + mark("+", fresh.slice(start, end));
      done = to;
    }
    return text + mark(" ", old.slice(done, excerpt.to));
  };
  return excerpts.map(print).join("");
}
