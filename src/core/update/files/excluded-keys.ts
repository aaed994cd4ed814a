import { orNothing } from "../../errors.js";
import { hasKeys } from "../../merge/formats/names.js";
import { takeKeysInBytes } from "../../merge/layering/take-keys.js";
import { type Entry, entryOf, isRegularFile } from "../../tree.js";
import { withKeys } from "./ownership.js";

/**
 * The template's file with the repo's values at the excluded keys, so that an update changes none of them. A key with a
 * leading `!` stays the template's. `undefined` if a side does not parse.
 */
export function withRepoKeys(path: string, entry: Entry, ours: Entry | undefined, keys: readonly string[]) {
  if (keys.length === 0 || !hasKeys(path) || !isRegularFile(entry) || (ours && !isRegularFile(ours))) return entry;
  const from = ours?.bytes ?? Buffer.alloc(0);
  const excluded = keys.filter((key) => !key.startsWith("!"));
  const kept = keys.filter((key) => key.startsWith("!")).map((key) => key.slice(1));
  const bytes = orNothing(() =>
    withKeys(path, takeKeysInBytes(path, entry.bytes, from, excluded, true), entry.bytes, kept),
  );
  return bytes === entry.bytes ? entry : bytes && entryOf(bytes, entry.mode);
}
