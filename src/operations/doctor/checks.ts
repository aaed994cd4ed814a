import type { DoctorCheck } from "../../core/doctor/report.js";
import { ReconcileError } from "../../core/errors.js";

/** As `attempt`, for a promise. */
export function settled<T>(promise: Promise<T>): Promise<T | ReconcileError> {
  return promise.catch((error: unknown) => (error instanceof ReconcileError ? error : Promise.reject(error)));
}

export const passed = (check: string, message: string): DoctorCheck => ({ status: "ok", check, message });

export function failed(check: string, { problems }: ReconcileError): DoctorCheck[] {
  return problems.map((problem) => ({ status: "failed", check, ...problem }));
}

/** For what a run can do without. */
export function atMostWarning(each: DoctorCheck): DoctorCheck {
  return each.status === "failed" ? { ...each, status: "warning" } : each;
}
