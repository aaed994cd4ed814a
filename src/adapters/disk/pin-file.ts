import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PIN_FILE } from "../../core/paths.js";
import { type Lock, serializeLock } from "../../core/pins/lock.js";
import { writingTo } from "./errors.js";
import { rename } from "./rename.js";
import { withStaging } from "./staging.js";

/** Replaces the lock in one step, so that no reader and no killed run sees half of it. */
export function writePinFile(directory: string, lock: Lock): void {
  const write = (staging: string) => {
    // Under this name, what a killed run leaves is never composed as one of the layer's files.
    const file = join(staging, "node_modules");
    writeFileSync(file, serializeLock(lock), { flush: true });
    rename(file, join(directory, PIN_FILE));
  };
  writingTo(join(directory, PIN_FILE), () => withStaging(directory, `.${PIN_FILE}-`, write));
}
