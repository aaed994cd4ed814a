import { byPath } from "../collections.js";
import type { DataNode } from "../data/node.js";
import { once } from "../memo.js";
import { gather } from "../need.js";
import { liesAt } from "../paths.js";
import { entryAt, overlay, type Tree, type Writes } from "../tree.js";
import { openConflicts } from "./conflicts.js";
import { detectedDeletions } from "./detected-deletions.js";
import { Draft } from "./draft.js";
import { checkWritable, obstacleAt } from "./files/path-collisions.js";
import { listTrackedFiles, type TrackedFile, templateChanged, type UpdateSides } from "./files/tracked-files.js";
import { planBlocks } from "./plan-blocks.js";
import type { MergeSettings } from "./plan-file.js";
import { planRemoval, type Removal } from "./remove.js";
import { followRepoMoves } from "./renames/repo-moves.js";
import { followTemplateRenames, plainRenames } from "./renames/template-renames.js";
import { type FileChange, isWritten } from "./report.js";
import { recordState } from "./state/record.js";
import { type Slot, WHOLE_UPDATE } from "./state/slots.js";
import type { StateSource } from "./state/state-files.js";
import { ruleRow } from "./state/state-index.js";
import { planWithUndo } from "./undo.js";
import { joinGroups, type Unit } from "./units.js";

export interface UpdateInput extends UpdateSides, MergeSettings {
  /** These are recorded in the state. */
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
  /** The template was merged into files that it never wrote: on a first run, by `adopt`, or in a guessed move. */
  adoption: boolean;
  /** The template has changed since the baseline. A file that `enforce` puts back is a local edit instead. */
  behind: boolean;
  /** Why a person has to look at this update before it is merged. */
  review: string[];
  /** Every change to a file or to its baseline. Computed on first use, which may throw a `Need`. */
  readonly units: Unit[];
  /** The new `rev` of each path whose baseline moves. */
  revs: ReadonlyMap<string, number>;
  /** Files and state alike. Empty when the repo is current. */
  writes: Writes;
}

/**
 * Plans how to bring the template's changes into the repo. May throw a `Need`.
 *
 *   baseline   template   repo      plan
 *   a: 1       a: 2       a: 1      updated
 *   b: 1       b: 2       b: 3      merged, or a conflict
 *   c: 1       none       c: 1      deleted
 *   none       d: 1       none      added
 *
 * The rules of `remove` apply first. Then each file is followed through renames, and planned by itself.
 */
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
  const draft = new Draft(input, removals, deleted, open);
  const ready = draft.holdBackConflicted(trackedFiles);
  const planned = gather(ready, (tracked) => {
    if (tracked.at !== tracked.path && isExcluded?.(tracked.at)) return { tracked, result: undefined };
    const plan = planBlocks(input, tracked) ?? planWithUndo(input, tracked);
    draft.recordUndo(tracked, plan);
    return { tracked, result: plan.result };
  });
  draft.apply(planned);
  draft.recordRemovals(removal.results);

  const { writes, baseline, undo, contents } = draft;
  const files = draft.files.filter(({ path, change }) => change !== "waiting" || slot.includes(path)).sort(byPath);
  const written = files.filter(isWritten).map(({ path }) => path);
  checkWritable(original, written, writes);
  const conflicts = [...draft.conflicts.values()].filter(({ path }) => slot.includes(path)).sort(byPath);
  const { source, lineage, answers, defaulted } = input;
  const removed = [...removal.rules.keys()];
  const next = { source, lineage, answers, defaulted, conflicts, files: baseline, undo, removed };
  const { writes: recorded, revs } = recordState(repo, state, next, contents, slot);
  for (const [path, entry] of recorded) writes.set(path, entry);

  const behind =
    removed.length > 0 || trackedFiles.some((tracked) => templateChanged(tracked) || tracked.path !== tracked.basePath);
  const adoption = planned.some(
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

/** A file is in one unit with its other names, the files that make room for it, and the others of its `remove` rule. */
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
    return obstacle ? [...names, ...[...vacated].filter((each) => liesAt(each, obstacle.path))] : names;
  });
  for (const [rule, paths] of rules) groups.push([ruleRow(rule), ...paths]);
  const joined = joinGroups([...Array.from(changed, (path) => [path]), ...groups, ...plainRenames(trackedFiles)]);
  return joined.map((paths) => ({ paths, conflict: paths.some((path) => conflicted.has(path)) }));
}
