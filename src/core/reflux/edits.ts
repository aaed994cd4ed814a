import { ReconcileError } from "../errors.js";
import type { Composition } from "../layers/compose/compose.js";
import { isText } from "../layers/compose/strategies.js";
import { withLf } from "../merge/text/compare.js";
import { gather } from "../need.js";
import { type Entry, latin1Entry, MODE, sameEntry, withMode } from "../tree.js";
import { openConflicts } from "../update/conflicts.js";
import { baseContent, managedPart, type RepoView, repoEntry, withLineEndsOf } from "../update/files/checkout.js";
import { storedForm } from "../update/files/secrets.js";
import type { LocalChange } from "../update/report.js";
import type { State } from "../update/state/state.js";
import { rebaseEdit } from "./rebase-edit.js";

/** A repo, and what its template gives now. */
export interface LinkedRepo extends RepoView {
  state: State;
  composition: Composition;
}

/** What a repo did to one file. Both versions have the template's line ends. */
export interface Edit {
  /** The template's path for it. */
  path: string;
  /** What the template last gave. */
  base: Entry | undefined;
  ours: Entry | undefined;
}

const hasCrlf = (entry: Entry) => isText(entry) && entry.bytes.includes("\r\n");
const toLf = ({ bytes, mode }: Entry) => latin1Entry(withLf(bytes), mode);

/** Gives `entry` the line ends of `model`, to undo a checkout's conversion. */
function inStyleOf(model: Entry | undefined, entry: Entry): Entry {
  if (!model || !isText(model) || !isText(entry)) return entry;
  return hasCrlf(model) ? withLineEndsOf(model, entry) : hasCrlf(entry) ? toLf(entry) : entry;
}

/** Whether git converted this checkout to CRLF, judged by the files that the template gave with LF. */
function isCrlfCheckout({ repo, state }: LinkedRepo): boolean {
  return [...state.files].some(([path, { id, mode }]) => {
    const ours = repoEntry({ repo }, path, mode);
    return ours !== undefined && ours.id !== id && hasCrlf(ours) && toLf(ours).id === id;
  });
}

/** Whether the template still gives what the baseline has, secrets aside. */
export function isUnmoved({ composition, state }: LinkedRepo, path: string): boolean {
  return composition.files.has(path) && storedForm(composition, path).id === state.files.get(path)?.id;
}

export function secretRefusal(file: string): ReconcileError {
  const message = "The edit holds a secret or changes a line that one goes into, and a secret never goes into a layer.";
  return new ReconcileError("refused", { file, message, hint: "Undo that part, or leave it out with --patch." });
}

function readEdit(linked: LinkedRepo, change: LocalChange): Edit {
  const { repo, state, composition } = linked;
  const path = change.movedFrom ?? change.path;
  const row = state.files.get(path);
  const theirs = composition.files.get(path);
  const found = repoEntry(linked, change.path, row?.mode);
  if (!row) {
    const isConverted = found && hasCrlf(found) && !/\.(bat|cmd)$/i.test(path) && isCrlfCheckout(linked);
    return { path, base: undefined, ours: found && (isConverted ? toLf(found) : inStyleOf(theirs?.entry, found)) };
  }
  const stored = baseContent(repo, row, found);
  if (!stored) {
    const message = "Its baseline is missing or damaged, so the edit cannot be told from the template's text.";
    throw new ReconcileError("state", { file: path, message, hint: "Restore .treelay from git." });
  }
  // The baseline masks secrets. With the repo's file deleted, only the template has the real text.
  const isCurrent = theirs && !found && isUnmoved(linked, path);
  const base = isCurrent ? theirs.entry : inStyleOf(theirs?.entry, stored);
  return { path, base, ours: found && inStyleOf(base, managedPart(path, found, row, base)) };
}

/** The edits behind these changes. A file that has only moved has none. May throw a `Need`. */
export function readEdits(linked: LinkedRepo, changes: readonly LocalChange[]): Edit[] {
  const conflicts = new Set(openConflicts(linked.state, linked.repo).map(({ path }) => path));
  const edits = gather(changes, (change) => {
    if (!conflicts.has(change.path)) return readEdit(linked, change);
    const message = "It has an unresolved conflict.";
    throw new ReconcileError("refused", { file: change.path, message, hint: "Resolve that first." });
  });
  return edits.filter(({ base, ours }) => !sameEntry(base, ours));
}

/** The file that the template should produce: `version` of the edit, plus the template's changes since the baseline. */
export function goalOf({ path, base }: Edit, version: Entry | undefined, linked: LinkedRepo) {
  const { composition, checkout } = linked;
  let theirs = composition.files.get(path)?.entry;
  // A disk without file modes cannot store an executable bit in a layer, so ignore that bit.
  const plain = (entry: Entry | undefined) =>
    entry && checkout?.hasModes === false && theirs?.mode === MODE.file ? withMode(entry, MODE.file) : entry;
  if (sameEntry(plain(base), theirs) || sameEntry(plain(version), theirs)) return plain(version);
  theirs = base && version && theirs && rebaseEdit(path, base, version, theirs);
  if (theirs) return theirs;
  // The template equals the baseline apart from secrets, so the edit must overlap one.
  if (isUnmoved(linked, path)) throw secretRefusal(path);
  throw new ReconcileError("refused", {
    file: path,
    message: "The template has changed the same part of this file since the last update.",
    hint: "Run `stagefreight update`, settle the conflict, and promote again.",
  });
}
