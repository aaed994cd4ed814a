import { once } from "../../core/memo.js";
import { onDemand } from "../../core/need.js";
import { byDirectory, type Entry, MODE, type Mode, type Tree, type Writes } from "../../core/tree.js";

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

export async function readCommit(read: ReadObject, id: string): Promise<Commit> {
  const text = (await read(id)).toString();
  const headerEnd = text.indexOf("\n\n");
  const parents = [...text.slice(0, headerEnd).matchAll(/^parent (\w+)$/gm)].map((match) => match[1] as string);
  const treeId = text.slice("tree ".length, text.indexOf("\n"));
  return { id, treeId, tree: gitTree(read, treeId), parents, message: text.slice(headerEnd + 2) };
}

/** Rows by name. Names are kept as Latin-1, so that those that are not UTF-8 are written back as they came. */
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

function gitTree(read: ReadObject, id: string): Tree {
  return {
    children: onDemand(async () => {
      const children = new Map<string, Entry | Tree>();
      for (const [name, row] of parseTree(await read(id))) {
        const node = row.mode === DIRECTORY ? gitTree(read, row.id) : new GitEntry(read, row.id, row.mode);
        children.set(Buffer.from(name, "latin1").toString(), node);
      }
      return children;
    }),
  };
}

class GitEntry implements Entry {
  readonly mode: Mode;
  readonly #content: () => () => Buffer;

  constructor(
    read: ReadObject,
    readonly id: string,
    mode: string,
  ) {
    // Early git stored modes such as 100664.
    this.mode = Object.values(MODE).find((known) => known === mode) ?? MODE.file;
    this.#content = once(() => onDemand(() => read(id)));
  }

  get bytes(): Buffer {
    return this.#content()();
  }
}

/** Writes the tree `baseId` with `writes` applied, and gives its id. A tree left empty has none. */
export async function writeTree(
  objects: { read: ReadObject; write: WriteObject },
  baseId: string | undefined,
  writes: Writes,
): Promise<string | undefined> {
  const rows = parseTree(baseId ? await objects.read(baseId) : Buffer.alloc(0));
  const raw = (name: string) => Buffer.from(name).toString("latin1");
  const { here, below } = byDirectory(writes);
  await Promise.all(
    [...below].map(async ([name, inner]) => {
      const existing = rows.get(raw(name));
      const id = await writeTree(objects, existing?.mode === DIRECTORY ? existing.id : undefined, inner);
      if (id) rows.set(raw(name), { mode: DIRECTORY, id });
      else if (existing?.mode === DIRECTORY) rows.delete(raw(name));
    }),
  );
  for (const [name, entry] of here) {
    if (entry) rows.set(raw(name), { mode: entry.mode, id: objects.write("blob", entry.bytes, entry.id) });
    else if (rows.get(raw(name))?.mode !== DIRECTORY) rows.delete(raw(name));
  }
  if (rows.size === 0) return undefined;
  // Git sorts a directory as if its name ended in a slash.
  const sorted = [...rows]
    .map(([name, { mode, id }]) => ({
      key: mode === DIRECTORY ? `${name}/` : name,
      text: `${mode} ${name}\0${Buffer.from(id, "hex").toString("latin1")}`,
    }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  return objects.write("tree", Buffer.from(sorted.map(({ text }) => text).join(""), "latin1"));
}
