/**
 * A three-way merge of entries by id, level by level:
 *
 *   base       [run]  omit = a        branch = no
 *   repo       [run]  omit = a b      branch = no
 *   template   [run]  omit = a c                    parallel = yes
 *   result     [run]  omit = a c b                  parallel = yes
 *
 * `mergeSequence` says which entries stand where. This decides what each one says. Where children cannot be told
 * apart, their parent merges by lines.
 */

import { distance } from "fastest-levenshtein";
import { compareText } from "../../collections.js";
import { memoize, once } from "../../memo.js";
import { type Choose, childPointer, mergeValueLines } from "../text/conflict.js";
import { mapSides, pickChanged, type Side, type Sides } from "../text/lines.js";
import { mergeSequence } from "../text/merge-sequence.js";
import {
  type Body,
  childEntries,
  inValidOrder,
  isSection,
  type KeyedEntry,
  meaningOf,
  membersOf,
  printAll,
  printEntry,
} from "./entry.js";
import { matchGroups, matchRenamed, matchRepeats, type Pool, poolsOf } from "./match-entries.js";

type EntryVersions = Sides<KeyedEntry | undefined>;

interface MergeContext {
  pointer: string;
  choose: Choose;
  /** The keys to which a side has added a reference, each with a line that has one. */
  newUses: Record<"repo" | "template", ReadonlyMap<string, string>>;
  /** For a group: where else its children may be. */
  pool?: Pool | undefined;
}

const textsOf = (versions: EntryVersions) => mapSides(versions, (entry) => (entry ? printEntry(entry) : ""));
const isSame = (a: KeyedEntry | undefined, b: KeyedEntry | undefined) => a && b && meaningOf(a) === meaningOf(b);

export const hasDistinctChildren = (versions: EntryVersions) =>
  matchRepeats(mapSides(versions, childEntries)) !== undefined;

/** Merges an entry that both sides have. Returns `undefined` if a conflict goes to a base that lacks it. */
export function mergeEntry(
  base: KeyedEntry | undefined,
  repo: KeyedEntry,
  template: KeyedEntry,
  context: MergeContext,
): KeyedEntry | undefined {
  const versions = { base, repo, template };
  const texts = textsOf(versions);
  // Even if one side left this entry alone, that side may have edited a child in another group, or begun to use one.
  const isOneSided = texts.repo === texts.base || texts.template === texts.base;
  const descends =
    context.pool ||
    (texts.repo !== texts.template && (!isOneSided || context.newUses.repo.size + context.newUses.template.size > 0));
  const hasBodies = repo.body && template.body && (base ? base.body : repo.body.kind !== "list");
  if (descends && hasBodies && hasDistinctChildren(versions) && !areIncompatible(base, repo, template))
    return mergeBodies(versions, context);
  if (isOneSided) return texts.repo === texts.base ? template : repo;

  if (isSame(repo, template) || isSame(base, template)) return repo;
  if (isSame(base, repo)) return template;
  const { pointer, choose } = context;
  if (!base || !texts.base.trimEnd().includes("\n")) return versions[choose({ pointer, ...texts })];
  const end = texts.repo.endsWith("\n") ? "" : "\n";
  const lines = mapSides(texts, (each) => each + end);
  const text = mergeValueLines(lines, pointer, choose);
  return { ...repo, head: end ? text.slice(0, -1) : text, body: undefined, isLineMerged: true };
}

