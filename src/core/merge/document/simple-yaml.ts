import { CHOMPING_MODE, COLLECTION_STYLE, EVENT_ID, type Event, SCALAR_STYLE, type ScalarStyle } from "js-yaml";
import { MAX_DEPTH } from "./cursor.js";

/** In a longer text, one line could exhaust the stack of the pattern below. */
const MAX_LENGTH = 200_000;

const KEY = /\w[\w./-]*/.source;
const PLAIN = /[\w./$^~(](?:[!"$-9;-~]|:(?=[!-~])|(?<! )#| (?=[!"$-~]))*/.source;
const QUOTED = /"[ !#-[\]-~]*"|'[ -&(-~]*'/.source;
const WORDS = /\[(?:\w[\w./-]*(?:, \w[\w./-]*)*)?\]/.source;
/** Indentation, a dash, a key, a value and a comment, each of which may be missing. */
const LINE = new RegExp(
  `\\n( *)(?! )(- +(?! ))?(?:(${KEY}):( +(?! )|(?=\\n)))?(${PLAIN}|${QUOTED}|${WORDS})?(?: *(?<=\\s)#[ -~]*)?(?=\\n)`,
  "y",
);

const POP: Event = { type: EVENT_ID.POP };

const scalar = (valueStart: number, valueEnd: number, style: ScalarStyle = SCALAR_STYLE.PLAIN): Event => ({
  type: EVENT_ID.SCALAR,
  valueStart,
  valueEnd,
  anchorStart: -1,
  anchorEnd: -1,
  tagStart: -1,
  tagEnd: -1,
  style,
  chomping: CHOMPING_MODE.CLIP,
  indent: -1,
  fast: valueStart >= 0,
});

const collection = (isList: boolean, start: number, style: keyof typeof COLLECTION_STYLE): Event => ({
  type: isList ? EVENT_ID.SEQUENCE : EVENT_ID.MAPPING,
  start,
  anchorStart: -1,
  anchorEnd: -1,
  tagStart: -1,
  tagEnd: -1,
  style: COLLECTION_STYLE[style],
});

/**
 * The parser's own events for YAML that is only indented keys, dashes and one-line values, and nothing for any other
 * text. A compile reads hundreds of such files, and the full parser would take most of its time.
 */
export function simpleEvents(text: string): Event[] | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const events: Event[] = [{ type: EVENT_ID.DOCUMENT, explicitStart: false, explicitEnd: false, directives: [] }];
  /** The open collections, each as twice its column, plus one for a list: a list may stand in its key's column. */
  const levels: number[] = [];
  let awaitsValue = true;

  const enter = (column: number, isList: boolean, start: number): boolean => {
    const level = column * 2 + (isList ? 1 : 0);
    if (awaitsValue && level > (levels.at(-1) ?? -1)) {
      events.push(collection(isList, start, "BLOCK"));
      return levels.push(level) < MAX_DEPTH / 2;
    }
    if (awaitsValue) events.push(scalar(-1, -1));
    for (; (levels.at(-1) ?? -1) > level; levels.pop()) events.push(POP);
    awaitsValue = true;
    return levels.at(-1) === level;
  };

  for (let start = 0; start < text.length - 1; start = LINE.lastIndex) {
    LINE.lastIndex = start;
    const line = LINE.exec(text);
    if (!line) return undefined;
    const dash = line[2];
    const key = line[3];
    const value = line[5];
    let at = start + 1 + (line[1] as string).length;
    if (dash) {
      if (!enter(at - start - 1, true, at)) return undefined;
      at += dash.length;
    }
    if (key) {
      if (!enter(at - start - 1, false, at)) return undefined;
      events.push(scalar(at, at + key.length));
      at += key.length + 1 + (line[4] as string).length;
    }
    if (!value) continue;
    if (!dash && !key) return undefined;
    addValue(events, value, at);
    awaitsValue = false;
  }
  if (levels.length === 0) return undefined;
  if (awaitsValue) events.push(scalar(-1, -1));
  return events.concat(Array(levels.length + 1).fill(POP));
}

function addValue(events: Event[], value: string, start: number): void {
  const end = start + value.length;
  if (value[0] === '"') events.push(scalar(start + 1, end - 1, SCALAR_STYLE.DOUBLE_QUOTED));
  else if (value[0] === "'") events.push(scalar(start + 1, end - 1, SCALAR_STYLE.SINGLE_QUOTED));
  else if (value[0] !== "[") events.push(scalar(start, end));
  else {
    events.push(collection(true, start, "FLOW"));
    for (const word of value.matchAll(/[^[\], ]+/g))
      events.push(scalar(start + word.index, start + word.index + word[0].length));
    events.push(POP);
  }
}
