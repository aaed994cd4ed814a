import type { Composition, OutputFile } from "../../layers/compose/compose.js";
import { overriding } from "../../layers/variables/variables.js";
import { memoize } from "../../memo.js";
import { diffLines, splitLines } from "../../merge/text/diff.js";
import { type Entry, entryOf, type Mode } from "../../tree.js";

/*
 * The baseline of a file that holds a secret has a mark in the secret's place, and nothing that was derived from it,
 * not even a hash. Searching the output for the value would miss one that went through a filter such as
 * `base64_encode`. So the file is rendered twice more, from two stand-ins, and the mark goes wherever those differ:
 *
 *   KEY="{{ token | base64_encode }}"   gives   KEY="UVFR…"   and   KEY="N2c3…",   and so   KEY="<stagefreight:secret>"
 */
export const MARK = "<stagefreight:secret>";

/** They differ in every character and in length, so that no encoding gives them a start or an end in common. */
const STAND_INS = [
  { text: "Q".repeat(12), number: 1111 },
  { text: "7g".repeat(7), number: 28282 },
] as const;

/** A secret as it is written on one line, with what stands before and after it there. Several on a line are one value. */
interface Secret {
  before: string;
  value: string;
  after: string;
}

export interface CurrentSecrets {
  found: readonly Secret[];
  /** A secret was not given in this run, so neither an empty value nor its default may replace the one in the repo. */
  mayBeEmpty?: boolean;
  mayBeDefault?: boolean;
}

function disguise(value: unknown, standIn: (typeof STAND_INS)[number]): unknown {
  if (typeof value === "number") return standIn.number;
  if (typeof value === "string") return value && standIn.text;
  if (Array.isArray(value)) return value.map((item) => disguise(item, standIn));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, disguise(inner, standIn)]));
}

const composeWithStandIns = memoize(({ values, withValues }: Composition) =>
  STAND_INS.map((standIn) => withValues(overriding(values, values.secrets, (value) => disguise(value, standIn)))),
);

