import { isUtf8 } from "node:buffer";
import type { DataNode } from "../../data/node.js";
import { type Position, ReconcileError } from "../../errors.js";
import { deepMergesByDefault, type Format, formatOf } from "../../merge/document/format.js";
import { overlayEntries } from "../../merge/keyed/edit-entries.js";
import { readerOf } from "../../merge/keyed/readers.js";
import { deepMerge } from "../../merge/layering/deep-merge.js";
import { applyJsonPatch } from "../../merge/layering/json-patch.js";
import { applyMergePatch } from "../../merge/layering/merge-patch.js";
import { isBinary, isOpaque } from "../../merge/text/compare.js";
import { splitMark } from "../../merge/text/encoding.js";
import { mergeLines } from "../../merge/text/lines.js";
import { gather } from "../../need.js";
import { type Entry, entryOf, latin1Entry, latin1Of, MODE, sha256, withMode } from "../../tree.js";
import type { Manifest } from "../graph/manifest.js";
import { applyBlocks, type SidecarBlock } from "./block-steps.js";
import { applyUnifiedPatch } from "./unified-patch.js";

/** What one file of a layer does to the inherited one. `at` is where its payload starts. */
export type Operation = { at: Position } & (
  | { strategy: "replace"; content: Entry; keepsMode?: boolean }
  | { strategy: "append" | "prepend"; content: Entry }
  | ({ strategy: "deep-merge"; content: Entry } & Pick<Manifest, "arrays" | "arrayKeys">)
  | { strategy: "patch"; content: Entry; base?: string; baseContent?: string }
  | { strategy: "merge"; merge?: DataNode; jsonPatch?: DataNode }
  | { strategy: "block"; blocks: readonly SidecarBlock[] }
  | { strategy: "delete" }
);

export type Strategy = Operation["strategy"];

/** The inherited file, and the name of the source that last changed it. */
export interface Inherited {
  entry: Entry;
  file: string;
}

/** The strategy for a plain file that matches no `merge` glob. */
export function defaultStrategy(path: string): "deep-merge" | "append" | "replace" {
  if (deepMergesByDefault(path)) return "deep-merge";
  return /(^|\/)\.gitignore$|\.log$/.test(path) ? "append" : "replace";
}

/** Whether the entry is a regular file that holds text. */
export function isText(entry: Entry): boolean {
  return entry.mode !== MODE.symlink && !isBinary(entry.bytes);
}

