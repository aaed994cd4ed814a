import {
  buildConfig,
  CONFIG_FILE,
  type Config,
  draftConfig,
  MANAGED_FILE,
  readConfigFile,
  throwAll,
} from "../config/load.js";
import { isSameSource, type Source } from "../config/preset-ref.js";
import { type OpenSource, presetStore } from "../config/preset-store.js";
import type { PresetUse } from "../config/presets.js";
import { isPolicy, surroundingsOf } from "../config/resolve.js";
import { sourceOf } from "../config/trusted.js";
import { byId, type DataNode, nodeAt, positionOf } from "../data/node.js";
import { attempt, type Position, type Problem, ReconcileError } from "../errors.js";
import { gather } from "../need.js";
import { confinedPlace, type Place } from "../place.js";
import { findSatellite, type Whereabouts } from "./catalog.js";
import { managedConfig } from "./managed.js";
import { type Governance, type PolicyOptions, readGovernance } from "./policy.js";

export interface OwnConfigOptions extends Omit<PolicyOptions, "source"> {
  /** The address of the repo's `origin` remote. May throw a `Need`. */
  origin(): string | undefined;
}

export interface OwnConfig {
  config: Config;
  /** Those of `config` and, in a policy repo, those that its stacks give to satellites. */
  presets: readonly PresetUse[];
  warnings: Problem[];
}

/** A file with no other sections has nothing to say without its policy. */
const POINTER_SECTIONS = ["version", "governance", "forges", "repos"];

/** The effective config of the repo at `root`: native, governed, a pointer or a policy. May throw a `Need`. */
export function readOwnConfig(root: Place, options: OwnConfigOptions): OwnConfig {
  const { tree } = root;
  const { open, refresh, defaultBranch } = options;
  const [managed, local] = gather([MANAGED_FILE, CONFIG_FILE], (file) => readConfigFile(tree, file));
  if (!managed && !local) {
    const hint = "Run this at the root of the repo, give its directory with --path, or start with `stagefreight init`.";
    throw new ReconcileError("config", { file: CONFIG_FILE, message: "The file does not exist.", hint });
  }
  const isVendored = vendors(managed);
  const given = presetStore({ tree, open, refresh, isVendored: () => isVendored });
  const own = presetStore({
    tree,
    open,
    refresh,
    isVendored: (each) => isVendored && isSameSource(each, sourceOf(managed)),
  });
  const files = {
    managed: managed && { node: managed, read: given },
    local: local && { node: local, read: own, defaultBranch },
  };
  const { config, errors } = draftConfig(files);

  if (isPolicy(config.node)) {
    const presets = attempt(() => presetsOfStacks(readGovernance(root, options)));
    throwAll(presets instanceof ReconcileError ? [...errors, presets] : errors);
    return { config, presets: [...config.presets, ...(presets as PresetUse[])], warnings: [] };
  }

  const source = managed ? undefined : config.settings.governance?.source && sourceOf(config.node);
  const warnings: Problem[] = [];
  if (source) {
    const at = positionOf(config.node, "governance", "source");
    const policy = fetchPolicy(source, open, at);
    const satellite = findSatellite(policy, whereaboutsOf(config, options.origin));
    if (!(satellite instanceof ReconcileError)) {
      const governed = buildConfig({ ...files, managed: { node: managedConfig(policy, satellite).node, read: given } });
      return { config: governed, presets: governed.presets, warnings };
    }
    const problem = { ...at, ...(satellite.problems[0] as Problem) };
    const isPointer = [...byId(config.node).keys()].every((name) => POINTER_SECTIONS.includes(name));
    if (isPointer) errors.push(new ReconcileError("config", problem));
    else warnings.push(problem);
  }
  throwAll(errors);
  return { config, presets: config.presets, warnings };
}

function vendors(managed: DataNode | undefined): boolean {
  const flag = nodeAt(managed, "governance", "source", "vendor_presets");
  return flag?.kind === "scalar" && flag.value === true;
}

function presetsOfStacks(policy: Governance): PresetUse[] {
  return [...new Set(gather(policy.satellites, (satellite) => managedConfig(policy, satellite).presets).flat())];
}

/** What `findSatellite` needs, from a repo's own config. May throw a `Need`. */
export function whereaboutsOf({ anchor, node }: Config, origin: () => string | undefined): Whereabouts {
  if (!anchor) return { origin: origin() };
  return { anchor: { ...anchor, url: surroundingsOf(node).forges.urls.get(anchor.forge) } };
}

function fetchPolicy({ url, ref = "HEAD" }: Source, open: OpenSource, at: Position): Governance {
  const policy = attempt(() => {
    const { tree, revision } = open(url, ref);
    const origin = { kind: "git", url, requested: ref, revision } as const;
    const root = confinedPlace(tree, (path) => ({ label: url, origin: { ...origin, path } }));
    return readGovernance(root, { open, source: { url, ref } });
  });
  if (!(policy instanceof ReconcileError)) return policy;
  // The policy's files have the same names as this repo's.
  const problems = policy.problems.map((problem) =>
    problem.file === undefined
      ? { ...at, ...problem }
      : { ...problem, file: problem.file.includes("//") ? problem.file : `${url}//${problem.file}@${ref}` },
  );
  throw new ReconcileError(policy.code, problems, { cause: policy });
}
