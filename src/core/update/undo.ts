import { isSecretFile, mayHoldSecret } from "../looks-secret.js";
import { mergeFile } from "../merge/merge-file.js";
import { type Entry, entryOf, isRegularFile, type Mode, sameEntry, withMode } from "../tree.js";
import { baseContent, isUnedited, repoEntry } from "./files/checkout.js";
import { coveredEdits, emptyFile, revertLoses, takesBack, withEnforced, withUncovered } from "./files/own-values.js";
import { enforcedParts, isMandatory } from "./files/ownership.js";
import { type TrackedFile, templateChanged, type UpdateSides } from "./files/tracked-files.js";
import { BASELINE_LOST, type FileResult, type MergeSettings, planFile } from "./plan-file.js";
import { REMOVED_BUT_EDITED, rejected } from "./rej.js";
import { LARGE_BYTES } from "./state/pack.js";
import { readBaseline } from "./state/state.js";
import { contentKey } from "./state/state-index.js";
import { type Covered, hasHistory, NO_UNDO, type Undo } from "./state/undo-record.js";

/** The most records of covered edits for one file. Each costs two merges whenever the template changes the file. */
const MAX_COVERED = 10;

const RESTORED = "What the repo had before the template's change is back.";
const UNSURE = "The template takes back a change, and a merge would not bring back all that the repo had before it.";

/** The outcome for one file, and the record that a later revert in the template needs. */
export interface FilePlan {
  result: FileResult | undefined;
  undo: Undo;
  /** Content that `undo` names for the first time. */
  contents: Entry[];
}

const keyOf = (entry: Pick<Entry, "id" | "mode"> | undefined) => entry && `${entry.mode} ${entry.id}`;
const undoOf = ({ state }: UpdateSides, { basePath }: TrackedFile) => state?.undo.get(basePath) ?? NO_UNDO;
const oursOf = (input: UpdateSides, { at, base, template }: TrackedFile) =>
  repoEntry(input, at, base?.mode ?? template?.entry.mode);

/**
 * As `planFile`, but where the template takes a change back, the repo gets back what it had. May throw a `Need`.
 *
 * Say the repo added `lint: on`, the template later added the same line, and now reverts that. A plain merge would
 * remove the line. The undo record shows that the repo had it first, so it stays.
 */
export function planWithUndo(input: UpdateSides & MergeSettings, tracked: TrackedFile): FilePlan {
  const known = undoOf(input, tracked);
  const enforced = enforcedParts(tracked.ownership);
  const hasChanged = templateChanged(tracked);
  // The baseline of a create-once file does not tell whether the values of its enforced keys have changed.
  const isUnknown = tracked.ownership.once && enforced.length > 0;
  const mayChange = hasChanged || isUnknown || JSON.stringify(enforced) !== JSON.stringify(known.enforced);
  if (!mayChange) return { result: planFile(input, tracked), undo: known, contents: [] };
  if (!input.state) return { result: planFile(input, tracked), undo: { ...NO_UNDO, enforced }, contents: [] };

  const ours = oursOf(input, tracked);
  const { target, covered, contents, isDamaged, isUnsure } = uncover(input, tracked, known.covered);
  const exact = exactRevert(input, tracked);
  if (exact) {
    const { before } = exact;
    const change = !before ? "deleted" : ours ? "merged" : "added";
    const result: FileResult = { change, entry: before, note: RESTORED };
    return { result: sameEntry(before, ours) ? undefined : result, undo: { covered, enforced }, contents };
  }

  let result = planTowards(input, tracked, ours, target, known);
  // Without the damaged record, nothing tells which of the template's lines the repo had first.
  if (isDamaged && ours && result && result.change !== "conflict" && !isMandatory(tracked.ownership)) {
    result = rejected(ours, tracked.template?.entry, BASELINE_LOST);
  }
  if (isUnsure && ours && result?.change !== "conflict") result = rejected(ours, result?.entry ?? ours, UNSURE);
  if (!hasChanged && !result) {
    // An upgrade or a new `enforce` that changes no file is no reason to write the state.
    const undo = { ...known, covered, enforced: known.enforced.filter((part) => enforced.includes(part)) };
    return { result, undo, contents };
  }
  const lost = whatIsLost(input, tracked, ours, result, known);
  covered.push(...(lost.covered ?? []));
  // The oldest records go first, but never the one which says that the repo had the file before the template did.
  while (covered.length > MAX_COVERED) covered.splice(covered[0]?.template ? 0 : 1, 1);
  return { result, undo: { covered, last: lost.last, enforced }, contents: [...contents, ...lost.contents] };
}

