import type { FleetReport, SatelliteReport, Status } from "../core/fleet/report.js";
import { code, details, fit, link, prose, type Section, tableSection } from "./markdown.js";
import { count } from "./text.js";

/** What needs a person comes first. */
export const STATUS_ORDER: readonly Status[] = [
  "failed",
  "conflict",
  "would-update",
  "opened",
  "updated",
  "pending",
  "deferred",
  "declined",
  "skipped",
  "in-sync",
];

const DETAIL_WIDTH = 400;

export function tally(rows: readonly SatelliteReport[]): string {
  const amounts = STATUS_ORDER.map((status) => [rows.filter((row) => row.status === status).length, status] as const);
  return amounts.flatMap(([amount, status]) => (amount > 0 ? `${amount} ${status}` : [])).join(", ");
}

export function headline({ satellites, shard }: FleetReport): string {
  const among = shard === undefined ? "" : ` in shard ${shard}`;
  return `${count(satellites.length, "satellite")}${among}${satellites.length > 0 ? `: ${tally(satellites)}` : ""}`;
}

export function conflictsOf({ files }: SatelliteReport): string[] {
  return files.filter(({ change }) => change === "conflict" || change === "waiting").map(({ path }) => path);
}

/** What there is to say of a row besides its status. */
export function detailOf(row: SatelliteReport): string {
  if (row.status === "conflict") return `Conflict in ${conflictsOf(row).join(", ")}. ${row.reason ?? ""}`.trim();
  return row.error ?? row.reason ?? "";
}

export const moreRepos = (amount: number) => `${count(amount, "more repo")} did not fit here. The JSON report has all.`;

export function satelliteTable(rows: readonly SatelliteReport[], title?: string): Section {
  const sorted = rows.toSorted((a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status));
  const cells = sorted.map((row) => {
    const detail = detailOf(row);
    const short = detail.length > DETAIL_WIDTH ? `${detail.slice(0, DETAIL_WIDTH)}…` : detail;
    const files = row.files.length > 0 ? count(row.files.length, "file") : "";
    return [code(row.at), link(row.status, row.url), prose(short) || files];
  });
  return tableSection(["Repo", "Status", "Details"], cells, moreRepos, title);
}

/** Repos by name, folded away, in blocks that a long page can drop. */
export function foldedRepos(summary: string, rows: readonly SatelliteReport[]): Section {
  const names = rows.map(({ at, url }) => link(code(at), url)).join(" ");
  return { blocks: rows.length > 0 ? [details(summary, names)] : [], omitted: () => `${summary}.` };
}

/** Each satellite's state and pull request, for a job summary or the dashboard issue. */
export function fleetPage(report: FleetReport, limit: number): string {
  const inSync = report.satellites.filter(({ status }) => status === "in-sync");
  return fit(
    limit,
    `### ${headline(report)}`,
    report.dryRun && `Nothing was written.${report.reason ? ` ${prose(report.reason)}` : ""}`,
    satelliteTable(report.satellites.filter((row) => row.status !== "in-sync" || row.reason)),
    foldedRepos(`${inSync.length} in sync`, inSync),
  );
}
