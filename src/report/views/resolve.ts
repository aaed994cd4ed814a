import type { ResolveReport } from "../../core/update/report.js";
import { columns, count, type Line, styled } from "../text.js";
import type { View } from "../view.js";

export function resolveView(report: ResolveReport): View {
  const { dryRun, side, resolved, byHand, conflicts } = report;
  const rows = [
    ...resolved.map(({ path, deleted }) => [
      styled("green", "resolved"),
      path,
      styled(
        "dim",
        `${side === "keep" ? "this repo's" : "the template's"} side${deleted.length > 0 ? `, which deletes ${deleted.join(", ")}` : ""}`,
      ),
    ]),
    ...conflicts.map((path) => [
      styled("red", "conflict"),
      path,
      styled("dim", byHand.includes(path) ? "It cannot be settled safely. Edit it by hand." : "Still open."),
    ]),
  ];
  const summary = (): Line => {
    if (rows.length === 0) return "No conflict is open.";
    const done = `${count(resolved.length, "conflict")} ${dryRun ? "would be resolved" : "resolved"}`;
    if (conflicts.length > 0) return `${done}, ${conflicts.length} left.`;
    return dryRun ? `${done}.` : `${done}. Review and commit the result.`;
  };
  return { json: report, text: () => [...columns(rows, "  "), summary()], needsPerson: conflicts.length > 0 };
}
