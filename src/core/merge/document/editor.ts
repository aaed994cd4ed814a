import { memoize, once } from "../../memo.js";
import { flowHead, inline, propertiesOf } from "./inline.js";
import { type Layout, layoutOf } from "./layout.js";
import {
  type Collection,
  type Document,
  hasStyle,
  type Item,
  isCollection,
  isOnKeyLine,
  isTabular,
  type Node,
} from "./model.js";
import { printNode } from "./print.js";
import { printHead } from "./print-scalar.js";
import { breaksLine, commentsInside, shift } from "./trivia.js";

/** Whether a value follows a key, a dash or nothing. In YAML that decides how its lines must be indented. */
const roleOf = ({ key, head }: Item) => (key !== undefined ? "key" : head === "-" ? "dash" : "bare");

// Cached, because both are needed for each item that is added to a collection.
const breaksBeforeItem = memoize(({ items }: Collection) => items.some((item) => breaksLine(item.before)));
const lastLineOf = memoize(({ items }: Collection) => items.findLast(({ value }) => !isTabular(value)));

export function isOneLine(node: Collection): boolean {
  return node.style === "flow" && !breaksLine(node.close) && !breaksBeforeItem(node);
}

/** Whether the bracketed `frame` cannot take the items of `other`: it is empty, or has no room for their comments. */
export function lacksRoomFor(frame: Collection, other: Collection): boolean {
  if (frame.style !== "flow" || other.items.length === 0) return false;
  if (frame.items.length === 0) return true;
  return (other.style !== "flow" || isOneLine(frame)) && !isOneLine(other) && commentsInside(other).length > 0;
}

/** `item` at another indentation, with its value left as it is. A key after `?` may have lines of its own. */
function indented(item: Item, indent: string): Item {
  return {
    ...item,
    indent,
    before: shift(item.before, item.indent, indent),
    head: shift(item.head, item.indent, indent),
  };
}

/** Rewrites items and values of one document so that they can stand in another, and look as if written there. */
export class Editor {
  /** Set once a value has had to change its form, and not just its indentation. */
  reshaped = false;
  readonly #syntax: Document["syntax"];
  readonly #hasSource: boolean;
  /** The target's indent widths, where they differ from the source's. */
  readonly #steps: () => Layout;
  readonly #layout: () => Layout;

  /** With no `source`, the values come from plain data and have no layout of their own. */
  constructor(target: Document, source?: Document) {
    this.#syntax = target.syntax;
    this.#hasSource = source !== undefined;
    this.#layout = once(() => layoutOf(target));
    this.#steps = once(() => {
      if (!source) return { map: this.#step("map"), list: this.#step("list") };
      if (source === target) return {};
      const [ours, theirs] = [this.#layout(), layoutOf(source)];
      const map = theirs.map !== undefined && ours.map !== theirs.map ? ours.map : undefined;
      const list = ours.list ?? (theirs.list ? map : undefined);
      return { map, list: theirs.list !== undefined && list !== theirs.list ? list : undefined };
    });
  }

  get restyles(): boolean {
    const { map, list } = this.#steps();
    return map !== undefined || list !== undefined;
  }

