import { diffLines, splitLines } from "../merge/text/diff.js";
import { CONTEXT, type Excerpt, printExcerpts, unifiedDiff } from "../merge/text/unified.js";
import { type LayerEdit, normalizeLine, type Varying, varies } from "./source.js";

/** The amounts of context to try. Among repeated lines, only a longer one may be unique. */
const REACHES = [CONTEXT, 4 * CONTEXT, 16 * CONTEXT];

/**
 * A unified diff that applies to every repo's rendering of `before`. Its context is limited to lines that all repos
 * have, and must match only once. Here `name: {{ name }}` varies, so the context stops below it:
 *
 *   before      after       diff
 *   name: api   name: api   @@ -2,3 +2,4 @@
 *   steps:      steps:       steps:
 *   - build     - build      - build
 *   - test      - lint      +- lint
 *               - test       - test
 *
 * `undefined` if there is no such context, because a line number may mean another place in another repo.
 */
export function portableDiff(edit: LayerEdit, before: string, after: string, varying: Varying): string | undefined {
  if (!varies(varying)) return unifiedDiff(before, after);
  const [old, fresh] = [splitLines(before), splitLines(after)];
  const normalized = old.map(normalizeLine);
  const among = (lines: ReadonlySet<string>, at: number) => at < old.length && lines.has(normalized[at] as string);
  const isBorder = (at: number) => among(varying.borders, at);
  const isFixed = (at: number) =>
    at >= 0 && at < old.length && !among(varying.valued, at) && !among(varying.conditional, at) && !isBorder(at);

  const changes = diffLines(old, fresh);
  const excerptsWithin = (reach: number) => {
    const excerpts: Excerpt[] = [];
    for (const change of changes) {
      let { from, to } = change;
      // Another repo may have more lines above a border, so the context cannot extend past one.
      if (from === to || !isBorder(from)) while (change.from - from < reach && isFixed(from - 1)) from--;
      while (to - change.to < reach && isFixed(to)) to++;
      const last = excerpts.at(-1);
      if (last && from < last.to) {
        last.to = to;
        last.changes.push(change);
      } else excerpts.push({ from, to, changes: [change] });
    }
    return excerpts;
  };

  const isHeld = ({ from, to }: Excerpt) => {
    if (from === to) return from === 0;
    const indexes = Array.from({ length: to - from }, (_, offset) => from + offset);
    const recursAt = (start: number) => start !== from && indexes.every((at) => old[at] === old[start + at - from]);
    if (indexes.slice(1).some(isBorder) || indexes.every((at) => among(varying.unseen, at))) return false;
    return !old.some((_, start) => recursAt(start));
  };

  for (const reach of REACHES) {
    const excerpts = excerptsWithin(reach);
    if (excerpts.every(isHeld)) return printExcerpts(old, fresh, excerpts);
  }
  // With --literal the context quotes this repo's lines, and the patch fails in repos where they differ.
  return edit.literal && !edit.holdsSecret ? unifiedDiff(before, after) : undefined;
}
