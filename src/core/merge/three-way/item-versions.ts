/** The versions of one item in a three-way merge, and what can be told from them without merging. */
import { once } from "../../memo.js";
import { isOneLine } from "../document/editor.js";
import { stepOf } from "../document/layout.js";
import {
  type Collection,
  childItems,
  hasStyle,
  type Item,
  isBlank,
  isCollection,
  isTabular,
  isTagCall,
} from "../document/model.js";
import { printItem } from "../document/print.js";
import { shift, spacingOf } from "../document/trivia.js";
import { sameValue } from "../document/value.js";
import { childPointer } from "../text/conflict.js";
import type { Sides } from "../text/lines.js";
import { isPinned } from "../versions/version.js";
import { canMergeByParts } from "./incompatible.js";
import { areSets } from "./item-ids.js";

/** An item that both sides have. */
export type ItemVersions = Omit<Sides<Item>, "base"> & { base: Item | undefined; pointer: string };

/** An item that any side may lack. */
export type OptionalVersions = Sides<Item | undefined> & { pointer: string };

/** An item as its file writes it, without the comments above it. */
export function itemSource(item: Item | undefined): string {
  if (!item) return "";
  // A TOML table's text has its header already.
  return (hasStyle(item.value, "table") && item.value.text?.trim()) || printItem({ ...item, before: "", comma: "" });
}

/** Returns a function that adds an item's JSON pointer to its versions. A list index is the template's, if any. */
export function pointerFinder(parent: string, frame: Collection, items: Sides<Item[]>) {
  const isOneDocument = frame.style === "stream" && items.template.length <= 1;
  const positions = once(
    () => new Map([items.base, items.repo, items.template].flatMap((each) => each.map((item, index) => [item, index]))),
  );
  return (versions: Sides<Item | undefined>): OptionalVersions => {
    const item = (versions.template ?? versions.repo ?? versions.base) as Item;
    return {
      ...versions,
      pointer: isOneDocument ? parent : childPointer(parent, item.key ?? positions().get(item) ?? "-"),
    };
  };
}

export function sameText(a: Item, b: Item): boolean {
  const hasSameBody = a.value.text !== undefined && a.value.text === b.value.text;
  return hasSameBody && a.value.open === b.value.open && a.trail === b.trail && a.head === b.head && a.key === b.key;
}

export const hasPin = ({ head, value, trail }: Item) =>
  trail !== "" && value.kind === "scalar" && isPinned(`${head} ${value.text}${trail}`);

/** A hash and the version in its comment move as one, so a change to each is a change to the same thing. */
export function isPinRace({ base, repo, template }: ItemVersions): boolean {
  if (!base || ![base, repo, template].some(hasPin) || sameValue(repo.value, template.value)) return false;
  return [repo, template].every(
    ({ value, trail }) => !sameValue(base.value, value) || base.trail.trim() !== trail.trim(),
  );
}

export const isEmpty = (item: Item) => childItems(item).length === 0;

/** A string that collections with the same layout share: style, indent width, closing line and trailing comma. */
export function shapeOf(item: Item | undefined): string | undefined {
  if (!item || !isCollection(item.value)) return undefined;
  const { style, items, close } = item.value;
  const ending = style === "flow" ? [shift(spacingOf(close), item.indent, ""), items.at(-1)?.comma] : [];
  return JSON.stringify([style, isOneLine(item.value), stepOf(item), ...ending]);
}

/** Whether the items of one bracketed collection can stand in another as they are. */
export const linesUp = (from: Item | undefined, to: Item) =>
  hasStyle(to.value, "flow") && from?.indent === to.indent && shapeOf(from) === shapeOf(to);

/** A TOML table or array that is there only because of what is in it. */
export const isImplied = (item: Item) => item.head === "" && item.key !== undefined && isTabular(item.value);

/** Whether both sides changed a value and gave it different tags, of which one takes the items as arguments. */
export function isTagConflict({ base, repo, template }: ItemVersions): boolean {
  if (repo.value.tag === template.value.tag || !(isTagCall(repo.value) || isTagCall(template.value))) return false;
  return !base || !(sameValue(base.value, repo.value) || sameValue(base.value, template.value));
}

export function mergesByParts({ base, repo, template }: ItemVersions): boolean {
  const [ours, theirs] = [repo.value, template.value];
  if (isCollection(ours) && ours.kind === theirs.kind) {
    // With no base to say who added what, a list is one value.
    if (ours.kind === "list" && base?.value.kind !== "list") return areSets(repo, template);
    return canMergeByParts(base, repo, template);
  }
  // In YAML, removing the last entry leaves a key with nothing after it.
  const [filled, blank] = isBlank(ours) ? [theirs, ours] : [ours, theirs];
  if (!isCollection(filled) || !isBlank(blank)) return false;
  // With no base that is a value, as in `pull_request:`, unless it is a whole document.
  return base ? base.value.kind === filled.kind && !sameValue(base.value, filled) : repo.key === undefined;
}
