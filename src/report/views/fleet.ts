import { describeProblem, type Problem } from "../../core/errors.js";
import { type FleetReport, isBehind, needsPerson, type SatelliteReport, type Status } from "../../core/fleet/report.js";
import { remember } from "../../core/memo.js";
import { preferLine, sidesDiff } from "../conflicts.js";
import { detailOf, fleetPage, headline, otherRequests, statusTally } from "../fleet-page.js";
import { alreadyPending, configEdits, groupByDiff, previewPage, reachHeadline, splitShared } from "../preview.js";
import { andMore, columns, count, type Line, nameSome, type Style, styled } from "../text.js";
import type { View } from "../view.js";
import { patchLines } from "./diff.js";
import { fileLines } from "./update.js";

const STATUS_STYLES: Record<Status, Style> = {
  failed: "red",
  conflict: "red",
  "would-update": "yellow",
  opened: "green",
  updated: "green",
  pending: "cyan",
  deferred: "yellow",
  declined: "dim",
  skipped: "dim",
  "in-sync": "dim",
};

/** In a larger fleet, satellites that need nothing are only counted. */
const LIST_ALL_UP_TO = 20;
const FILES_SHOWN = 20;

function rowLines(rows: readonly SatelliteReport[], withFiles: boolean): Line[] {
  const cells = rows.map(({ status, at, files, url, branch }) => [
    styled(STATUS_STYLES[status], status),
    at,
    files.length > 0 ? count(files.length, "file") : "",
    url ?? (["opened", "updated", "pending"].includes(status) ? (branch ?? "") : ""),
  ]);
  const firstWith = new Map<string, SatelliteReport>();
  let alike = 0;
  /** Adjacent rows with the same error share one detail line, below the last of them. */
  const detailAt = (row: SatelliteReport, index: number) => {
    if (!row.error) return detailOf(row);
    alike = rows[index - 1]?.error === row.error ? alike + 1 : 1;
    if (rows[index + 1]?.error === row.error) return "";
    const first = remember(firstWith, row.error, () => row);
    return `${alike > 1 ? `These ${alike}: ` : ""}${first === row ? detailOf(row) : `The same as ${first.at}.`}`;
  };
  return columns(cells).flatMap((line, index) => {
    const row = rows[index] as SatelliteReport;
    const detail = detailAt(row, index);
    const files = withFiles ? row.files : [];
    return [
      line,
      ...detail.split("\n").flatMap((text) => (text ? `  ${text}` : [])),
      ...otherRequests(row).map(({ group, status, url, branch }) => [
        "  ",
        styled(STATUS_STYLES[status], status),
        ` (${group ?? "main"})  ${url ?? branch ?? ""}`.trimEnd(),
      ]),
      ...fileLines(files.slice(0, FILES_SHOWN)),
      ...andMore(files.length, FILES_SHOWN),
    ];
  });
}

function runLines(report: FleetReport): Line[] {
  const { satellites, dryRun, dashboard } = report;
  const shown = satellites.filter(
    (row) => satellites.length <= LIST_ALL_UP_TO || row.status !== "in-sync" || row.reason,
  );
  return [
    ...rowLines(shown, dryRun && shown.length <= LIST_ALL_UP_TO),
    styled("bold", `${headline(report)}.${dryRun ? " Nothing was written." : ""}`),
    ...(dashboard ? [`Dashboard: ${dashboard}`] : []),
  ];
}

function comparisonLines(report: FleetReport): Line[] {
  const reached = report.satellites.filter(({ reach }) => reach);
  const pending = alreadyPending(report);
  const { shared, fileEdits } = splitShared(reached);
  const conflicts = shared.flatMap(({ path, rows, example, rules }): Line[] => [
    "",
    [styled("bold", path), ` conflicts in ${nameSome(rows.map(({ at }) => at))}`],
    ...(example.sides?.hunks.length ? patchLines(`${sidesDiff(example.sides.hunks, rows[0]?.at)}\n`) : []),
    ...(rules.length > 0
      ? [
          "One of these lines in treelay.yml settles it for all:",
          `  ${preferLine(rules)}`,
          `  ${preferLine(rules, "template")}`,
        ]
      : []),
  ]);
  const diffs = groupByDiff(reached, (row) => [...fileEdits(row), ...configEdits(row)]).flatMap(({ rows, fileDiffs }) =>
    fileDiffs.flatMap(({ path, diff }) => [
      "",
      [styled("bold", path), ` in ${nameSome(rows.map(({ at }) => at))}`],
      ...patchLines(diff),
    ]),
  );
  return [
    ...rowLines(reached, false),
    ...conflicts,
    ...diffs,
    ...(reached.length > 0 ? [""] : []),
    styled("bold", `${reachHeadline(report)}.`),
    ...(pending.length > 0 ? [`Already so before this change: ${statusTally(pending)}.`] : []),
    ...rowLines(
      pending.filter(({ status }) => status === "failed"),
      false,
    ),
  ];
}

/** A fault in a template is one problem, however many satellites meet it. */
export function problemsOf<Row extends Pick<SatelliteReport, "at" | "problems">>(
  rows: readonly Row[],
  detailOf: (row: Row) => string,
): Problem[] {
  const groups = new Map<string, { problem: Problem; repos: string[] }>();
  for (const row of rows) {
    for (const problem of row.problems ?? [{ message: detailOf(row) }]) {
      remember(groups, describeProblem(problem), () => ({ problem, repos: [] })).repos.push(row.at);
    }
  }
  return [...groups.values()].map(({ problem, repos }) => ({
    ...problem,
    message: `${nameSome(repos)}: ${problem.message}`,
  }));
}

export function fleetView(report: FleetReport, check: boolean): View {
  const rows = report.satellites;
  const isComparison = report.base !== undefined;
  const changed = rows.some(isComparison ? ({ reach, status }) => reach && status !== "failed" : isBehind);
  const troubled = rows.filter((row) => needsPerson(report, row));
  const open = rows
    .flatMap((row) => row.pull_requests)
    .flatMap(({ status, url }) => (status === "declined" ? [] : (url ?? [])));
  return {
    json: report,
    text: () => (isComparison ? comparisonLines(report) : runLines(report)),
    markdown: (limit) => (isComparison ? previewPage(report, limit) : fleetPage(report, limit)),
    problems: problemsOf(troubled, detailOf),
    changed,
    pullRequests: open,
    needsPerson: troubled.length > 0 || (check && changed),
  };
}
