import { isDeepStrictEqual } from "node:util";
import { identityFacts } from "../../config/identity-facts.js";
import { buildConfig, type Config, readConfigFile } from "../../config/load.js";
import { metadataTargets } from "../../config/metadata.js";
import { cacheFiles, PRESET_CACHE, staleIn } from "../../config/preset-cache.js";
import type { Preset } from "../../config/preset-store.js";
import type { FirstCommitDate } from "../../config/project-facts.js";
import { expandConfig } from "../../config/render.js";
import { repoFacts } from "../../config/repo-facts.js";
import { type DataNode, nodeAt, toPlain, withEntries } from "../../data/node.js";
import { printYaml } from "../../data/print-yaml.js";
import { readYaml } from "../../data/yaml.js";
import { orNothing } from "../../errors.js";
import type { Facts } from "../../facts/registry.js";
import { STAND_INS, WITHHELD } from "../../facts/volatile.js";
import { mergeFile } from "../../merge/merge-file.js";
import { targetReposOf } from "../../metadata/target-repos.js";
import { gather } from "../../need.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../paths.js";
import { type Entry, entryAt, entryOf, isRegularFile, pathsIn, type Tree, type Writes } from "../../tree.js";
import { LOCK_FILE } from "../../update/state/state-files.js";
import type { Satellite } from "../catalog/catalog.js";
import { markedAsLeft } from "../catalog/discover.js";
import type { Governance } from "../catalog/policy.js";
import { hasGeneratedConfig, ownPartOfGenerated } from "./generated-config.js";
import { managedConfig, managedFile } from "./managed.js";
import { ownPresets } from "./own-presets.js";

/** A satellite's config under a policy. */
export interface SatelliteConfig {
  /** Its effective config, validated: the managed file, with its own over it. */
  config: Config;
  /** Project facts read the satellite's tree when asked for. A volatile fact is an error. */
  facts: Facts;
  managed: Entry;
  /** What is left, if anything, of a `.stagefreight.yml` that StageFreight generated. The managed file has the rest. */
  replacement?: { entry: Entry | undefined };
  /** The cache files that must match for it to be in sync. It refreshes the others itself. */
  requiredCache: ReadonlyMap<string, Entry>;
  /** What brings its whole preset cache in step, for a pull request that is opened anyway. May throw a `Need`. */
  cacheWrites(): Writes;
  /** For comparing two policies: `config`, with the facts filled in that need none of the satellite's files. */
  rendered(): DataNode;
  /** For `leave: true`: a `.stagefreight.yml` that says the same with no policy behind it. */
  nativeConfig(): Entry;
  /** The same as an edit of the repo's own file, which keeps its comments and layout. */
  editedNativeConfig(): Entry;
}

export function isGoverned(repo: Tree): boolean {
  return gather([LOCK_FILE, MANAGED_FILE], (path) => entryAt(repo, path)).some(Boolean);
}

/**
 * Of `repo` this reads `.stagefreight.yml` and the presets that it names, and nothing else until a project fact or
 * `cacheWrites` is asked for. May throw a `Need`.
 */
export function satelliteConfigOf(
  policy: Governance,
  satellite: Satellite,
  repo: Tree,
  firstCommitDate: FirstCommitDate,
): SatelliteConfig {
  const nameOf = (path: string) => `${satellite.anchor.location}/${path}`;
  // The config of a repo that has left is its own, and repeats what the entry gave it.
  const hasLeft = satellite.settings.leave && !isGoverned(repo);
  const isReplaced = hasGeneratedConfig(repo) && !isGoverned(repo);
  const readOwn = () =>
    isReplaced
      ? ownPartOfGenerated(repo, nameOf(CONFIG_FILE), nodeAt(satellite.inherited.identity, "vars"))
      : readConfigFile(repo, CONFIG_FILE, nameOf(CONFIG_FILE));
  const local = hasLeft ? undefined : readOwn();
  const managed = managedConfig(policy, satellite);
  const config = buildConfig({
    managed: { node: managed.node, read: policy.readPreset },
    local: local && { node: local, read: ownPresets(policy, satellite, { tree: repo, nameOf }, managed.presets) },
  });

  const isVendored = satellite.stack.settings.vendor_presets;
  // A pin that the policy repo has committed is its decision. One that was merely fetched may be a tag that moved.
  const isCommitted = (preset: Preset) =>
    preset.from === "cache" && ![...cacheFiles([preset]).keys()].some((path) => policy.uncommitted?.includes(path));
  const isRequired = (preset: Preset) => isVendored || (preset.kind === "pinned" && isCommitted(preset));
  const moreOrgs = nodeAt(policy.config.node, "orgs");
  if (nodeAt(config.node, "publish") && !satellite.settings.leave) {
    // Else the satellite's own job would be the first to find that a target leads nowhere.
    const facts = repoFacts(config, { tree: repo, firstCommitDate, volatile: STAND_INS, moreOrgs });
    gather(metadataTargets(config, facts), (target) => targetReposOf(target, config, facts));
  }
  const nativeConfig = () => {
    const governance = withEntries(nodeAt(config.node, "governance"), { source: undefined, exclude: undefined });
    return entryOf(
      printYaml(withEntries(config.node, { governance: governance.entries.size > 0 ? governance : undefined })),
    );
  };
  return {
    config,
    facts: repoFacts(config, { tree: repo, firstCommitDate, volatile: WITHHELD, moreOrgs }),
    managed: managedFile(managed.node),
    replacement: isReplaced ? { entry: local && entryOf(printYaml(local)) } : undefined,
    requiredCache: cacheFiles(managed.presets.filter(isRequired)),
    cacheWrites() {
      const isHeld = (preset: Preset) => [...cacheFiles([preset]).keys()].every((path) => entryAt(repo, path));
      const seeds = managed.presets.filter(
        (preset) => isRequired(preset) || preset.kind !== "pinned" || !isHeld(preset),
      );
      return cacheWrites(repo, cacheFiles(seeds), cacheFiles(config.presets));
    },
    rendered: () => expandConfig(config.node, identityFacts(config.node)),
    nativeConfig,
    editedNativeConfig() {
      const own = entryAt(repo, CONFIG_FILE);
      return markedAsLeft(local && isRegularFile(own) ? editedTo(own, local, nativeConfig()) : nativeConfig());
    },
  };
}

/** `own`, which reads as `data`, changed to mean what `desired` means. Where no edit does that, `desired` itself. */
function editedTo(own: Entry, data: DataNode, desired: Entry): Entry {
  const base = Buffer.from(printYaml(data));
  const merged = mergeFile({ path: CONFIG_FILE, base, repo: own.bytes, template: desired.bytes, prefer: "template" });
  if (merged.kind !== "clean") return desired;
  const edited = entryOf(merged.bytes, own.mode);
  const read = (entry: Entry) => orNothing(() => toPlain(readYaml(entry, {}, "config")));
  return isDeepStrictEqual(read(edited), read(desired)) ? edited : desired;
}

/** Writes the `desired` files that differ, and removes those that are not `used`. */
function cacheWrites(repo: Tree, desired: ReadonlyMap<string, Entry>, used: ReadonlyMap<string, Entry>): Writes {
  const writes: Writes = staleIn(repo, desired);
  for (const path of pathsIn(repo, PRESET_CACHE)) if (!used.has(path)) writes.set(path, undefined);
  return writes;
}
