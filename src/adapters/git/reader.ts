import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { MAX_FILE_MEGABYTES } from "../../core/data/limits.js";
import { ReconcileError } from "../../core/errors.js";
import { type GitOptions, startGit, watchForHang } from "./process.js";

interface Request {
  resolve(bytes: Buffer | undefined): void;
  reject(error: Error): void;
}

/** Reads any number of objects through one `git cat-file --batch`. */
export class ObjectReader {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<void>;
  #requests: Request[] = [];
  #answered = 0;
  #unsent = "";
  #chunks: Buffer[] = [];
  #buffered = 0;
  /** How many bytes complete the next answer, so that a large blob's chunks are joined only once. */
  #needed = 0;
  /** The remaining bytes of an object that was refused as too large. */
  #toSkip = 0;
  #failure: Error | undefined;

  /** Runs while requests are pending: in a partial clone, git may go to the network for an object. */
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: GitOptions) {
    this.#child = startGit(["cat-file", "--batch"], options);
    this.#child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#child.stderr.resume();
    this.#closed = new Promise((resolve) => {
      const stop = (cause: unknown) => {
        this.#fail(new ReconcileError("git", { message: "git cat-file stopped early." }, { cause }));
        resolve();
      };
      this.#child.on("error", stop).on("close", stop);
    });
  }

  /** An object's content, or `undefined` if the repository lacks it. */
  read(id: string): Promise<Buffer | undefined> {
    if (this.#failure) return Promise.reject(this.#failure);
    if (this.#unsent === "") {
      queueMicrotask(() => {
        this.#child.stdin.write(this.#unsent);
        this.#unsent = "";
      });
    }
    this.#timer ??= watchForHang(this.#child, this.options, (error) => this.#fail(error));
    this.#unsent += `${id}\n`;
    return new Promise((resolve, reject) => this.#requests.push({ resolve, reject }));
  }

  close(): Promise<void> {
    this.#child.stdin.end();
    return this.#closed;
  }

  #fail(error: Error): void {
    clearTimeout(this.#timer);
    this.#failure ??= error;
    for (const request of this.#requests.slice(this.#answered)) request.reject(this.#failure);
  }

  #receive(chunk: Buffer): void {
    this.#timer?.refresh();
    const dropped = Math.min(this.#toSkip, chunk.length);
    this.#toSkip -= dropped;
    if (dropped === chunk.length) return;
    this.#chunks.push(chunk.subarray(dropped));
    this.#buffered += chunk.length - dropped;
    if (this.#buffered < this.#needed) return;
    let rest = Buffer.concat(this.#chunks);
    this.#needed = 0;
    for (let start = rest.indexOf(10) + 1; start > 0; start = rest.indexOf(10) + 1) {
      // `<id> <type> <size>`, or `<id> missing`.
      const [id, , size] = rest.toString("latin1", 0, start).split(" ");
      const end = size === undefined ? start : start + Number(size) + 1;
      if (Number(size) > MAX_FILE_MEGABYTES * 2 ** 20) {
        const message = `A file is larger than ${MAX_FILE_MEGABYTES} MB.`;
        const hint = `Find it with \`git log --find-object=${id}\`, then exclude it or remove it.`;
        this.#requests[this.#answered++]?.reject(new ReconcileError("limit", { message, hint }));
        this.#toSkip = Math.max(0, end - rest.length);
        rest = rest.subarray(end);
        continue;
      }
      if (end > rest.length) {
        this.#needed = end;
        break;
      }
      this.#requests[this.#answered++]?.resolve(size === undefined ? undefined : rest.subarray(start, end - 1));
      rest = rest.subarray(end);
    }
    this.#chunks = [rest];
    this.#buffered = rest.length;
    if (this.#answered < this.#requests.length) return;
    clearTimeout(this.#timer);
    [this.#requests, this.#answered, this.#timer] = [[], 0, undefined];
  }
}
