import { posix } from "node:path";
import { mergeFile } from "../merge/merge-file.js";
import { isOpaque, withLf } from "../merge/text/compare.js";
import { splitMark } from "../merge/text/encoding.js";
import { restoreStyle } from "../merge/text/line-endings.js";
import { mapSides, type Region, takeSide } from "../merge/text/lines.js";
import { readMarkers } from "../merge/text/markers.js";
import { liesAt } from "../paths.js";
import {
  type Entry,
  entryAt,
  entryOf,
  isRegularFile,
  latin1Entry,
  latin1Of,
  subtree,
  type Tree,
  type Writes,
  walk,
} from "../tree.js";
import { takeTemplate } from "./adopt-file.js";
import { baseContent } from "./files/checkout.js";
import { type Obstacle, obstacleAt } from "./files/path-collisions.js";
import { MARK as SECRET_MARK } from "./files/secrets.js";
import type { Winner } from "./preferences.js";
import { asksForRemoval, templateInRej } from "./rej.js";
import type { ConflictSides } from "./report.js";
import { readBaseline, type State } from "./state/state.js";
import type { ConflictRecord } from "./state/state-files.js";
import type { BaselineFile } from "./state/state-index.js";

/** The two ways to end an open conflict. They follow from the repo and its state alone, so they need no template. */
export interface Choices {
  kind: ConflictSides["kind"];
  /** The file as Latin-1 text, with its conflicts. Empty if the sides cannot be shown as text. */
  regions: Region[];
  /** The content ids of the sides, where the conflict is over the file as a whole. */
  ids?: Array<string | undefined>;
  /** The path that blocks a new file, and the files that taking the template's side deletes. */
  obstacle?: { path: string; deletes: string[] };
  movedFrom?: string;
  holdsSecret: boolean;
  /** `undefined` for a side that only a person can apply. */
  writes: Record<Winner, Writes | undefined>;
}

type Found = Omit<Choices, "movedFrom" | "holdsSecret">;

const isPrintable = (entry: Entry | undefined) => !entry || !isOpaque(entry.bytes);
const asOneConflict = (ours: Entry | undefined, theirs: Entry | undefined): Region[] =>
  [ours, theirs].every(isPrintable) ? [{ base: "", repo: latin1Of(ours), template: latin1Of(theirs) }] : [];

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

/** For a conflict with a `.rej` file. `row` is the template's file as it is now, and `baseId` the version before. */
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
  const theirs = templateSide(repo, row, ours, beside);
  const keepOr = (template: Writes | undefined, kind: Found["kind"], regions: Region[]): Found => ({
    kind,
    regions,
    ids: [ours?.id, ours?.mode, beside.id],
    writes: { repo: keep, template },
  });

  const obstacle = obstacleAt(repo, path, new Set());
  if (obstacle) {
    const { writes, deletes } = clearAway(repo, path, obstacle);
    const template = new Map([...writes, ...(theirs ? put(theirs) : keep)]);
    const ids = [beside.id, ...[...writes.keys()].flatMap((each) => [each, entryAt(repo, each)?.id])];
    const choices = keepOr(template, "obstacle", asOneConflict(undefined, theirs));
    return { ...choices, ids, obstacle: { path: obstacle.path, deletes } };
  }
  if (!theirs && !asksForRemoval(beside)) return keepOr(undefined, "whole", []);
  if (!theirs) return keepOr(put(undefined), "template-deleted", asOneConflict(ours, theirs));
  if (!ours) return keepOr(put(theirs), "repo-deleted", asOneConflict(ours, theirs));

  const base = baseId === undefined ? undefined : readBaseline(repo, { id: baseId });
  // The template's text would replace all that the repo has outside the blocks.
  if (row?.onlyBlocks || (row?.blocks && !base)) return keepOr(undefined, "whole", []);
  const versions = { path, base: base?.bytes, repo: ours.bytes, template: theirs.bytes };
  const merged = isRegularFile(ours) && isRegularFile(theirs) ? mergeFile(versions) : undefined;
  const takeWhole = () => put(takeTemplate(path, ours, theirs));
  if (merged?.kind !== "conflict") return keepOr(takeWhole(), "whole", asOneConflict(ours, theirs));
  const settled = (winner: Winner) =>
    put(entryOf(Buffer.from(restoreStyle(takeSide(merged.regions, winner), merged.style), merged.encoding), ours.mode));
  const asLatin1 = (text: string) => Buffer.from(text, merged.encoding).toString("latin1");
  const regions = merged.regions.map((each) => (typeof each === "string" ? asLatin1(each) : mapSides(each, asLatin1)));
  // With no base, nothing tells what the template changed.
  if (!base) return keepOr(takeWhole(), "lines", regions);
  return { ...keepOr(undefined, "lines", regions), writes: { repo: settled("repo"), template: settled("template") } };
}

/** For a conflict with markers. `ids` name the two files that were merged, where the state has kept them. */
function betweenMarkers(repo: Tree, path: string, ids: Record<Winner, string | undefined>): Found {
  const entry = entryAt(repo, path) as Entry;
  const [bom, body] = splitMark(latin1Of(entry));
  const original = (side: Winner) =>
    ids[side] === undefined ? undefined : readBaseline(repo, { id: ids[side] })?.bytes;
  const regions = readMarkers(body) ?? readMarkers(body, withLf(original("template") ?? Buffer.alloc(0)));
  const settled = (winner: Winner): Writes | undefined => {
    if (!regions) return undefined;
    const taken = takeSide(regions, winner);
    // A marker on the last line hides that the file had no final newline.
    const endsBare = regions.at(-1) === "" && /[^\n]$/.test(original(winner)?.toString("latin1").slice(-1) ?? "");
    return new Map([[path, latin1Entry(bom + (endsBare ? taken.replace(/\r?\n$/, "") : taken), entry.mode)]]);
  };
  return { kind: "lines", regions: regions ?? [], writes: { repo: settled("repo"), template: settled("template") } };
}

/** The template's file. `undefined` if the `.rej` file is only a note, or masks a secret that the repo lacks. */
function templateSide(
  repo: Tree,
  row: BaselineFile | undefined,
  ours: Entry | undefined,
  rej: Entry,
): Entry | undefined {
  if (!row?.secret) return templateInRej(rej, row?.mode);
  const restored = baseContent(repo, row, ours);
  return restored?.bytes.includes(SECRET_MARK) ? undefined : restored;
}

/** Deletes what is in the way. A directory whose name differs only by case takes the template's spelling instead. */
function clearAway(repo: Tree, path: string, obstacle: Obstacle): { writes: Writes; deletes: string[] } {
  const file = entryAt(repo, obstacle.path);
  const files = file ? new Map([["", file]]) : walk(subtree(repo, obstacle.path));
  const spelling = path.split("/").slice(0, obstacle.path.split("/").length).join("/");
  const writes: Writes = new Map();
  const deletes: string[] = [];
  for (const [name, entry] of files) {
    const [from, to] = [posix.join(obstacle.path, name), posix.join(spelling, name)];
    writes.set(from, undefined);
    if (liesAt(path, to) || liesAt(to, path)) deletes.push(from);
    else writes.set(to, entry);
  }
  return { writes, deletes };
}
