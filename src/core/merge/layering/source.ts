import { attempt, ReconcileError } from "../../errors.js";
import { repairAliases } from "../document/aliases.js";
import type { Format } from "../document/format.js";
import { type Collection, collectionOf, type Document, type Item, isBlank, isJson, itemOf } from "../document/model.js";
import { printDocument } from "../document/print.js";
import { readDocument, syntaxOf } from "../document/read.js";
import { endsInBlockScalar, withItems } from "../document/separators.js";
import { sameValue } from "../document/value.js";
import { repeatedKey, unwritable } from "../text/edit-errors.js";
import { type Normalized, normalize, restoreStyle, type Source } from "../text/line-endings.js";

/** A source that has been read for editing. */
export interface OpenedSource {
  file: string;
  document: Document;
  style: Normalized;
}

/** Reads versions of one file. One that does not parse is an error with its file and line. */
export function openSources<const T extends readonly Source[]>(sources: T, format: Format) {
  const normalized = sources.map(({ text }) => normalize(text));
  const texts = normalized.map(({ text }) => text);
  const syntax = syntaxOf(format, texts);
  const open = ({ file }: Source, index: number): OpenedSource => {
    const style = normalized[index] as Normalized;
    const document = readDocument(style.text, file, syntax);
    if (document.repeated) throw repeatedKey(document.repeated.key, { file, line: document.repeated.line });
    return { file, document, style };
  };
  return sources.map(open) as { [Index in keyof T]: OpenedSource };
}

/** The documents that hold something, without the empty one that a stray `---` makes. */
export function documentsOf({ stream }: Document): Item[] {
  return stream.items.filter(({ value }) => !isBlank(value));
}

/** What a JSON pointer starts from: the file's document, or the list of them when it has several. */
export function rootOf(document: Document): Item {
  const [first, second] = documentsOf(document);
  if (second) return itemOf(undefined, "", "", document.stream);
  return first ?? itemOf(undefined, isJson(document.syntax) ? "\n" : "", "", collectionOf("map", "flow"));
}

/** The file's documents, with what `rootOf` gave replaced. */
export function withRoot(document: Document, root: Item): Collection {
  const { stream } = document;
  const [first, second] = documentsOf(document);
  if (second)
    return root.value.kind === "list" && root.value.style === "stream" ? root.value : withItems(stream, [root]);
  if (first) return withItems(stream, stream.items.with(stream.items.indexOf(first), root));
  const comments = printDocument(document).trimEnd();
  return withItems(stream, [{ ...root, before: (comments && `\n${comments}`) + root.before }], "\n");
}

/**
 * The text of an edited source. It is parsed again, and refused unless it has the intended value, or the edit
 * `isPlain`: it only moved and re-indented whole lines.
 */
export function saveSource(source: OpenedSource, edited: Collection, isPlain = false): string {
  const { file, document, style } = source;
  const stream = !isPlain && document.syntax === "yaml" ? repairAliases({ ...document, stream: edited }, file) : edited;
  const text = printDocument({ ...document, stream });
  if (!isPlain) {
    const read = attempt(() => readDocument(text, file, document.syntax));
    if (read instanceof ReconcileError || !sameValue(read.stream, stream)) throw unwritable(file, document.syntax);
  }
  const finalNewline = style.finalNewline || (endsInBlockScalar(stream) && !endsInBlockScalar(document.stream));
  return restoreStyle(text, { ...style, finalNewline });
}
