import { MAX_DEPTH, MAX_VALUES, tooDeep, valuesIn } from "../data/limits.js";
import { childrenOf, type DataNode, entriesOf, isNull, itemsOf, type MapNode, textAt } from "../data/node.js";
import { readYaml } from "../data/yaml.js";
import { describePosition, type Position, ReconcileError } from "../errors.js";
import { isLocalUrl, refuseLocal } from "../git-address.js";
import { remember } from "../memo.js";
import { gather } from "../need.js";
import { suggest } from "../suggest.js";
import type { Entry } from "../tree.js";
import { joinSections, overrideSection } from "./preset-join.js";
import {
  type Forges,
  formatPresetRef,
  namesPresets,
  type PolicyRepo,
  parsePresetRef,
  qualifyRefs,
} from "./preset-ref.js";
import type { Preset, ReadPreset } from "./preset-store.js";

const MAX_CHAIN = 32;
/** The cost of one use of a preset against the size limit, on top of its values. */
const VALUES_PER_USE = 50;

/** A preset, and one place where it is used. */
export interface PresetUse extends Preset {
  /** The section that names it, as a dotted path. */
  section: string;
  at: Position;
}

/** What is needed to resolve a preset ref that names a repo by forge and location. */
export interface RefContext {
  forges: Forges;
  /** The repo itself, if it is a policy repo. */
  self?: PolicyRepo;
}

export interface ResolvedSection {
  node: DataNode;
  presets: readonly PresetUse[];
}

/**
 * Replaces each `preset:` and `presets:` in a top-level section with the content of the files that they name:
 *
 *   config                  lint.yml         result
 *   lint:                   lint:            lint:
 *     preset: lint.yml        level: warn      level: error
 *     level: error            fix: true        fix: true
 *
 * `spent` adds up the size of the presets of a whole file, for the limit. May throw a `Need`.
 */
export function resolveSection(
  name: string,
  section: DataNode,
  read: ReadPreset,
  around: RefContext,
  spent: { values: number },
): ResolvedSection {
  const presets: PresetUse[] = [];

  /** `chain` holds the presets that led to `node`, outermost first. */
  const resolve = (node: DataNode, path: readonly string[], chain: readonly Preset[]): DataNode => {
    if (node.kind !== "map") return node;
    if (path.length > MAX_DEPTH) throw tooDeep(node.at);
    const part = catalogPart(path);
    if (part === "values") return node;
    if (part === "config") return chain.at(-1)?.source ? qualifyRefs(node, around.forges, chain.at(-1)?.source) : node;

    const { refs, isJoin } = refsOf(node);
    const fromPresets: DataNode[] = [];
    const entries = new Map<string, DataNode>();
    // In one batch, so that all fetches start together and all problems are told together.
    gather([...refs, ...node.entries], (item) => {
      if ("kind" in item) fromPresets.push(...include(item, path, chain));
      else if (!namesPresets(...item)) entries.set(item[0], resolve(item[1], [...path, item[0]], chain));
    });
    const own = { ...node, entries };
    if (isJoin) return joinSections(fromPresets, own, path.join("."));
    return refs.length > 0 ? overrideSection(fromPresets[0], own, path.join(".")) : own;
  };

  const include = (written: DataNode, path: readonly string[], chain: readonly Preset[]): DataNode[] => {
    const { at } = written;
    const text = textAt(written);
    if (!text) {
      throw new ReconcileError("config", { ...at, message: "A preset must be a file's path.", hint: "Give its path." });
    }
    const home = chain.at(-1)?.source;
    const ref = parsePresetRef(text, at, around.forges, home);
    const isFetched = home !== undefined && !isLocalUrl(home.url);
    if (ref.source && isFetched) refuseLocal(ref.source.url, "A fetched preset", at);
    const preset = read(ref, at, around.self);
    if (!preset) return [];
    checkChain(chain, preset, spent.values, at);
    presets.push({ ...preset, section: path.join("."), at });

    const file = parsePreset(preset, [...(at.via ?? []), describePosition(at)]);
    spent.values += VALUES_PER_USE + sizeOf(file);
    const found = resolve(sectionIn(file, path), path, [...chain, preset]);
    if (ref.source && !isLocalUrl(ref.source.url) && (name === "forges" || name === "governance")) {
      refuseLocalAddresses(found, path.at(-1) as string);
    }
    return [found];
  };

  return { node: resolve(section, [name], []), presets };
}

