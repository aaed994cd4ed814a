import { orNothing } from "../errors.js";
import { layersOf, type OutputFile } from "../layers/compose/compose.js";
import { mergeFile } from "../merge/merge-file.js";
import { isOpaque } from "../merge/text/compare.js";
import { drawMarkers, hasMarkers } from "../merge/text/markers.js";
import { unifiedDiff } from "../merge/text/unified.js";
import { gather } from "../need.js";
import { type Entry, entryOf, MODE, sameEntry, withMode } from "../tree.js";
import { takeTemplate } from "./adopt-file.js";
import { baseContent, isUnedited, type RepoView, repoEntry, sameContent, withLineEndsOf } from "./files/checkout.js";
import { withRepoKeys } from "./files/excluded-keys.js";
import { isMandatory, withKeys } from "./files/ownership.js";
import { refusal } from "./files/path-collisions.js";
import { secretsOf } from "./files/secrets.js";
import { type TrackedFile, templateChanged, type UpdateSides } from "./files/tracked-files.js";
import { type Preference, preferencesFor, winnerAt } from "./preferences.js";
import { REMOVED_BUT_EDITED, rejected } from "./rej.js";
import type { FileChange } from "./report.js";
import { type Resolved, resolvedIn } from "./resolved.js";
import { readBaseline } from "./state/state.js";
import type { BaselineFile } from "./state/state-index.js";

export interface MergeSettings {
  /** For a file that the repo had before the template brought it: leave it as it is, or take the template's values. */
  adopt?: "keep" | "take";
  onConflict?: "markers" | "rej";
}

/** The outcome for one file. */
export interface FileResult {
  change: Exclude<FileChange["change"], "waiting">;
  /** The repo's file afterwards. */
  entry: Entry | undefined;
  /** For a conflict with no markers, the content of its `.rej` file. */
  rej?: Entry;
  note?: string;
  replaced?: string;
  resolved?: Resolved;
}

const UNENFORCEABLE =
  "It has enforced keys, but it does not parse. Mend it or take the template's: if it is kept as it is, this conflict returns.";
export const BASELINE_LOST = "Its baseline is missing or damaged, so it cannot be merged safely.";
const PREFERRED = 'The template\'s version was taken, as "prefer" says.';

/** Decides from the baseline, the repo and the template what happens to one file. `undefined` leaves it as it is. */
export function planFile(input: UpdateSides & MergeSettings, tracked: TrackedFile): FileResult | undefined {
  const { path, base, ownership } = tracked;
  const isForced = tracked.template !== undefined && isMandatory(ownership);
  // The baseline cannot tell whether a secret has changed. Only the repo's file can.
  const mayRotate = base?.secret === true && tracked.template !== undefined && !ownership.once;
  if (!isForced && !mayRotate && !templateChanged(tracked)) return undefined;
  const ours = repoEntry(input, tracked.at, base?.mode ?? tracked.template?.entry.mode);
  if (ours?.mode === MODE.submodule) {
    if (tracked.template) throw refusal(path, { path: tracked.at, kind: "submodule" });
    return undefined;
  }

  const preferences = preferencesFor(input.composition, path);
  const winner = winnerAt(preferences);
  if (!tracked.template) {
    if (!ours) return undefined;
    if (base && isUnedited(input.repo, ours, base)) return { change: "deleted", entry: undefined };
    if (winner) return winner === "repo" ? undefined : { change: "deleted", entry: undefined, note: PREFERRED };
    return rejected(ours, undefined, REMOVED_BUT_EDITED);
  }
  if (!ours && base && !isForced) {
    if (!templateChanged(tracked)) return undefined;
    if (!tracked.mayHaveMoved || winner === "repo") {
      return { change: "skipped", entry: undefined, note: "The template changed it, but the repo has deleted it." };
    }
    if (winner) return { change: "added", entry: tracked.template.entry, note: PREFERRED };
    const note = "The template changed this file, but the repo has deleted or moved it.";
    return rejected(undefined, tracked.template.entry, note);
  }
  const excluded = input.excludedKeys?.(path) ?? [];
  const entry = withRepoKeys(path, tracked.template.entry, ours, excluded);
  if (!entry) return rejected(ours, tracked.template.entry, "It has excluded keys, but it does not parse.");
  const template = entry === tracked.template.entry ? tracked.template : { ...tracked.template, entry };
  if (!ours) return { change: "added", entry, note: base && "It is enforced, so it comes back." };
  if (sameEntry(ours, template.entry)) return undefined;
  if (!ownership.once && sameEntry(ours, base)) return { change: "updated", entry: template.entry };
  if (ownership.enforced) return enforce(input, ours, base, template.entry);

  gather([() => ours, () => base && readBaseline(input.repo, base)], (entry) => entry()?.bytes);
  const old =
    base && baseContent(input.repo, base, ours, base.secret ? secretsOf(input.composition, tracked.path) : undefined);
  const stored = old && (withRepoKeys(path, old, ours, excluded) ?? old);
  if (!isForced && !templateChanged(tracked) && (!stored || ours.mode === MODE.symlink)) return undefined;
  const sides = { ours, template, base, stored, preferences, behind: input.state?.undo.get(tracked.basePath)?.behind };
  if (ownership.keys.length > 0 && ours.mode !== MODE.symlink) return mergeWithKeys(input, tracked, sides);
  return ownership.once ? undefined : merge(input, tracked.path, sides);
}

interface Sides {
  ours: Entry;
  template: OutputFile;
  base: BaselineFile | undefined;
  /** The content of `base`, unless it is lost. */
  stored: Entry | undefined;
  preferences: readonly Preference[];
  behind: readonly string[] | undefined;
}

