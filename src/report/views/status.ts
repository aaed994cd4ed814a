import type { LocalChange } from "../../core/update/report.js";
import type { StatusReport } from "../../operations/directory/status.js";
import { columns, count, type Line, type Style, styled } from "../text.js";
import type { View } from "../view.js";
import { fileLines } from "./update.js";

const STYLES: Record<LocalChange["kind"], Style> = { M: "yellow", A: "green", D: "red" };

function originOf({ producedBy: [first, ...others] = [], movedFrom }: LocalChange): string {
  if (first === undefined) return "← local-only (no template origin)";
  const patched = others.length > 0 ? ` (+ patched by ${others.join(", ")})` : "";
  return `← produced by ${first}${patched}${movedFrom === undefined ? "" : `, moved from ${movedFrom}`}`;
}

function statusLines(report: StatusReport, all: boolean): Line[] {
  const { changes, conflicts, edited, satellite, behind, pending = [] } = report;
  const managed = changes.filter(({ kind }) => kind !== "A");
  // Most of a satellite is its own code.
  const listed = satellite && !all ? managed : changes;
  const unlisted = changes.length - listed.length;
  const rows = listed.map((change) => [
    styled(STYLES[change.kind], change.kind),
    change.path,
    styled("dim", originOf(change)),
  ]);
  const lines: Line[] = [
    ...columns(rows, "  "),
    edited
      ? styled("yellow", `Edited locally: ${count(managed.length, "managed file")}.`)
      : "No managed file is edited.",
    ...(unlisted > 0 ? [styled("dim", `Not managed: ${count(unlisted, "file")}. --all lists them.`)] : []),
    ...conflicts.map((path) => styled("red", `${path} has an unresolved conflict.`)),
  ];
  if (behind === undefined) return lines;
  return [
    ...lines,
    behind ? styled("yellow", "Behind the template: run `stagefreight update`.") : "The template has nothing new.",
    ...(pending.length > 0 ? ["An update would bring:", ...fileLines(pending)] : []),
  ];
}

export function statusView(report: StatusReport, all = false): View {
  const { conflicts, edited, behind, pending = [] } = report;
  const failsCheck = behind !== undefined && (behind || edited || pending.length > 0);
  return { json: report, text: () => statusLines(report, all), needsPerson: conflicts.length > 0 || failsCheck };
}
