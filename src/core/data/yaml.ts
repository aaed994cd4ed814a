import {
  CORE_SCHEMA,
  type DocumentEvent,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import { type ErrorCode, type Position, type Problem, ReconcileError } from "../errors.js";
import type { Entry } from "../tree.js";
import { checkSize, checkValues, MAX_DEPTH, MAX_VALUES, MAX_WRITTEN_VALUES, tooDeep, valuesIn } from "./limits.js";
import { CORE_TAG, type DataNode, fromPlain, isNull, mapOf, positionsIn, type ScalarNode, textNode } from "./node.js";
import { utf8Text } from "./utf8.js";
import { yamlEvents } from "./yaml-events.js";

const MAX_MEGABYTES = 8;
const NO_BREAK_HINT = "The file has no-break spaces, as text from a web page does. Replace them with plain ones.";

export function readYaml(entry: Entry, origin: Position, code: ErrorCode): DataNode {
  checkSize(entry.bytes, MAX_MEGABYTES, origin);
  return parseYaml(utf8Text(entry, origin, code), origin, code);
}

export function parseYaml(source: string, origin: Position, code: ErrorCode): DataNode {
  checkSize(source, MAX_MEGABYTES, origin);
  const text = source.replace(/\r\n?/g, "\n");
  checkValues(text, MAX_WRITTEN_VALUES, origin);
  const lineAt = (offset: number) => text.slice(0, Math.min(offset, text.length - 1)).split("\n").length;
  const events = yamlEvents({
    text,
    lineAt,
    fail(cause, line, advice = "Fix the YAML there.") {
      const hint = text.includes("\u00a0") ? NO_BREAK_HINT : advice;
      throw new ReconcileError(code, { ...origin, line, message: `${cause}.`, hint });
    },
    failTooDeep(line) {
      throw tooDeep({ ...origin, line });
    },
  });

  const reader = new NodeReader(text, events, origin);
  const [first = fromPlain(null), second] = reader.documents();
  if (second) {
    const line = text.split("\n", second.at.line).findLastIndex((each) => /^(---|\.\.\.)(\s|$)/.test(each)) + 1;
    const message = "The file holds more than one YAML document.";
    throw new ReconcileError(code, { ...origin, line, message, hint: 'Remove this "---".' });
  }
  if (reader.problems.length > 0) throw new ReconcileError(code, reader.problems);
  return { ...first, at: { ...origin, line: 1 } };
}

function styleOfKey({ value, text, needsQuotes }: ScalarNode, isBare: boolean): DataNode["keyStyle"] {
  if (typeof value !== "string") return text === "" ? undefined : "plain";
  return needsQuotes && !isBare && /[a-z\d]/i.test(text) ? "quoted" : undefined;
}

/** A finished anchor, with what each alias of it adds to the file's size and depth. */
interface Anchored {
  node: DataNode;
  values: number;
  height: number;
}

class NodeReader {
  readonly problems: Problem[] = [];
  readonly #anchors = new Map<string, Anchored | "open">();
  readonly #at: (offset: number) => Position;
  #directives: DocumentEvent["directives"] = [];
  #index = 0;
  #values = 0;
  #deepest = 0;

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
    origin: Position,
  ) {
    this.#at = positionsIn(text, origin);
  }

  /** The documents that are not empty. */
  documents(): DataNode[] {
    const documents: DataNode[] = [];
    while (this.#index < this.events.length) {
      this.#directives = (this.events[this.#index++] as DocumentEvent).directives;
      while (this.#hasNext()) documents.push(this.#read(this.#start(), 0));
    }
    return documents.filter((document) => !isNull(document));
  }

  /** Whether the open collection has another value. If not, its closing event is consumed. */
  #hasNext(): boolean {
    if (this.events[this.#index]?.type !== EVENT_ID.POP) return true;
    this.#index++;
    return false;
  }

  /** Where the next value is. */
  #start(): Position {
    const event = this.events[this.#index] as Event;
    if (event.type === EVENT_ID.ALIAS) return this.#at(event.anchorStart);
    if (event.type !== EVENT_ID.SCALAR) return this.#at("start" in event ? event.start : 0);
    // The content of a block scalar starts on the line after its header.
    const isBlock = event.style === SCALAR_STYLE.LITERAL_BLOCK || event.style === SCALAR_STYLE.FOLDED_BLOCK;
    return this.#at(Math.max(event.tagStart, event.valueStart - Number(isBlock)));
  }

  #read(at: Position, depth: number): DataNode {
    const event = this.events[this.#index++] as Extract<Event, { anchorStart: number }>;
    const anchor = this.text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.#alias(anchor, at, depth);
    if (event.anchorStart < 0) return this.#tagged(event, at, depth);
    const [values, deepest] = [this.#values, this.#deepest];
    this.#anchors.set(anchor, "open");
    this.#deepest = depth;
    const converted = this.#tagged(event, at, depth);
    this.#anchors.set(anchor, { node: converted, values: this.#values - values, height: this.#deepest - depth });
    this.#deepest = Math.max(deepest, this.#deepest);
    return converted;
  }

  #alias(name: string, at: Position, depth: number): DataNode {
    const target = this.#anchors.get(name);
    if (typeof target !== "object") {
      const message = `The alias *${name} ${target ? "contains itself" : "has no anchor above it"}.`;
      this.problems.push({ ...at, message, hint: "Quote the value if it is text." });
      return mapOf([], at);
    }
    this.#spend(target.values, depth + target.height, at);
    return { ...target.node, at };
  }

  #spend(values: number, depth: number, at: Position): void {
    this.#values += values;
    this.#deepest = Math.max(this.#deepest, depth);
    if (depth > MAX_DEPTH) throw tooDeep(at);
    if (this.#values <= MAX_VALUES) return;
    const message = `Aliases expand to over ${MAX_VALUES} values.`;
    throw new ReconcileError("limit", { ...at, message, hint: "Use fewer aliases of aliases." });
  }

  #tagged(event: ScalarEvent | SequenceEvent | MappingEvent, at: Position, depth: number): DataNode {
    const node = this.#convert(event, at, depth);
    const written = this.text.slice(event.tagStart, event.tagEnd);
    if (event.tagStart < 0 || CORE_TAG.test(written)) return node;
    // A value may be printed in another file, where this one's %TAG lines do not hold.
    const [, handle, name] = /^(!(?:[\w-]*!)?)([^<].*)$/.exec(written) ?? [];
    const directive = this.#directives.find((each) => each.kind === "tag" && each.handle === handle);
    const tag = directive?.kind === "tag" ? `!<${directive.prefix}${name}>` : written;
    if (node.kind !== "scalar") return { ...node, tag };
    // The tool that reads the tag may tell `!reset null` from `!reset "null"`.
    const { style } = event as ScalarEvent;
    return { ...node, tag, needsQuotes: style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED };
  }

  #convert(event: Event, at: Position, depth: number): DataNode {
    const text = event.type === EVENT_ID.SCALAR ? getScalarValue(this.text, event) : "";
    this.#spend(valuesIn(text), depth, at);
    if (event.type === EVENT_ID.SCALAR) return this.#scalar(event, text, at);
    if (event.type === EVENT_ID.MAPPING) return this.#map(at, depth);
    const items: DataNode[] = [];
    while (this.#hasNext()) items.push(this.#read(this.#start(), depth + 1));
    return { kind: "list", items, at };
  }

  #scalar({ style, tagStart, tagEnd }: ScalarEvent, text: string, at: Position): ScalarNode {
    const isPlain = style === SCALAR_STYLE.PLAIN;
    const tag = tagStart < 0 ? undefined : this.text.slice(tagStart, tagEnd);
    // An unquoted negation, such as `!main`, would otherwise be read as an empty text.
    if (tag && !tag.startsWith("!!") && isPlain && text === "") {
      this.problems.push({ ...at, message: `${tag} is read as a tag with no value.`, hint: "Put it in quotes." });
    }
    const isTyped = tag === undefined ? isPlain : /^!!(null|bool|int|float)$/.test(tag);
    return isTyped
      ? { kind: "scalar", value: CORE_SCHEMA.resolveImplicitScalarTag(text).value as ScalarNode["value"], text, at }
      : textNode(text, at);
  }

  #map(at: Position, depth: number): DataNode {
    const entries = new Map<string, DataNode>();
    const written = new Set<string>();
    while (this.#hasNext()) {
      const here = this.#start();
      const { style, tagStart } = this.events[this.#index] as ScalarEvent;
      const isPlain = style === SCALAR_STYLE.PLAIN;
      const key = this.#read(here, depth + 1);
      const value = this.#read(here, depth + 1);
      const complain = (message: string, hint: string) => this.problems.push({ ...here, message, hint });
      if (key.kind !== "scalar") complain("A key is a map or a list.", 'Quote a value that starts with "{" or "[".');
      else if (key.tag) complain(`${key.tag} is read as a tag on a key.`, "Remove it, or put the key in quotes.");
      else if (key.text.startsWith("\u00a0") && isPlain) complain("A key is not indented with spaces.", NO_BREAK_HINT);
      else if (key.text === "<<" && isPlain) {
        for (const source of value.kind === "list" ? value.items : [value]) {
          if (source.kind !== "map") complain('"<<" merges maps only.', 'Write "<<: *anchor".');
          else for (const [name, merged] of source.entries) if (!entries.has(name)) entries.set(name, merged);
        }
      } else if (written.has(key.text)) complain(`The key "${key.text}" is repeated.`, "Keep one.");
      else {
        written.add(key.text);
        const keyStyle = styleOfKey(key, isPlain && tagStart < 0);
        entries.set(key.text, keyStyle ? { ...value, keyStyle } : value);
      }
    }
    return { kind: "map", entries, at };
  }
}
