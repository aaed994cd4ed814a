import { ReconcileError } from "../../core/errors.js";
import type { FleetReport } from "../../core/fleet/report.js";
import { fleetPage } from "../../report/fleet-page.js";
import type { FleetRun } from "./run.js";

/** Gives the issue's address. A failure is only a warning, since the run that it reports has succeeded. */
export async function updateDashboard({ access, policy, context }: FleetRun, report: FleetReport) {
  const shard = report.shard === undefined ? "" : ` ${report.shard}`;
  const marker = `<!-- stagefreight:dashboard${shard} -->`;
  try {
    const { api } = await access.repoAt(policy.url);
    if (!api) throw new ReconcileError("usage", { message: "A plain git remote has no issues." });
    const page = fleetPage(report, api.maxBodyBytes - marker.length - 1);
    return await api.ensureIssue(marker, `Fleet dashboard${shard}`, `${page}\n${marker}`);
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    context.warn({ message: `The dashboard was not updated. ${error.message}` });
    return undefined;
  }
}
