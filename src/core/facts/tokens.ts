import { childrenOf, type DataNode } from "../data/node.js";
import { remember } from "../memo.js";

/** What may be a fact's token. `${HOME}` and `{{name}}` never are. */
export const TOKEN = /(?<![${])\{([a-z][\p{L}\p{N}_.:/-]*)\}/giu;

const found = new WeakMap<DataNode, readonly string[]>();

/** Each distinct token in a value, with its braces. A part that satellites share is searched once. */
export function tokensIn(node: DataNode): readonly string[] {
  if (node.kind === "scalar") return node.text.match(TOKEN) ?? [];
  return remember(found, node, () => [...new Set([...childrenOf(node)].flatMap(tokensIn))]);
}
