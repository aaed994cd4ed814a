import type { FleetReport, SatelliteReport, Status } from "../core/fleet/report.js";
import { code, link, paragraphs, table } from "./markdown.js";
import { columns, count, type Tone, toned } from "./text.js";
import type { View } from "./view.js";

const TONES: Record<Status, Tone> = {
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

const CHANGING: readonly Status[] = ["would-update", "opened", "updated", "pending", "conflict", "deferred"];

function tally({ satellites, dryRun }: FleetReport): string {
  const counts = Object.keys(TONES).flatMap((status) => {
    const amount = satellites.filter((row) => row.status === status).length;
    return amount > 0 ? [`${amount} ${status}`] : [];
  });
  return `${count(satellites.length, "satellite")}: ${counts.join(", ")}.${dryRun ? " Nothing was written." : ""}`;
}

const detail = (row: SatelliteReport) => row.error ?? (row.files.length > 0 ? count(row.files.length, "file") : "");

export function fleetView(report: FleetReport, check: boolean): View {
  const rows = report.satellites;
  const changed = rows.some(({ status }) => CHANGING.includes(status));
  return {
    json: report,
    text: () => [
      ...columns(rows.map((row) => [toned(TONES[row.status], row.status), row.at, detail(row), row.url ?? ""])),
      tally(report),
    ],
    markdown: () =>
      paragraphs(
        `### ${tally(report)}`,
        table(
          ["Repo", "Status", ""],
          rows.map((row) => [code(row.at), link(row.status, row.url), row.error ? code(row.error) : detail(row)]),
        ),
      ),
    problems: rows.flatMap((row) => row.problems?.map((p) => ({ ...p, message: `${row.at}: ${p.message}` })) ?? []),
    outputs: { changed: String(changed), "pull-requests": JSON.stringify(rows.flatMap((row) => row.url ?? [])) },
    needsPerson: rows.some(({ status }) => status === "failed" || status === "conflict") || (check && changed),
  };
}
