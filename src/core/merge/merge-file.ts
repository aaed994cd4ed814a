import type { FormatInput } from "./formats/format.js";
import { FORMATS } from "./formats/registry.js";
import { checkReferences } from "./references.js";
import { isOpaque } from "./text/compare.js";
import {
  type Conflict,
  isOpen,
  isSettledByRule,
  type MergedText,
  type Resolution,
  type Resolve,
  resolveRegions,
} from "./text/conflict.js";
import { encodingOf } from "./text/encoding.js";
import { ignoringFormatting } from "./text/formatting.js";
import { normalize, restoreStyle } from "./text/line-endings.js";
import { differencesAsConflicts, isClean, mapSides, mergeLines, pickChanged, takeSide } from "./text/lines.js";
import type { ConflictedText } from "./text/markers.js";
import { resolveBehind } from "./versions/behind.js";
import { movedBlocks } from "./versions/moved.js";
import { resolveVersions } from "./versions/resolve-versions.js";

type Winner = Resolution["winner"];

interface FileMergeInput {
  path: string;
  /** Absent in an adoption, or when the baseline is lost. */
  base: Buffer | undefined;
  /** With no `base`: the sides were written apart, so they may be joined. Otherwise the base is lost, and they conflict. */
  adoption?: boolean;
  /** The side that gets every conflict, or a choice for each. Changes that do not conflict merge as always. */
  prefer?: Winner | ((conflict: Conflict) => Winner | undefined);
  /** Leaves every race between two versions a conflict, for a caller that must not drop either side's change. */
  strict?: boolean;
  /** Versions that the repo had before the base came to it, and which it therefore has not lowered. */
  behind?: readonly string[];
  repo: Buffer;
  template: Buffer;
}

type FileMerge =
  /** `conflicts` has those that were resolved. */
  | { kind: "clean"; bytes: Buffer; conflicts: MergedText["conflicts"] }
  /** `drawMarkers` gives its bytes. */
  | ({ kind: "conflict"; conflicts: MergedText["conflicts"] } & ConflictedText)
  | { kind: "binary" };

/** Three-way merge of one file's content. */
export function mergeFile(input: FileMergeInput): FileMerge {
  const { path, base, repo, template, prefer } = input;
  if (repo.equals(template) || base?.equals(template)) return { kind: "clean", bytes: repo, conflicts: [] };
  if (base?.equals(repo)) return { kind: "clean", bytes: template, conflicts: [] };
  const isBaseLost = !base && !input.adoption;
  const byPreference: Resolve = (conflict) => {
    const winner = typeof prefer === "function" ? prefer(conflict) : prefer;
    return winner && { winner, reason: "preferred" };
  };
  const contents = { base: base ?? Buffer.alloc(0), repo, template };
  if (Object.values(contents).some(isOpaque)) {
    const whole = { pointer: "", base: "", repo: "", template: "" };
    const resolution = byPreference(whole);
    if (!resolution) return { kind: "binary" };
    return { kind: "clean", bytes: input[resolution.winner], conflicts: [{ ...whole, resolution }] };
  }

  const encoding = encodingOf(Object.values(contents));
  const sides = mapSides(contents, (bytes) => normalize(bytes.toString(encoding)));
  const texts = mapSides(sides, ({ text }) => text);
  const isMoved = movedBlocks(texts);
  const byVersions: Resolve = (conflict) => {
    const resolution = resolveVersions(path, conflict, !base) ?? resolveBehind(path, conflict, input.behind ?? []);
    return resolution?.reason === "removed" && isMoved(conflict) ? undefined : resolution;
  };
  const resolve: Resolve =
    input.strict || isBaseLost ? byPreference : (conflict) => byPreference(conflict) ?? byVersions(conflict);
  const merged = mergeText({ path, texts, adoption: !base, resolve }, isBaseLost);
  const { regions, conflicts } =
    base && merged.conflicts.every(isSettledByRule) ? checkReferences(path, texts, merged, byPreference) : merged;

  const old = base && sides.base;
  const takesLineEnds = old?.lineEnds === sides.repo.lineEnds && old.lineEnds !== sides.template.lineEnds;
  const style = {
    ...(takesLineEnds ? sides.template : sides.repo),
    bom: pickChanged(old?.bom, sides.repo.bom, sides.template.bom),
    finalNewline: pickChanged(old?.finalNewline, sides.repo.finalNewline, sides.template.finalNewline),
  };
  if (!isClean(regions)) return { kind: "conflict", regions, conflicts, style, encoding };
  const bytes = Buffer.from(restoreStyle(takeSide(regions, "repo"), style), encoding);
  return { kind: "clean", bytes, conflicts: conflicts.filter((each) => !isOpen(each)) };
}

function mergeText(input: FormatInput, isBaseLost: boolean): MergedText {
  const { path, texts, adoption, resolve } = input;
  const { base, repo, template } = texts;
  if (repo === template || (!adoption && base === template)) return { regions: [repo], conflicts: [] };
  if (!adoption && base === repo) return { regions: [template], conflicts: [] };
  for (const format of isBaseLost ? [] : FORMATS) {
    const merged = format(input);
    if (merged) return merged;
  }
  const regions = adoption ? differencesAsConflicts(repo, template) : ignoringFormatting(path, mergeLines(texts));
  return resolveRegions(regions, resolve);
}
