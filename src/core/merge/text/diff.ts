import diffSequences from "@jest/diff-sequences";

/** Items `[from, to)` of the old sequence became items `[start, end)` of the new one. */
export interface Hunk {
  from: number;
  to: number;
  start: number;
  end: number;
}

/** The shortest edit takes quadratic time to find, so it is only sought among this many lines of each side. */
const WINDOW = 400;
/** After a small change, the sides are back in step once this many lines agree within `REACH` lines. */
const RUN = 12;
const REACH = 64;
/** How often a stretch between anchors is searched for anchors of its own. */
const MAX_ROUNDS = 4;

/** Lines with their line ends, so that joining them gives the text back. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

export const indentOf = (line: string) => line.length - line.trimStart().length;

/**
 * What changed, in time about linear in the size of the input.
 *
 *   before  a b c d
 *   after   a x c d e
 *   hunks   { from: 1, to: 2, start: 1, end: 2 }, { from: 4, to: 4, start: 4, end: 5 }
 *
 * A large input is first cut at lines that occur once on each side, as in a patience diff. Myers diff does the rest.
 */
export function diffLines(before: readonly string[], after: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let from = 0;
  let start = 0;
  const common = (length: number, to: number, end: number) => {
    if (to > from || end > start) hunks.push({ from, to, start, end });
    from = to + length;
    start = end + length;
  };
  const rest = alignSmallChanges(before, after, common);
  align(before, after, rest, common, 0);
  common(0, before.length, after.length);
  return slide(hunks, before, after);
}

type Lines = readonly string[];
/** Called, in order, for each run of lines that both sides have. */
type Common = (length: number, inBefore: number, inAfter: number) => void;

/** Walks through large files for as long as each change is small, which needs no index. Returns the rest. */
function alignSmallChanges(before: Lines, after: Lines, common: Common): Hunk {
  let [from, start] = [0, 0];
  const runAt = (inBefore: number, inAfter: number, most: number) => {
    let length = 0;
    while (length < most && inBefore + length < before.length && before[inBefore + length] === after[inAfter + length])
      length++;
    return length;
  };
  const nextStep = (): [number, number] | undefined => {
    // Among repeated lines a replacement also looks like an insertion, so equal lengths decide for the replacement.
    for (let skip = 1; before.length - from === after.length - start && skip < RUN; skip++) {
      if (runAt(from + skip, start + skip, RUN) === RUN) return [from + skip, start + skip];
    }
    for (let distance = 1; distance <= REACH; distance++) {
      for (let skip = 0; skip <= distance; skip++) {
        if (runAt(from + skip, start + distance - skip, RUN) === RUN) return [from + skip, start + distance - skip];
      }
    }
    return undefined;
  };
  while (before.length - from > WINDOW && after.length - start > WINDOW) {
    const length = runAt(from, start, Number.POSITIVE_INFINITY);
    const step = length > 0 ? ([from + length, start + length] as const) : nextStep();
    if (!step) break;
    if (length > 0) common(length, from, start);
    else align(before, after, { from, to: step[0], start, end: step[1] }, common, 0);
    [from, start] = step;
  }
  return { from, to: before.length, start, end: after.length };
}

function align(before: Lines, after: Lines, range: Hunk, common: Common, round: number): void {
  let { from, to, start, end } = range;
  for (; from < to && start < end && before[from] === after[start]; start++) from++;
  for (; from < to && start < end && before[to - 1] === after[end - 1]; end--) to--;
  if (from > range.from) common(from - range.from, range.from, range.start);

  if (from < to && start < end) {
    const isLarge = Math.max(to - from, end - start) > WINDOW && round < MAX_ROUNDS;
    const anchors = isLarge ? anchorsIn(before, after, { from, to, start, end }) : [];
    for (const [inBefore, inAfter] of anchors) {
      align(before, after, { from, to: inBefore, start, end: inAfter }, common, round + 1);
      [from, start] = [inBefore, inAfter];
    }
    if (anchors.length > 0) align(before, after, { from, to, start, end }, common, round + 1);
    else alignInWindows(before, after, { from, to, start, end }, common);
  }
  if (to < range.to) common(range.to - to, to, end);
}

