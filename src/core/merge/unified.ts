import { diffLines, type Hunk, splitLines } from "./diff.js";

const CONTEXT = 3;

/**
 * The `@@` hunks of a unified diff, with no file header. Empty if the texts are the same. Context stops short of a
 * line that `isContext` refuses.
 */
export function unifiedDiff(before: string, after: string, isContext: (line: string) => boolean = () => true): string {
  const old = splitLines(before);
  const fresh = splitLines(after);
  const groups: Hunk[][] = [];
  for (const hunk of diffLines(old, fresh)) {
    const group = groups.at(-1);
    const gap = group && old.slice((group.at(-1) as Hunk).to, hunk.from);
    if (gap && gap.length <= 2 * CONTEXT && gap.every(isContext)) group.push(hunk);
    else groups.push([hunk]);
  }

  const mark = (sign: string, lines: string[]) =>
    lines.map((line) => sign + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`)).join("");
  const range = (start: number, end: number) => `${end === start ? start : start + 1},${end - start}`;

  const contextIn = (lines: string[]) =>
    lines.every(isContext) ? lines.length : lines.findIndex((line) => !isContext(line));

  const printGroup = (group: Hunk[]) => {
    const [first, last] = [group[0], group.at(-1)] as [Hunk, Hunk];
    const lead = contextIn(old.slice(Math.max(first.from - CONTEXT, 0), first.from).reverse());
    const trail = contextIn(old.slice(last.to, last.to + CONTEXT));
    let text = `@@ -${range(first.from - lead, last.to + trail)} +${range(first.start - lead, last.end + trail)} @@\n`;
    let done = first.from - lead;
    for (const { from, to, start, end } of group) {
      text += mark(" ", old.slice(done, from)) + mark("-", old.slice(from, to)) + mark("+", fresh.slice(start, end));
      done = to;
    }
    return text + mark(" ", old.slice(done, done + trail));
  };
  return groups.map(printGroup).join("");
}
