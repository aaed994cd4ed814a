import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

const ABANDONED_AFTER_MS = 60 * 60 * 1000;

/** Gives `write` a temporary directory in `parent` to rename files from. Removes those that killed runs left. */
export function withStaging(parent: string, prefix: string, write: (staging: string) => void): void {
  for (const name of readdirSync(parent).filter((each) => each.startsWith(prefix))) {
    const changed = statSync(join(parent, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changed > ABANDONED_AFTER_MS) rmSync(join(parent, name), { recursive: true, force: true });
  }
  const staging = mkdtempSync(join(parent, prefix));
  try {
    write(staging);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
