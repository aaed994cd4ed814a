import { type AuditReport, type Deviation, differs } from "../../core/audit/report.js";
import { shorten } from "../../core/text.js";
import { sharedConflictBlock } from "../conflicts.js";
import { code, didNotFit, diffBlock, fence, fit, link, paragraphs, prose, tableSection } from "../markdown.js";
import { count, nameSome } from "../text.js";
import {
  ageText,
  checksText,
  joinedDeviations,
  othersText,
  standingOf,
  stateTally,
  stuckRequests,
  totalsOf,
} from "./totals.js";

export const TOP_DEVIATIONS = 10;
const ERROR_WIDTH = 400;

function deviationBlock(deviation: Deviation): string {
  const { path, key, diff, satellites, promote } = deviation;
  const others = othersText(deviation);
  return paragraphs(
    `${code(path)}${key ? ` at ${code(key)}` : ""} in **${count(satellites.length, "repo")}**: ${nameSome(satellites.map(code))}`,
    diffBlock(diff),
    promote && fence(promote, "sh"),
    others && prose(others),
  ).trimEnd();
}

/** For a job summary or the dashboard issue. */
export function auditPage(report: AuditReport, limit: number): string {
  const { satellites, conflicts, time } = report;
  const deviations = joinedDeviations(report);
  const [headline, files, requests] = totalsOf(report);
  const top = deviations.slice(0, TOP_DEVIATIONS);
  const unreadable = satellites
    .filter((row) => standingOf(row) === "unreadable")
    .map(({ at, error }) => [code(at), prose(shorten(error ?? "", ERROR_WIDTH))]);
  const stuck = stuckRequests(report).map((each) => [link(code(each.at), each.url), checksText(each), ageText(each)]);
  const differing = satellites
    .filter((row) => standingOf(row) === "differs")
    .map(({ at, status, files }) => [code(at), status, stateTally(files.filter(differs))]);
  const conflictBlocks = conflicts.map(({ path, keys, satellites, hunks, prefer }) =>
    sharedConflictBlock({
      path,
      keys,
      rows: satellites.map((at) => ({ at })),
      example: { path, change: "conflict", layer: "", sides: { id: "", kind: "lines", hunks } },
      rules: prefer,
    }),
  );
  return fit(
    limit,
    `### Audit of ${headline}`,
    `${files}. ${requests}. As of ${time.slice(0, 10)}.`,
    tableSection(["Repo", "Why"], unreadable, didNotFit("repo"), "#### Could not be read"),
    tableSection(["Repo", "Checks", "Open for"], stuck, didNotFit("pull request"), "#### Stuck pull requests"),
    { head: "#### Shared conflicts", blocks: conflictBlocks, omitted: didNotFit("conflict") },
    { head: "#### Top deviations", blocks: top.map(deviationBlock), omitted: didNotFit("deviation") },
    tableSection(["Repo", "Status", "Files"], differing, didNotFit("repo"), "#### Repos that differ"),
  );
}
