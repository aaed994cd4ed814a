import { byPath } from "../collections.js";
import type { DataNode } from "../data/node.js";
import { once } from "../memo.js";
import { gather } from "../need.js";
import { type Entry, entryAt, MODE, overlay, sameEntry, type Tree, type Writes, withMode } from "../tree.js";
import { behindSinceAdoption } from "./adopt-file.js";
import { openConflicts, rejPath } from "./conflicts.js";
import { detectedDeletions } from "./detected-deletions.js";
import { repoEntry } from "./files/checkout.js";
import { ownMapsSinceAdoption } from "./files/own-keys.js";
import {
  checkWritable,
  describeObstacle,
  isOccupied,
  type Obstacle,
  obstacleAt,
  refusal,
} from "./files/path-collisions.js";
import { storedForm } from "./files/secrets.js";
import { listTrackedFiles, type TrackedFile, templateChanged, type UpdateSides } from "./files/tracked-files.js";
import { planBlocks } from "./plan-blocks.js";
import { type FileResult, type MergeSettings, rejected } from "./plan-file.js";
import { planRemoval, type Removal } from "./remove.js";
import { followRepoMoves } from "./renames/repo-moves.js";
import { followTemplateRenames } from "./renames/template-renames.js";
import { type FileChange, isWritten } from "./report.js";
import { recordState } from "./state/record.js";
import { type Slot, WHOLE_UPDATE } from "./state/slots.js";
import type { BaselineFile, ConflictRecord, StateSource } from "./state/state.js";
import { ruleRow } from "./state/state-index.js";
import type { Undo } from "./state/undo-record.js";
import { exactRevert, type FilePlan, planWithUndo } from "./undo.js";
import { filesAt, joinUnits, type Unit } from "./units.js";

export interface UpdateInput extends UpdateSides, MergeSettings {
  /** What to record. */
  source: StateSource;
  lineage: string[];
  answers: ReadonlyMap<string, DataNode>;
  defaulted?: string[];
  /** Plans only this part of the update. It must hold whole units of the plan for all of it. */
  slot?: Slot;
}

export interface UpdatePlan {
  files: FileChange[];
  /** Paths that need a person, from this run or an earlier one. */
  conflicts: string[];
  /** The template met files of the repo's own: on a first run, where `adopt` settled it, or in a guessed move. */
  adoption: boolean;
  /** The template has changed since the baseline. A file that `enforce` puts back is a local edit instead. */
  behind: boolean;
  /** Why a person has to look at this update before it is merged. */
  review: string[];
  /** All that changes, in a file or only in the baseline. Worked out on first use, which may throw a `Need`. */
  readonly units: Unit[];
  /** The new `rev` of each path whose baseline moves. */
  revs: ReadonlyMap<string, number>;
  /** Files and state alike. Empty when the repo is current. */
  writes: Writes;
}

/** A plan in the making. */
interface Draft {
  input: UpdateInput;
  files: FileChange[];
  writes: Writes;
  /** Files that are deleted or moved away. */
  vacated: Set<string>;
  /** The conflicts that are open after this update, by path in the repo. */
  conflicts: Map<string, ConflictRecord>;
  baseline: Map<string, BaselineFile>;
  undo: Map<string, Undo>;
  contents: Map<string, Entry>;
}

