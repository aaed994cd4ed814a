import { expandPointer } from "../../key-pointer.js";
import { childPointer } from "../text/conflict.js";
import { repeatedKey, unwritable } from "../text/edit-errors.js";
import { normalize, restoreStyle, type Source } from "../text/line-endings.js";
import {
  type Body,
  inValidOrder,
  isGroup,
  type KeyedEntry,
  meaningOf,
  membersOf,
  printEntry,
  type Reader,
  readsBackAs,
  repeatsIn,
  withChildren,
} from "./entry.js";

/** Applies `change` to `target`. The result is parsed again, and refused unless it has the intended entries. */
function edit(
  target: Source,
  other: Source,
  read: Reader,
  change: (ours: KeyedEntry, theirs: KeyedEntry) => KeyedEntry,
): string {
  const style = normalize(target.text);
  const ours = read(style.text, target.file);
  const edited = change(ours, read(normalize(other.text).text, other.file));
  if (edited === ours) return target.text;
  const text = printEntry(edited);
  if (!readsBackAs(read(text, target.file), edited)) throw unwritable(target.file);
  return restoreStyle(/^\s*\n/.test(style.text) ? text : text.replace(/^\s*\n/, ""), style);
}

const entriesAt = (root: KeyedEntry, path: readonly string[]) =>
  path.reduce((holders, step) => holders.flatMap(membersOf).filter(({ key }) => key === step), [root]);

/** Maps the members of `holder`. One that maps to `undefined` is removed, with the comments directly above it. */
function mapMembers(holder: KeyedEntry, keep: (entry: KeyedEntry) => KeyedEntry | undefined): KeyedEntry {
  if (!holder.body) return holder;
  let isChanged = false;
  const map = (entries: readonly KeyedEntry[]) => {
    const kept: KeyedEntry[] = [];
    for (const entry of entries) {
      const result = entry.isEntry ? keep(entry) : entry;
      isChanged ||= result !== entry;
      if (result) kept.push(result);
      else
        for (let below = entry; kept.at(-1)?.isEntry === false && isAttached(kept.at(-1) as KeyedEntry, below); )
          below = kept.pop() as KeyedEntry;
    }
    return kept;
  };
  const body = { ...holder.body, attributes: map(holder.body.attributes), children: map(holder.body.children) };
  return isChanged ? { ...holder, body } : holder;
}

const isAttached = (comment: KeyedEntry, below: KeyedEntry) =>
  !/^<[?]|^<!D/.test(comment.head) && !/\n\s*\n/.test(comment.head.slice(-1) + below.before);

/** `lower` with each value that `upper` has. A list is one value, and new entries go last. */
function overlay(lower: KeyedEntry, upper: KeyedEntry): KeyedEntry {
  if (meaningOf(lower) === meaningOf(upper)) return lower;
  const isOneValue = ({ body }: KeyedEntry) => !body || body.kind === "list" || repeatsIn(body.children).length > 0;
  if (lower.id !== "" && (isOneValue(lower) || isOneValue(upper))) return { ...upper, before: lower.before };

  // A group's child may be in any group with its key.
  const idIn = (holder: KeyedEntry, { id }: KeyedEntry) => `${holder.key}\0${id}`;
  const index = (entry: KeyedEntry) =>
    new Map(
      membersOf(entry).flatMap(
        (each): Array<[string, KeyedEntry]> =>
          isGroup(each) ? membersOf(each).map((child) => [idIn(each, child), child]) : [[each.id, each]],
      ),
    );
  const [known, overrides] = [index(lower), index(upper)];
  const update = (entry: KeyedEntry, id: string) =>
    overrides.has(id) ? overlay(entry, overrides.get(id) as KeyedEntry) : entry;
  const updated = mapMembers(lower, (entry) =>
    isGroup(entry) ? mapMembers(entry, (child) => update(child, idIn(entry, child))) : update(entry, entry.id),
  );

  const news = mapMembers(upper, (entry) => {
    if (!isGroup(entry)) return known.has(entry.id) ? undefined : entry;
    const rest = mapMembers(entry, (child) =>
      known.has(idIn(entry, child)) && !entry.body?.attributes.includes(child) ? undefined : child,
    );
    return rest.body?.children.some(({ isEntry }) => isEntry) ? rest : undefined;
  }).body as Body;
  const added = news.children.slice(0, news.children.findLastIndex(({ isEntry }) => isEntry) + 1);
  if (added.length + news.attributes.length === 0) return updated;
  const own = updated.body as Body;
  const comments = new Set(own.children.map(({ id, isEntry }) => (isEntry ? undefined : id)));
  const fresh = added.filter(({ id, isEntry }) => isEntry || !comments.has(id));
  if (fresh[0]?.before === "" && own.children.at(-1)?.body) fresh[0] = { ...fresh[0], before: "\n" };
  return append(updated, { ...news, children: fresh });
}

/** Adds attributes and children at the end. `<a/>` has no room for children, so it takes the tags of `added`. */
function append(holder: KeyedEntry, added: Body): KeyedEntry {
  const own = holder.body as Body;
  const frame = own.close === "" && own.open !== "" && added.children.length > 0 ? added : own;
  const children = inValidOrder([...own.children, ...added.children]);
  return { ...holder, body: { ...frame, attributes: [...own.attributes, ...added.attributes], children } };
}

