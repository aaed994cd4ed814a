import { byId, type DataNode, entriesOf, textNode, writtenAs } from "../data/node.js";
import { attempt, ReconcileError } from "../errors.js";
import type { Facts } from "../facts/registry.js";
import { tokensIn } from "../facts/tokens.js";
import { gather } from "../need.js";
import { primaryOf } from "./anchor.js";
import { repoToken } from "./identity-facts.js";
import { expandImage, expandTag, IMAGE_SECTIONS } from "./image-tags.js";

type Meanings = ReadonlyMap<string, string>;

/** Keys whose values are image tags or names, in which facts must give valid characters. */
const IN_IMAGES = new Map([
  ["tags", expandTag],
  ["image", expandImage],
]);

function mapChildren(node: DataNode, change: (child: DataNode, key: string) => DataNode): DataNode {
  if (node.kind === "scalar" || tokensIn(node).length === 0) return node;
  if (node.kind === "map") {
    return { ...node, entries: new Map(gather(node.entries, ([key, child]) => [key, change(child, key)] as const)) };
  }
  const ids = new Map([...byId(node)].map(([id, item]) => [item, id]));
  return { ...node, items: gather(node.items, (item) => change(item, ids.get(item) ?? "")) };
}

/**
 * A config with the facts filled into its strings. Reports every bad token at once. With `only`, other sections are
 * checked but left as they are. May throw a `Need`.
 */
export function expandConfig(config: DataNode, facts: Facts, only?: readonly string[]): DataNode {
  const fill = (node: DataNode, meanings?: Meanings, way?: typeof expandTag): DataNode => {
    if (node.kind !== "scalar") return mapChildren(node, (child) => fill(child, meanings, way));
    const expand = (text: string) => facts.expand(text, node.at, meanings);
    const text = attempt(() => (way ? way(node.text, expand) : expand(node.text)));
    if (text instanceof ReconcileError) {
      // `expand` stops at the first bad token, so try each one to report them all.
      gather(new Set(tokensIn(node)), expand);
      throw text;
    }
    return text === node.text ? node : writtenAs(textNode(text, node.at), node);
  };
  const fillSurface = (surface: DataNode, id: string) =>
    mapChildren(surface, (value, key) => {
      if (key !== "default_path") return fill(value);
      // With no anchor there is no path to make, and the template is kept for a repo that has one.
      return primaryOf(config) || !tokensIn(value).some((token) => /^\{(org|repo|slug)\b/.test(token))
        ? fill(value, repoToken(config, id))
        : value;
    });
  const fillTarget = (target: DataNode, id: string, isBuild: boolean) => {
    const hasBuilder = isBuild && entriesOf(target).has("builder");
    const meanings = hasBuilder ? new Map([["project.module", `project.module:${id}`]]) : undefined;
    if (target.kind === "scalar") return fill(target);
    return mapChildren(target, (value, key) => fill(value, meanings, IN_IMAGES.get(key)));
  };

  return mapChildren(config, (section, name) => {
    // The tokens in a catalog are its satellites' own.
    if (name === "governance") return section;
    const isSound = () => !(attempt(() => facts.expand(tokensIn(section).join(" "))) instanceof ReconcileError);
    if (only && !only.includes(name) && isSound()) return section;
    if (section.kind === "scalar") return fill(section);
    if (name === "forges" || name === "registries") return mapChildren(section, fillSurface);
    if (!IMAGE_SECTIONS.includes(name)) return fill(section);
    return mapChildren(section, (target, id) => fillTarget(target, id, name === "builds"));
  });
}
