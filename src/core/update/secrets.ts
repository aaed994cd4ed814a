import type { Composition, OutputFile } from "../layers/compose/compose.js";
import { overriding } from "../layers/variables/variables.js";
import { memoize } from "../memo.js";
import { diffLines, splitLines } from "../merge/text/diff.js";
import type { Mode } from "../tree.js";
import { type Entry, entryOf } from "../tree.js";

/*
 * The baseline of a file that holds a secret has a mark in the secret's place, and nothing that was derived from it,
 * not even a hash. Searching the output for the value would miss one that went through a filter such as
 * `base64_encode`. So the file is rendered twice more, from two stand-ins, and the mark goes wherever those differ.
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
  /** A secret was not given in this run. What stands in for it must not replace the one that the repo has. */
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

/** What the baseline keeps of the template's file at `path`. */
export function storedForm(wanted: Composition, path: string): Entry {
  const file = wanted.files.get(path) as OutputFile;
  return file.holdsSecret ? withMarks(wanted, path, file.entry.mode) : file.entry;
}

const withMarks = memoize((wanted: Composition, path: string, mode: Mode): Entry => {
  const [lines = [], others = []] = composeWithStandIns(wanted).map(({ files }) =>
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

/** Where a key or certificate ends can be told, so the lines below it are not taken for a part of it. */
function upToEndOfKey(lines: string[], after: string): string[] {
  const last = lines[0]?.includes("-----BEGIN") ? lines.findLastIndex((line) => line.includes("-----END")) : -1;
  const below = last < 0 ? -1 : lines.findIndex((line, index) => index > last && line.trim() !== after.trim());
  return below < 0 ? lines : lines.slice(0, below);
}

/** What `value` has around the texts of `between`, if it has them all. */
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

/** Each marked line of `stored`, with the lines that `real` has in its place and around it. */
function markedLines(stored: readonly string[], real: readonly string[]) {
  return diffLines(stored, real).flatMap(({ from, to, start, end }) => {
    let region = real.slice(start, end);
    return stored.slice(from, to).flatMap((line, offset) => {
      const [before = "", ...between] = line.split(MARK);
      const after = between.pop();
      if (after === undefined) return [];
      const around = region.join("\n");
      const first = region.findIndex((each) => each.startsWith(before));
      const rest = first < 0 ? [] : region.slice(first);
      // A secret such as a private key takes several lines: all of them, up to the next marked one.
      const next = stored.slice(from + offset + 1, to).find((each) => each.includes(MARK));
      const stop =
        next === undefined ? -1 : rest.findIndex((each, n) => n > 0 && each.startsWith(next.split(MARK)[0] as string));
      const lines = stop < 0 ? rest : rest.slice(0, stop);
      region = region.slice(Math.max(first, 0) + Math.min(lines.length, stop < 0 ? 1 : stop));
      const valueIn = (text: string | undefined) => {
        if (text === undefined || text.length < before.length + after.length || !text.endsWith(after)) return undefined;
        const value = text.slice(before.length, text.length - after.length);
        return splitAround(value, between) && value;
      };
      const long = lines.length > 0 ? valueIn(upToEndOfKey(lines, after).join("\n")) : undefined;
      return [{ index: from + offset, before, between, after, around, short: valueIn(lines[0]), long }];
    });
  });
}

type MarkedLine = ReturnType<typeof markedLines>[number];

/** The secrets in the template's file at `path`, as it spells them now. */
export function secretsOf(wanted: Composition, path: string): CurrentSecrets {
  const { entry, holdsSecret } = wanted.files.get(path) as OutputFile;
  const marked = holdsSecret ? markedLines(linesOf(storedForm(wanted, path).bytes), linesOf(entry.bytes)) : [];
  const { unsetSecrets, secrets } = wanted.values;
  return {
    found: marked.flatMap(({ before, after, long }) => (long === undefined ? [] : [{ before, value: long, after }])),
    mayBeEmpty: unsetSecrets.length > 0,
    mayBeDefault: unsetSecrets.some((name) => secrets.has(name)),
  };
}

function holds(text: string, { before, value, after }: Secret): boolean {
  const at = text.indexOf(before + value);
  const rest = text.slice(at + before.length + value.length);
  return at >= 0 && (/^(\s|$)/.test(rest) || (after !== "" && rest.startsWith(after)));
}

const keysIn = (text: string) => text.split("-----END").length - 1;

/**
 * The secret that the repo has, from its first line or from all the lines that may belong to it. Where its end is not
 * certain, the mark stays: both sides then differ from the base, which is a conflict.
 */
function earlierSecret({ short, long, between, after }: MarkedLine, given: string | undefined): string {
  if (long?.startsWith("-----BEGIN")) return keysIn(long) === keysIn(given ?? long) ? long : MARK;
  if (short === undefined) return long === undefined ? (given ?? MARK) : MARK;
  if (given?.includes("\n") && long !== short) return MARK;
  // Text after a secret that has no spaces is a remark of the repo's.
  if (given !== undefined && !/\s/.test(given)) return short.split(/\s/)[0] as string;
  const isOpenEnded = after === "" && /\s/.test(splitAround(short, between)?.at(-1) ?? "");
  return isOpenEnded ? MARK : short;
}

/**
 * Fills the marks of a stored baseline in. Where the repo's file has another value than `current`, that is taken for
 * the earlier secret, so that the merge replaces it. Where the repo has rewritten the line, that is its edit.
 */
export function restoreSecrets(stored: Buffer, repo: Buffer, current: CurrentSecrets): Buffer {
  const lines = linesOf(stored);
  for (const line of markedLines(lines, linesOf(repo))) {
    const { index, before, between, after, around } = line;
    const alike = current.found.filter(({ value }) => splitAround(value, between));
    const kept = alike.find(({ value }) => holds(around, { before, value, after }));
    const given = alike.find((each) => each.before === before)?.value;
    const isReplaced = given === undefined ? !current.mayBeEmpty : !current.mayBeDefault;
    lines[index] = before + (kept?.value ?? (isReplaced ? earlierSecret(line, given) : (given ?? ""))) + after;
  }
  return Buffer.from(lines.join(stored.includes("\r\n") ? "\r\n" : "\n"), "latin1");
}

/** What the repo's file has where its stored baseline has a mark. */
export function secretsIn(stored: Buffer, repo: Buffer): string[] {
  return markedLines(linesOf(stored), linesOf(repo)).flatMap(({ between, short, long }) => {
    const value = short?.startsWith("-----BEGIN") ? long : (short ?? long);
    if (value === undefined) return [];
    const texts = (splitAround(value, between) ?? []).map((part) => Buffer.from(part, "latin1").toString());
    // Text after a secret may be a remark of the repo's.
    return texts.flatMap((text) => [text, text.replace(/\s+(#|\/\/).*/, "")]);
  });
}
