import { EVENT_ID, type Event, parseEvents, YAMLException } from "js-yaml";
import { MAX_MERGED_DEPTH } from "./limits.js";
import { mistakeAt } from "./yaml-mistakes.js";

/** The most characters to parse over all retries, each of which repairs one under-indented line. */
const MAX_EFFORT = 50_000_000;
/** A line up to its comment. */
const CODE = /^(?:"(?:\\.|[^"\\])*"|'[^']*'|[^#]|(?<=\S)#)*/;
/** The parser's errors after it has read past a missing quote or bracket. */
const RAN_ON = /^(unexpected end of|missed comma|(deficient|bad) indentation)/;

/** A YAML text with LF line ends, and how to refuse it. */
interface YamlSource {
  readonly text: string;
  /** Set if it has a line that strict readers refuse. */
  isLax?: boolean;
  lineAt(offset: number): number;
  fail(cause: string, line: number, hint?: string): never;
  failTooDeep(line: number): never;
}

/** The parser's events, which give each value's offsets. A syntax error is thrown with its file and line. */
export function yamlEvents(source: YamlSource): Event[] {
  const bareReturn = source.text.indexOf("\r");
  if (bareReturn >= 0) source.fail("A line ends in a carriage return alone", source.lineAt(bareReturn));
  const joins: number[] = [];
  for (let { text } = source, effort = 0; ; effort += text.length) {
    try {
      const events = parseEvents(text, { maxDepth: MAX_MERGED_DEPTH });
      // Values are decoded from the real text, where a joined scalar still has its line break.
      return effort === 0
        ? events
        : events.map((each) => (each.type === EVENT_ID.SCALAR ? { ...each, fast: false } : each));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const { reason } = error;
      const at = error.mark?.position ?? 1;
      if (reason.includes("maxDepth")) source.failTooDeep(source.lineAt(at));
      const joined = reason === "deficient indentation" && effort < MAX_EFFORT ? joinedAt(text, at) : text;
      if (joined !== text) {
        joins.push(at);
        text = joined;
        source.isLax = true;
        continue;
      }
      const open = RAN_ON.test(reason) ? firstOpenJoin(source.text, text, joins) : undefined;
      if (open !== undefined) source.fail("A quote or a bracket above this line is not closed", source.lineAt(open));
      const mistake = mistakeAt(source.text, at, reason);
      source.fail(mistake.cause, source.lineAt(mistake.at), mistake.hint);
    }
  }
}

/** The first joined line after which the text never parses again: a quote or bracket above it is not closed. */
function firstOpenJoin(written: string, joined: string, joins: readonly number[]): number | undefined {
  const isClosed = (at: number) => {
    try {
      parseEvents(joined.slice(0, `${written}\n`.indexOf("\n", at)), { maxDepth: MAX_MERGED_DEPTH });
      return true;
    } catch (error) {
      if (error instanceof YAMLException) return false;
      throw error;
    }
  };
  return joins[joins.findLastIndex(isClosed) + 1];
}

/**
 * YAML wants every line between brackets or quotes indented past its key, but libyaml does not, and many files put a
 * closing `]` right under the key (https://github.com/nodeca/js-yaml/issues/768).
 * This gives a text of the same length in which the line at `at` continues the last.
 */
function joinedAt(text: string, at: number): string {
  if (at >= text.length) return text;
  let end = text.lastIndexOf("\n", at);
  while (end > 0) {
    const start = text.lastIndexOf("\n", end - 1) + 1;
    const code = CODE.exec(text.slice(start, end))?.[0] ?? "";
    if (code.trim() !== "") return text.slice(0, start + code.length).padEnd(at) + text.slice(at);
    end = start - 1;
  }
  return text;
}
