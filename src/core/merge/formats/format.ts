import type { MergedText, Resolve } from "../text/conflict.js";
import type { Sides } from "../text/lines.js";

export interface FormatInput {
  path: string;
  /** Three different texts, with LF line ends, a final one, and no byte order mark. */
  texts: Sides<string>;
  /** There is no base, and `texts.base` is empty. */
  adoption: boolean;
  resolve: Resolve;
}

/** Merges one kind of file. Returns `undefined` for any other kind, and for a file that it cannot parse. */
export type MergeFormat = (input: FormatInput) => MergedText | undefined;
