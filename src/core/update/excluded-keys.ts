import { orNothing } from "../errors.js";
import { hasKeys } from "../merge/formats/names.js";
import { takeKeysInBytes } from "../merge/layering/take-keys.js";
import { type Entry, entryOf, isRegularFile } from "../tree.js";

/**
 * A version of the template's file as it would be if it agreed with the repo on the excluded keys, so that an update
 * brings nothing for them. Nothing if a side does not parse.
 */
export function withRepoKeys(path: string, entry: Entry, ours: Entry | undefined, keys: readonly string[]) {
  if (keys.length === 0 || !hasKeys(path) || !isRegularFile(entry) || (ours && !isRegularFile(ours))) return entry;
  const from = ours?.bytes ?? Buffer.alloc(0);
  const bytes = orNothing(() => takeKeysInBytes(path, entry.bytes, from, keys, undefined, true));
  return bytes === entry.bytes ? entry : bytes && entryOf(bytes, entry.mode);
}
