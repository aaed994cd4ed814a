import type { DataNode } from "../../data/node.js";
import { expandPointer } from "../../key-pointer.js";
import { resolved, resolvedEntries, withoutAnchors } from "../document/aliases.js";
import { dataOf, printData } from "../document/data.js";
import { type Format, formatOf } from "../document/format.js";
import { type Collection, childItems, type Item, isCollection } from "../document/model.js";
import { withItems } from "../document/separators.js";
import { entryValues, takeEntries } from "../keyed/edit-entries.js";
import { readerOf } from "../keyed/readers.js";
import { childPointer } from "../text/conflict.js";
import { encodingOf, splitMark } from "../text/encoding.js";
import type { Source } from "../text/line-endings.js";
import { Overlay } from "./overlay.js";
import { childOf, insertInto, itemAt, removeFrom, updateAt } from "./pointer.js";
import { openSources, rootOf, saveSource, withRoot } from "./source.js";

/**
 * Gives the repo's text the template's value at each JSON pointer, and removes a key that the template lacks. A `*`
 * stands for the template's keys, and with `starsInBoth` for the repo's too.
 */
export function takeKeys(
  repo: Source,
  template: Source,
  pointers: readonly string[],
  format: Format,
  starsInBoth = false,
): string {
  const [ours, theirs] = openSources([repo, template], format);
  const overlay = new Overlay(ours, theirs.document);
  const source = rootOf(theirs.document);
  let root = rootOf(ours.document);
  let hasChanged = false;
  const keysAt = (path: readonly string[]) =>
    (starsInBoth ? [source, root] : [source]).flatMap((each) => keysOf(itemAt(each, path)));
  const paths = pointers.flatMap((pointer) => expandPointer(pointer, keysAt));
  // The last goes first, so that removing a list's item moves none that is still to go.
  const removed = paths.filter((path) => !itemAt(source, path)).reverse();
  for (const path of [...paths.filter((each) => itemAt(source, each)), ...removed]) {
    const valueIn = (item: Item | undefined, file: string) => item && printData(dataOf(item, file));
    const [had, incoming] = [valueIn(itemAt(root, path), repo.file), valueIn(itemAt(source, path), template.file)];
    if (had === incoming) continue;
    hasChanged = true;
    if (incoming !== undefined) root = take(root, source, path, overlay);
    else root = updateAt(root, path.slice(0, -1), overlay, (holder) => removeFrom(holder, path.at(-1) ?? "", overlay));
  }
  return hasChanged ? saveSource(ours, withRoot(ours.document, root)) : repo.text;
}

function keysOf(item: Item | undefined): string[] {
  const value = item && resolved(item).value;
  if (!isCollection(value)) return [];
  return value.kind === "map" ? [...resolvedEntries(value).keys()] : value.items.map((_, index) => String(index));
}

/** As `takeKeys`, for any file with keys, in any encoding. Gives `into` itself if it has the values already. */
export function takeKeysInBytes(
  file: string,
  into: Buffer,
  from: Buffer,
  pointers: readonly string[],
  starsInBoth = from.length === 0,
) {
  const encoding = encodingOf([into, from]);
  const read = (bytes: Buffer): [mark: string, rest: string] =>
    encoding === "latin1" ? splitMark(bytes.toString(encoding)) : ["", bytes.toString()];
  const [[mark, ours], [, theirs]] = [read(into), read(from)];
  const sources = [
    { file, text: ours },
    { file, text: theirs },
  ] as const;
  const [format, reader] = [formatOf(file), readerOf(file)];
  let text = ours;
  if (format) text = takeKeys(...sources, pointers, format, starsInBoth);
  else if (reader) text = takeEntries(...sources, pointers, reader, starsInBoth);
  return text === ours ? into : Buffer.from(mark + text, encoding);
}

function take(target: Item, source: Item, path: readonly string[], overlay: Overlay): Item {
  const [step, ...rest] = path;
  if (step === undefined) {
    const item = overlay.replace(target, withoutAnchors(resolved(source)));
    // A comment beside an enforced value, such as the version of a pinned commit, describes the value.
    return source.trail.trim() === "" ? item : { ...item, trail: source.trail };
  }
  const narrowed = only(source, path);
  if (resolved(target).value.kind !== narrowed.value.kind) return overlay.replace(target, narrowed);
  if (narrowed.value.kind === "list" && !childOf(target, step)) {
    const missing = narrowed.value.items.slice(childItems(resolved(target)).length, Number(step) + 1);
    return missing.reduce((list, item) => insertInto(list, item, narrowed, overlay), target);
  }
  if (!childOf(target, step)) return insertInto(target, only(childOf(source, step) as Item, rest), narrowed, overlay);
  return updateAt(target, [step], overlay, (child) => take(child, childOf(source, step) as Item, rest, overlay));
}

/** `item` pruned to the keys on `path`. A list on the path is kept whole, so that its indexes stay valid. */
function only(item: Item, [step, ...rest]: readonly string[]): Item {
  const whole = withoutAnchors(
    item.value.kind === "alias" ? { ...resolved(item), key: item.key, head: item.head } : item,
  );
  if (step === undefined || whole.value.kind !== "map") return whole;
  const child = only(childOf(whole, step) as Item, rest);
  return { ...whole, value: withItems(whole.value as Collection, [child]) };
}

/** The JSON pointer of each leaf, with its value as JSON. A list or a tagged map is one leaf. */
export function keyValues(source: Source, format = formatOf(source.file)): Map<string, string> {
  if (!format) {
    const reader = readerOf(source.file);
    return reader ? entryValues(source, reader) : new Map();
  }
  const [{ document }] = openSources([source], format);
  const values = new Map<string, string>();
  const visit = (data: DataNode, pointer: string) => {
    if (data.kind !== "map" || data.entries.size === 0 || (data.tag && pointer)) values.set(pointer, printData(data));
    else for (const [key, value] of data.entries) visit(value, childPointer(pointer, key));
  };
  const root = rootOf(document);
  if (isCollection(root.value) && root.value.style === "stream") {
    for (const [index, each] of childItems(root).entries()) visit(dataOf(each, source.file), `/${index}`);
  } else visit(dataOf(root, source.file), "");
  return values;
}
