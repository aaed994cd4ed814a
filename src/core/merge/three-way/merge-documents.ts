/**
 * A three-way merge of JSON, YAML or TOML trees.
 *
 *   base      { a: 1, b: { c: 1 }, d: 1 }
 *   repo      { a: 2, b: { c: 1, x: 1 }, d: 2 }
 *   template  { a: 1, b: { c: 3 }, d: 3 }
 *   result    { a: 2, b: { c: 3, x: 1 }, d: a conflict at /d }
 *
 * A value that one side left alone is the other's. For a collection that both changed, `itemIds` says which items are
 * versions of each other, `mergeSequence` says which stay and in what order, and `ItemMerger` merges each.
 */

import { memoize, once } from "../../memo.js";
import { repairAliases } from "../document/aliases.js";
import { lacksRoomFor } from "../document/editor.js";
import { isReindented } from "../document/layout.js";
import { isReworded } from "../document/match-list-items.js";
import { type Collection, childItems, type Document, type Item, isCollection, itemOf } from "../document/model.js";
import { withItems } from "../document/separators.js";
import { bothComments, spacingOf, triviaOf } from "../document/trivia.js";
import type { Choose } from "../text/conflict.js";
import { mapSides, SIDES, type Side, type Sides } from "../text/lines.js";
import { mergeSequence } from "../text/merge-sequence.js";
import { withoutDoubleListings } from "./dependency-sections.js";
import { addedComments, remarkOf, withCommentsHoisted } from "./hoist-comments.js";
import { areSets, hasPositionalConflict, itemIds } from "./item-ids.js";
import {
  type ItemVersions,
  isEmpty,
  isImplied,
  itemSource,
  linesUp,
  type OptionalVersions,
  pointerFinder,
  shapeOf,
} from "./item-versions.js";
import { isRespelled, roleOf } from "./key-ids.js";
import { ItemMerger } from "./merge-item.js";
import { carriedComments, commentIn, partsOf, withBlankLines } from "./parts.js";
import { type MergedRow, Placement } from "./placement.js";
import { tableOrder } from "./table-order.js";
import { hasWrappingConflict } from "./wrapped.js";

/** Makes one side's item ready to stand in the collection that is being merged. */
type Fit = (side: Side, item: Item | undefined) => Item | undefined;

/** Merges three versions of a document into the repo's text. */
export function mergeDocuments(documents: Sides<Document>, choose: Choose): Document {
  const { base, repo, template } = documents;
  // The result is written into the repo's text. If only the template re-indented the file, the sides swap roles.
  const trades = isReindented(base, template) && !isReindented(base, repo);
  const roles: Sides<Side> = trades ? { base: "base", repo: "template", template: "repo" } : SIDES;
  const sides = mapSides(roles, (side) => documents[side]);
  const roots = mapSides(sides, ({ stream }) => itemOf(undefined, "", "", stream));
  const chooseRole: Choose = (conflict) => roles[choose({ ...conflict, ...mapSides(roles, (side) => conflict[side]) })];
  const merger: ItemMerger = new ItemMerger(sides, chooseRole, roles.repo, (item) => mergeCollection(merger, item));
  const byKeys = mergeCollection(merger, { ...roots, pointer: "" })?.value as Collection;
  const stream = withoutDoubleListings(byKeys, documents, choose);
  const isLax = repo.isLax || template.isLax;
  const merged = { ...sides.repo, stream, isLax, order: tableOrder(sides) };
  if (repo.hasAnchors || template.hasAnchors) merged.stream = repairAliases(merged, "", [repo, template]);
  return merged;
}

