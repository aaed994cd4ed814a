import { mergeFile } from "../merge/merge-file.js";
import { withLf } from "../merge/text/compare.js";
import { type Side, takeSide } from "../merge/text/lines.js";
import { gather } from "../need.js";
import type { Branch } from "../pull-request/branch.js";
import { type Fork, replayOnto, successorOf } from "../pull-request/tree-merge.js";
import { type Entry, entryOf, overlay, type Tree, type Writes } from "../tree.js";
import { choicesFor } from "../update/choices.js";
import { openConflicts } from "../update/conflicts.js";
import { recordState } from "../update/state/record.js";
import type { Slot } from "../update/state/slots.js";
import { readBaseline, readRows, readState, type State } from "../update/state/state.js";
import type { ConflictRecord } from "../update/state/state-files.js";
import { contentKey, idsOfRow, printRow, ruleOf, type StateRow } from "../update/state/state-index.js";
import { joinGroups } from "../update/units.js";
import type { DesiredState } from "./desired-state.js";
import { hasReceived, isBookkeeping } from "./plan.js";

// A run adds commits to a branch that a person has worked on. Those can only bring a file to the policy's current
// version. For anything else, the branch's files start from the base again.
//
// Say it brings `a` and `b`, a person has edited `a`, and then the base changes the same line of `b` as we do:
//
//   a   stays as the branch has it, with its row of the state, so the person's edit still counts as one
//   b   goes back to the base's, and the next plan brings it with a conflict that a tick can answer

interface RestartInput {
  desired: DesiredState;
  base: Tree;
  slot: Slot;
  /** Our changes to these paths must leave the branch, and people's edits go with them. */
  declined: readonly string[];
  /** These paths wait, or come by another branch. They leave this one, unless a person has edited them here. */
  elsewhere: readonly string[];
}

/** What to put on the base in place of the branch. `undefined` if it needs no restart, or cannot have one. May throw a `Need`. */
export function restart(branch: Branch, input: RestartInput): Writes | undefined {
  const { desired, base, slot } = input;
  const [declined, unwanted] = [new Set(input.declined), new Set([...input.declined, ...input.elsewhere])];
  const tip = branch.tip.tree;
  const fork = branch.unmerged();
  const [state, stateOfBase] = gather([tip, base], readState);
  const [ofTip, ofFork, ofBase] = [readRows(tip), readRows(fork.forkPoint), readRows(base)];
  const rows = new Map([...ofTip].filter(([path, row]) => !isSameRow(row, ofFork.get(path))));
  const { stuck } = replayOnto(base, fork);

  const { composition } = desired;
  // A commit on top could not set these rows right.
  const isWithdrawn = (path: string, rule = ruleOf(path)) =>
    rule ? !composition.remove.includes(rule) : rows.get(path)?.file && !composition.files.has(path);
  const isOvertaken = (path: string) => !isSameRow(ofBase.get(path), ofFork.get(path));
  const nameOf = (location: string) => [...rows].find(([, row]) => locationOf(row) === location)?.[0] ?? location;
  const outdated = openConflicts(state, tip).filter(
    ({ path }) => rows.has(path) && (stuck.includes(path) || !hasReceived(desired, tip, nameOf(path))),
  );
  const isSound = ![...rows.keys()].some((path) => isWithdrawn(path) || isOvertaken(path));
  if (isSound && unwanted.size + stuck.length + outdated.length === 0) return undefined;

  const edited = new Set(branch.editedByPeople().filter((path) => !isBookkeeping(path)));
  // A file that the repo has moved stays where it is when the template renames it, so only its baselines show that.
  const [before, after] = [baselinesAt(rows.keys(), fork.forkPoint), baselinesAt(rows.keys(), tip)];
  const ofTemplate = { forkPoint: overlay(before), changes: after };
  const names = gather(rows, ([path, row]) =>
    [path, locationOf(row), row.conflict?.rej, ...[fork, ofTemplate].map((each) => successorOf(each, path))].filter(
      (name) => name !== undefined,
    ),
  );
  const others = [...fork.changes.keys()].filter((path) => !isBookkeeping(path)).map((path) => [path]);
  const units = joinGroups([...names, ...others]);
  const isEdited = (paths: string[]) => paths.some((path) => edited.has(path));
  const isOurs = (paths: string[]) => paths.some((path) => rows.has(path));
  // A first update cannot be split, and the state does not record which files a `remove` rule has changed.
  const isWhole = stateOfBase
    ? [...rows.keys()].some((path) => ruleOf(path) && !isWithdrawn(path) && !unwanted.has(path))
    : units.some((paths) => isOurs(paths) && isEdited(paths));
  const stays = (paths: string[]) =>
    isEdited(paths) ? !paths.some((path) => declined.has(path)) : isWhole && !paths.some((path) => unwanted.has(path));
  const kept = new Set(units.filter(stays).flat());

  const carried: Carried = {
    changes: new Map([...fork.changes].filter(([path]) => kept.has(path))),
    rows: new Map([...rows].filter(([path]) => kept.has(path))),
    contents: new Map(),
  };
  for (const conflict of outdated.filter(({ path }) => kept.has(path))) {
    const name = nameOf(conflict.path);
    if (conflict.rej !== undefined) takeBackRej({ ...conflict, rej: conflict.rej }, name, branch, carried);
    else if (state) takeBackMarkers(conflict, name, tip, state, carried);
  }
  const replayed = replayOnto(base, { ...fork, changes: carried.changes });
  if (replayed.stuck.length > 0) return undefined;
  if (!state || carried.rows.size === 0) return replayed.writes;
  return new Map([...replayed.writes, ...record(carried, { base, tip, slot }, stateOfBase, state)]);
}