export function describeReplaced(before: Entry, after: Entry): string | undefined {
  if (isOpaque(before.bytes) || isOpaque(after.bytes)) return undefined;
  return unifiedDiff(before.bytes.toString(), after.bytes.toString()) || undefined;
}

function enforce(
  { repo }: RepoView,
  ours: Entry,
  base: BaselineFile | undefined,
  theirs: Entry,
): FileResult | undefined {
  if (ours.mode === theirs.mode && sameContent(ours, theirs)) return undefined;
  const entry = withLineEndsOf(ours, theirs);
  if (base && isUnedited(repo, ours, base)) return { change: "updated", entry };
  const note = "It is enforced, so the local version was replaced.";
  return { change: "updated", entry, note, replaced: describeReplaced(ours, entry) };
}

/** All three sides get the template's value at each enforced key first, so that those keys cannot conflict. */
function mergeWithKeys(settings: MergeSettings, tracked: TrackedFile, sides: Sides): FileResult | undefined {
  const { path, ownership } = tracked;
  const { ours, template, stored } = sides;
  const withEnforced = (into: Entry, from: Entry) => {
    const bytes = orNothing(() => withKeys(path, into.bytes, from.bytes, ownership.keys));
    return bytes === into.bytes ? into : bytes && entryOf(bytes, into.mode);
  };
  const taken = withEnforced(ours, template.entry);
  if (!taken) return rejected(ours, template.entry, UNENFORCEABLE);

  const aligned = { ...sides, ours: taken, stored: stored && (withEnforced(stored, template.entry) ?? stored) };
  const merged = !ownership.once ? merge(settings, path, aligned) : undefined;
  if (taken === ours) return merged;
  const result: FileResult =
    merged && merged.change !== "skipped" ? merged : { ...merged, change: "merged", entry: taken };
  if (stored && withEnforced(ours, stored) === ours) return result;
  const note = result.note ?? "Local values of enforced keys were replaced.";
  return { ...result, note, replaced: describeReplaced(ours, taken) };
}

function take(path: string, ours: Entry, theirs: Entry): FileResult | undefined {
  const entry = takeTemplate(path, ours, theirs);
  if (sameEntry(entry, ours)) return undefined;
  const change = sameContent(entry, theirs) ? "updated" : "merged";
  // With the repo's values put back, the keys that it only gained do not show as replaced.
  const kept = takeTemplate(path, entry, ours);
  const replaced = sameContent(entry, kept) ? undefined : describeReplaced(kept, entry);
  return { change, entry, replaced, note: replaced && "Where the two differed, the template's version was taken." };
}

function merge(settings: MergeSettings, path: string, sides: Sides): FileResult | undefined {
  const { ours, template, base, stored, preferences, behind } = sides;
  const theirs = template.entry;
  if (!base && settings.adopt) return settings.adopt === "keep" ? undefined : take(path, ours, theirs);
  const why = base ? "Both sides changed it." : "The repo already has a different file here.";
  const done = (entry: Entry, change: FileResult["change"]) => (sameEntry(entry, ours) ? undefined : { change, entry });

  const winner = winnerAt(preferences);
  const isLink = [ours, theirs].some(({ mode }) => mode === MODE.symlink);
  if (winner && (isLink || (base && !stored && base.id !== theirs.id))) {
    return winner === "repo" ? undefined : { change: "updated", entry: theirs, note: PREFERRED };
  }
  if (isLink) return rejected(ours, theirs, `${why} A symlink cannot be merged.`);
  // With no base to tell who changed the executable bit, either side may give it.
  const mode = ours.mode === (base?.mode ?? MODE.file) ? theirs.mode : ours.mode;
  const baseId = stored?.id ?? base?.id;
  if (baseId === theirs.id) return done(withMode(ours, mode), "merged");
  if (baseId === ours.id) return done(withMode(theirs, mode), mode === theirs.mode ? "updated" : "merged");
  if (sameContent(ours, theirs)) return done(withMode(ours, mode), "updated");

  const labels = layersOf(template).map((label) => (label === "." ? "template" : label));
  const layer = labels.join(" + ") || template.layer;
  const versions = { path, base: stored?.bytes, repo: ours.bytes, template: theirs.bytes, adoption: !base, behind };
  const merged = mergeFile({ ...versions, prefer: ({ pointer }) => winnerAt(preferences, pointer) });
  const note = base && !stored ? BASELINE_LOST : why;
  if (merged.kind === "binary") return rejected(ours, theirs, `${why} A binary or very large file cannot be merged.`);
  const entry = entryOf(merged.kind === "clean" ? merged.bytes : drawMarkers(merged, layer), mode);
  const resolved = resolvedIn(merged);
  if (merged.kind === "clean") {
    if (base && !stored) return rejected(ours, theirs, note);
    const keptEdits = stored ? !sameContent(ours, stored) : !sameContent(entry, theirs);
    const change = sameEntry(entry, ours) ? "skipped" : keptEdits ? "merged" : "updated";
    if (change === "skipped" && !resolved) return undefined;
    const overrules = merged.conflicts.some(
      ({ resolution }) => resolution?.reason === "preferred" && resolution.winner === "template",
    );
    if (!overrules) return { change, entry, resolved };
    const kept = mergeFile({ ...versions, prefer: "repo" });
    const replaced = kept.kind === "clean" ? describeReplaced(entryOf(kept.bytes), entry) : undefined;
    return { change, entry, resolved, note: PREFERRED, replaced };
  }
  // Markers among other markers could not be told apart, and the conflict would never count as resolved.
  if (settings.onConflict === "rej" || hasMarkers(ours.bytes) || hasMarkers(theirs.bytes)) {
    return rejected(ours, theirs, note);
  }
  return { change: "conflict", entry, note, resolved };
}
