import { isText } from "../layers/compose/strategies.js";
import { formatOf } from "../merge/document/format.js";
import { mergeFile } from "../merge/merge-file.js";
import { diffLines, type Hunk, splitLines } from "../merge/text/diff.js";
import { type Entry, entryOf, latin1Entry, latin1Of, sameEntry, withMode } from "../tree.js";

/** Lines `[from, to)` give way to `lines`. */
export interface Splice extends Pick<Hunk, "from" | "to"> {
  lines: readonly string[];
}

export const latin1Lines = (entry: Entry) => splitLines(latin1Of(entry));

export function splicesBetween(before: Entry, after: Entry): Splice[] {
  const fresh = latin1Lines(after);
  return diffLines(latin1Lines(before), fresh).map(({ from, to, start, end }) => ({
    from,
    to,
    lines: fresh.slice(start, end),
  }));
}

export function applySplices(entry: Entry, splices: readonly Splice[]): Entry {
  const old = latin1Lines(entry);
  let [text, done] = ["", 0];
  for (const { from, to, lines } of splices.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    text += old.slice(done, from).join("") + lines.join("");
    done = to;
  }
  return latin1Entry(text + old.slice(done).join(""), entry.mode);
}

const isSame = (a: Splice, b: Splice) => a.from === b.from && a.to === b.to && a.lines.join("") === b.lines.join("");
const collide = (a: Splice, b: Splice) => (a.from < b.to && b.from < a.to) || (a.from === b.from && a.to === b.to);

/** Unlike a merge, this lets changes touch: the line above what another layer appends can still be edited. */
export function rebaseLines(before: Entry, after: Entry, onto: Entry): Entry | undefined {
  const theirs = splicesBetween(before, onto);
  const ours = splicesBetween(before, after).filter((splice) => !theirs.some((other) => isSame(splice, other)));
  if (ours.some((splice) => theirs.some((other) => collide(splice, other)))) return undefined;
  return applySplices(before, [...theirs, ...ours]);
}

/**
 * `onto`, with the change from `before` to `after` made in it. `undefined` if it differs where the change is. The
 * change from the lines `a b c` to `a B c`, rebased onto `a b`, gives `a B`.
 */
export function rebaseEdit(path: string, before: Entry, after: Entry, onto: Entry): Entry | undefined {
  if (sameEntry(before, onto) || sameEntry(after, onto)) return after;
  const mode = before.mode === after.mode ? onto.mode : after.mode;
  if (before.id === after.id) return withMode(onto, mode);
  if (before.id === onto.id) return withMode(after, mode);
  if (![before, after, onto].every(isText)) return undefined;
  if (!formatOf(path)) {
    const carried = rebaseLines(before, after, onto);
    return carried && withMode(carried, mode);
  }
  const merged = mergeFile({ path, base: before.bytes, repo: onto.bytes, template: after.bytes, strict: true });
  return merged.kind === "clean" ? entryOf(merged.bytes, mode) : undefined;
}
