import { applyWrites } from "../../adapters/disk/write.js";
import { entryAt, overlay, type Tree, type Writes } from "../../core/tree.js";
import type { Context } from "../context.js";

/** Steps that are taken back, last first, if a later one fails. */
export class Transaction {
  readonly #undo: Array<() => Promise<unknown>> = [];

  static async run(work: (transaction: Transaction) => Promise<void>, { warn }: Context): Promise<void> {
    const transaction = new Transaction();
    try {
      await work(transaction);
    } catch (error) {
      for (const undo of transaction.#undo.reverse()) {
        await undo().catch((cause: Error) => warn({ message: `A step could not be taken back. ${cause.message}` }));
      }
      throw error;
    }
  }

  onFailure(undo: () => Promise<unknown>): void {
    this.#undo.push(undo);
  }

  /** `basis` is the directory as it was read. */
  async write(directory: string, writes: Writes, basis: Tree): Promise<void> {
    const before: Writes = new Map([...writes.keys()].map((path) => [path, entryAt(basis, path)]));
    // A file on disk is read on first use, which must be before it is replaced.
    for (const entry of before.values()) entry?.bytes;
    await applyWrites(directory, writes, basis);
    this.onFailure(() => applyWrites(directory, before, overlay(writes)));
  }
}
