import { type Item, isBlockScalar, isCollection, type Node, type Syntax } from "./model.js";
import { printHead, quote } from "./print-scalar.js";

/** Unquoted YAML that would end early, or mean something else, between brackets. */
const UNSAFE_IN_FLOW = /^(?!["'{]).*[,[\]{}]|\n/;

/** A node's anchor and tag, each after a space. */
export function propertiesOf({ anchor, tag }: Node): string {
  return (anchor ? ` &${anchor.name}` : "") + (tag ? ` ${tag}` : "");
}

/** The head that an item needs between brackets. */
export function flowHead({ key, head, inFlow }: Item, syntax: Syntax): string {
  if (key === undefined) return "";
  if (syntax === "toml") return printHead(key, syntax);
  return inFlow || !(UNSAFE_IN_FLOW.test(head) || head.startsWith("? ")) ? head : `${quote(key)}:`;
}

/** The same value on one line, fit to stand between brackets. It has no room for comments. */
export function inline(node: Node, syntax: Syntax): Node {
  const open = `${propertiesOf(node)} `;
  if (node.kind === "alias") return { ...node, open };
  if (!isCollection(node)) {
    const unsafe = syntax === "yaml" && (isBlockScalar(node) || UNSAFE_IN_FLOW.test(node.text));
    const blank = node.tag ? '""' : "null";
    return { ...node, open, text: unsafe ? quote(node.string ?? node.text) : node.text || blank };
  }
  if (node.style === "flow" && node.text?.includes("\n") === false) return { ...node, open };
  const padding = node.kind === "map" && node.items.length > 0 ? " " : "";
  const items = node.items.map((item, index): Item => {
    const value = inline(item.value, syntax);
    return {
      ...item,
      before: index === 0 ? padding : " ",
      head: flowHead(item, syntax),
      value: item.key === undefined ? { ...value, open: value.open.trimStart() } : value,
      comma: index < node.items.length - 1 ? "," : "",
      trail: "",
      inFlow: true,
      spelling: undefined,
    };
  });
  return { ...node, style: "flow", open, remark: "", items, close: padding, text: undefined };
}
