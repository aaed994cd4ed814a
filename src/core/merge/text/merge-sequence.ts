/**
 * A three-way merge of sequences whose entries have ids. Unlike a merge of lines, changes may touch:
 *
 *   base      a b c
 *   repo      a b x c      added x
 *   template  c a          removed b, moved c
 *   result    c a x
 *
 * Each side is diffed against the base by id. Hunks that touch form a group, which keeps what either side added and
 * drops what either removed. A move is then an entry that was removed in one group and added in another.
 */
import { MAX_COMPARISONS, originsOf } from "./diff.js";
import { changeGroups, mapSides, type Side, type SideHunk, type Sides } from "./lines.js";

/** An entry or a comment. Entries with one `id` are one thing wherever they stand; a comment may repeat. */
export interface SequenceItem {
  id: string;
  isEntry: boolean;
}

interface SequenceRules<T> {
  /** Whether an entry of the base stays although a side removed it. */
  survivesRemoval(id: string): boolean;
  /** When both sides put something else in place of one element, new elements of its group cannot all stay. */
  groupOf(element: T): string | undefined;
  /** Whether an entry that stands in place of another is that one, edited. */
  isEditOf?(old: T, fresh: T): boolean;
  /** Whether it is a conflict that both sides moved an entry, to different places. */
  orderMatters: boolean;
  /** Orders two entries that the sides added in one place: below zero puts the repo's first, and zero means either. */
  compare?(repo: T, template: T): number;
  /** Reports a conflict over these elements, and says which side gets it. */
  choose(elements: Sides<readonly T[]>): Side;
}

/** An element of the result, as each side has it. A moved entry has all its versions, and a moved comment does not. */
export type MergedItem<T> = Partial<Sides<T | undefined>> & { element: T };

type Output<T> = MergedItem<T> & { side?: SideHunk["side"] };

/**
 * Merges three sequences, taking both sides' additions, removals and moves even where they touch. Where both add in
 * one place, the template's come first.
 */
export function mergeSequence<T extends SequenceItem>(
  sides: Sides<readonly T[]>,
  rules: SequenceRules<T>,
): MergedItem<T>[] {
  const ids = mapSides(sides, (elements) => elements.map(({ id }) => id));
  const sequence: Output<T>[] = [];
  const shift = { repo: 0, template: 0 };
  let done = 0;
  const keepUpTo = (end: number) => {
    for (; done < end; done++) {
      const base = sides.base[done] as T;
      sequence.push({
        element: base,
        base,
        repo: sides.repo[done + shift.repo],
        template: sides.template[done + shift.template],
      });
    }
  };

  const groups = changeGroups(ids);
  if (groups.length === 0) {
    keepUpTo(ids.base.length);
    return sequence;
  }
  const entries = mapSides(
    sides,
    (elements) => new Map(elements.filter((each) => each.isEntry).map((each) => [each.id, each])),
  );
  for (const { from, to, changes } of groups) {
    keepUpTo(from);
    for (const item of mergeGroup(sides, entries, changes, rules)) sequence.push(item);
    for (const change of changes) shift[change.side] = change.end - change.to;
    done = to;
  }
  keepUpTo(ids.base.length);
  return resolveMoves(sequence, entries, rules);
}

/**
 * Finds where both sides replaced one element with different things, and asks which stays. `losers` are the additions
 * to leave out, and `restored` the elements of the base to put back when the base is the chosen side.
 */
