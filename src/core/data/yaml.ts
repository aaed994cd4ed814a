import {
  Composer,
  type CST,
  Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  Scalar,
  type YAMLMap,
} from "yaml";
import { type ErrorCode, type Position, type Problem, ReconcileError } from "../errors.js";
import type { Entry } from "../tree.js";
import { checkSize, MAX_DEPTH, MAX_VALUES, tooDeep, tooLarge, valuesIn } from "./limits.js";
import { type DataNode, fromPlain, mapOf, type ScalarNode } from "./node.js";
import { utf8Text } from "./utf8.js";

const MAX_MEGABYTES = 8;
const MAX_TOKENS = 750_000;
/** Words that YAML 1.1 readers take for a boolean, a date or a number unless they are quoted. */
const OLD_YAML_VALUE = /^(y|n|yes|no|on|off|\d{4}-\d\d?-\d\d?([T ].*)?|\d+([:_]\d+)+)$/i;

type At = (offset?: number) => Position;

export function readYaml(entry: Entry, origin: Position, code: ErrorCode): DataNode {
  checkSize(entry.bytes, MAX_MEGABYTES, origin);
  return parseYaml(utf8Text(entry, origin, code), origin, code);
}

export function parseYaml(text: string, origin: Position, code: ErrorCode): DataNode {
  checkSize(text, MAX_MEGABYTES, origin);
  const lines = new LineCounter();
  lines.addNewLine(0);
  const at: At = (offset = 0) => ({ ...origin, line: lines.linePos(offset).line });
  // The library's own test for repeated keys takes quadratic time.
  const documents = [
    ...new Composer({ uniqueKeys: false }).compose(
      tokensOf(text.replace(/\r(?!\n)/g, "\n"), lines, at),
      true,
      text.length,
    ),
  ];

  const [error] = documents.flatMap((document) => document.errors);
  if (error) {
    const hint = text.includes("\u00a0")
      ? "The file has no-break spaces, as text from a web page does. Replace them with plain ones."
      : "Fix the YAML there.";
    throw new ReconcileError(code, { ...at(error.pos[0]), message: `${error.message}.`, hint });
  }
  const [first, second] = documents.filter(
    ({ contents }) => contents && !(isScalar(contents) && contents.value === null),
  );
  if (second) {
    const message = "The file holds more than one YAML document.";
    throw new ReconcileError(code, { ...at(second.range[0]), message, hint: 'Remove this "---".' });
  }
  const reader = new NodeReader(at);
  const node = reader.read(first?.contents, at(), 0);
  if (reader.problems.length > 0) throw new ReconcileError(code, reader.problems);
  return node;
}

/** Parses step by step, to stop at a limit before the memory or the stack is spent. */
function* tokensOf(text: string, lines: LineCounter, at: At): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++count > MAX_TOKENS) throw tooLarge(`${MAX_TOKENS} YAML tokens`, at(parser.offset));
    if (parser.stack.length > 2 * MAX_DEPTH) throw tooDeep(at(parser.offset));
    yield* parser.next(lexeme);
  }
  yield* parser.end();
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
  #values = 0;
  #deepest = 0;

  constructor(private readonly at: At) {}

  read(node: unknown, at: Position, depth: number): DataNode {
    if (isAlias(node)) return this.#alias(node.source, at, depth);
    const anchor = (node as Node | null | undefined)?.anchor;
    if (!anchor) return this.#convert(node, at, depth);
    const [values, deepest] = [this.#values, this.#deepest];
    this.#anchors.set(anchor, "open");
    this.#deepest = depth;
    const converted = this.#convert(node, at, depth);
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

  #convert(node: unknown, at: Position, depth: number): DataNode {
    const text = isScalar(node) ? (node.source ?? "") : "";
    this.#spend(valuesIn(text), depth, at);
    if (isMap(node)) return this.#map(node, at, depth);
    if (isSeq(node)) return { kind: "list", items: node.items.map((i) => this.read(i, this.#start(i), depth + 1)), at };
    if (!isScalar(node)) return fromPlain(null, at);
    const value = (typeof node.value === "object" && node.value !== null ? text : node.value) as ScalarNode["value"];
    const needsQuotes = node.type !== Scalar.PLAIN && OLD_YAML_VALUE.test(text);
    return needsQuotes ? { kind: "scalar", value, text, needsQuotes, at } : { kind: "scalar", value, text, at };
  }

  #map(map: YAMLMap, at: Position, depth: number): DataNode {
    const entries = new Map<string, DataNode>();
    const written = new Set<string>();
    for (const pair of map.items) {
      const here = this.#start(pair.key);
      const key = this.read(pair.key, here, depth + 1);
      const value = this.read(pair.value, here, depth + 1);
      const complain = (message: string, hint: string) => this.problems.push({ ...here, message, hint });
      if (key.kind !== "scalar") complain("A key is a map or a list.", 'Quote a value that starts with "{" or "[".');
      else if (key.text === "<<" && (pair.key as Scalar).type === Scalar.PLAIN) {
        for (const source of value.kind === "list" ? value.items : [value]) {
          if (source.kind !== "map") complain('"<<" merges maps only.', 'Write "<<: *anchor".');
          else for (const [name, merged] of source.entries) if (!entries.has(name)) entries.set(name, merged);
        }
      } else if (written.has(key.text)) complain(`The key "${key.text}" is repeated.`, "Keep one.");
      else {
        written.add(key.text);
        entries.set(key.text, value);
      }
    }
    return { kind: "map", entries, at };
  }

  #start(node: unknown): Position {
    return this.at((node as Node | null)?.range?.[0]);
  }
}

/** `commentOn` gives the comment to put after a value that takes one line. */
export function printYaml(node: DataNode, commentOn?: (node: DataNode) => string): string {
  const document = new Document(null, { customTags: (tags) => [spelt, ...tags] });
  const quoted = (value: unknown) => Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE });
  const scalar = (each: ScalarNode) => {
    if (typeof each.value === "number") return new Scalar(each);
    return each.needsQuotes ? quoted(each.value) : new Scalar(each.value);
  };
  const convert = (each: DataNode): unknown => {
    if (each.kind === "scalar") return Object.assign(scalar(each), { comment: commentOn?.(each) });
    const inner =
      each.kind === "list"
        ? each.items.map(convert)
        : new Map([...each.entries].map(([key, value]) => [key === "<<" ? quoted(key) : key, convert(value)]));
    const collection = document.createNode(inner, { aliasDuplicateObjects: false }) as YAMLMap;
    if (collection.items.length > 0) return collection;
    return Object.assign(collection, { flow: true, comment: commentOn?.(each) });
  };
  document.contents = convert(node) as Scalar<null>;
  return document.toString({ lineWidth: 0 });
}

/** Writes a number as its author spelt it. */
const spelt = {
  tag: "!spelt",
  default: true,
  identify: (value: unknown) => (value as DataNode | null)?.kind === "scalar",
  resolve: (text: string) => text,
  stringify: ({ value }: Scalar) => (value as ScalarNode).text,
};