/** Decides, file by file, how to bring the template's changes into the repo. May throw a `Need`. */
export function planUpdate(original: UpdateInput): UpdatePlan {
  const { repo, state, isExcluded, slot = WHOLE_UPDATE } = original;
  const removal = planRemoval(original, slot);
  const removals: Writes = new Map();
  for (const [path, { change, entry }] of removal.results) if (change !== "conflict") removals.set(path, entry);
  const deleted = new Set([...removals.keys()].filter((path) => !removals.get(path)));
  const input = removals.size > 0 ? { ...original, repo: overlay(removals, repo) } : original;
  const listed = listTrackedFiles(input).filter(({ path, template }) => template || !deleted.has(path));
  const all = followRepoMoves(input, followTemplateRenames(input, listed));
  const trackedFiles = all.filter(({ path }) => slot.includes(path));

  const open = openConflicts(state, repo).filter(({ path }) => !isExcluded?.(path));
  const draft: Draft = {
    input,
    files: [],
    writes: removals,
    vacated: deleted,
    conflicts: new Map(open.map((conflict) => [conflict.path, conflict])),
    baseline: new Map(),
    undo: new Map([...(state?.undo ?? [])].filter(([path]) => !isExcluded?.(path) && !deleted.has(path))),
    contents: new Map(),
  };
  const ready = holdBackConflicted(draft, trackedFiles);
  const steps = gather(ready, (tracked) => {
    const step =
      tracked.at !== tracked.path && isExcluded?.(tracked.at)
        ? undefined
        : (planBlocks(input, tracked) ?? planWithUndo(input, tracked));
    if (step) recordUndo(draft, tracked, step);
    return { tracked, result: step?.result };
  });
  for (const { tracked, result } of steps) {
    if (result?.change === "deleted" || isMoving(tracked)) draft.vacated.add(tracked.at);
  }
  // Whether the way is free for a new file is known only after the files that are there have been dealt with.
  const isNew = ({ result }: (typeof steps)[number]) => result?.change === "added";
  for (const { tracked, result } of steps.filter((step) => !isNew(step))) applyToExisting(draft, tracked, result);
  gather(steps.filter(isNew), ({ tracked, result }) => add(draft, tracked, result as FileResult));
  recordRemoval(draft, removal);

  const { writes, baseline, undo, contents } = draft;
  const files = draft.files.filter(({ path, change }) => change !== "waiting" || slot.includes(path)).sort(byPath);
  checkWritable(
    original,
    files.filter(isWritten).map(({ path }) => path),
    writes,
  );
  const conflicts = [...draft.conflicts.values()].filter(({ path }) => slot.includes(path)).sort(byPath);
  const { source, lineage, answers, defaulted } = input;
  const removed = [...removal.rules.keys()];
  const next = { source, lineage, answers, defaulted, conflicts, files: baseline, undo, removed };
  const { writes: recorded, revs } = recordState(repo, state, next, contents, slot);
  for (const [path, entry] of recorded) writes.set(path, entry);

  const behind =
    removed.length > 0 || trackedFiles.some((tracked) => templateChanged(tracked) || tracked.path !== tracked.basePath);
  const adoption = steps.some(
    ({ tracked, result }) =>
      tracked.isGuessed ||
      (!tracked.base && (!state || (input.adopt && result && !tracked.next?.blocks)) && entryAt(repo, tracked.at)),
  );
  const units = once(() => unitsOf(draft, repo, ready, removal, revs));
  const review = [...removal.rules].flatMap(([rule, paths]) =>
    paths.length > 0 ? [`The template's "remove" deletes ${rule}, which the template never gave.`] : [],
  );
  review.push(...detectedDeletions(input, files));
  return {
    files,
    conflicts: conflicts.map(({ path }) => path),
    adoption,
    behind,
    review,
    get units() {
      return units();
    },
    revs,
    writes,
  };
}

function recordUndo(draft: Draft, tracked: TrackedFile, { undo, contents }: FilePlan): void {
  const { path, basePath, at, template } = tracked;
  const movedTo = template || at === path ? undefined : at;
  const ownMaps = draft.input.source.kind === "policy" ? ownMapsSinceAdoption(draft.input, tracked) : undefined;
  draft.undo.delete(basePath);
  draft.undo.set(path, { ...undo, movedTo, behind: behindSinceAdoption(draft.input, tracked), ownMaps });
  for (const entry of contents) draft.contents.set(entry.id, entry);
}

/** The writes are there already, since the rest of the plan builds on them. */
function recordRemoval(draft: Draft, { results }: Removal): void {
  for (const [path, result] of results) {
    const other = draft.files.find((file) => file.path === path);
    if (!other) record(draft, undefined, path, result, undefined);
    else other.note = [other.note, result.note].filter(Boolean).join(" ");
  }
}

/** A file goes with its other names, and with the files that make room for it, and with the others of its `remove` rule. */
function unitsOf(
  { files, vacated }: Draft,
  repo: Tree,
  trackedFiles: readonly TrackedFile[],
  { rules }: Removal,
  revs: UpdatePlan["revs"],
): Unit[] {
  const changed = new Set([...revs.keys(), ...files.flatMap(({ path, change }) => (change === "waiting" ? [] : path))]);
  const conflicted = new Set(files.flatMap(({ path, change }) => (change === "conflict" ? path : [])));
  const nothing = new Set<string>();
  const groups = gather(trackedFiles, ({ path, basePath, at, template }) => {
    const names = [path, basePath, at];
    if (!names.some((name) => changed.has(name))) return [];
    const obstacle = template && vacated.size > 0 ? obstacleAt(repo, path, nothing) : undefined;
    return obstacle ? [...names, ...filesAt(obstacle.path, vacated)] : names;
  });
  for (const [rule, paths] of rules) groups.push([ruleRow(rule), ...paths]);
  return joinUnits([...Array.from(changed, (path) => [path]), ...groups], (path) => conflicted.has(path));
}

/** The template renamed it, and the repo still has it under the old name. */
function isMoving({ path, basePath, at }: TrackedFile): boolean {
  return path !== basePath && at === basePath;
}

const layerOf = ({ template, base }: TrackedFile) => template?.layer ?? base?.layer ?? "";

/** A file with an open conflict keeps its old baseline, so that newer changes arrive once it is resolved. */
function holdBackConflicted(draft: Draft, trackedFiles: readonly TrackedFile[]): TrackedFile[] {
  const layers = new Map<string, string>();
  const ready = trackedFiles.filter((tracked) => {
    const conflict = draft.conflicts.get(tracked.at) ?? draft.conflicts.get(tracked.basePath);
    if (!conflict) return true;
    if (tracked.ownership.enforced || exactRevert(draft.input, tracked)) {
      draft.conflicts.delete(conflict.path);
      if (conflict.rej !== undefined) draft.writes.set(conflict.rej, undefined);
      return true;
    }
    layers.set(conflict.path, layerOf(tracked));
    if (tracked.base) draft.baseline.set(tracked.basePath, tracked.base);
    return false;
  });
  for (const { path, rej } of draft.conflicts.values()) {
    const note = "An earlier conflict is still open.";
    draft.files.push({ path, change: "waiting", layer: layers.get(path) ?? "", note, rej });
  }
  return ready;
}

