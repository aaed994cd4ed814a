import { orNothing } from "../errors.js";
import { memoize } from "../memo.js";
import { type Format, formatOf } from "../merge/document/format.js";
import { keyValues } from "../merge/layering/take-keys.js";
import { type Entry, entryOf } from "../tree.js";
import { withKeys } from "../update/files/ownership.js";

export const mergeSourceOf = (file: string, entry: Entry) => ({ file, text: entry.bytes.toString() });

const parseKeys = memoize((entry: Entry, format: Format) =>
  orNothing(() => keyValues(mergeSourceOf("", entry), format)),
);

/** The value of each key of a structured file, by JSON pointer. */
export function keysOf(path: string, entry: Entry): Map<string, string> | undefined {
  const format = formatOf(path);
  return format && parseKeys(entry, format);
}

/** The keys that differ. One that is gone is named by the top of what went with it. */
export function changedKeys(path: string, before: Entry, after: Entry): string[] | undefined {
  const [old, fresh] = [keysOf(path, before), keysOf(path, after)];
  if (!old || !fresh) return undefined;
  const ancestors = (pointer: string) => pointer.split("/").map((_, i, steps) => steps.slice(0, i + 1).join("/"));
  const present = new Set([...fresh.keys()].flatMap(ancestors));
  const gone = [...old.keys()].flatMap((pointer) => ancestors(pointer).find((each) => !present.has(each)) ?? []);
  return [...new Set([...gone, ...[...fresh.keys()].filter((pointer) => old.get(pointer) !== fresh.get(pointer))])];
}

/** `into` with the keys that differ between `before` and `after` as `after` has them. */
export function withChangedKeys(path: string, into: Entry, before: Entry, after: Entry): Entry | undefined {
  const changed = changedKeys(path, before, after);
  return changed && withKeysOf(path, into, after, changed);
}

/** Whether the change gives a new value to a key that `part` of the file does not state. */
export function changesBeyond(path: string, part: Entry, before: Entry, after: Entry): boolean {
  const [stated, old, fresh] = [part, before, after].map((entry) => keysOf(path, entry));
  return [...(fresh ?? [])].some(
    ([key, value]) => old?.has(key) && old.get(key) !== value && stated?.has(key) === false,
  );
}

/** `into` with the value that `from` has at each pointer. `undefined` if either does not parse. */
export function withKeysOf(path: string, into: Entry, from: Entry, pointers: readonly string[], mode = into.mode) {
  const bytes = pointers.includes("") ? from.bytes : orNothing(() => withKeys(path, into.bytes, from.bytes, pointers));
  return bytes && entryOf(bytes, mode);
}
