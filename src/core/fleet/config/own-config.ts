import { buildConfig, type Config, draftConfig, readConfigFile } from "../../config/load.js";
import { readCache } from "../../config/preset-cache.js";
import { formatPresetRef, type GovernanceSource, isSameSource } from "../../config/preset-ref.js";
import { isOutage, type OpenSource, type Preset, presetKindOf, presetStore } from "../../config/preset-store.js";
import type { PresetUse } from "../../config/presets.js";
import { isPolicy, refContextOf } from "../../config/resolve.js";
import { governanceSourceIn, governanceSourcesIn } from "../../config/trusted.js";
import { byId, type DataNode, nodeAt, positionOf } from "../../data/node.js";
import { readYaml } from "../../data/yaml.js";
import { attempt, orNothing, type Problem, ReconcileError, throwAll } from "../../errors.js";
import { confinedDirectory, type LayerDirectory } from "../../layer-directory.js";
import { gather } from "../../need.js";
import { tolerate } from "../../on-error.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../paths.js";
import { subtree, type Tree } from "../../tree.js";
import { entriesAndSamples } from "../catalog/catalog.js";
import { findSatellite, type OwnAddress, type OwnRepo } from "../catalog/find-satellite.js";
import { type Governance, type PolicyOptions, readGovernance } from "../catalog/policy.js";
import { managedConfig, managedFile } from "./managed.js";

interface OwnConfigOptions extends Omit<PolicyOptions, "ref" | "directory">, Pick<OwnRepo, "topicsOf"> {
  /** The address of the repo's `origin` remote. May throw a `Need`. */
  origin(): string | undefined;
}

interface OwnConfig {
  config: Config;
  /** Those of `config` and, in a policy repo, those that its stacks give to satellites. */
  presets: readonly PresetUse[];
  /** For a repo that has only a pointer: what its catalog entry gives, which is cached like a preset. */
  pulled?: Preset;
  warnings: Problem[];
}

/** A file with no other sections has nothing to say without its policy. */
const POINTER_SECTIONS = ["version", "governance", "forges", "repos"];

/** The effective config of the repo at `root`: native, governed, a pointer or a policy. May throw a `Need`. */
export function readOwnConfig(root: LayerDirectory, options: OwnConfigOptions): OwnConfig {
  const { tree } = root;
  const { open, refresh, defaultBranch, askBranch } = options;
  const [managed, local] = gather([MANAGED_FILE, CONFIG_FILE], (file) => readConfigFile(tree, file));
  if (!managed && !local) {
    const hint = "Run this at the root of the repo, give its directory with --path, or start with `stagefreight init`.";
    throw new ReconcileError("config", { file: CONFIG_FILE, message: "The file does not exist.", hint });
  }
  const isVendored = vendors(managed);
  const store = { tree, open, refresh };
  const asFile = (node: DataNode) => ({
    node,
    read: presetStore({ ...store, governedBy: governanceSourcesIn(node, local), isVendored: () => isVendored }),
  });
  const own = presetStore({
    ...store,
    askBranch,
    governedBy: governanceSourcesIn(managed, local),
    isVendored: (each) => isVendored && isSameSource(each, governanceSourceIn(managed)),
  });
  const files = {
    managed: managed && asFile(managed),
    local: local && { node: local, read: own, defaultBranch },
  };
  const { config, errors } = draftConfig(files);

  if (isPolicy(config.node)) {
    const readStacks = () => presetsOfStacks(readGovernance(root, options));
    const presets = tolerate((error) => errors.push(error), readStacks) ?? [];
    throwAll(errors);
    return { config, presets: [...config.presets, ...presets], warnings: [] };
  }

  const source = managed ? undefined : config.settings.governance?.source && governanceSourceIn(config.node);
  const entry = source && pullManaged(source, config, tree, options);
  if (entry && "node" in entry) {
    const governed = buildConfig({ ...files, managed: asFile(entry.node) });
    return { config: governed, presets: governed.presets, pulled: entry.file, warnings: [] };
  }
  const isPointer = [...byId(config.node).keys()].every((name) => POINTER_SECTIONS.includes(name));
  throwAll(entry && isPointer ? [...errors, new ReconcileError("config", entry)] : errors);
  return { config, presets: config.presets, warnings: entry ? [entry] : [] };
}