function advanceBaseline(draft: Draft, tracked: TrackedFile, at: string, gone: boolean): void {
  const { path, base, template, next } = tracked;
  if (!template || !next) return;
  // A create-once file keeps the baseline that it was made from, in case the template takes it back one day.
  const row = base && next.once && !base.onlyBlocks ? { ...base, once: true } : next;
  draft.baseline.set(
    path,
    row === next && at === path && !gone ? row : { ...row, movedTo: at === path ? undefined : at, gone },
  );
  draft.contents.set(next.id, storedForm(draft.input.composition, path));
}

function findObstacle(draft: Draft, path: string): Obstacle | undefined {
  const obstacle = obstacleAt(draft.input.repo, path, draft.vacated);
  if (obstacle?.kind === "symlink" || obstacle?.kind === "submodule") {
    // A link that the template itself is taking away is only a conflict to wait for.
    if (!draft.conflicts.has(obstacle.path)) throw refusal(path, obstacle);
  }
  return obstacle;
}

function applyToExisting(draft: Draft, tracked: TrackedFile, planned: FileResult | undefined): void {
  const { input, vacated, writes, files } = draft;
  let { at } = tracked;
  let result = planned;
  if (isMoving(tracked) && findObstacle(draft, tracked.path)) vacated.delete(at);
  else if (isMoving(tracked)) {
    writes.set(at, undefined);
    files.push({
      path: at,
      change: "deleted",
      layer: layerOf(tracked),
      note: `The template moved it to ${tracked.path}.`,
    });
    result ??= { change: "merged", entry: repoEntry(input, at, tracked.base?.mode) };
    if (result.change === "skipped" && result.entry) result = { ...result, change: "merged" };
    result = { ...result, note: result.note ?? `Moved from ${at}, with its local edits.` };
    at = tracked.path;
  }
  advanceBaseline(draft, tracked, at, tracked.gone && !result?.entry);
  if (!result) return;
  const note = result.note ?? (at === tracked.path ? undefined : `The repo's place for ${tracked.path}.`);
  record(draft, tracked, at, { ...result, note }, findObstacle(draft, at));
}

function add(draft: Draft, tracked: TrackedFile, result: FileResult): void {
  const path = tracked.base ? tracked.path : tracked.at;
  const obstacle = findObstacle(draft, path);
  if (!obstacle) {
    advanceBaseline(draft, tracked, path, false);
    record(draft, tracked, path, result, undefined);
    return;
  }
  // Until it is written or declined the file has no baseline, so it arrives as soon as its way is free.
  const note = describeObstacle(obstacle);
  const isDeclined = !tracked.base && draft.input.state?.conflicts.some((conflict) => conflict.path === path);
  if (isDeclined) advanceBaseline(draft, tracked, path, true);
  else if (isBeingRemoved(draft, obstacle)) {
    draft.files.push({ path, change: "waiting", layer: layerOf(tracked), note });
  } else record(draft, tracked, path, rejected(undefined, result.entry, note), obstacle);
}

/** Whether the obstacle is, or holds, a conflict over a file that the template has taken away. */
function isBeingRemoved({ conflicts, input }: Draft, obstacle: Obstacle): boolean {
  return [...conflicts.keys()].some(
    (each) => `${each}/`.startsWith(`${obstacle.path}/`) && !input.composition.files.has(each),
  );
}

function record(
  draft: Draft,
  tracked: TrackedFile | undefined,
  path: string,
  result: FileResult,
  obstacle: Obstacle | undefined,
): void {
  const { input, writes } = draft;
  const { change, entry, note } = result;
  const { replaced, resolved } = tracked?.next?.secret || tracked?.base?.secret ? ({} as Partial<FileResult>) : result;
  const present = entryAt(input.repo, path);
  if (entry && present ? !sameEntry(entry, present) : entry || present) writes.set(path, entry);

  let rej: string | undefined;
  if (result.rej) {
    const isTaken = (name: string) =>
      writes.has(name) || input.composition.files.has(name) || isOccupied(input.repo, name, draft.vacated);
    rej = rejPath(path, obstacle, isTaken);
    // Git may ignore a file that holds a secret, but it will not ignore this one.
    const content = tracked?.template?.holdsSecret ? storedForm(input.composition, tracked.path) : result.rej;
    writes.set(rej, withMode(content, MODE.file));
  }
  if (change === "conflict") draft.conflicts.set(path, { path, rej });
  draft.files.push({ path, change, layer: tracked ? layerOf(tracked) : "", note, rej, replaced, ...resolved });
}