function markDifference(a: string, b: string): string {
  // Words between two secrets are the template's, and can be edited. The colon of `user:password` is not worth a mark.
  const parts = a.split(STAND_INS[0].text);
  if (parts.slice(1, -1).some((part) => /\w/.test(part)) && parts.join(STAND_INS[1].text) === b)
    return parts.join(MARK);
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (end < shorter - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return a.slice(0, start) + MARK + a.slice(a.length - end);
}

/** The template's file at `path` as the baseline stores it, with any secret masked. */
export function storedForm(composition: Composition, path: string): Entry {
  const file = composition.files.get(path) as OutputFile;
  return file.holdsSecret ? withMarks(composition, path, file.entry.mode) : file.entry;
}

const withMarks = memoize((composition: Composition, path: string, mode: Mode): Entry => {
  const [lines = [], others = []] = composeWithStandIns(composition).map(({ files }) =>
    splitLines(files.get(path)?.entry.bytes.toString() ?? ""),
  );
  for (const { from, to, start, end } of diffLines(lines, others).toReversed()) {
    const [ours, theirs] = [lines.slice(from, to), others.slice(start, end)];
    const marked =
      ours.length === theirs.length
        ? ours.map((line, index) => markDifference(line, theirs[index] as string))
        : [markDifference(ours.join(""), theirs.join(""))];
    lines.splice(from, to - from, ...marked);
  }
  return entryOf(lines.join(""), mode);
});

const linesOf = (bytes: Buffer) => bytes.toString("latin1").split(/\r?\n/);

/** Splits `value` at each text of `between` in turn. `undefined` if one is missing. */
function splitAround(value: string, between: readonly string[]): string[] | undefined {
  const parts: string[] = [];
  let start = 0;
  for (const text of between) {
    const at = value.indexOf(text, start);
    if (at < 0) return undefined;
    parts.push(value.slice(start, at));
    start = at + text.length;
  }
  return [...parts, value.slice(start)];
}

/**
 * Each marked line of `stored`, with the `values` that `real` may have in the mark's place, shortest first. A secret may
 * take any of the lines that `stored` lacks below it: for `A=<mark>`, the lines `A=1` and `2` give "1" and "1\n2".
 */
function markedLines(stored: readonly string[], real: readonly string[]) {
  return diffLines(stored, real).flatMap(({ from, to, start, end }, number, hunks) => {
    // A blank line inside a secret may have been paired with the one below the mark.
    const below = hunks[number + 1];
    const goesOn = below && below.from === below.to && stored.slice(to, below.from).join("").trim() === "";
    let region = real.slice(start, goesOn ? below.end : end);
    return stored.slice(from, to).flatMap((line, offset) => {
      const [before = "", ...between] = line.split(MARK);
      const after = between.pop();
      if (after === undefined) return [];
      const around = region.join("\n");
      const first = region.findIndex((each) => each.startsWith(before));
      const rest = first < 0 ? [] : region.slice(first);
      const next = stored.slice(from + offset + 1, to).find((each) => each.includes(MARK));
      const stop =
        next === undefined ? -1 : rest.findIndex((each, n) => n > 0 && each.startsWith(next.split(MARK)[0] as string));
      region = region.slice(Math.max(first, 0) + (stop < 0 ? Math.min(rest.length, 1) : stop));
      const text = (stop < 0 ? rest : rest.slice(0, stop)).join("\n").slice(before.length);
      const values = [...(first < 0 ? [] : text.matchAll(/$/gm))]
        .flatMap(({ index }) => (text.endsWith(after, index) ? text.slice(0, index - after.length) : []))
        .filter((value) => splitAround(value, between));
      return [{ index: from + offset, before, between, after, around, values }];
    });
  });
}

type MarkedLine = ReturnType<typeof markedLines>[number];

/** The secrets in the template's file at `path`, as it spells them now. */
export function secretsOf(composition: Composition, path: string): CurrentSecrets {
  const { entry, holdsSecret } = composition.files.get(path) as OutputFile;
  const marked = holdsSecret ? markedLines(linesOf(storedForm(composition, path).bytes), linesOf(entry.bytes)) : [];
  const { unsetSecrets, secrets } = composition.values;
  return {
    found: marked.flatMap(({ before, after, values }) => values.slice(-1).map((value) => ({ before, value, after }))),
    mayBeEmpty: unsetSecrets.length > 0,
    mayBeDefault: unsetSecrets.some((name) => secrets.has(name)),
  };
}

function holds(text: string, { before, value, after }: Secret): boolean {
  const at = text.indexOf(before + value);
  const rest = text.slice(at + before.length + value.length);
  return at >= 0 && (/^(\s|$)/.test(rest) || (after !== "" && rest.startsWith(after)));
}

const isKey = (value = "") => value.startsWith("-----BEGIN");
/** A key or certificate can only end with its `-----END` line. */
const possible = (values: string[]) =>
  values.filter((value) => !isKey(value) || (value.trimEnd().endsWith("-----") && value.includes("-----END")));

/** For callers that only compare: the whole of a PEM key, or else the first line. */
function likelySecret({ values }: MarkedLine): string | undefined {
  return possible(values).at(isKey(values[0]) ? -1 : 0);
}

/**
 * The secret that `given` is to replace, if there is just one place where it can end. Otherwise the mark stays: both
 * sides then differ from the base, which is a conflict.
 */
function earlierSecret({ values, between, after }: MarkedLine, given: string | undefined): string {
  if (values.length === 0) return given ?? MARK;
  const ends = possible(values);
  const value = ends.at(given?.endsWith("\n") ? -1 : 0);
  if (value === undefined || ends.some((each) => each.trimEnd() !== value.trimEnd())) return MARK;
  // With no text after the mark, any space may start a comment of the repo's.
  const isOpenEnded = after === "" && !isKey(value) && /\s\S/.test(splitAround(value, between)?.at(-1) ?? "");
  return isOpenEnded ? MARK : value;
}

/** Whether one of the repo's `own` lines has the name that stands before the mark, as `export A=1` has for `A=<mark>`. */
function isNamedIn(own: readonly string[], { before }: MarkedLine): boolean {
  const wordsOf = (text = ""): string[] => text.match(/\w+/g) ?? [];
  const name = wordsOf(before.split(/[=:]/)[0]).at(-1);
  return name !== undefined && own.some((line) => wordsOf(line.replace(/(^|\s)(#|\/\/).*/, "")).includes(name));
}

function secretFor(line: MarkedLine, current: CurrentSecrets, own: readonly string[]): string {
  const { before, between, after, around } = line;
  const alike = current.found.filter(({ value }) => splitAround(value, between));
  const kept = alike.find(({ value }) => holds(around, { before, value, after }));
  const given = alike.find((each) => each.before === before)?.value;
  const isReplaced = given === undefined ? !current.mayBeEmpty : !current.mayBeDefault;
  if (!kept && isReplaced && given && line.values.length === 0) {
    const stale = own.filter(
      (each) => !current.found.some(({ value }) => each.includes(value.split("\n")[0] as string)),
    );
    const parts = splitAround(given, between)?.flatMap((part) => part.split("\n")) ?? [];
    const isCurrent = parts.every((part) => own.some((each) => each.includes(part)));
    if (!isCurrent && isNamedIn(stale, line)) return MARK;
  }
  return kept?.value ?? (isReplaced ? earlierSecret(line, given) : (given ?? ""));
}

/**
 * Fills the marks of a stored baseline in. Where the repo's file has another value than `current`, that is taken for
 * the earlier secret, so that the merge replaces it. Where the repo has moved or rewritten the line, a new value is a
 * conflict. Without `current` the baseline is only to be compared.
 */
export function restoreSecrets(stored: Buffer, repo: Buffer, current?: CurrentSecrets): Buffer {
  const lines = linesOf(stored);
  const [given, real] = [new Set(lines), linesOf(repo)];
  const own = real.filter((line) => !given.has(line));
  for (const line of markedLines(lines, real)) {
    lines[line.index] =
      line.before + (current ? secretFor(line, current, own) : (likelySecret(line) ?? MARK)) + line.after;
  }
  return Buffer.from(lines.join(stored.includes("\r\n") ? "\r\n" : "\n"), "latin1");
}

/** The secrets in the repo's file, found where its stored baseline has a mark. */
export function secretsIn(stored: Buffer, repo: Buffer): string[] {
  return markedLines(linesOf(stored), linesOf(repo)).flatMap((line) => {
    const value = likelySecret(line) ?? line.values.at(-1);
    if (value === undefined) return [];
    const texts = (splitAround(value, line.between) ?? []).map((part) => Buffer.from(part, "latin1").toString());
    // Text after a secret may be a comment of the repo's.
    return texts.flatMap((text) => [text, text.replace(/\s+(#|\/\/).*/, "")]);
  });
}
