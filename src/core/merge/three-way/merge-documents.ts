/**
 * A three-way merge of JSON, YAML or TOML trees.
 *
 *   base      { a: 1, b: { c: 1 }, d: 1 }
 *   repo      { a: 2, b: { c: 1, x: 1 }, d: 2 }
 *   template  { a: 1, b: { c: 3 }, d: 3 }
 *   result    { a: 2, b: { c: 3, x: 1 }, d: a conflict at /d }
 *
 * A value that one side left alone is the other's. For a collection that both changed, `itemIds` says which items are
 * versions of each other, `mergeSequence` says which stay and in what order, and each is then merged in the same way.
 */
import { once, remember } from "../../memo.js";
import { repairAliases } from "../document/aliases.js";
import { Editor, lacksRoomFor, withProperties } from "../document/editor.js";
import { isReindented } from "../document/layout.js";
import { isReworded } from "../document/match-list-items.js";
import {
  type Collection,
  childItems,
  type Document,
  hasStyle,
  type Item,
  isBlockScalar,
  isCollection,
  isMultiline,
  isOnKeyLine,
  isTabular,
  itemOf,
  type Scalar,
} from "../document/model.js";
import { withItems } from "../document/separators.js";
import { bothComments, hasCommentBefore, shift, spacingOf, triviaOf } from "../document/trivia.js";
import { sameValue } from "../document/value.js";
import type { Choose } from "../text/conflict.js";
import { mapSides, mergeLines, pickChanged, type Region, SIDES, type Side, type Sides } from "../text/lines.js";
import { mergeSequence } from "../text/merge-sequence.js";
import { addedComments, remarkOf, withCommentsHoisted } from "./hoist-comments.js";
import { areSets, hasPositionalConflict, itemIds } from "./item-ids.js";
import {
  hasPin,
  type ItemVersions,
  isEmpty,
  isImplied,
  isPinRace,
  isTagConflict,
  itemSource,
  linesUp,
  mergesByParts,
  type OptionalVersions,
  pointerFinder,
  sameText,
  shapeOf,
} from "./item-versions.js";
import { isRespelled, roleOf } from "./key-ids.js";
import { carriedComments, commentIn, partsOf, withBlankLines } from "./parts.js";
import { type MergedRow, Placement } from "./placement.js";
import { tableOrder } from "./table-order.js";
import { hasWrappingConflict } from "./wrapped.js";

/** Makes one side's item ready to stand in the collection that is being merged. */
type Fit = (side: Side, item: Item | undefined) => Item | undefined;

/** Merges three versions of a document into the repo's text. */
export function mergeDocuments(documents: Sides<Document>, choose: Choose): Document {
  const { base, repo, template } = documents;
  // A template that changed its indentation has its way, unless the repo has its own. The sides then trade places.
  const trades = isReindented(base, template) && !isReindented(base, repo);
  const roles: Sides<Side> = trades ? { base: "base", repo: "template", template: "repo" } : SIDES;
  const sides = mapSides(roles, (side) => documents[side]);
  const roots = mapSides(sides, ({ stream }) => itemOf(undefined, "", "", stream));
  const chooseRole: Choose = (conflict) => roles[choose({ ...conflict, ...mapSides(roles, (side) => conflict[side]) })];
  const stream = new Merge(sides, chooseRole, roles.repo).collection({ ...roots, pointer: "" })?.value as Collection;
  const isLax = repo.isLax || template.isLax;
  const merged = { ...sides.repo, stream, isLax, order: tableOrder(sides) };
  if (repo.hasAnchors || template.hasAnchors) merged.stream = repairAliases(merged, "", [repo, template]);
  return merged;
}

class Merge {
  /** Each fits what one side wrote into the repo's text. */
  readonly #editors: Sides<Editor>;
  /** Items that one side got whole, with their comment. */
  readonly #chosen = new WeakSet<Item>();

  constructor(
    documents: Sides<Document>,
    readonly choose: Choose,
    /** The side that is the user's. Its comments are never dropped with a value that the other side removed. */
    readonly owner: Side,
  ) {
    const { base, repo } = documents;
    const isForeign = (source: Document) =>
      source !== repo && (base.stream.items.every(isEmpty) || isReindented(repo, source));
    this.#editors = mapSides(documents, (source) => new Editor(repo, isForeign(source) ? source : repo));
  }

