import { byPath } from "../collections.js";
import type { DesiredState } from "../fleet/desired-state.js";
import { isBookkeeping } from "../fleet/plan.js";
import { once, remember } from "../memo.js";
import { gather } from "../need.js";
import { type Entry, entryAt, sameEntry, type Tree } from "../tree.js";
import { baseContent } from "../update/files/checkout.js";
import { ownMapsOf } from "../update/files/own-keys.js";
import { ownershipOf } from "../update/files/ownership.js";
import { pathInRepo } from "../update/files/tracked-files.js";
import type { UpdatePlan } from "../update/plan.js";
import { type FileChange, isWritten } from "../update/report.js";
import { readRows } from "../update/state/state.js";
import { type AuditedEdit, editsOf, fileDiff } from "./edits.js";
import { managedVersion, type OwnParts } from "./managed-version.js";
import type { FileState } from "./report.js";

export interface AuditedFile {
  path: string;
  state: FileState;
  /** From the template's file to the repo's. */
  diff?: string;
  note?: string;
  /** The repo's local edits, which an update would keep. */
  edits?: readonly AuditedEdit[];
  /** The repo has a baseline for it and no conflict, so `promote` can take the edits. */
  canPromote?: boolean;
}

interface AuditInput {
  desired: DesiredState;
  repo: Tree;
  /** The repo's file, for a tree that tells ids more cheaply in another way. */
  fileAt?(path: string): Entry | undefined;
  /** What an update would do, and the same files as our branches have them. Absent for a repo that is in sync. */
  update?: { plan: UpdatePlan; offered: readonly FileChange[] };
}

type Comparison = { isSame: boolean; diff: string; edits: AuditedEdit[] };

/** Works out each managed file's state. Repos with the same edit to the same file share the work. */
export class FileAuditor {
  readonly #comparisons = new Map<string, Comparison>();

  /** A file that has the template's id is not read. May throw a `Need`. */
  audit({ desired, repo, update, fileAt = (path) => entryAt(repo, path) }: AuditInput): AuditedFile[] {
    const { composition, isExcluded, excludedKeys } = desired;
    const changes = new Map(
      [...(update?.plan.files ?? []), ...(update?.offered ?? [])].map((each) => [each.path, each]),
    );
    const rows = once(() => readRows(repo));

    const managed = gather(composition.files, ([path, { entry: template, blocks }]): AuditedFile => {
      if (isExcluded(path)) return { path, state: "excluded" };
      if (!changes.has(path) && sameEntry(fileAt(path), template)) return { path, state: "same" };
      if (ownershipOf(composition, path).once && !changes.has(path)) return { path, state: "excluded" };

      const { file: base, undo } = rows().get(path) ?? {};
      const at = base && !fileAt(path) ? pathInRepo(repo, path, base) : path;
      const ours = fileAt(at);
      const change = changes.get(at);
      changes.delete(at);
      const ownMaps = undo?.ownMaps ?? (base ? undefined : ownMapsOf(path, template, ours));
      const own = { onlyBlocks: blocks?.only === true, excludedKeys: excludedKeys(path), ownMaps };
      const { isSame, diff, edits } = this.#compare(path, template, ours, own);
      const note = change?.note ?? (at === path ? undefined : `The repo keeps it at ${at}.`);

      if (change?.change === "conflict" || change?.change === "waiting") {
        // Conflict markers that were merged into the repo do not count as an edit.
        const old = change.change === "conflict" && base ? baseContent(repo, base, ours) : undefined;
        return { path, state: "conflict", diff, note, edits: old && this.#compare(path, old, ours, own).edits };
      }
      const canPromote = base !== undefined;
      // A file that only `enforce` rewrites is edited, not behind, because the template has not changed it.
      if (change && isWritten(change) && (change.replaced === undefined || !sameEntry(base, template))) {
        if (!ours && sameEntry(base, template)) return { path, state: "deleted", diff, note, edits, canPromote };
        const after = update?.plan.conflicts.includes(at) ? undefined : update?.plan.writes.get(at);
        const kept = after && this.#compare(path, template, after, own).edits;
        return { path, state: "behind", diff, note, edits: kept, canPromote };
      }
      if (isSame) return { path, state: "same" };
      return { path, state: ours ? "edited" : "deleted", diff, note, edits, canPromote };
    });

    // Files that the template removes, and the managed config.
    const rest = [...changes.values()].filter(
      ({ path, change }) => change !== "skipped" && !isBookkeeping(path) && !composition.files.has(path),
    );
    const others = gather(rest, (change): AuditedFile => {
      const { path, note } = change;
      const desiredEntry = isWritten(change) ? update?.plan.writes.get(path) : undefined;
      const state = change.change === "conflict" || change.change === "waiting" ? "conflict" : "behind";
      return { path, state, note, diff: fileDiff(path, state === "conflict" ? undefined : desiredEntry, fileAt(path)) };
    });
    return [...managed, ...others].sort(byPath);
  }

  #compare(path: string, base: Entry, ours: Entry | undefined, own: OwnParts): Comparison {
    const key = JSON.stringify([path, base.id, base.mode, ours?.id, ours?.mode, own]);
    return remember(this.#comparisons, key, () => {
      const version = ours && managedVersion(path, base, ours, own);
      const isSame = sameEntry(version?.entry, base);
      return { isSame, diff: fileDiff(path, base, version?.entry), edits: editsOf(path, base, version) };
    });
  }
}
