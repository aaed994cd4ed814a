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
} from "../data/node.js";
import { attempt, orNothing, ReconcileError } from "../errors.js";
import { Facts } from "../facts/registry.js";
import { memoize, once, remember } from "../memo.js";
import { gather } from "../need.js";
import { cloneUrl, primaryOf } from "./anchor.js";
import { identityFamilies } from "./identity-facts.js";
import { namesPresets } from "./preset-ref.js";
import type { ReadPreset } from "./preset-store.js";
import { type PresetUse, type RefContext, type ResolvedSection, resolveSection } from "./presets.js";

/** A config file, and the reader for the presets that it names. */
export interface ConfigFile {
  node: DataNode;
  read: ReadPreset;
  /** The repo's default branch, if its config does not say. */
  defaultBranch?: string;
}

/** A file with its presets resolved. A section whose presets failed is left out. */
interface ResolvedFile {
  node: DataNode;
  presets: PresetUse[];
  failures: Map<string, ReconcileError>;
}

/** Preset refs in other sections depend on these, so they are resolved first, in this order. */
const LEADING = ["forges", "vars", "repos"];

/** `lower` is the resolved file that this one will merge over. May throw a `Need`. */
export function resolveFile(file: ConfigFile, lower?: DataNode): ResolvedFile {
  checkTop(file.node);
  const sections = new Map(entriesOf(file.node));
  const results = new Map<string, ResolvedSection | ReconcileError>();
  const spent = { values: 0 };
  const resolve = (names: readonly string[]) => {
    const around = once(() => refContextOf(mergeNodes(lower, mapOf(sections)), file.defaultBranch));
    const open = [...sections].filter(([name, section]) => names.includes(name) && hasPresets(section));
    gather(open, ([name, section]) => {
      const result = attempt(() => resolveOnce(name, section, file.read, around(), spent));
      results.set(name, result);
      if (result instanceof ReconcileError) sections.delete(name);
      else sections.set(name, result.node);
    });
  };
  for (const name of LEADING) resolve([name]);
  resolve([...sections.keys()].filter((name) => !LEADING.includes(name)));

  const resolved: ResolvedFile = { node: mapOf(sections, file.node.at), presets: [], failures: new Map() };
  for (const name of entriesOf(file.node).keys()) {
    const result = results.get(name);
    if (result instanceof ReconcileError) resolved.failures.set(name, result);
    else if (result) resolved.presets.push(...result.presets);
  }
  return resolved;
}

function checkTop(node: DataNode): void {
  if (node.kind !== "map" && !isNull(node)) {
    const hint = 'Write sections such as "metadata:" at the top level.';
    throw new ReconcileError("config", { ...node.at, message: "The file must be a map of sections.", hint });
  }
  for (const [key, value] of entriesOf(node)) {
    if (!namesPresets(key, value) || isNull(value)) continue;
    const hint = `Move it into the section that it is for, as in "lint: { ${key}: ... }".`;
    throw new ReconcileError("config", { ...value.at, message: `"${key}" cannot stand at the top level.`, hint });
  }
}

const hasPresets = memoize(
  (node: DataNode): boolean =>
    node.kind === "map" && [...node.entries].some(([key, value]) => namesPresets(key, value) || hasPresets(value)),
);

const cacheFor = memoize((_read: ReadPreset, _section: DataNode) => new Map<string, ResolvedSection>());

/** The satellites of a stack share their sections, which are resolved once for all of them. */
const resolveOnce: typeof resolveSection = (name, section, read, around, spent) => {
  const key = JSON.stringify([name, [...around.forges.urls], around.forges.primary, around.self]);
  return remember(cacheFor(read, section), key, () => resolveSection(name, section, read, around, spent));
};

/** The forges and own address that a config declares. Invalid values are skipped, since validation reports them. */
export function refContextOf(config: DataNode, defaultBranch?: string): RefContext {
  const facts = new Facts(identityFamilies(config));
  const expand = (node: DataNode | undefined) => {
    const text = textAt(node);
    return text?.includes("{") ? orNothing(() => facts.expand(text)) : text;
  };
  const urls = new Map<string, string>();
  for (const [id, forge] of byId(nodeAt(config, "forges"))) {
    const url = expand(nodeAt(forge, "url"));
    if (url !== undefined) urls.set(id, url);
  }
  const primary = primaryOf(config);
  const forges = { urls, primary: primary?.forge };
  if (!primary || !isPolicy(config)) return { forges };
  const [url, location] = [urls.get(primary.forge), expand(primary.project)];
  if (url === undefined || location === undefined) return { forges };
  const ref = primary.branch ?? defaultBranch;
  return { forges, self: { url: cloneUrl({ url }, location), ref: ref ?? "main", isGuessed: ref === undefined } };
}

/** Whether a config governs others. Its stacks may be in a preset. */
export function isPolicy(config: DataNode): boolean {
  const governance = withEntries(nodeAt(config, "governance"), { source: undefined, exclude: undefined });
  return byId(governance).size > 0;
}

/** The stacks of a resolved config, under either of their names. */
export function stacksOf(config: DataNode): DataNode | undefined {
  const governance = byId(nodeAt(config, "governance"));
  return governance.get("stacks") ?? governance.get("profiles");
}
