import { type FleetReport, isBehind, type SatelliteReport } from "../core/fleet/report.js";
import { sharedConflicts } from "../core/fleet/shared-conflicts.js";
import { remember } from "../core/memo.js";
import { sharedConflictBlock } from "./conflicts.js";
import { foldedRepos, satelliteTable, statusTally } from "./fleet-page.js";
import { code, details, didNotFit, diffBlock, fit, paragraphs, prose, type Section } from "./markdown.js";
import { count, NAMED, nameSome, satelliteCount } from "./text.js";

interface FileDiff {
  path: string;
  diff: string;
}

/** Repos that get the same edits. */
interface DiffGroup {
  rows: SatelliteReport[];
  fileDiffs: FileDiff[];
}

const DIFFS_SHOWN = 12;

/**
 * Groups by edit, so that each is shown once with every repo that gets it. Context lines are ignored.
 *
 * If api, web and cli get the same edit to ci.yml, and api and web also get the same edits to Makefile and README.md,
 * there are two groups: [ci.yml] in api, web and cli, and [Makefile, README.md] in api and web.
 */
export function groupByDiff(
  rows: readonly SatelliteReport[],
  diffsOf: (row: SatelliteReport) => FileDiff[],
): DiffGroup[] {
  const byEdit = new Map<string, DiffGroup>();
  for (const row of rows) {
    for (const fileDiff of diffsOf(row)) {
      const edit = [fileDiff.path, ...(fileDiff.diff.match(/^[-+].*/gm) ?? [])].join("\n");
      remember(byEdit, edit, () => ({ rows: [], fileDiffs: [fileDiff] })).rows.push(row);
    }
  }
  const byRepos = new Map<string, DiffGroup>();
  for (const { rows: same, fileDiffs } of byEdit.values()) {
    const repos = same.map(({ stack, id }) => `${stack}/${id}`).join("\n");
    remember(byRepos, repos, () => ({ rows: same, fileDiffs: [] })).fileDiffs.push(...fileDiffs);
  }
  return [...byRepos.values()].sort((a, b) => b.rows.length - a.rows.length);
}

/** The conflicts that the change brings to several repos, and each row's other diffs. */
export function splitShared(reached: readonly SatelliteReport[]) {
  const touched = reached.map((row) => {
    const paths = new Set(row.reach?.problem ? row.reach.diffs.map(({ path }) => path) : []);
    return { at: row.at, row, files: row.files.filter(({ path, rej = path }) => paths.has(rej)) };
  });
  const shared = sharedConflicts(touched);
  const shown = new Map<SatelliteReport, Set<string>>();
  for (const { path, rows } of shared) {
    for (const { row, files } of rows) {
      const file = files.find((each) => (each.sides?.movedFrom ?? each.path) === path);
      if (file) remember(shown, row, () => new Set()).add(file.rej ?? file.path);
    }
  }
  const fileEdits = (row: SatelliteReport): FileDiff[] =>
    row.reach?.diffs.filter(({ path }) => !shown.get(row)?.has(path)) ?? [];
  return { shared, fileEdits };
}

export const configEdits = ({ reach }: SatelliteReport): FileDiff[] =>
  reach?.config ? [{ path: "effective config", diff: reach.config }] : [];

function groupBlock({ rows, fileDiffs }: DiffGroup, namesFiles: boolean): string {
  const repos = rows.map(({ at }) => code(at));
  const files = fileDiffs.map(({ path }) => code(path));
  const diffs = fileDiffs
    .slice(0, DIFFS_SHOWN)
    .flatMap(({ path, diff }) => [fileDiffs.length > 1 && code(path), diff ? diffBlock(diff) : "No text differs."]);
  const body = paragraphs(
    ...diffs,
    fileDiffs.length > DIFFS_SHOWN && `Also: ${files.slice(DIFFS_SHOWN).join(" ")}`,
    repos.length > NAMED + 1 && `All ${repos.length}: ${repos.join(" ")}`,
  );
  const lines = fileDiffs.flatMap(({ diff }) => diff.match(/^[-+]/gm) ?? []);
  const size = `+${lines.filter((sign) => sign === "+").length} −${lines.filter((sign) => sign === "-").length}`;
  const where = rows.length === 1 ? nameSome(repos) : `**${rows.length} repos**: ${nameSome(repos)}`;
  const kind = fileDiffs.some(({ diff }) => /^\+<{7} /m.test(diff)) ? "Conflict" : "Diff";
  return `${namesFiles ? `${nameSome(files)} in` : "In"} ${where}\n\n${details(`${kind} (${size})`, body.trimEnd())}`;
}

