import { check } from "../data/check.js";
import { type DataNode, mapOf, mergeNodes } from "../data/node.js";
import { parseYaml } from "../data/yaml.js";
import { gather } from "../need.js";
import { entryAt, type Tree, textOf } from "../tree.js";
import { type ReadPreset, resolvePresets } from "./presets.js";
import { configSchema, type Settings } from "./schema.js";

export const CONFIG_FILE = ".stagefreight.yml";
export const MANAGED_FILE = ".stagefreight/managed.yml";

/** A repo's effective config: presets resolved, validated, facts not yet filled in. */
export interface Config {
  settings: Settings;
  node: DataNode;
}

export function readConfigFile(tree: Tree, file: string): DataNode | undefined {
  const entry = entryAt(tree, file);
  return entry && parseYaml(textOf(entry), { file }, "config");
}

/** The one way that a config is built. Each file resolves its own presets, then later ones merge over earlier. */
export function buildConfig(files: ReadonlyArray<{ node: DataNode; readPreset: ReadPreset }>): Config {
  const resolved = gather(files, ({ node, readPreset }) => resolvePresets(node, readPreset));
  const node = resolved.reduce(mergeNodes, mapOf([]));
  return { settings: check(configSchema, node, "config"), node };
}
