import { type Collection, type Item, isCollection, isTabular } from "../document/model.js";
import { commentsOf, hasComment, shift, spacingOf } from "../document/trivia.js";
import { originsOf } from "../text/diff.js";
import { BOTH_WAYS, mapSides, pickChanged, SIDES, type Side, type Sides } from "../text/lines.js";
import type { MergedItem, SequenceItem } from "../text/merge-sequence.js";

/** An item, or a comment that stands above `item` or at the end of its collection. */
interface Part extends SequenceItem {
  item: Item | undefined;
  comment: string;
}

const commentParts = (trivia: string, item: Item | undefined): Part[] =>
  commentsOf(trivia).map((comment) => ({
    id: `\0${comment.trim().replace(/\n\s*/g, "\n")}`,
    isEntry: false,
    item,
    comment,
  }));

/**
 * A collection as one sequence of comments and items, so that a comment keeps its place when items come and go. The
 * comments of `carried` items are left out.
 */
export function partsOf(
  holder: Item | undefined,
  items: readonly Item[],
  ids: readonly string[],
  carried: Map<string, unknown>,
): Part[] {
  const parts = items.flatMap((item, index) => {
    const id = ids[index] as string;
    return [...(carried.has(id) ? [] : commentParts(item.before, item)), { id, isEntry: true, item, comment: "" }];
  });
  return isCollection(holder?.value) ? parts.concat(commentParts(holder.value.close, items.at(-1))) : parts;
}

/** By id, the comments that travel with an item that a side moved, in their merged wording. */
export function carriedComments(items: Sides<readonly Item[]>, ids: Sides<string[]>): Map<string, Part[]> {
  const carried = new Map<string, Part[]>();
  if (![...items.base, ...items.template].some(({ before }) => hasComment(before))) return carried;
  const above = mapSides(
    SIDES,
    (side) => new Map(items[side].map((item, index) => [ids[side][index], commentParts(item.before, item)])),
  );
  const wording = (side: Side, id: string) =>
    above[side]
      .get(id)
      ?.map((part) => part.id)
      .join("");
  for (const [mover, other] of BOTH_WAYS) {
    const origins = originsOf(ids.base, ids[mover]);
    for (const [index, id] of ids[mover].entries()) {
      if (origins[index] === -1 && wording("base", id) && wording("base", id) === wording(mover, id))
        carried.set(id, above[wording(other, id) === undefined ? mover : other].get(id) ?? []);
    }
  }
  // An item that both added stands in the repo's place, so the template's comment on it must go there too.
  const ours = new Set([...above.repo.values()].flat().map(({ id }) => id));
  for (const [id = "", comments] of above.template) {
    const isNew = comments.length > 0 && comments.every((part) => !ours.has(part.id));
    if (isNew && !above.base.has(id) && wording("repo", id) === "") carried.set(id, comments);
  }
  return carried;
}

const breaksIn = (text: string) => text.split("\n").length - 1;

/** A comment with the space above it, indented for `frame`. */
export function commentIn(frame: Collection, { element, base, repo, template }: MergedItem<Part>): string {
  const breaks = (part: Part | undefined) => part && breaksIn(part.comment);
  const isRespaced = breaks(repo) === breaks(base) && breaks(template) !== breaks(base);
  const part = (isRespaced ? template : repo) ?? element;
  const [from, to] = [part.item?.indent, frame.items.at(-1)?.indent];
  const stays = isTabular(frame) || (part === repo && frame.style === "flow");
  return stays || from === undefined || to === undefined ? part.comment : shift(part.comment, from, to);
}

/** The merged item with the blank lines above it merged too. */
export function withBlankLines(item: Item, base: Item | undefined, repo: Item, template: Item): Item {
  if (base?.before === template.before) return item;
  const breaks = ({ before }: Item) => breaksIn(spacingOf(before));
  const blankLines = pickChanged(base && breaks(base), breaks(repo), breaks(template));
  const isHeader = isTabular(item.value);
  if (blankLines === 0 || blankLines === breaks(repo) || (breaks(item) === 0 && !isHeader)) return item;
  return { ...item, before: "\n".repeat(blankLines) + (isHeader ? template : item).indent };
}
