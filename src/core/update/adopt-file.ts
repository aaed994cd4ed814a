import { orNothing } from "../errors.js";
import { formatOf } from "../merge/document/format.js";
import { hasKeys } from "../merge/formats/names.js";
import { deepMerge } from "../merge/layering/deep-merge.js";
import { keyValues, takeKeys } from "../merge/layering/take-keys.js";
import { mergeFile } from "../merge/merge-file.js";
import { isOpaque } from "../merge/text/compare.js";
import { encodingOf } from "../merge/text/encoding.js";
import { versionsBehind } from "../merge/versions/behind.js";
import { type Entry, entryAt, entryOf, isRegularFile, MODE, textOf, withMode } from "../tree.js";
import { sameContent, withLineEndsOf } from "./files/checkout.js";
import type { TrackedFile, UpdateSides } from "./files/tracked-files.js";

/** The result of `adopt: take` for a file that the repo had before the template supplied it. */
export function takeTemplate(path: string, ours: Entry, theirs: Entry): Entry {
  if ([ours, theirs].some(({ mode }) => mode === MODE.symlink)) return theirs;
  // With no base to tell who changed the executable bit, either side may give it.
  const mode = ours.mode === MODE.file ? theirs.mode : ours.mode;
  if (sameContent(ours, theirs)) return withMode(ours, mode);
  const byKey = orNothing(() => withTemplateValues(path, ours.bytes, theirs.bytes));
  return byKey ? entryOf(byKey, mode) : withMode(withLineEndsOf(ours, theirs), mode);
}

/** The repo's text with the template's value for each of its keys, a list being one value. */
function withTemplateValues(file: string, ours: Buffer, theirs: Buffer): Buffer | undefined {
  const format = formatOf(file);
  if (isOpaque(ours) || isOpaque(theirs)) return undefined;
  const encoding = encodingOf([ours, theirs]);
  if (!format) {
    if (!hasKeys(file)) return undefined;
    // A file that does not parse has no keys to keep.
    for (const bytes of [ours, theirs]) keyValues({ file, text: bytes.toString(encoding) });
    const versions = { path: file, base: undefined, repo: ours, template: theirs };
    const merged = mergeFile({ ...versions, adoption: true, prefer: "template" });
    return merged.kind === "clean" ? merged.bytes : undefined;
  }
  const template = { file, text: theirs.toString(encoding) };
  const merged = { file, text: deepMerge({ file, text: ours.toString(encoding) }, template, { format }) };
  // Between layers, a YAML key with nothing after it changes nothing. Here it is a value, as in `pull_request:`.
  const present = [...keyValues(merged, format).keys()];
  const nulls = [...keyValues(template, format)]
    .filter(([pointer, value]) => value === "null" && present.some((each) => `${each}/`.startsWith(`${pointer}/`)))
    .map(([pointer]) => pointer);
  return Buffer.from(takeKeys(merged, template, nulls, format), encoding);
}

/**
 * The versions that were older than the template's when `adopt: keep` kept a file. A later bump of one is no conflict.
 */
export function behindSinceAdoption(
  input: UpdateSides & { adopt?: string },
  tracked: TrackedFile,
): string[] | undefined {
  const { path, basePath, at, base, template } = tracked;
  if (!template || template.holdsSecret) return undefined;
  if (base) return input.state?.undo.get(basePath)?.behind;
  const ours = input.adopt === "keep" && !tracked.ownership.once ? entryAt(input.repo, at) : undefined;
  if (!isRegularFile(ours) || ours.id === template.entry.id || isOpaque(ours.bytes)) return undefined;
  const behind = versionsBehind(path, textOf(ours), textOf(template.entry));
  return behind.length > 0 ? behind : undefined;
}
