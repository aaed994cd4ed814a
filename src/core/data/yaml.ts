import { Document, isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument, Scalar } from "yaml";
import { type ErrorCode, type Position, ReconcileError } from "../errors.js";
import { type DataNode, entriesOf, fromPlain, mapOf, type ScalarNode } from "./node.js";

/** Aliases can make a small file expand without bound. */
const MAX_NODES = 1_000_000;

export function parseYaml(text: string, origin: Position, code: ErrorCode): DataNode {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const at = (offset = 0): Position => ({ ...origin, line: lineCounter.linePos(offset).line });
  const [error] = document.errors;
  if (error) {
    throw new ReconcileError(code, { ...at(error.pos[0]), message: `${error.message}.`, hint: "Fix the YAML there." });
  }

  let nodes = 0;
  const open = new Set<unknown>();
  const convert = (node: unknown, position: Position): DataNode => {
    if (++nodes > MAX_NODES) {
      throw new ReconcileError("limit", { ...position, message: `Aliases expand to over ${MAX_NODES} values.` });
    }
    if (isAlias(node)) {
      const target = node.resolve(document);
      if (target && !open.has(target)) return convert(target, position);
      const message = `The alias *${node.source} ${target ? "contains itself" : "has no anchor above it"}.`;
      throw new ReconcileError(code, { ...position, message, hint: "Quote the value if it is text." });
    }
    if (isScalar(node)) {
      const value = typeof node.value === "object" && node.value !== null ? node.source : node.value;
      return { kind: "scalar", value: value as ScalarNode["value"], text: node.source ?? "", at: position };
    }
    if (!isSeq(node) && !isMap(node)) return fromPlain(null, position);
    const startOf = (inner: unknown) => at((inner as Scalar | null)?.range?.[0]);
    open.add(node);
    try {
      if (isSeq(node)) return { kind: "list", items: node.items.map((i) => convert(i, startOf(i))), at: position };
      const entries = new Map<string, DataNode>();
      for (const { key, value } of node.items) {
        const name = isScalar(key) ? (key.source ?? "") : String(key);
        const converted = convert(value, startOf(key));
        if (name !== "<<") entries.set(name, converted);
        else {
          const sources = converted.kind === "list" ? converted.items : [converted];
          for (const [k, v] of sources.flatMap((each) => [...entriesOf(each)])) if (!entries.has(k)) entries.set(k, v);
        }
      }
      return mapOf(entries, position);
    } finally {
      open.delete(node);
    }
  };
  return convert(document.contents, at());
}

export function printYaml(node: DataNode): string {
  const convert = (each: DataNode): unknown => {
    if (each.kind === "list") return each.items.map(convert);
    if (each.kind === "map") return new Map([...each.entries].map(([key, value]) => [key, convert(value)]));
    return typeof each.value === "number" ? Object.assign(new Scalar(each), { tag: spelt.tag }) : each.value;
  };
  return new Document(convert(node), { customTags: [spelt], aliasDuplicateObjects: false }).toString({ lineWidth: 0 });
}

/** Writes a number as its author spelt it. */
const spelt = {
  tag: "!spelt",
  default: true,
  resolve: (text: string) => text,
  stringify: ({ value }: Scalar) => (value as ScalarNode).text,
};
