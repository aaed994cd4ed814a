import { compareText } from "../../core/collections.js";
import { MAX_PATHS } from "../../core/data/limits.js";
import { ReconcileError } from "../../core/errors.js";
import { once } from "../../core/memo.js";
import { onDemand } from "../../core/need.js";
import {
  byDirectory,
  type Entry,
  lazyEntry,
  MODE,
  type Mode,
  objectId,
  type Tree,
  type Writes,
} from "../../core/tree.js";

export type ReadObject = (id: string) => Promise<Buffer>;
export type WriteObject = (type: "blob" | "tree" | "commit", bytes: Buffer, id?: string) => string;

export interface Commit {
  id: string;
  treeId: string;
  tree: Tree;
  parents: string[];
  message: string;
}

const DIRECTORY = "40000";

const toLatin1 = (name: string) => Buffer.from(name).toString("latin1");

export async function readCommit(read: ReadObject, id: string): Promise<Commit> {
  const bytes = await read(id);
  const text = bytes.toString();
  const headerEnd = text.indexOf("\n\n");
  const parents = [...text.slice(0, headerEnd).matchAll(/^parent (\w+)$/gm)].map((match) => match[1] as string);
  const treeId = treeIdOf(bytes);
  return { id, treeId, tree: gitTree(read, treeId, { paths: 0 }), parents, message: text.slice(headerEnd + 2) };
}

/** Rows by name. Names are decoded as Latin-1, so that a name that is not valid UTF-8 is written back unchanged. */
function parseTree(bytes: Buffer): Map<string, { mode: string; id: string }> {
  const rows = new Map<string, { mode: string; id: string }>();
  for (let start = 0; start < bytes.length; ) {
    const space = bytes.indexOf(32, start);
    const end = bytes.indexOf(0, space);
    const row = { mode: bytes.toString("latin1", start, space), id: bytes.toString("hex", end + 1, end + 21) };
    rows.set(bytes.toString("latin1", space + 1, end), row);
    start = end + 21;
  }
  return rows;
}

/** A directory has no `mode`. */
export interface TreeRow {
  name: string;
  id: string;
  mode?: Mode;
}

export function listTree(bytes: Buffer): TreeRow[] {
  return [...parseTree(bytes)].map(([name, { id, mode }]) => ({
    name: Buffer.from(name, "latin1").toString(),
    id,
    // Early git stored modes such as 100664.
    mode: mode === DIRECTORY ? undefined : (Object.values(MODE).find((known) => known === mode) ?? MODE.file),
  }));
}

export function treeIdOf(commit: Buffer): string {
  return commit.toString("latin1", "tree ".length, commit.indexOf("\n"));
}

const tooManyPaths = once(() => {
  const message = `More than ${MAX_PATHS} files and directories of one commit would have to be listed.`;
  return new ReconcileError("limit", { message, hint: "If the repo has deleted a managed file, exclude that file." });
});

/**
 * A tree that loads on demand. `listed` counts the paths listed so far in the whole commit, so a huge commit is fine
 * unless something walks it. Past the limit every directory throws, so that the walk stops at once.
 */
function gitTree(read: ReadObject, treeId: string, listed: { paths: number }): Tree {
  const rows = onDemand(async () => {
    const bytes = await read(treeId);
    const found = listed.paths > MAX_PATHS ? [] : listTree(bytes);
    listed.paths += found.length;
    return found;
  });
  const nodeOf = ({ id, mode }: TreeRow): Entry | Tree => {
    if (!mode) return gitTree(read, id, listed);
    const bytes = onDemand(() => read(id));
    return lazyEntry(id, mode, bytes);
  };
  let children: Map<string, Entry | Tree> | undefined;
  return {
    id: treeId,
    children() {
      if (listed.paths > MAX_PATHS) throw tooManyPaths();
      children ??= new Map(rows().map((row) => [row.name, nodeOf(row)]));
      return children;
    },
  };
}

/**
 * Writes the tree `baseId` with `writes` applied, and returns its id, or `undefined` if it ends up empty. Only the
 * directories on the way to a write are read and written: for `a/b.txt`, the blob, then `a`, then the root.
 */
export async function writeTree(
  objects: { read: ReadObject; write: WriteObject },
  baseId: string | undefined,
  writes: Writes,
): Promise<string | undefined> {
  const rows = parseTree(baseId ? await objects.read(baseId) : Buffer.alloc(0));
  const { here, below } = byDirectory(writes);
  await Promise.all(
    [...below].map(async ([name, inner]) => {
      const existing = rows.get(toLatin1(name));
      const id = await writeTree(objects, existing?.mode === DIRECTORY ? existing.id : undefined, inner);
      if (id) rows.set(toLatin1(name), { mode: DIRECTORY, id });
      else if (existing?.mode === DIRECTORY) rows.delete(toLatin1(name));
    }),
  );
  for (const [name, entry] of here) {
    if (entry) rows.set(toLatin1(name), { mode: entry.mode, id: objects.write("blob", entry.bytes, entry.id) });
    else if (rows.get(toLatin1(name))?.mode !== DIRECTORY) rows.delete(toLatin1(name));
  }
  return rows.size === 0 ? undefined : objects.write("tree", printTree(rows));
}

/** The id of the tree with exactly these rows. */
export function listedTreeId(rows: readonly TreeRow[]): string {
  return objectId(
    "tree",
    printTree(new Map(rows.map(({ name, id, mode = DIRECTORY }) => [toLatin1(name), { id, mode }]))),
  );
}

function printTree(rows: ReturnType<typeof parseTree>): Buffer {
  // Git sorts a directory as if its name ended in a slash.
  const sorted = [...rows]
    .map(([name, { mode, id }]) => ({
      key: mode === DIRECTORY ? `${name}/` : name,
      text: `${mode} ${name}\0${Buffer.from(id, "hex").toString("latin1")}`,
    }))
    .sort((a, b) => compareText(a.key, b.key));
  return Buffer.from(sorted.map(({ text }) => text).join(""), "latin1");
}
