import {
  byId,
  type DataNode,
  entriesOf,
  isNull,
  mapOf,
  mergeNodes,
  nodeAt,
  textAt,
  withEntries,
  withoutEmptyKeys,
} from "../data/node.js";
import { readYaml } from "../data/yaml.js";
import { describePosition, type Problem, ReconcileError, throwAll } from "../errors.js";
import type { Facts } from "../facts/registry.js";
import { memoize } from "../memo.js";
import { tolerate } from "../on-error.js";
import { resolveInside } from "../paths.js";
import { type Entry, isTree, type Tree } from "../tree.js";
import { type Anchor, isLocation, primaryOf } from "./anchor.js";
import { identityFacts } from "./identity-facts.js";
import type { PresetUse } from "./presets.js";
import { expandConfig } from "./render.js";
import { type ConfigFile, resolveFile } from "./resolve.js";
import { configSchema, type Settings } from "./schema.js";
import { checkSection, crossCheck, rivalAnchors, SECTIONS } from "./validate.js";

/** A repo's effective config: presets resolved, files merged, validated. */
export interface Config {
  /** With its tokens as written. `expandConfig` fills them in. */
  node: DataNode;
  /** The sections that this product reads, with all but project and volatile facts filled in. */
  settings: Settings;
  anchor?: Anchor;
  presets: readonly PresetUse[];
}

/** The managed file that the policy writes, and the repo's own config file. */
interface ConfigFiles {
  managed?: ConfigFile;
  local?: ConfigFile;
}

/** The sections that facts come from. */
const IDENTITY = ["vars", "orgs", "metadata", "forges", "registries", "repos"];

const parseConfig = memoize((entry: Entry, file: string) => readYaml(entry, { file }, "config"));

/** `file` is its name in messages. */
export function readConfigFile(tree: Tree, path: string, file = path): DataNode | undefined {
  const { node: entry } = resolveInside(tree, path, { file });
  return !entry || isTree(entry) ? undefined : parseConfig(entry, file);
}

/**
 * Each file resolves its own presets, and then the local file merges over the managed one. Throws all errors together.
 */
export function buildConfig(files: ConfigFiles): Config {
  const { config, errors } = draftConfig(files);
  throwAll(errors);
  return config;
}

/** As `buildConfig`, but returns the errors beside a partial config. `settings` lacks the invalid sections. */
export function draftConfig(files: ConfigFiles): { config: Config; errors: ReconcileError[] } {
  const managed = files.managed && resolveFile(files.managed);
  const local = files.local && resolveFile(files.local, managed?.node);
  const parts = [managed, local].filter((part) => part !== undefined);
  const node = withoutEmptySections(parts.map((part) => part.node).reduce(mergeNodes, mapOf([])));

  const errors = parts.flatMap((part) => [...part.failures.values()]);
  const note = <T>(read: () => T) => tolerate((error) => errors.push(error), read);
  const report = (problems: readonly Problem[] = []) => {
    if (problems.length > 0) errors.push(new ReconcileError("config", problems));
  };
  const isKnown = (...names: string[]) => !names.some((name) => parts.some((part) => part.failures.has(name)));

  const facts = identityFacts(node);
  const anchor = isKnown(...IDENTITY) ? note(() => anchorIn(node, facts)) : undefined;
  // If the anchor is invalid, skip expansion: every token that depends on it would add one more error.
  const hasIdentity = isKnown(...IDENTITY) && (anchor !== undefined || !primaryOf(node));
  const filled = (hasIdentity && note(() => expandConfig(node, facts, SECTIONS))) || node;

  const settings: Record<string, unknown> = { version: 1 };
  for (const name of SECTIONS) {
    const section = nodeAt(filled, name);
    if (!section) continue;
    const result = checkSection(name, section);
    if (result instanceof ReconcileError) errors.push(result);
    else settings[name] = result;
  }
  report(crossCheck(node, isKnown));
  const locate = (project: DataNode) => facts.expand(textAt(project) ?? "", project.at);
  if (anchor) report(note(() => rivalAnchors(node, locate)));
  if (managed && local)
    report([...rivalMetadata(managed.node, local.node), ...movedAnchor(managed.node, node, anchor)]);

  const presets = parts.flatMap((part) => part.presets);
  return { config: { node, settings: settings as Settings, anchor, presets }, errors };
}

/** Drops empty keys from our own sections. Other tools' sections keep theirs, where null may mean something. */
function withoutEmptySections(config: DataNode): DataNode {
  const sections = [...entriesOf(config)].map(([name, section]) => {
    if (isNull(section) && Object.hasOwn(configSchema.entries, name)) return [name, undefined] as const;
    return [name, IDENTITY.includes(name) ? withoutEmptyKeys(section) : section] as const;
  });
  return mapOf(sections, config.at);
}

function anchorIn(config: DataNode, facts: Facts): Anchor | undefined {
  const primary = primaryOf(config);
  if (!primary) return undefined;
  const { at } = primary.project;
  const location = facts.get(`path.${primary.forge}`, at);
  if (!isLocation(location) || location.endsWith(".git")) {
    const hint = 'Write "group/name", without the forge\'s address or ".git".';
    throw new ReconcileError("config", { ...at, message: `"${location}" is not a location.`, hint });
  }
  facts.get("org", at);
  return { forge: primary.forge, location };
}

/** Only one of the two files may set `metadata`. `org` does not count, since it only names the location's owner. */
function rivalMetadata(managed: DataNode, local: DataNode): Problem[] {
  const authored = (file: DataNode) => byId(withEntries(nodeAt(file, "metadata"), { org: undefined })).size > 0;
  if (!authored(managed) || !authored(local)) return [];
  return [
    {
      ...nodeAt(local, "metadata")?.at,
      message: 'The catalog entry of this repo is branded, so the repo cannot have its own "metadata".',
      hint: "Remove this block, or make the entry location-only to author it locally.",
    },
  ];
}

function movedAnchor(managed: DataNode, merged: DataNode, anchor: Anchor | undefined): Problem[] {
  const inCatalog = primaryOf(managed)?.project;
  const location = textAt(inCatalog);
  if (!anchor || !inCatalog || location?.includes("{") || location?.toLowerCase() === anchor.location.toLowerCase())
    return [];
  return [
    {
      ...primaryOf(merged)?.project.at,
      message: `The primary repo is "${anchor.location}" here, but "${location}" in the catalog (${describePosition(inCatalog.at)}).`,
      hint: 'Remove this "project", or correct the entry\'s "at".',
    },
  ];
}
