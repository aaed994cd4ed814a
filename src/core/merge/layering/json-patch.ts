import { isDeepStrictEqual } from "node:util";
import jsonPatch, { type Operation } from "fast-json-patch";
import { type DataNode, mapOf, nodeAt, toPlain } from "../../data/node.js";
import { ReconcileError } from "../../errors.js";
import { parsePatchPointer } from "../../key-pointer.js";
import { resolved } from "../document/aliases.js";
import { dataOf, itemFrom } from "../document/data.js";
import type { Format } from "../document/format.js";
import { childItems, type Item, isCollection } from "../document/model.js";
import type { Source } from "../text/line-endings.js";
import { Overlay } from "./overlay.js";
import { indexIn, insertInto, itemAt, removeFrom, updateAt } from "./pointer.js";
import { type OpenedSource, openSources, rootOf, saveSource, withRoot } from "./source.js";

/** RFC 6902. `operations` keeps its positions, so that an error can name the line of the faulty operation. */
export function applyJsonPatch(source: Source, operations: DataNode, format: Format): string {
  if (operations.kind !== "list") {
    const hint = "Write each as { op, path, value }, in a list.";
    throw new ReconcileError("layer", { ...operations.at, message: "A JSON patch is a list of operations.", hint });
  }
  const [open] = openSources([source], format);
  const overlay = new Overlay(open, undefined);
  const root = rootOf(open.document);
  const patched = operations.items.reduce((item, operation) => apply(item, operation, open, overlay), root);
  return patched === root ? source.text : saveSource(open, withRoot(open.document, patched));
}

/** The library checks an operation's form. It edits plain data, so the edits are made here. */
function apply(root: Item, written: DataNode, { file, document }: OpenedSource, overlay: Overlay): Item {
  const operation = toPlain(written) as Operation;
  const fail = (message: string, hint = `Compare the patch with ${file} as the layers below give it.`): never => {
    throw new ReconcileError("layer", { ...written.at, message, hint });
  };
  const fault = jsonPatch.validate([operation]);
  if (fault) fail(`${fault.message.split("\n")[0]}.`, "Write it as { op, path, value }, with a path such as /a/b.");

  const find = (pointer: string) =>
    itemAt(root, parsePatchPointer(pointer)) ?? fail(`${file} has nothing at "${pointer}".`);
  const remove = (pointer: string) => {
    find(pointer);
    const path = parsePatchPointer(pointer);
    const step = path.pop() ?? fail("A patch cannot remove the whole file.", "Delete the file instead.");
    return updateAt(root, path, overlay, (holder) => removeFrom(holder, step, overlay));
  };
  const replace = (within: Item, path: string[], data: DataNode) =>
    updateAt(within, path, overlay, (item) => overlay.replace(item, itemFrom("", data, document.syntax)));
  const add = (within: Item, data: DataNode) => {
    const path = parsePatchPointer(operation.path);
    const step = path.at(-1);
    const holder = itemAt(within, path.slice(0, -1));
    const parent = holder && resolved(holder).value;
    if (step === undefined || (parent?.kind === "map" && itemAt(within, path))) return replace(within, path, data);
    if (!isCollection(parent)) return fail(`${file} has no map or list to hold "${operation.path}".`);
    const index = parent.kind === "map" || step === "-" ? parent.items.length : indexIn(step);
    if (!(index <= parent.items.length)) fail(`The list in ${file} has no place "${operation.path}".`);
    const wrapper: DataNode = parent.kind === "map" ? mapOf([[step, data]]) : { kind: "list", items: [data], at: {} };
    const like = itemFrom("", wrapper, document.syntax);
    return updateAt(within, path.slice(0, -1), overlay, (item) =>
      insertInto(item, childItems(like)[0] as Item, like, overlay, index),
    );
  };

  const value = nodeAt(written, "value") as DataNode;
  if (operation.op === "add") return add(root, value);
  if (operation.op === "remove") return remove(operation.path);
  if (operation.op === "copy" || operation.op === "move") {
    if (!/^(\/|$)/.test(operation.from)) fail('"from" must start with "/".', "Write it as a path such as /a/b.");
    const data = dataOf(find(operation.from), file);
    if (operation.op === "copy") return add(root, data);
    if (operation.path.startsWith(`${operation.from}/`)) fail("A value cannot move into itself.", "Change the path.");
    return operation.from === operation.path ? root : add(remove(operation.from), data);
  }
  const found = find(operation.path);
  if (operation.op === "replace") return replace(root, parsePatchPointer(operation.path), value);
  if (operation.op !== "test") return fail(`"${operation.op}" is not an operation.`, "Use one that RFC 6902 lists.");
  const data = dataOf(found, file);
  const isEqual = isDeepStrictEqual(toPlain(data), operation.value) && hasTagsOf(value, data);
  return isEqual ? root : fail(`The test of "${operation.path}" fails in ${file}.`);
}

/** A test that names no tag passes with any. */
function hasTagsOf(expected: DataNode, found: DataNode | undefined): boolean {
  if (expected.tag && expected.tag !== found?.tag) return false;
  if (expected.kind === "scalar") return true;
  const children = expected.kind === "map" ? [...expected.entries] : [...expected.items.entries()];
  return children.every(([key, child]) => hasTagsOf(child, nodeAt(found, key)));
}
