import type { FieldChange } from "../../core/metadata/listing.js";
import type { BadgesReport } from "../../operations/metadata/badges.js";
import type { PublishReport, PublishStatus, SurfaceReport } from "../../operations/metadata/publish.js";
import { code, didNotFit, fit, tableSection } from "../markdown.js";
import { columns, count, type Line, problemLines, type Style, styled, tallyOf } from "../text.js";
import type { View } from "../view.js";

const STYLES: Record<PublishStatus, Style> = {
  updated: "green",
  "would-update": "yellow",
  "in-sync": "dim",
  skipped: "dim",
  unsupported: "dim",
  failed: "red",
};

const NO_TARGET =
  'Nothing to publish: "publish" has no target of "kind: metadata". Add one, such as `about: { kind: metadata, repos: [primary] }`.';

function describeChange({ field, from, to }: FieldChange): string {
  const show = (value: FieldChange["to"]) => {
    if (value.length === 0) return "none";
    if (typeof value !== "string") return value.join(", ");
    return field === "readme" ? count(Buffer.byteLength(value), "byte") : `"${value}"`;
  };
  return `${field}: ${from === null ? "" : `${show(from)} → `}${show(to)}`;
}

const notesOf = ({ changes, reason }: SurfaceReport) => [...changes.map(describeChange), ...(reason ? [reason] : [])];

function summaryOf({ surfaces, dryRun, reason }: PublishReport): string {
  if (surfaces.length === 0) return NO_TARGET;
  const tally = tallyOf(surfaces, Object.keys(STYLES));
  const preview = dryRun && "Nothing was written.";
  return [`${count(surfaces.length, "surface")}: ${tally}.`, preview, reason].filter(Boolean).join(" ");
}

export function publishView(report: PublishReport): View {
  const { surfaces } = report;
  const indented = (line: Line): Line => ["  ", ...[line].flat()];
  return {
    json: report,
    text() {
      const heads = columns(surfaces.map(({ status, surface, at }) => [styled(STYLES[status], status), surface, at]));
      const lines = surfaces.flatMap((each, index) => [
        heads[index] ?? "",
        ...[...notesOf(each), ...problemLines("error", each.problems)].map(indented),
      ]);
      return [...lines, summaryOf(report)];
    },
    markdown(limit) {
      const rows = surfaces.map((each) => {
        const notes = each.error === null ? notesOf(each) : [each.error];
        return [code(each.surface), code(each.at), each.status, notes.map(code).join("<br>")];
      });
      return fit(
        limit,
        summaryOf(report),
        tableSection(["Surface", "Repo", "Status", "Details"], rows, didNotFit("surface")),
      );
    },
    problems: surfaces.flatMap(({ problems }) => problems),
    changed: surfaces.some(({ changes }) => changes.length > 0),
    needsPerson: surfaces.some(({ status }) => status === "failed"),
  };
}

export function badgesView(report: BadgesReport): View {
  const styles = { written: "green", "would-write": "yellow", unchanged: "dim", skipped: "dim" } as const;
  const rows = report.badges.map(({ status, path, label, text, reason }) => [
    styled(styles[status], status),
    path,
    `${label}: ${text ?? reason}`,
  ]);
  return { json: report, text: () => columns(rows) };
}