  /** The merged item, in the repo's place. Absent only when a conflict is settled for a base that lacks it. */
  #item(versions: ItemVersions): Item | undefined {
    const { base, repo, template } = versions;
    if ((base && sameText(base, template)) || sameText(repo, template)) return repo;
    if (isPinRace(versions)) return this.#takeChosen(versions);
    const merged = this.#value(versions);
    if (!merged) return undefined;

    const item = { ...merged, trail: this.#chosen.has(merged) ? merged.trail : this.#trail(versions) };
    if (base?.key === repo.key) item.key = template.key;
    if (base?.head === repo.head && template.head !== repo.head && template.inFlow === repo.inFlow) {
      item.head = template.head;
      // A document's `---` takes its line with it.
      if (item.key === undefined) item.before = template.before;
      if (template.spelling?.path !== repo.spelling?.path) item.spelling = template.spelling;
    }
    const [old, ours, theirs] = [base?.value.open, repo.value.open, template.value.open];
    if (old === ours && isOnKeyLine(template.value) && isOnKeyLine(item.value))
      item.value = { ...item.value, open: theirs };
    if (old === ours && ours !== theirs && hasCommentBefore(template.value) && !hasStyle(item.value, "block")) {
      item.value = { ...item.value, open: shift(theirs, template.indent, item.indent) };
    }

    const anchor = this.#label(versions, ({ value }) => value.anchor?.name);
    const tag =
      isCollection(item.value) && !isTagConflict(versions)
        ? this.#label(versions, ({ value }) => value.tag)
        : item.value.tag;
    return withProperties(item, anchor ? { name: anchor } : undefined, tag || undefined);
  }

