/**
 * XML, INI and lists of dependencies as one tree that keeps every character of its source. Their values are all text,
 * so they need none of the typed values, aliases and separators of `document/`.
 */

import { ReconcileError } from "../../errors.js";
import { remember } from "../../memo.js";
import { squeeze } from "../../text.js";

/** A key with its value, or a comment. */
export interface Entry {
  /** What makes it the same entry in another version of the file. */
  id: string;
  /** Its step in a JSON pointer. */
  key: string;
  /** What it shares with entries that may be variants of it, as a package does under two markers. */
  name?: string | undefined;
  /** False for a comment. */
  isEntry: boolean;
  /** The blank lines and indentation in front of it. */
  before: string;
  /** Its source, up to the first of its attributes or children. */
  head: string;
  /** What `head` says, without its layout. */
  value: string;
  body?: Body | undefined;
  /** It must stand above its siblings, as `<clear/>` and `<?xml?>` do. */
  leads?: boolean;
  /** Set on one that was merged by lines, whose `value` is therefore not known. */
  isText?: boolean;
}

export interface Body {
  /**
   * A `list` is one value where there is no base. A `group`, such as an `<ItemGroup>`, may be repeated, and its
   * children mean the same in any group with its key.
   */
  kind: "map" | "list" | "group";
  attributes: Entry[];
  /** The end of an XML start tag. */
  open: string;
  children: Entry[];
  close: string;
}

/** Reads text with LF line ends and a final one. A fault is an error with file and line. */
export type Reader = (text: string, file: string) => Entry;

/** The key of XML's declaration. */
export const DECLARATION = "?xml";

export function leafOf(key: string, before: string, head: string, value = squeeze(head), id = key): Entry {
  return { id, key, isEntry: true, before, head, value };
}

export function commentOf(before: string, head: string): Entry {
  return { id: `\0${squeeze(head)}`, key: "", isEntry: false, before, head, value: "" };
}

export function bodyOf(kind: Body["kind"], children: Entry[], close = ""): Body {
  return { kind, attributes: [], open: "", children, close };
}

export function rootOf(children: Entry[], close: string): Entry {
  return { ...leafOf("", "", ""), body: bodyOf("map", children, close) };
}

/** Its attributes and children, without the comments. */
export function membersOf(entry: Entry | undefined): Entry[] {
  return entry?.body ? [...entry.body.attributes, ...entry.body.children.filter(({ isEntry }) => isEntry)] : [];
}

export const printAll = (entries: readonly Entry[]) => entries.map((each) => each.before + print(each)).join("");

export function print({ head, body }: Entry): string {
  return body ? head + printAll(body.attributes) + body.open + printAll(body.children) + body.close : head;
}

const meanings = new WeakMap<Entry, string>();

/** A string that entries share if they differ only in layout and in comments of their own lines. */
export function meaningOf(entry: Entry): string {
  if (!entry.body) return entry.value;
  return remember(meanings, entry, () => `${[entry.value, ...membersOf(entry).map(meaningOf)].join("\0")}\x01`);
}

/** The entries whose id an earlier one has. */
export function repeatsIn(entries: readonly Entry[]): Entry[] {
  const seen = new Set<string>();
  return entries.filter(
    ({ id, isEntry, body }) => isEntry && body?.kind !== "group" && seen.size === seen.add(id).size,
  );
}

export function syntaxError(file: string, line: number | undefined, message: string): ReconcileError {
  return new ReconcileError("layer", { file, line, message, hint: "Fix the file there." });
}

export function withChildren(entry: Entry, children: Entry[]): Entry {
  return { ...entry, body: { ...(entry.body as Body), children } };
}

/** Whether a text that was read again has the entries that were written. */
export function says(read: Entry, meant: Entry): boolean {
  if (meant.isText) return true;
  const [found, expected] = [membersOf(read), membersOf(meant)];
  if (!read.body || !meant.body) return print(read) === print(meant);
  return found.length === expected.length && found.every((each, index) => says(each, expected[index] as Entry));
}

export const isGroup = ({ body }: Entry) => body?.kind === "group";

export const isSection = ({ id, body }: Entry) => id.startsWith("[") && body !== undefined;

/** Moves up what `leads`, and a setting that would otherwise belong to the INI section above it. */
export function inValidOrder(entries: Entry[]): Entry[] {
  const first = entries.findIndex(isSection);
  const isStray = (entry: Entry, index: number) =>
    entry.leads
      ? entries.slice(0, index).some(({ isEntry }) => isEntry || entry.key === DECLARATION)
      : first >= 0 && index > first && entry.isEntry && !isSection(entry);
  const strays = new Set(entries.filter(isStray));
  return strays.size > 0 ? [...strays, ...entries.filter((each) => !strays.has(each))] : entries;
}
