import { attempt, ReconcileError } from "../errors.js";
import type { Document, Syntax } from "./document/model.js";
import { printDocument } from "./document/print.js";
import { readDocument, syntaxOf } from "./document/read.js";
import { sameValue } from "./document/value.js";
import type { Format } from "./format.js";
import {
  conflictsBetween,
  contrastLines,
  isClean,
  mapSides,
  mergeLines,
  type Region,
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
  const byLines = adoption ? contrastLines(texts.repo, texts.template) : mergeLines(texts);
  const cleanLines = isClean(byLines) ? settled(byLines, "repo") : undefined;
  const distrusted = () => (cleanLines === undefined ? byLines : contrastLines(texts.repo, texts.template));

  const { base, repo, template } = mapSides(texts, (text) => tryRead(text, syntax));
  if (!repo || !template) return byLines;
  if (!base) {
    const result = cleanLines === undefined ? undefined : tryRead(cleanLines, syntax);
    return result && !result.repeated ? byLines : distrusted();
  }

  let conflicts = 0;
  const mergeFor = (side: Side) =>
    mergeDocuments({ base, repo, template }, () => {
      conflicts++;
      return side;
    });
  const means = (text: string, ...documents: Document[]) => {
    const read = tryRead(text, syntax);
    return read !== undefined && documents.every(({ stream }) => sameValue(read.stream, stream));
  };

  const ours = mergeFor("repo");
  const theirs = conflicts > 0 ? mergeFor("template") : ours;
  if (cleanLines !== undefined && means(cleanLines, ours, theirs)) return byLines;
  const text = printDocument(ours);
  if (!means(text, ours)) return distrusted();
  if (theirs === ours) return [text];
  const other = printDocument(theirs);
  if (!means(other, theirs)) return distrusted();
  return conflictsBetween({ base: printDocument(mergeFor("base")), repo: text, template: other });
}
