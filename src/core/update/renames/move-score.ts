import { missingFrom } from "../../collections.js";
import { similarity, withLf } from "../../merge/text/compare.js";

/** Above git's half, because a wrong guess would merge the template into a file that is the repo's own. */
export const MIN_LIKENESS = 0.6;
/** The share of its lines that a file may have lost, when nothing else shows that it is the same file. */
const MAX_LOST = 0.25;

/** Where a file says what it is: a workflow's, package's or Kubernetes object's name, or a page's title. */
const TITLES = [/^(?:name *[:=]|(?: {2}| {4}|\t)"name":) *(.+)/m, /^metadata:\n(?: .*\n)*? +name: *(.+)/m];
const HEADING = /^# +(.+)/m;

const isPage = (path: string) => /\.(md|markdown)$/i.test(path);

function titleOf(path: string, text: string): string | undefined {
  const found = (isPage(path) ? [HEADING] : TITLES).map((title) => title.exec(text)).find(Boolean);
  return found?.[1]?.replace(/ #.*|["',\s]/g, "");
}

function jobsOf(text: string): string[] {
  const [, indent, body] = /^jobs:.*\n(?:\s*#.*\n|\s*\n)*(?=( +))((?:[ #].*\n?|\n)*)/m.exec(text) ?? [];
  return body?.match(new RegExp(String.raw`(?<=^${indent})[\w-]+(?=:)`, "gm")) ?? [];
}

/** The lines without indentation and trailing commas, which a formatter or a new neighbour may change. */
const linesOf = (text: string) => text.split("\n").flatMap((line) => line.trim().replace(/,$/, "") || []);

/** An unmanaged file, with the evidence for it other than its content. */
interface Lookalike {
  bytes: Buffer;
  /** It has the missing file's name, but for the directory and the extension. */
  keepsName: boolean;
  /** It came in the commit that took the missing file away. May throw a `Need`. */
  cameInItsPlace(): boolean;
}

/**
 * From 0 to 1: how surely `other` is what the file at `path` became. Files of one kind share most of their lines, so
 * similarity alone shows nothing. A moved file also keeps its title, or else nearly all of its lines.
 *
 * Say `ci.yml` had `name: CI` and a job `test`. A workflow with both of those scores its similarity. One with `name:
 * Release` and other jobs scores 0, though it has the same set-up steps.
 */
export function moveScore(path: string, base: Buffer, other: Lookalike): number {
  const likeness = similarity(base, other.bytes);
  if (likeness < MIN_LIKENESS) return 0;
  const [old, fresh] = [withLf(base), withLf(other.bytes)];
  const [jobs, laterJobs] = [jobsOf(old), jobsOf(fresh)];
  const keepsJob = jobs.length === 0 || jobs.some((job) => laterJobs.includes(job));
  const title = titleOf(path, old);
  const keepsTitle = title === titleOf(path, fresh);
  if (title && keepsTitle && keepsJob) return likeness;
  // People reword a page's or a workflow's title. A package or an object under another name is another one.
  const mayBeSame = keepsTitle || isPage(path) || jobs.length > 0;
  if (mayBeSame && keepsJob && other.cameInItsPlace()) return likeness;

  const [lines, laterLines] = [linesOf(old), linesOf(fresh)];
  const lost = missingFrom(laterLines, lines).length;
  const isNamesake = (keepsTitle && keepsJob) || (mayBeSame && other.keepsName);
  if (isNamesake) return lost <= Math.max(2, lines.length * MAX_LOST) ? likeness : 0;
  // Under a new title, or with none of its jobs, it is the same file only if that is all that changed.
  const renamed = Number(!keepsTitle) + Number(!keepsJob);
  return lost <= renamed && missingFrom(lines, laterLines).length <= renamed ? likeness : 0;
}
