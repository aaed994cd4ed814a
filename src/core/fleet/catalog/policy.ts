import type { Anchor } from "../../config/anchor.js";
import { type Config, draftConfig, readConfigFile } from "../../config/load.js";
import { type AskBranch, type Forges, formatPresetRef, type PolicyRepo } from "../../config/preset-ref.js";
import {
  networkOnly,
  type OpenSource,
  presetStore,
  type ReadPreset,
  type RepoFiles,
} from "../../config/preset-store.js";
import { refContextOf, stacksOf } from "../../config/resolve.js";
import { type DataNode, positionOf } from "../../data/node.js";
import { ReconcileError, throwAll } from "../../errors.js";
import { isLocalUrl } from "../../git-address.js";
import type { LayerDirectory } from "../../layer-directory.js";
import type { OpenRef } from "../../layers/graph/graph.js";
import { tolerate } from "../../on-error.js";
import { CONFIG_FILE } from "../../paths.js";
import { type Catalog, readCatalog, type Satellite } from "./catalog.js";
import type { Visibility } from "./discover.js";

/** What the config of a policy repo says, before its catalog is read. */
export interface PolicyBase extends Pick<PolicyOptions, "strangers" | "uncommitted"> {
  root: LayerDirectory;
  config: Config;
  /** The config file itself, with no preset resolved. */
  written: DataNode;
  anchor: Anchor;
  /** What satellites record as their source. */
  url: string;
  ref: string;
  /** Where the policy is in its repo, unless that is the top. */
  directory: string | undefined;
  forges: Forges;
  files: PolicyRepo & RepoFiles;
  open: OpenSource;
  /** Reads the presets that satellites are given. Refs to the policy repo read `root`. */
  readPreset: ReadPreset;
}

/** A policy repo at one moment: its working tree, or a commit. */
export interface Governance extends PolicyBase, Catalog {}

export interface Policy extends Governance {
  openRef: OpenRef;
}

/** What can be read without the run's tokens. Both may throw a `Need`. */
export interface Strangers {
  /** Fetches a source with no credentials. */
  open: OpenSource;
  /** `undefined` if its forge does not answer. A `satellite` is asked with its own token. */
  visibilityOf(url: string, satellite?: Satellite): Visibility | undefined;
}

export interface PolicyOptions {
  /** Fetches the sources of presets. Pass the same function each time that `runWithLoads` repeats. */
  open: OpenSource;
  /** Absent in a satellite's own run, whose credentials are its own. */
  strangers?: Strangers;
  /** The policy repo's default branch, for a config that has no `branches.default`. Default: `main`. */
  defaultBranch?: string;
  /** For a ref to the policy repo at another branch, if neither says. */
  askBranch?: AskBranch;
  /** Ask the source about pinned presets too, to take a tag that has moved. */
  refresh?: boolean;
  /** The branch or tag that satellites follow, in place of the default branch. */
  ref?: string;
  /** The path of `root` in its repo. */
  directory?: string;
  /** The paths of `root` that differ from its commit. */
  uncommitted?: readonly string[];
}

/** Reads and validates a policy repo's config and catalog, with all their problems in one error. May throw a `Need`. */
export function readPolicy(root: LayerDirectory, openRef: OpenRef, options: PolicyOptions): Policy {
  return { ...readGovernance(root, options), openRef };
}

/** The policy without its layers. May throw a `Need`. */
export function readGovernance(
  root: LayerDirectory,
  { defaultBranch, askBranch, refresh, ...options }: PolicyOptions,
): Governance {
  const { tree, origin } = root;
  const fetched = origin?.kind === "git" ? { url: origin.url, ref: origin.requested } : undefined;
  const nameOf = (path: string) => formatPresetRef({ source: fetched, path });
  const written = readConfigFile(tree, CONFIG_FILE, nameOf(CONFIG_FILE));
  if (!written) {
    const hint = fetched
      ? 'Check "governance.source".'
      : "Run this in the policy repo, or give its directory with --path.";
    throw new ReconcileError("config", { file: nameOf(CONFIG_FILE), message: "The file does not exist.", hint });
  }
  const isRemote = fetched !== undefined && !isLocalUrl(fetched.url);
  const open = isRemote ? networkOnly(options.open) : options.open;
  const { config, errors } = draftConfig({
    local: { node: written, read: presetStore({ tree, nameOf, open, refresh, askBranch }), defaultBranch },
  });
  const { forges, self } = refContextOf(config.node, defaultBranch);
  const { anchor } = config;
  if (!anchor || self?.ref === undefined) {
    throwAll(errors);
    throw anchor ? noStacks(config) : noAnchor(config);
  }

  // Every run records the policy's own address, however it was reached, unless that would lead it to this machine.
  const url = isRemote && isLocalUrl(self.url) ? fetched.url : self.url;
  const ref = options.ref ?? self.ref;
  const files = { url, ref, isGuessed: self.isGuessed && options.ref === undefined, tree, nameOf };
  const readPreset = presetStore({ tree, nameOf, open, refresh, askBranch, policy: files });
  const directory = options.directory?.replace(/\/$/, "") || undefined;
  const base = { ...options, root, config, written, anchor, url, ref, directory, forges, files, open, readPreset };
  const catalog = tolerate(
    (error) => errors.push(error),
    () => readCatalog(base),
  );
  throwAll(errors);
  if (!catalog || !stacksOf(config.node)) throw noStacks(config);
  return { ...base, ...catalog };
}

function noAnchor({ node }: Config): ReconcileError {
  return new ReconcileError("config", {
    ...positionOf(node, "repos"),
    message: "A policy repo must say where it lives.",
    hint: 'Add "repos: { primary: { forge: <id>, project: <group>/<name> } }".',
  });
}

function noStacks({ node }: Config): ReconcileError {
  const hint = 'List repos under "governance.stacks.<name>.repos".';
  return new ReconcileError("config", { ...positionOf(node, "governance"), message: "There are no stacks.", hint });
}
