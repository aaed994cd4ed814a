import { readFileSync } from "node:fs";
import { ReconcileError } from "../../core/errors.js";

/** The text of a file that the user named as `name`. It may be a pipe. */
export function readNamedFile(path: string, name: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const message = code === "ENOENT" ? "The file does not exist." : `The file cannot be read (${code}).`;
    throw new ReconcileError("usage", { file: name, message, hint: "Check the path." }, { cause });
  }
}
