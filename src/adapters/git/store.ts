import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { objectId } from "../../core/tree.js";
import type { WriteObject } from "./objects.js";
import type { Environment } from "./process.js";
import { ObjectReader } from "./reader.js";

/**
 * A temporary object database that several remotes share, so that they need one `cat-file` between them and a
 * template's blobs are written once. Each remote has a repository of its own for refs and shallow marks.
 */
export class ObjectStore {
  readonly #root = mkdtempSync(join(tmpdir(), "stagefreight-"));
  readonly #objects = join(this.#root, "objects");
  readonly #written = new Set<string>();
  #reader: ObjectReader | undefined;
  #repositories = 0;

  constructor(readonly env: Environment) {
    mkdirSync(join(this.#objects, "pack"), { recursive: true });
  }

  /** An empty bare repository on this store, as the variables that point git at it. */
  newRepository() {
    const directory = join(this.#root, String(this.#repositories++));
    mkdirSync(join(directory, "refs"), { recursive: true });
    writeFileSync(join(directory, "HEAD"), "ref: refs/heads/none\n");
    return { GIT_DIR: directory, GIT_OBJECT_DIRECTORY: this.#objects };
  }

  read(id: string): Promise<Buffer | undefined> {
    this.#reader ??= new ObjectReader({ env: this.env, repository: this.newRepository() });
    return this.#reader.read(id);
  }

  /** Writes a loose object in this process: a git process for each would cost more than the whole plan. */
  readonly write: WriteObject = (type, bytes, id = objectId(type, bytes)) => {
    if (this.#written.has(id)) return id;
    const directory = join(this.#objects, id.slice(0, 2));
    mkdirSync(directory, { recursive: true });
    const object = deflateSync(Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]), { level: 1 });
    try {
      writeFileSync(join(directory, id.slice(2)), object, { flag: "wx" });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
    this.#written.add(id);
    return id;
  };

  async close(): Promise<void> {
    await this.#reader?.close();
    await rm(this.#root, { recursive: true, force: true });
  }
}

/** Every git process lists all of a store's packs, so a store that served a whole fleet would slow each fetch. */
const USES_PER_STORE = 32;

/** Lends stores to tasks, and removes each when its last task is done. */
export class StorePool {
  #current: { store: ObjectStore; lent: number; active: number } | undefined;

  constructor(private readonly env: Environment) {}

  async use<T>(task: (store: ObjectStore) => Promise<T>): Promise<T> {
    this.#current ??= { store: new ObjectStore(this.env), lent: 0, active: 0 };
    const lease = this.#current;
    lease.active++;
    if (++lease.lent === USES_PER_STORE) this.#current = undefined;
    try {
      return await task(lease.store);
    } finally {
      if (--lease.active === 0 && lease !== this.#current) await lease.store.close();
    }
  }

  async close(): Promise<void> {
    await this.#current?.store.close();
    this.#current = undefined;
  }
}
