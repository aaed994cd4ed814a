import { type Position, ReconcileError } from "../../errors.js";
import { splitLines } from "../../merge/text/diff.js";

interface Hunk {
  /** The index of the first old line, as the header states it. */
  start: number;
  lines: Array<{ sign: " " | "-" | "+"; text: string; endsFile?: boolean }>;
  at: Position;
}

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const bare = (line: string) => line.replace(/\r?\n$/, "");

/** Line counts in headers are often wrong in patches that people write, so the lines themselves decide. */
function parseHunks(patch: string, origin: Position): Hunk[] {
  const hunks: Hunk[] = [];
  const lines = patch.replace(/(\r?\n)+$/, "").split(/\r?\n/);
  let owed = { old: 0, fresh: 0 };
  for (const [index, line] of lines.entries()) {
    const at = { ...origin, line: (origin.line ?? 1) + index };
    const refuse = (message: string, hint: string) => new ReconcileError("layer", { ...at, message, hint });
    const header = HEADER.exec(line);
    const hunk = hunks.at(-1);
    const isComplete = owed.old <= 0 && owed.fresh <= 0;
    if (header) {
      owed = { old: Number(header[2] ?? 1), fresh: Number(header[3] ?? 1) };
      hunks.push({ start: Math.max(0, Number(header[1]) - (owed.old === 0 ? 0 : 1)), lines: [], at });
    } else if (!hunk || (isComplete && line === "")) continue;
    else if (isComplete && line === "-- ")
      break; // The signature of `git format-patch`.
    else if (
      line.startsWith("diff ") ||
      (isComplete && line.startsWith("--- ") && lines[index + 1]?.startsWith("+++ "))
    ) {
      throw refuse("The patch covers a second file.", 'Keep one file in each patch, or list it under "verbatim".');
    } else if (line.startsWith("\\")) Object.assign(hunk.lines.at(-1) ?? {}, { endsFile: true });
    else {
      // Editors strip the space that marks an empty line of context.
      const sign = line[0] ?? " ";
      if (sign !== " " && sign !== "-" && sign !== "+") {
        throw refuse("This line is not part of a unified diff.", 'Start it with a space, "+" or "-".');
      }
      hunk.lines.push({ sign, text: line.slice(1) });
      if (sign !== "+") owed.old--;
      if (sign !== "-") owed.fresh--;
    }
  }
  if (hunks.length > 0) return hunks;
  const hint = 'Write a unified diff, whose hunks start like "@@ -1,3 +1,4 @@".';
  throw new ReconcileError("layer", { ...origin, message: "The patch has no hunks.", hint });
}

interface PatchTarget {
  text: string;
  /** For messages. */
  name: string;
  /** The text is known to differ from the one that the patch was written for. */
  hasDrifted?: boolean;
}

/**
 * Applies a unified diff, and keeps the target's line ends. A hunk may have moved, but its context must be intact.
 *
 * Say a hunk turns `b, c` at line 2 into `b, x`. In `a, new, b, c` those lines are not at line 2, but they occur once,
 * so the result is `a, new, b, x`. If they occurred twice, or not at all, the hunk would be refused.
 */
export function applyUnifiedPatch({ text, name, hasDrifted }: PatchTarget, patch: string, origin: Position): string {
  const lines = splitLines(text);
  const contents = lines.map(bare);
  const lineEnd = lines[0]?.endsWith("\r\n") ? "\r\n" : "\n";
  const output: string[] = [];
  let done = 0;
  let shift = 0;
  for (const hunk of parseHunks(patch, origin)) {
    const old = hunk.lines.filter(({ sign }) => sign !== "+").map((line) => line.text);
    const stated = hunk.start + shift;
    const fits = (start: number) =>
      start >= done && start + old.length <= lines.length && old.every((line, i) => contents[start + i] === line);
    const isTrusted = fits(stated) && !(hasDrifted && old.length === 0);
    const matches = isTrusted ? [stated] : old.length === 0 ? [] : [...lines.keys()].filter(fits);
    const [start] = matches;
    if (start === undefined || matches.length > 1) {
      const cause = start === undefined ? "its lines are not there" : `its lines are there ${matches.length} times`;
      throw new ReconcileError("layer", {
        ...hunk.at,
        message: `This hunk does not apply to ${name}${hasDrifted ? ", which has changed" : ""}: ${cause}.`,
        hint: "Write the patch again for the inherited file, or record its baseContent in a sidecar.",
      });
    }
    output.push(lines.slice(done, start).join(""));
    done = start;
    shift = start - hunk.start;
    for (const { sign, text: content, endsFile } of hunk.lines) {
      if (sign === "+") output.push(endsFile ? content : content + lineEnd);
      else if (sign === " ") output.push(lines[done++] as string);
      else done++;
    }
  }
  output.push(lines.slice(done).join(""));
  // A line that once ended the file must not fuse with one that now follows it.
  const parts = output.filter((part) => part !== "");
  return parts.map((part, i) => (i < parts.length - 1 && !part.endsWith("\n") ? part + lineEnd : part)).join("");
}
