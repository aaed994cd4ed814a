import { isUtf8 } from "node:buffer";
import { isOpaque } from "../merge/text/compare.js";
import { unifiedDiff } from "../merge/text/unified.js";
import { quotePath } from "../paths.js";
import { type Entry, MODE, sameEntry } from "../tree.js";

const NO_OBJECT = "0".repeat(40);

/** One file's change in git's own format, so that `git apply` takes it. `from` is its earlier path. */
export function filePatch(path: string, before: Entry | undefined, after: Entry | undefined, from = path): string {
  if (from === path && sameEntry(before, after)) return "";
  if (before && after && (before.mode === MODE.symlink) !== (after.mode === MODE.symlink)) {
    return filePatch(from, before, undefined) + filePatch(path, undefined, after);
  }
  const [a, b] = [quotePath(`a/${from}`), quotePath(`b/${path}`)];
  const header = [`diff --git ${a} ${b}`];
  if (!before) header.push(`new file mode ${after?.mode}`);
  else if (!after) header.push(`deleted file mode ${before.mode}`);
  else if (before.mode !== after.mode) header.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
  if (from !== path) header.push(`rename from ${quotePath(from)}`, `rename to ${quotePath(path)}`);
  if (before?.id === after?.id) return `${header.join("\n")}\n`;

  const mode = before?.mode === after?.mode ? ` ${before?.mode}` : "";
  header.push(`index ${before?.id ?? NO_OBJECT}..${after?.id ?? NO_OBJECT}${mode}`);
  const [oldName, newName] = [before ? a : "/dev/null", after ? b : "/dev/null"];
  const [old, fresh] = [before?.bytes ?? Buffer.alloc(0), after?.bytes ?? Buffer.alloc(0)];
  if ([old, fresh].some((bytes) => isOpaque(bytes) || !isUtf8(bytes))) {
    return `${header.join("\n")}\nBinary files ${oldName} and ${newName} differ\n`;
  }
  const hunks = unifiedDiff(old.toString(), fresh.toString());
  // A tab ends a name that has spaces.
  const ended = (name: string) => (name.includes(" ") ? `${name}\t` : name);
  if (hunks) header.push(`--- ${ended(oldName)}`, `+++ ${ended(newName)}`);
  return `${header.join("\n")}\n${hunks}`;
}
