import { type DataNode, itemsOf, nodeAt, textAt } from "../data/node.js";
import { type Position, ReconcileError } from "../errors.js";
import type { Facts } from "../facts/registry.js";
import type { Config } from "./load.js";
import { metadataTargetNodes } from "./validate.js";

/** The longest text that a forge or registry accepts. */
export interface TextLimit {
  limit: number;
  unit: "characters" | "bytes";
}

/** A field's value for one forge or registry, or else its `default`. */
function scopedValues(config: Config, field: string, surface: string): readonly DataNode[] {
  const node = nodeAt(config.node, "metadata", field);
  if (node?.kind !== "map") return itemsOf(node);
  const own = itemsOf(nodeAt(node, surface));
  return own.length > 0 ? own : itemsOf(nodeAt(node, "default"));
}

const filled = (facts: Facts, node: DataNode) => facts.expand(textAt(node) ?? "", node.at);

/** The longest tier of the description that fits a surface's slot. Nothing is ever cut. May throw a `Need`. */
export function descriptionFor(config: Config, facts: Facts, surface: string, slot: TextLimit): string | undefined {
  const sizeOf = (text: string) => (slot.unit === "bytes" ? Buffer.byteLength(text) : [...text].length);
  const tiers = scopedValues(config, "description", surface)
    .map((node) => ({ text: filled(facts, node).trim(), at: node.at }))
    .sort((a, b) => sizeOf(a.text) - sizeOf(b.text));
  const [shortest] = tiers;
  const fitting = tiers.filter(({ text }) => sizeOf(text) <= slot.limit).at(-1);
  if (fitting || !shortest) return fitting?.text;
  throw new ReconcileError("config", {
    ...shortest.at,
    message: `"${surface}" takes a description of ${slot.limit} ${slot.unit}, and the shortest has ${sizeOf(shortest.text)}.`,
    hint: `Add a shorter tier, or a text for "${surface}" alone.`,
  });
}

/** The README that `metadata.readme` names for a surface, if it names one. May throw a `Need`. */
export function readmeFor(config: Config, facts: Facts, surface: string): { path: string; at: Position } | undefined {
  const [node] = scopedValues(config, "readme", surface);
  return node && { path: filled(facts, node), at: node.at };
}

/** A target of `publish` with `kind: metadata`. Its ids are known to exist. */
export interface MetadataTarget {
  id: string;
  repos: string[];
  registries: string[];
  /** It applies if any of these holds, or if there is none. */
  when: Array<{ branches: string[]; tags: string[]; events: string[] }>;
  /** The target as written, for its position and its other keys. */
  node: DataNode;
}

export function metadataTargets(config: Config, facts: Facts): MetadataTarget[] {
  const texts = (node: DataNode, key: string) => itemsOf(nodeAt(node, key)).map((item) => filled(facts, item));
  return metadataTargetNodes(nodeAt(config.node, "publish")).map(([id, node]) => ({
    id,
    repos: texts(node, "repos"),
    registries: texts(node, "registry"),
    when: itemsOf(nodeAt(node, "when")).map((condition) => ({
      branches: texts(condition, "branches"),
      tags: texts(condition, "git_tags"),
      events: texts(condition, "events"),
    })),
    node,
  }));
}
