import { writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { writingTo } from "../../adapters/disk/errors.js";
import { makeDirectory } from "../../adapters/disk/make-directory.js";
import { deviationsOf } from "../../core/audit/deviations.js";
import { type AuditedSatellite, type AuditReport, differs } from "../../core/audit/report.js";
import { groupBy } from "../../core/collections.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import { sharedConflicts } from "../../core/fleet/shared-conflicts.js";
import { auditHtml } from "../../report/audit/html.js";
import { auditPage } from "../../report/audit/markdown.js";
import type { PolicyWorkspace } from "../access/base-policy.js";
import { askVisibility } from "../access/visibility.js";
import { warnOfFallbacks } from "../config/presets.js";
import type { Context } from "../context.js";
import { updateDashboard } from "../fleet/dashboard.js";
import { openPolicy } from "../fleet/policy/open-policy.js";
import { createRun } from "../fleet/run.js";
import { schedule } from "../fleet/schedule.js";
import { select } from "../fleet/select.js";
import { inConcealedWorkspace } from "../fleet/workspace.js";
import type { AuditParams } from "../options.js";
import { Inspector, type SatelliteFindings } from "./inspector.js";

/** A dry run that also reads how each satellite differs from its template. It writes to no satellite. */
export function audit(options: AuditParams, context: Context): Promise<AuditReport> {
  return inConcealedWorkspace(options, context, (workspace) => auditFleet(options, workspace));
}

async function auditFleet(options: AuditParams, workspace: PolicyWorkspace): Promise<AuditReport> {
  const { context, unnamed } = workspace;
  // The dashboard shows the whole fleet, under the policy that is in force.
  const mayPost = options.dashboard === true && !options.only?.length && !context.job?.pullRequest;
  const opened = await openPolicy({ frozen: options.frozen, dryRun: !mayPost, onlyPosts: true }, workspace);
  const posts = !opened.dryRun && !opened.own;
  const run = await createRun({ ...opened, dryRun: true, base: undefined }, workspace);
  if (posts && !context.job) run.isPublic = ((await askVisibility(run.policy, run.access)) ?? "public") === "public";

  const selection = select(run, options);
  const inspector = new Inspector(new Set(selection.chosen), context);
  const results = await schedule({ ...run, observer: inspector }, selection);
  warnOfFallbacks(run.fallbacks, context);

  const byId = groupBy(selection.fleet, ({ id }) => id);
  const all = selection.chosen.map((satellite, index) => {
    const result = results[index] as SatelliteReport;
    const row = unnamed?.concealRow(result) ?? result;
    return {
      row,
      name: (byId.get(row.id)?.length ?? 0) > 1 ? `${row.stack}/${row.id}` : row.id,
      isUnnamed: unnamed?.aliasOf(result.at) !== undefined,
      ...inspector.findingsOf(satellite),
    };
  });
  // To list a private repo beside an edit would show what it holds.
  const shown = all.filter(({ row }) => !row.hidden && row.status !== "failed");
  const conflicts = sharedConflicts(shown.map(({ name, row }) => ({ name, files: row.files })));
  const found: AuditReport = {
    policy: run.policy.anchor.location,
    time: run.now.toISOString(),
    shard: options.shard,
    satellites: all.map(({ row, isUnnamed, ...findings }) => auditedRow(row, findings, isUnnamed)),
    deviations: deviationsOf(
      shown.map(({ name, generalizations = [], files = [] }) => ({ name, generalizations, files })),
    ),
    conflicts: conflicts.map(({ path, keys, rows, example, rules }) => ({
      path,
      keys,
      satellites: rows.map(({ name }) => name),
      hunks: example.sides?.hunks ?? [],
      prefer: rules,
    })),
  };
  const report = unnamed?.conceal(found) ?? found;
  if (posts) report.dashboard = await updateDashboard(run, "audit", report.shard, (limit) => auditPage(report, limit));
  if (options.html) report.html = await writePage(resolve(context.cwd, options.html), report);
  return report;
}

function auditedRow(row: SatelliteReport, findings: SatelliteFindings, isUnnamed: boolean): AuditedSatellite {
  const { id, stack, at, error, problems, reason, hidden } = row;
  const { files = [], publicPaths = [], pulls } = findings;
  const pull_requests = pulls.map((pull) => (isUnnamed ? { ...pull, url: null } : pull));
  const about = { id, stack, at, hidden, pull_requests };
  // A fleet run leaves a repo for later when a rate limit is spent. To an audit it is one that could not be read.
  if (row.status === "failed" || (!findings.files && row.status !== "skipped")) {
    return { ...about, status: "failed", error: error ?? reason ?? null, problems, files: [], differences: [] };
  }
  return {
    ...about,
    status: row.status,
    error,
    reason,
    files: files.map(({ path, state }, index) => ({ path: hidden ? (publicPaths[index] as string) : path, state })),
    differences: hidden ? [] : files.filter(differs).map(({ path, diff = "", note }) => ({ path, diff, note })),
  };
}

async function writePage(file: string, report: AuditReport): Promise<string> {
  const html = await auditHtml(report);
  writingTo(file, () => {
    makeDirectory(dirname(file));
    writeFileSync(file, html);
  });
  return file;
}
