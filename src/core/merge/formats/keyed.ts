import { orNothing } from "../../errors.js";
import {
  childEntries,
  isSection,
  type KeyedEntry,
  meaningOf,
  membersOf,
  printEntry,
  readsBackAs,
  repeatsIn,
  withChildren,
} from "../keyed/entry.js";
import { hasDistinctChildren, mergeEntry } from "../keyed/merge-entries.js";
import { readEditorConfig, readIni } from "../keyed/read-ini.js";
import { readerOf } from "../keyed/readers.js";
import { keepEffects } from "../rules/keep-effects.js";
import type { Rule } from "../rules/rule.js";
import { type Choose, type Conflict, mergeWithChoices } from "../text/conflict.js";
import { splitLines } from "../text/diff.js";
import { compareLines, isClean, mapSides, mergeLines, resolveLines, type Sides, takeSide } from "../text/lines.js";
import { settleMoves, undoneMoves } from "../text/moves.js";
import { hasUncommentedConflict, mergeAroundBlocks } from "../text/uncommented.js";
import type { MergeFormat } from "./format.js";

/** XML, the INI family, and files of one dependency a line. */
export const mergeKeyed: MergeFormat = (input) => {
  const { path, texts, adoption, resolve } = input;
  const reader = readerOf(path);
  if (!reader) return undefined;
  const read = (text: string) => orNothing(() => reader(text, path));
  const { base, repo, template } = mapSides(texts, read);
  if (!base || !repo || !template || !hasDistinctChildren({ base, repo, template })) return undefined;
  const roots = { base, repo, template };
  const compared = compareLines(mapSides(texts, withLineComments));
  if (!adoption && hasUncommentedConflict(resolveLines(compared))) {
    return mergeAroundBlocks(texts, resolve, (rest) => mergeKeyed({ ...input, texts: rest }), withLineComments);
  }

  const newUses = { repo: newUsesIn(texts.repo, texts.base), template: newUsesIn(texts.template, texts.base) };
  let meant: KeyedEntry | undefined;
  const merged = mergeWithChoices(resolve, (choose) => {
    let root = mergeEntry(base, repo, template, { pointer: "", choose, newUses }) as KeyedEntry;
    if (reader === readEditorConfig) root = withEffectsKept(root, roots, choose);
    meant ??= root;
    return printFile(root, roots);
  });
  const text = takeSide(merged.regions, "repo");
  const result = read(text);
  if (!meant || !result || !readsBackAs(result, meant)) return undefined;
  if (adoption) return merged;
  const byLines = mergeLines(texts);
  const other = isClean(byLines) ? read(takeSide(byLines, "repo")) : undefined;
  if (merged.conflicts.length > 0) {
    const isFollowed = reader === readIni && other && merged.conflicts.every(mayBeRenamed) && !hasRepeats(other);
    return isFollowed ? undefined : merged;
  }
  const moved = reader === readIni ? undoneMoves(texts, text) : undefined;
  if (moved?.size) {
    // A merge that undoes a move is left to the lines, unless a preference settles the move.
    const settled = settleMoves(texts, text, moved, resolve, true);
    return settled && { regions: [settled.text], conflicts: [settled.conflict] };
  }
  // If the merge by lines means the same, it is preferred, because it keeps each side's layout.
  return other && meaningOf(other) === meaningOf(result) ? { regions: byLines, conflicts: [] } : merged;
};

/** A block that one side edited and the other lacks. If its lines merge, it has only been renamed. */
const mayBeRenamed = ({ base, repo, template }: Conflict) =>
  base.trimEnd().includes("\n") && !(repo && template) && !(repo + template).startsWith(base);

const hasRepeats = (entry: KeyedEntry): boolean =>
  repeatsIn(membersOf(entry)).length > 0 || membersOf(entry).some(hasRepeats);

/** XML's comments with a `#` on each line, so that a line shows by itself whether it is in one. */
const withLineComments = (text: string) =>
  text.replace(/<!--(.*?)(?:-->|$)/gs, (_, inside: string) => inside.replace(/^/gm, "#"));

/** `$(key)` and `${key}`, Python's `%(key)s`, tox's `{[section]key}`, and the name of a NuGet source. */
const REFERENCE = /(?<=\$[({]|%\(|\{\[|<packageSource key=")[\w.:-]+/g;

function newUsesIn(text: string, base: string): Map<string, string> {
  const usesOn = (line: string) => (line.match(REFERENCE) ?? []).map((key) => [key, line] as const);
  const oldLines = new Set(splitLines(base));
  return new Map(base === "" ? [] : splitLines(text).flatMap((line) => (oldLines.has(line) ? [] : usesOn(line))));
}

/** Prints the file with no blank line before its first entry, and with one between sections if both sides have that. */
function printFile(root: KeyedEntry, { repo, template }: Sides<KeyedEntry>): string {
  const lacksBlankLine = (entry: KeyedEntry, index: number, all: KeyedEntry[]) =>
    entry.before === "" && (isSection(entry) ? all[index - 1]?.isEntry : index > 0 && entry.head.startsWith("<"));
  const sides = [repo, template].map(childEntries);
  const isSpaced = !sides.some((entries) => entries.some(lacksBlankLine));
  const spaced = childEntries(root).map((entry, ...position) =>
    isSpaced && lacksBlankLine(entry, ...position) ? { ...entry, before: "\n" } : entry,
  );
  const text = printEntry(withChildren(root, spaced));
  return sides.some(([first]) => first?.before.includes("\n")) ? text : text.replace(/^\s*\n/, "");
}

function sectionRule(entry: KeyedEntry): Rule | undefined {
  if (!entry.body) return undefined;
  const values = new Map(membersOf(entry).map(({ id, value }) => [id, value.toLowerCase()]));
  return { id: entry.key, pattern: entry.key, values, text: printEntry(entry) };
}

/** In an `.editorconfig`, a later section overrides an earlier one. */
function withEffectsKept(root: KeyedEntry, roots: Sides<KeyedEntry>, choose: Choose): KeyedEntry {
  const sides = mapSides(roots, (each) => membersOf(each).flatMap((entry) => sectionRule(entry) ?? []));
  const items = childEntries(root).map((entry) => ({ ...entry, rule: sectionRule(entry) }));
  const ordered = keepEffects(items, sides, "editorconfig", choose);
  return typeof ordered === "string" ? roots[ordered] : withChildren(root, ordered);
}
