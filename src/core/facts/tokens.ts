import { childrenOf, type DataNode, type ListNode, type MapNode } from "../data/node.js";
import { memoize } from "../memo.js";

/** What may be a fact's token. `${HOME}` and `{{name}}` never are. */
export const TOKEN = /(?<![${])\{([a-z][\p{L}\p{N}_.:/-]*)\}/giu;

const tokensBelow = memoize((node: MapNode | ListNode) => [...new Set([...childrenOf(node)].flatMap(tokensIn))]);

/** Each distinct token in a value, with its braces. A part that satellites share is searched once. */
export function tokensIn(node: DataNode): readonly string[] {
  return node.kind === "scalar" ? (node.text.match(TOKEN) ?? []) : tokensBelow(node);
}
