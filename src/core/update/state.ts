import * as v from "valibot";
import { check } from "../data/check.js";
import { parseJson } from "../data/json.js";
import { checkValues, MAX_VALUES } from "../data/limits.js";
import { type DataNode, entriesOf, toPlain } from "../data/node.js";
import { attempt, type Position, ReconcileError } from "../errors.js";
import { remember } from "../memo.js";
import { gather } from "../need.js";
import { BASELINE_DIRECTORY, checkInside, ENCODED_DIRECTORY, isInState, STATE_DIRECTORY } from "../paths.js";
import { type Entry, entryAt, entryOf, MODE, type Mode, type Tree, textOf } from "../tree.js";

export const LOCK_FILE = `${STATE_DIRECTORY}/lock.json`;
export const ANSWERS_FILE = `${STATE_DIRECTORY}/answers.json`;
export const BASELINE_FILE = `${STATE_DIRECTORY}/baseline.json`;
export const MANIFEST_FILE = `${STATE_DIRECTORY}/manifest.json`;
export const STATE_VERSION = 1;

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
  source: sourceSchema,
  /** Layer labels, lowest first. */
  lineage: v.array(v.string()),
  /** A hash of the baseline. While the template's output has the same, there is nothing new to merge. */
  output: v.string(),
  /** Questions that were settled by their default, so that an update asks only new ones. */
  defaulted: v.optional(v.array(v.string())),
  /** A conflict with no `rej` file has markers. */
  conflicts: v.optional(v.array(v.object({ path: v.string(), rej: v.optional(v.string()) })), []),
});

export type StateSource = v.InferOutput<typeof sourceSchema>;
export type StateLock = v.InferOutput<typeof lockSchema>;
export type Conflict = StateLock["conflicts"][number];

/** What the template last produced at one path. */
export interface BaselineFile {
  id: string;
  mode: Mode;
  layer: string;
  /** The names of the layers whose work is in it, lowest first, unless `layer` says as much. */
  producedBy?: string[];
  /** It was written once, and belongs to the repo. */
  once?: boolean;
  /** The file holds a secret, so `id` names a copy without it. */
  secret?: boolean;
  /** Where the repo has moved it. */
  movedTo?: string;
  /** The repo has deleted it: a search for a new place found none. */
  gone?: boolean;
}

export interface State extends StateLock {
  answers: ReadonlyMap<string, DataNode>;
  files: ReadonlyMap<string, BaselineFile>;
}

const REPAIR = `Restore ${STATE_DIRECTORY} from git. Failing that, delete it: the next first run overwrites nothing.`;

export const damaged = (file: string, message: string) => new ReconcileError("state", { file, message, hint: REPAIR });

/** Nobody writes the state by hand, so whatever is wrong with it, the way out is the same. */
function withRepairHint<T>(read: () => T): T {
  const result = attempt(read);
  if (!(result instanceof ReconcileError)) return result;
  const problems = result.problems.map((problem) => ({ ...problem, hint: REPAIR }));
  throw new ReconcileError("state", problems);
}

/** Refuses a path that is not the template's to touch. */
function checkManageable(path: string, at: Position): void {
  checkInside(path, at);
  if (!isInState(path)) return;
  const message = `"${path}" is inside ${STATE_DIRECTORY}, which holds the state.`;
  throw new ReconcileError("unsafe", { ...at, message, hint: "Use another path." });
}

/** The small part of the state, which tells whether a repo is behind. */
export function readLock(tree: Tree): StateLock | undefined {
  const entry = entryAt(tree, LOCK_FILE);
  return entry && remember(locks, entry, () => parseLock(entry));
}

/** A fleet run asks several times for each satellite. */
const locks = new WeakMap<Entry, StateLock>();

function parseLock(entry: Entry): StateLock {
  const node = withRepairHint(() => parseJson(textOf(entry), { file: LOCK_FILE }, "state"));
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
    for (const { path, rej } of lock.conflicts) {
      checkManageable(path, { file: LOCK_FILE });
      if (rej === undefined) continue;
      checkManageable(rej, { file: LOCK_FILE });
      if (!rej.endsWith(".rej")) throw damaged(LOCK_FILE, `"${rej}" is not a .rej file.`);
    }
    return lock;
  });
}

export function readAnswers(tree: Tree): ReadonlyMap<string, DataNode> {
  const entry = entryAt(tree, ANSWERS_FILE);
  const node = entry && parseJson(textOf(entry), { file: ANSWERS_FILE }, "state");
  if (node && node.kind !== "map" && toPlain(node) !== null)
    throw damaged(ANSWERS_FILE, "This is not a map of answers.");
  return entriesOf(node);
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((each) => typeof each === "string");

/** A file with a row per path. It has thousands, so only a failure pays for the parser that knows lines. */
function readRows(tree: Tree, file: string): Record<string, unknown> {
  const entry = entryAt(tree, file);
  if (!entry) throw damaged(file, "This part of the state is missing.");
  const text = textOf(entry);
  checkValues(text, MAX_VALUES, { file });
  let rows: unknown;
  try {
    rows = JSON.parse(text);
  } catch {
    rows = toPlain(parseJson(text, { file }, "state"));
  }
  if (!isRecord(rows)) throw damaged(file, "This is not a map of paths.");
  return Object.setPrototypeOf(rows, null);
}

function baselineFile(path: string, id: unknown, row: unknown): BaselineFile {
  checkManageable(path, { file: BASELINE_FILE });
  if (typeof id !== "string" || !/^[\da-f]{40}$/.test(id)) throw damaged(BASELINE_FILE, `"${path}" has no valid id.`);
  const {
    layer,
    producedBy,
    mode = MODE.file,
    once,
    secret,
    movedTo,
    gone,
  } = isRecord(row) ? row : ({} as Record<string, unknown>);
  if (
    typeof layer !== "string" ||
    (mode !== MODE.file && mode !== MODE.executable && mode !== MODE.symlink) ||
    (producedBy !== undefined && !isTexts(producedBy)) ||
    (movedTo !== undefined && typeof movedTo !== "string")
  ) {
    throw damaged(MANIFEST_FILE, `"${path}" has no valid row.`);
  }
  if (movedTo !== undefined) checkManageable(movedTo, { file: MANIFEST_FILE });
  return { id, mode, layer, producedBy, once: once === true, secret: secret === true, movedTo, gone: gone === true };
}

export function readState(tree: Tree): State | undefined {
  gather([LOCK_FILE, ANSWERS_FILE, BASELINE_FILE, MANIFEST_FILE], (file) => entryAt(tree, file)?.bytes);
  const lock = readLock(tree);
  if (!lock) return undefined;
  const files = withRepairHint(() => {
    const ids = readRows(tree, BASELINE_FILE);
    const rows = readRows(tree, MANIFEST_FILE);
    const files = new Map<string, BaselineFile>();
    for (const path of Object.keys(ids).concat(Object.keys(rows).filter((each) => !(each in ids)))) {
      files.set(path, baselineFile(path, ids[path], rows[path]));
    }
    return files;
  });
  return { ...lock, answers: readAnswers(tree), files };
}

/** The stored content of a baseline file, unless it is missing or damaged. */
export function readBaseline(tree: Tree, { id }: Pick<BaselineFile, "id">): Entry | undefined {
  const plain = entryAt(tree, `${BASELINE_DIRECTORY}/${id}`);
  if (plain?.id === id) return plain;
  const encoded = entryAt(tree, `${ENCODED_DIRECTORY}/${id}`);
  const entry = encoded && entryOf(Buffer.from(encoded.bytes.toString(), "base64"));
  return entry?.id === id ? entry : undefined;
}
