import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type ErrorCode, type Position, ReconcileError } from "../errors.js";
import { checkSize, checkValues, MAX_DEPTH, MAX_WRITTEN_VALUES, tooDeep } from "./limits.js";
import { type DataNode, fromPlain, mapOf, positionsIn } from "./node.js";

const MAX_MEGABYTES = 16;

/** JSON, with comments and trailing commas allowed. With `lastWins`, a key may be repeated. */
export function parseJson(text: string, origin: Position, code: ErrorCode, { lastWins = false } = {}): DataNode {
  checkSize(text, MAX_MEGABYTES, origin);
  checkValues(text, MAX_WRITTEN_VALUES, origin);
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    // The parser recurses, and has no limit of its own.
    throw error instanceof RangeError ? tooDeep(origin) : error;
  }

  const at = positionsIn(text, origin);

  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    throw new ReconcileError(code, { ...at(error.offset), message: `${cause}.`, hint: "Fix the JSON there." });
  }

  const convert = (node: Node, position: Position, depth: number): DataNode => {
    if (depth > MAX_DEPTH) throw tooDeep(position);
    const children = node.children ?? [];
    if (node.type === "array") {
      const items = children.map((child) => convert(child, at(child.offset), depth + 1));
      return { kind: "list", items, at: position };
    }
    if (node.type !== "object") {
      const written = node.type === "string" ? node.value : text.slice(node.offset, node.offset + node.length);
      return { kind: "scalar", value: node.value, text: written, at: position };
    }
    const entries = new Map<string, DataNode>();
    for (const property of children) {
      const [key, value] = property.children as [Node, Node];
      const here = at(key.offset);
      if (entries.has(key.value) && !lastWins) {
        throw new ReconcileError(code, { ...here, message: `The key "${key.value}" is repeated.`, hint: "Keep one." });
      }
      entries.set(key.value, convert(value, here, depth + 1));
    }
    return mapOf(entries, position);
  };
  return root ? convert(root, at(root.offset), 0) : fromPlain(null, at(0));
}
