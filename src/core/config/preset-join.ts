import { type DataNode, isNull, type MapNode, mapOf, mergeNodes, textAt, writtenAs } from "../data/node.js";
import { describePosition, type Problem, ReconcileError } from "../errors.js";

/** `preset:` The section's own keys merge over what the preset gives. */
export function overrideSection(fromPresets: DataNode | undefined, own: MapNode, name: string): DataNode {
  const [first] = [...own.entries.values()].filter((value) => !isNull(value));
  if (fromPresets === undefined || isNull(fromPresets)) return own;
  if (fromPresets.kind === "map") return mergeNodes(fromPresets, own);
  if (!first) return fromPresets;
  throw new ReconcileError("config", {
    ...first.at,
    message: `The preset of "${name}" is not a map, so keys cannot be merged over it.`,
    hint: 'To add to a list, write "presets: [...]" and put your own entries under "items".',
  });
}

/** `presets:` The parts are joined in order, then the section's own entries. No id may come twice. */
export function joinSections(fromPresets: readonly DataNode[], own: MapNode, name: string): DataNode {
  const parts = fromPresets.filter((part) => !isNull(part));
  const problems: Problem[] = [];
  const isList = (parts[0] ?? own.entries.get("items"))?.kind === "list";
  const [kind, shape] = isList ? ["list", "a list"] : ["map", "a map"];
  const report = ({ at }: DataNode, message: string, hint: string) => problems.push({ ...at, message, hint });
  const repeated = (id: string, first: DataNode, again: DataNode) => {
    const message = `"${id}" in "${name}" is given by both ${describePosition(first.at)} and ${describePosition(again.at)}.`;
    report(again, message, 'Rename one. To change what a preset gives, use "preset:" with sibling keys.');
  };

  const joinLists = (lists: readonly DataNode[]): DataNode => {
    const items = lists.flatMap((list) => (list.kind === "list" ? list.items : []));
    const seen = new Map<string | undefined, DataNode>();
    for (const item of items) {
      const id = textAt(item, "id");
      const first = seen.get(id);
      if (first && id !== undefined) repeated(id, first, item);
      else seen.set(id, item);
    }
    return { kind: "list", items, at: own.at };
  };

  const joinMaps = (maps: readonly DataNode[]): DataNode => {
    const entries = new Map<string, DataNode>();
    for (const [id, value] of maps.flatMap((map) => (map.kind === "map" ? [...map.entries] : []))) {
      const first = entries.get(id);
      if (!first || isNull(first)) entries.set(id, value);
      else if (id === "items" && first.kind === "list" && value.kind === "list")
        entries.set(id, joinLists([first, value]));
      else if (!isNull(value)) repeated(id, first, value);
    }
    return mapOf(entries, own.at);
  };

  for (const [key, value] of isList ? own.entries : []) {
    if (isNull(value)) continue;
    if (key === "items") parts.push(value);
    else report(value, `"${name}" is a list, so it has no key "${key}".`, 'Put its own entries under "items".');
  }
  for (const part of parts.filter((each) => each.kind !== kind)) {
    const message = `This part of "${name}" is not ${shape}, so it cannot be joined with the others.`;
    report(part, message, "Make each a map by id, or each a list of items with an id.");
  }
  const joined = isList ? joinLists(parts) : joinMaps([...parts, own]);
  if (problems.length > 0) throw new ReconcileError("config", problems);
  return writtenAs(joined, own, ...parts);
}