/** Merges a map or a list that both sides changed. */
function mergeCollection(merger: ItemMerger, all: ItemVersions): Item | undefined {
  const holder = frameOf(merger, all);
  const frame = holder.value as Collection;
  const versions = { ...all, base: all.base?.value.kind === frame.kind ? all.base : undefined };
  const items = mapSides<Item | undefined, Item[]>(versions, childItems);
  // The documents of a file are a list too.
  const isOneValue =
    frame.style === "stream" && items.base.length === 0 && items.repo.length > 0 && items.template.length > 0;
  if (isOneValue && items.repo.length + items.template.length > 2 && !areSets(all.repo, all.template))
    return all[merger.chooseItem(all)];
  const ids = itemIds(items, frame);
  if ((frame.kind === "list" && hasPositionalConflict(holder, items, ids)) || hasWrappingConflict(items, ids))
    return merger.takeChosen(all);

  items[merger.owner] = withCommentsHoisted(items, ids, merger.owner);
  const carried = carriedComments(items, ids);
  const parts = mapSides(SIDES, (side) => partsOf(versions[side], items[side], ids[side], carried));
  // What was written for the same layout stays as it is, even where it strays from its neighbours.
  const isAtHome = mapSides(SIDES, (side) =>
    side === "repo" && holder === all.repo ? true : !merger.editors[side].restyles && linesUp(versions[side], holder),
  );
  const fit: Fit = (side, item) => (isAtHome[side] ? item : item && merger.editors[side].fit(item, frame));
  const byId = once(() => mapSides(parts, (list) => new Map(list.map(({ id, item }) => [id, item]))));
  const pointerTo = pointerFinder(all.pointer, frame, items);
  const versionsOf = (id: string) => pointerTo(mapSides(byId(), (known) => known.get(id)));
  const survivor = memoize((id: string) => survivorOf(merger, versionsOf(id), fit));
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
      merger.choose({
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
    const item = (isRemoved ? survivor(part.element.id) : undefined) ?? mergeRow(merger, pointerTo(entry), fit);
    if (!item) continue;
    for (const comment of carried.get(part.element.id) ?? []) comments += commentIn(frame, { element: comment });
    const before = triviaOf(comments, spacingOf(item.before), item.indent);
    rows.push({ ...entry, id: part.element.id, item: before === item.before ? item : { ...item, before } });
    comments = "";
  }
  if (placement.isOutOfOrder(rows, ids)) return merger.takeChosen(all);
  const merged = placement.settle(rows, (repo, template) =>
    merger.chooseItem({ pointer: all.pointer, base: undefined, repo, template }),
  );

  const spacing = spacingOf(frame.close);
  if (frame.style !== "flow") return { ...holder, value: withItems(frame, merged, comments + spacing) };
  const remark = merger.label(versions, ({ value }) => (isCollection(value) ? value.remark : ""), bothComments);
  return { ...holder, value: withItems({ ...frame, remark }, merged, triviaOf(comments, spacing, holder.indent)) };
}

/** The repo's item, with the collection of the side whose brackets and spacing the result will have. */
function frameOf(merger: ItemMerger, { base, repo, template }: ItemVersions): Item {
  const [ours, theirs] = [repo.value, template.value];
  if (!isCollection(theirs)) return repo;
  const isReshaped = shapeOf(repo) === shapeOf(base) && shapeOf(template) !== shapeOf(repo) && theirs.items.length > 0;
  const yields = !isCollection(ours) || lacksRoomFor(ours, theirs) || (isReshaped && !lacksRoomFor(theirs, ours));
  return yields ? merger.editors.template.withValue(repo, template) : repo;
}

/** An item that one side added, or that both still have. */
function mergeRow(merger: ItemMerger, versions: OptionalVersions, fit: Fit): Item | undefined {
  const { base, repo, template } = versions;
  if (!repo || !template) return fit("repo", repo) ?? fit("template", template) ?? fit("base", base);
  const item = merger.merge({ ...versions, repo: fit("repo", repo) as Item, template });
  if (!item || (isEmpty(item) && isImplied(repo) && isImplied(template))) return undefined;
  return withBlankLines(item, base, repo, template);
}

/** What is left of an item that one side removed: nothing, unless the other side changed it. */
function survivorOf(merger: ItemMerger, versions: OptionalVersions, fit: Fit): Item | undefined {
  const { base, repo, template } = versions;
  const kept = repo ?? template;
  if (!base || !kept) return undefined;
  const keeper = repo ? "repo" : "template";
  const hasNewTrail = keeper === merger.owner && !["", remarkOf(base)].includes(remarkOf(kept));
  if (merger.isLeftAlone(keeper, base, kept) && !hasNewTrail && kept.key === base.key) return undefined;
  if (isImplied(base) && isImplied(kept) && base.value.kind === kept.value.kind) {
    // Removing the last `[tool.a]` does not remove what the other side added to `tool`.
    const emptied = { ...kept, value: withItems(kept.value as Collection, []) };
    const item = mergeCollection(merger, { ...versions, repo: repo ?? emptied, template: template ?? emptied });
    if (childItems(item).length > 0) return item;
    if (addedComments(base.value, kept.value).length === 0) return undefined;
  }
  const side = merger.chooseItem(versions);
  return fit(side, versions[side]);
}
