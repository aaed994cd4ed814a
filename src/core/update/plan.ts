import type { DataNode } from "../data/node.js";
import { gather } from "../need.js";
import { byPath } from "../order.js";
import { type Entry, entryAt, MODE, sameEntry, type Writes, withMode } from "../tree.js";
import { repoEntry } from "./checkout.js";
import { openConflicts, rejPath } from "./conflicts.js";
import { checkWritable, describeObstacle, isOccupied, type Obstacle, obstacleAt, refusal } from "./path-collisions.js";
import { type MergeSettings, type Outcome, planFile, rejected } from "./plan-file.js";
import { recordState } from "./record.js";
import { followRepoMoves } from "./repo-moves.js";
import type { FileChange } from "./report.js";
import { storedForm } from "./secrets.js";
import { type Slot, WHOLE_UPDATE } from "./slots.js";
import type { BaselineFile, Conflict, StateSource } from "./state.js";
import { followTemplateRenames } from "./template-renames.js";
import { hasNews, listSubjects, type Subject, type Versions } from "./tracked-files.js";
import { filesAt, joinUnits, type Unit } from "./units.js";

export interface UpdateInput extends Versions, MergeSettings {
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
  /** All that changes, in a file or only in the baseline. */
  units: Unit[];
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
  conflicts: Map<string, Conflict>;
  baseline: Map<string, BaselineFile>;
  contents: Map<string, Entry>;
}

/** Decides, file by file, how to bring the template's changes into the repo. May throw a `Need`. */
export function planUpdate(input: UpdateInput): UpdatePlan {
  const { repo, state, isExcluded, slot = WHOLE_UPDATE } = input;
  const all = followRepoMoves(input, followTemplateRenames(repo, listSubjects(input)));
  const subjects = all.filter(({ path }) => slot.includes(path));

  const open = openConflicts(state, repo).filter(({ path }) => !isExcluded?.(path));
  const draft: Draft = {
    input,
    files: [],
    writes: new Map(),
    vacated: new Set(),
    conflicts: new Map(open.map((conflict) => [conflict.path, conflict])),
    baseline: new Map(),
    contents: new Map(),
  };
  const ready = holdBackConflicted(draft, subjects);
  const steps = gather(ready, (subject) => ({
    subject,
    outcome: subject.at !== subject.path && isExcluded?.(subject.at) ? undefined : planFile(input, subject),
  }));
  for (const { subject, outcome } of steps) {
    if (outcome?.change === "deleted" || isMoving(subject)) draft.vacated.add(subject.at);
  }
  // Whether the way is free for a new file is known only after the files that are there have been dealt with.
  const isNew = ({ outcome }: (typeof steps)[number]) => outcome?.change === "added";
  for (const { subject, outcome } of steps.filter((step) => !isNew(step))) applyToExisting(draft, subject, outcome);
  gather(steps.filter(isNew), ({ subject, outcome }) => add(draft, subject, outcome as Outcome));

  const { writes, baseline, contents } = draft;
  const files = draft.files.filter(({ path, change }) => change !== "waiting" || slot.includes(path)).sort(byPath);
  checkWritable(
    input,
    files.filter(({ change }) => change !== "waiting").map(({ path }) => path),
    writes,
  );
  const conflicts = [...draft.conflicts.values()].filter(({ path }) => slot.includes(path)).sort(byPath);
  const { source, lineage, answers, defaulted } = input;
  const next = { source, lineage, answers, defaulted, conflicts, files: baseline };
  const { writes: recorded, revs } = recordState(repo, state, next, contents, slot);
  for (const [path, entry] of recorded) writes.set(path, entry);

  const behind = subjects.some((subject) => hasNews(subject) || subject.path !== subject.basePath);
  const adoption = steps.some(
    ({ subject, outcome }) =>
      subject.isGuessed || (!subject.base && (!state || (input.adopt && outcome)) && entryAt(repo, subject.at)),
  );
  const units = unitsOf(draft, ready, revs);
  return { files, conflicts: conflicts.map(({ path }) => path), adoption, behind, review: [], units, revs, writes };
}

/** A file goes with its other names, and with the files that make room for it. */
function unitsOf({ input, files, vacated }: Draft, subjects: readonly Subject[], revs: UpdatePlan["revs"]): Unit[] {
  const changed = new Set([...revs.keys(), ...files.flatMap(({ path, change }) => (change === "waiting" ? [] : path))]);
  const conflicted = new Set(files.flatMap(({ path, change }) => (change === "conflict" ? path : [])));
  const nothing = new Set<string>();
  const groups = gather(subjects, ({ path, basePath, at, template }) => {
    const names = [path, basePath, at];
    if (!names.some((name) => changed.has(name))) return [];
    const obstacle = template && vacated.size > 0 ? obstacleAt(input.repo, path, nothing) : undefined;
    return obstacle ? [...names, ...filesAt(obstacle.path, vacated)] : names;
  });
  return joinUnits([...Array.from(changed, (path) => [path]), ...groups], (path) => conflicted.has(path));
}

/** The template renamed it, and the repo still has it under the old name. */
function isMoving({ path, basePath, at }: Subject): boolean {
  return path !== basePath && at === basePath;
}

const layerOf = ({ template, base }: Subject) => template?.layer ?? base?.layer ?? "";

