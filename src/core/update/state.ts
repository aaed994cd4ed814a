import * as v from "valibot";
import { check } from "../data/check.js";
import { parseJson } from "../data/json.js";
import { type DataNode, entriesOf, mapOf, toPlain } from "../data/node.js";
import { ReconcileError } from "../errors.js";
import { gather } from "../need.js";
import { checkInside } from "../paths.js";
import { type Entry, entryAt, entryOf, MODE, type Mode, type Tree, textOf, type Writes, withMode } from "../tree.js";

export const STATE_DIRECTORY = ".treelay";
export const LOCK_FILE = `${STATE_DIRECTORY}/lock.json`;
export const ANSWERS_FILE = `${STATE_DIRECTORY}/answers.json`;
const BASELINE_FILE = `${STATE_DIRECTORY}/baseline.json`;
const MANIFEST_FILE = `${STATE_DIRECTORY}/manifest.json`;
const STATE_VERSION = 1;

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
  /** A hash of all that the template wanted. While it matches, there is nothing new to merge. */
  output: v.string(),
  conflicts: v.optional(v.array(v.string()), []),
});

export type StateSource = v.InferOutput<typeof sourceSchema>;
export type StateLock = v.InferOutput<typeof lockSchema>;

/** What the template last produced at one path. */
export interface BaselineFile {
  id: string;
  mode: Mode;
  layer: string;
}

export interface State extends StateLock {
  answers: ReadonlyMap<string, DataNode>;
  files: ReadonlyMap<string, BaselineFile>;
}

function readJson(tree: Tree, file: string): DataNode | undefined {
  const entry = entryAt(tree, file);
  return entry && parseJson(textOf(entry), { file }, "state");
}

/** The small part of the state, which tells whether a repo is behind. */
export function readLock(tree: Tree): StateLock | undefined {
  const node = readJson(tree, LOCK_FILE);
  if (!node) return undefined;
  const { version } = check(v.object({ version: v.number() }), node, "state");
  if (version > STATE_VERSION) {
    const message = `This state has format ${version}, and this release reads up to ${STATE_VERSION}.`;
    throw new ReconcileError("state", { file: LOCK_FILE, message, hint: "Upgrade stagefreight." });
  }
  return check(lockSchema, node, "state");
}

export function readAnswers(tree: Tree): ReadonlyMap<string, DataNode> {
  return entriesOf(readJson(tree, ANSWERS_FILE));
}

export function readState(tree: Tree): State | undefined {
  const [, , ids, manifest] = gather([LOCK_FILE, ANSWERS_FILE, BASELINE_FILE, MANIFEST_FILE], (f) => readJson(tree, f));
  const lock = readLock(tree);
  if (!lock) return undefined;
  const detailSchema = v.object({ layer: v.string(), mode: v.optional(v.enum(MODE), MODE.file) });
  const details = check(v.record(v.string(), detailSchema), manifest ?? mapOf([]), "state");
  const files = new Map<string, BaselineFile>();
  for (const [path, id] of Object.entries(check(v.record(v.string(), v.string()), ids ?? mapOf([]), "state"))) {
    checkInside(path, { file: BASELINE_FILE });
    files.set(path, { id, layer: "", mode: MODE.file, ...details[path] });
  }
  return { ...lock, answers: readAnswers(tree), files };
}

const baselinePath = (id: string) => `${STATE_DIRECTORY}/baseline/${id}`;

/** The stored content of a baseline file, unless it is missing or damaged. */
export function readBaseline(tree: Tree, { id }: BaselineFile): Entry | undefined {
  const entry = entryAt(tree, baselinePath(id));
  return entry?.id === id ? entry : undefined;
}

/** The writes that turn the state in `tree` into `next`. `contents` holds the baseline content by id. */
export function stateWrites(tree: Tree, before: State | undefined, next: State, contents: Map<string, Entry>): Writes {
  const writes: Writes = new Map();
  const put = (path: string, text: string) => {
    const entry = entryOf(text);
    if (entryAt(tree, path)?.id !== entry.id) writes.set(path, entry);
  };
  const putJson = (path: string, value: unknown) => put(path, `${JSON.stringify(value, null, 2)}\n`);
  const sorted = <T>(items: ReadonlyMap<string, T>, pick: (item: T) => unknown) =>
    Object.fromEntries([...items].sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, item]) => [key, pick(item)]));

  const { source, lineage, output, conflicts } = next;
  putJson(LOCK_FILE, { version: STATE_VERSION, source, lineage, output, conflicts });
  putJson(ANSWERS_FILE, sorted(next.answers, toPlain));
  putJson(
    BASELINE_FILE,
    sorted(next.files, ({ id }) => id),
  );
  putJson(
    MANIFEST_FILE,
    sorted(next.files, ({ layer, mode }) => (mode === MODE.file ? { layer } : { layer, mode })),
  );
  put(`${STATE_DIRECTORY}/.gitattributes`, "* linguist-generated -text -filter -ident\n");

  const kept = new Set([...next.files.values()].map(({ id }) => id));
  for (const { id } of before?.files.values() ?? []) {
    if (!kept.has(id) && entryAt(tree, baselinePath(id))) writes.set(baselinePath(id), undefined);
  }
  for (const [id, entry] of contents) {
    if (kept.has(id) && !entryAt(tree, baselinePath(id))) writes.set(baselinePath(id), withMode(entry, MODE.file));
  }
  return writes;
}
