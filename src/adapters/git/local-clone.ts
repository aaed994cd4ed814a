import { ReconcileError } from "../../core/errors.js";
import { type Commit, readCommit } from "./objects.js";
import { type GitOptions, runGit } from "./process.js";
import { ObjectReader } from "./reader.js";

/** A repository on this machine. Call `close` when done with the trees of its commits. */
export class LocalClone {
  #reader: ObjectReader | undefined;

  /** `remedy` is the hint if the clone lacks an object. */
  constructor(
    protected readonly options: GitOptions,
    private readonly remedy: string,
  ) {}

  /** The id of the commit that a revision names, if the clone has it. */
  async resolve(revision: string): Promise<string | undefined> {
    const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
    const { ok, stdout } = await runGit(args, this.options);
    return ok ? stdout.trim() : undefined;
  }

  readCommit(id: string): Promise<Commit> {
    return readCommit((object) => this.#readObject(object), id);
  }

  async close(): Promise<void> {
    await this.#reader?.close();
  }

  async #readObject(id: string): Promise<Buffer> {
    this.#reader ??= new ObjectReader(this.options);
    const bytes = await this.#reader.read(id);
    if (bytes) return bytes;
    throw new ReconcileError("git", { message: `This clone lacks the object ${id}.`, hint: this.remedy });
  }
}