/** The longest chain of lines that occur once on each side and in the same order, as in a patience diff. */
function anchorsIn(before: Lines, after: Lines, { from, to, start, end }: Hunk): Array<[number, number]> {
  const REPEATED = -1;
  const positions = new Map<string | undefined, number>();
  for (let at = from; at < to; at++) positions.set(before[at], positions.has(before[at]) ? REPEATED : at);
  const partners = new Int32Array(to - from);
  for (let at = start; at < end; at++) {
    const position = positions.get(after[at]) ?? REPEATED;
    if (position !== REPEATED) partners[position - from] = partners[position - from] === 0 ? at + 1 : REPEATED;
  }

  // `tails[n]` ends the best chain of n + 1 lines so far.
  const tails: number[] = [];
  const links = new Int32Array(to - from);
  const partnerOf = (index: number | undefined) => partners[index ?? -1] ?? 0;
  partners.forEach((partner, index) => {
    if (partner <= 0) return;
    let high = tails.length;
    for (let low = high > 0 && partnerOf(tails[high - 1]) < partner ? high : 0; low < high; ) {
      const middle = (low + high) >> 1;
      if (partnerOf(tails[middle]) < partner) low = middle + 1;
      else high = middle;
    }
    links[index] = high > 0 ? (tails[high - 1] as number) : -1;
    tails[high] = index;
  });

  // One anchor is enough for each stretch in which the sides stay in step.
  const anchors: Array<[number, number]> = [];
  for (let index = tails.at(-1) ?? -1, next = -1; index >= 0; next = index, index = links[index] ?? -1) {
    const previous = links[index] ?? -1;
    const offset = partnerOf(index) - index;
    const inStep =
      next >= 0 && previous >= 0 && partnerOf(next) - next === offset && partnerOf(previous) - previous === offset;
    if (!inStep || (anchors.at(-1)?.[0] ?? 0) - (from + index) > WINDOW / 4)
      anchors.push([from + index, partnerOf(index) - 1]);
  }
  return anchors.reverse();
}

function alignInWindows(before: Lines, after: Lines, { from, to, start, end }: Hunk, common: Common): void {
  // Lines that the other side lacks cannot match, and leaving them out makes a rewrite cheap.
  const shared = (lines: Lines, first: number, last: number, others: Lines) => {
    const known = new Set(others);
    const positions: number[] = [];
    for (let at = first; at < last; at++) if (known.has(lines[at] as string)) positions.push(at);
    return positions;
  };
  const old = shared(before, from, to, after.slice(start, end));
  const fresh = shared(after, start, end, before.slice(from, to));

  for (let a = 0, b = 0; a < old.length && b < fresh.length; ) {
    const [left, top] = [a, b];
    const isLast = old.length - a <= WINDOW && fresh.length - b <= WINDOW;
    // The far half of a window is aligned against a false end, so it is looked at again in the next.
    const trusted = isLast ? WINDOW : WINDOW / 2;
    diffSequences(
      Math.min(WINDOW, old.length - a),
      Math.min(WINDOW, fresh.length - b),
      (i, j) => before[old[left + i] as number] === after[fresh[top + j] as number],
      (length, i, j) => {
        for (let n = 0; n < length && (Math.max(i, j) + n < trusted || (a === left && b === top)); n++) {
          [a, b] = [left + i + n + 1, top + j + n + 1];
          common(1, old[a - 1] as number, fresh[b - 1] as number);
        }
      },
    );
    if (isLast) return;
    if (a === left) [a, b] = old.length - a > fresh.length - b ? [a + trusted, b] : [a, b + trusted];
  }
}

/**
 * An insertion or a deletion among repeated lines can stand in several places. It joins a neighbouring change if it
 * can reach one, and otherwise stands as late as it can, so that two diffs show one change in one place.
 */
function slide(hunks: Hunk[], before: Lines, after: Lines): Hunk[] {
  const slid: Hunk[] = [];
  for (const [index, hunk] of hunks.entries()) {
    const [previous, next] = [slid.at(-1), hunks[index + 1]];
    const [lines, first, last] = hunk.from === hunk.to ? [after, hunk.start, hunk.end] : [before, hunk.from, hunk.to];
    const room = (most: number, step: number, offset: number) => {
      let count = 0;
      const isPure = hunk.from === hunk.to || hunk.start === hunk.end;
      while (isPure && count < most && lines[first + offset + count * step] === lines[last + offset + count * step])
        count++;
      return count;
    };
    const above = hunk.from - (previous?.to ?? 0);
    if (previous && room(above, -1, -1) === above) {
      [previous.to, previous.end] = [hunk.to - above, hunk.end - above];
      continue;
    }
    const down = room((next?.from ?? before.length) - hunk.to, 1, 0);
    const moved = { from: hunk.from + down, to: hunk.to + down, start: hunk.start + down, end: hunk.end + down };
    if (moved.to === next?.from) [next.from, next.start] = [moved.from, moved.start];
    else slid.push(moved);
  }
  return slid;
}

/** For each line of `after`, the index of the same line in `before`, or -1 if it is new. */
export function originsOf(before: Lines, after: Lines): number[] {
  const origins: number[] = [];
  let from = 0;
  for (const hunk of diffLines(before, after)) {
    while (origins.length < hunk.end) origins.push(origins.length < hunk.start ? from++ : -1);
    from = hunk.to;
  }
  while (origins.length < after.length) origins.push(from++);
  return origins;
}

/** Above this many comparisons, a stretch of a list has been rewritten rather than edited. */
export const MAX_COMPARISONS = 2500;
