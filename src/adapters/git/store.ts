import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { once } from "../../core/memo.js";
import { objectId } from "../../core/tree.js";
import { writingTo } from "../disk/errors.js";
import { makeDirectory } from "../disk/make-directory.js";
import { scratchDirectory } from "../disk/scratch.js";
import type { WriteObject } from "./objects.js";
import type { Environment } from "./process.js";
import { ObjectReader } from "./reader.js";

const MAX_CACHED_BYTES = 16_384;
const MAX_CACHED_OBJECTS = 2048;
/** No compression: the push packs each object again, and setting zlib up would cost more than the write. */
const UNCOMPRESSED = { level: 0, memLevel: 1, windowBits: 9, chunkSize: 4096 };

/**
 * A temporary object database that several remotes share, so that they need one `cat-file` between them and a
 * template's blobs are written once. Each remote has a repository of its own for refs and shallow marks.
 */
export class ObjectStore {
  readonly #root = scratchDirectory();
  readonly #objects = join(this.#root.path, "objects");
  readonly #written = new Set<string>();
  readonly #directories = new Set<string>();
  readonly #readers: ObjectReader[] = [];
  /** Small objects by id. Satellites of one template share most of their trees and baseline files. */
  readonly #cache = new Map<string, Buffer>();
  #repositories = 0;

  constructor(readonly env: Environment) {
    writingTo(this.#root.path, () => makeDirectory(join(this.#objects, "pack")));
  }

  /** An empty bare repository on this store, as the variables that point git at it. */
  newRepository() {
    const directory = join(this.#root.path, String(this.#repositories++));
    writingTo(this.#root.path, () => {
      makeDirectory(join(directory, "refs"));
      writeFileSync(join(directory, "HEAD"), "ref: refs/heads/none\n");
    });
    return { GIT_DIR: directory, GIT_OBJECT_DIRECTORY: this.#objects };
  }

  /** A reader that lives as long as the store. */
  openReader(repository: Environment): ObjectReader {
    const reader = new ObjectReader({ env: this.env, repository });
    this.#readers.push(reader);
    return reader;
  }

  readonly #reader = once(() => this.openReader(this.newRepository()));

  async read(id: string, from = this.#reader()): Promise<Buffer | undefined> {
    const known = this.#cache.get(id);
    if (known) return known;
    const bytes = await from.read(id);
    if (bytes && bytes.length <= MAX_CACHED_BYTES && this.#cache.size < MAX_CACHED_OBJECTS) this.#cache.set(id, bytes);
    return bytes;
  }

  /** Writes a loose object in this process: a git process for each would cost more than the whole plan. */
  readonly write: WriteObject = (type, bytes, id = objectId(type, bytes)) => {
    if (this.#written.has(id)) return id;
    const directory = join(this.#objects, id.slice(0, 2));
    writingTo(this.#root.path, () => {
      if (!this.#directories.has(directory)) makeDirectory(directory);
      this.#directories.add(directory);
      // Fetches for other satellites read this store at the same time, and must never see a partial object.
      const staged = join(this.#root.path, "staged");
      writeFileSync(
        staged,
        deflateSync(Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]), UNCOMPRESSED),
      );
      renameSync(staged, join(directory, id.slice(2)));
    });
    this.#written.add(id);
    return id;
  };

  async close(): Promise<void> {
    await Promise.all(this.#readers.map((reader) => reader.close()));
    await this.#root.remove();
  }
}

/** Runs `task` with a store of its own. Git run there also ignores the config of the repo that we were started in. */
export async function withStore<T>(env: Environment, task: (store: ObjectStore) => Promise<T>): Promise<T> {
  const store = new ObjectStore(env);
  try {
    return await task(store);
  } finally {
    await store.close();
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
