import * as v from "valibot";
import { BLOCK_ID } from "../../blocks/blocks.js";
import { check, field, strictMap } from "../../data/check.js";
import { byId, type DataNode, nodeAt, positionOf, type ScalarNode, toPlain } from "../../data/node.js";
import { parseYaml } from "../../data/yaml.js";
import { type Position, ReconcileError } from "../../errors.js";
import type { LayerDirectory } from "../../layer-directory.js";
import { entryOf } from "../../tree.js";
import type { Scope } from "../render/memoise-by-reads.js";
import { compileCondition, compileTemplate } from "../render/render.js";
import { hasHash, type Operation } from "./strategies.js";

export const sidecarSchema = strictMap({
  op: v.pipe(
    v.picklist(["patch", "merge", "append", "prepend", "delete", "replace", "block"]),
    v.description("What to do to the inherited file."),
  ),
  when: field(v.union([v.string(), v.boolean()]), "Liquid. When it renders false, the sidecar does nothing."),
  render: field(v.boolean(), "Render the payload with the variables."),
  content: field(v.string(), "The text to append, prepend or replace with, or of the block."),
  id: field(
    v.pipe(v.string(), v.regex(BLOCK_ID, "Use letters and digits, with - or . between them.")),
    "The name of the block. A higher layer's block of the same name replaces it.",
  ),
  at: field(v.picklist(["top", "end"]), "Where a new block goes. Default: `end`."),
  patch: field(v.string(), "A unified diff."),
  base: field(
    v.pipe(v.string(), v.regex(/^sha256:[0-9a-f]+$/i, "Write sha256: and the hash in hexadecimal.")),
    "The hash of the file that the patch was written for.",
  ),
  baseContent: field(v.string(), "The text that the patch was written for, which allows a three-way merge."),
  merge: field(v.unknown(), "A JSON Merge Patch (RFC 7386)."),
  jsonPatch: field(v.array(v.unknown()), "A JSON Patch (RFC 6902)."),
});

const PAYLOADS = {
  patch: ["patch"],
  merge: ["merge", "jsonPatch"],
  append: ["content"],
  prepend: ["content"],
  replace: ["content"],
  block: ["content"],
  delete: [],
};

const BLOCK_HEADER = /[:-]\s+(?:[&!]\S*\s+)*[|>][\d+-]*(?:\s+#.*)?$/;

/** Reads a sidecar. The result gives its operation for a scope, or nothing when its `when` is false. */
export function readSidecar(text: string, file: string, dir: LayerDirectory, rendersByDefault: boolean) {
  const node = parseYaml(text, { file }, "layer");
  if (node.kind !== "list") return readInstruction(node, text, dir, rendersByDefault);
  const ids = node.items.map((item) => toPlain(nodeAt(item, "id") ?? item));
  const items = node.items.map((item, index) => {
    const instruction = readInstruction(item, text, dir, rendersByDefault);
    if (instruction.op === "block" && ids.indexOf(ids[index]) === index) return instruction;
    const message = "A sidecar that is a list holds only blocks, each with an id of its own.";
    throw new ReconcileError("layer", { ...item.at, message, hint: "Move this item to another layer." });
  });
  const operationFor = (scope: Scope): Operation | undefined => {
    const blocks = items
      .map((each) => each.operationFor(scope))
      .flatMap((each) => (each?.strategy === "block" ? each.blocks : []));
    return blocks.length > 0 ? { strategy: "block", blocks, at: node.at } : undefined;
  };
  return { isRendered: items.some(({ isRendered }) => isRendered), operationFor };
}

function readInstruction(node: DataNode, text: string, dir: LayerDirectory, rendersByDefault: boolean) {
  const fields = check(sidecarSchema, node, "layer");
  const { op, id, base, baseContent, render: isRendered = rendersByDefault } = fields;
  const part = (key: string) => byId(node).get(key);
  const refuse = (key: string, message: string, hint: string) =>
    new ReconcileError("layer", { ...positionOf(node, key), message, hint });

  const accepted: string[] = PAYLOADS[op];
  const stray = Object.values(PAYLOADS)
    .flat()
    .find((key) => part(key) && !accepted.includes(key));
  const advice = accepted.length > 0 ? `Give it "${accepted.join('" or "')}".` : "Remove it.";
  if (stray) throw refuse(stray, `"op: ${op}" takes no "${stray}".`, advice);
  if (accepted.length > 0 && !accepted.some(part)) throw refuse("op", `"op: ${op}" has no payload.`, advice);
  if (op === "block" && id === undefined) throw refuse("op", "A block needs a name.", 'Give it "id".');
  const misplaced = op === "block" ? undefined : ["id", "at"].find(part);
  if (misplaced) throw refuse(misplaced, `"op: ${op}" takes no "${misplaced}".`, 'Remove it, or use "op: block".');
  if (base !== undefined && baseContent !== undefined && !hasHash(Buffer.from(baseContent), base)) {
    throw refuse("base", '"base" is not the hash of "baseContent".', 'Record both again, or remove "base".');
  }

  const lines = text.split("\n");
  /** A block scalar's text starts on the line below its key. */
  const startOf = ({ at }: ScalarNode): Position => {
    const line = at.line ?? 1;
    return BLOCK_HEADER.test(lines[line - 1]?.trimEnd() ?? "") ? { ...at, line: line + 1 } : at;
  };
  const when = part("when") as ScalarNode | undefined;
  const applies = when && compileCondition(when.text, when.at, dir);

  const operationFor = (scope: Scope): Operation | undefined => {
    if (applies && !applies(scope)) return undefined;
    const render = (value: string, at: Position) => compileTemplate(value, at, { dir })(scope);
    const payload = (key: string) => {
      const written = part(key);
      return written && isRendered ? renderData(written, render, startOf) : written;
    };
    if (op === "delete") return { strategy: op, at: positionOf(node, "op") };
    if (op === "merge") {
      return { strategy: op, merge: payload("merge"), jsonPatch: payload("jsonPatch"), at: positionOf(node, "op") };
    }
    const key = op === "patch" ? "patch" : "content";
    const common = { content: entryOf((payload(key) as ScalarNode).text), at: startOf(part(key) as ScalarNode) };
    if (op === "block")
      return { strategy: op, at: common.at, blocks: [{ ...common, id: id as string, position: fields.at ?? "end" }] };
    if (op === "patch") return { strategy: op, ...common, base, baseContent };
    return op === "replace" ? { strategy: op, ...common, keepsMode: true } : { strategy: op, ...common };
  };
  return { op, isRendered, operationFor };
}

/** Renders each key and each piece of text by itself, so that no value can break the structure around it. */
function renderData(
  node: DataNode,
  render: (text: string, at: Position) => string,
  startOf: (node: ScalarNode) => Position,
): DataNode {
  const inner = (child: DataNode) => renderData(child, render, startOf);
  if (node.kind === "list") return { ...node, items: node.items.map(inner) };
  if (node.kind === "map") {
    return {
      ...node,
      entries: new Map([...node.entries].map(([key, value]) => [render(key, value.at), inner(value)])),
    };
  }
  if (typeof node.value !== "string") return node;
  const text = render(node.value, startOf(node));
  return { ...node, value: text, text };
}
