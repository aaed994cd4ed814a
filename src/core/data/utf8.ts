import { isUtf8 } from "node:buffer";
import { type ErrorCode, type Position, ReconcileError } from "../errors.js";
import { type Entry, textOf } from "../tree.js";

/** The text of a file that a person wrote for us. Another encoding is refused, or its accents would be lost unseen. */
export function utf8Text(entry: Entry, at: Position, code: ErrorCode): string {
  const text = textOf(entry);
  if (isUtf8(entry.bytes)) return text;
  const line = text.split("\ufffd", 1)[0]?.split("\n").length;
  throw new ReconcileError(code, { ...at, line, message: "The file is not UTF-8.", hint: "Save it as UTF-8." });
}
