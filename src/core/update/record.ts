import { createHash } from "node:crypto";
import { spelt } from "../data/node.js";
import { ReconcileError } from "../errors.js";
import { BASELINE_DIRECTORY, ENCODED_DIRECTORY, STATE_DIRECTORY } from "../paths.js";
import { type Entry, entryAt, entryOf, isTree, MODE, subtree, type Tree, type Writes, withMode } from "../tree.js";
import {
  ANSWERS_FILE,
  BASELINE_FILE,
  type BaselineFile,
  LOCK_FILE,
  MANIFEST_FILE,
  readBaseline,
  STATE_VERSION,
  type State,
  type StateSource,
} from "./state.js";

const GIT_FILES = {
  // `-merge` stops a merge in which git has taken a baseline copy for a renamed file.
  ".gitattributes": "* linguist-generated -text -filter -ident -working-tree-encoding\nbaseline/* -merge\n",
  // A repo's own rule, such as `manifest.json`, must not keep a part of the state out of a commit.
  ".gitignore": "!*\n/journal-*\n",
};

/** One hash of a baseline. What a create-once file holds is left out, because no repo takes a change to it. */
export function baselineId(files: ReadonlyMap<string, BaselineFile>): string {
  const rows: string[] = [];
  files.forEach(({ once, mode, id }, path) => void rows.push(`${path}\0${once ? "once" : `${mode} ${id}`}\0`));
  return createHash("sha256").update(rows.sort().join("")).digest("hex");
}

/** A JSON map with a line for each key, so that git merges and shows a change to one file as one line. */
function rowPrinter<T>(rows: ReadonlyMap<string, T>): (print: (row: T) => string) => string {
  const sorted = [...rows.keys()]
    .sort()
    .map((key) => ({ head: `  ${JSON.stringify(key)}: `, row: rows.get(key) as T }));
  return (print) =>
    rows.size === 0 ? "{}\n" : `{\n${sorted.map(({ head, row }) => head + print(row)).join(",\n")}\n}\n`;
}

function manifestRow({ layer, producedBy, mode, once, secret, movedTo, gone }: BaselineFile) {
  return {
    layer,
    producedBy,
    mode: mode === MODE.file ? undefined : mode,
    once: once || undefined,
    secret: secret || undefined,
    movedTo,
    gone: gone || undefined,
  };
}

function isSameSource(a: StateSource, b: StateSource): boolean {
  const key = (source: StateSource) => JSON.stringify({ ...source, revision: undefined }, Object.keys(source).sort());
  return key(a) === key(b);
}

/** The writes that turn the state in `repo` into `next`. `contents` holds baseline content by id. */
export function stateWrites(
  repo: Tree,
  before: State | undefined,
  next: Omit<State, "output">,
  contents: ReadonlyMap<string, Entry>,
): Writes {
  const writes = baselineWrites(repo, before, next.files, contents);
  const put = (path: string, text: string) => {
    const entry = entryOf(text);
    if (entryAt(repo, path)?.id !== entry.id) writes.set(path, entry);
  };
  const output = baselineId(next.files);
  // A revision that brings nothing new is not worth a commit.
  const source = before?.output === output && isSameSource(before.source, next.source) ? before.source : next.source;
  const { lineage, conflicts } = next;
  const defaulted = next.defaulted?.length ? next.defaulted : undefined;
  const lock = { version: STATE_VERSION, source, lineage, output, defaulted, conflicts };
  put(LOCK_FILE, `${JSON.stringify(lock, null, 2)}\n`);
  put(
    ANSWERS_FILE,
    rowPrinter(next.answers)((answer) => JSON.stringify(spelt(answer))),
  );
  const printFiles = rowPrinter(next.files);
  put(
    BASELINE_FILE,
    printFiles(({ id }) => `"${id}"`),
  );
  put(
    MANIFEST_FILE,
    printFiles((file) => JSON.stringify(manifestRow(file))),
  );
  for (const [name, text] of Object.entries(GIT_FILES)) {
    const path = `${STATE_DIRECTORY}/${name}`;
    // Another release's wording is not worth a commit either.
    if (writes.size > 0 || !entryAt(repo, path)) put(path, text);
  }
  return writes;
}

function baselineWrites(
  repo: Tree,
  before: State | undefined,
  files: State["files"],
  contents: ReadonlyMap<string, Entry>,
) {
  for (const path of [STATE_DIRECTORY, BASELINE_DIRECTORY, ENCODED_DIRECTORY]) {
    if (!entryAt(repo, path)) continue;
    const message = `"${path}" is a file or a symlink, but the state needs a directory there.`;
    throw new ReconcileError("unsafe", { message, hint: "Move it away." });
  }
  const stored = subtree(repo, BASELINE_DIRECTORY).children();
  const encoded = subtree(repo, ENCODED_DIRECTORY).children();
  const idsOf = (rows: Iterable<BaselineFile>) => new Set(Array.from(rows, ({ id }) => id));
  const kept = idsOf(files.values());
  const known = idsOf([...(before?.files.values() ?? [])].filter(({ secret }) => !secret));

  const writes: Writes = new Map();
  const prune = (directory: string, children: typeof stored) => {
    for (const [name, node] of children) {
      if (!kept.has(name) && !isTree(node)) writes.set(`${directory}/${name}`, undefined);
    }
  };
  prune(BASELINE_DIRECTORY, stored);
  prune(ENCODED_DIRECTORY, encoded);
  for (const id of kept) {
    const node = stored.get(id) ?? encoded.get(id);
    // Content that was there before is checked when a merge needs it, so that an update does not read it all.
    if (node && (known.has(id) || isTree(node) || readBaseline(repo, { id }))) continue;
    const entry = contents.get(id);
    if (entry) writes.set(`${BASELINE_DIRECTORY}/${id}`, withMode(entry, MODE.file));
  }
  return writes;
}