/** The file at `path` after the operation, or `undefined` if it is gone. */
export function applyOperation(operation: Operation, path: string, lower: Inherited | undefined): Entry | undefined {
  if (operation.strategy === "delete") return undefined;
  if (operation.strategy === "replace") {
    const isExecutable = operation.keepsMode && lower?.entry.mode === MODE.executable;
    return isExecutable ? withMode(operation.content, MODE.executable) : operation.content;
  }
  const refuse = (message: string, hint: string) => new ReconcileError("layer", { ...operation.at, message, hint });
  if (!lower && (operation.strategy === "patch" || (operation.strategy === "merge" && !operation.merge))) {
    const hint = 'A patch cannot create a file. To ship the patch itself, list it under "verbatim".';
    throw refuse(`There is no inherited "${path}" to patch: no lower layer gives it, or one deletes it.`, hint);
  }
  if (operation.strategy === "block") {
    if (!lower || isText(lower.entry)) return applyBlocks(operation.blocks, path, lower?.entry);
    throw refuse(`"${path}" is binary or a symlink, so it cannot hold a block.`, "Remove the sidecar.");
  }
  if (operation.strategy === "merge") return mergeSidecar(operation, path, lower);
  if (!lower) return operation.content;

  const { content } = operation;
  if (gather([lower.entry, content], isText).includes(false)) {
    const message = `Cannot ${operation.strategy} "${path}", because one side is binary or a symlink.`;
    throw refuse(message, 'Give it the strategy "replace".');
  }
  const mode = content.mode === MODE.executable ? content.mode : lower.entry.mode;
  if (operation.strategy === "deep-merge") {
    const { arrays, arrayKeys, at } = operation;
    const [below, above] = [sourceText(lower), sourceText({ entry: content, file: at.file ?? path })];
    // A `.cfg` file may be YAML, as cloud-init's is.
    const reader = path.endsWith(".cfg") && !/^(\[|[\w.-]+\s*=)/m.test(below.text) ? undefined : readerOf(path);
    if (reader) return entryOf(overlayEntries(below, above, reader), mode);
    return entryOf(deepMerge(below, above, { format: formatFor(path, below.text), arrays, arrayKeys }), mode);
  }

  if (operation.strategy === "patch" && [lower.entry.bytes, content.bytes].some(isOpaque)) {
    throw refuse(`Cannot patch "${path}", because it or the patch is too large.`, 'Give it the strategy "replace".');
  }

  const [mark, below] = splitMark(latin1Of(lower.entry));
  const [, above] = splitMark(latin1Of(content));
  const text =
    operation.strategy === "patch"
      ? patchText(operation, above, { text: below, name: lower.file, bytes: lower.entry.bytes })
      : concatenate(operation.strategy, below, above);
  return latin1Entry(mark + text, mode);
}

const lineEndOf = (text: string) => /\r?\n/.exec(text)?.[0];
const withLineEnd = (text: string, lineEnd: string | undefined) => (lineEnd ? text.replace(/\r?\n/g, lineEnd) : text);

function concatenate(strategy: "append" | "prepend", inherited: string, addition: string): string {
  const lineEnd = lineEndOf(inherited) ?? lineEndOf(addition) ?? "\n";
  const added = withLineEnd(addition, lineEnd);
  const [first, second] = strategy === "append" ? [inherited, added] : [added, inherited];
  return first === "" || second === "" || first.endsWith("\n") ? first + second : first + lineEnd + second;
}

/** The `base` of a patch that is written for these bytes. */
export function baseHash(bytes: Buffer): string {
  return `sha256:${sha256(bytes)}`;
}

/** Whether `base` is the hash of these bytes, as they are or with LF or CRLF line ends. */
export function hasHash(bytes: Buffer, base: string): boolean {
  const text = bytes.toString("latin1");
  const checkouts = [undefined, "\n", "\r\n"].map((end) => Buffer.from(withLineEnd(text, end), "latin1"));
  return checkouts.map(baseHash).includes(base.toLowerCase());
}

function patchText(
  { base, baseContent, at }: Extract<Operation, { strategy: "patch" }>,
  patch: string,
  { text, name, bytes }: { text: string; name: string; bytes: Buffer },
): string {
  if (baseContent === undefined) {
    return applyUnifiedPatch({ text, name, hasDrifted: base !== undefined && !hasHash(bytes, base) }, patch, at);
  }
  const original = withLineEnd(splitMark(Buffer.from(baseContent).toString("latin1"))[1], lineEndOf(text));
  const intended = applyUnifiedPatch({ text: original, name: "its own baseContent" }, patch, at);
  const regions = mergeLines({ base: original, repo: text, template: intended });
  const clash = regions.findIndex((region) => typeof region !== "string");
  if (clash < 0) return regions.join("");
  const line = regions.slice(0, clash).join("").split("\n").length;
  throw new ReconcileError("layer", {
    ...at,
    message: `The patch conflicts with a later change to ${name}, near line ${line} of the result.`,
    hint: "Write the patch and its baseContent again for the inherited file.",
  });
}

function mergeSidecar(operation: Extract<Operation, { strategy: "merge" }>, path: string, lower?: Inherited): Entry {
  if (lower && !isText(lower.entry)) {
    const message = `Cannot merge into "${path}", because it is binary or a symlink.`;
    throw new ReconcileError("layer", { ...operation.at, message, hint: 'Use "op: replace".' });
  }
  const source = lower ? sourceText(lower) : { text: formatOf(path)?.match(/^json5?$/) ? "{}\n" : "", file: path };
  const format = formatFor(path, source.text);
  if (operation.merge) source.text = applyMergePatch(source, operation.merge, format);
  if (operation.jsonPatch) source.text = applyJsonPatch(source, operation.jsonPatch, format);
  return entryOf(source.text, lower?.entry.mode);
}

/** A name such as `.eslintrc` implies no format, so the content decides. */
function formatFor(path: string, text: string): Format {
  return formatOf(path) ?? (/^\s*[{/]/.test(text) ? "json" : "yaml");
}

/** The text of a file that will be written out again. Its byte order mark stays. */
export function sourceText({ entry, file }: Inherited): { text: string; file: string } {
  if (isUtf8(entry.bytes)) return { text: entry.bytes.toString(), file };
  throw new ReconcileError("layer", { file, message: "The file is not UTF-8 text.", hint: "Save it as UTF-8." });
}