function settleReplacements<T extends SequenceItem>(
  sides: Sides<readonly T[]>,
  entries: Sides<Map<string, T>>,
  changes: SideHunk[],
  rules: SequenceRules<T>,
) {
  const added = (change: SideHunk) => sides[change.side].slice(change.start, change.end);
  const removed = (change: SideHunk) => sides.base.slice(change.from, change.to);
  const bySide = (list: typeof added, side: Side) => changes.filter((change) => change.side === side).flatMap(list);

  // Elements that both sides dropped, and what each side alone has in their place.
  const droppedByTemplate = new Set(bySide(removed, "template"));
  const lost = bySide(removed, "repo").filter(
    (element) => droppedByTemplate.has(element) && !entries.repo.has(element.id) && !entries.template.has(element.id),
  );
  const groupsOnlyIn = (side: Side, other: Side) => {
    const known = new Set(bySide(added, other).map(({ id }) => id));
    const own = bySide(added, side).filter(
      ({ id }) => !known.has(id) && !entries[other].has(id) && !entries.base.has(id),
    );
    return { own: new Set(own), groups: new Set(own.map(rules.groupOf)) };
  };
  const losers = new Set<T>();
  const restored = new Set<T>();
  if (lost.length > 0) {
    const only = { repo: groupsOnlyIn("repo", "template"), template: groupsOnlyIn("template", "repo") };
    // Both may have put the same in place of what is lost, and each its own in place of a neighbour.
    const count = (elements: Iterable<T>) => [...elements].filter(({ isEntry }) => isEntry).length;
    const replacesAlike = (side: Side, other: Side) =>
      count(bySide(added, side).filter(({ id }) => entries[other].has(id) && !entries.base.has(id))) >= count(lost);
    const isAccountedFor = (side: SideHunk["side"], other: Side) => {
      const droppedAlone = bySide(removed, side).filter(({ id }) => entries[other].has(id) && !entries[side].has(id));
      return replacesAlike(side, other) && count(only[side].own) <= count(droppedAlone);
    };
    const areApart = isAccountedFor("repo", "template") && isAccountedFor("template", "repo");
    const isContested = (element: T) => {
      const group = rules.groupOf(element);
      return !areApart && group !== undefined && only.repo.groups.has(group) && only.template.groups.has(group);
    };
    const contested = new Set(lost.filter(isContested).map(rules.groupOf));
    const rivals = mapSides<Iterable<T>, T[]>(
      { base: lost, repo: only.repo.own, template: only.template.own },
      (elements) => [...elements].filter((element) => contested.has(rules.groupOf(element))),
    );
    const winner = contested.size > 0 ? rules.choose(rivals) : undefined;
    for (const side of ["repo", "template"] as const) {
      if (side !== winner) for (const element of rivals[side]) losers.add(element);
    }
    if (winner === "base") for (const element of rivals.base) restored.add(element);

    // What one side removed must not come back because the other edited it.
    const isLost = new Set(lost);
    for (const change of winner || replacesAlike("repo", "template") ? [] : changes) {
      const olds = removed(change).filter((element) => element.isEntry && isLost.has(element));
      const own = added(change).filter((element) => element.isEntry && only[change.side].own.has(element));
      for (const fresh of olds.length * own.length > MAX_COMPARISONS ? [] : own) {
        const old = olds.find((element) => rules.isEditOf?.(element, fresh));
        if (!old) continue;
        const side = rules.choose({ base: [old], repo: [], template: [], [change.side]: [fresh] });
        if (side !== change.side) losers.add(fresh);
        if (side === "base") restored.add(old);
      }
    }
  }

  if (bySide(added, "repo").length === 0) {
    const comments = (elements: T[]) => elements.filter(({ isEntry }) => !isEntry);
    for (const comment of rewordings(comments(lost), comments(bySide(added, "template")))) losers.add(comment);
  }

  return { losers, restored };
}

/** Merges a group of hunks that overlap or touch. */
function mergeGroup<T extends SequenceItem>(
  sides: Sides<readonly T[]>,
  entries: Sides<Map<string, T>>,
  changes: SideHunk[],
  rules: SequenceRules<T>,
): Output<T>[] {
  const { losers, restored } = settleReplacements(sides, entries, changes, rules);
  const result: Output<T>[] = [];
  let lastRun: { start: number; side: Side } | undefined;
  for (const change of changes) {
    const { side } = change;
    const removed = sides.base.slice(change.from, change.to);
    const kept = keptOf(removed, (element) => restored.has(element) || survives(element, side));
    // The base's version of a conflict stands where the sides' versions start.
    if (removed.filter((element) => restored.delete(element)).length > 0) result.push(...kept.splice(0));
    const run: Output<T>[] = sides[side]
      .slice(change.start, change.end)
      .filter((element) => !losers.has(element))
      .map((element) => ({ element, side, [side]: element }));
    const earlier = lastRun && lastRun.side !== side ? result.splice(lastRun.start) : [];
    const start = result.length + (earlier.length > 0 && !sharesEntry(earlier, run) ? earlier.length : 0);
    for (const item of [...join(earlier, run, rules), ...kept]) result.push(item);
    if (run.length > 0) lastRun = { start: Math.min(start, result.length), side };
  }
  return result;

  function survives({ id, isEntry }: T, side: Side) {
    return isEntry && !entries[side].has(id) && rules.survivesRemoval(id);
  }
}

/** `fresh`, if those comments only reword `old`. A repo that removed a comment does not want its new wording. */
function rewordings<T extends SequenceItem>(old: readonly T[], fresh: readonly T[]): readonly T[] {
  const wordsOf = (comment: T | undefined): string[] => comment?.id.match(/\p{L}+/gu) ?? [];
  const isReworded = (comment: T, index: number) => {
    const [words, known] = [wordsOf(comment), new Set(wordsOf(old[index]))];
    return words.filter((word) => known.has(word)).length * 2 > words.length;
  };
  return old.length === fresh.length && fresh.every(isReworded) ? fresh : [];
}

