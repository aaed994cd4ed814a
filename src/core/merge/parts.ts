import { commentsOf, shift, spacingOf } from "./document/gaps.js";
import { type Collection, type Item, isCollection, isTabular, itemsOf } from "./document/model.js";
import { changed, type Sides } from "./lines.js";
import type { Thread, Woven } from "./weave.js";

/** An item, or a comment that stands above `item` or at the end of its collection. */
export interface Part extends Thread {
  item: Item | undefined;
  comment: string;
}

/** A collection as one sequence of comments and items, so that a comment keeps its place when items come and go. */
export function partsOf(holder: Item | undefined, ids: readonly string[]): Part[] {
  const parts: Part[] = [];
  const addComments = (gap: string, item: Item | undefined) => {
    for (const comment of commentsOf(gap)) {
      parts.push({ id: `\0${comment.trim().replace(/\n\s*/g, "\n")}`, isEntry: false, item, comment });
    }
  };
  const items = itemsOf(holder);
  for (const [index, item] of items.entries()) {
    addComments(item.before, item);
    parts.push({ id: ids[index] as string, isEntry: true, item, comment: "" });
  }
  if (isCollection(holder?.value)) addComments(holder.value.close, items.at(-1));
  return parts;
}

const breaksIn = (text: string) => text.split("\n").length - 1;

/** A comment with the space above it, indented for `frame`. */
export function commentIn(frame: Collection, { thread, base, repo, template }: Woven<Part>): string {
  const breaks = (part: Part | undefined) => part && breaksIn(part.comment);
  const isRespaced = breaks(repo) === breaks(base) && breaks(template) !== breaks(base);
  const part = (isRespaced ? template : repo) ?? thread;
  const [from, to] = [part.item?.indent, frame.items.at(-1)?.indent];
  const stays = isTabular(frame) || (part === repo && frame.style === "flow");
  return stays || from === undefined || to === undefined ? part.comment : shift(part.comment, from, to);
}

/** The merged item with the blank lines above it merged too. */
export function withBlankLines(item: Item, base: Item | undefined, repo: Item, template: Item): Item {
  if (base?.before === template.before) return item;
  const breaks = ({ before }: Item) => breaksIn(spacingOf(before));
  const wanted = changed(base && breaks(base), breaks(repo), breaks(template));
  const isHeader = isTabular(item.value);
  if (wanted === 0 || wanted === breaks(repo) || (breaks(item) === 0 && !isHeader)) return item;
  return { ...item, before: "\n".repeat(wanted) + (isHeader ? template : item).indent };
}

/** Whether all three versions of a map are in alphabetical order, as `dependencies` are, with nothing in between. */
export function areSorted(parts: Sides<Part[]>): boolean {
  const isSorted = (list: Part[]) =>
    list.every(({ isEntry, item }, index) => {
      const previous = list[index - 1]?.item?.key;
      return isEntry && !item?.before.includes("\n\n") && (previous === undefined || previous < (item?.key ?? ""));
    });
  return parts.base.length >= 2 && Object.values(parts).every(isSorted);
}
