import {
  type AuditedPullRequest,
  type AuditedSatellite,
  type AuditReport,
  type Deviation,
  differs,
  type FileState,
} from "../../core/audit/report.js";
import { groupBy } from "../../core/collections.js";
import { count, listAmounts, satelliteCount } from "../text.js";

// Every rendering of an audit takes its counts and its words from here.

/** Most urgent first. */
export const FILE_STATES: readonly FileState[] = ["conflict", "behind", "deleted", "edited", "excluded", "same"];

/** A pull request that has been open for this many days counts as stuck. */
export const OLD_DAYS = 14;

export type Standing = "unreadable" | "differs" | "same" | "skipped";

export function standingOf({ status, files }: AuditedSatellite): Standing {
  if (status === "failed") return "unreadable";
  if (files.some(differs)) return "differs";
  return status === "skipped" && files.length === 0 ? "skipped" : "same";
}

export function countStates(files: AuditedSatellite["files"]): Record<FileState, number> {
  const amounts = { conflict: 0, behind: 0, deleted: 0, edited: 0, excluded: 0, same: 0 };
  for (const { state } of files) amounts[state]++;
  return amounts;
}

/** "1 conflict, 3 edited". */
export function stateTally(files: AuditedSatellite["files"]): string {
  const amounts = countStates(files);
  return listAmounts(FILE_STATES.map((state) => [amounts[state], state]));
}

interface OpenRequest extends AuditedPullRequest {
  at: string;
  days: number | undefined;
  isStuck: boolean;
}

export function requestsOf({ at, pull_requests }: AuditedSatellite, time: string): OpenRequest[] {
  return pull_requests.map((pull) => {
    const age = pull.opened === null ? undefined : Math.max(Date.parse(time) - Date.parse(pull.opened), 0);
    const days = age === undefined ? undefined : Math.floor(age / 86_400_000);
    return { ...pull, at, days, isStuck: pull.checks === "failing" || (days ?? 0) >= OLD_DAYS };
  });
}

/** Failing ones first, then the oldest. */
export function stuckRequests({ satellites, time }: AuditReport): OpenRequest[] {
  const fails = ({ checks }: OpenRequest) => Number(checks === "failing");
  return satellites
    .flatMap((row) => requestsOf(row, time))
    .filter(({ isStuck }) => isStuck)
    .sort((a, b) => fails(b) - fails(a) || (b.days ?? 0) - (a.days ?? 0));
}

export const checksText = ({ checks, unread }: AuditedPullRequest) =>
  unread ? "checks unknown" : checks === "none" ? "no checks" : checks;

export const ageText = ({ days }: OpenRequest) => (days === undefined ? "" : days === 0 ? "today" : count(days, "day"));

export const othersText = ({ others = 0 }: Deviation) =>
  others > 0 ? `That brings ${count(others, "other edit")} to this file along. Add --patch to choose.` : undefined;

/** Three sentences: the satellites, their files, and their pull requests. */
export function totalsOf({ satellites, shard, time }: AuditReport): [string, string, string] {
  const standings = satellites.map(standingOf);
  const having = (standing: Standing) => standings.filter((each) => each === standing).length;
  const files = satellites.flatMap((row) => row.files);
  const open = satellites.flatMap((row) => requestsOf(row, time));
  const where = (fits: (request: OpenRequest) => boolean) => open.filter(fits).length;
  const sentence = (whole: string, parts: string) => `${whole}${parts && `: ${parts}`}`;
  return [
    sentence(
      satelliteCount({ satellites, shard }),
      listAmounts([
        [having("unreadable"), "could not be read"],
        [having("differs"), having("differs") === 1 ? "differs" : "differ"],
        [having("same"), having("same") === 1 ? "matches the template" : "match the template"],
        [having("skipped"), "skipped"],
      ]),
    ),
    sentence(count(files.length, "file"), stateTally(files)),
    sentence(
      count(open.length, "open pull request"),
      listAmounts([
        [where(({ checks }) => checks === "failing"), "failing"],
        [where(({ days = 0 }) => days >= OLD_DAYS), `open for ${OLD_DAYS} days or more`],
        [where(({ unread }) => unread === true), "with unknown checks"],
      ]),
    ),
  ];
}

/** Joins the hunks that exactly the same repos have in one file or list, since one command promotes them all. */
export function joinedDeviations({ deviations }: AuditReport): Deviation[] {
  const groups = groupBy(deviations, ({ path, key, satellites }) => JSON.stringify([path, key, satellites]));
  return Array.from(groups.values(), (group) => {
    const lead = group.find(({ promote }) => promote?.endsWith("--templatize")) ?? (group[0] as Deviation);
    return { ...lead, diff: group.map(({ diff }) => diff).join(""), others: (lead.others ?? 0) - (group.length - 1) };
  });
}
