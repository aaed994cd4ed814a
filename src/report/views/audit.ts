import { type AuditedSatellite, type AuditReport, differs } from "../../core/audit/report.js";
import { shorten } from "../../core/text.js";
import { auditHtml } from "../audit/html.js";
import { auditPage, TOP_DEVIATIONS } from "../audit/markdown.js";
import {
  ageText,
  checksText,
  joinedDeviations,
  othersText,
  standingOf,
  stateTally,
  stuckRequests,
  totalsOf,
} from "../audit/totals.js";
import { preferLine } from "../conflicts.js";
import { andMore, columns, count, type Line, nameSome, styled } from "../text.js";
import type { View } from "../view.js";
import { patchLines } from "./diff.js";
import { problemsOf } from "./fleet.js";

const ROWS_SHOWN = 30;
const PATHS_WIDTH = 50;
const DIFF_LINES = 16;

const section = (title: string, lines: Line[]): Line[] =>
  lines.length > 0 ? [styled("bold", title), ...lines, ""] : [];

function repoLines(rows: readonly AuditedSatellite[]): Line[] {
  const differing = rows
    .map((row) => ({ ...row, files: row.files.filter(differs) }))
    .filter(({ files }) => files.length > 0)
    .sort((a, b) => b.files.length - a.files.length);
  const cells = differing
    .slice(0, ROWS_SHOWN)
    .map(({ at, status, files }) => [
      at,
      styled(status === "conflict" ? "red" : "dim", status),
      stateTally(files),
      styled("dim", shorten(nameSome(files.map(({ path }) => path)), PATHS_WIDTH)),
    ]);
  return [...columns(cells, "  "), ...andMore(differing.length, ROWS_SHOWN)];
}

const heading = (path: string, keys: readonly string[], satellites: readonly string[]): Line => [
  "  ",
  styled("bold", path),
  `${keys.length > 0 ? ` at ${nameSome(keys)}` : ""} in ${count(satellites.length, "repo")}: ${nameSome(satellites)}`,
];

function deviationLines(report: AuditReport): Line[] {
  const deviations = joinedDeviations(report);
  const lines = deviations.slice(0, TOP_DEVIATIONS).flatMap((deviation): Line[] => {
    const { path, key, diff, satellites, promote } = deviation;
    const patch = patchLines(diff, "    ");
    const others = othersText(deviation);
    return [
      heading(path, key ? [key] : [], satellites),
      ...patch.slice(0, DIFF_LINES),
      ...(patch.length > DIFF_LINES ? [styled("dim", `    … ${count(patch.length - DIFF_LINES, "more line")}`)] : []),
      ...(promote ? [styled("yellow", `    ${promote}`)] : []),
      ...(others ? [styled("dim", `    ${others}`)] : []),
    ];
  });
  return [...lines, ...andMore(deviations.length, TOP_DEVIATIONS)];
}

function auditLines(report: AuditReport): Line[] {
  const { satellites, conflicts, html, dashboard } = report;
  const stuck = stuckRequests(report);
  const stuckCells = stuck
    .slice(0, ROWS_SHOWN)
    .map((each) => [
      each.at,
      styled(each.checks === "failing" ? "red" : "dim", checksText(each)),
      ageText(each),
      each.url ?? "",
    ]);
  const shared = conflicts.flatMap(({ path, keys, satellites, prefer }): Line[] => [
    heading(path, keys, satellites),
    ...(prefer.length > 0
      ? [["    In treelay.yml, this keeps each repo's side: ", styled("yellow", preferLine(prefer))]]
      : []),
  ]);
  const why = (standing: string) =>
    satellites
      .filter((row) => standingOf(row) === standing)
      .flatMap(({ at, error, reason }) => `${at}: ${error ?? reason}`.split("\n").map((line) => `  ${line}`));
  const [headline, files, requests] = totalsOf(report);
  return [
    ...section("Repos that differ", repoLines(satellites)),
    ...section("Deviations, the most shared first", deviationLines(report)),
    ...section("Shared conflicts", shared),
    ...section("Stuck pull requests", [...columns(stuckCells, "  "), ...andMore(stuck.length, ROWS_SHOWN)]),
    ...section("Skipped", why("skipped")),
    ...section("Could not be read", why("unreadable")),
    styled("bold", `${headline}.`),
    `${files}.`,
    `${requests}.`,
    ...(html ? [`Page: ${html}`] : []),
    ...(dashboard ? [`Dashboard: ${dashboard}`] : []),
  ];
}

export function auditView(report: AuditReport, check: boolean): View {
  const { satellites: rows, html } = report;
  const unreadable = rows.filter((row) => standingOf(row) === "unreadable");
  const changed = rows.some((row) => standingOf(row) === "differs");
  return {
    json: report,
    text: () => auditLines(report),
    markdown: (limit) => auditPage(report, limit),
    html: html ? undefined : () => auditHtml(report),
    problems: problemsOf(unreadable, ({ error }) => error ?? ""),
    changed,
    pullRequests: rows.flatMap((row) => row.pull_requests.flatMap(({ url }) => url ?? [])),
    outputs: html ? { html } : undefined,
    needsPerson: unreadable.length > 0 || (check && changed),
  };
}
