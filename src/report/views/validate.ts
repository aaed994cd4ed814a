import type { ValidateReport } from "../../operations/inspect/validate.js";
import { count, problemLines, styled } from "../text.js";
import type { View } from "../view.js";

export function validateView(report: ValidateReport): View {
  const { ok, problems, conflicts, drifted, warnings } = report;
  const hint = "Edit it and remove the markers, or delete its .rej file.";
  const errors = [...problems, ...conflicts.map((file) => ({ file, message: "It has an unresolved conflict.", hint }))];
  const tally = [
    ok ? "Valid" : errors.length > 0 ? count(errors.length, "problem") : `Drift in ${count(drifted.length, "pin")}`,
    ...(warnings.length > 0 ? [count(warnings.length, "warning")] : []),
  ];
  return {
    json: report,
    text: () => [
      ...problemLines("error", errors),
      ...problemLines("warning", warnings),
      styled(ok ? "green" : "red", `${tally.join(", with ")}.`),
    ],
    problems: errors,
    needsPerson: !ok,
    isBadInput: problems.length > 0,
  };
}