/** Whether two versions of an element cannot merge by parts: they may be unrelated, or one wrapped its children. */
function areIncompatible(base: KeyedEntry | undefined, repo: KeyedEntry, template: KeyedEntry): boolean {
  const idsOf = (entries: readonly KeyedEntry[] = []) => new Set(entries.map(({ id }) => id));
  if (!base) {
    const [ours, theirs] = [idsOf(repo.body?.attributes), idsOf(template.body?.attributes)];
    const isPlain = !repo.name && repo.body?.kind === "map" && ours.size > 0 && theirs.size > 0;
    return isPlain && ![...ours].some((id) => theirs.has(id));
  }
  const old = idsOf(membersOf(base));
  const newIn = (entry: KeyedEntry) => membersOf(entry).filter(({ id }) => !old.has(id));
  const wraps = (entry: KeyedEntry) => {
    const kept = idsOf(membersOf(entry));
    const inside = newIn(entry).flatMap((each) => (each.body?.kind === "map" ? membersOf(each) : []));
    return inside.filter(({ id }) => old.has(id) && !kept.has(id)).length * 2 > old.size;
  };
  return (wraps(repo) && newIn(template).length > 0) || (wraps(template) && newIn(repo).length > 0);
}

function mergeBodies(versions: EntryVersions, context: MergeContext): KeyedEntry {
  const { base, repo = base, template = base } = versions;
  const [ours, theirs] = [repo ?? template, template ?? repo] as [KeyedEntry, KeyedEntry];
  const frame = (part: "open" | "close") => {
    const [old, own, incoming] = [base, ours, theirs].map((entry) => entry?.body?.[part]);
    // With no base, `<a/>` gives way to an `<a>` with children.
    return (!base && !ours.body?.close ? incoming : pickChanged(old, own, incoming)) ?? "";
  };
  const attributes = mapSides({ base, repo: ours, template: theirs }, (entry) => entry?.body?.attributes ?? []);
  const body = {
    kind: (ours.body as Body).kind,
    attributes: mergeChildren(attributes, { ...context, pool: undefined }),
    open: frame("open"),
    children: mergeChildren(mapSides(versions, childEntries), context),
    close: frame("close"),
  };
  return { ...(ours.head === base?.head ? theirs : ours), body };
}

/** Whether a new entry is likely an old one under another name. */
function isRenamed(old: KeyedEntry, fresh: KeyedEntry): boolean {
  if (old.name && old.name === fresh.name) return true;
  return distance(old.key, fresh.key) <= Math.min(old.key.length, fresh.key.length) / 3;
}

function mergeChildren(lists: Sides<readonly KeyedEntry[]>, context: MergeContext): KeyedEntry[] {
  const { pointer, choose, pool } = context;
  if (Object.values(lists).every((list) => list.length === 0)) return [];
  const sides = matchRenamed(matchGroups(matchRepeats(lists) ?? lists));
  const poolOf = poolsOf(sides);
  const byId = mapSides(sides, (entries) => new Map(entries.map((entry) => [entry.id, entry])));
  const versionsOf = (id: string) => pool?.versionsOf(id) ?? mapSides(byId, (known) => known.get(id));
  const contextOf = (entry: KeyedEntry) => ({
    ...context,
    pointer: childPointer(pointer, entry.key),
    pool: poolOf(entry),
  });

  /** Whether a side that lacks this group has one of its children in another. */
  const isScattered = (group: KeyedEntry, side: Side) =>
    membersOf(group).some(({ id }) => poolOf(group)?.versionsOf(id)?.[side]);

  const resultOf = memoize((id: string): KeyedEntry | undefined => {
    const versions = versionsOf(id);
    const { base, repo, template } = versions;
    if (repo && template) return mergeEntry(base, repo, template, contextOf(repo));
    const only = repo ?? template;
    if (!only) return undefined;
    const hasMovedChildren = isScattered(only, repo ? "template" : "repo") || (!base && isScattered(only, "base"));
    if (hasMovedChildren && hasDistinctChildren(versions)) {
      const group = mergeBodies(versions, contextOf(only));
      return group.body?.children.some(({ isEntry }) => isEntry) ? group : undefined;
    }
    if (!base) return only;
    const side = repo ? "repo" : "template";
    const use = context.newUses[side].get(only.key) ?? "";
    if (isSame(base, only) && !use) return undefined;
    return versions[choose({ pointer: contextOf(only).pointer, ...textsOf(versions), [side]: printEntry(only) + use })];
  });

  const hasNoneReplaced = once(() => sides.base.every(({ id, isEntry }) => !isEntry || byId.template.has(id)));
  const sequence = mergeSequence(withoutRivals(sides, byId, context), {
    survivesRemoval(id) {
      const { repo, template } = versionsOf(id);
      return !(repo && template) && resultOf(id) !== undefined;
    },
    groupOf: () => "",
    isEditOf: isRenamed,
    orderMatters: false,
    // People put a new section of the template's below their own. One that replaces another keeps its place.
    compare: (own, incoming) => -Number(isSection(own) && isSection(incoming) && hasNoneReplaced()),
    choose: (entries) => choose({ pointer, ...mapSides(entries, printAll) }),
  });
  const merged = sequence.flatMap(({ element, base, repo, template }): KeyedEntry | [] => {
    const own = repo ?? template ?? element;
    const before = repo && template ? pickChanged(base?.before, repo.before, template.before) : own.before;
    if (!element.isEntry) return { ...own, before };
    const { id } = element;
    const everywhere = versionsOf(id);
    if (!everywhere.repo && !everywhere.template) return element;
    if (pool?.versionsOf(id)) {
      // What both added to different groups stays in the repo's.
      if (pool.placed.has(id) || (!repo && everywhere.repo && !everywhere.base)) return [];
      pool.placed.add(id);
    }
    const result = resultOf(id);
    return result ? { ...result, before } : [];
  });
  return inValidOrder(keepSorted(merged, sides));
}