/** A file with an open conflict keeps its old baseline, so that newer changes arrive once it is resolved. */
function holdBackConflicted(draft: Draft, subjects: readonly Subject[]): Subject[] {
  const layers = new Map<string, string>();
  const ready = subjects.filter((subject) => {
    const conflict = draft.conflicts.get(subject.at) ?? draft.conflicts.get(subject.basePath);
    if (!conflict) return true;
    if (subject.ownership.enforced) {
      draft.conflicts.delete(conflict.path);
      if (conflict.rej !== undefined) draft.writes.set(conflict.rej, undefined);
      return true;
    }
    layers.set(conflict.path, layerOf(subject));
    if (subject.base) draft.baseline.set(subject.basePath, subject.base);
    return false;
  });
  for (const { path, rej } of draft.conflicts.values()) {
    const note = "An earlier conflict is still open.";
    draft.files.push({ path, change: "waiting", layer: layers.get(path) ?? "", note, rej });
  }
  return ready;
}

function advanceBaseline(draft: Draft, subject: Subject, at: string, gone: boolean): void {
  const { path, base, template, next } = subject;
  if (!template || !next) return;
  // A create-once file keeps the baseline that it was made from, in case the template takes it back one day.
  const row = base && next.once ? { ...base, once: true } : next;
  draft.baseline.set(
    path,
    row === next && at === path && !gone ? row : { ...row, movedTo: at === path ? undefined : at, gone },
  );
  draft.contents.set(next.id, storedForm(draft.input.wanted, path));
}

function findObstacle(draft: Draft, path: string): Obstacle | undefined {
  const obstacle = obstacleAt(draft.input.repo, path, draft.vacated);
  if (obstacle?.kind === "symlink" || obstacle?.kind === "submodule") {
    // A link that the template itself is taking away is only a conflict to wait for.
    if (!draft.conflicts.has(obstacle.path)) throw refusal(path, obstacle);
  }
  return obstacle;
}

function applyToExisting(draft: Draft, subject: Subject, planned: Outcome | undefined): void {
  const { input, vacated, writes, files } = draft;
  let { at } = subject;
  let outcome = planned;
  if (isMoving(subject) && findObstacle(draft, subject.path)) vacated.delete(at);
  else if (isMoving(subject)) {
    writes.set(at, undefined);
    files.push({
      path: at,
      change: "deleted",
      layer: layerOf(subject),
      note: `The template moved it to ${subject.path}.`,
    });
    outcome ??= { change: "merged", entry: repoEntry(input, at, subject.base?.mode) };
    outcome = { ...outcome, note: outcome.note ?? `Moved from ${at}, with its local edits.` };
    at = subject.path;
  }
  advanceBaseline(draft, subject, at, subject.gone && !outcome?.entry);
  if (!outcome) return;
  const note = outcome.note ?? (at === subject.path ? undefined : `The repo's place for ${subject.path}.`);
  record(draft, subject, at, { ...outcome, note }, findObstacle(draft, at));
}

function add(draft: Draft, subject: Subject, outcome: Outcome): void {
  const { path } = subject;
  const obstacle = findObstacle(draft, path);
  if (!obstacle) {
    advanceBaseline(draft, subject, path, false);
    record(draft, subject, path, outcome, undefined);
    return;
  }
  // Until it is written or declined the file has no baseline, so it arrives as soon as its way is free.
  const note = describeObstacle(obstacle);
  const isDeclined = !subject.base && draft.input.state?.conflicts.some((conflict) => conflict.path === path);
  if (isDeclined) advanceBaseline(draft, subject, path, true);
  else if (isBeingRemoved(draft, obstacle)) {
    draft.files.push({ path, change: "waiting", layer: layerOf(subject), note });
  } else record(draft, subject, path, rejected(undefined, outcome.entry, note), obstacle);
}

/** Whether the obstacle is, or holds, a conflict over a file that the template has taken away. */
function isBeingRemoved({ conflicts, input }: Draft, obstacle: Obstacle): boolean {
  return [...conflicts.keys()].some(
    (each) => `${each}/`.startsWith(`${obstacle.path}/`) && !input.wanted.files.has(each),
  );
}

function record(draft: Draft, subject: Subject, path: string, outcome: Outcome, obstacle: Obstacle | undefined): void {
  const { input, writes } = draft;
  const { change, entry, note } = outcome;
  const replaced = subject.next?.secret || subject.base?.secret ? undefined : outcome.replaced;
  const present = entryAt(input.repo, path);
  if (entry && present ? !sameEntry(entry, present) : entry || present) writes.set(path, entry);

  let rej: string | undefined;
  if (outcome.rej) {
    const isTaken = (name: string) =>
      writes.has(name) || input.wanted.files.has(name) || isOccupied(input.repo, name, draft.vacated);
    rej = rejPath(path, obstacle, isTaken);
    // Git may ignore a file that holds a secret, but it will not ignore this one.
    const isTemplate = outcome.rej.id === subject.template?.entry.id;
    writes.set(rej, isTemplate ? withMode(storedForm(input.wanted, subject.path), MODE.file) : outcome.rej);
  }
  if (change === "conflict") draft.conflicts.set(path, { path, rej });
  draft.files.push({ path, change, layer: layerOf(subject), note, rej, replaced });
}
