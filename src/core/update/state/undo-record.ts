import * as v from "valibot";
import { isInState, isPlainPath } from "../../paths.js";

const id = v.pipe(v.string(), v.regex(/^[\da-f]{40}$/));
const modeAndId = v.pipe(v.string(), v.regex(/^(100644|100755|120000) [\da-f]{40}$/));

/**
 * Edits of the repo's that a change of the template covered. `template` is the content before that change, and `repo`
 * the same with those edits. With no `template`, the repo had the file first. With no `repo`, its content is not kept.
 * With `unsure`, the template's content after that change, no merge can undo the change in this repo.
 */
const coveredSchema = v.object({ template: v.optional(id), repo: v.optional(id), unsure: v.optional(id) });

const undoSchema = v.object({
  /** Oldest first. */
  covered: v.optional(v.array(coveredSchema), []),
  /** The last change, where no merge gives the same bytes back. */
  last: v.optional(
    v.object({
      /** The template's file before it, and what was enforced then. */
      template: v.optional(v.string()),
      enforced: v.optional(v.array(v.string())),
      /** The repo's file. */
      before: v.optional(modeAndId),
      after: v.optional(modeAndId),
    }),
  ),
  /** The pointers that were enforced when the file last changed. The empty one is the whole file. */
  enforced: v.optional(v.array(v.string()), []),
  /** Where the repo kept a file that the template has dropped. */
  movedTo: v.optional(
    v.pipe(
      v.string(),
      v.check((path) => isPlainPath(path) && !isInState(path)),
    ),
  ),
  /** The repo's versions that were older than the template's when `adopt: keep` kept the file. */
  behind: v.optional(v.array(v.string())),
  /** The pointers of the maps in which the repo had keys of its own when the template adopted the file. */
  ownMaps: v.optional(v.array(v.string())),
});

export type Covered = v.InferOutput<typeof coveredSchema>;
/** What the revert of a change to one file needs to know. */
export type Undo = v.InferOutput<typeof undoSchema>;

export const NO_UNDO: Undo = { covered: [], enforced: [] };

export const hasHistory = ({ covered, last }: Undo) => covered.length > 0 || last !== undefined;

export function parseUndo(value: unknown): Undo | undefined {
  const parsed = v.safeParse(undoSchema, value);
  return parsed.success ? parsed.output : undefined;
}

/** The record as the index stores it, without empty fields. */
export function printableUndo(undo: Undo | undefined) {
  if (!undo || (!hasHistory(undo) && undo.enforced.length === 0 && !undo.behind && !undo.ownMaps && !undo.movedTo))
    return undefined;
  const { covered, last, enforced, movedTo, behind, ownMaps } = undo;
  return {
    covered: covered.length > 0 ? covered.map(({ template, repo, unsure }) => ({ template, repo, unsure })) : undefined,
    last: last && { template: last.template, enforced: last.enforced, before: last.before, after: last.after },
    enforced: enforced.length > 0 ? enforced : undefined,
    movedTo,
    behind,
    ownMaps,
  };
}
