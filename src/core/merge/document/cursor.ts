import { checkValues, MAX_MERGED_DEPTH, MAX_MERGED_VALUES } from "../../data/limits.js";
import { ReconcileError } from "../../errors.js";
import { type Collection, collectionOf, type Item, isJson, type Syntax } from "./model.js";

const NEWLINE = 10;
const isSpace = (code: number) => code === 32 || code === 9 || code === 13;

/** A place in a file's text, with the reading that all three syntaxes share: space, comments and brackets. */
export class Cursor {
  at = 0;
  /** Set on syntax that strict parsers refuse: a trailing comma in JSON, or an under-indented line in a YAML value. */
  isLax = false;
  readonly text: string;
  #depth = 0;

  constructor(
    source: string,
    readonly file: string,
    readonly syntax: Syntax,
  ) {
    checkValues(source, MAX_MERGED_VALUES, { file });
    // A join gives one flat string, which is faster to index than the rope that `+` makes.
    this.text = ["\n", source].join("");
  }

  get next(): string | undefined {
    return this.text[this.at];
  }

  lineAt(offset: number): number {
    return this.text.slice(0, Math.min(offset, this.text.length - 1)).split("\n").length - 1;
  }

  fail(cause: string, line = this.lineAt(this.at), hint = `Fix the ${this.syntax.toUpperCase()} there.`): never {
    throw new ReconcileError("layer", { file: this.file, line, message: `${cause}.`, hint });
  }

  failTooDeep(line = this.lineAt(this.at)): never {
    const message = `Values are nested over ${MAX_MERGED_DEPTH} deep.`;
    throw new ReconcileError("limit", { file: this.file, line, message, hint: "Flatten the file." });
  }

  /** The text up to `end`, where the cursor then stands. */
  take(end: number): string {
    const start = this.at;
    if (end <= start) return "";
    this.at = end;
    return this.text.slice(start, end);
  }

  /** Takes what a sticky pattern matches. */
  match(pattern: RegExp, expected: string): string {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.take(pattern.lastIndex) : this.fail(`Expected ${expected}`);
  }

  /** Where the space and comments that start here end. */
  triviaEnd(acrossLines = true): number {
    const { text } = this;
    let { at } = this;
    for (const { length } = text; at < length; ) {
      const code = text.charCodeAt(at);
      if (code > 47) break;
      if (code === NEWLINE ? acrossLines : code === 32 || isSpace(code)) at++;
      else if (isJson(this.syntax) ? code === 47 && text[at + 1] === "/" : code === 35) at = text.indexOf("\n", at);
      else if (isJson(this.syntax) && code === 47 && text[at + 1] === "*") {
        const end = text.indexOf("*/", at + 2);
        at = end < 0 ? this.fail("A comment is not closed", this.lineAt(at)) : end + 2;
      } else break;
    }
    return at;
  }

  trivia(): string {
    return this.take(this.triviaEnd());
  }

  /** The rest of the line, if that is only space and comments. */
  trail(): string {
    const end = this.triviaEnd(false);
    return this.text.charCodeAt(end) === NEWLINE ? this.take(end) : "";
  }

  /** Comments at the top that a blank line sets apart: they are about the file, not about its first key. */
  prologue(): string {
    return this.take(this.at + this.text.slice(this.at, this.triviaEnd()).lastIndexOf("\n\n") + 1);
  }

  /** Reads the bracketed collection that starts here. `readItem` reads from an item's head to the end of its value. */
  flow(open: string, indent: string, readItem: (inMap: boolean, before: string, indent: string) => Item): Collection {
    if (++this.#depth > MAX_MERGED_DEPTH) this.failTooDeep();
    const start = this.at++;
    const inMap = this.text[start] === "{";
    const closer = inMap ? "}" : "]";
    const node = collectionOf(inMap ? "map" : "list", "flow");
    node.open = open;
    node.remark = this.trail();
    let before = this.trivia();
    for (let lineIndent = indent; this.next !== closer; before = this.trivia()) {
      if (node.items.at(-1)?.comma === "") this.fail(`Expected "," or "${closer}"`);
      lineIndent = indentAfter(before) ?? lineIndent;
      const item = readItem(inMap, before, lineIndent);
      const end = this.triviaEnd();
      if (this.text[end] === ",") item.comma = this.take(end + 1);
      item.trail = this.trail();
      item.inFlow = true;
      node.items.push(item);
    }
    if (this.syntax === "json" && node.items.at(-1)?.comma) this.isLax = true;
    node.close = before;
    node.text = this.text.slice(start, ++this.at);
    this.#depth--;
    return node;
  }
}

/** The indentation of the line on which trivia ends, if it starts a new one. */
export function indentAfter(trivia: string): string | undefined {
  let start = trivia.length;
  while (start > 0 && trivia.charCodeAt(start - 1) !== NEWLINE) start--;
  if (start === 0) return undefined;
  let end = start;
  while (isSpace(trivia.charCodeAt(end))) end++;
  return trivia.slice(start, end);
}
