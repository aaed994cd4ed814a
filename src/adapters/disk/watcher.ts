import { relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type FSWatcher, watch } from "chokidar";
import type { Problem } from "../../core/errors.js";
import { NEVER_COMPOSED } from "../../core/layers/graph/files.js";

/** A save or a git checkout is many events. Waiting for their end keeps a half-made template out of the repo. */
const QUIET_MS = 100;

/** Tells when something has changed below any of a growing set of paths. */
export class Watcher {
  readonly #watchers = new Map<string, FSWatcher>();
  #isDirty = false;
  #wake = () => {};

  constructor(
    /** A directory whose changes do not count, if it lies inside a watched one. */
    private readonly output: string,
    private readonly warn: (problem: Problem) => void,
    private readonly signal: AbortSignal | undefined,
  ) {
    signal?.addEventListener("abort", () => this.#wake());
  }

  /** A new path counts as changed, because it may have changed before it was watched. */
  async add(paths: readonly string[]): Promise<void> {
    for (const root of paths) {
      if (this.#watchers.has(root)) continue;
      const ignored = (path: string) =>
        relative(this.output, path) === "" ||
        relative(root, path)
          .split(sep)
          .some((name) => NEVER_COMPOSED.has(name));
      const watcher = watch(root, { ignored, ignoreInitial: true, followSymlinks: false })
        .on("all", () => this.#touch())
        .on("error", (error) => this.warn({ message: `Cannot watch all of ${root}: ${(error as Error).message}` }));
      this.#watchers.set(root, watcher);
      await new Promise<void>((resolve) => watcher.once("ready", resolve));
      this.#touch();
    }
  }

  /** Waits for a change, then for quiet. False once the signal has ended the watch. */
  async changed(): Promise<boolean> {
    if (!this.#isDirty && !this.signal?.aborted) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    while (this.#isDirty && !this.signal?.aborted) {
      this.#isDirty = false;
      await sleep(QUIET_MS);
    }
    return !this.signal?.aborted;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#watchers.values()].map((watcher) => watcher.close()));
  }

  #touch(): void {
    this.#isDirty = true;
    this.#wake();
  }
}