/** The repo's file as it was, if the template takes back just its last change, and the repo has not touched it since. */
export function exactRevert(input: UpdateSides, tracked: TrackedFile): { before: Entry | undefined } | undefined {
  const { last } = undoOf(input, tracked);
  const { path, next, template, ownership } = tracked;
  if (!last || last.template !== contentKey(next) || last.after !== keyOf(oursOf(input, tracked))) return undefined;
  if (last.enforced?.some((part) => !enforcedParts(ownership).includes(part))) return undefined;
  if (!last.before) return isMandatory(ownership) ? undefined : { before: undefined };
  const [mode, id] = last.before.split(" ") as [Mode, string];
  const before = readBaseline(input.repo, { id });
  if (!before) return undefined;
  const isAllowed = !template || withEnforced(path, before.bytes, template.entry.bytes, ownership).equals(before.bytes);
  return isAllowed ? { before: withMode(before, mode) } : undefined;
}

/** Finds the repo's edits that the template no longer covers. `target`, if any, is the template's file with them. */
function uncover({ repo }: UpdateSides, { path, template, ownership }: TrackedFile, records: readonly Covered[]) {
  let target: Buffer | undefined;
  let isDamaged = false;
  let isUnsure = false;
  const contents: Entry[] = [];
  const covered = records.flatMap((record): Covered[] => {
    const own = record.repo && readBaseline(repo, { id: record.repo })?.bytes;
    const before = record.template ? readBaseline(repo, { id: record.template })?.bytes : emptyFile(path);
    const changed = record.unsure && readBaseline(repo, { id: record.unsure })?.bytes;
    if (template && before && changed && takesBack(path, before, changed, template.entry.bytes)) {
      isUnsure = true;
      return [];
    }
    if (!record.repo || ownership.once || template?.holdsSecret) return [record];
    if (!own || !before) {
      isDamaged = true;
      return record.template ? [] : [{}];
    }
    const after = target ?? template?.entry.bytes ?? emptyFile(path);
    const left = template || record.template ? coveredEdits(path, before, own, after, ownership) : before;
    if (left.equals(own) && template) return [record];
    if (!template && !record.template) target = own;
    else if (!left.equals(own)) target = withUncovered(path, after, own, left);
    if (record.template && left.equals(before)) return [];
    const entry = entryOf(left);
    contents.push(entry);
    return [{ ...record, repo: entry.id }];
  });
  return { target, covered: template ? covered : [], contents, isDamaged, isUnsure };
}

function planTowards(
  input: UpdateSides & MergeSettings,
  tracked: TrackedFile,
  ours: Entry | undefined,
  target: Buffer | undefined,
  known: Undo,
): FileResult | undefined {
  const { path, base, template, next } = tracked;
  if (!ours || !base || !hasHistory(known)) return planFile(input, tracked);
  if (template && next) {
    if (!target) return planFile(input, tracked);
    const entry = entryOf(target, template.entry.mode);
    const result = planFile(input, { ...tracked, template: { ...template, entry }, next: { ...next, id: entry.id } });
    if (result?.change !== "conflict") return result && { ...result, change: "merged", note: result.note ?? RESTORED };
    // With only `enforce` lifted, the conflict would be between the repo's earlier value and its present one.
    if (!templateChanged(tracked)) return planFile(input, tracked);
    return {
      ...result,
      note: `${result.note} The template's side has what the repo had before the template's change.`,
    };
  }

  const hadFile = known.covered.some((record) => !record.template);
  if (!hadFile && !target) return planFile(input, tracked);
  if (!target) return undefined;
  const stored = hadFile && isRegularFile(ours) ? baseContent(input.repo, base, ours) : undefined;
  const merged = stored && mergeFile({ path, base: stored.bytes, repo: ours.bytes, template: target });
  if (merged?.kind !== "clean") return rejected(ours, undefined, REMOVED_BUT_EDITED);
  const entry = entryOf(merged.bytes, ours.mode);
  const note = "The repo had this file before the template did, so only the template's part goes.";
  return sameEntry(entry, ours) ? undefined : { change: "merged", entry, note };
}

