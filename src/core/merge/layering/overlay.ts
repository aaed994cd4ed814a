import {
  COPY_COST,
  expanded,
  expansionBudget,
  flattened,
  ownCopy,
  resolved,
  resolvedEntries,
} from "../document/aliases.js";
import { Editor, lacksRoomFor, withProperties } from "../document/editor.js";
import type { Pairs } from "../document/match-list-items.js";
import {
  type Collection,
  childItems,
  type Document,
  type Item,
  isBlank,
  isCollection,
  isTagCall,
} from "../document/model.js";
import { withItems } from "../document/separators.js";
import {
  bothComments,
  commentsInside,
  commentsOf,
  hasComment,
  shift,
  spacingOf,
  triviaOf,
} from "../document/trivia.js";
import { sameValue } from "../document/value.js";
import type { OpenedSource } from "./source.js";

/** Pairs the items of two lists. Unpaired upper items are appended. With `undefined`, the upper list replaces. */
export type ListRule = (lower: readonly Item[], upper: readonly Item[]) => Pairs | undefined;

/**
 * Writes one document's values into another's text.
 *
 *   lower    { a: 1, b: { c: 1 }, l: [1] }
 *   upper    { b: { d: 2 }, l: [2], e: 3 }
 *   result   { a: 1, b: { c: 1, d: 2 }, l: [2], e: 3 }
 */
export class Overlay {
  /** `upper` edits values that come from the upper document, and `lower` those that move within the lower one. */
  readonly upper: Editor;
  readonly lower: Editor;
  readonly #spend: ReturnType<typeof expansionBudget>;

  constructor(
    { document: lower, file }: OpenedSource,
    upper: Document | undefined,
    readonly pairList: ListRule = () => undefined,
  ) {
    this.#spend = expansionBudget(file);
    this.upper = new Editor(lower, upper);
    this.lower = new Editor(lower, lower);
  }

  #item(lower: Item, upper: Item, depth: number): Item {
    const [below, above] = [resolved(lower).value, resolved(upper).value];
    const isSameAlias =
      lower.value.kind === "alias" && lower.value.text === upper.value.text && sameValue(below, above);
    let item: Item;
    if (isSameAlias || isBlank(above)) item = lower;
    else if (isTagCall(below)) item = this.replace(lower, upper);
    else if (isCollection(below) && below.kind === above.kind && (above.tag ?? below.tag) === below.tag) {
      this.#spend(depth, below === lower.value && above === upper.value ? 0 : COPY_COST * (1 + below.items.length));
      const [ours, theirs] = [expanded(lower, this.lower), expanded(upper, this.upper)];
      const pairs = below.kind === "map" ? new Map() : this.pairList(childItems(ours), childItems(theirs));
      item = pairs ? this.join(ours, theirs, pairs, depth + 1) : this.replace(lower, upper);
    } else item = this.replace(lower, upper);

    if (upper.value.anchor && !item.value.anchor) item = withProperties(item, upper.value.anchor, item.value.tag);
    if (!hasComment(upper.before) && !hasComment(upper.trail)) return item;
    // A comment beside a value that is gone gives way to the new value's own.
    const keepsTrail = hasComment(item.trail) && (isCollection(above) || sameValue(below, above));
    let { trail } = item;
    if (hasComment(upper.trail)) trail = keepsTrail ? bothComments(trail, upper.trail) : upper.trail;
    const before = joinComments(item.before, shift(upper.before, upper.indent, item.indent), item.indent);
    return { ...item, before, trail };
  }

  /** `lower` with the value of `upper`. It keeps its anchor, so that its aliases follow. */
  replace(lower: Item, upper: Item): Item {
    const addsNothing = isCollection(lower.value) && sameValue(lower.value, upper.value);
    if (addsNothing && commentsInside(upper.value).length === 0) return lower;
    const item = this.upper.withValue(lower, upper);
    return lower.value.anchor ? withProperties(item, lower.value.anchor, item.value.tag) : item;
  }

  /** Lays paired items over each other, and puts the other items of `upper` at the end. */
  join(lower: Item, upper: Item, pairs: Pairs, depth = 0): Item {
    const [below, above] = [lower.value as Collection, upper.value as Collection];
    const { holder, items } = this.roomFor(lower, upper);
    const frame = holder.value as Collection;
    const positions = new Map<string | Item, number>();
    below.items.forEach((item, index) => void positions.set(item.key ?? item, index));
    const additions =
      above.kind === "map" && above.items.some(({ key }) => key === "<<") && !this.#takesMergeKey(below, above)
        ? flattened(above, this.upper).items
        : above.items;
    const inherited = below.kind === "map" && positions.has("<<") ? resolvedEntries(below) : undefined;
    for (const item of additions) {
      const partner = item.key ?? pairs.get(item);
      const position = partner === undefined ? undefined : positions.get(partner);
      const member = position === undefined ? inherited?.get(item.key ?? "") : undefined;
      if (position !== undefined) items[position] = this.#item(items[position] as Item, item, depth);
      else if (member) items.push(this.#item(ownCopy(member, frame, this.lower), item, depth));
      else items.push(this.upper.fit(item, frame));
    }
    const indent = frame.items.at(-1)?.indent ?? "";
    const moved = shift(above.close, above.items.at(-1)?.indent ?? indent, indent);
    const comments = joinComments(
      holder === lower ? below.close : below.close.trimEnd() + spacingOf(frame.close),
      moved,
      holder.indent,
    );
    const remark = hasComment(frame.remark) || frame.style !== "flow" ? frame.remark : above.remark;
    // No bracket follows a block's last comment, so the break that ends it is the next line's.
    const close = frame.style === "block" && comments !== "" ? commentsOf(comments).join("") : comments;
    return { ...holder, value: withItems({ ...frame, remark }, items, close) };
  }

  /** `lower` and its items, rewritten in the style of `upper` if its own has no room for more. */
  roomFor(lower: Item, upper: Item): { holder: Item; items: Item[] } {
    const below = lower.value as Collection;
    if (!lacksRoomFor(below, upper.value as Collection)) return { holder: lower, items: [...below.items] };
    const holder = withProperties(this.upper.withValue(lower, upper), below.anchor, below.tag);
    return { holder, items: below.items.map((item) => this.lower.fit(item, holder.value as Collection)) };
  }

  /** A `<<` is weaker than the keys beside it, so it is carried over only if it has nothing to override. */
  #takesMergeKey(below: Collection, above: Collection): boolean {
    const [taken, own] = [resolvedEntries(below), new Set(above.items)];
    const overrides = [...resolvedEntries(above)].some(([key, item]) => !own.has(item) && taken.has(key));
    return !overrides && !below.items.some(({ key }) => key === "<<");
  }
}

/** The lower trivia, and after its comments those of the upper one that say something else. */
function joinComments(lower: string, upper: string, indent: string): string {
  if (!hasComment(upper)) return lower;
  const own = commentsOf(lower);
  const known = new Set(own.map((comment) => comment.trim()));
  const added = commentsOf(upper).filter((comment) => !known.has(comment.trim()));
  if (added.length === 0) return lower;
  const spacing = spacingOf(lower);
  const text = added.join("").replace(/^\n*/, own.length > 0 ? "\n" : (/^\n+/.exec(spacing)?.[0] ?? "\n"));
  const after = own.length > 0 ? spacing : spacing.replace(/^\n+/, "\n");
  return lower === "" ? text + spacingOf(upper) : triviaOf(own.join("") + text, after, indent);
}