function baselinesAt(paths: Iterable<string>, tree: Tree): Writes {
  const rows = readRows(tree);
  return new Map(
    gather(paths, (path, file = rows.get(path)?.file) => [path, file && readBaseline(tree, file)] as const),
  );
}

const locationOf = ({ file, undo }: StateRow) => file?.movedTo ?? undo?.movedTo;

const isSameRow = (one: StateRow | undefined, other: StateRow | undefined) =>
  (one && printRow(one)) === (other && printRow(other));

/** What stays of a branch. `contents` has the baselines that its packs lack. */
interface Carried extends Pick<Fork, "changes"> {
  rows: Map<string, StateRow>;
  contents: Map<string, Entry>;
}

/** A conflict with a `.rej` file has left the file alone, so the row that the branch had before it fits again. */
function takeBackRej(
  { path, rej }: Required<ConflictRecord>,
  name: string,
  { ahead }: Branch,
  { changes, rows, contents }: Carried,
) {
  const baseline = rows.get(name)?.undo?.last?.template;
  changes.delete(rej);
  for (const each of [path, name]) rows.delete(each);
  const earlier = gather(baseline ? ahead : [], ({ tree }) => ({ tree, row: readRows(tree).get(name) }));
  const { tree, row } = earlier.find(({ row }) => contentKey(row?.file) === baseline) ?? {};
  if (!tree || !row) return;
  rows.set(name, row);
  for (const entry of baselinesOf([row], tree)) contents.set(entry.id, entry);
}

function baselinesOf(rows: Iterable<StateRow>, tree: Tree): Entry[] {
  return gather([...rows].flatMap(idsOfRow), (id) => readBaseline(tree, { id }) ?? []).flat();
}

/**
 * Leaves the repo's side of a conflict, and a baseline without the template's side, as if that part of the change had
 * never come. Markers stay if a person has written between them on the template's side.
 */
function takeBackMarkers(
  conflict: ConflictRecord,
  name: string,
  tip: Tree,
  state: State,
  { changes, rows, contents }: Carried,
) {
  const { path } = conflict;
  const row = rows.get(name);
  const { regions, writes, holdsSecret } = choicesFor(tip, state, conflict);
  const baseline = row?.file && readBaseline(tip, row.file);
  if (!row?.file || !baseline || !writes.repo || holdsSecret) return;
  const bytesOf = (text: string) => Buffer.from(text, "latin1");
  const isAsDrawn = (side: string) => withLf(baseline.bytes).includes(withLf(bytesOf(side)).trim().replace(/,$/, ""));
  if (!regions.every((region) => typeof region === "string" || isAsDrawn(region.template))) return;

  const taking = (side: Side) => bytesOf(takeSide(regions, side));
  const sides = { base: taking("template"), repo: baseline.bytes, template: taking("base") };
  const arrived = mergeFile({ path, ...sides, prefer: "template" });
  if (arrived.kind !== "clean") return;
  const entry = entryOf(arrived.bytes);
  contents.set(entry.id, entry);
  changes.set(path, writes.repo.get(path));
  rows.delete(path);
  rows.set(name, { ...row, file: { ...row.file, id: entry.id }, conflict: undefined });
}

/** The writes that give the base's state the carried rows. */
function record(
  { rows, contents }: Carried,
  { base, tip, slot }: Pick<RestartInput, "base" | "slot"> & { tip: Tree },
  before: State | undefined,
  ofTip: State,
): Writes {
  for (const entry of baselinesOf(rows.values(), tip)) contents.set(entry.id, entry);
  const next = {
    ...ofTip,
    files: new Map([...rows].flatMap(([path, { file }]) => (file ? [[path, file] as const] : []))),
    undo: new Map([...rows].flatMap(([path, { undo }]) => (undo ? [[path, undo] as const] : []))),
    conflicts: [...rows.values()].flatMap(({ conflict }) => conflict ?? []),
    removed: [...rows.keys()].flatMap((path) => ruleOf(path) ?? []),
  };
  return recordState(base, before, next, contents, { ...slot, includes: (path) => rows.has(path) }).writes;
}
