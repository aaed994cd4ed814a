import { posix } from "node:path";
import { mergeFile } from "../merge/merge-file.js";
import { isOpaque, withLf } from "../merge/text/compare.js";
import { splitMark } from "../merge/text/encoding.js";
import { restoreStyle } from "../merge/text/line-endings.js";
import { mapSides, type Region, takeSide } from "../merge/text/lines.js";
import { readMarkers } from "../merge/text/markers.js";
import { foldCase } from "../paths.js";
import {
  type Entry,
  entryAt,
  entryOf,
  isRegularFile,
  latin1Entry,
  latin1Of,
  MODE,
  subtree,
  type Tree,
  type Writes,
  walk,
  withMode,
} from "../tree.js";
import { takeTemplate } from "./adopt-file.js";
import { baseContent } from "./files/checkout.js";
import { type Obstacle, obstacleAt } from "./files/path-collisions.js";
import { MARK as SECRET_MARK } from "./files/secrets.js";
import type { Winner } from "./preferences.js";
import type { ConflictSides } from "./report.js";
import { type BaselineFile, type ConflictRecord, readBaseline, type State } from "./state/state.js";

/** The two ways to end an open conflict. They follow from the repo and its state alone, so they need no template. */
export interface Choices {
  kind: ConflictSides["kind"];
  /** The file as latin1 text, with what conflicts in it. Empty if no text can stand for the sides. */
  regions: Region[];
  /** The content ids of the sides, where the conflict is over the file as a whole. */
  ids?: Array<string | undefined>;
  /** What stands in the way, and what of it the template's side deletes. */
  obstacle?: { path: string; deletes: string[] };
  movedFrom?: string;
  holdsSecret: boolean;
  /** `undefined` for a side that only a person can bring about. */
  writes: Record<Winner, Writes | undefined>;
}

type Found = Omit<Choices, "movedFrom" | "holdsSecret">;

const NOTE_END = "Delete this .rej file when you have decided.";

const isText = (entry: Entry | undefined) => !entry || !isOpaque(entry.bytes);
const asOneConflict = (ours: Entry | undefined, theirs: Entry | undefined): Region[] =>
  [ours, theirs].every(isText) ? [{ base: "", repo: latin1Of(ours), template: latin1Of(theirs) }] : [];

/** May throw a `Need`. */
export function choicesFor(repo: Tree, state: State, conflict: ConflictRecord): Choices {
  const { path, rej } = conflict;
  const name = state.files.has(path) ? path : [...state.files].find(([, row]) => row.movedTo === path)?.[0];
  const row = state.files.get(name ?? path);
  const { last } = state.undo.get(name ?? path) ?? {};
  const [baseId, repoId] = [last?.template, last?.before].map((key) => key?.split(" ")[1]);
  const found =
    rej === undefined
      ? betweenMarkers(repo, path, { repo: repoId, template: row?.id })
      : besideRej(repo, { path, rej }, row, baseId);
  return { ...found, movedFrom: name === path ? undefined : name, holdsSecret: row?.secret === true };
}