/** A stack's or entry's `config` is resolved in each satellite, and its `values` are a template's own data. */
function catalogPart(path: readonly string[]): string | undefined {
  const isOfCatalog = path[0] === "governance" && (path.length === 4 || (path.length === 6 && path[3] === "repos"));
  return isOfCatalog ? path.at(-1) : undefined;
}

function refsOf(section: MapNode): { refs: readonly DataNode[]; isJoin: boolean } {
  const keys = [...section.entries].filter(([key, value]) => namesPresets(key, value) && !isNull(value));
  const [[key, value] = [], other] = keys;
  if (other) {
    const message = 'A section has both "preset" and "presets".';
    throw new ReconcileError("config", { ...other[1].at, message, hint: 'Keep one. "presets" joins several files.' });
  }
  if (key === "preset" && value?.kind === "list") {
    const hint = 'Write "presets" to join several files.';
    throw new ReconcileError("config", { ...value.at, message: '"preset" takes one file, but is a list.', hint });
  }
  return { refs: itemsOf(value), isJoin: key === "presets" };
}

function checkChain(chain: readonly Preset[], next: Preset, values: number, at: Position): void {
  if (chain.some((each) => each.file === next.file || formatPresetRef(each) === formatPresetRef(next))) {
    const message = `Presets form a cycle: ${[...chain, next].map(({ file }) => file).join(" → ")}.`;
    throw new ReconcileError("config", { ...at, message, hint: "Remove one link." });
  }
  if (chain.length < MAX_CHAIN && values < MAX_VALUES) return;
  const message =
    chain.length < MAX_CHAIN
      ? `The presets of one file add up to more than ${MAX_VALUES} values.`
      : `Presets are nested more than ${MAX_CHAIN} deep.`;
  throw new ReconcileError("limit", { ...at, message, hint: "Put their content in fewer files." });
}

function sizeOf(node: DataNode): number {
  if (node.kind === "scalar") return valuesIn(node.text);
  return [...childrenOf(node)].reduce((sum, child) => sum + sizeOf(child), 1);
}

const ADDRESS_KEYS = ["url", "repo_url", "preset", "presets", "template", "mixins"];

/** The addresses in `forges` and `governance` are opened later, so they are held to the same rule as a ref. */
function refuseLocalAddresses(node: DataNode, key: string): void {
  if (node.kind === "list") for (const item of node.items) refuseLocalAddresses(item, key);
  else if (node.kind === "map") {
    for (const [name, value] of node.entries) if (name !== "values") refuseLocalAddresses(value, name);
  } else if (ADDRESS_KEYS.includes(key)) refuseLocal(node.text.replace(/^git\+/, ""), "A fetched preset", node.at);
}

const parsed = new WeakMap<Entry, Map<string, DataNode>>();

/** Parses a file once, however often it is used. Each use gets a copy whose positions carry its own `via` chain. */
function parsePreset({ entry, file }: Preset, via: readonly string[]): DataNode {
  const known = remember(parsed, entry, () => new Map<string, DataNode>());
  const withVia = (node: DataNode): DataNode => {
    const at = { ...node.at, via };
    if (node.kind === "scalar") return { ...node, at };
    if (node.kind === "list") return { ...node, at, items: node.items.map(withVia) };
    return { ...node, at, entries: new Map([...node.entries].map(([key, value]) => [key, withVia(value)])) };
  };
  const earlier = known.get(file);
  return earlier ? withVia(earlier) : remember(known, file, () => readYaml(entry, { file, via }, "config"));
}

/** A preset's content stands under its section's name, or under that section's whole path. */
function sectionIn(file: DataNode, path: readonly string[]): DataNode {
  const only = (node: DataNode | undefined, key: string) =>
    entriesOf(node).size === 1 ? entriesOf(node).get(key) : undefined;
  const name = path.at(-1) as string;
  const section = path.reduce<DataNode | undefined>(only, file) ?? only(file, name);
  if (section) return section;
  const keys = [...entriesOf(file)];
  const [key, stray] = keys.find(([each]) => each !== name && each !== path[0]) ?? [];
  const found = keys.length > 0 ? `has ${keys.map(([each]) => `"${each}"`).join(", ")}` : "has none";
  throw new ReconcileError("config", {
    ...(stray ?? file).at,
    message: `A preset for "${path.join(".")}" must have "${name}" as its one top-level key, but ${found}.`,
    hint: key !== undefined && keys.length === 1 ? suggest(key, [name]) : `Put all of it below "${name}:".`,
  });
}
