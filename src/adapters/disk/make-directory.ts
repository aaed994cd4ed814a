import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "./errors.js";

/** Another run may remove a parent that has just been made, because it is still empty. */
const RETRIES = 5;

/**
 * Makes a directory with its parents, and returns the topmost one that it made. Node's `recursive` option loops forever
 * under a parent that exists but accepts no child, such as a deleted directory or `/proc`.
 */
export function makeDirectory(path: string, mode?: number): string | undefined {
  let top: string | undefined;
  for (let retries = RETRIES; ; retries--) {
    try {
      mkdirSync(path, mode);
      return top ?? path;
    } catch (error) {
      if (errorCode(error) === "EEXIST") return top;
      if (errorCode(error) !== "ENOENT" || retries === 0 || dirname(path) === path) throw error;
    }
    const above = makeDirectory(dirname(path), mode);
    top ??= above;
  }
}
