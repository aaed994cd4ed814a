import type { OutputFile } from "../layers/compose.js";
import type { Entry } from "../tree.js";

/** What the baseline keeps of a file. */
export function storedForm(file: OutputFile): Entry {
  return file.entry;
}
