import { type Document, hasStyle, type Item, isBlockScalar, isCollection, type Node } from "./model.js";
import { printTables } from "./print-toml.js";

/** The text of a document, with LF line ends and a final one. */
export function printDocument({ syntax, stream, order }: Document): string {
  const print = (item: Item) =>
    syntax === "toml" ? item.before + printTables(item, order, printNode) : printItem(item);
  const text = (stream.items.map(print).join("") + stream.close).replace(/^\n/, "");
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

export function printItem({ before, head, value, comma, trail }: Item): string {
  const start = before + head + value.open;
  const body = printNode(value);
  if (trail === "") return start + body + comma;
  // The comment stays on the item's first line when the value has lines of its own.
  if (hasStyle(value, "block")) return start + trail + body;
  return start + (isBlockScalar(value) ? body.replace(/^.*/, (header) => header + trail) : body + comma + trail);
}

export function printNode(node: Node): string {
  if (!isCollection(node)) return node.text;
  if (node.text !== undefined) return node.text;
  let inner = node.remark;
  for (const item of node.items) inner += printItem(item);
  inner += node.close;
  if (node.style !== "flow") return inner;
  return node.kind === "map" ? `{${inner}}` : `[${inner}]`;
}
