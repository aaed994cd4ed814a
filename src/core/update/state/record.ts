import { isDeepStrictEqual } from "node:util";
import { spelt } from "../../data/node.js";
import { ReconcileError } from "../../errors.js";
import { gather } from "../../need.js";
import { STATE_DIRECTORY } from "../../paths.js";
import { type Entry, entryAt, entryOf, type Tree, type Writes } from "../../tree.js";
import { oldStateFiles } from "./old-formats.js";
import { packOf } from "./pack.js";
import { indexFile, isGroupSlot, MAIN, packFile, type Slot, WHOLE_UPDATE } from "./slots.js";
import { readBaseline, type State, summarize } from "./state.js";
import {
  ANSWERS_FILE,
  GROUPS_FILE,
  LOCK_FILE,
  printLines,
  readGroups,
  STATE_VERSION,
  type StateSource,
} from "./state-files.js";
import {
  contentKey,
  type Index,
  idsOfRow,
  newestRows,
  printIndex,
  printRow,
  ruleOf,
  ruleRow,
  type StateRow,
} from "./state-index.js";

const GIT_FILES = new Map([
  [`${STATE_DIRECTORY}/.gitattributes`, "* linguist-generated -text -filter -ident -working-tree-encoding\n"],
  // A repo's own rule, such as `*.pack`, must not keep a part of the state out of a commit.
  [`${STATE_DIRECTORY}/.gitignore`, "!*\n/journal-*\n"],
]);

type NextState = Pick<State, "source" | "lineage" | "defaulted" | "answers" | "files" | "conflicts" | "undo"> & {
  /** The rules of `remove` that this update applies. */
  removed?: readonly string[];
};

interface Recording {
  /** Empty if the state already records the same, in whatever format or layout. */
  writes: Writes;
  /** The new `rev` of each path whose baseline moves. */
  revs: Map<string, number>;
}

/**
 * The writes that turn the state in `repo` into `next`, for the paths of one slot. `contents` holds the new baselines
 * by id. May throw a `Need`.
 */
export function recordState(
  repo: Tree,
  before: State | undefined,
  next: NextState,
  contents: ReadonlyMap<string, Entry>,
  slot: Slot = WHOLE_UPDATE,
): Recording {
  if (entryAt(repo, STATE_DIRECTORY)) {
    const message = `"${STATE_DIRECTORY}" is a file or a symlink, but the state needs a directory there.`;
    throw new ReconcileError("unsafe", { message, hint: "Move it away." });
  }
  const isMain = slot.name === MAIN;
  if (!before && !isMain) throw new Error("A first update cannot be split.");
  const { rows, revs, hasChanged } = nextRows(before, next, slot);
  const writes: Writes = new Map();
  const isOld = isMain && before?.version !== STATE_VERSION;
  const ids = idsIn(rows);
  const lacksPack = ids.size > 0 && !entryAt(repo, packFile(slot.name));
  const isIncomplete = isMain && ((!isOld && lacksPack) || [...GIT_FILES.keys()].some((path) => !entryAt(repo, path)));
  if (!hasChanged && !isIncomplete && !(isMain && sharedFields(before) !== sharedFields(next))) return { writes, revs };

  const put = (path: string, text: string) => {
    const entry = entryOf(text);
    if (entryAt(repo, path)?.id !== entry.id) writes.set(path, entry);
  };
  // Any baseline that moves rewrites the pack, even if the ids stay the same, which repairs a damaged one.
  if (isOld || lacksPack || revs.size > 0 || !isDeepStrictEqual(idsIn(before?.indexes.get(slot.name)?.rows), ids)) {
    const entries = gather(ids, (id) => contents.get(id) ?? readBaseline(repo, { id }) ?? []).flat();
    if (entries.length > 0) writes.set(packFile(slot.name), packOf(entries));
    else if (entryAt(repo, packFile(slot.name))) writes.set(packFile(slot.name), undefined);
  }
  const index = { revision: isMain || next.source.kind === "local" ? undefined : next.source.revision, rows };
  put(indexFile(slot.name), printIndex(index));
  if (isGroupSlot(slot.name)) {
    const groups = new Set([...readGroups(repo), ...(slot.groups ?? []), slot.name]);
    put(GROUPS_FILE, `${JSON.stringify([...groups].sort(), null, 2)}\n`);
  }
  if (!isMain) return { writes, revs };

  for (const path of oldStateFiles(repo)) writes.set(path, undefined);
  for (const [path, text] of GIT_FILES) put(path, text);
  put(ANSWERS_FILE, printAnswers(next));
  // A revision that brings nothing new is not worth a line in the diff.
  const source = before && revs.size === 0 && originOf(before) === originOf(next) ? before.source : next.source;
  put(LOCK_FILE, printLock(repo, { ...next, source }, new Map(before?.indexes).set(MAIN, index), slot));
  return { writes, revs };
}