/** The removed elements that stay, with the comments directly above them. */
function keptOf<T extends SequenceItem>(removed: readonly T[], stays: (element: T) => boolean): Output<T>[] {
  let staying = false;
  const kept = removed.toReversed().filter((element) => {
    staying = stays(element) || (staying && !element.isEntry);
    return staying;
  });
  return kept.reverse().map((element) => ({ element, base: element }));
}

function sharesEntry<T extends SequenceItem>(first: Output<T>[], second: Output<T>[]): boolean {
  const known = new Set(first.map(({ element }) => element.id));
  return second.some(({ element }) => element.isEntry && known.has(element.id));
}

/** Two sides' additions in one place, with what they share only once. */
function join<T extends SequenceItem>(first: Output<T>[], second: Output<T>[], rules: SequenceRules<T>): Output<T>[] {
  if (first.length === 0 || second.length === 0) return [...first, ...second];
  const [ours, theirs] = [first, second].map((run) => run.map(({ element }) => element.id)) as [string[], string[]];
  const origins = originsOf(ours, theirs);
  // Dividers such as `# ---` around two different headings are equal only by chance.
  const isShared = (origin: number) => origin >= 0 && /[\p{L}\p{N}]/u.test(ours[origin] ?? "");
  const joined: Output<T>[] = [];
  let waiting: Output<T>[] = [];
  let done = 0;
  for (const [index, item] of second.entries()) {
    const origin = origins[index] ?? -1;
    const besideShared = (step: number) =>
      isShared(origins[index + step] ?? -1) && origins[index + step] === origin + step;
    if (origin < 0 || !(item.element.isEntry || isShared(origin) || besideShared(1) || besideShared(-1))) {
      waiting.push(item);
      continue;
    }
    for (const each of interleave(first.slice(done, origin), waiting, rules)) joined.push(each);
    joined.push({ ...item, ...(first[origin] as Output<T>), side: "repo" });
    [waiting, done] = [[], origin + 1];
  }
  return [...joined, ...interleave(first.slice(done), waiting, rules)];
}

/** Two runs as one, each in its own order. An entry takes the comments above it along. */
function interleave<T extends SequenceItem>(first: Output<T>[], second: Output<T>[], rules: SequenceRules<T>) {
  const entryFrom = (run: Output<T>[], start: number) => {
    let at = start;
    while (run[at]?.element.isEntry === false) at++;
    return at;
  };
  const result: Output<T>[] = [];
  let [a, b] = [0, 0];
  while (rules.compare) {
    const [endA, endB] = [entryFrom(first, a), entryFrom(second, b)];
    const [ours, theirs] = [first[endA], second[endB]];
    if (!ours || !theirs) break;
    const order =
      ours.side === "repo" ? rules.compare(ours.element, theirs.element) : -rules.compare(theirs.element, ours.element);
    if (order > 0) while (b <= endB) result.push(second[b++] as Output<T>);
    else while (a <= endA) result.push(first[a++] as Output<T>);
  }
  return result.concat(first.slice(a), second.slice(b));
}

/** Gives each entry one place and all its versions, and drops one that a side moved and the other removed. */
function resolveMoves<T extends SequenceItem>(
  sequence: Output<T>[],
  entries: Sides<Map<string, T>>,
  rules: SequenceRules<T>,
) {
  const chosen = new Map<string, Output<T>>();
  const isLoose = (item: Output<T>) => item.element.isEntry && (item.side !== undefined || !item.repo);
  for (const item of sequence.filter(isLoose)) {
    const { id } = item.element;
    const rival = chosen.get(id);
    const bothMoved = rival?.side && item.side && rules.orderMatters && entries.base.has(id);
    const versions = (known: Map<string, T>) => [known.get(id) ?? item.element];
    const winner = bothMoved && rules.choose(mapSides(entries, versions)) === "template" ? "template" : "repo";
    if (!rival?.side || item.side === winner) chosen.set(id, item);
  }
  return sequence.filter((item) => {
    if (!isLoose(item)) return true;
    const { id } = item.element;
    Object.assign(
      item,
      mapSides(entries, (known) => known.get(id)),
    );
    const isRemoved = item.side && item.base && !(item.repo && item.template) && !rules.survivesRemoval(id);
    return chosen.get(id) === item && !isRemoved;
  });
}
