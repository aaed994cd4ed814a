import { type DataNode, fromPlain } from "../../data/node.js";
import { parsePointer } from "../../key-pointer.js";
import { dataOf } from "../document/data.js";
import { formatOf } from "../document/format.js";
import type { Source } from "../text/line-endings.js";
import { itemAt } from "./pointer.js";
import { openSources, rootOf } from "./source.js";
import { keyValues } from "./take-keys.js";

/** What a file with keys has at a JSON pointer. Throws if it does not parse. */
export function valueAt(source: Source, pointer: string): DataNode | undefined {
  const { file } = source;
  const format = formatOf(file);
  if (format) {
    const [{ document }] = openSources([source], format);
    const item = itemAt(rootOf(document), parsePointer(pointer));
    return item && dataOf(item, file);
  }
  // The other formats keep each entry as text, with its key before the value.
  const entry = keyValues(source).get(pointer);
  if (entry === undefined) return undefined;
  const text: string = JSON.parse(entry);
  const [, ...inXml] = /^<[^>]*>([^<]*)<\/[^>]*>$|^[^\s=<]+\s*=\s*["']([^"']*)["']$/.exec(text) ?? [];
  const value =
    inXml.find((each) => each !== undefined) ?? text.replace(/^(export\s+)?[^\s=:<>~!]+\s*([=:](?!=))?\s*/, "");
  return fromPlain(value.trim(), { file });
}
