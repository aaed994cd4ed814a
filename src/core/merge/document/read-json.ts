import type { Cursor } from "./cursor.js";
import { collectionOf, type Document, type Item, itemOf, type Node, scalarOf } from "./model.js";

const STRING = /"[^"\\\n]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\n]*)*"/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/y;

const STRING5 = /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'/y;
const LITERAL5 = /true|false|null|[-+]?(?:Infinity|NaN|0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)/y;
const IDENTIFIER = /[\p{ID_Start}$_][\p{ID_Continue}$]*/uy;

const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", 0: "\0", "\n": "" };

/** Editors leave raw tabs in strings, which `JSON.parse` would refuse. */
function decode(text: string): string {
  if (!text.includes("\\")) return text.slice(1, -1);
  return text
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/gs, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    );
}

/** JSON, with comments and trailing commas allowed, or JSON5. */
export function readJsonDocument(cursor: Cursor): Document {
  const isJson5 = cursor.syntax === "json5";
  const [string, literal] = isJson5 ? [STRING5, LITERAL5] : [STRING, LITERAL];
  const isQuote = () => cursor.next === '"' || (isJson5 && cursor.next === "'");

  const readValue = (open: string, indent: string): Node => {
    const { next } = cursor;
    if (next === "{" || next === "[") return cursor.flow(open, indent, readItem);
    if (!isQuote()) return scalarOf(open, cursor.match(literal, "a value"));
    const text = cursor.match(string, "a closed string with valid escapes");
    return scalarOf(open, text, decode(text));
  };

  const readItem = (inMap: boolean, before: string, indent: string): Item => {
    if (!inMap) return itemOf(undefined, before, "", readValue("", indent), indent);
    const start = cursor.at;
    const key =
      isJson5 && !isQuote()
        ? cursor.match(IDENTIFIER, "a key")
        : decode(cursor.match(string, "a key in double quotes"));
    cursor.at = cursor.triviaEnd();
    if (cursor.next !== ":") cursor.fail('Expected ":"');
    const head = cursor.text.slice(start, ++cursor.at);
    return itemOf(key, before, head, readValue(cursor.trivia(), indent), indent);
  };

  const stream = collectionOf("list", "stream");
  if (cursor.triviaEnd() < cursor.text.length) {
    const root = readItem(false, cursor.trivia(), "");
    root.trail = cursor.trail();
    stream.items.push(root);
  }
  stream.close = cursor.trivia();
  if (cursor.next !== undefined) cursor.fail("Expected the end of the file");
  return { syntax: cursor.syntax, stream, hasAnchors: false };
}

export function checkJson(cursor: Cursor): void {
  try {
    JSON.parse(cursor.text);
  } catch {
    // It may only have comments.
    readJsonDocument(cursor);
  }
}
