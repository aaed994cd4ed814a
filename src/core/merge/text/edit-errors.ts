/** The errors that editing gives in every format with keys. */
import { type Position, ReconcileError } from "../../errors.js";

export function repeatedKey(key: string, at: Position): ReconcileError {
  return new ReconcileError("layer", { ...at, message: `The key "${key}" is repeated.`, hint: "Keep one." });
}

/** The edited text did not read back as the intended value. */
export function unwritable(file: string, syntax?: string): ReconcileError {
  const message = `The result cannot be written${syntax ? ` as ${syntax.toUpperCase()}` : ""} in this file's layout.`;
  return new ReconcileError("layer", {
    file,
    message,
    hint: "Replace the whole file, or change it with a text patch.",
  });
}
