import { diffLines, splitLines } from "../merge/text/diff.js";
import { type Fragment, joinFragments, type OutputRun, type Trace } from "./trace-template.js";

/*
 * Makes an edit of a rendered file in its template, and keeps the tags:
 *
 *   template                 output           the repo's edit   new template
 *   image: {{ name }}:1.0    image: api:1.0   image: api:2.0    image: {{ name }}:2.0
 *
 * A trace (`trace-template.ts`) says which fragment of the template gave each run of the output: here `{{ name }}` gave `api`. The
 * two outputs are diffed, by words where a line has a tag, and each edit goes to the fragment whose run it falls in. Had
 * the repo changed `api`, its text would replace the tag, which is then reported as lost.
 */

/** Characters `[from, to)` of the output became `text`. */
interface TextEdit {
  from: number;
  to: number;
  text: string;
  /** The edit deletes text rather than replacing it, so a tag that it covers is meant to go. */
  isRemoval: boolean;
}

/** A part of the new source. `isNew` text is the repo's. */
export interface Segment extends Pick<Fragment, "kind" | "source"> {
  isNew?: boolean;
}

const WORD = "[\\p{L}\\p{N}]";
const wordsOf = (text: string) => text.match(new RegExp(`${WORD}+|[^]`, "gu")) ?? [];
const isWordy = (character = "") => new RegExp(WORD, "u").test(character);

function editsBetween(old: readonly string[], fresh: readonly string[], offset = 0) {
  const starts = [offset];
  for (const item of old) starts.push((starts.at(-1) as number) + item.length);
  return diffLines(old, fresh).map(({ from, to, start, end }) => ({
    from: starts[from] as number,
    to: starts[to] as number,
    text: fresh.slice(start, end).join(""),
  }));
}

/** By lines, and by words where a tag stands in those lines. */
function textEdits(before: string, after: string, runs: readonly OutputRun[]): TextEdit[] {
  return editsBetween(splitLines(before), splitLines(after)).flatMap((hunk) => {
    const hasTag = runs.some(
      ({ fragment, start, end }) => fragment.kind === "tag" && start < hunk.to && end >= hunk.from,
    );
    const edits = hasTag
      ? editsBetween(wordsOf(before.slice(hunk.from, hunk.to)), wordsOf(hunk.text), hunk.from)
      : [hunk];
    const onlyRemoves = edits.every(({ text }) => text.trim() === "");
    return edits.map((edit) => ({
      ...edit,
      isRemoval: onlyRemoves || (edit.text === "" && before.slice(edit.from, edit.to).includes("\n")),
    }));
  });
}

/** The indentation of the first line that is not blank. */
const indentOf = (text: string) => /^[ \t]*(?=\S)/m.exec(text)?.[0].length ?? Number.NaN;

/**
 * The run that takes an edit's new text. At the edge of a condition that is the outside, so that every repo gets it.
 * A line that is indented under the condition's own lines stays inside, or other repos would have it under another key.
 */
function hostOf({ from, to, text }: TextEdit, runs: readonly OutputRun[], before: string): OutputRun | undefined {
  if (to > from) return runs.find(({ end }) => end > from);
  const around = runs.filter(({ start, end }) => start <= from && from <= end);
  const texts = around.filter(({ fragment }) => fragment.kind !== "tag");
  const isParent = (run: OutputRun) => {
    const outside = runs.slice(0, runs.indexOf(run)).findLast(({ fragment }) => fragment.depth < run.fragment.depth);
    if (!outside || outside.end >= from) return false;
    return indentOf(before.slice(before.lastIndexOf("\n", outside.end - 1) + 1, from)) < indentOf(text);
  };
  const parent = before[from - 1] === "\n" ? texts.find(isParent) : undefined;
  return parent ?? texts.toSorted((a, b) => a.fragment.depth - b.fragment.depth)[0] ?? around[0];
}

/** Where `value` stands in `text` as a word of its own. An open side may join another word. */
export function findValue(text: string, value: string, open = { left: false, right: false }): number {
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
    const joinsLeft = isWordy(text[at - 1]) && isWordy(value[0]);
    const joinsRight = isWordy(text[at + value.length]) && isWordy(value.at(-1));
    if ((open.left || !joinsLeft) && (open.right || !joinsRight)) return at;
  }
  return -1;
}

/** New text, with `tag` in place of `length` characters at `at`. */
export function withTag({ source }: Segment, at: number, length: number, tag: string): Segment[] {
  const text = (part: string): Segment => ({ kind: "text", source: part, isNew: true });
  return [text(source.slice(0, at)), { kind: "tag", source: tag }, text(source.slice(at + length))];
}

/**
 * Makes the edit from `before` to `after`, two outputs, in the template that gave `before`. `lost` lists the tags
 * that one repo's text has replaced. `finish` may rework the segments before they are joined.
 */
export function retemplate(
  { fragments, runs }: Trace,
  { before, after }: { before: string; after: string },
  finish: (segments: Segment[]) => Segment[],
): { source: string; lost: string[] } {
  const edits = textEdits(before, after, runs).map((edit) => ({ ...edit, host: hostOf(edit, runs, before) }));
  const edited = new Map<Fragment, Segment[]>();
  const touched: Array<OutputRun & { isRemoved: boolean }> = [];
  for (const run of runs) {
    const { fragment, start, end } = run;
    const own = edits.filter(({ from, to, host }) => host === run || (start < end && from < end && to > start));
    if (own.length === 0) continue;
    const isTag = fragment.kind === "tag";
    const kind = isTag ? "text" : fragment.kind;
    const segments: Segment[] = [];
    let done = start;
    for (const { from, to, text, host } of own) {
      segments.push({ kind, source: before.slice(done, Math.max(done, from)), isNew: isTag });
      if (host === run) segments.push({ kind, source: text, isNew: true });
      done = Math.min(to, end);
    }
    segments.push({ kind, source: before.slice(done, end), isNew: isTag });
    edited.set(fragment, segments);
    const isEmptied = segments.every(({ source }) => source.trim() === "");
    if (isTag) touched.push({ ...run, isRemoved: isEmptied && own.every(({ isRemoval }) => isRemoval) });
  }

  const segments = fragments.flatMap((fragment): Segment[] => edited.get(fragment) ?? [fragment]);
  const lost = touched.filter((run) => !restoreTag(segments, run, before) && !run.isRemoved);
  return { source: joinFragments(finish(segments)), lost: lost.map(({ fragment }) => fragment.source.trim()) };
}

/** A value that has only moved, with its line or within it, takes its tag along. */
function restoreTag(segments: Segment[], { fragment, start, end }: OutputRun, before: string): boolean {
  const value = before.slice(start, end);
  const open = { left: isWordy(before[start - 1]), right: isWordy(before[end]) };
  for (const [index, segment] of segments.entries()) {
    const at = segment.isNew && segment.kind === "text" && value ? findValue(segment.source, value, open) : -1;
    if (at < 0) continue;
    segments.splice(index, 1, ...withTag(segment, at, value.length, fragment.source));
    return true;
  }
  return false;
}
