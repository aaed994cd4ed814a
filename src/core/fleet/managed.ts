import { MANAGED_FILE } from "../config/load.js";
import { metadataFields } from "../config/schema.js";
import { type DataNode, entriesOf, fromPlain, mapOf, mergeNodes, nodeAt } from "../data/node.js";
import { printYaml } from "../data/yaml.js";
import { type Entry, entryOf } from "../tree.js";
import type { Satellite } from "./catalog.js";
import type { Policy } from "./policy.js";

const HEADER = "# Written by stagefreight from the policy repo. Put local settings in .stagefreight.yml.\n";
const PRESET_CACHE = ".stagefreight/preset-cache";

/** The config that governance gives a satellite, with preset refs as the policy repo spells them. */
export function managedConfig(policy: Policy, satellite: Satellite): DataNode {
  const own = policy.config.node;
  const { forge, location } = satellite.anchor;
  const metadata = [...entriesOf(satellite.node)].filter(([key]) => key === "org" || key in metadataFields);
  const org = nodeAt(own, "orgs", satellite.org);
  const identity = mapOf([
    ["version", fromPlain(1)],
    ["governance", fromPlain({ source: { repo_url: policy.url, ref: policy.ref } })],
    ["orgs", org && mapOf([[satellite.org, org]])],
    ["forges", nodeAt(own, "forges")],
    ["registries", nodeAt(own, "registries")],
    ["repos", fromPlain({ primary: { forge, project: location, roles: ["primary"] } })],
    ["metadata", metadata.length > 0 ? mapOf(metadata) : undefined],
  ]);
  return [satellite.stack.node, satellite.node]
    .flatMap((node) => nodeAt(node, "config") ?? [])
    .reduce(mergeNodes, identity);
}

/** The managed file, its preset refs pointing back at the policy repo, and the cache that they fall back on. */
export function managedFiles(policy: Policy, config: DataNode): { file: Entry; cache: Map<string, Entry> } {
  const cache = new Map<string, Entry>();
  const track = (node: DataNode, key?: string): DataNode => {
    if (node.kind === "map") return mapOf([...node.entries].map(([name, value]) => [name, track(value, name)]));
    if (node.kind !== "scalar" || key !== "preset") return node;
    cache.set(`${PRESET_CACHE}/${node.text}`, policy.readPreset(node.text, node.at));
    return fromPlain(`${policy.url}//${node.text}@${policy.ref}`, { file: MANAGED_FILE });
  };
  return { file: entryOf(HEADER + printYaml(track(config))), cache };
}
