import { remember } from "../memo.js";
import { similarity, withLf } from "../merge/compare.js";

/** Above git's half, because a wrong guess would merge the template into a file that is the repo's own. */
export const MIN_LIKENESS = 0.6;
/** How many of its lines a file may have lost, when it has no name in it to vouch for it. */
const MAX_LOST = 0.15;

/** Where a file says what it is: a workflow's, package's or Kubernetes object's name, or a page's title. */
const TITLES = [/^(?:name *[:=]|(?: {2}| {4}|\t)"name":) *(.+)/m, /^metadata:\n(?: .*\n)*? +name: *(.+)/m];
const HEADING = /^# +(.+)/m;

function titleOf(path: string, text: string): string | undefined {
  const found = (/\.(md|markdown)$/i.test(path) ? [HEADING] : TITLES).map((title) => title.exec(text)).find(Boolean);
  return found?.[1]?.replace(/ #.*|["',\s]/g, "");
}

function jobsOf(text: string): string[] {
  const [, indent, body] = /^jobs:.*\n(?:\s*#.*\n|\s*\n)*(?=( +))((?:[ #].*\n?|\n)*)/m.exec(text) ?? [];
  return body?.match(new RegExp(String.raw`(?<=^${indent})[\w-]+(?=:)`, "gm")) ?? [];
}

/** Without what a formatter or a new neighbour changes about them. */
const linesOf = (text: string) => text.split("\n").flatMap((line) => line.trim().replace(/,$/, "") || []);

function missingFrom(lines: readonly string[], wanted: readonly string[]): string[] {
  const stock = new Map<string, { count: number }>();
  for (const line of lines) remember(stock, line, () => ({ count: 0 })).count++;
  return wanted.filter((line) => remember(stock, line, () => ({ count: 0 })).count-- <= 0);
}

/**
 * From 0 to 1: how surely `other` is what the file at `path` became. Files of one kind share most of their lines, so
 * likeness alone shows nothing. A moved file also keeps what it is called inside, or else nearly all of its lines.
 */
export function likenessOf(path: string, base: Buffer, other: Buffer): number {
  const likeness = similarity(base, other);
  if (likeness < MIN_LIKENESS) return 0;
  const [old, fresh] = [withLf(base), withLf(other)];
  const [jobs, laterJobs] = [jobsOf(old), jobsOf(fresh)];
  const keepsJob = jobs.length === 0 || jobs.some((job) => laterJobs.includes(job));
  const [title, laterTitle] = [titleOf(path, old), titleOf(path, fresh)];
  const isRetitled = title !== laterTitle;
  if (title && !isRetitled && keepsJob) return likeness;

  const [lines, laterLines] = [linesOf(old), linesOf(fresh)];
  const lost = missingFrom(laterLines, lines);
  // Under a new name, or with none of its jobs, it is the same file only if that is all that changed.
  if (isRetitled || !keepsJob) return lost.length <= 1 && missingFrom(lines, laterLines).length <= 1 ? likeness : 0;
  return lost.length <= Math.max(1, lines.length * MAX_LOST) ? likeness : 0;
}
