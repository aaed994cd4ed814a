import {
  CHOMPING_MODE,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import { yamlEvents } from "../../data/yaml-events.js";
import type { Cursor } from "./cursor.js";
import { type Collection, collectionOf, type Document, type Item, itemOf, type Node, scalarOf } from "./model.js";

const BLOCK_HEADER = /[|>][-+\d]*/y;
/** Space, comments, directives and end marks: all that can stand between two documents. */
const BETWEEN_DOCUMENTS = /(?:\s|#.*|(?<=\n)(?:%.*|\.\.\.(?=\s)))*/y;
/** The rest of a line, any blank ones, and a line that holds only a comment. */
const NEXT_COMMENT = /[ \t]*(?:#[^\n]*)?(?:\n[ \t]*(?=\n))*\n([ \t]*)#[^\n]*/y;
/** Null, booleans and numbers in the core schema of YAML 1.2. */
const CORE_VALUE =
  /^(?:|~|null|Null|NULL|true|True|TRUE|false|False|FALSE|0o[0-7]+|0x[\da-fA-F]+|[-+]?(?:(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN))$/;
const PENDING = scalarOf("", "");

/** Whether YAML reads this text, unquoted, as a string. */
export function isPlainString(text: string): boolean {
  return !CORE_VALUE.test(text);
}

export function readYamlDocument(cursor: Cursor): Document {
  return new YamlReader(cursor, yamlEvents(cursor)).read();
}

/** The parser's events give each value's offsets. This assigns the space and comments between them to the nodes. */
class YamlReader {
  #index = 0;
  readonly #anchors = new Map<string, Item>();
  readonly #document: Document = { syntax: "yaml", stream: collectionOf("list", "stream"), hasAnchors: false };

  constructor(
    readonly cursor: Cursor,
    readonly events: Event[],
  ) {}

  read(): Document {
    const { cursor, events } = this;
    const { stream } = this.#document;
    for (let event = events[0]; event?.type === EVENT_ID.DOCUMENT; event = events[++this.#index]) {
      this.#index++;
      this.#anchors.clear();
      const start = cursor.at;
      let before = cursor.match(BETWEEN_DOCUMENTS, "a document");
      if (!event.explicitStart) {
        cursor.at = start + (/^[\s\S]*\n\.\.\..*/.exec(before)?.[0].length ?? 0);
        cursor.prologue();
        before = cursor.text.slice(start, cursor.at);
      }
      const head = event.explicitStart ? cursor.take(cursor.at + 3) : "";
      stream.items.push(this.#fill(itemOf(undefined, before, head, PENDING), -1));
    }
    stream.close = cursor.match(BETWEEN_DOCUMENTS, "the end of the file");
    if (cursor.next !== undefined) cursor.fail("Expected the end of the file");
    return this.#document;
  }

  /** Reads the value of an item whose head has been read. `column` is that of the collection that holds it. */
  #fill(item: Item, column: number): Item {
    const { cursor } = this;
    const event = this.events[this.#index++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT)
      return cursor.fail("Expected a value");
    if (event.type === EVENT_ID.ALIAS) {
      const open = cursor.take(event.anchorStart - 1);
      const text = cursor.take(event.anchorEnd);
      const target = this.#anchors.get(text.slice(1)) ?? cursor.fail(`The alias ${text} has no anchor above it`);
      item.value = { kind: "alias", open, text, target };
    } else {
      const open = cursor.take(Math.max(event.anchorEnd, event.tagEnd));
      if (event.type === EVENT_ID.SCALAR) item.value = this.#scalar(event, open, item);
      else if (event.style === COLLECTION_STYLE.BLOCK) item.value = this.#block(event, open, item, column);
      else item.value = this.#flow(event, open + cursor.take(event.start), item);
      if (event.tagStart >= 0) item.value.tag = cursor.text.slice(event.tagStart, event.tagEnd);
      if (event.anchorStart >= 0) {
        item.value.anchor = { name: cursor.text.slice(event.anchorStart, event.anchorEnd) };
        this.#anchors.set(item.value.anchor.name, item);
        this.#document.hasAnchors = true;
      }
    }
    if (!item.inFlow) item.trail ||= cursor.trail();
    return item;
  }

  #scalar(event: ScalarEvent, properties: string, item: Item): Node {
    const { cursor } = this;
    if (event.valueStart < 0) return scalarOf(properties, "");
    const string = getScalarValue(cursor.text, event);
    if (event.style === SCALAR_STYLE.LITERAL_BLOCK || event.style === SCALAR_STYLE.FOLDED_BLOCK) {
      const open = properties + cursor.trivia();
      const header = cursor.match(BLOCK_HEADER, "a block scalar");
      item.trail = cursor.trail();
      return scalarOf(open, header + cursor.take(this.#contentEnd(event)), string);
    }
    const quote = event.style === SCALAR_STYLE.PLAIN ? 0 : 1;
    const open = properties + cursor.take(event.valueStart - quote);
    return scalarOf(open, cursor.take(event.valueEnd + quote), quote || isPlainString(string) ? string : undefined);
  }

  /** Blank lines after a block scalar are the next item's, unless the scalar keeps them. */
  #contentEnd({ valueEnd, indent, chomping }: ScalarEvent): number {
    const { text, at } = this.cursor;
    let end = valueEnd - 1;
    while (chomping !== CHOMPING_MODE.KEEP && end > at) {
      const start = text.lastIndexOf("\n", end - 1);
      const line = text.slice(start + 1, end);
      if (/[^ ]/.test(line) || (indent >= 0 && line.length > indent)) break;
      end = start;
    }
    return end;
  }

  #block(event: MappingEvent | SequenceEvent, open: string, holder: Item, outer: number): Collection {
    const { cursor } = this;
    const node = collectionOf(event.type === EVENT_ID.MAPPING ? "map" : "list", "block");
    const column = event.start - cursor.text.lastIndexOf("\n", event.start) - 1;
    const indent = " ".repeat(column);
    const keys = node.kind === "map" && new Set<string | undefined>();
    holder.trail = cursor.trail();
    const start = cursor.at;
    while (this.events[this.#index]?.type !== EVENT_ID.POP) {
      const item = itemOf(undefined, cursor.trivia(), "-", PENDING, indent);
      if (!keys) cursor.at++;
      else {
        this.#key(item);
        if (keys.size === keys.add(item.key).size && item.key !== "<<") {
          this.#document.repeated ??= { key: item.key ?? "", line: cursor.lineAt(cursor.at) };
        }
      }
      node.items.push(this.#fill(item, column));
    }
    this.#index++;
    node.open = open;
    if (column > outer) node.close = this.#commentsAt(indent);
    node.text = cursor.text.slice(start, cursor.at);
    return node;
  }

  /** Takes the comments after a collection that are indented as its items are. */
  #commentsAt(indent: string): string {
    const { cursor } = this;
    let end = cursor.at;
    NEXT_COMMENT.lastIndex = end;
    while (NEXT_COMMENT.exec(cursor.text)?.[1]?.startsWith(indent)) end = NEXT_COMMENT.lastIndex;
    return cursor.take(end);
  }

  #flow(event: MappingEvent | SequenceEvent, open: string, holder: Item): Node {
    const { cursor } = this;
    const readItem = (inMap: boolean, before: string, indent: string) => {
      const item = itemOf(undefined, before, "", PENDING, indent);
      item.inFlow = true;
      if (inMap) this.#key(item);
      return this.#fill(item, 0);
    };
    let node: Collection;
    // In `[a: 1]` the pair is a map with no braces.
    if (event.type === EVENT_ID.MAPPING && cursor.next !== "{") {
      node = { ...collectionOf("map", "flow", [readItem(true, "", holder.indent)]), open };
      node.text = cursor.text.slice(event.start, cursor.at);
    } else node = cursor.flow(open, holder.indent, readItem);
    if (this.events[this.#index++]?.type !== EVENT_ID.POP) cursor.fail("Expected the end of a collection");
    // Helm's or Jinja's `{{ name }}` happens to parse, as a map with a map for its key. It has no parts to merge.
    return node.text?.startsWith("{{") ? scalarOf(open, node.text) : node;
  }

  #key(item: Item): void {
    const { cursor } = this;
    const start = cursor.at;
    const event = this.events[this.#index];
    if (event?.type === EVENT_ID.SCALAR && event.fast && event.anchorStart < 0) {
      this.#index++;
      item.key = getScalarValue(cursor.text, event);
      cursor.at = event.valueEnd + (event.style === SCALAR_STYLE.PLAIN ? 0 : 1);
    } else {
      if (/^\?\s/.test(cursor.text.slice(start, start + 2))) cursor.at++;
      const { value } = this.#fill({ ...item, inFlow: true }, Number.POSITIVE_INFINITY);
      item.key = (value.kind === "scalar" ? value.string : undefined) ?? value.text;
    }
    const colon = cursor.triviaEnd();
    if (cursor.text[colon] === ":") cursor.at = colon + 1;
    item.head = cursor.text.slice(start, cursor.at);
  }
}