  /** Two new comments on one value are both kept, unless they say the same, or are both the version of one hash. */
  #trail(versions: ItemVersions): string {
    const { repo, template } = versions;
    if (template.trail.trim() !== "" && repo.comma.includes(template.trail.trim())) return repo.trail;
    // A comment in front of a new comma is the same comment.
    if (repo.trail.trim() !== "" && template.comma.includes(repo.trail.trim())) return repo.trail;
    return this.#label(versions, ({ trail }) => trail, hasPin(repo) ? (ours) => ours : bothComments);
  }

  /** Merges a comment, an anchor or a tag. Space alone is never a conflict, and an edit beats a removal. */
  #label(versions: ItemVersions, read: (item: Item) => string | undefined, join?: typeof bothComments): string {
    const texts = mapSides<Item | undefined, string>(versions, (item) => (item && read(item)) ?? "");
    const { base, repo, template } = mapSides(texts, (text) => text.trim());
    if (repo === template) return pickChanged(texts.base, texts.repo, texts.template);
    if (template === base) return texts.repo;
    if (repo === base || repo === "") return texts.template;
    if (template === "") return texts.repo;
    return join ? join(texts.repo, texts.template) : texts[this.choose({ pointer: versions.pointer, ...texts })];
  }

  #chooseItem(entry: OptionalVersions): Side {
    return this.choose({ pointer: entry.pointer, ...mapSides(entry, itemSource) });
  }

  #take(side: Side, versions: ItemVersions): Item | undefined {
    const item = versions[side];
    return side === "repo" ? item : item && this.#editors[side].withValue(versions.repo, item);
  }

  #takeChosen(versions: ItemVersions): Item | undefined {
    const side = this.#chooseItem(versions);
    const taken = this.#take(side, versions);
    const item = taken && { ...taken, trail: versions[side]?.trail ?? "" };
    if (item) this.#chosen.add(item);
    return item;
  }

  #value(versions: ItemVersions): Item | undefined {
    const { base, repo, template } = versions;
    if (isTagConflict(versions)) return this.#takeChosen(versions);
    // Tables are always merged part by part, because the repo's may be spread over the file.
    const isUntouched =
      base?.value.text !== undefined &&
      base.value.text === repo.value.text &&
      !isTabular(repo.value) &&
      (base.value.open === repo.value.open || !hasCommentBefore(repo.value));
    if (isUntouched && !(isCollection(repo.value) && this.#editors.template.restyles))
      return this.#take("template", versions);
    if (mergesByParts(versions)) return this.collection(versions);

    if (sameValue(repo.value, template.value)) return repo;
    if (!base) return this.#takeChosen(versions);
    if (this.#leftAlone("template", base, template)) return repo;
    if (this.#leftAlone("repo", base, repo)) return this.#take("template", versions);
    return this.#script({ ...versions, base }) ?? this.#rewrapped({ ...versions, base }) ?? this.#takeChosen(versions);
  }

  #leftAlone(side: Side, base: Item, { value }: Item): boolean {
    return sameValue(base.value, value) && !(side === this.owner && addedComments(base.value, value).length > 0);
  }

  /** Text of many lines, such as a step's script, merges as a file of lines does. */
  #script(versions: ItemVersions & Sides<Item>): Item | undefined {
    const { repo } = versions;
    const values = [versions.base.value, repo.value, versions.template.value];
    const quotesOf = (node: Scalar) => (isBlockScalar(node) ? node.text[0] : /^["']*/.exec(node.text)?.[0]);
    if (!values.every(isMultiline) || new Set(values.map(quotesOf)).size > 1) return undefined;
    const regions = mergeLines(mapSides(SIDES, (side) => `${this.#take(side, versions)?.value.text}\n`));
    const pick = (region: Region) =>
      typeof region === "string" ? region : region[this.choose({ pointer: versions.pointer, ...region })];
    const text = regions.map(pick).join("").slice(0, -1);
    return { ...repo, value: { ...(repo.value as Scalar), text, string: undefined, isLineMerged: true } };
  }

  /** A list that one side only put under a key, as from `[a]` to `items: [a]`, takes the other's edits there. */
  #rewrapped(versions: ItemVersions & Sides<Item>): Item | undefined {
    const side = versions.repo.value.kind === "map" ? "repo" : "template";
    const edited = versions[side === "repo" ? "template" : "repo"];
    const wrapper = versions[side].value;
    const [inner, more] = childItems(versions[side]);
    const isWrapped = wrapper.kind === "map" && inner && !more && sameValue(inner.value, versions.base.value);
    if (!isWrapped || inner.value.kind !== "list" || edited.value.kind !== "list") return undefined;
    const value = withItems(wrapper, [this.#editors.repo.withValue(inner, edited)]);
    return this.#take(side, { ...versions, [side]: { ...versions[side], value } });
  }

  collection(all: ItemVersions): Item | undefined {
    const holder = this.#frame(all);
    const frame = holder.value as Collection;
    const versions = { ...all, base: all.base?.value.kind === frame.kind ? all.base : undefined };
    const items = mapSides<Item | undefined, Item[]>(versions, childItems);
    // The documents of a file are a list too.
    const isOneValue =
      frame.style === "stream" && items.base.length === 0 && items.repo.length > 0 && items.template.length > 0;
    if (isOneValue && items.repo.length + items.template.length > 2 && !areSets(all.repo, all.template))
      return all[this.#chooseItem(all)];
    const ids = itemIds(items, frame);
    if ((frame.kind === "list" && hasPositionalConflict(holder, items, ids)) || hasWrappingConflict(items, ids))
      return this.#takeChosen(all);

    items[this.owner] = withCommentsHoisted(items, ids, this.owner);
    const carried = carriedComments(items, ids);
    const parts = mapSides(SIDES, (side) => partsOf(versions[side], items[side], ids[side], carried));
    // What was written for the same layout stays as it is, even where it strays from its neighbours.
    const isAtHome = mapSides(SIDES, (side) =>
      side === "repo" && holder === all.repo ? true : !this.#editors[side].restyles && linesUp(versions[side], holder),
    );
    const fit: Fit = (side, item) => (isAtHome[side] ? item : item && this.#editors[side].fit(item, frame));
    const byId = once(() => mapSides(parts, (list) => new Map(list.map(({ id, item }) => [id, item]))));
    const pointerTo = pointerFinder(all.pointer, frame, items);
    const survivors = new Map<string, Item | undefined>();
    const survivor = (id: string) =>
      remember(survivors, id, () => this.#survivor(pointerTo(mapSides(byId(), (known) => known.get(id))), fit));
    const placement = new Placement(all.pointer, holder, items);
    const sequence = mergeSequence(parts, {
      compare: (ours, theirs) => placement.compare(ours.item as Item, theirs.item as Item, versions.base !== undefined),
      survivesRemoval: (id) => survivor(id) !== undefined,
      // A step whose `powershell` one side made `script`, and the other `pwsh`, cannot have both.
      groupOf: ({ isEntry, item }) =>
        !isEntry ? undefined : frame.kind === "list" || /\/\d+$/.test(all.pointer) ? "item" : roleOf(item as Item),
      isEditOf: ({ item: old }, { item: fresh }) =>
        frame.kind === "list" ? isReworded(old?.value, fresh?.value) : isRespelled(old as Item, fresh as Item),
      orderMatters: frame.kind === "list",
      choose: (rivals) =>
        this.choose({
          pointer: all.pointer,
          ...mapSides(rivals, (each) => each.map(({ item }) => itemSource(item)).join("\n")),
        }),
    });

    const rows: MergedRow[] = [];
    let comments = "";
    for (const part of sequence) {
      if (!part.element.isEntry) {
        comments += commentIn(frame, part);
        continue;
      }
      const entry = { base: part.base?.item, repo: part.repo?.item, template: part.template?.item };
      const isRemoved = entry.base && !(entry.repo && entry.template);
      const item = (isRemoved ? survivor(part.element.id) : undefined) ?? this.#entry(pointerTo(entry), fit);
      if (!item) continue;
      for (const comment of carried.get(part.element.id) ?? []) comments += commentIn(frame, { element: comment });
      const before = triviaOf(comments, spacingOf(item.before), item.indent);
      rows.push({ ...entry, id: part.element.id, item: before === item.before ? item : { ...item, before } });
      comments = "";
    }
    if (placement.isOutOfOrder(rows, ids)) return this.#takeChosen(all);
    const merged = placement.settle(rows, (repo, template) =>
      this.#chooseItem({ pointer: all.pointer, base: undefined, repo, template }),
    );

    const spacing = spacingOf(frame.close);
    if (frame.style !== "flow") return { ...holder, value: withItems(frame, merged, comments + spacing) };
    const remark = this.#label(versions, ({ value }) => (isCollection(value) ? value.remark : ""), bothComments);
    return { ...holder, value: withItems({ ...frame, remark }, merged, triviaOf(comments, spacing, holder.indent)) };
  }

  /** The repo's item, holding the collection whose brackets and spacing the result takes after. */
  #frame({ base, repo, template }: ItemVersions): Item {
    const [ours, theirs] = [repo.value, template.value];
    if (!isCollection(theirs)) return repo;
    const isReshaped =
      shapeOf(repo) === shapeOf(base) && shapeOf(template) !== shapeOf(repo) && theirs.items.length > 0;
    const yields = !isCollection(ours) || lacksRoomFor(ours, theirs) || (isReshaped && !lacksRoomFor(theirs, ours));
    return yields ? this.#editors.template.withValue(repo, template) : repo;
  }

  #entry(versions: OptionalVersions, fit: Fit): Item | undefined {
    const { base, repo, template } = versions;
    if (!repo || !template) return fit("repo", repo) ?? fit("template", template) ?? fit("base", base);
    const item = this.#item({ ...versions, repo: fit("repo", repo) as Item, template });
    if (!item || (isEmpty(item) && isImplied(repo) && isImplied(template))) return undefined;
    return withBlankLines(item, base, repo, template);
  }

  /** What is left of an item that one side removed: nothing, unless the other side changed it. */
  #survivor(versions: OptionalVersions, fit: Fit): Item | undefined {
    const { base, repo, template } = versions;
    const kept = repo ?? template;
    if (!base || !kept) return undefined;
    const keeper = repo ? "repo" : "template";
    const hasNewTrail = keeper === this.owner && !["", remarkOf(base)].includes(remarkOf(kept));
    if (this.#leftAlone(keeper, base, kept) && !hasNewTrail && kept.key === base.key) return undefined;
    if (isImplied(base) && isImplied(kept) && base.value.kind === kept.value.kind) {
      // Whoever removes the last `[tool.a]` has not asked for `tool` to go.
      const emptied = { ...kept, value: withItems(kept.value as Collection, []) };
      const item = this.collection({ ...versions, repo: repo ?? emptied, template: template ?? emptied });
      if (childItems(item).length > 0) return item;
      if (addedComments(base.value, kept.value).length === 0) return undefined;
    }
    const side = this.#chooseItem(versions);
    return fit(side, versions[side]);
  }
}
