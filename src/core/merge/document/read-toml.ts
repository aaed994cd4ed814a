import { parse, TomlError } from "smol-toml";
import { MAX_MERGED_DEPTH, MAX_MERGED_VALUES, tooLarge } from "../../data/limits.js";
import { remember } from "../../memo.js";
import { type Cursor, indentAfter } from "./cursor.js";
import { inline } from "./inline.js";
import { type Collection, collectionOf, type Document, type Item, itemOf, type Node, scalarOf } from "./model.js";
import { headerPath, pathOf } from "./print-toml.js";

const KEY = /[\w-]+|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*'/y;
const STRING = /"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"{3,5}|'''[\s\S]*?'{3,5}|"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'/y;
const LITERAL = /[^\s,\]}#]+(?: \d\d:[^\s,\]}#]+)?/y;

/** The library validates the file and decodes its strings. It gives no offsets, so the tree is built here. */
export function readTomlDocument(cursor: Cursor): Document {
  checkToml(cursor);
  return new TomlReader(cursor).read();
}

const decode = (text: string) => (/\\|^"""|^'''/.test(text) ? String(parse(`v = ${text}`).v) : text.slice(1, -1));

export function checkToml(cursor: Cursor): void {
  checkDots(cursor);
  try {
    parse(cursor.text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause = ""] = error.message.split("\n");
    cursor.fail(cause, cursor.lineAt(cursor.text.split("\n", error.line).join("\n").length));
  }
}

/** Limits the tables that dotted keys can create. Dots in strings, of which a lock file has many, do not count. */
function checkDots({ text, file }: Cursor): void {
  if (text.length <= MAX_MERGED_VALUES) return;
  const dots = text.replace(/"[^"\n]*"|'[^'\n]*'/g, "").split(".", MAX_MERGED_VALUES + 1);
  if (dots.length > MAX_MERGED_VALUES) throw tooLarge(`${MAX_MERGED_VALUES} values`, { file });
}

/** Gathers statements into the tree of tables that they describe, wherever in the file each one stands. */
class TomlReader {
  readonly #order = new Map<Item["spelling"], number>();
  readonly #tables = new Map<Collection, Map<string, Item>>();
  readonly #starts = new Map<Collection, number>();
  /** Tables that dotted keys add to. A header may add to them too, and its text is then only a part of them. */
  readonly #dotted = new Set<Collection>();
  /** The tables that the statement being read belongs to, outermost first. */
  #within: Collection[] = [];
  #scattered = false;

  constructor(readonly cursor: Cursor) {}

  read(): Document {
    const { cursor } = this;
    const root = collectionOf("map", "table");
    const stream = collectionOf("list", "stream", [itemOf(undefined, cursor.prologue(), "", root)]);
    const headers: Item[] = [];
    for (let table = root; cursor.triviaEnd() < cursor.text.length; ) {
      const start = cursor.at;
      const before = cursor.trivia();
      let item: Item;
      if (cursor.next === "[") {
        this.#leave(start);
        // The first header is given the blank line that it would need anywhere else. Printing takes it off again.
        item = this.#header(root, root.items.length > 0 ? before : `\n${before}`, start);
        table = item.value as Collection;
        headers.push(item);
      } else item = this.#assign(table, before, indentAfter(before) ?? "");
      item.trail = cursor.trail();
      this.#order.set(item.spelling, start);
    }
    this.#leave(cursor.at);
    for (const table of this.#dotted) table.text = undefined;
    stream.close = cursor.trivia();
    return { syntax: "toml", stream, hasAnchors: false, headers, order: this.#scattered ? this.#order : undefined };
  }

  /** A table's text runs from its first statement to its last, which is enough to tell that it has not changed. */
  #leave(end: number): void {
    for (const table of this.#within) table.text = this.cursor.text.slice(this.#starts.get(table), end);
    this.#within = [];
  }

  #enter(table: Collection, start: number): Collection {
    if (!this.#starts.has(table)) this.#starts.set(table, start);
    this.#within.push(table);
    return table;
  }

  #child(parent: Collection, key: string, kind: Collection["kind"], style: Collection["style"]): Item {
    const item = remember(
      remember(this.#tables, parent, () => new Map()),
      key,
      () => parent.items[parent.items.push(itemOf(key, "", "", collectionOf(kind, style))) - 1] as Item,
    );
    if (item !== parent.items.at(-1)) this.#scattered = true;
    return item;
  }

  #header(root: Collection, before: string, start: number): Item {
    const { cursor } = this;
    const headStart = cursor.at;
    const brackets = cursor.text[headStart + 1] === "[" ? 2 : 1;
    cursor.at += brackets;
    const keys = this.#keys();
    cursor.at += brackets;

    let table = root;
    let item: Item | undefined;
    for (const [index, key] of keys.entries()) {
      const adds = brackets === 2 && index === keys.length - 1;
      item = this.#child(table, key, adds ? "list" : "map", "table");
      table = this.#enter(item.value as Collection, start);
      if (adds) table.items.push(itemOf(undefined, "", "", collectionOf("map", "table")));
      if (table.kind === "list") {
        item = table.items.at(-1) as Item;
        table = this.#enter(item.value as Collection, headStart);
      }
    }
    if (table.items.length > 0) this.#scattered = true;
    const header = item as Item;
    header.before = before;
    header.head = cursor.text.slice(headStart, cursor.at);
    header.indent = indentAfter(before) ?? "";
    header.spelling = { path: headerPath(keys, brackets === 2) };
    return header;
  }

  #assign(table: Collection, before: string, indent: string): Item {
    const { cursor } = this;
    const start = cursor.at;
    const keys = this.#keys();
    const head = cursor.text.slice(start, ++cursor.at);
    const item = itemOf(keys.at(-1), before, head, this.#value(cursor.trivia(), indent), indent);
    item.spelling = { path: pathOf(keys) };
    let parent = table;
    for (const key of keys.slice(0, -1)) {
      parent = this.#child(parent, key, "map", "dotted").value as Collection;
      this.#dotted.add(parent);
    }
    parent.items.push(item);
    return item;
  }

  /** Reads a dotted key and the space around it. */
  #keys(): string[] {
    const { cursor } = this;
    for (const keys: string[] = []; ; cursor.at++) {
      cursor.at = cursor.triviaEnd();
      const key = cursor.match(KEY, "a key");
      if (keys.push(key[0] === '"' || key[0] === "'" ? decode(key) : key) > MAX_MERGED_DEPTH) cursor.failTooDeep();
      cursor.at = cursor.triviaEnd();
      if (cursor.next !== ".") return keys;
    }
  }

  #value(open: string, indent: string): Node {
    const { cursor } = this;
    const { next } = cursor;
    if (next === '"' || next === "'") {
      const text = cursor.match(STRING, "a string");
      return scalarOf(open, text, decode(text));
    }
    if (next !== "[" && next !== "{") return scalarOf(open, cursor.match(LITERAL, "a value"));
    const nested = collectionOf("map", "dotted");
    const node = cursor.flow(open, indent, (inMap, before, inner) =>
      inMap ? this.#assign(nested, before, inner) : itemOf(undefined, before, "", this.#value("", inner), inner),
    );
    // `{ a.b = 1 }` is held as `{ a = { b = 1 } }`, and is spelt that way only once it is edited.
    return this.#tables.has(nested) ? { ...inline(nested, "toml"), open, text: node.text ?? "" } : node;
  }
}
