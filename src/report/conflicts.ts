import type { SharedConflict } from "../core/fleet/shared-conflicts.js";
import { splitLines } from "../core/merge/text/diff.js";
import { recordedAnswer, tickBoxes } from "../core/pull-request/ticks.js";
import { shorten } from "../core/text.js";
import type { ConflictHunk, ConflictSides, FileChange } from "../core/update/report.js";
import { code, didNotFit, fence, fit, paragraphs, prose } from "./markdown.js";
import { count, nameSome } from "./text.js";

const LINES_PER_SIDE = 20;
const HUNKS_SHOWN = 10;
const WIDTH = 200;

function signed(sign: string, text: string): string[] {
  const lines = splitLines(text).map((line) => sign + shorten(line.replace(/\n$/, ""), WIDTH));
  const more = lines.length - LINES_PER_SIDE;
  return more > 1 ? [...lines.slice(0, LINES_PER_SIDE), `${sign}… ${more} more lines`] : lines;
}

function hunkLines({ line, text }: ConflictHunk): string[] {
  if (!text) return [`@@ line ${line}: not shown, as it may hold a secret @@`];
  const lacks = text.repo === "" ? ", which this repo lacks" : text.template === "" ? ", which the policy lacks" : "";
  const { before, repo, template, after } = text;
  return [
    `@@ line ${line}${lacks} @@`,
    ...signed(" ", before),
    ...signed("-", repo),
    ...signed("+", template),
    ...signed(" ", after),
  ];
}

/** Both sides, as a diff from the repo's to the policy's. Every quoted line starts with a sign or a space. */
export function sidesDiff(hunks: readonly ConflictHunk[], repo = "this repo"): string {
  const more = hunks.length > HUNKS_SHOWN ? [`@@ and ${count(hunks.length - HUNKS_SHOWN, "more place")} @@`] : [];
  return [`--- ${repo}`, "+++ the policy", ...hunks.slice(0, HUNKS_SHOWN).flatMap(hunkLines), ...more].join("\n");
}

function explain({ keys, note }: FileChange, { kind, hunks, obstacle, byHand }: ConflictSides): string | undefined {
  if (byHand) return note && prose(note);
  if (obstacle) return `The policy adds this file, but this repo's ${code(obstacle.path)} is in its way.`;
  if (kind === "repo-deleted") return "The policy changed this file, but this repo has deleted or moved it.";
  if (kind === "template-deleted") return "The policy deletes this file, but this repo has edited it.";
  if (kind === "whole" && hunks.length === 0)
    return "Each side has another version, and it is no text that could be shown or merged.";
  if (keys) return `The two differ at ${nameSome(keys.map(code))}.`;
  return note && !/^(Both sides changed it|An earlier conflict is still open)\.$/.test(note) ? prose(note) : undefined;
}

function effectsOf({ kind, obstacle }: ConflictSides) {
  if (obstacle) {
    const { deletes, path } = obstacle;
    const template = deletes.length > 0 ? `**delete** ${nameSome(deletes.map(code))}` : `rename ${code(path)}`;
    return { repo: "do not add the file", template: `${template}, and add the file` };
  }
  if (kind === "repo-deleted") return { repo: "leave it deleted", template: "add it again" };
  if (kind === "template-deleted") return { repo: "the file stays", template: "delete it" };
  return kind === "lines" ? { repo: "the `-` lines", template: "the `+` lines" } : {};
}

function question({ rej, sides }: FileChange): string {
  if (!sides || sides.byHand) {
    return rej === undefined
      ? "Choose between the conflict markers on this branch."
      : `On this branch, take what you want from ${code(rej)}, then delete it.`;
  }
  const { id, answer, isFinal } = sides;
  if (!answer || !isFinal) return tickBoxes(id, answer, effectsOf(sides));
  const side = answer === "repo" ? "this repo's" : "the policy's";
  return `Answered: ${side}. To change that, edit the file on this branch.\n\n${recordedAnswer(id, answer)}`;
}

/**
 * Each conflict with its checkboxes, in at most `limit` bytes. When space is short, diffs are dropped first, then
 * explanations, then unanswered conflicts. Answers go last, since the text is their only record.
 */
export function conflictText(files: readonly FileChange[], head: string, limit: number): string {
  const title = ({ path }: FileChange) => `#### ${code(path)}`;
  const brief = (file: FileChange) => `${title(file)}\n\n${question(file)}`;
  const size = (text: string) => Buffer.byteLength(text) + 2;
  const omitted = didNotFit("conflict", "In a clone of this branch, `stagefreight resolve` answers them.");
  let spare =
    limit -
    size(head) -
    size(omitted(files.length)) -
    size("\n") -
    files.reduce((sum, file) => sum + size(brief(file)), 0);
  const isAnswered = ({ sides }: FileChange) => Number(sides?.answer !== undefined);
  const ordered = spare < 0 ? files.toSorted((a, b) => isAnswered(b) - isAnswered(a)) : files;

  const blocks = ordered.map((file, index) => {
    const { sides, note } = file;
    const why = sides ? explain(file, sides) : note && prose(note);
    const both = sides?.hunks.length ? fence(sidesDiff(sides.hunks), "diff") : undefined;
    const candidates = [
      [why, both],
      [why, both && "The diff shows both sides."],
    ].map((parts) => parts.filter(Boolean).join("\n\n"));
    const shown = candidates.find((text) => text && size(text) <= spare / Math.min(ordered.length - index, 4));
    if (!shown) return brief(file);
    spare -= size(shown);
    return `${title(file)}\n\n${shown}\n\n${question(file)}`;
  });
  return fit(limit, { head, blocks, omitted }).trimEnd();
}

/** The line of `treelay.yml` that gives these conflicts to one side in every repo. */
export function preferLine(rules: readonly string[], side = "repo"): string {
  return `prefer: { ${side}: [${rules.map((rule) => JSON.stringify(rule)).join(", ")}] }`;
}

export function sharedConflictBlock({ path, keys, rows, example, rules }: SharedConflict<{ at: string }>): string {
  const repos = rows.map(({ at }) => code(at));
  const { sides } = example;
  const lines = `${preferLine(rules)}  # each repo keeps its own\n${preferLine(rules, "template")}  # each takes the policy's`;
  return paragraphs(
    `${code(path)}${keys.length > 0 ? ` at ${nameSome(keys.map(code))}` : ""} in **${rows.length} repos**: ${nameSome(repos)}`,
    sides && sides.kind !== "lines" && explain(example, sides),
    sides && sides.hunks.length > 0 && fence(sidesDiff(sides.hunks, `${rows[0]?.at}, for example`), "diff"),
    rules.length > 0 && `One of these lines in \`treelay.yml\` settles it for all:\n\n${fence(lines, "yaml")}`,
  ).trimEnd();
}
