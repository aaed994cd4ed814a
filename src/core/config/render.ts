import { byId, childrenOf, type DataNode, entriesOf, mapOf } from "../data/node.js";
import { repoToken } from "../facts/identity.js";
import type { Facts } from "../facts/registry.js";
import { remember } from "../memo.js";
import { gather } from "../need.js";
import { primaryOf } from "./anchor.js";

type Meanings = ReadonlyMap<string, string>;

const withBraces = new WeakMap<DataNode, boolean>();

function hasBraces(node: DataNode): boolean {
  if (node.kind === "scalar") return node.text.includes("{");
  return remember(withBraces, node, () => [...childrenOf(node)].some(hasBraces));
}

function mapChildren(node: DataNode, change: (child: DataNode, key: string) => DataNode): DataNode {
  if (node.kind === "scalar" || !hasBraces(node)) return node;
  if (node.kind === "map") {
    return mapOf(
      gather(node.entries, ([key, child]) => [key, change(child, key)] as const),
      node.at,
    );
  }
  const ids = new Map([...byId(node)].map(([id, item]) => [item, id]));
  return { ...node, items: gather(node.items, (item) => change(item, ids.get(item) ?? "")) };
}

/** A config with the facts filled into its strings. Reports every bad token at once. May throw a `Need`. */
export function renderConfig(config: DataNode, facts: Facts): DataNode {
  const fill = (node: DataNode, meanings?: Meanings): DataNode => {
    if (node.kind !== "scalar") return mapChildren(node, (child) => fill(child, meanings));
    if (!hasBraces(node)) return node;
    const text = facts.expand(node.text, node.at, meanings);
    return text === node.text ? node : { ...node, value: text, text };
  };
  const fillSurface = (surface: DataNode, id: string) =>
    mapChildren(surface, (value, key) => {
      if (key !== "default_path") return fill(value);
      // With no anchor there is no path to make, and the template is kept for a repo that has one.
      return primaryOf(config) || !/\{(org|repo|slug)\b/.test(value.kind === "scalar" ? value.text : "")
        ? fill(value, repoToken(config, id))
        : value;
    });
  const fillBuild = (build: DataNode, id: string) =>
    fill(build, entriesOf(build).has("builder") ? new Map([["project.module", `project.module:${id}`]]) : undefined);

  return mapChildren(config, (section, name) => {
    // The tokens in a catalog are its satellites' own.
    if (name === "governance") return section;
    if (section.kind === "scalar") return fill(section);
    if (name === "forges" || name === "registries") return mapChildren(section, fillSurface);
    return name === "builds" ? mapChildren(section, fillBuild) : fill(section);
  });
}
