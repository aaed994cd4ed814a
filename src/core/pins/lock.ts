import * as v from "valibot";
import { compareText } from "../collections.js";
import { check } from "../data/check.js";
import { parseJson } from "../data/json.js";
import { positionOf } from "../data/node.js";
import { type Position, ReconcileError } from "../errors.js";
import { fileIn, type LayerDirectory } from "../layer-directory.js";
import { PIN_FILE } from "../paths.js";
import { entryAt, textOf } from "../tree.js";
import { isCommitId, parseRef, refKey } from "./ref.js";

const LOCKFILE_VERSION = 1;

/** What one ref resolved to. */
export interface Pin {
  kind: "git" | "npm";
  /** The repo's address, or the package's name. */
  source: string;
  requested: string;
  /** A commit id, or a package version. */
  resolved: string;
  /** The tag that a `semver:` range picked. It tells an upgrade from a downgrade after that tag is gone. */
  tag?: string;
  integrity?: string;
  path?: string;
  requestedBy?: string[];
}

export interface Lock {
  lockfileVersion: number;
  refs: Record<string, Pin>;
}

/** Pins by canonical ref. */
export type Pins = ReadonlyMap<string, Pin>;

export interface PinChange {
  ref: string;
  change: "added" | "moved" | "removed";
  from?: string;
  to?: string;
}

/**
 * A pin compared with what its ref resolves to now. `unknown` means that the lookup failed, and never counts as clean.
 */
export interface Drift {
  ref: string;
  requested: string;
  locked: string;
  current?: string;
  status: "moved" | "unchanged" | "unknown";
  reason?: string;
  /** Where the ref is written, unless that is in a fetched layer. */
  at?: Position;
}

const lockSchema = v.object({
  refs: v.optional(
    v.record(
      v.string(),
      v.object({
        kind: v.picklist(["git", "npm"]),
        source: v.string(),
        requested: v.string(),
        resolved: v.string(),
        tag: v.optional(v.string()),
        integrity: v.optional(v.string()),
        path: v.optional(v.string()),
        requestedBy: v.optional(v.array(v.string())),
      }),
    ),
    {},
  ),
});

/** The pins in `root`'s lock, whichever way it spells their refs. */
export function readPins(root: LayerDirectory): Pins {
  const pins = new Map<string, Pin>();
  const entry = entryAt(root.tree, PIN_FILE);
  const text = entry ? textOf(entry) : "";
  if (text.trim() === "") return pins;

  const file = fileIn(root, PIN_FILE);
  const marker = text.split("\n").findIndex((line) => line.startsWith("<<<<<<<"));
  if (marker >= 0) {
    const hint = "Keep either side, then run `stagefreight lock`.";
    throw new ReconcileError("layer", { file, line: marker + 1, message: "The lock has a merge conflict.", hint });
  }
  const node = parseJson(text, { file }, "layer");
  const { lockfileVersion } = check(v.object({ lockfileVersion: v.number() }), node, "layer");
  if (lockfileVersion > LOCKFILE_VERSION) {
    const message = `This lock has format ${lockfileVersion}, and this release reads up to ${LOCKFILE_VERSION}.`;
    throw new ReconcileError("layer", { file, message, hint: "Upgrade stagefreight." });
  }
  for (const [key, pin] of Object.entries(check(lockSchema, node, "layer").refs)) {
    const at = positionOf(node, "refs", key);
    const ref = parseRef(key, at);
    if (ref.kind === "local" || ref.kind !== pin.kind || (ref.kind === "git" && !isCommitId(pin.resolved))) {
      const hint = "Remove the entry, then run `stagefreight lock`.";
      throw new ReconcileError("layer", { ...at, message: "This entry pins no full commit id or version.", hint });
    }
    const resolved = ref.kind === "git" ? pin.resolved.toLowerCase() : pin.resolved;
    pins.set(refKey(ref), { ...pin, source: ref.kind === "git" ? ref.url : ref.name, resolved });
  }
  return pins;
}

export function lockOf(pins: Pins): Lock {
  return { lockfileVersion: LOCKFILE_VERSION, refs: Object.fromEntries(pins) };
}

/** The same pins always give the same bytes. */
export function serializeLock({ lockfileVersion, refs }: Lock): string {
  const sorted = Object.entries(refs)
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, { kind, source, requested, resolved, tag, integrity, path, requestedBy }]) => [
      key,
      { kind, source, requested, resolved, tag, integrity, path, requestedBy: requestedBy?.toSorted() },
    ]);
  return `${JSON.stringify({ lockfileVersion, refs: Object.fromEntries(sorted) }, null, 2)}\n`;
}

export function comparePins(before: Pins, after: Pins): PinChange[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((ref): PinChange[] => {
    const [old, next] = [before.get(ref), after.get(ref)];
    if (old?.resolved === next?.resolved && old?.integrity === next?.integrity) return [];
    return [{ ref, change: !old ? "added" : next ? "moved" : "removed", from: old?.resolved, to: next?.resolved }];
  });
}

export type Pinned = Pick<Drift, "ref" | "requested" | "locked">;

export function driftTo(current: string, pinned: Pinned): Drift {
  return { ...pinned, current, status: current === pinned.locked ? "unchanged" : "moved" };
}

/** Abbreviates a commit id. A package version stays whole. */
export function shortRevision(revision: string): string {
  return isCommitId(revision) ? revision.slice(0, 12) : revision;
}