  /** `item`, re-indented and restyled to be one of the items of `into`. */
  fit(item: Item, into: Collection): Item {
    const inFlow = into.style === "flow";
    const isSection = isTabular(into) && isTabular(item.value);
    const sibling = isSection ? undefined : lastLineOf(into);
    const indent = sibling?.indent ?? (item.inFlow === inFlow ? item.indent : "");
    const target = indented(item, indent);
    target.inFlow = inFlow;
    if (inFlow !== item.inFlow) {
      this.reshaped = true;
      target.head = inFlow ? flowHead(item, this.#syntax) : this.#headWithColon(item);
    }
    if (into.style === "block" && item.key === undefined) target.head = "-";
    target.value = this.#move(item, target, isOneLine(into));
    return target;
  }

  /** `item` with the value of `source`. */
  withValue(item: Item, source: Item): Item {
    const target = { ...item, head: this.#headWithColon(item) };
    let value = this.#move(source, target, item.inFlow && !breaksLine(item.before));
    // The spaces that line a value up with its neighbours are the target's.
    if (isOnKeyLine(item.value) && isOnKeyLine(value) && (item.value.open !== "" || this.#syntax !== "yaml")) {
      value = { ...value, open: item.value.open };
    }
    return { ...target, value };
  }

  #step(kind: Collection["kind"]): string {
    const layout = this.#layout();
    return layout[kind] ?? layout.map ?? "  ";
  }

  /** In `{ a }` and after `? a`, a YAML key has no colon until it gets a value. */
  #headWithColon({ key, head }: Item): string {
    if (key === undefined || this.#syntax !== "yaml") return head;
    return head.endsWith(":") ? head : printHead(key, "yaml");
  }

  /** The value of `source`, written to stand under the head of `target`. */
  #move(source: Item, target: Item, onOneLine: boolean): Node {
    let { value } = source;
    const spreads = isCollection(value) && (value.style !== "flow" || (onOneLine && !this.#mayBreak(source)));
    if (target.inFlow && (spreads || (!source.inFlow && !isCollection(value)))) {
      this.reshaped = true;
      value = inline(value, this.#syntax);
    } else if (isCollection(value)) value = this.#indent(value, source, target);
    else if (this.#syntax === "yaml" && breaksLine(value.text)) {
      // With a line break after it, the last blank line that a block scalar keeps is not taken for indentation.
      const text = shift(`${value.text}\n`, source.indent, target.indent);
      value = { ...value, text: text.slice(0, text.lastIndexOf("\n")) };
    }

    let open = shift(value.open, source.indent, target.indent);
    if (value.tag && target.head === "" && !target.inFlow) open = open.replace(/^ +/, "\n");
    if (!hasStyle(value, "block") && value.text !== "") {
      if (target.head === "" && target.inFlow) open = open.trimStart();
      else if (this.#syntax === "yaml" && !/^\s/.test(open) && (target.head !== "" || !target.inFlow)) {
        open = (target.head === "" ? "\n" : " ") + open;
      }
    }
    return open === value.open ? value : { ...value, open };
  }

  /** Whether a value may keep its line breaks in a one-line collection: it has comments, or began mid-line before. */
  #mayBreak(source: Item): boolean {
    const { value } = source;
    if (!breaksLine(printNode(value)) || commentsInside(value).length > 0) return true;
    return source.inFlow && !breaksLine(source.before);
  }

  /** Re-indents a collection: all lines by one amount, or level by level if the target has another indent width. */
  #indent(node: Collection, source: Item, target: Item): Collection {
    const [first] = node.items;
    const isLaidOut = this.#hasSource && roleOf(source) === roleOf(target);
    const sameRole = isLaidOut || node.style !== "block";
    if (!first) {
      const close = node.style === "flow" ? shift(node.close, source.indent, target.indent) : node.close;
      return close === node.close ? node : { ...node, close, text: undefined };
    }
    if (source.indent === target.indent && sameRole && !this.restyles) return node;

    let opening: string | undefined;
    let indentOf = (item: Item) => shift(`\n${item.indent}`, source.indent, target.indent).slice(1);
    const step = this.#steps()[node.style === "flow" ? "map" : node.kind];
    if (isTabular(node)) indentOf = (item) => item.indent;
    else if (node.style === "flow") {
      if (step !== undefined && breaksLine(first.before)) indentOf = () => target.indent + step;
    } else if (roleOf(target) === "key" && (step !== undefined || !sameRole)) {
      indentOf = () => target.indent + (step ?? this.#step(node.kind));
    } else if (!sameRole) {
      indentOf = () => (roleOf(target) === "dash" ? `${target.indent}  ` : "");
      if (roleOf(target) === "dash" && node.open === "") opening = " ";
    }
    // YAML allows tabs only in a file that is all between brackets.
    if (this.#syntax === "yaml" && !target.indent.includes("\t")) {
      const withTabs = indentOf;
      indentOf = (item) => withTabs(item).replaceAll("\t", "  ");
    }
    if (!sameRole) {
      this.reshaped = true;
      opening ??= `\n${indentOf(first)}`;
    }

    const items = node.items.map((item) => {
      const moved = indented(item, indentOf(item));
      if (item === first && opening !== undefined) moved.before = opening + moved.before.trimStart();
      moved.comma = shift(item.comma, source.indent, target.indent);
      moved.value = this.#move(item, moved, false);
      return moved;
    });
    const [from, to] = node.style === "flow" ? [source.indent, target.indent] : [first.indent, indentOf(first)];
    const open = sameRole ? node.open : propertiesOf(node);
    return { ...node, open, items, close: shift(node.close, from, to), text: undefined };
  }
}

/** `item` with another anchor or tag on its value. */
export function withProperties(item: Item, anchor: Node["anchor"], tag: Node["tag"]): Item {
  if (item.value.kind === "alias") return item;
  const value = { ...item.value, anchor, tag };
  if (anchor?.name === item.value.anchor?.name && tag === item.value.tag) return { ...item, value };
  value.open = propertiesOf(value);
  if (isCollection(value) && value.style === "block") {
    // On the line of a dash, the properties would be read as those of the first key.
    const onOwnLine = (each: Item) => (breaksLine(each.before) ? each : { ...each, before: `\n${each.indent}` });
    return { ...item, value: { ...value, items: value.items.map(onOwnLine), text: undefined } };
  }
  if (value.text !== "") value.open += " ";
  if (item.head === "") value.open = item.inFlow ? value.open.trimStart() : `\n${value.open.trimStart()}`;
  return { ...item, value };
}
