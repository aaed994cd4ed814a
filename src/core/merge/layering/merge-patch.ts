import { type DataNode, fromPlain, isNull, mapOf, withoutEmptyKeys } from "../../data/node.js";
import { orNothing, ReconcileError } from "../../errors.js";
import { resolved } from "../document/aliases.js";
import { dataOf, itemFrom, printData } from "../document/data.js";
import type { Format } from "../document/format.js";
import { childItems, type Item, type Syntax } from "../document/model.js";
import type { Source } from "../text/line-endings.js";
import { Overlay } from "./overlay.js";
import { childOf, insertInto, removeFrom, updateAt } from "./pointer.js";
import { documentsOf, openSources, rootOf, saveSource, withRoot } from "./source.js";

/** RFC 7386. A source that does not parse is an error with its file and line. */
export function applyMergePatch(source: Source, patch: DataNode, format: Format): string {
  const [open] = openSources([source], format);
  const { document } = open;
  if (documentsOf(document).length > 1) {
    const message = `A merge patch cannot say which of the documents in ${source.file} it is for.`;
    throw new ReconcileError("layer", { ...patch.at, message, hint: 'Use a JSON patch, where "/0" is the first.' });
  }
  const root = rootOf(document);
  const patched = patchItem(root, patch, new Overlay(open, undefined), document.syntax);
  return patched === root ? source.text : saveSource(open, withRoot(document, patched));
}

function patchItem(target: Item, patch: DataNode, overlay: Overlay, syntax: Syntax): Item {
  const { kind, tag } = resolved(target).value;
  if (patch.kind !== "map" || kind !== "map" || (patch.tag ?? tag) !== tag) {
    return overlay.replace(target, itemFrom("", withoutEmptyKeys(patch), syntax));
  }
  let item = target;
  for (const [key, value] of patch.entries) {
    if (childOf(item, key)) {
      const update = (child: Item) => patchItem(child, value, overlay, syntax);
      item = isNull(value) ? removeFrom(item, key, overlay) : updateAt(item, [key], overlay, update);
    } else if (!isNull(value)) {
      const like = itemFrom("", mapOf([[key, withoutEmptyKeys(value)]]), syntax);
      item = insertInto(item, childItems(like)[0] as Item, like, overlay);
    }
  }
  return item;
}

/** The RFC 7386 patch that turns `before` into `after`, or `undefined` when no patch gives exactly that text. */
export function diffAsMergePatch(before: Source, after: Source, format: Format): DataNode | undefined {
  return orNothing(() => {
    const [old, fresh] = openSources([before, after], format).map(({ document, file }) =>
      dataOf(rootOf(document), file),
    );
    const difference = differenceOf(old, fresh) ?? mapOf([]);
    return applyMergePatch(before, difference, format) === after.text ? difference : undefined;
  });
}

function differenceOf(old: DataNode | undefined, fresh: DataNode | undefined): DataNode | undefined {
  if (old?.kind !== "map" || fresh?.kind !== "map" || old.tag !== fresh.tag) {
    if (old && fresh && printData(old) === printData(fresh)) return undefined;
    return fresh ?? fromPlain(null);
  }
  const keys = [...new Set([...fresh.entries.keys(), ...old.entries.keys()])];
  const changes = mapOf(keys.map((key) => [key, differenceOf(old.entries.get(key), fresh.entries.get(key))]));
  return changes.entries.size > 0 ? changes : undefined;
}
