import { orNothing } from "../../errors.js";
import { remember } from "../../memo.js";
import { formatOf } from "../document/format.js";
import type { Document, Syntax } from "../document/model.js";
import { printDocument } from "../document/print.js";
import { isWellFormed, readDocument, syntaxOf } from "../document/read.js";
import { sameOrder, sameValue } from "../document/value.js";
import {
  conflictsBetween,
  isOpen,
  isSettledByRule,
  type MergedText,
  mergeFor,
  type Resolve,
  resolveRegions,
} from "../text/conflict.js";
import {
  BOTH_WAYS,
  bothGrow,
  compareLines,
  differencesAsConflicts,
  isClean,
  mapConflicts,
  mapSides,
  type Region,
  resolveLines,
  SIDES,
  type Side,
  type Sides,
  takeSide,
} from "../text/lines.js";
import { isEditMoved, settleMoves, undoneMoves, withoutTrailingCommas } from "../text/moves.js";
import { hasUncommentedConflict, mergeAroundBlocks } from "../text/uncommented.js";
import { collapseUnchanged } from "../three-way/collapse-unchanged.js";
import { repeatsKey, unlessKeysRepeat } from "../three-way/key-ids.js";
import { mergeDocuments } from "../three-way/merge-documents.js";
import type { MergeFormat } from "./format.js";

/** In a fleet, satellite after satellite has the same base and the same template. */
const recent = new Map<string, Document | undefined>();
const RECENT_TEXTS = 64;
const RECENT_LENGTH = 20_000;

function tryRead(text: string, syntax: Syntax): Document | undefined {
  const read = () => orNothing(() => readDocument(text, "", syntax));
  if (text.length > RECENT_LENGTH) return read();
  if (recent.size >= RECENT_TEXTS) recent.clear();
  return remember(recent, syntax + text, read);
}

/** JSON, YAML and TOML. A result is clean only if it parses to the value that the merge of the trees gives. */
export const mergeStructured: MergeFormat = (input) => {
  const { path, texts, adoption, resolve } = input;
  const format = formatOf(path);
  if (!format) return undefined;
  const syntax = syntaxOf(format, Object.values(texts));
  const compared = compareLines(texts);
  if (!adoption && hasUncommentedConflict(resolveLines(compared))) {
    const settled = mergeAroundBlocks(texts, resolve, (rest) => mergeStructured({ ...input, texts: rest }));
    return settled ?? leftToLines(texts, compared, syntax, resolve);
  }
  return unlessKeysRepeat(
    () => mergeCollapsed(compared, syntax, resolve) ?? mergeWhole(texts, compared, syntax, adoption, resolve),
  );
};

function mergeWhole(texts: Sides<string>, compared: Region[], syntax: Syntax, adoption: boolean, resolve: Resolve) {
  const { base, repo, template } = mapSides(texts, (text) => tryRead(text, syntax));
  if (!repo || !template) return undefined;
  const byLines = adoption ? differencesAsConflicts(texts.repo, texts.template) : resolveLines(compared);
  // Aliases that expand without bound are an error in a layer, but a repo's file still merges by its lines.
  const merged = base && orNothing(() => mergeParsed(texts, { base, repo, template }, byLines, resolve));
  if (!isClean(byLines)) return merged && withMovesKept(texts, merged, compared, syntax, resolve);

  const text = takeSide(byLines, "repo");
  const areLinesSound = () => isSound(text, syntax, repo.isLax || template.isLax);
  if (merged) {
    const areLinesRight =
      !isClean(merged.regions) && isEditMoved(merged.conflicts.filter(isOpen), text) && areLinesSound();
    return areLinesRight ? undefined : merged;
  }
  // A base that does not parse leaves only one check: that two sound files do not make a broken one.
  return !base && areLinesSound()
    ? undefined
    : resolveRegions(differencesAsConflicts(texts.repo, texts.template), resolve);
}

function isSound(text: string, syntax: Syntax, mayBeLax: boolean | undefined): boolean {
  const read = tryRead(text, syntax);
  return read !== undefined && !repeatsKey(read.stream) && (mayBeLax || !read.isLax);
}

/** Returns `undefined`, so that the file merges by lines, unless taking one side of its conflicts would not parse. */
function leftToLines(texts: Sides<string>, compared: Region[], syntax: Syntax, resolve: Resolve) {
  const regions = resolveLines(compared);
  const areSound = [SIDES.repo, SIDES.template].every((side) => isSound(takeSide(regions, side), syntax, true));
  return areSound ? undefined : resolveRegions(conflictsBetween(texts), resolve);
}