/** The slot's rows after the update. A row with a new baseline gets one `rev` more than the newest in any slot. */
function nextRows(before: State | undefined, next: NextState, slot: Slot) {
  const indexes = before?.indexes ?? new Map<string, Index>();
  const newest = newestRows(indexes.values());
  const others = [...indexes].flatMap(([name, index]) => (name === slot.name ? [] : [index.rows]));
  const rows = new Map(indexes.get(slot.name)?.rows);
  // The row just behind the newest stays: it counts again if the repo reverts the other slot's pull request.
  rows.forEach(({ rev }, path) => void (rev < (newest.get(path) as StateRow).rev - 1 && rows.delete(path)));

  const conflicts = new Map(next.conflicts.map((conflict) => [conflict.path, conflict]));
  const revs = new Map<string, number>();
  let hasChanged = false;
  const rules = (next.removed ?? []).map(ruleRow);
  for (const path of new Set([...newest.keys(), ...next.files.keys(), ...conflicts.keys(), ...rules])) {
    if (!slot.includes(path)) continue;
    const old = newest.get(path);
    const file = next.files.get(path);
    const row: StateRow = { rev: old?.rev ?? 0, file, conflict: conflicts.get(path), undo: next.undo.get(path) };
    if (old && printRow(old) === printRow(row)) continue;
    // A resolved conflict stays in its own slot. A copy here would outlast a revert of that slot's pull request.
    if (old && rows.get(path) !== old && printRow({ ...old, conflict: undefined }) === printRow(row)) continue;
    hasChanged = true;
    const isRule = ruleOf(path) !== undefined;
    const moves = isRule || contentKey(old?.file) !== contentKey(row.file);
    if (moves || !old || rows.get(path) !== old) row.rev++;
    if (moves) revs.set(path, row.rev);
    // An empty row outranks other slots' rows, and in a satellite it keeps the count that tells a revert.
    const isKept =
      isRule ||
      file ||
      row.conflict ||
      row.undo?.last ||
      row.undo?.movedTo ||
      next.source.kind === "policy" ||
      others.some((each) => each.has(path));
    if (isKept) rows.set(path, row);
    else rows.delete(path);
  }
  return { rows, revs, hasChanged };
}

/** In path order, so that like files are compressed together. */
function idsIn(rows: Index["rows"] = new Map()): Set<string> {
  return new Set([...rows.keys()].sort().flatMap((path) => idsOfRow(rows.get(path) as StateRow)));
}

function originOf({ source }: { source: StateSource }): string {
  return JSON.stringify({ ...source, revision: undefined }, Object.keys(source).sort());
}

const printAnswers = ({ answers }: NextState) => `${printLines(answers, (answer) => JSON.stringify(spelt(answer)))}\n`;

function sharedFields(state: NextState | undefined): string | undefined {
  return state && JSON.stringify([originOf(state), state.lineage, state.defaulted ?? [], printAnswers(state)]);
}

function printLock(repo: Tree, next: NextState, indexes: State["indexes"], { includes }: Slot): string {
  const { output, conflicts, removed, displaced } = summarize(newestRows(indexes.values()));
  const others = [...indexes.keys()].filter((slot) => slot !== MAIN);
  const lock = {
    version: STATE_VERSION,
    source: next.source,
    lineage: next.lineage,
    defaulted: next.defaulted?.length ? next.defaulted : undefined,
    output,
    conflicts: conflicts.filter(({ path }) => !includes(path) || next.conflicts.some((open) => open.path === path)),
    removed: removed.length > 0 ? removed : undefined,
    displaced: displaced.length > 0 ? displaced : undefined,
    slots:
      others.length > 0
        ? Object.fromEntries(others.map((slot) => [slot, entryAt(repo, indexFile(slot))?.id]))
        : undefined,
  };
  return `${JSON.stringify(lock, null, 2)}\n`;
}