/** Two sides that each bring their own variant of an entry, such as a package under another marker, disagree. */
function withoutRivals(
  sides: Sides<readonly KeyedEntry[]>,
  byId: Sides<Map<string, KeyedEntry>>,
  { pointer, choose }: MergeContext,
) {
  const newIn = (side: Side, other: Side) =>
    sides[side].filter(({ id, name }) => name && !byId.base.has(id) && !byId[other].has(id));
  const incoming = new Map(newIn("template", "repo").map((entry) => [entry.name, entry]));
  const losers = new Set<KeyedEntry>();
  for (const repo of newIn("repo", "template")) {
    const template = incoming.get(repo.name);
    if (!template) continue;
    const texts = textsOf({ base: undefined, repo, template });
    const winner = choose({ pointer: childPointer(pointer, repo.key), ...texts });
    if (winner !== "repo") losers.add(repo);
    if (winner !== "template") losers.add(template);
  }
  return mapSides(sides, (entries) => entries.filter((entry) => !losers.has(entry)));
}

/** If both sides have their keys in order, so has the result. Comments move with the entry below them. */
function keepSorted(merged: KeyedEntry[], { repo, template }: Sides<readonly KeyedEntry[]>): KeyedEntry[] {
  const keysOf = (entries: readonly KeyedEntry[]) =>
    entries.flatMap(({ isEntry, key }) => (isEntry ? key.toLowerCase() : []));
  const isSorted = (keys: string[]) => keys.every((key, index) => index === 0 || (keys[index - 1] as string) < key);
  const [ours, theirs] = [keysOf(repo), keysOf(template)];
  if (Math.max(ours.length, theirs.length) < 3 || !isSorted(ours) || !isSorted(theirs)) return merged;
  if (isSorted(keysOf(merged))) return merged;
  const first = merged.findIndex(({ isEntry }) => isEntry);
  const blocks: Array<{ key: string; entries: KeyedEntry[] }> = [];
  let start = first;
  for (const [index, { isEntry, key }] of merged.entries()) {
    if (!isEntry) continue;
    blocks.push({ key: key.toLowerCase(), entries: merged.slice(start, index + 1) });
    start = index + 1;
  }
  const sorted = blocks.sort((a, b) => compareText(a.key, b.key)).flatMap(({ entries }) => entries);
  return [...merged.slice(0, first), ...sorted, ...merged.slice(start)];
}
