import { type DataNode, fromPlain, mapOf } from "../data/node.js";
import { printYaml } from "../data/print-yaml.js";
import { orNothing } from "../errors.js";
import type { Contribution } from "../layers/compose/compose.js";
import { readSidecar } from "../layers/compose/sidecar.js";
import { suffixOf } from "../layers/compose/steps.js";
import { applyOperation, baseHash, type Operation } from "../layers/compose/strategies.js";
import { hasLiquid } from "../layers/render/render.js";
import { once } from "../memo.js";
import { formatOf } from "../merge/document/format.js";
import { diffAsMergePatch } from "../merge/layering/merge-patch.js";
import { type Entry, entryOf, textOf, type Writes } from "../tree.js";
import { changedKeys, keysOf, mergeSourceOf, withKeysOf } from "./keys.js";
import { portableDiff } from "./portable-diff.js";
import { rebaseLines } from "./rebase-edit.js";
import { checkOverride, isUtf8Text, type LayerEdit, sidecarFile, type Varying, varies, writeSource } from "./source.js";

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

/** Whether a merge patch would restate a templated list, and so hard-code one repo's rendering of it. */
export function copiesList(path: string, lower: Entry, desired: Entry, varying: Varying): boolean {
  if (!varies(varying)) return false;
  const [old, fresh] = [keysOf(path, lower), keysOf(path, desired)];
  return [...(fresh ?? [])].some(([key, value]) => old?.get(key)?.startsWith("[") && old.get(key) !== value);
}

export function sidecarOf(fields: Record<string, string | DataNode | undefined>): Entry {
  const node = (value: string | DataNode | undefined) => (typeof value === "string" ? fromPlain(value) : value);
  return entryOf(printYaml(mapOf(Object.entries(fields).map(([key, value]) => [key, node(value)]))));
}

/** A sidecar with an RFC 7386 patch, if one gives exactly `after`. */
function mergeSidecar(path: string, before: Entry, after: Entry): Entry | undefined {
  const format = formatOf(path);
  const merge = format && diffAsMergePatch(mergeSourceOf(path, before), mergeSourceOf(path, after), format);
  return merge && sidecarOf({ op: "merge", merge });
}

/** A sidecar with a line diff. It records the inherited text as its base, unless that holds one repo's values. */
function patchSidecar(edit: LayerEdit, before: Entry, after: Entry, varying: Varying): Entry | undefined {
  const [old, fresh] = [textOf(before), textOf(after)];
  // An append needs no context lines, so it applies in every repo.
  if (varies(varying) && old.endsWith("\n") && fresh.startsWith(old))
    return sidecarOf({ op: "append", content: fresh.slice(old.length) });
  const patch = portableDiff(edit, old, fresh, varying);
  if (patch === undefined) return undefined;
  if (varies(varying)) return sidecarOf({ op: "patch", patch });
  const base = baseHash(before.bytes);
  return sidecarOf({ op: "patch", patch, base, baseContent: before.bytes.toString() });
}

export function writeSidecar(edit: LayerEdit, name: string, sidecar: Entry): Writes | undefined {
  // Under `render: all-text` a sidecar's payload is rendered too, unless the sidecar opts out.
  const isExempt = edit.layer.manifest.render === "all-text" && hasLiquid(textOf(sidecar));
  const content = isExempt ? entryOf(`render: false\n${textOf(sidecar)}`) : sidecar;
  return writeSource(edit, { name, isRendered: name.endsWith(suffixOf(edit.layer)) }, content);
}

export function gives(
  { path }: LayerEdit,
  operation: () => Operation | undefined,
  lower: Entry | undefined,
  desired: Entry,
) {
  const result = orNothing(() => {
    const step = operation();
    return step && applyOperation(step, path, lower && { entry: lower, file: path });
  });
  return result?.id === desired.id;
}

export function sidecarGives(edit: LayerEdit, sidecar: Entry, lower: Entry | undefined, desired: Entry): boolean {
  const read = () => readSidecar(textOf(sidecar), edit.path, edit.layer.dir, false).operationFor(edit.values.scope);
  return gives(edit, read, lower, desired);
}

/** Sidecars that turn `lower` into `desired`, in the order of preference. Each is made only when asked for. */
export function sidecarsFor(edit: LayerEdit, lower: Entry, desired: Entry, varying: Varying) {
  const { path } = edit;
  return {
    merge: once(() => (copiesList(path, lower, desired, varying) ? undefined : mergeSidecar(path, lower, desired))),
    patch: once(() => patchSidecar(edit, lower, desired, varying)),
    whole: () => (varies(varying) ? undefined : sidecarOf({ op: "replace", content: desired.bytes.toString() })),
  };
}

/** Gives the sidecar a new payload, and keeps its comments and its `when`. */
export function rewriteSidecar(edit: LayerEdit, steps: readonly Contribution[], desired: Entry): Writes | undefined {
  const step = steps.at(-1) as Contribution;
  const [before, lower] = [step.entry as Entry, steps.at(-2)?.entry];
  const file = sidecarFile(edit, step);
  const { isRendered, content: old } = file;
  // Under `render: true` the Liquid is inside the payload's values, where an edit cannot be traced.
  const rendersPayload = (sidecar: Entry) => step.rendered && !isRendered && hasLiquid(textOf(sidecar));
  if (rendersPayload(old) || !isUtf8Text(desired)) return undefined;
  const varying = checkOverride(edit, steps.slice(0, -1), before, desired);
  const added = step.strategy !== "patch" && step.content && rebaseLines(before, desired, step.content);
  const inherited = lower ?? entryOf("");
  const candidates = [
    ...(added ? [sidecarOf({ op: step.strategy, content: added.bytes.toString() })] : []),
    ...Object.values(sidecarsFor(edit, inherited, desired, varying)).flatMap((make) => make() ?? []),
  ];
  const formOf = (sidecar: Entry) => {
    const keys = keysOf(".yml", sidecar);
    return keys?.has("/jsonPatch") ? "jsonPatch" : keys?.get("/op");
  };
  // Keys that the sidecar sets to their inherited value do not show in a diff, but must be kept.
  const stated = (formOf(old) === '"merge"' && mergeSidecar(edit.path, inherited, before)) || old;
  // Keep the sidecar's `op`. A rendered one may change it, because it has the name that a second sidecar would need.
  for (const candidate of candidates.filter((each) => isRendered || formOf(each) === formOf(old))) {
    const from = formOf(candidate) === formOf(old) ? stated : old;
    const payload = changedKeys(".yml", from, candidate)?.filter((key) => key !== "/when" && key !== "/render");
    const edited = payload && withKeysOf(".yml", old, candidate, payload);
    if (!edited || !sidecarGives(edit, edited, lower, desired)) continue;
    if (rendersPayload(edited)) return undefined;
    return writeSource(edit, file, edited);
  }
  return undefined;
}
