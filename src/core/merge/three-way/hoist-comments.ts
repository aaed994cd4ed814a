import { type Item, isCollection, type Node } from "../document/model.js";
import { commentsInside, commentsOf, spacingOf } from "../document/trivia.js";
import { sameValue } from "../document/value.js";
import type { Side, Sides } from "../text/lines.js";

/** The comments inside `later` that `base` lacks. */
export function addedComments(base: Node, later: Node): string[] {
  const known = new Set(commentsInside(base).map((comment) => comment.trim()));
  return commentsInside(later).filter((comment) => !known.has(comment.trim()));
}

/**
 * The items of `owner`. Where it only wrote comments inside a value that the other side removed or replaced, they
 * stand above it instead, and so outlive it. One at the end of a line is left: it means nothing without that line.
 */
export function withCommentsHoisted(items: Sides<Item[]>, ids: Sides<string[]>, owner: Side): Item[] {
  if (!items[owner].some(({ value }) => isCollection(value))) return items[owner];
  const byId = (side: Side) => new Map(items[side].map((item, index) => [ids[side][index], item]));
  const [old, others] = [byId("base"), byId(owner === "repo" ? "template" : "repo")];
  return items[owner].map((item, index) => {
    const [base, other] = [old.get(ids[owner][index]), others.get(ids[owner][index])];
    const isGone = !other || (item.key !== undefined && other.value.kind !== item.value.kind);
    if (!base || !isGone || !isCollection(item.value) || !sameValue(base.value, item.value)) return item;
    const added = addedComments(base.value, item.value);
    const isBeside = (comment: string) => !/^\s*\n/.test(comment);
    if (added.length === 0 || added.some(isBeside) || remarkOf(item) !== remarkOf(base)) return item;
    const line = `\n${item.indent}`;
    const spacing = spacingOf(item.before);
    const hoisted = added.map((comment) => comment.trim()).join(line);
    const before = commentsOf(item.before).join("") + (spacing.includes("\n") ? spacing : line) + hoisted + line;
    return { ...item, before, value: base.value };
  });
}

/** The comment on an item's first line. */
export const remarkOf = ({ head, trail }: Item) => (/\s#.*/.exec(head)?.[0] ?? trail).trim();
