import type { Cursor } from "./cursor.js";
import { collectionOf, type Document, type Item, itemOf, type Node, scalarOf } from "./model.js";

const STRING = /"[^"\\\n]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\n]*)*"/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/y;

/** JSON, with comments and trailing commas allowed. */
export function readJson(cursor: Cursor): Document {
  const decode = (text: string): string => {
    if (!text.includes("\\")) return text.slice(1, -1);
    // Editors leave raw tabs in strings, which `JSON.parse` would refuse.
    return text.slice(1, -1).replace(/\\(?:u.{4}|.)/g, (sequence) => JSON.parse(`"${sequence}"`));
  };

  const readValue = (open: string, indent: string): Node => {
    const { next } = cursor;
    if (next === "{" || next === "[") return cursor.flow(open, indent, readItem);
    if (next !== '"') return scalarOf(open, cursor.match(LITERAL, "a value"));
    const text = cursor.match(STRING, "a closed string with valid escapes");
    return scalarOf(open, text, decode(text));
  };

  const readItem = (inMap: boolean, before: string, indent: string): Item => {
    if (!inMap) return itemOf(undefined, before, "", readValue("", indent), indent);
    const start = cursor.at;
    const key = decode(cursor.match(STRING, "a key in double quotes"));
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
  return { syntax: "json", stream, hasAnchors: false };
}

export function checkJson(cursor: Cursor): void {
  try {
    JSON.parse(cursor.text);
  } catch {
    // It may only have comments.
    readJson(cursor);
  }
}
