/**
 * Gives the versions of one entry the same id, where its key does not: in groups, repeats and renamed sections.
 * MSBuild's `<ItemGroup>`s all have one key, so they are matched by their children:
 *
 *   base       { a b }  { c }           ids  0 1
 *   repo       { c d }  { a b }              1 0      swapped, and `d` added to the group of `c`
 *   template   { a b }  { x }  { c }         0 2 1    a new group gets a new id
 */

import { tally } from "../../collections.js";
import { remember } from "../../memo.js";
import { mapSides, type Sides } from "../text/lines.js";
import { childEntries, isGroup, type KeyedEntry, meaningOf, membersOf, printEntry, repeatsIn } from "./entry.js";

/** The free candidate that most of the clues vote for in `index`, with its number of votes. */
function mostLikely<T>(clues: readonly string[], index: ReadonlyMap<string, T>, isFree: (candidate: T) => boolean) {
  const votes = tally(clues.map((clue) => index.get(clue)).filter((each) => each !== undefined && isFree(each)));
  const [candidate, count = 0] = [...votes].sort((a, b) => b[1] - a[1])[0] ?? [];
  return { candidate, count };
}

/**
 * A group gets the id of the group in an earlier version that has most of its children. One that shares no child is
 * matched by the entry above it. Groups with equal attributes are paired first.
 */
export function matchGroups(sides: Sides<readonly KeyedEntry[]>): Sides<readonly KeyedEntry[]> {
  const holders = new Map<string, string>();
  const followers = new Map<string, string>();
  const labels = new Map<string, string>();
  const labelOf = ({ body }: KeyedEntry) => (body?.attributes ?? []).map(({ value }) => value).join();
  const cluesOf = (group: KeyedEntry) =>
    [labelOf(group), ...childEntries(group).map(({ id }) => id)].filter(Boolean).map((clue) => `${group.id}\0${clue}`);

  return mapSides(sides, (entries) => {
    const ids = new Map<KeyedEntry, string>();
    const taken = new Set<string>();
    const assign = (group: KeyedEntry, id: string | undefined) => void (id && taken.add(id) && ids.set(group, id));
    const neighbourKey = (index: number) => {
      const previous = entries[index - 1];
      return `${previous && (ids.get(previous) ?? previous.id)}\0${entries[index]?.id}`;
    };
    const groups = [...entries.entries()].filter(([, entry]) => isGroup(entry));
    const surestFirst = groups
      .map(([, group]) => ({ group, ...mostLikely(cluesOf(group), holders, () => true) }))
      .sort((a, b) => b.count - a.count);
    for (const needsLabel of [true, false]) {
      const fits = (group: KeyedEntry) => (id: string) =>
        !ids.has(group) && !taken.has(id) && (!needsLabel || labels.get(id) === labelOf(group));
      for (const { group } of surestFirst) assign(group, mostLikely(cluesOf(group), holders, fits(group)).candidate);
      for (const [index, group] of groups) assign(group, [followers.get(neighbourKey(index)) ?? ""].find(fits(group)));
    }
    for (const [index, group] of groups) {
      const id = ids.get(group) ?? `${group.id}\0${labels.size}`;
      assign(group, id);
      remember(labels, id, () => labelOf(group));
      if (entries === sides.base) followers.set(neighbourKey(index), id);
      for (const clue of cluesOf(group)) remember(holders, clue, () => id);
    }
    return entries.map((entry) => (isGroup(entry) ? { ...entry, id: ids.get(entry) as string } : entry));
  });
}

/** Makes repeated ids unique by numbering them. Returns `undefined` if a side has changed a repeated entry. */
export function matchRepeats(sides: Sides<readonly KeyedEntry[]>): Sides<readonly KeyedEntry[]> | undefined {
  const repeated = new Set(
    Object.values(sides)
      .flatMap(repeatsIn)
      .map(({ id }) => id),
  );
  if (repeated.size === 0) return sides;
  const texts = mapSides(sides, (entries) =>
    entries.flatMap((entry) => (repeated.has(entry.id) ? printEntry(entry) : [])).join(),
  );
  if (texts.repo !== texts.base || texts.template !== texts.base) return undefined;
  return mapSides(sides, (entries) => {
    let count = 0;
    return entries.map((entry) => (repeated.has(entry.id) ? { ...entry, id: `${entry.id}\0${count++}` } : entry));
  });
}

/** Gives a section that one side renamed its old id, so that the other side's edits follow it. */
export function matchRenamed(sides: Sides<readonly KeyedEntry[]>): Sides<readonly KeyedEntry[]> {
  const ids = mapSides(sides, (entries) => new Set(entries.map(({ id }) => id)));
  const cluesOf = (entry: KeyedEntry) => (entry.body?.attributes.length ? [] : membersOf(entry).map(meaningOf));
  const follow = (side: "repo" | "template", other: "repo" | "template") => {
    const lost = sides.base.filter(({ id, name }) => !ids[side].has(id) && ids[other].has(id) && !name);
    const holders = new Map(lost.flatMap((old) => cluesOf(old).map((clue) => [clue, old] as const)));
    const taken = new Set<KeyedEntry>();
    return sides[side].map((entry) => {
      if (holders.size === 0 || ids.base.has(entry.id) || ids[other].has(entry.id) || isGroup(entry)) return entry;
      const clues = cluesOf(entry);
      const { candidate, count } = mostLikely(clues, holders, (old) => !taken.has(old) && !isGroup(old));
      if (!candidate || count < 2 || count < Math.max(clues.length, cluesOf(candidate).length)) return entry;
      taken.add(candidate);
      return { ...entry, id: candidate.id };
    });
  };
  return { base: sides.base, repo: follow("repo", "template"), template: follow("template", "repo") };
}

/** The children of all groups with one key, so that one which a side moved to another group is still itself. */
export interface Pool {
  /** `undefined` for a child that some version has twice. */
  versionsOf(id: string): Sides<KeyedEntry | undefined> | undefined;
  /** The ids of the children that are already in the result. */
  placed: Set<string>;
}

export function poolsOf(sides: Sides<readonly KeyedEntry[]>): (entry: KeyedEntry) => Pool | undefined {
  const repeated = new Set<string>();
  const children = mapSides(sides, (entries) => {
    const known = new Map<string, KeyedEntry>();
    for (const group of entries.filter(isGroup)) {
      for (const child of childEntries(group)) {
        const id = `${group.key}\0${child.id}`;
        if (known.has(id) || !child.isEntry) repeated.add(id);
        known.set(id, child);
      }
    }
    return known;
  });
  const pools = new Map<string, Pool>();
  const poolOf = (key: string): Pool => ({
    placed: new Set(),
    versionsOf: (id) =>
      repeated.has(`${key}\0${id}`) ? undefined : mapSides(children, (known) => known.get(`${key}\0${id}`)),
  });
  return (entry) => (isGroup(entry) ? remember(pools, entry.key, () => poolOf(entry.key)) : undefined);
}