/** `row` is the template's file as it is now, and `baseId` what it was before. */
function besideRej(
  repo: Tree,
  { path, rej }: Required<ConflictRecord>,
  row: BaselineFile | undefined,
  baseId: string | undefined,
): Found {
  const ours = entryAt(repo, path);
  const beside = entryAt(repo, rej) as Entry;
  const put = (entry: Entry | undefined): Writes =>
    new Map([
      [rej, undefined],
      [path, entry],
    ]);
  const keep: Writes = new Map([[rej, undefined]]);
  const whole = { ids: [ours?.id, ours?.mode, beside.id] };
  const theirs = templateSide(repo, row, ours, beside);

  const obstacle = obstacleAt(repo, path, new Set());
  if (obstacle) {
    const { writes, deletes } = clearAway(repo, path, obstacle);
    const template = new Map([...writes, ...(theirs ? put(theirs) : keep)]);
    const ids = [beside.id, ...[...writes.keys()].flatMap((each) => [each, entryAt(repo, each)?.id])];
    const about = { obstacle: { path: obstacle.path, deletes }, regions: asOneConflict(undefined, theirs) };
    return { kind: "obstacle", ...about, ids, writes: { repo: keep, template } };
  }
  if (!theirs) {
    // Other notes ask for a key or a block to go, and not the file.
    const isRemoved = latin1Of(beside).startsWith("The template removed this file");
    const regions = isRemoved ? asOneConflict(ours, undefined) : [];
    const writes = { repo: keep, template: isRemoved ? put(undefined) : undefined };
    return { kind: isRemoved ? "template-deleted" : "whole", ...whole, regions, writes };
  }
  if (!ours) {
    return {
      kind: "repo-deleted",
      ...whole,
      regions: asOneConflict(ours, theirs),
      writes: { repo: keep, template: put(theirs) },
    };
  }

  const base = baseId === undefined ? undefined : readBaseline(repo, { id: baseId });
  // The template's text would replace all that the repo has outside the blocks.
  if (row?.onlyBlocks || (row?.blocks && !base)) {
    return { kind: "whole", ...whole, regions: [], writes: { repo: keep, template: undefined } };
  }
  const versions = { path, base: base?.bytes, repo: ours.bytes, template: theirs.bytes };
  const merged = isRegularFile(ours) && isRegularFile(theirs) ? mergeFile(versions) : undefined;
  if (merged?.kind !== "conflict") {
    const writes = { repo: keep, template: put(takeTemplate(path, ours, theirs)) };
    return { kind: "whole", ...whole, regions: asOneConflict(ours, theirs), writes };
  }
  const settled = (winner: Winner) =>
    put(entryOf(Buffer.from(restoreStyle(takeSide(merged.regions, winner), merged.style), merged.encoding), ours.mode));
  const asLatin1 = (text: string) => Buffer.from(text, merged.encoding).toString("latin1");
  return {
    kind: "lines",
    ...whole,
    regions: merged.regions.map((each) => (typeof each === "string" ? asLatin1(each) : mapSides(each, asLatin1))),
    // With no base, nothing tells what the template changed.
    writes: base
      ? { repo: settled("repo"), template: settled("template") }
      : { repo: keep, template: put(takeTemplate(path, ours, theirs)) },
  };
}

/** `ids` name the two files that were merged, where the state has kept them. */
function betweenMarkers(repo: Tree, path: string, ids: Record<Winner, string | undefined>): Found {
  const entry = entryAt(repo, path) as Entry;
  const text = latin1Of(entry);
  const [bom, body] = splitMark(text);
  const original = (side: Winner) =>
    ids[side] === undefined ? undefined : readBaseline(repo, { id: ids[side] })?.bytes;
  const regions = readMarkers(body) ?? readMarkers(body, withLf(original("template") ?? Buffer.alloc(0)));
  const settled = (winner: Winner): Writes | undefined => {
    if (!regions) return undefined;
    const taken = takeSide(regions, winner);
    // A marker on the last line hides that the file had no final newline.
    const endsBare = regions.at(-1) === "" && /[^\n]$/.test(original(winner)?.toString("latin1").slice(-1) ?? "");
    const bytes = Buffer.from(bom + (endsBare ? taken.replace(/\r?\n$/, "") : taken), "latin1");
    return new Map([[path, entryOf(bytes, entry.mode)]]);
  };
  return { kind: "lines", regions: regions ?? [], writes: { repo: settled("repo"), template: settled("template") } };
}

/** The template's file, from its `.rej` file. `undefined` if that is only a note, or lacks a secret that the repo does not have. */
function templateSide(
  repo: Tree,
  row: BaselineFile | undefined,
  ours: Entry | undefined,
  rej: Entry,
): Entry | undefined {
  if (row?.secret) {
    const restored = baseContent(repo, row, ours);
    return restored?.bytes.includes(SECRET_MARK) ? undefined : restored;
  }
  const text = latin1Of(rej).trimEnd();
  if (!text.endsWith(NOTE_END)) return withMode(rej, row?.mode ?? MODE.file);
  const target = /^The template has a symlink here, to: (.*)/.exec(text)?.[1];
  return target === undefined ? undefined : latin1Entry(target, MODE.symlink);
}

/** Deletes what is in the way. A directory whose name differs only by case takes the template's spelling instead. */
function clearAway(repo: Tree, path: string, obstacle: Obstacle): { writes: Writes; deletes: string[] } {
  const file = entryAt(repo, obstacle.path);
  const files = file ? new Map([["", file]]) : walk(subtree(repo, obstacle.path));
  const spelling = path.split("/").slice(0, obstacle.path.split("/").length).join("/");
  const holds = (outer: string, inner: string) => `${foldCase(inner)}/`.startsWith(`${foldCase(outer)}/`);
  const writes: Writes = new Map();
  const deletes: string[] = [];
  for (const [name, entry] of files) {
    const [from, to] = [posix.join(obstacle.path, name), posix.join(spelling, name)];
    writes.set(from, undefined);
    if (holds(to, path) || holds(path, to)) deletes.push(from);
    else writes.set(to, entry);
  }
  return { writes, deletes };
}
