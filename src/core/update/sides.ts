import { isSecretFile, mayHoldSecret } from "../looks-secret.js";
import { splitLines } from "../merge/text/diff.js";
import { mapSides } from "../merge/text/lines.js";
import { sha256 } from "../tree.js";
import type { Choices } from "./choices.js";
import type { ConflictHunk, ConflictSides } from "./report.js";

const CONTEXT = 2;

const readable = (latin1: string) => Buffer.from(latin1, "latin1").toString().replaceAll("\r\n", "\n");

/** A conflict for display. Its id covers only the conflicting parts, so an edit elsewhere in the file keeps the id. */
export function sidesOf(
  path: string,
  { kind, regions, ids, obstacle, movedFrom, holdsSecret, writes }: Choices,
): ConflictSides {
  const texts = regions.map((each) => (typeof each === "string" ? readable(each) : mapSides(each, readable)));
  const conflicts = texts.filter((each) => typeof each !== "string");
  const all = texts.map((each) => (typeof each === "string" ? each : each.repo + each.template)).join("");
  const isSecret = holdsSecret || isSecretFile(path, all);
  const linesAt = (index: number) => (typeof texts[index] === "string" ? splitLines(texts[index]) : []);

  let line = 1;
  const hunks = texts.flatMap((each, index): ConflictHunk[] => {
    const at = line;
    line += splitLines(typeof each === "string" ? each : each.repo).length;
    if (typeof each === "string") return [];
    const [before, after] = [linesAt(index - 1).slice(-CONTEXT), linesAt(index + 1).slice(0, CONTEXT)].map((lines) =>
      mayHoldSecret(lines.join("")) ? "" : lines.join(""),
    ) as [string, string];
    const isHidden = isSecret || Object.values(each).some(mayHoldSecret);
    return [isHidden ? { line: at } : { line: at, text: { before, ...each, after } }];
  });
  const id = sha256(JSON.stringify([path, kind, ids ?? conflicts])).slice(0, 16);
  return { id, kind, hunks, obstacle, movedFrom, byHand: !writes.repo || !writes.template || undefined };
}
