import type { FileChange } from "../core/update/plan.js";
import type { UpdateReport } from "../operations/update.js";
import { columns, count, type Line, type Tone, toned } from "./text.js";
import type { View } from "./view.js";

const TONES: Record<FileChange["change"], Tone> = {
  added: "green",
  updated: "green",
  merged: "cyan",
  deleted: "yellow",
  conflict: "red",
  waiting: "red",
};

export function fileLines(files: readonly FileChange[], indent = "  "): Line[] {
  return columns(
    files.map(({ change, path, layer, note }) => [toned(TONES[change], change), path, toned("dim", note ?? layer)]),
    indent,
  );
}

export function updateView(report: UpdateReport): View {
  const { files, conflicts, dryRun } = report;
  const summary =
    files.length === 0 ? "Up to date." : `${count(files.length, "file")} ${dryRun ? "would change" : "changed"}.`;
  const advice = `${count(conflicts.length, "conflict")}: resolve the markers or remove the .rej files.`;
  return {
    json: report,
    text: () => [...fileLines(files), summary, ...(conflicts.length > 0 ? [toned("red", advice)] : [])],
    outputs: { changed: String(files.length > 0) },
    needsPerson: conflicts.length > 0,
  };
}
