import { managedChanges } from "../core/update/changes.js";
import { baseContent, repoEntry, withLineEndsOf } from "../core/update/checkout.js";
import { filePatch } from "../core/update/patch.js";
import type { BaselineFile } from "../core/update/state.js";
import type { Context } from "./context.js";
import { openLinked } from "./directory.js";

export interface DiffReport {
  files: Array<{ path: string; kind: "M" | "A" | "D"; layer?: string; patch: string }>;
}

/** The edits to a directory's managed files, against what the template last gave it. */
export async function diffDirectory(dest: string, context: Context): Promise<DiffReport> {
  const linked = await openLinked(dest, context);
  const changes = managedChanges(linked, linked.state).sort((a, b) => (a.path < b.path ? -1 : 1));
  const files = changes.flatMap(({ path, kind, layer, movedFrom }) => {
    const base = linked.state.files.get(movedFrom ?? path) as BaselineFile;
    const ours = repoEntry(linked, path, base.mode);
    const stored = baseContent(linked.repo, base, ours);
    if (!stored) {
      const message = "It has changed, but its baseline is missing or damaged, so there is no diff.";
      context.warn({ file: path, message, hint: "Restore .treelay from git." });
      return [];
    }
    return [
      { path, kind, layer, patch: filePatch(path, ours ? withLineEndsOf(ours, stored) : stored, ours, movedFrom) },
    ];
  });
  return { files };
}