function vendors(managed: DataNode | undefined): boolean {
  const flag = nodeAt(managed, "governance", "source", "vendor_presets");
  return flag?.kind === "scalar" && flag.value === true;
}

function presetsOfStacks(policy: Governance): PresetUse[] {
  return [
    ...new Set(gather(entriesAndSamples(policy), (satellite) => managedConfig(policy, satellite).presets).flat()),
  ];
}

/** What `findSatellite` needs, from a repo's own config. May throw a `Need`. */
export function addressOf({ anchor, node }: Config, origin: () => string | undefined): OwnAddress {
  if (!anchor) return { origin: origin() };
  return { anchor: { ...anchor, url: refContextOf(node).forges.urls.get(anchor.forge) } };
}

/**
 * The policy that a pointer leads to, read as a fleet run reads it. `at` is a revision to read in place of the
 * pointer's. May throw a `Need`.
 */
export function fetchedPolicy(pointer: GovernanceSource, open: OpenSource, at?: string): Governance {
  const { url, ref: requested = "HEAD", directory = "" } = pointer;
  const { tree, revision, branch } = open(url, at ?? requested);
  const root = confinedDirectory(subtree(tree, directory), (path) => ({
    shownAs: path || url,
    lacksSubmodule: { why: "a satellite's own run does not fetch", advice: 'Bring its repo in with "mounts"' },
    origin: { kind: "git", url, requested, revision, path: [directory, path].filter(Boolean).join("/") },
  }));
  const askBranch = () => orNothing(() => open(url).branch);
  if (requested !== "HEAD") {
    return readGovernance(root, { open, directory, askBranch, ref: requested.replace(/^refs\/heads\//, "") });
  }
  const policy = readGovernance(root, { open, directory, defaultBranch: askBranch() });
  // Its config may name another branch as the one that is rolled out.
  const isElsewhere = at === undefined && branch !== undefined && branch !== policy.ref;
  return isElsewhere ? fetchedPolicy({ ...pointer, ref: policy.ref }, open) : policy;
}

/** The managed config that a reconcile would write for a repo that has only a pointer, or why the catalog has none. */
function pullManaged(
  { url, ref = "HEAD", directory }: GovernanceSource,
  config: Config,
  tree: Tree,
  { open, origin, topicsOf }: OwnConfigOptions,
): { node: DataNode; file: Preset } | Problem {
  const at = positionOf(config.node, "governance", "source");
  const source = { url, ref };
  const file = { source, path: MANAGED_FILE, file: formatPresetRef({ source, path: MANAGED_FILE }) };
  const fetched = attempt(() => open(url, ref));
  if (fetched instanceof ReconcileError) {
    const failure = { ...at, ...(fetched.problems[0] as Problem) };
    const { entry } = isOutage(fetched) ? readCache(tree, source, MANAGED_FILE) : {};
    if (!entry) throw new ReconcileError(fetched.code, failure, { cause: fetched });
    const node = readYaml(entry, { file: file.file }, "config");
    return { node, file: { ...file, entry, kind: "tracked", from: "cache", failure } };
  }

  const { revision } = fetched;
  const policy = fetchedPolicy({ ...source, directory }, open);
  const satellite = findSatellite(policy, addressOf(config, origin), { tree, topicsOf });
  if (satellite instanceof ReconcileError) return { ...at, ...(satellite.problems[0] as Problem) };
  const { node } = managedConfig(policy, satellite);
  return { node, file: { ...file, entry: managedFile(node), kind: presetKindOf(fetched), from: "source", revision } };
}