/** A merge that undoes a move is left to the lines. A preference settles only the move, and not the hunks around it. */
function withMovesKept(texts: Sides<string>, merged: MergedText, compared: Region[], syntax: Syntax, resolve: Resolve) {
  // A preference may bring back what the repo removed, and is meant to.
  if (!merged.conflicts.every(isSettledByRule)) return merged;
  const text = takeSide(merged.regions, "repo");
  const moved = undoneMoves(texts, text);
  if (moved.size === 0) return merged;
  const settled = settleMoves(texts, text, moved, resolve, syntax === "yaml");
  // An entry that is now the last has to lose its comma.
  const candidates = settled ? [settled.text, withoutTrailingCommas(settled.text)] : [];
  const sound = candidates.find((each) => isSound(each, syntax, tryRead(text, syntax)?.isLax));
  if (!settled || sound === undefined) return leftToLines(texts, compared, syntax, resolve);
  return { regions: [sound], conflicts: [...merged.conflicts, settled.conflict] };
}

function mergeCollapsed(compared: Region[], syntax: Syntax, resolve: Resolve): MergedText | undefined {
  const collapsed = collapseUnchanged(compared, syntax);
  if (!collapsed) return undefined;
  const texts = versionsOf(collapsed.regions);
  const documents = readSides(texts, syntax);
  const byLines = resolveLines(collapsed.regions);
  const merged = documents && mergeParsed(texts, documents, byLines, resolve);
  // What was collapsed is the same in all three versions, so it cannot make the two sides' changes clash.
  if (merged?.regions === byLines) return { ...merged, regions: resolveLines(compared) };
  const regions = merged && collapsed.expand(merged.regions);
  return regions && isWellFormed(takeSide(regions, "repo"), syntax) ? { ...merged, regions } : undefined;
}

const versionsOf = (regions: Region[]) => mapSides(SIDES, (side) => takeSide(regions, side));

function readSides(texts: Sides<string>, syntax: Syntax): Sides<Document> | undefined {
  const { base, repo, template } = mapSides(texts, (text) => tryRead(text, syntax));
  return base && repo && template && { base, repo, template };
}

const mergeTrees = (documents: Sides<Document>, side: Side, resolve: Resolve) =>
  mergeFor(side, resolve, (choose) => mergeDocuments(documents, choose));

/**
 * The structure says what the result must mean. Lines keep best what each side wrote, so the result is the text that
 * means it and takes the most from the merge by lines. Nothing if no text can be trusted.
 */
function mergeParsed(
  texts: Sides<string>,
  documents: Sides<Document>,
  byLines: Region[],
  resolve: Resolve,
): MergedText | undefined {
  const runFor = (side: Side) => mergeTrees(documents, side, resolve);
  const { merged: ours, conflicts } = runFor("repo");
  const theirs = conflicts.some(isOpen) ? runFor("template").merged : undefined;
  const linesAgree = isClean(byLines) && readAs(takeSide(byLines, "repo"), ours, ...(theirs ? [theirs] : []));
  if (linesAgree) return { regions: byLines, conflicts: conflicts.filter((each) => !isOpen(each)) };

  const closest = conflicts.length > 0 ? undefined : unlessKeysRepeat(() => mergeClosely(texts, ours));
  if (closest !== undefined) return { regions: [closest], conflicts };
  const repo = printDocument(ours);
  if (!readAs(repo, ours)) return undefined;
  if (!theirs) return { regions: [repo], conflicts };
  const template = printDocument(theirs);
  if (!readAs(template, theirs)) return undefined;
  return { regions: conflictsBetween({ base: printDocument(runFor("base").merged), repo, template }), conflicts };
}

/** Parses `text`, and returns its document if that equals each of `meant` and uses no laxer syntax. */
function readAs(text: string, ...meant: [Document, ...Document[]]): Document | undefined {
  const read = tryRead(text, meant[0].syntax);
  const fits = ({ stream, isLax }: Document) => read && (isLax || !read.isLax) && sameValue(read.stream, stream);
  return meant.every(fits) ? read : undefined;
}

/** Merges by lines even where changes touch, and leaves only those that overlap to the structure. */
function mergeClosely(texts: Sides<string>, meant: Document): string | undefined {
  const regions = resolveLines(compareLines(texts, bothGrow));
  for (const [below, above] of BOTH_WAYS) {
    const joined = mapConflicts(regions, (region) => (areApart(region) ? region[above] + region[below] : region));
    const read = isClean(joined) && readAs(takeSide(joined, "repo"), meant);
    // Where both sides add lines, the structure also knows their order: a sorted map stays sorted.
    if (read && (isClean(regions) || sameOrder(read.stream, meant.stream))) return takeSide(joined, "repo");
    if (isClean(regions)) break;
  }

  const rest = isClean(regions) ? undefined : readSides(versionsOf(regions), meant.syntax);
  if (!rest || rest.base.repeated) return undefined;
  const { merged, conflicts } = mergeTrees(rest, "repo", () => undefined);
  const text = printDocument(merged);
  return conflicts.length === 0 && readAs(text, meant) ? text : undefined;
}

/** Whether both sides only added lines here, with no comment that they would then have twice. */
function areApart({ base, repo, template }: Sides<string>): boolean {
  const comments = new Set(repo.match(/(?:#|\/[/*]).*/g));
  return base === "" && !template.match(/(?:#|\/[/*]).*/g)?.some((comment) => comments.has(comment));
}
