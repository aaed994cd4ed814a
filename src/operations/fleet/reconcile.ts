import type { FleetReport } from "../../core/fleet/report.js";
import { fleetPage } from "../../report/fleet-page.js";
import type { PolicyWorkspace } from "../access/base-policy.js";
import { warnOfFallbacks } from "../config/presets.js";
import type { Context } from "../context.js";
import type { ReconcileParams } from "../options.js";
import { updateDashboard } from "./dashboard.js";
import { openPolicy } from "./policy/open-policy.js";
import { refresherFor } from "./refresh/refresh.js";
import { createRun } from "./run.js";
import { schedule } from "./schedule.js";
import { select } from "./select.js";
import { inConcealedWorkspace } from "./workspace.js";

/** A fleet run: open the policy, select its satellites, and take each through check, plan and deliver. */
export function reconcile(options: ReconcileParams, context: Context): Promise<FleetReport> {
  return inConcealedWorkspace(options, context, (workspace) => runFleet(options, workspace));
}

async function runFleet(options: ReconcileParams, workspace: PolicyWorkspace): Promise<FleetReport> {
  const { context, unnamed } = workspace;
  const run = await createRun(await openPolicy(options, workspace), workspace);
  run.refresher = refresherFor(run, options, workspace);
  const rows = await schedule(run, select(run, options));
  const satellites = rows.map((row) => unnamed?.concealRow(row) ?? row);
  warnOfFallbacks(run.fallbacks, context);
  const report = { dryRun: run.dryRun, reason: run.reason, base: run.base, shard: options.shard, satellites };
  // A partial run would drop the other repos from the dashboard, and should not touch repos outside its selection.
  const isWhole = !run.dryRun && !run.own && !options.only?.length;
  if (isWhole) await run.strays?.stopAutoMerges(run.isPublic);
  // If every satellite failed, their rows already give the cause.
  if (!satellites.length || satellites.some(({ status }) => status !== "failed"))
    run.strays?.warnOfFailures(run.isPublic);
  if (!options.dashboard || !isWhole) return report;
  const dashboard = await updateDashboard(run, "run", options.shard, (limit) => fleetPage(report, limit));
  return { ...report, dashboard };
}
