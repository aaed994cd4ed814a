import { attempt, ReconcileError } from "../errors.js";
import type { Document, Syntax } from "./document/model.js";
import { printDocument } from "./document/print.js";
import { isWellFormed, readDocument, syntaxOf } from "./document/read.js";
import { sameValue } from "./document/value.js";
import { fold } from "./fold.js";
import type { Format } from "./format.js";
import {
  compareLines,
  conflictsBetween,
  contrastLines,
  isClean,
  mapSides,
  type Region,
  resolveLines,
  SIDES,
  type Side,
  type Sides,
  settled,
} from "./lines.js";
import { mergeDocuments } from "./structure.js";

function tryRead(text: string, syntax: Syntax): Document | undefined {
  const document = attempt(() => readDocument(text, "", syntax));
  return document instanceof ReconcileError ? undefined : document;
}

/** Merges a JSON, YAML or TOML file. No result is clean unless it parses, and to the value that the structure gives. */
export function mergeStructured(texts: Sides<string>, format: Format, adoption: boolean): Region[] {
  const syntax = syntaxOf(format, Object.values(texts));
  const compared = compareLines(texts);
  const folded = mergeFolded(compared, syntax);
  if (folded) return folded;

  const byLines = adoption ? contrastLines(texts.repo, texts.template) : resolveLines(compared);
  const { base, repo, template } = mapSides(texts, (text) => tryRead(text, syntax));
  if (!repo || !template) return byLines;
  // Aliases that expand without bound are an error in a layer, but a repo's file still merges by its lines.
  const merged = base && attempt(() => mergeParsed({ base, repo, template }, byLines));
  if (Array.isArray(merged)) return merged;
  if (!isClean(byLines)) return byLines;
  // A base that does not parse leaves only one check: that two sound files do not make a broken one.
  const result = base ? undefined : tryRead(settled(byLines, "repo"), syntax);
  return result && !result.repeated ? byLines : contrastLines(texts.repo, texts.template);
}

function mergeFolded(compared: Region[], syntax: Syntax): Region[] | undefined {
  const folded = fold(compared, syntax);
  if (!folded) return undefined;
  const { base, repo, template } = mapSides(SIDES, (side) => tryRead(settled(folded.regions, side), syntax));
  const merged = base && repo && template && mergeParsed({ base, repo, template }, resolveLines(folded.regions));
  const whole = merged && folded.unfold(merged);
  return whole && isWellFormed(settled(whole, "repo"), syntax) ? whole : undefined;
}

/** The merge by lines if the structure bears it out, else that by structure. Nothing if neither can be trusted. */
function mergeParsed(documents: Sides<Document>, byLines: Region[]): Region[] | undefined {
  let conflicts = 0;
  const mergeFor = (side: Side) =>
    mergeDocuments(documents, () => {
      conflicts++;
      return side;
    });
  const means = (text: string, ...meant: Document[]) => {
    const read = tryRead(text, documents.repo.syntax);
    return read !== undefined && meant.every(({ stream }) => sameValue(read.stream, stream));
  };

  const ours = mergeFor("repo");
  const outcomes = conflicts > 0 ? [ours, mergeFor("template")] : [ours];
  if (isClean(byLines) && means(settled(byLines, "repo"), ...outcomes)) return byLines;
  const texts = outcomes.map(printDocument);
  if (!outcomes.every((outcome, index) => means(texts[index] as string, outcome))) return undefined;
  const [repo, template] = texts as [string, string?];
  return template === undefined ? [repo] : conflictsBetween({ base: printDocument(mergeFor("base")), repo, template });
}
