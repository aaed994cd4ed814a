import { type AuditReport, differs } from "../../core/audit/report.js";
import { compareText } from "../../core/collections.js";
import { remember } from "../../core/memo.js";
import { preferLine, sidesDiff } from "../conflicts.js";
import { visibleLines } from "../text.js";
import {
  ageText,
  checksText,
  countStates,
  FILE_STATES,
  joinedDeviations,
  OLD_DAYS,
  othersText,
  requestsOf,
  standingOf,
  stuckRequests,
  totalsOf,
} from "./totals.js";

/** The data for the page's script. A repo's `cells` has one character per path: its state's index, or a space. */
function pageData(report: AuditReport) {
  const { satellites, time } = report;
  const drift = new Map<string, number>();
  for (const file of satellites.flatMap(({ files }) => files)) {
    drift.set(file.path, (drift.get(file.path) ?? 0) + Number(differs(file)));
  }
  const paths = [...drift].sort(([a, x], [b, y]) => y - x || compareText(a, b)).map(([path]) => path);
  const columnOf = new Map(paths.map((path, index) => [path, index]));
  const texts = new Map<string, number>();
  const intern = (text = "") => remember(texts, text, () => texts.size);
  const request = (each: ReturnType<typeof requestsOf>[number]) => ({
    ...each,
    url: /^https?:\/\//.test(each.url ?? "") ? each.url : null,
    text: [checksText(each), ageText(each)].filter(Boolean).join(", "),
  });

  const names = new Set([...report.deviations, ...report.conflicts].flatMap((each) => each.satellites));
  const repos = satellites.map((row) => {
    const { id, at, stack, status, files, differences, hidden } = row;
    const cells = paths.map(() => " ");
    // A private repo's hidden paths share one column, which shows the worst of their states.
    for (const state of FILE_STATES.toReversed()) {
      for (const file of files)
        if (file.state === state) cells[columnOf.get(file.path) ?? 0] = `${FILE_STATES.indexOf(state)}`;
    }
    const requests = requestsOf(row, time).map(request);
    return {
      name: names.has(`${stack}/${id}`) ? `${stack}/${id}` : id,
      at,
      stack,
      status,
      hidden,
      standing: standingOf(row),
      why: row.error ?? row.reason,
      cells: cells.join(""),
      drift: files.filter(differs).length,
      diffs: Object.fromEntries(
        differences.map(({ path, diff, note }) => [columnOf.get(path), [intern(diff), intern(note)]]),
      ),
      requests: requests.sort((a, b) => Number(b.isStuck) - Number(a.isStuck)),
    };
  });
  const urgency = ({ standing, cells }: (typeof repos)[number]) =>
    standing === "unreadable" ? 2 : Number(cells.includes("0"));
  return {
    policy: report.policy,
    shard: report.shard,
    time,
    oldDays: OLD_DAYS,
    totals: totalsOf(report),
    states: FILE_STATES,
    amounts: countStates(satellites.flatMap(({ files }) => files)),
    paths,
    drift: paths.map((path) => drift.get(path)),
    repos: repos.sort((a, b) => urgency(b) - urgency(a) || b.drift - a.drift || compareText(a.at, b.at)),
    deviations: joinedDeviations(report)
      .filter((each) => each.satellites.length > 1)
      .map((each) => ({ ...each, others: othersText(each) })),
    conflicts: report.conflicts.map(({ path, keys, satellites, hunks, prefer }) => ({
      path,
      key: keys.join(", "),
      satellites,
      diff: hunks.length > 0 ? sidesDiff(hunks, satellites[0]) : "",
      prefer: prefer.length > 0 ? [preferLine(prefer), preferLine(prefer, "template")] : undefined,
    })),
    stuck: stuckRequests(report).map(request),
    texts: [...texts.keys()],
  };
}

/** A self-contained page. Text from repos enters only as JSON, and the script renders it only as text nodes. */
export async function auditHtml(report: AuditReport): Promise<string> {
  const shown = (_: string, value: unknown) =>
    typeof value === "string" ? visibleLines(value.replaceAll("\r\n", "\n")) : value;
  const data = JSON.stringify(pageData(report), shown).replaceAll("<", "\\u003c");
  // Both the audit and its view import this file. Loaded from here, the page is bundled once and read only if needed.
  return (await import("./page.js")).pageWith(data);
}
