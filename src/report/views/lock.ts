import { compareText } from "../../core/collections.js";
import { PIN_FILE } from "../../core/paths.js";
import type { LockOptions, LockReport } from "../../operations/lock/lock.js";
import { driftProblem } from "../drift.js";
import { code, link } from "../markdown.js";
import { changeRow, type PinRow, type PinStatus, pinsPage, revisions } from "../pins.js";
import { columns, count, type Line, type Style, styled } from "../text.js";
import type { View } from "../view.js";

const STYLES: Record<PinStatus, Style> = {
  unchanged: "dim",
  added: "green",
  removed: "yellow",
  moved: "cyan",
  unknown: "red",
};

const PULL_REQUEST: Record<NonNullable<LockReport["pullRequest"]>["status"], string> = {
  "in-sync": "No pull request is needed.",
  "would-update": "A pull request would move these pins.",
  opened: "Opened a pull request:",
  updated: "Updated the pull request:",
  pending: "The pull request has these pins already:",
  conflict: "The pull request has a conflict:",
  declined: "These pins were declined, and are offered again when they differ.",
};

/** One row for each ref. A pin's drift is more informative than its change, and replaces it. */
function rowsOf({ changes, drift = [] }: LockReport): PinRow[] {
  const rows = new Map(changes.map((change) => [change.ref, changeRow(change)]));
  for (const { ref, status, locked, current, reason } of drift) {
    if (status !== "unchanged" || !rows.has(ref)) rows.set(ref, { status, ref, from: locked, to: current, reason });
  }
  return [...rows.values()].sort((a, b) => compareText(a.ref, b.ref));
}

function summaryOf({ refs, changes, written, drift }: LockReport, { check, update, pr }: LockOptions): string[] {
  const tally = (status: PinStatus) => `${drift?.filter((row) => row.status === status).length} ${status}`;
  const ofDrift = drift?.length
    ? [`Drift: ${(["moved", "unknown", "unchanged"] as const).map(tally).join(", ")}.`]
    : [];
  const pins = Object.keys(refs).length;
  if (written) return [...ofDrift, `Wrote ${PIN_FILE}: ${count(changes.length, "pin")} changed.`];
  if (pr) return ofDrift;
  if (changes.length > 0) {
    const command = update || changes.some(({ change }) => change === "moved") ? "lock --update" : "lock";
    return [...ofDrift, `${PIN_FILE} is out of date. Run \`stagefreight ${command}\`.`];
  }
  if (drift?.length && !check) return ofDrift;
  return [...ofDrift, pins === 0 ? "No remote refs to pin." : `${PIN_FILE} is up to date: ${count(pins, "pin")}.`];
}

export function lockView(report: LockReport, options: LockOptions): View {
  const { changes, drift = [], written, pullRequest } = report;
  const rows = rowsOf(report);
  const summary = summaryOf(report, options);
  const isOffered = pullRequest !== undefined && pullRequest.status !== "would-update";
  const handled = new Set(written || isOffered ? changes.map(({ ref }) => ref) : []);
  const open = drift.filter(({ ref, status }) => status !== "unchanged" && !handled.has(ref));
  const hasLink = pullRequest?.branch && pullRequest.status !== "in-sync" && isOffered;
  const outcome = pullRequest && PULL_REQUEST[pullRequest.status];

  const text = (): Line[] => [
    ...columns(
      rows.map((row) => [styled(STYLES[row.status], row.status), row.ref, revisions(row)]),
      "  ",
    ).flatMap((line, index) => (rows[index]?.reason ? [line, styled("dim", `    ${rows[index].reason}`)] : [line])),
    ...summary,
    ...(outcome ? [hasLink ? `${outcome} ${pullRequest.url ?? `branch ${pullRequest.branch}`}` : outcome] : []),
    ...(pullRequest?.reason ? [pullRequest.reason] : []),
  ];
  const end = hasLink ? `${outcome} ${link(code(pullRequest.branch ?? ""), pullRequest.url)}` : outcome;
  return {
    json: report,
    text,
    markdown: (limit) => pinsPage(`### Pins\n\n${summary.join(" ")}`, rows, end, limit),
    problems: open.map((row) => ({ ...(row.at ?? { file: PIN_FILE }), ...driftProblem(row) })),
    changed: changes.length > 0 || drift.some(({ status }) => status === "moved"),
    pullRequests: pullRequest?.branch && pullRequest.url ? [pullRequest.url] : [],
    needsPerson:
      open.length > 0 || pullRequest?.status === "conflict" || (options.check === true && changes.length > 0),
  };
}
