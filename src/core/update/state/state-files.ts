import * as v from "valibot";
import { check } from "../../data/check.js";
import { parseJson } from "../../data/json.js";
import { checkValues, MAX_VALUES } from "../../data/limits.js";
import { type DataNode, entriesOf, nodeAt, toPlain } from "../../data/node.js";
import { attempt, ReconcileError } from "../../errors.js";
import { memoize } from "../../memo.js";
import { checkInside, isInState, STATE_DIRECTORY } from "../../paths.js";
import { type Entry, entryAt, type Tree, textOf } from "../../tree.js";
import { isGroupSlot } from "./slots.js";

export const LOCK_FILE = `${STATE_DIRECTORY}/lock.json`;
export const ANSWERS_FILE = `${STATE_DIRECTORY}/answers.json`;
export const GROUPS_FILE = `${STATE_DIRECTORY}/groups.json`;
export const STATE_VERSION = 2;
/** Treelay's own state has no version. */
export const TREELAY_VERSION = 0;

const sourceSchema = v.variant("kind", [
  /** A directory, relative to the destination. */
  v.object({ kind: v.literal("local"), path: v.string() }),
  /** A git or npm ref. */
  v.object({ kind: v.literal("ref"), ref: v.string(), revision: v.optional(v.string()) }),
  /** An entry of a policy repo's catalog. */
  v.object({
    kind: v.literal("policy"),
    url: v.string(),
    ref: v.string(),
    revision: v.optional(v.string()),
    stack: v.string(),
    entry: v.string(),
  }),
]);

const lockSchema = v.object({
  version: v.number(),
  source: sourceSchema,
  /** Layer labels, lowest first. */
  lineage: v.array(v.string()),
  /** Questions that were settled by their default, so that an update asks only new ones. */
  defaulted: v.optional(v.array(v.string())),
  /** A hash of the baseline. While the template's output has the same, there is nothing new to merge. */
  output: v.string(),
  /** A conflict with no `rej` file has markers. */
  conflicts: v.optional(v.array(v.object({ path: v.string(), rej: v.optional(v.string()) })), []),
  /** The rules of `remove` that have been applied. */
  removed: v.optional(v.array(v.string()), []),
  /** By path, the enforced pointers that replaced values of the repo's. Those return if `enforce` is lifted. */
  displaced: v.optional(v.array(v.object({ path: v.string(), enforced: v.array(v.string()) })), []),
  /** The blob id of each other slot's index when the lock was written. Its summary holds while these do. */
  slots: v.optional(v.record(v.string(), v.string()), {}),
});

const treelayLockSchema = v.object({ lineage: v.pipe(v.array(v.string()), v.nonEmpty()) });

export type StateSource = v.InferOutput<typeof sourceSchema>;
export type StateLock = v.InferOutput<typeof lockSchema>;
export type ConflictRecord = StateLock["conflicts"][number];

export const REPAIR = `Restore ${STATE_DIRECTORY} from git. Failing that, delete it: the next first run overwrites nothing.`;

export const damaged = (file: string, message: string) => new ReconcileError("state", { file, message, hint: REPAIR });

/** Nobody writes the state by hand, so every error in it gets the same hint. */
export function withRepairHint<T>(read: () => T): T {
  const result = attempt(read);
  if (!(result instanceof ReconcileError)) return result;
  throw new ReconcileError("state", result.amend(() => ({ hint: REPAIR })).problems);
}

/** Refuses a path that is not the template's to touch. */
export function checkManageable(path: string, file: string): void {
  checkInside(path, { file });
  if (!isInState(path)) return;
  const message = `"${path}" is inside ${STATE_DIRECTORY}, which holds the state.`;
  throw new ReconcileError("unsafe", { file, message, hint: "Use another path." });
}

export function checkConflict({ path, rej }: ConflictRecord, file: string): void {
  checkManageable(path, file);
  if (rej === undefined) return;
  checkManageable(rej, file);
  if (!rej.endsWith(".rej")) throw damaged(file, `"${rej}" is not a .rej file.`);
}

export function readLock(tree: Tree): StateLock | undefined {
  const entry = entryAt(tree, LOCK_FILE);
  return entry && parseLock(entry);
}

/** Cached, since a fleet run asks several times for each satellite. */
const parseLock = memoize((entry: Entry): StateLock => {
  const node = withRepairHint(() => parseJson(textOf(entry), { file: LOCK_FILE }, "state"));
  if (!nodeAt(node, "version") && !nodeAt(node, "source")) {
    // Treelay names each layer by its absolute path, and the template comes last.
    const { lineage } = withRepairHint(() => check(treelayLockSchema, node, "state"));
    const source = { kind: "local", path: lineage.at(-1) };
    return v.parse(lockSchema, { version: TREELAY_VERSION, source, lineage, output: "" });
  }
  const { version } = withRepairHint(() => check(v.object({ version: v.number() }), node, "state"));
  if (version > STATE_VERSION) {
    const message = `This state has format ${version}, and this release reads up to ${STATE_VERSION}.`;
    throw new ReconcileError("state", { file: LOCK_FILE, message, hint: "Upgrade stagefreight." });
  }
  return withRepairHint(() => {
    const lock = check(lockSchema, node, "state");
    if (lock.source.kind === "local" && /^[/\\]/.test(lock.source.path)) {
      throw damaged(LOCK_FILE, "The path of the template is not relative.");
    }
    for (const conflict of lock.conflicts) checkConflict(conflict, LOCK_FILE);
    return lock;
  });
});

export function readAnswers(tree: Tree): ReadonlyMap<string, DataNode> {
  const entry = entryAt(tree, ANSWERS_FILE);
  const node = entry && parseJson(textOf(entry), { file: ANSWERS_FILE }, "state");
  if (node && node.kind !== "map" && toPlain(node) !== null)
    throw damaged(ANSWERS_FILE, "This is not a map of answers.");
  return entriesOf(node);
}

/** An index has thousands of rows, so only a failure pays for the parser that knows lines. */
export function readStateJson(tree: Tree, file: string): unknown {
  const entry = entryAt(tree, file);
  if (!entry) throw damaged(file, "This part of the state is missing.");
  const text = textOf(entry);
  checkValues(text, MAX_VALUES, { file });
  try {
    return JSON.parse(text);
  } catch {
    return toPlain(parseJson(text, { file }, "state"));
  }
}

/** The slots of groups that have written here, also of those that the policy has dropped since. */
export function readGroups(tree: Tree): string[] {
  const groups = entryAt(tree, GROUPS_FILE) ? withRepairHint(() => readStateJson(tree, GROUPS_FILE)) : [];
  if (v.is(v.array(v.string()), groups) && groups.every(isGroupSlot)) return groups;
  throw damaged(GROUPS_FILE, "This is not a list of groups.");
}

/** A JSON map with a line for each key, so that git shows a change to one as one line. */
export function printLines<T>(rows: ReadonlyMap<string, T>, print: (row: T) => string, indent = ""): string {
  const lines = [...rows.keys()].sort().map((key) => `${indent}  ${JSON.stringify(key)}: ${print(rows.get(key) as T)}`);
  return lines.length === 0 ? "{}" : `{\n${lines.join(",\n")}\n${indent}}`;
}
