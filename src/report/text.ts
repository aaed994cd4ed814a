import pico from "picocolors";
import { describePosition, type Problem } from "../core/errors.js";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
type Span = string | { text: string; style: Style };
/** One line of terminal text. Whatever its spans hold, it prints as one line with no control codes. */
export type Line = Span | Span[];

export const styled = (style: Style, text: string): Span => ({ style, text });

const textOf = (span: Span) => (typeof span === "string" ? span : span.text);

const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Shows control characters and direction overrides as escapes, so that they cannot act on a terminal or log. */
export function visibleLines(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The same, on one line. */
export function visible(text: string): string {
  return visibleLines(text).replaceAll("\n", "\\n");
}

export function renderLines(lines: readonly Line[], colour: boolean): string {
  const colours = pico.createColors(colour);
  const render = (line: Line): string => {
    if (typeof line === "string") return visible(line);
    if (!Array.isArray(line)) return colours[line.style](visible(line.text));
    return colour ? line.map(render).join("") : visible(line.map(textOf).join(""));
  };
  return lines.map((line) => `${render(line).trimEnd()}\n`).join("");
}

/** Lines up the cells of each row. */
export function columns(rows: readonly Span[][], indent = ""): Line[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, index) => {
      widths[index] = Math.max(widths[index] ?? 0, textOf(cell).length);
    });
  }
  return rows.map((row) => {
    const line: Span[] = [indent];
    row.forEach((cell, index) => {
      line.push(cell, " ".repeat((widths[index] ?? 0) - textOf(cell).length + 2));
    });
    return line;
  });
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** "2 failed, 5 in-sync". Zeros are left out. */
export function listAmounts(parts: ReadonlyArray<readonly [amount: number, label: string]>): string {
  return parts.flatMap(([amount, label]) => (amount > 0 ? `${amount} ${label}` : [])).join(", ");
}

/** How many rows have each status, in the order given. */
export function tallyOf(rows: ReadonlyArray<{ status: string }>, order: readonly string[]): string {
  return listAmounts(order.map((status) => [rows.filter((row) => row.status === status).length, status]));
}

/** "40 satellites in shard 1/3". */
export function satelliteCount({ satellites, shard }: { satellites: readonly unknown[]; shard?: string }): string {
  return count(satellites.length, "satellite") + (shard === undefined ? "" : ` in shard ${shard}`);
}

export const NAMED = 3;

/** "a, b, c and 2 more". A single further name is listed instead of counted. */
export function nameSome(names: readonly string[]): string {
  const rest = names.length - NAMED;
  return rest > 1 ? `${names.slice(0, NAMED).join(", ")} and ${rest} more` : names.join(", ");
}

/** The last line of a list that shows only its first `shown` items. */
export function andMore(total: number, shown: number): Line[] {
  return total > shown ? [styled("dim", `  and ${total - shown} more, which --json lists`)] : [];
}

export function problemLines(level: "error" | "warning", problems: Problem | readonly Problem[]): Line[] {
  const linesOf = (problem: Problem): Line[] => {
    const where = problem.file === undefined ? "" : `${describePosition(problem)}: `;
    return [
      [styled(level === "error" ? "red" : "yellow", `${level}: `), styled("bold", where), problem.message],
      ...(problem.via?.length ? [styled("dim", `  reached through ${problem.via.join(" → ")}`)] : []),
      ...(problem.hint ? [`  ${problem.hint}`] : []),
    ];
  };
  return [problems].flat().flatMap(linesOf);
}
