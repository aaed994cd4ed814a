import jsonPatch, { type Operation } from "fast-json-patch";
import { parseJson } from "../data/json.js";
import { type DataNode, entriesOf, fromPlain, isNull, mapOf, toPlain } from "../data/node.js";
import { parseYaml, printYaml } from "../data/yaml.js";
import { attempt, ReconcileError } from "../errors.js";
import type { Source } from "./deep.js";
import type { Format } from "./format.js";

const parse = ({ text, file }: Source, format: Format) =>
  (format === "json" ? parseJson : parseYaml)(text, { file }, "layer");
const print = (node: DataNode, format: Format) =>
  format === "json" ? `${JSON.stringify(toPlain(node), null, 2)}\n` : printYaml(node);

/** RFC 7386. A source that does not parse is an error with its file and line. */
export function applyMergePatch(source: Source, patch: DataNode, format: Format): string {
  const apply = (target: DataNode | undefined, change: DataNode): DataNode => {
    if (change.kind !== "map") return change;
    const entries = new Map(entriesOf(target));
    for (const [key, value] of change.entries) {
      if (isNull(value)) entries.delete(key);
      else entries.set(key, apply(entries.get(key), value));
    }
    return mapOf(entries, {});
  };
  return print(apply(parse(source, format), patch), format);
}

/** RFC 6902. `operations` is the list as its author wrote it, so that an error can name the line of the one at fault. */
export function applyJsonPatch(source: Source, operations: DataNode, format: Format): string {
  const value = toPlain(parse(source, format));
  try {
    return print(fromPlain(jsonPatch.applyPatch(value, toPlain(operations) as Operation[], true).newDocument), format);
  } catch (cause) {
    throw new ReconcileError(
      "layer",
      { ...operations.at, message: `The patch does not fit ${source.file}.` },
      { cause },
    );
  }
}

export interface TakenKeys {
  text: string;
  /** Each key that differed, with both values as JSON. `undefined` is a side that lacks the key. */
  replaced: Array<{ pointer: string; repo: string | undefined; template: string | undefined }>;
}

/** Gives the repo's text the template's value at each JSON pointer, and removes a key that the template lacks. */
export function takeKeys(repo: Source, template: Source, pointers: readonly string[], format: Format): TakenKeys {
  const [ours, theirs] = [repo, template].map((source) => toPlain(parse(source, format)));
  const at = (value: unknown, pointer: string) => JSON.stringify(jsonPatch.getValueByPointer(value, pointer));
  const replaced = pointers
    .map((pointer) => ({ pointer, repo: at(ours, pointer), template: at(theirs, pointer) }))
    .filter((each) => each.repo !== each.template);
  const operations = replaced.map(({ pointer: path, template: value }) =>
    value === undefined ? { op: "remove", path } : { op: "add", path, value: JSON.parse(value) },
  );
  return { text: replaced.length > 0 ? applyJsonPatch(repo, fromPlain(operations), format) : repo.text, replaced };
}

/** The JSON pointer of each leaf, with its value as JSON. A list is one leaf. */
export function keyValues(source: Source, format: Format): Map<string, string> {
  const leaves = (node: DataNode, pointer: string): Array<[string, string]> =>
    entriesOf(node).size === 0
      ? [[pointer, JSON.stringify(toPlain(node))]]
      : [...entriesOf(node)].flatMap(([key, value]) =>
          leaves(value, `${pointer}/${jsonPatch.escapePathComponent(key)}`),
        );
  return new Map(leaves(parse(source, format), ""));
}

/** The RFC 7386 patch that turns `before` into `after`, or `undefined` when no patch gives exactly that text. */
export function diffAsMergePatch(before: Source, after: Source, format: Format): DataNode | undefined {
  const diff = (old: DataNode | undefined, fresh: DataNode | undefined): DataNode | undefined => {
    if (old && fresh && JSON.stringify(toPlain(old)) === JSON.stringify(toPlain(fresh))) return undefined;
    if (old?.kind !== "map" || fresh?.kind !== "map") return fresh ?? fromPlain(null);
    const keys = new Set([...old.entries.keys(), ...fresh.entries.keys()]);
    return mapOf(
      [...keys].map((key) => [key, diff(old.entries.get(key), fresh.entries.get(key))]),
      {},
    );
  };
  const patch = attempt(() => diff(parse(before, format), parse(after, format)) ?? mapOf([], {}));
  return patch instanceof ReconcileError || applyMergePatch(before, patch, format) !== after.text ? undefined : patch;
}
