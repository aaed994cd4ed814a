import { Editor, isCramped, isOneLine, withProperties } from "./document/editor.js";
import { commentsInside, commentsOf, gapOf, shift, spacingOf } from "./document/gaps.js";
import {
  type Collection,
  type Document,
  type Item,
  isBlank,
  isBlockScalar,
  isCollection,
  isTabular,
  itemOf,
  itemsOf,
  type Node,
  type Scalar,
} from "./document/model.js";
import { withItems } from "./document/seams.js";
import { fieldOf, sameValue } from "./document/value.js";
import { isTangled, itemIds } from "./item-ids.js";
import { changed, isClean, mapSides, mergeLines, type Side, type Sides, settled } from "./lines.js";
import { type Thread, type Woven, weave } from "./weave.js";

/** An item, or a comment above `item` or at the end of its collection. */
type Part = Thread & { item: Item | undefined; comment: string };

/** An item that both sides have. */
type Versions = Omit<Sides<Item>, "base"> & { base: Item | undefined };

/** Merges three versions of a document into the repo's text. `settle` is told of each conflict, and picks its side. */
export function mergeDocuments(documents: Sides<Document>, settle: () => Side): Document {
  const roots = mapSides(documents, ({ stream }) => itemOf(undefined, "", "", stream));
  return { ...documents.repo, stream: new Merge(documents, settle).collections(roots).value as Collection };
}

const sameText = (a: Item, b: Item) =>
  a.value.text !== undefined &&
  a.value.text === b.value.text &&
  a.value.open === b.value.open &&
  a.trail === b.trail &&
  a.head === b.head;

const shapeOf = (node: Node | undefined) => isCollection(node) && `${node.style} ${isOneLine(node)}`;
/** A TOML table or array that is there only because of what is in it. */
const isImplied = (item: Item) => item.head === "" && item.key !== undefined && isTabular(item.value);

class Merge {
  readonly #editors: Sides<Editor>;
  readonly #isYaml: boolean;

  constructor(
    documents: Sides<Document>,
    readonly settle: () => Side,
  ) {
    this.#editors = mapSides(documents, (source) => new Editor(documents.repo, source));
    this.#isYaml = documents.repo.syntax === "yaml";
  }

  /** The merged item, in the repo's place. Absent only when a conflict is settled for a base that lacks it. */
  #item(versions: Versions): Item | undefined {
    const { base, repo, template } = versions;
    if ((base && sameText(base, template)) || sameText(repo, template)) return repo;
    let item = this.#value(versions);
    if (!item) return undefined;

