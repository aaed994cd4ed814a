import { type FleetReport, type PullRequestReport, type SatelliteReport, URGENCY } from "../core/fleet/report.js";
import { remember } from "../core/memo.js";
import { shorten } from "../core/text.js";
import { code, details, didNotFit, fit, link, prose, type Section, tableSection } from "./markdown.js";
import { count, nameSome, satelliteCount, tallyOf } from "./text.js";

const DETAIL_WIDTH = 400;

export const statusTally = (rows: readonly SatelliteReport[]) => tallyOf(rows, URGENCY);

export function headline(report: FleetReport): string {
  return satelliteCount(report) + (report.satellites.length > 0 ? `: ${statusTally(report.satellites)}` : "");
}

function conflictsOf({ files }: SatelliteReport): string[] {
  return files.filter(({ change }) => change === "conflict" || change === "waiting").map(({ path }) => path);
}

/** A row's conflicts, error or reason. */
export function detailOf(row: SatelliteReport): string {
  if (row.status === "conflict") return `Conflict in ${conflictsOf(row).join(", ")}. ${row.reason ?? ""}`.trim();
  return row.error ?? row.reason ?? "";
}

/** A row's pull requests, besides the one that gives it its status. */
export function otherRequests({ pull_requests: all, status, branch, url }: SatelliteReport): PullRequestReport[] {
  const own = all.find((each) => each.status === status && each.branch === branch && each.url === url);
  return all.filter((each) => each !== own);
}

export function satelliteTable(rows: readonly SatelliteReport[], title?: string): Section {
  const sorted = rows.toSorted((a, b) => URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status));
  const cells = sorted.map((row) => {
    const files = row.files.length > 0 ? count(row.files.length, "file") : "";
    const others = otherRequests(row).map(({ group, status, url }) => `${group ?? "main"}: ${link(status, url)}`);
    return [
      code(row.at),
      [link(row.status, row.url), ...others].join("<br>"),
      prose(shorten(detailOf(row), DETAIL_WIDTH)) || files,
    ];
  });
  return tableSection(["Repo", "Status", "Details"], cells, didNotFit("repo"), title);
}

/** One row for each file and kind of change, with the repos that get it. */
function fileTable(rows: readonly SatelliteReport[]): Section {
  const reposByChange = new Map<string, { path: string; change: string; repos: string[] }>();
  for (const { at, files } of rows) {
    for (const { path, change } of files) {
      remember(reposByChange, `${change} ${path}`, () => ({ path, change, repos: [] })).repos.push(at);
    }
  }
  const cells = [...reposByChange.values()].map(({ path, change, repos }) => [
    code(path),
    change,
    code(nameSome(repos)),
  ]);
  return tableSection(["File", "Change", "In"], cells, didNotFit("file"));
}

/** A collapsed list of repos. If it does not fit, only `summary` is shown. */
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
    report.dryRun && fileTable(report.satellites),
    foldedRepos(`${inSync.length} in sync`, inSync),
  );
}
