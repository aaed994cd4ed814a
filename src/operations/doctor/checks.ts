import type { DoctorCheck } from "../../core/doctor/report.js";
import type { ReconcileError } from "../../core/errors.js";

export const passed = (check: string, message: string): DoctorCheck => ({ status: "ok", check, message });

export function failed(check: string, { problems }: ReconcileError): DoctorCheck[] {
  return problems.map((problem) => ({ status: "failed", check, ...problem }));
}

/** For what a run can do without. */
export function atMostWarning(each: DoctorCheck): DoctorCheck {
  return each.status === "failed" ? { ...each, status: "warning" } : each;
}
