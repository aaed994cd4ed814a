import { type DataNode, entriesOf, mapOf, mergeNodes } from "../data/node.js";
import { parseYaml } from "../data/yaml.js";
import { type Position, ReconcileError } from "../errors.js";
import { gather } from "../need.js";
import { resolveInside } from "../paths.js";
import { type Entry, isTree, type Tree, textOf } from "../tree.js";

/** Finds a preset's file. May throw a `Need`. */
export type ReadPreset = (ref: string, at: Position) => Entry;

export function localPresets(root: Tree): ReadPreset {
  return (ref, at) => {
    const { node } = resolveInside(root, ref, at);
    if (node && !isTree(node)) return node;
    const hint = "A preset's path is relative to the root of the repo.";
    throw new ReconcileError("config", { ...at, message: `There is no preset "${ref}".`, hint });
  };
}

/** Replaces each `preset:` with the section that it names, the sibling keys merged over it. */
export function resolvePresets(node: DataNode, read: ReadPreset, path: string[] = [], chain: string[] = []): DataNode {
  if (node.kind !== "map" || path[0] === "governance") return node;
  const siblings = [...node.entries].filter(([key]) => key !== "preset");
  const own = mapOf(
    gather(siblings, ([key, value]) => [key, resolvePresets(value, read, [...path, key], chain)] as const),
    node.at,
  );
  const ref = node.entries.get("preset");
  if (ref?.kind !== "scalar") return own;
  if (chain.includes(ref.text)) {
    const message = `Presets form a cycle: ${[...chain, ref.text].join(" → ")}.`;
    throw new ReconcileError("config", { ...ref.at, message, hint: "Remove one link." });
  }
  const origin = { file: ref.text, via: [...(ref.at.via ?? []), `${ref.at.file}:${ref.at.line}`] };
  const file = parseYaml(textOf(read(ref.text, ref.at)), origin, "config");
  const name = path.at(-1) ?? "";
  const section = entriesOf(file).get(name);
  if (!section || entriesOf(file).size > 1) {
    const message = `A preset for "${name}" must have that as its one top-level key.`;
    throw new ReconcileError("config", { ...file.at, message, hint: `Start the file with "${name}:".` });
  }
  return mergeNodes(resolvePresets(section, read, path, [...chain, ref.text]), own);
}
