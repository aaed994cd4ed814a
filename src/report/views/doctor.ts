import { groupBy } from "../../core/collections.js";
import type { DoctorCheck, DoctorReport, DoctorSection } from "../../core/doctor/report.js";
import { describePosition } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import { count, type Line, nameSome, styled } from "../text.js";
import type { View } from "../view.js";

const STYLES = { ok: "green", unknown: "dim", warning: "yellow", failed: "red" } as const;
const STATUS_WIDTH = "warning".length + 2;

interface Row extends DoctorCheck {
  repos: string[];
}

/**
 * Joins a repo's rights of one status into a sentence ("Can push and add labels."), then gives repos with the same
 * sentence one row.
 */
function rowsOf(checks: readonly DoctorCheck[]): Row[] {
  const isRight = ({ at, status }: DoctorCheck) => at !== undefined && (status === "ok" || status === "unknown");
  const rows = new Map<string, Row>();
  const alike = groupBy(checks, (each) => (isRight(each) ? `${each.status} ${each.at}` : each));
  for (const group of alike.values()) {
    const first = group[0] as DoctorCheck;
    const actions = new Intl.ListFormat("en-GB").format(group.map(({ message }) => message));
    const lead = first.status === "ok" ? "Can" : "Only a write would show whether it can";
    const message = isRight(first) ? `${lead} ${actions}.` : first.message;
    const key = JSON.stringify([first.status, first.file, first.line, message, first.hint]);
    remember(rows, key, () => ({ ...first, message, repos: [] })).repos.push(...(first.at ? [first.at] : []));
  }
  // Rows about the token come first, and the most severe last.
  const rank = ({ status, repos }: Row) => (repos.length === 0 ? -1 : Object.keys(STYLES).indexOf(status));
  return [...rows.values()].sort((a, b) => rank(a) - rank(b));
}

function rowLines(row: Row): Line[] {
  const { status, repos, message, hint } = row;
  const subject = repos.length > 0 ? nameSome(repos) : describePosition(row);
  return [
    ["  ", styled(STYLES[status], status.padEnd(STATUS_WIDTH)), styled("bold", subject && `${subject}: `), message],
    ...(hint ? [[" ".repeat(2 + STATUS_WIDTH), styled("cyan", `→ ${hint}`)]] : []),
  ];
}

function headingOf({ kind, id, url = "" }: DoctorSection): Line {
  if (kind === "setup") return styled("bold", "Set-up");
  return [styled("bold", `${kind === "forge" ? "Forge" : "Registry"} ${id}`), "  ", styled("dim", url)];
}

function closingLines({ satellites: { checked, total } }: DoctorReport, rows: readonly Row[]): Line[] {
  const amount = (status: Row["status"]) => rows.filter((row) => row.status === status).length;
  const [problems, warnings] = [amount("failed"), amount("warning")];
  const outcome = `${problems > 0 ? count(problems, "problem") : "No problems"}${warnings > 0 ? `, ${count(warnings, "warning")}` : ""}`;
  return [
    [styled(problems > 0 ? "red" : "green", `${outcome}.`), " Nothing was written."],
    ...(checked < total
      ? [styled("dim", `Checked ${checked} of ${total} satellites. --only '**' checks them all.`)]
      : []),
  ];
}

export function doctorView(report: DoctorReport): View {
  const sections = report.sections.map((section) => ({ section, rows: rowsOf(section.checks) }));
  const all = sections.flatMap(({ rows }) => rows);
  const troubled = all.filter(({ status }) => status === (report.ok ? "warning" : "failed"));
  return {
    json: report,
    text: () => [
      ...sections.flatMap(({ section, rows }) => [headingOf(section), ...rows.flatMap(rowLines), ""]),
      ...closingLines(report, all),
    ],
    problems: troubled.map(({ repos, file, line, message, hint }) => ({
      file,
      line,
      message: repos.length > 0 ? `${nameSome(repos)}: ${message}` : message,
      hint,
    })),
    needsPerson: !report.ok,
    isBadInput: report.isBadInput,
  };
}
