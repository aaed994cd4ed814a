import { formatOf } from "./document/format.js";
import { lineSetOf, mergeLineSet } from "./formats/line-set.js";
import { isOpaque } from "./text/compare.js";
import { encodingOf } from "./text/encoding.js";
import { normalize, restoreStyle } from "./text/line-endings.js";
import {
  changed,
  conflictsBetween,
  differencesAsConflicts,
  isClean,
  mapSides,
  mergeLines,
  type Region,
  SIDES,
  type Sides,
  takeSide,
} from "./text/lines.js";
import { drawMarkers } from "./text/markers.js";
import { mergeStructured } from "./three-way/merge-structured.js";

export interface FileMergeInput {
  path: string;
  /** Absent in an adoption, or when the baseline is lost. */
  base: Buffer | undefined;
  /** With no `base`: the sides were written apart, so they may be joined. Otherwise the base is lost, and they conflict. */
  adoption?: boolean;
  /** Settles each conflict for this side, so that the result is always clean. */
  prefer?: "repo" | "template";
  repo: Buffer;
  template: Buffer;
  /** The layer to name in conflict markers. */
  layer: string;
}

export type FileMerge =
  | { kind: "clean"; bytes: Buffer }
  /** `bytes` holds markers around each disagreement, and everything else merged. */
  | { kind: "conflict"; bytes: Buffer }
  | { kind: "binary" };

/** Three-way merge of one file's content. May throw a `Need`. */
export function mergeFile(input: FileMergeInput): FileMerge {
  const { base, repo, template, prefer } = input;
  if (repo.equals(template) || base?.equals(template)) return { kind: "clean", bytes: repo };
  if (base?.equals(repo)) return { kind: "clean", bytes: template };
  const contents = { base: base ?? Buffer.alloc(0), repo, template };
  if (Object.values(contents).some(isOpaque))
    return prefer ? { kind: "clean", bytes: input[prefer] } : { kind: "binary" };

  const encoding = encodingOf(Object.values(contents));
  const sides = mapSides(contents, (bytes) => normalize(bytes.toString(encoding)));
  const regions = mergeText(
    mapSides(sides, ({ text }) => text),
    input,
  );

  const clean = prefer !== undefined || isClean(regions);
  const text = clean
    ? takeSide(regions, prefer ?? "repo")
    : drawMarkers(regions, Buffer.from(input.layer).toString(encoding));
  const old = base && sides.base;
  const takesLineEnds = old?.lineEnds === sides.repo.lineEnds && old.lineEnds !== sides.template.lineEnds;
  const style = {
    ...(takesLineEnds ? sides.template : sides.repo),
    bom: changed(old?.bom, sides.repo.bom, sides.template.bom),
    finalNewline:
      changed(old?.finalNewline, sides.repo.finalNewline, sides.template.finalNewline) ||
      (!clean && regions.at(-1) === ""),
  };
  return { kind: clean ? "clean" : "conflict", bytes: Buffer.from(restoreStyle(text, style), encoding) };
}

function mergeText(texts: Sides<string>, { path, base, adoption = false }: FileMergeInput): Region[] {
  if (texts.repo === texts.template || (base && texts.base === texts.template)) return [texts.repo];
  if (base && texts.base === texts.repo) return [texts.template];
  if (!base && !adoption) return differencesAsConflicts(texts.repo, texts.template);

  const format = formatOf(path);
  if (format) return mergeStructured(texts, format, !base);
  const kind = lineSetOf(path);
  if (!kind) return base ? mergeLines(texts) : differencesAsConflicts(texts.repo, texts.template);
  return conflictsBetween(mapSides(SIDES, (side) => mergeLineSet(texts, kind, () => side)));
}
