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

/** A kind of file that merges better than by lines. */
export interface MergeFormat {
  matches(path: string): boolean;
  /** Gives nothing for a file that it cannot read, which then merges by lines. */
  merge(input: FormatInput): MergedText | undefined;
}
