import { readFileSync } from "node:fs";
import { utf8Text } from "../../core/data/utf8.js";
import { ReconcileError } from "../../core/errors.js";
import { entryOf } from "../../core/tree.js";
import { errorCode } from "./errors.js";

/** The text of a file that the user named as `name`. It may be a pipe. */
export function readNamedFile(path: string, name: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (cause) {
    const code = errorCode(cause);
    const message = code === "ENOENT" ? "The file does not exist." : `The file cannot be read (${code}).`;
    throw new ReconcileError("usage", { file: name, message, hint: "Check the path." }, { cause });
  }
  return utf8Text(entryOf(bytes), { file: name }, "usage");
}
