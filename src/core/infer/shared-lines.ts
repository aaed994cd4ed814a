import { diffLines, originsOf } from "../merge/text/diff.js";
import { settingIn } from "./settings.js";
import { documentFrequencies, mostCommon, normalizeText } from "./similarity.js";

type Lines = readonly string[];

/** For each line of `own`, the index of the line of `other` that says the same or sets the same key, or -1. */
export function counterparts(own: Lines, other: Lines, path: string): number[] {
  const [ours, theirs] = [own.map(normalizeText), other.map(normalizeText)];
  const found = originsOf(theirs, ours);
  const labels = (lines: Lines, side: string) => lines.map((line) => settingIn(line, path)?.label ?? side);
  for (const { from, to, start, end } of diffLines(theirs, ours)) {
    const paired = originsOf(labels(other.slice(from, to), "other"), labels(own.slice(start, end), "own"));
    for (const [offset, origin] of paired.entries()) if (origin >= 0) found[start + offset] = from + origin;
  }
  return found;
}

const isBlank = (line: string) => line.trim() === "";

/** Drops the blank lines that removals have left side by side, or at either end. */
function withoutSpareBlanks(lines: Lines): string[] {
  const kept = lines.filter((line, index) => !isBlank(line) || !isBlank(lines[index - 1] ?? ""));
  return kept.slice(0, kept.findLastIndex((line) => !isBlank(line)) + 1);
}

/** The rules that most copies have, in any order. A comment stays with the rules below it. */
export function withSharedRules(own: Lines, copies: readonly Lines[], path: string): string[] {
  const keyOf = (line: string) => settingIn(line, path)?.label ?? normalizeText(line);
  const counts = documentFrequencies(copies.map((lines) => lines.map(keyOf)));
  const isShared = (line: string) => (counts.get(keyOf(line)) ?? 0) > copies.length / 2;
  // What a go.mod marks as indirect is worked out by a tool, as a lock file is.
  const shared = own.filter((line) => isBlank(line) || (isShared(line) && !line.endsWith("// indirect")));
  const kept = shared
    .join("\n")
    .replace(/^\w+ \(\s*\)$/gm, "")
    .split("\n");
  return shared.length === own.length ? shared : withoutSpareBlanks(kept);
}

/** Whether lines can go without breaking those around them: they close each bracket and block that they open. */
function standsAlone(lines: Lines): boolean {
  const text = lines.join("\n");
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  return (
    /^\S/.test(text) &&
    count(/[([{]|^\s*(if|ifn?(eq|def)|define|case)\b|\bdo\b|<\w[^>]*(?<!\/)>/gm) ===
      count(/[)\]}]|^\s*(fi|endif|endef|esac|done|end)\b|<\//gm) &&
    count(/```/g) % 2 === 0
  );
}

/**
 * Moves a typical copy towards the majority. The lines that most copies have are anchors. A gap between two anchors
 * gets the text that most copies have there, or else keeps its own, without the paragraphs that no other copy has.
 *
 *   own: a x b c      others: a b y c,  a b y c      result: a b y c
 */
export function withSharedLines(own: Lines, copies: readonly Lines[], path: string): string[] {
  const aligned = copies.map((lines) => ({ lines, at: counterparts(own, lines, path) }));
  const isMost = (count: number) => count > copies.length / 2;
  const isFixed = own.map(
    (line, index) => !isBlank(line) && isMost(aligned.filter(({ at }) => at[index] !== -1).length),
  );
  const counts = documentFrequencies(copies.map((lines) => lines.map(normalizeText)));
  // Copies may hold one line in different places. It must then neither go nor come twice.
  const hasMoved = (gap: Lines) => gap.some((line) => /\w/.test(line) && isMost(counts.get(normalizeText(line)) ?? 0));
  const ownLines = new Set(own.map(normalizeText));
  const result: string[] = [];
  let start = 0;
  for (const end of [...own.keys(), own.length].filter((index) => isFixed[index] ?? true)) {
    const gaps = aligned.flatMap(({ lines, at }) => {
      const [before = -1, after = lines.length] = [at[start - 1], at[end]];
      return (start > 0 && before < 0) || after < 0 ? [] : [lines.slice(before + 1, after)];
    });
    const keyOf = (gap: Lines) => JSON.stringify(gap.map(normalizeText));
    const { value, count } = mostCommon(gaps.map(keyOf));
    const mine = own.slice(start, end);
    const usual = [mine, ...gaps].find((gap) => keyOf(gap) === value);
    // A text that only a few copies share still replaces a unique one with as many lines.
    const isAlone = gaps.filter((gap) => keyOf(gap) === keyOf(mine)).length < 2;
    const agreed = isMost(count) || (count > 1 && isAlone && usual?.length === mine.length) ? usual : undefined;
    // Lines that no other copy has are dropped if some copy has nothing here, or if they are whole XML elements.
    const isLone = copies.length > 2 && mine.every((line) => isBlank(line) || counts.get(normalizeText(line)) === 1);
    const canGo = gaps.some(({ length }) => length === 0) || mine.every((line) => /^\s*<[^<>]*\/>$/.test(line));
    const trimmed = (gap: Lines) => withoutParagraphs(gap, end === own.length);
    // Every copy has a paragraph here, in rival wordings. Dropping it would give a text that no repo has.
    const isRival = !isAlone && gaps.every((gap) => trimmed(gap).length < gap.length);
    const fallback = isLone && canGo && !mine.every(isBlank) ? [] : isRival ? mine : trimmed(mine);
    const isSafe = !hasMoved(mine) && !hasMoved(agreed?.filter((line) => ownLines.has(normalizeText(line))) ?? []);
    result.push(...(isSafe ? (agreed ?? fallback) : mine), ...own.slice(end, end + 1));
    start = end + 1;
  }
  return result;
}

/** Drops what lies between the first and the last blank line. The rest belongs to the lines on either side. */
function withoutParagraphs(gap: Lines, isAtEnd: boolean): Lines {
  const first = gap.findIndex(isBlank);
  const last = isAtEnd ? gap.length : gap.findLastIndex(isBlank);
  return first >= 0 && standsAlone(gap.slice(first + 1, last)) ? gap.toSpliced(first, last - first) : gap;
}