/** What to record because a merge could not restore it, if the template reverted this change. */
function whatIsLost(
  { repo, checkout }: UpdateSides,
  { path, at, base, template, next, ownership }: TrackedFile,
  ours: Entry | undefined,
  result: FileResult | undefined,
  { enforced }: Undo,
): Pick<Undo, "last"> & { covered?: Covered[]; contents: Entry[] } {
  const after = result ? result.entry : ours;
  if (sameEntry(ours, base) && sameEntry(after, next)) return { contents: [] };
  const last = {
    template: contentKey(base),
    enforced: enforced.length > 0 ? enforced : undefined,
    before: keyOf(ours),
    after: keyOf(after),
  };
  if (!ours) return { last, contents: [] };
  const unkept = { covered: base ? [] : [{}], contents: [] };
  if (base?.secret || next?.secret || ours.bytes.length >= LARGE_BYTES) return unkept;

  const before = base ? readBaseline(repo, base)?.bytes : emptyFile(path);
  const theirs = template?.entry;
  const keepsMode = [ours, after].every((each) => !each || each.mode === base?.mode);
  if (base && before && keepsMode && !ownership.once && result?.change !== "conflict") {
    // A checkout may have converted the line ends.
    if (!theirs && checkout && isUnedited(repo, ours, base)) return { contents: [] };
    const reverted = theirs && after && mergeFile({ path, base: theirs.bytes, repo: after.bytes, template: before });
    if (reverted?.kind === "clean" && reverted.bytes.equals(ours.bytes)) return { contents: [] };
  }
  // The state is committed, and what git ignores may be private.
  if (checkout?.isIgnored(at)) return unkept;
  const isSecret = ({ bytes }: Entry) => addsSecret(path, bytes, [before, theirs?.bytes]);
  const exact = isSecret(ours) ? { contents: [] } : { last, contents: [ours] };
  if (!before || !isRegularFile(theirs) || !isRegularFile(ours) || ownership.once) return { ...unkept, ...exact };
  const own = entryOf(coveredEdits(path, before, ours.bytes, theirs.bytes, ownership));
  if (isSecret(own)) return base ? { covered: [{ template: base.id, unsure: theirs.id }], contents: [] } : unkept;
  const covered = base && own.bytes.equals(before) ? [] : [{ template: base?.id, repo: own.id }];
  const isMerged = base && after && result?.change !== "conflict";
  const isUnsure = isMerged && revertLoses(path, ours.bytes, after.bytes, theirs.bytes, own.bytes);
  const unsure = isUnsure ? [{ template: base.id, unsure: theirs.id }] : [];
  return { ...exact, covered: [...covered, ...unsure], contents: [...exact.contents, own] };
}

/** Whether a line that the template did not give may be a secret. In a pack, no scanner or history filter would find it. */
function addsSecret(path: string, bytes: Buffer, given: ReadonlyArray<Buffer | undefined>): boolean {
  const linesOf = (each?: Buffer) => each?.toString().split(/\r?\n/) ?? [];
  const known = new Set(given.flatMap(linesOf));
  const added = linesOf(bytes).filter((line) => line !== "" && !known.has(line));
  return added.length > 0 && (isSecretFile(path, bytes.toString()) || mayHoldSecret(added.join("\n")));
}
