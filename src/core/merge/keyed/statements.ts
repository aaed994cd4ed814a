import { indentOf, splitLines } from "../text/diff.js";
import { commentOf, type KeyedEntry, type Reader, rootEntry } from "./entry.js";

/** A comment, or a line with those that continue it. */
export interface Statement {
  /** The blank lines above it, and its indentation. */
  before: string;
  text: string;
  isComment: boolean;
  line: number;
}

/** The index of the last line of the statement that starts at `first`. */
export type Extent = (lines: readonly string[], first: number) => number;

/** A line that ends in an odd number of backslashes goes on. */
export const untilNoBackslash: Extent = (lines, first) => {
  let last = first;
  while (last + 1 < lines.length && /(?<!\\)(?:\\\\)*\\\n/.test(lines[last] as string)) last++;
  return last;
};

/** `close` is the blank lines at the end. */
export function splitStatements(text: string, comment: RegExp, extent: Extent = (_, first) => first) {
  const lines = splitLines(text);
  const statements: Statement[] = [];
  let blank = "";
  for (let first = 0; first < lines.length; first++) {
    const line = lines[first] as string;
    const indent = indentOf(line);
    if (indent === line.length) {
      blank += line;
      continue;
    }
    const isComment = comment.test(line.slice(indent));
    const last = isComment ? first : extent(lines, first);
    const source = line.slice(indent) + lines.slice(first + 1, last + 1).join("");
    statements.push({ before: blank + line.slice(0, indent), text: source, isComment, line: first + 1 });
    [blank, first] = ["", last];
  }
  return { statements, close: blank };
}

type ReadStatement = (statement: Statement, file: string) => KeyedEntry;

/** A reader of a file with no sections. `entryOf` reads each statement that is not a comment. */
export function flatReader(comment: RegExp, entryOf: ReadStatement, extent?: Extent): Reader {
  return (text, file) => {
    const { statements, close } = splitStatements(text, comment, extent);
    const read = (each: Statement) => (each.isComment ? commentOf(each.before, each.text) : entryOf(each, file));
    return rootEntry(statements.map(read), close);
  };
}
