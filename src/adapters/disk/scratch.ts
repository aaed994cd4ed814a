import { mkdtempSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ifInterrupted } from "../cleanup.js";
import { writingTo } from "./errors.js";

const WHOLE = { recursive: true, force: true, maxRetries: 3 };

/** A temporary directory that only this user can read. It may hold private repos or a key, so a signal removes it too. */
export function scratchDirectory(): { path: string; remove(): Promise<void> } {
  const path = writingTo(tmpdir(), () => mkdtempSync(join(tmpdir(), "stagefreight-")));
  const done = ifInterrupted(() => rmSync(path, WHOLE));
  return { path, remove: () => rm(path, WHOLE).finally(done) };
}
