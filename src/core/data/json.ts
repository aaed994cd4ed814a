import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type ErrorCode, type Position, ReconcileError } from "../errors.js";
import { type DataNode, fromPlain, mapOf } from "./node.js";

/** JSON, with comments and trailing commas allowed. */
export function parseJson(text: string, origin: Position, code: ErrorCode): DataNode {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });

  // Nodes are visited in order, so lines are counted in one pass.
  let line = 1;
  let nextBreak = text.indexOf("\n");
  const at = (offset: number): Position => {
    for (; nextBreak >= 0 && nextBreak < offset; nextBreak = text.indexOf("\n", nextBreak + 1)) line++;
    return { ...origin, line };
  };

  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    throw new ReconcileError(code, { ...at(error.offset), message: `${cause}.`, hint: "Fix the JSON there." });
  }

  const convert = (node: Node, position: Position): DataNode => {
    const children = node.children ?? [];
    if (node.type === "array") {
      return { kind: "list", items: children.map((child) => convert(child, at(child.offset))), at: position };
    }
    if (node.type !== "object") {
      const written = node.type === "string" ? node.value : text.slice(node.offset, node.offset + node.length);
      return { kind: "scalar", value: node.value, text: written, at: position };
    }
    const entries = new Map<string, DataNode>();
    for (const property of children) {
      const [key, value] = property.children as [Node, Node];
      const here = at(key.offset);
      if (entries.has(key.value)) {
        throw new ReconcileError(code, { ...here, message: `The key "${key.value}" is repeated.`, hint: "Keep one." });
      }
      entries.set(key.value, convert(value, here));
    }
    return mapOf(entries, position);
  };
  return root ? convert(root, at(root.offset)) : fromPlain(null, at(0));
}
