import { renameSync } from "node:fs";
import { RETRY_WAITS_MS } from "../retry.js";
import { errorCode } from "./errors.js";

/** Windows refuses to rename a file, or over one, while a virus scanner or an editor has it open. That soon passes. */
export function rename(from: string, to: string): void {
  for (const wait of process.platform === "win32" ? RETRY_WAITS_MS : []) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!["EPERM", "EACCES", "EBUSY"].includes(errorCode(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    }
  }
  renameSync(from, to);
}
