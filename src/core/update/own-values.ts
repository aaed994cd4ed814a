import { orNothing } from "../errors.js";
import { formatOf } from "../merge/document/format.js";
import { mergeFile } from "../merge/merge-file.js";
import { sameIgnoringLineEnds } from "../merge/text/compare.js";
import { type Ownership, withKeys } from "./ownership.js";

/*
 * A three-way merge forgets the repo's edits that a change of the template covers:
 *
 *   template before   { node: 20 }
 *   repo              { node: 22, lint: true, own: 1 }
 *   template after    { node: 24, lint: true }
 *
 * Afterwards `node` and `lint` look like the template's, and its revert would give the repo 20 and take `lint` away.
 * So the state keeps the earlier template with just those edits made, `{ node: 22, lint: true }`. When a later template
 * no longer covers one of them, it is merged in as if the template had it. All of this is done with merges, so it is as
 * fine as the file's format: by key, by list item or by line.
 */

/** Three-way merge in which `winner` gets every conflict. The layout is that of `other`. */
function overrule(path: string, base: Buffer, other: Buffer, winner: Buffer): Buffer {
  const merged = mergeFile({ path, base, repo: other, template: winner, prefer: "template" });
  return merged.kind === "clean" ? merged.bytes : winner;
}

/** What stands for a file that the template does not have. */
export function emptyFile(path: string): Buffer {
  return Buffer.from(/json|yaml/.test(formatOf(path) ?? "") ? "{}\n" : "");
}

/** `repo` with all that `template` enforces. */
export function withEnforced(path: string, repo: Buffer, template: Buffer, { enforced, keys }: Ownership): Buffer {
  if (enforced) return sameIgnoringLineEnds(repo, template) ? repo : template;
  return orNothing(() => withKeys(path, repo, template, keys)) ?? repo;
}

/** `before`, with those of the repo's edits to it that `after` repeats, changes or enforces. */
export function coveredEdits(path: string, before: Buffer, repo: Buffer, after: Buffer, ownership: Ownership): Buffer {
  const reverted = overrule(path, after, withEnforced(path, repo, after, ownership), before);
  return overrule(path, reverted, before, repo);
}

/** `template`, with the edits that were covered and are not any more. */
export function withUncovered(path: string, template: Buffer, covered: Buffer, stillCovered: Buffer): Buffer {
  return overrule(path, stillCovered, template, covered);
}
