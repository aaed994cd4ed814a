import { posix } from "node:path";
import { isRecord } from "../../collections.js";
import { memoize } from "../../memo.js";
import { gather } from "../../need.js";
import { STATE_DIRECTORY } from "../../paths.js";
import { type Entry, entryAt, entryOf, MODE, pathsIn, sha256, type Tree } from "../../tree.js";
import { checkManageable, damaged, readLock, readStateJson, type StateLock, TREELAY_VERSION } from "./state-files.js";
import { checkId, type Index, parseBaselineFile, type StateRow } from "./state-index.js";

/*
 * Format 1 and treelay's own state both list ids in one file and the rest of each row in another, and keep a plain copy
 * of each file: format 1 under its blob id, or in base64, and treelay under its path. Both are read as the main slot.
 */
const IDS_FILE = `${STATE_DIRECTORY}/baseline.json`;
const ROWS_FILE = `${STATE_DIRECTORY}/manifest.json`;
const COPIES = `${STATE_DIRECTORY}/baseline`;
const ENCODED_COPIES = `${STATE_DIRECTORY}/encoded`;

export const OLD_INDEX_FILES = [IDS_FILE, ROWS_FILE];

function readPaths(tree: Tree, file: string): Map<string, unknown> {
  const rows = readStateJson(tree, file);
  if (!isRecord(rows)) throw damaged(file, "This is not a map of paths.");
  return new Map(Object.entries(rows));
}

export function readOldIndex(tree: Tree, lock: StateLock): Index {
  if (lock.version === TREELAY_VERSION) return readTreelay(tree, lock);
  const ids = readPaths(tree, IDS_FILE);
  const fields = readPaths(tree, ROWS_FILE);
  const rows = new Map<string, StateRow>();
  for (const path of new Set([...ids.keys(), ...fields.keys()])) {
    checkManageable(path, IDS_FILE);
    const id = checkId(ids.get(path), path, IDS_FILE);
    rows.set(path, { rev: 0, file: parseBaselineFile(id, fields.get(path), path, ROWS_FILE) });
  }
  for (const conflict of lock.conflicts) rows.set(conflict.path, { rev: 0, ...rows.get(conflict.path), conflict });
  return { rows };
}

const readTreelay = memoize((tree: Tree, { lineage }: StateLock) => {
  const fields = readPaths(tree, ROWS_FILE);
  const rows = new Map<string, StateRow>();
  const copies = new Map<string, Entry>();
  gather(readPaths(tree, IDS_FILE), ([path, recorded]) => {
    checkManageable(path, IDS_FILE);
    const hash = /^sha256:([\da-f]{64})$/.exec(String(recorded))?.[1];
    const copy = [entryAt(tree, `${COPIES}/${path}`), entryAt(tree, path)].find(
      (entry) => entry && sha256(entry.bytes) === hash,
    );
    // With no intact copy, the id is one that no file has.
    const id = checkId(copy?.id ?? hash?.slice(0, 40), path, IDS_FILE);
    if (copy) copies.set(id, copy);
    const row = fields.get(path);
    const layer = labelOf(isRecord(row) ? String(row.fromLayer) : ".", lineage.at(-1) as string);
    rows.set(path, { rev: 0, file: { id, mode: MODE.file, layer } });
  });
  return { rows, copies };
});

/** A label counts from the template, so that no absolute path gets into the state. */
function labelOf(layer: string, template: string): string {
  const [from = "", to = ""] = [template, layer].map((path) => path.replaceAll("\\", "/").replace(/^[a-z]:\//i, "/"));
  return posix.isAbsolute(from) && posix.isAbsolute(to) ? posix.relative(from, to) || "." : layer;
}

/** The plain copy with this id, unless it is missing or damaged. May throw a `Need`. */
export function readOldCopy(tree: Tree, id: string): Entry | undefined {
  const lock = readLock(tree);
  if (lock?.version === TREELAY_VERSION) return readTreelay(tree, lock).copies.get(id);
  const plain = entryAt(tree, `${COPIES}/${id}`);
  if (plain?.id === id) return plain;
  const encoded = entryAt(tree, `${ENCODED_COPIES}/${id}`);
  const entry = encoded && entryOf(Buffer.from(encoded.bytes.toString(), "base64"));
  return entry?.id === id ? entry : undefined;
}

/** What a migration deletes. May throw a `Need`. */
export function oldStateFiles(tree: Tree): string[] {
  const copies = gather([COPIES, ENCODED_COPIES], (directory) => pathsIn(tree, directory));
  return [...copies.flat(), ...OLD_INDEX_FILES.filter((file) => entryAt(tree, file))];
}
