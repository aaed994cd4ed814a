import { Editor, withProperties } from "../document/editor.js";
import { isReindented } from "../document/layout.js";
import {
  childItems,
  type Document,
  hasStyle,
  type Item,
  isBlockScalar,
  isCollection,
  isMultiline,
  isOnKeyLine,
  isTabular,
  type Scalar,
} from "../document/model.js";
import { withItems } from "../document/separators.js";
import { bothComments, hasCommentBefore, shift } from "../document/trivia.js";
import { sameValue } from "../document/value.js";
import { type Choose, mergeValueLines } from "../text/conflict.js";
import { mapSides, pickChanged, SIDES, type Side, type Sides } from "../text/lines.js";
import { addedComments } from "./hoist-comments.js";
import {
  hasPin,
  type ItemVersions,
  isEmpty,
  isPinRace,
  isTagConflict,
  itemSource,
  mergesByParts,
  type OptionalVersions,
  sameText,
} from "./item-versions.js";

/** Merges the three versions of one key or list item: its value, key, comment, anchor and tag. */
export class ItemMerger {
  /** Each fits what one side wrote into the repo's text. */
  readonly editors: Sides<Editor>;
  /** Items that were taken whole from the winner of a conflict, with their comment. */
  readonly #chosen = new WeakSet<Item>();

  constructor(
    documents: Sides<Document>,
    readonly choose: Choose,
    /** The side that is the user's. Its comments are never dropped with a value that the other side removed. */
    readonly owner: Side,
    readonly mergeCollection: (versions: ItemVersions) => Item | undefined,
  ) {
    const { base, repo } = documents;
    const isForeign = (source: Document) =>
      source !== repo && (base.stream.items.every(isEmpty) || isReindented(repo, source));
    this.editors = mapSides(documents, (source) => new Editor(repo, isForeign(source) ? source : repo));
  }

  /** The merged item, in the repo's place. Absent only when a conflict is settled for a base that lacks it. */
  merge(versions: ItemVersions): Item | undefined {
    const { base, repo, template } = versions;
    if ((base && sameText(base, template)) || sameText(repo, template)) return repo;
    if (isPinRace(versions)) return this.takeChosen(versions);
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

    const anchor = this.label(versions, ({ value }) => value.anchor?.name);
    const tag =
      isCollection(item.value) && !isTagConflict(versions)
        ? this.label(versions, ({ value }) => value.tag)
        : item.value.tag;
    return withProperties(item, anchor ? { name: anchor } : undefined, tag || undefined);
  }

  /** Two new comments on one value are both kept, unless they say the same, or are both the version of one hash. */
  #trail(versions: ItemVersions): string {
    const { repo, template } = versions;
    if (template.trail.trim() !== "" && repo.comma.includes(template.trail.trim())) return repo.trail;
    // A comment in front of a new comma is the same comment.
    if (repo.trail.trim() !== "" && template.comma.includes(repo.trail.trim())) return repo.trail;
    return this.label(versions, ({ trail }) => trail, hasPin(repo) ? (ours) => ours : bothComments);
  }

  /** Merges a comment, an anchor or a tag. Space alone is never a conflict, and an edit beats a removal. */
  label(versions: ItemVersions, read: (item: Item) => string | undefined, join?: typeof bothComments): string {
    const texts = mapSides<Item | undefined, string>(versions, (item) => (item && read(item)) ?? "");
    const { base, repo, template } = mapSides(texts, (text) => text.trim());
    if (repo === template) return pickChanged(texts.base, texts.repo, texts.template);
    if (template === base) return texts.repo;
    if (repo === base || repo === "") return texts.template;
    if (template === "") return texts.repo;
    return join ? join(texts.repo, texts.template) : texts[this.choose({ pointer: versions.pointer, ...texts })];
  }

  chooseItem(entry: OptionalVersions): Side {
    return this.choose({ pointer: entry.pointer, ...mapSides(entry, itemSource) });
  }

  #take(side: Side, versions: ItemVersions): Item | undefined {
    const item = versions[side];
    return side === "repo" ? item : item && this.editors[side].withValue(versions.repo, item);
  }

  takeChosen(versions: ItemVersions): Item | undefined {
    const side = this.chooseItem(versions);
    const taken = this.#take(side, versions);
    const item = taken && { ...taken, trail: versions[side]?.trail ?? "" };
    if (item) this.#chosen.add(item);
    return item;
  }

  #value(versions: ItemVersions): Item | undefined {
    const { base, repo, template } = versions;
    if (isTagConflict(versions)) return this.takeChosen(versions);
    // Tables are always merged part by part, because the repo's may be spread over the file.
    const isUntouched =
      base?.value.text !== undefined &&
      base.value.text === repo.value.text &&
      !isTabular(repo.value) &&
      (base.value.open === repo.value.open || !hasCommentBefore(repo.value));
    if (isUntouched && !(isCollection(repo.value) && this.editors.template.restyles))
      return this.#take("template", versions);
    if (mergesByParts(versions)) return this.mergeCollection(versions);

    if (sameValue(repo.value, template.value)) return repo;
    if (!base) return this.takeChosen(versions);
    if (this.isLeftAlone("template", base, template)) return repo;
    if (this.isLeftAlone("repo", base, repo)) return this.#take("template", versions);
    return (
      this.#multiline({ ...versions, base }) ?? this.#rewrapped({ ...versions, base }) ?? this.takeChosen(versions)
    );
  }

  isLeftAlone(side: Side, base: Item, { value }: Item): boolean {
    return sameValue(base.value, value) && !(side === this.owner && addedComments(base.value, value).length > 0);
  }

  /** Text of many lines, such as a step's script, merges as a file of lines does. */
  #multiline(versions: ItemVersions & Sides<Item>): Item | undefined {
    const { repo } = versions;
    const values = [versions.base.value, repo.value, versions.template.value];
    const quotesOf = (node: Scalar) => (isBlockScalar(node) ? node.text[0] : /^["']*/.exec(node.text)?.[0]);
    if (!values.every(isMultiline) || new Set(values.map(quotesOf)).size > 1) return undefined;
    const texts = mapSides(SIDES, (side) => `${this.#take(side, versions)?.value.text}\n`);
    const text = mergeValueLines(texts, versions.pointer, this.choose).slice(0, -1);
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
    const value = withItems(wrapper, [this.editors.repo.withValue(inner, edited)]);
    return this.#take(side, { ...versions, [side]: { ...versions[side], value } });
  }
}
