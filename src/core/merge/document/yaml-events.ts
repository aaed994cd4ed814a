import { EVENT_ID, type Event, parseEvents, YAMLException } from "js-yaml";
import { type Cursor, MAX_DEPTH } from "./cursor.js";

/** How many characters may be parsed in all while shallow lines are being mended. */
const MAX_EFFORT = 50_000_000;
/** A line up to its comment. */
const CODE = /^(?:"(?:\\.|[^"\\])*"|'[^']*'|[^#]|(?<=\S)#)*/;

/** Where the values of a YAML text are. A fault is an error with file and line. */
export function yamlEvents(cursor: Cursor): Event[] {
  const bareReturn = cursor.text.indexOf("\r");
  if (bareReturn >= 0) cursor.fail("A line ends in a carriage return alone", cursor.lineAt(bareReturn));
  for (let { text } = cursor, effort = 0; ; effort += text.length) {
    try {
      const events = parseEvents(text, { maxDepth: MAX_DEPTH });
      // Values are decoded from the real text, where a joined scalar still has its line break.
      return effort === 0
        ? events
        : events.map((each) => (each.type === EVENT_ID.SCALAR ? { ...each, fast: false } : each));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const at = error.mark?.position ?? 1;
      if (error.reason.includes("maxDepth")) cursor.failTooDeep(cursor.lineAt(at));
      const joined = error.reason === "deficient indentation" && effort < MAX_EFFORT ? joinedAt(text, at) : text;
      if (joined === text) cursor.fail(error.reason.charAt(0).toUpperCase() + error.reason.slice(1), cursor.lineAt(at));
      text = joined;
      cursor.isLax = true;
    }
  }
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