    const isTaken = (side: Side) => item?.value.text === versions[side]?.value.text;
    const trail = this.#comment(base?.trail, repo.trail, template.trail);
    item = { ...item, trail };
    if (base?.head === repo.head && template.head !== repo.head && template.inFlow === repo.inFlow) {
      const spelling = template.spelling?.path === repo.spelling?.path ? repo.spelling : template.spelling;
      item = { ...item, head: template.head, spelling };
    }
    if (
      base?.value.open === repo.value.open &&
      /^ +$/.test(template.value.open) &&
      /^ +$/.test(item.value.open) &&
      isTaken("template")
    ) {
      item.value = { ...item.value, open: template.value.open };
    }
    if (!this.#isYaml) return item;
    const anchor = this.#comment(
      base?.value.anchor?.name,
      repo.value.anchor?.name ?? "",
      template.value.anchor?.name ?? "",
    );
    const tag = isCollection(item.value)
      ? this.#comment(base?.value.tag, repo.value.tag ?? "", template.value.tag ?? "")
      : item.value.tag;
    return withProperties(item, anchor ? { name: anchor } : undefined, tag || undefined);
  }

  /** Merges a piece of text that is not data. Space alone is never a conflict, and neither is a removal. */
  #comment(base = "", repo: string, template: string): string {
    const [old, ours, theirs] = [base.trim(), repo.trim(), template.trim()];
    if (ours === theirs || theirs === old) return ours === theirs ? changed(base, repo, template) : repo;
    if (ours === old || ours === "") return template;
    return theirs === "" ? repo : { base, repo, template }[this.settle()];
  }

  #value(versions: Versions): Item | undefined {
    const { base, repo, template } = versions;
    const take = (side: Side) =>
      versions[side] && (side === "repo" ? repo : this.#editors[side].withValue(repo, versions[side]));
    // Tables are always merged part by part, because the repo's may be spread over the file.
    const isUntouched = base?.value.text !== undefined && base.value.text === repo.value.text && !isTabular(repo.value);
    if (isUntouched && !(isCollection(repo.value) && this.#editors.template.restyles)) return take("template");

    const kinds = new Set([repo, template].filter(({ value }) => !isBlank(value)).map(({ value }) => value.kind));
    const [kind] = kinds;
    const bothHold = repo.value.kind === template.value.kind;
    if (
      kinds.size === 1 &&
      (kind === "map" || kind === "list") &&
      (bothHold || !base || (base.value.kind === kind && this.#bothChanged(versions)))
    ) {
      if (!base && repo.key === undefined && repo.head !== "---" && bothHold && this.#areRivals(repo, template))
        return take(this.settle());
      return this.collections({ base: base?.value.kind === kind ? base : undefined, repo, template }, take);
    }
    if (sameValue(repo.value, template.value) || (base && sameValue(base.value, template.value))) return repo;
    if (base && sameValue(base.value, repo.value) && !hasNewComments(base, repo, false)) return take("template");
    return (base && this.#script({ base, repo, template })) ?? take(this.settle());
  }

  #bothChanged({ base, repo, template }: Versions): boolean {
    return [repo, template].every(({ value }) => !base || !sameValue(base.value, value));
  }

  /** Two new list items of one name, each with keys that the other lacks: a blend would be neither side's. */
  #areRivals(repo: Item, template: Item): boolean {
    const lacksKeyOf = (a: Item, b: Item) => itemsOf(b).some(({ key }) => key !== undefined && !fieldOf(a.value, key));
    const isStep = (item: Item) =>
      ["run", "uses", "value", "valueFrom"].filter((key) => fieldOf(item.value, key)).join();
    return lacksKeyOf(repo, template) && lacksKeyOf(template, repo) && isStep(repo) !== isStep(template);
  }

  /** Text of many lines, such as a step's script, merges as a file of lines does. */
  #script(versions: Sides<Item>): Item | undefined {
    const { repo } = versions;
    const isScript = ({ value }: Item) =>
      value.kind === "scalar" && (isBlockScalar(value) || /^("""|''')/.test(value.text));
    if (!Object.values(versions).every(isScript)) return undefined;
    const regions = mergeLines(
      mapSides(versions, (item) => `${this.#editors.repo.withValue(repo, item).value.text}\n`),
    );
    const text = settled(regions, isClean(regions) ? "repo" : this.settle()).slice(0, -1);
    return { ...repo, value: { ...(repo.value as Scalar), text, string: undefined, isBlend: true } };
  }

  collections(versions: Versions, take?: (side: Side) => Item | undefined): Item {
    const { base, repo, template } = versions;
    const holder = this.#frame(versions);
    const frame = holder.value as Collection;
    const items = mapSides(versions as Sides<Item | undefined>, itemsOf);
    const ids = itemIds(items, frame);
    if (take && frame.kind === "list" && isTangled(repo.key, items, ids)) return take(this.settle()) ?? repo;

    const parts = {
      base: partsOf(base, ids.base),
      repo: partsOf(repo, ids.repo),
      template: partsOf(template, ids.template),
    };
    const find = (side: Side, id: string) => indexes()[side].get(id);
    let known: Sides<Map<string, Item | undefined>> | undefined;
    const indexes = () => (known ??= mapSides(parts, (list) => new Map(list.map(({ id, item }) => [id, item]))));
    const survivors = new Map<string, Item | undefined>();
    const rescue = (id: string) => {
      if (!survivors.has(id))
        survivors.set(id, this.#survivor(find("base", id), find("repo", id), find("template", id), frame));
      return survivors.get(id);
    };
    const woven = weave(parts, {
      rescues: (id) => rescue(id) !== undefined,
      groupOf: ({ isEntry }) => (!isEntry ? "comment" : frame.kind === "list" ? "item" : undefined),
      orderMatters: frame.kind === "list",
      settle: this.settle,
    });

    const indent = frame.items.at(-1)?.indent ?? holder.indent;
    const merged: Item[] = [];
    let comments = "";
    for (const versions of woven) {
      if (!versions.thread.isEntry) {
        comments += commentIn(versions, indent, frame);
        continue;
      }
      const item = this.#entry(versions, frame, rescue);
      if (!item) continue;
      const before = gapOf(comments, spacingOf(item.before), item.indent);
      merged.push(before === item.before ? item : { ...item, before });
      comments = "";
    }
    if (frame.kind === "map" && staysSorted(parts)) merged.sort(({ key: a = "" }, { key: b = "" }) => (a < b ? -1 : 1));
    const [old, ours, theirs] = [base, repo, template].map((each) =>
      isCollection(each?.value) ? each.value : undefined,
    );
    const remark = frame.style === "flow" ? this.#comment(old?.remark, ours?.remark ?? "", theirs?.remark ?? "") : "";
    const spacing = spacingOf(frame.close);
    const close = frame.style === "flow" ? gapOf(comments, spacing, holder.indent) : comments + spacing;
    return { ...holder, value: withItems({ ...frame, remark }, merged, close) };
  }

  /** The repo's item, holding the collection whose brackets and spacing the result takes after. */
  #frame({ base, repo, template }: Versions): Item {
    const [ours, theirs] = [repo.value, template.value];
    if (!isCollection(theirs)) return repo;
    if (isCollection(ours) && ours.style === "stream") return repo;
    const isReshaped =
      shapeOf(ours) === shapeOf(base?.value) && shapeOf(theirs) !== shapeOf(ours) && theirs.items.length > 0;
    const yields = !isCollection(ours) || isCramped(ours, theirs) || (isReshaped && !isCramped(theirs, ours));
    return yields ? this.#editors.template.withValue(repo, template) : repo;
  }

  #entry(versions: Woven<Part>, frame: Collection, rescue: (id: string) => Item | undefined): Item | undefined {
    const [base, repo, template] = [versions.base?.item, versions.repo?.item, versions.template?.item];
    if (!repo || !template) {
      const side = repo ? "repo" : template ? "template" : "base";
      const only = repo ?? template ?? base;
      return (base && rescue(versions.thread.id)) ?? (only && this.#fit(side, only, frame));
    }
    const item = this.#item({ base, repo: this.#fit("repo", repo, frame), template });
    if (!item || (isImplied(item) && itemsOf(item).length === 0)) return undefined;
    if (base?.before === template.before) return item;
    // Blank lines above an item are merged like any other part of it.
    const breaks = (each: Item | undefined) => each && spacingOf(each.before).split("\n").length - 1;
    const wanted = changed(breaks(base), breaks(repo), breaks(template)) ?? 0;
    return wanted > 0 && wanted !== breaks(repo) && !(breaks(item) === 0 && frame.style !== "table")
      ? { ...item, before: "\n".repeat(wanted) + (isTabular(item.value) ? template : item).indent }
      : item;
  }

  #fit(side: Side, item: Item, frame: Collection): Item {
    const isAtHome =
      side === "repo" &&
      (isTabular(frame)
        ? !item.inFlow
        : item.inFlow === (frame.style === "flow") && (item.inFlow || item.indent === frame.items[0]?.indent));
    return isAtHome ? item : this.#editors[side].fit(item, frame);
  }

  /** What is left of an item that one side removed: nothing, unless the other side changed it. */
  #survivor(base: Item | undefined, repo: Item | undefined, template: Item | undefined, frame: Collection) {
    const kept = repo ?? template;
    if (!base || !kept || (sameValue(base.value, kept.value) && !hasNewComments(base, kept, true))) return undefined;
    if (isImplied(base) && isImplied(kept) && base.value.kind === kept.value.kind) {
      const emptied = { ...kept, value: withItems(kept.value as Collection, []) };
      const item = this.collections({ base, repo: repo ?? emptied, template: template ?? emptied });
      return itemsOf(item).length > 0 ? item : undefined;
    }
    const side = this.settle();
    const winner = { base, repo, template }[side];
    return winner && this.#fit(side, winner, frame);
  }
}

function partsOf(holder: Item | undefined, ids: readonly string[]): Part[] {
  const parts: Part[] = [];
  const addComments = (gap: string, item: Item | undefined) => {
    for (const comment of commentsOf(gap)) parts.push({ id: `\0${comment.trim()}`, isEntry: false, item, comment });
  };
  const items = itemsOf(holder);
  for (const [index, item] of items.entries()) {
    addComments(item.before, item);
    parts.push({ id: ids[index] as string, isEntry: true, item, comment: "" });
  }
  if (isCollection(holder?.value)) addComments(holder.value.close, items.at(-1));
  return parts;
}

/** A comment with the space above it. The repo's stays where it was, and another side's is moved to `indent`. */
function commentIn({ thread, base, repo, template }: Woven<Part>, indent: string, frame: Collection): string {
  const breaks = (part: Part | undefined) => part?.comment.split("\n").length;
  const part =
    repo && template && breaks(repo) === breaks(base) && breaks(template) !== breaks(base)
      ? template
      : (repo ?? thread);
  return isTabular(frame) || (part === repo && frame.style === "flow")
    ? part.comment
    : shift(part.comment, part.item?.indent ?? indent, indent);
}

/** Whether both sides added keys to a map that all three keep in alphabetical order, such as `dependencies`. */
function staysSorted(parts: Sides<Part[]>): boolean {
  const isSorted = (list: Part[]) =>
    list.every(
      ({ id, isEntry, item }, index) =>
        isEntry && !item?.before.includes("\n\n") && (index === 0 || (list[index - 1]?.id ?? "") < id),
    );
  return parts.base.length >= 2 && Object.values(parts).every(isSorted);
}

function hasNewComments(base: Item, later: Item, withTrail: boolean): boolean {
  const all = (item: Item) =>
    [...commentsInside(item.value), withTrail ? item.trail : ""].map((comment) => comment.trim());
  const known = new Set(["", ...all(base)]);
  return all(later).some((comment) => !known.has(comment));
}
