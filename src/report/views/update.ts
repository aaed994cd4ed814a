import type { Problem } from "../../core/errors.js";
import { type FileChange, isWritten, type UpdateReport } from "../../core/update/report.js";
import type { EjectReport } from "../../operations/directory/eject.js";
import { resolvedSentences } from "../auto-resolved.js";
import { columns, count, type Line, type Style, styled } from "../text.js";
import type { View } from "../view.js";
import { patchLines } from "./diff.js";

const STYLES: Record<FileChange["change"], Style> = {
  added: "green",
  updated: "green",
  merged: "cyan",
  deleted: "yellow",
  skipped: "dim",
  conflict: "red",
  waiting: "red",
};

export function fileLines(files: readonly FileChange[]): Line[] {
  const cells = files.map(({ change, path, layer, note }) => [
    styled(STYLES[change], change),
    path,
    styled("dim", note ?? layerName(layer)),
  ]);
  const rows = columns(cells, "  ");
  return files.flatMap((file, index) => [
    rows[index] as Line,
    ...resolvedSentences(file).map((sentence) => styled("dim", `    ${sentence}`)),
  ]);
}

/** The leaf's label is `.`, which would read as a stray full stop. */
function layerName(label: string): string {
  return label === "." ? "(the template itself)" : label;
}

function conflictProblems({ files, conflicts, dryRun }: UpdateReport): Problem[] {
  const open = new Set(conflicts);
  const hintFor = (rej: string | undefined) =>
    rej === undefined ? "Edit it, and remove the markers." : `Take what you want from ${rej}, then delete that file.`;
  return files
    .filter(({ path }) => open.has(path))
    .map(({ path, note, rej }) => ({
      file: path,
      message: note ?? "It has a conflict.",
      hint: dryRun ? undefined : hintFor(rej),
    }));
}

function summary({ files, changed, conflicts, dryRun }: UpdateReport): Line[] {
  const amount = files.filter(isWritten).length;
  const verb = dryRun ? "would change" : "changed";
  if (amount > 0) return [`${count(amount, "file")} ${verb}.`];
  if (changed) return [`Only the state in .treelay ${verb}.`];
  return conflicts.length === 0 ? ["Up to date."] : [];
}

export function updateView(report: UpdateReport): View {
  const { files, conflicts, changed, dryRun } = report;
  const problems = conflictProblems(report);
  const replaced = ({ path, replaced }: FileChange): Line[] =>
    replaced === undefined ? [] : ["", styled("bold", `Replaced in ${path}:`), ...patchLines(replaced, "  ")];
  const advice = (): Line[] => {
    const amount = count(conflicts.length, "conflict");
    if (dryRun) return [styled("red", `${amount} would need resolving.`)];
    const rows = problems.map(({ file = "", hint = "" }) => [file, hint]);
    return [
      styled("red", `${amount} to resolve:`),
      ...columns(rows, "  "),
      "To choose one side, run `stagefreight resolve [files] --keep` for the repo's, or `--take` for the template's.",
    ];
  };
  return {
    json: report,
    text: () => [
      ...fileLines(files),
      ...files.flatMap(replaced),
      ...summary(report),
      ...(conflicts.length > 0 ? advice() : []),
    ],
    problems,
    changed,
    needsPerson: conflicts.length > 0,
  };
}

export function ejectView(report: EjectReport): View {
  const { dryRun, conflicts } = report;
  return {
    json: report,
    text: () => [
      dryRun
        ? "Would remove .treelay. Every other file would stay."
        : "Removed .treelay. The files are now the repo's own.",
      ...conflicts.map((path) => styled("yellow", `${path} still has an unresolved conflict.`)),
    ],
  };
}
