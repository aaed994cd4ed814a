/**
 * XML, INI and lists of dependencies as one tree that keeps every character of its source. Their values are all text,
 * so they need none of the typed values, aliases and separators of `document/`.
 */

import { ReconcileError } from "../../errors.js";
import { remember } from "../../memo.js";
import { squeeze } from "../../text.js";

/** A key with its value, or a comment. */
export interface KeyedEntry {
  /** Matches the entry with its other versions. */
  id: string;
  /** Its step in a JSON pointer. */
  key: string;
  /** Shared by variants of one entry, such as a package under two environment markers. */
  name?: string | undefined;
  /** False for a comment. */
  isEntry: boolean;
  /** The blank lines and indentation in front of it. */
  before: string;
  /** Its source, up to the first of its attributes or children. */
  head: string;
  /** The meaning of `head`, without its layout. */
  value: string;
  body?: Body | undefined;
  /** It must stand above its siblings, as `<clear/>` and `<?xml?>` do. */
  mustBeFirst?: boolean;
  /** Set if `head` was merged by lines, so that `value` is out of date. */
  isLineMerged?: boolean;
}

export interface Body {
  /**
   * A `list` is one value where there is no base. A `group`, such as an `<ItemGroup>`, may be repeated, and its
   * children mean the same in any group with its key.
   */
  kind: "map" | "list" | "group";
  attributes: KeyedEntry[];
  /** The end of an XML start tag. */
  open: string;
  children: KeyedEntry[];
  close: string;
}

/** Reads text with LF line ends and a final one. A syntax error is thrown with its file and line. */
export type Reader = (text: string, file: string) => KeyedEntry;

/** The key of XML's declaration. */
export const DECLARATION = "?xml";

export function leafOf(key: string, before: string, head: string, value = squeeze(head), id = key): KeyedEntry {
  return { id, key, isEntry: true, before, head, value };
}

export function commentOf(before: string, head: string): KeyedEntry {
  return { id: `\0${squeeze(head)}`, key: "", isEntry: false, before, head, value: "" };
}

export function bodyOf(kind: Body["kind"], children: KeyedEntry[], close = ""): Body {
  return { kind, attributes: [], open: "", children, close };
}

export function rootEntry(children: KeyedEntry[], close: string): KeyedEntry {
  return { ...leafOf("", "", ""), body: bodyOf("map", children, close) };
}

/** Its attributes and children, without the comments. */
export function membersOf(entry: KeyedEntry | undefined): KeyedEntry[] {
  return entry?.body ? [...entry.body.attributes, ...entry.body.children.filter(({ isEntry }) => isEntry)] : [];
}

export const childEntries = (entry: KeyedEntry | undefined) => entry?.body?.children ?? [];

export const printAll = (entries: readonly KeyedEntry[]) =>
  entries.map((each) => each.before + printEntry(each)).join("");

export function printEntry({ head, body }: KeyedEntry): string {
  return body ? head + printAll(body.attributes) + body.open + printAll(body.children) + body.close : head;
}

const meanings = new WeakMap<KeyedEntry, string>();

/** A string that entries share if they differ only in layout and in comments of their own lines. */
export function meaningOf(entry: KeyedEntry): string {
  if (!entry.body) return entry.value;
  return remember(meanings, entry, () => `${[entry.value, ...membersOf(entry).map(meaningOf)].join("\0")}\x01`);
}

/** The entries whose id an earlier one has. */
export function repeatsIn(entries: readonly KeyedEntry[]): KeyedEntry[] {
  const seen = new Set<string>();
  return entries.filter(
    ({ id, isEntry, body }) => isEntry && body?.kind !== "group" && seen.size === seen.add(id).size,
  );
}

export function syntaxError(file: string, line: number | undefined, message: string): ReconcileError {
  return new ReconcileError("layer", { file, line, message, hint: "Fix the file there." });
}

export function withChildren(entry: KeyedEntry, children: KeyedEntry[]): KeyedEntry {
  return { ...entry, body: { ...(entry.body as Body), children } };
}

/** Whether a text that was read again has the entries that were written. */
export function readsBackAs(read: KeyedEntry, meant: KeyedEntry): boolean {
  if (meant.isLineMerged) return true;
  const [found, expected] = [membersOf(read), membersOf(meant)];
  if (!read.body || !meant.body) return printEntry(read) === printEntry(meant);
  return (
    found.length === expected.length && found.every((each, index) => readsBackAs(each, expected[index] as KeyedEntry))
  );
}

export const isGroup = ({ body }: KeyedEntry) => body?.kind === "group";

export const isSection = ({ id, body }: KeyedEntry) => id.startsWith("[") && body !== undefined;

/** Moves to the top each `mustBeFirst` entry, and each setting that would otherwise fall into an INI section. */
export function inValidOrder(entries: KeyedEntry[]): KeyedEntry[] {
  const first = entries.findIndex(isSection);
  const isStray = (entry: KeyedEntry, index: number) =>
    entry.mustBeFirst
      ? entries.slice(0, index).some(({ isEntry }) => isEntry || entry.key === DECLARATION)
      : first >= 0 && index > first && entry.isEntry && !isSection(entry);
  const strays = new Set(entries.filter(isStray));
  return strays.size > 0 ? [...strays, ...entries.filter((each) => !strays.has(each))] : entries;
}
