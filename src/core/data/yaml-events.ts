import { EVENT_ID, type Event, parseEvents, YAMLException } from "js-yaml";
import { MAX_MERGED_DEPTH } from "./limits.js";

/** How many characters may be parsed in all while shallow lines are being mended. */
const MAX_EFFORT = 50_000_000;
/** A line up to its comment. */
const CODE = /^(?:"(?:\\.|[^"\\])*"|'[^']*'|[^#]|(?<=\S)#)*/;
const UNCLOSED = /^(unexpected end of|missed comma)/;
/** Text that YAML 1.1 readers, which are still common, take for a boolean, a number or a date unless it is quoted. */
export const OLD_YAML_VALUE =
  /^(?:y|n|yes|no|on|off|[-+]?[\d_:]+(?:\.[\d_]*)?|0b[01_]+|\d{4}-\d\d?-\d\d?(?:[T ].*)?)$/i;

/** A YAML text with LF line ends, and how to refuse it. */
export interface YamlSource {
  readonly text: string;
  /** Set if it has a line that strict readers refuse. */
  isLax?: boolean;
  lineAt(offset: number): number;
  fail(cause: string, line: number): never;
  failTooDeep(line: number): never;
}

/** Where the values of a YAML text are. A fault is an error with file and line. */
export function yamlEvents(source: YamlSource): Event[] {
  const bareReturn = source.text.indexOf("\r");
  if (bareReturn >= 0) source.fail("A line ends in a carriage return alone", source.lineAt(bareReturn));
  let firstJoin: number | undefined;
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
      const isShallow = reason === "deficient indentation";
      const joined = isShallow && effort < MAX_EFFORT ? joinedAt(text, at) : text;
      if (joined !== text) {
        firstJoin ??= at;
        text = joined;
        source.isLax = true;
      } else if (firstJoin !== undefined && (isShallow || UNCLOSED.test(reason))) {
        // The parser has run on from there, perhaps to the end of the file.
        source.fail("A quote or a bracket above this line is not closed", source.lineAt(firstJoin));
      } else source.fail(reason.charAt(0).toUpperCase() + reason.slice(1), source.lineAt(at));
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
