import { ReconcileError } from "../../core/errors.js";
import { type DashboardPart, withDashboardPart } from "../../report/dashboard.js";
import type { FleetRun } from "./run.js";

/** Updates one part of the dashboard issue, and returns its URL. A failure is a warning, since the run succeeded. */
export async function updateDashboard(
  { access, policy, context }: FleetRun,
  part: DashboardPart,
  shard: string | undefined,
  render: (limit: number) => string,
) {
  const suffix = shard === undefined ? "" : ` ${shard}`;
  const marker = `<!-- stagefreight:dashboard${suffix} -->`;
  try {
    const { api } = await access.repoAt(policy.url);
    if (!api) throw new ReconcileError("usage", { message: "A plain git remote has no issues." });
    const limit = api.maxBodyBytes - marker.length - 1;
    const body = (present = "") => `${withDashboardPart(present.replace(marker, ""), part, render, limit)}\n${marker}`;
    return await api.ensureIssue(marker, `Fleet dashboard${suffix}`, body);
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    context.warn({ message: `The dashboard was not updated. ${error.message}` });
    return undefined;
  }
}
