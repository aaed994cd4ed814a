import { type DataNode, fromPlain, mapOf } from "../data/node.js";
import { printYaml } from "../data/print-yaml.js";
import { orNothing } from "../errors.js";
import { baseHash } from "../layers/compose/strategies.js";
import { memoize } from "../memo.js";
import type { Format } from "../merge/document/format.js";
import { formatOf } from "../merge/document/format.js";
import { diffAsMergePatch } from "../merge/layering/merge-patch.js";
import { keyValues, takeKeysInBytes } from "../merge/layering/take-keys.js";
import { type Entry, entryOf, textOf } from "../tree.js";
import { portableDiff } from "./portable-diff.js";
import { type LayerEdit, type Varying, varies } from "./source.js";

/*
 * States the difference between two versions of a file as a sidecar, for a layer above the one that gives the file:
 *
 *   inherited     desired       changed keys        merge patch
 *   timeout: 10   timeout: 30   /timeout, /cache    timeout: 30
 *   cache: true                                     cache: null
 *
 * A merge patch still applies after the lower layer has changed other keys. Where none gives exactly the desired text,
 * as for a changed comment, a patch by lines is left.
 */

const sourceOf = (file: string, entry: Entry) => ({ file, text: entry.bytes.toString() });

const parseKeys = memoize((entry: Entry, format: Format) => orNothing(() => keyValues(sourceOf("", entry), format)));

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

/** Whether the change gives a new value to a key that `part` of the file does not state. */
export function changesBeyond(path: string, part: Entry, before: Entry, after: Entry): boolean {
  const [stated, old, fresh] = [part, before, after].map((entry) => keysOf(path, entry));
  return [...(fresh ?? [])].some(
    ([key, value]) => old?.has(key) && old.get(key) !== value && stated?.has(key) === false,
  );
}

/** Whether saying the change by key would restate a list of a template, and with it what one repo made of the Liquid. */
export function copiesList(path: string, lower: Entry, desired: Entry, varying: Varying): boolean {
  if (!varies(varying)) return false;
  const [old, fresh] = [keysOf(path, lower), keysOf(path, desired)];
  return [...(fresh ?? [])].some(([key, value]) => old?.get(key)?.startsWith("[") && old.get(key) !== value);
}

/** `into`, with what `from` has at each pointer. */
export function withKeysOf(path: string, into: Entry, from: Entry, pointers: readonly string[]): Entry | undefined {
  const format = formatOf(path);
  const taken = format && orNothing(() => takeKeysInBytes(path, into.bytes, from.bytes, pointers, format));
  return taken && entryOf(taken, into.mode);
}

export function sidecarOf(fields: Record<string, string | DataNode | undefined>): Entry {
  const node = (value: string | DataNode | undefined) => (typeof value === "string" ? fromPlain(value) : value);
  return entryOf(printYaml(mapOf(Object.entries(fields).map(([key, value]) => [key, node(value)]))));
}

/** A sidecar with an RFC 7386 patch, if one gives exactly `after`. */
export function mergeSidecar(path: string, before: Entry, after: Entry): Entry | undefined {
  const format = formatOf(path);
  const merge = format && diffAsMergePatch(sourceOf(path, before), sourceOf(path, after), format);
  return merge && sidecarOf({ op: "merge", merge });
}

/** A sidecar that goes by lines. It records the inherited text, unless that has one repo's values in it. */
export function patchSidecar(edit: LayerEdit, before: Entry, after: Entry, varying: Varying): Entry | undefined {
  const [old, fresh] = [textOf(before), textOf(after)];
  // The end of the file is a place that every repo has.
  if (varies(varying) && old.endsWith("\n") && fresh.startsWith(old))
    return sidecarOf({ op: "append", content: fresh.slice(old.length) });
  const patch = portableDiff(edit, old, fresh, varying);
  if (patch === undefined) return undefined;
  if (varies(varying)) return sidecarOf({ op: "patch", patch });
  const base = baseHash(before.bytes);
  return sidecarOf({ op: "patch", patch, base, baseContent: before.bytes.toString() });
}
