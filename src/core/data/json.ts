import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type ErrorCode, type Position, ReconcileError } from "../errors.js";
import { checkSize, checkValues, MAX_DEPTH, tooDeep } from "./limits.js";
import { type DataNode, fromPlain, mapOf } from "./node.js";

const MAX_MEGABYTES = 16;
/** Each value costs the parser some hundred bytes. */
const MAX_JSON_VALUES = 500_000;

/** JSON, with comments and trailing commas allowed. */
export function parseJson(text: string, origin: Position, code: ErrorCode): DataNode {
  checkSize(text, MAX_MEGABYTES, origin);
  checkValues(text, MAX_JSON_VALUES, origin);
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    // The parser recurses, and has no limit of its own.
    throw error instanceof RangeError ? tooDeep(origin) : error;
  }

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

  const convert = (node: Node, position: Position, depth: number): DataNode => {
    if (depth > MAX_DEPTH) throw tooDeep(position);
    const children = node.children ?? [];
    if (node.type === "array") {
      return {
        kind: "list",
        items: children.map((child) => convert(child, at(child.offset), depth + 1)),
        at: position,
      };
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
      entries.set(key.value, convert(value, here, depth + 1));
    }
    return mapOf(entries, position);
  };
  return root ? convert(root, at(root.offset), 0) : fromPlain(null, at(0));
}