function refuseRepeats(root: KeyedEntry, file: string): void {
  const [repeated] = repeatsIn(membersOf(root));
  if (repeated) throw repeatedKey(repeated.key, { file });
}

/** Merges `upper` into the text of `lower`. A side that does not parse is an error with its file and line. */
export function overlayEntries(lower: Source, upper: Source, read: Reader): string {
  if (lower.text.trim() === "") return upper.text;
  return edit(lower, upper, read, (ours, theirs) => {
    refuseRepeats(ours, lower.file);
    refuseRepeats(theirs, upper.file);
    return overlay(ours, theirs);
  });
}

/** `entry` pruned to the entries on `path`. */
function only(entry: KeyedEntry, [step, ...rest]: readonly string[]): KeyedEntry | undefined {
  if (step === undefined) return entry;
  if (!entry.body) return undefined;
  const children = entry.body.children.flatMap(
    (child) => (child.isEntry && child.key === step && only(child, rest)) || [],
  );
  const isFound = children.length > 0 || (rest.length === 0 && entry.body.attributes.some(({ key }) => key === step));
  // Attributes and Maven's coordinates stay, because they identify the element.
  const names = entry.body.children.filter(
    ({ key }) => key !== step && /^(groupId|artifactId|id)$/.test(key) && entry.name,
  );
  return isFound ? withChildren(entry, [...names, ...children]) : undefined;
}

/** `holder` with its entries at `path` replaced by those of `replacements` with their ids, or removed. */
function replaceAt(
  holder: KeyedEntry,
  [step, ...rest]: readonly string[],
  replacements: readonly KeyedEntry[],
): KeyedEntry {
  return mapMembers(holder, (entry) => {
    if (entry.key !== step) return entry;
    if (rest.length > 0) {
      const inner = replaceAt(entry, rest, replacements);
      return inner !== entry && entry.body?.kind === "group" && membersOf(inner).length === 0 ? undefined : inner;
    }
    const match = replacements.find(({ id }) => id === entry.id);
    return match && { ...match, before: entry.before };
  });
}

/** `takeKeys` for XML, INI and lists of dependencies. */
export function takeEntries(
  into: Source,
  from: Source,
  pointers: readonly string[],
  read: Reader,
  starsInBoth: boolean,
): string {
  return edit(into, from, read, (ours, theirs) => {
    const keysAt = (path: readonly string[]) =>
      (starsInBoth ? [theirs, ours] : [theirs])
        .flatMap((root) => entriesAt(root, path).flatMap(membersOf))
        .map(({ key }) => key);
    const meaningAt = (root: KeyedEntry, path: readonly string[]) =>
      entriesAt(root, path).map(meaningOf).sort().join("\0");
    return pointers
      .flatMap((pointer) => expandPointer(pointer, keysAt))
      .reduce((root, path) => {
        if (meaningAt(root, path) === meaningAt(theirs, path)) return root;
        const replacements = entriesAt(theirs, path);
        // Entries that share an id cannot be paired, so they all go and come again.
        const canPair = [replacements, entriesAt(root, path)].every(
          (each) => new Set(each.map(({ id }) => id)).size === each.length,
        );
        const replaced = replaceAt(root, path, canPair ? replacements : []);
        const missing = meaningAt(replaced, path) !== meaningAt(theirs, path) && only(theirs, path);
        return missing ? addMissing(replaced, missing, path) : replaced;
      }, ours);
  });
}

/** Adds what `source` has at `path` and `holder` lacks, and changes nothing on the way there. */
function addMissing(holder: KeyedEntry, source: KeyedEntry, [step, ...rest]: readonly string[]): KeyedEntry {
  if (!holder.body || !source.body) return { ...source, before: holder.before };
  let result = holder;
  for (const entry of membersOf(source).filter(({ key }) => key === step)) {
    const isAlike = (each: KeyedEntry) =>
      each.id === entry.id && (rest.length > 0 || meaningOf(each) === meaningOf(entry));
    const match = membersOf(result).findLast(isAlike);
    if (!match) {
      const [attributes, children] = source.body.attributes.includes(entry) ? [[entry], []] : [[], [entry]];
      result = append(result, { ...source.body, attributes, children });
    } else if (rest.length > 0) {
      result = mapMembers(result, (each) => (each === match ? addMissing(each, entry, rest) : each));
    }
  }
  return result;
}

/** The pointer of each leaf, with its source as a JSON string. A list is one leaf. */
export function entryValues({ text, file }: Source, read: Reader): Map<string, string> {
  const values = new Map<string, string>();
  const visit = (entry: KeyedEntry, pointer: string) => {
    const members = entry.body?.kind === "list" ? [] : membersOf(entry);
    if (members.length === 0 && pointer !== "") values.set(pointer, JSON.stringify(printEntry(entry).trim()));
    for (const member of members) visit(member, childPointer(pointer, member.key));
  };
  visit(read(normalize(text).text, file), "");
  return values;
}
