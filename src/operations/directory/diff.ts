import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDirectory, portablePath } from "../../adapters/disk/paths.js";
import { byPath } from "../../core/collections.js";
import { managedChanges } from "../../core/update/changes.js";
import { baseContent, managedPart, repoEntry, withLineEndsOf } from "../../core/update/files/checkout.js";
import { filePatch } from "../../core/update/patch.js";
import type { BaselineFile } from "../../core/update/state/state-index.js";
import type { Context } from "../context.js";
import { openLinked } from "./directory.js";

export interface DiffReport {
  files: Array<{ path: string; kind: "M" | "A" | "D"; layer?: string; patch: string }>;
}

/** Diffs the managed files against their baseline. `target` is a directory, or one file of the current directory. */
export async function diffDirectory(target: string, context: Context): Promise<DiffReport> {
  const file = resolve(context.cwd, target);
  const only = existsSync(file) && !isDirectory(file) ? portablePath(context.cwd, file) : undefined;
  const linked = await openLinked(only === undefined ? target : ".", context);
  const changes = managedChanges(linked, linked.state)
    .filter(({ path }) => only === undefined || path === only)
    .sort(byPath);
  const files = changes.flatMap(({ path, kind, layer, movedFrom }) => {
    const base = linked.state.files.get(movedFrom ?? path) as BaselineFile;
    const found = repoEntry(linked, path, base.mode);
    const stored = baseContent(linked.repo, base, found);
    if (!stored) {
      const message = "It has changed, but its baseline is missing or damaged, so there is no diff.";
      context.warn({ file: path, message, hint: "Restore .treelay from git." });
      return [];
    }
    const ours = found && managedPart(path, found, base, stored);
    return [
      { path, kind, layer, patch: filePatch(path, ours ? withLineEndsOf(ours, stored) : stored, ours, movedFrom) },
    ];
  });
  return { files };
}