function groupSection(head: string, groups: DiffGroup[], namesFiles: boolean): Section {
  return { head, blocks: groups.map((group) => groupBlock(group, namesFiles)), omitted: didNotFit("diff") };
}

/** Lists each distinct `reason` once, such as a command that would run. */
function notesOn(rows: readonly SatelliteReport[]): Section {
  const blocks = [...new Set(rows.flatMap(({ reason }) => reason ?? []))].map((reason) => {
    const repos = rows.filter((row) => row.reason === reason).map(({ at }) => at);
    return `- In ${code(nameSome(repos))}: ${prose(reason)}`;
  });
  return { head: "#### Notes\n", blocks, separator: "\n", omitted: didNotFit("note") };
}

/** How many satellites fail at the base too, as all do in a job with no token. The change may still affect them. */
const unpreviewed = (report: FleetReport) => alreadyPending(report).filter(({ status }) => status === "failed").length;

/** "41 of 300 satellites change, 2 conflict". */
export function reachHeadline(report: FleetReport): string {
  const reached = report.satellites.filter(({ reach }) => reach);
  const troubled = (status: string) => reached.filter((row) => row.reach?.problem && row.status === status).length;
  const changing = reached.length - troubled("failed");
  return [
    `${changing} of ${satelliteCount(report)} ${changing === 1 ? "changes" : "change"}`,
    troubled("conflict") > 0 && `${troubled("conflict")} conflict`,
    troubled("failed") > 0 && count(troubled("failed"), "fails", "fail"),
    unpreviewed(report) > 0 && `${unpreviewed(report)} not previewed`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Satellites that are behind or failing with or without the change. */
export function alreadyPending({ satellites }: FleetReport): SatelliteReport[] {
  return satellites.filter((row) => !row.reach && (isBehind(row) || row.status === "failed"));
}

/** The comment on a policy pull request: what this change affects, then what was already pending. */
export function previewPage(report: FleetReport, limit: number): string {
  const reached = report.satellites.filter(({ reach }) => reach);
  const pending = alreadyPending(report);
  const hidden = reached.filter((row) => row.hidden);
  const held = reached.filter(({ status }) => status === "skipped" || status === "declined");
  const quiet = reached.filter(({ reach, status }) => !reach?.files && status !== "failed").length;
  const requests = reached.filter((row) => row.reach?.files && isBehind(row) && row.status !== "skipped").length;
  const troubled = reached.filter(({ reach }) => reach?.problem);
  const unknown = unpreviewed(report);
  const { shared, fileEdits } = splitShared(reached);

  return fit(
    limit,
    `### ${reachHeadline(report)}`,
    [
      reached.length === 0 && unknown === 0 && "Merging this changes no satellite's files or config.",
      requests > 0 && `Merging this opens or updates ${count(requests, "pull request")}.`,
      quiet > 0 && `In ${count(quiet, "repo")} only the config changes, at once and with no pull request.`,
      unknown > 0 && `${count(unknown, "repo")} could not be previewed, for the reasons below.`,
    ]
      .filter(Boolean)
      .join(" "),
    satelliteTable(troubled, "#### Needs a person"),
    {
      head: "#### Conflicts that repos share",
      blocks: shared.map(sharedConflictBlock),
      omitted: didNotFit("conflict"),
    },
    groupSection("#### File changes", groupByDiff(reached, fileEdits), true),
    groupSection("#### Effective config changes", groupByDiff(reached, configEdits), false),
    foldedRepos(`${count(hidden.length, "private repo")}, whose content is not shown here`, hidden),
    notesOn(reached.filter((row) => !held.includes(row) && !troubled.includes(row))),
    satelliteTable(held, "#### Not offered"),
    pending.length > 0 && `#### Apart from this change\n\nAlready so before it: ${statusTally(pending)}.`,
    satelliteTable(pending.filter(({ status }) => status === "failed" || status === "conflict")),
    foldedRepos(
      "Repos with a change pending",
      pending.filter(({ status }) => status !== "failed" && status !== "conflict"),
    ),
  );
}
