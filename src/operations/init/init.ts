import { posix } from "node:path";
import { repoDirectory } from "../../adapters/disk/repo-directory.js";
import { diskTree } from "../../adapters/disk/tree.js";
import { applyWrites } from "../../adapters/disk/write.js";
import { cloneUrl, groupOf, isLocation, repoKey } from "../../core/config/anchor.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../core/config/load.js";
import { ReconcileError } from "../../core/errors.js";
import {
  pointerConfig,
  policyConfig,
  STARTER_TEMPLATE,
  TEMPLATE_DIRECTORY,
  workflowDirectory,
} from "../../core/init/files.js";
import type { Site } from "../../core/init/site.js";
import { githubStarter, gitlabStarter, type Starter } from "../../core/init/starters.js";
import { entryAt, entryOf, lookup, type Tree, textOf, type Writes } from "../../core/tree.js";
import type { Context } from "../context.js";
import { checkLocation, findSite, portableAddress, type SiteOptions, STAND_IN_GROUP } from "./site.js";

export interface InitOptions extends SiteOptions {
  path?: string;
  /** Make this repo a satellite of the policy repo at this address, or at this location on its own forge. */
  policy?: string;
  /** The locations for a new policy's catalog. */
  satellites?: readonly string[];
  dryRun?: boolean;
}

export interface InitReport {
  kind: "policy" | "satellite";
  site: Site;
  /** Nothing told where the repo lives, so `site.location` is made up. */
  isStandIn: boolean;
  hasOrigin: boolean;
  satellites: string[];
  /** `kept`: something else was there already. */
  files: Array<{ path: string; status: "created" | "would-create" | "unchanged" | "kept" }>;
  /** The workflow or pipeline. A plain git remote has none. */
  ci: Starter | null;
}

/** Starts a policy repo, or a satellite that points at one. No file is overwritten. */
export async function init(options: InitOptions, context: Context): Promise<InitReport> {
  const directory = repoDirectory(context.cwd, options.path, { mayBeNew: true });
  const { policy, dryRun } = options;
  const listed = (options.satellites ?? []).map((each) => checkLocation(each, "--satellite"));
  const satellites = [...new Map(listed.map((each) => [each.toLowerCase(), each])).values()];
  if (policy !== undefined && satellites.length > 0) {
    const hint = "Drop --policy to start a policy repo, or --satellite to join one.";
    throw new ReconcileError("usage", { message: "A satellite has no satellites of its own.", hint });
  }
  const address = policy === undefined || isLocation(policy) ? undefined : policyAddress(policy, context);
  const { site, hasOrigin } = await findSite(directory, options, address, context);
  const source = policy === undefined ? undefined : (address ?? cloneUrl(site, checkLocation(policy, "--policy")));
  if (source !== undefined && repoKey(source) === repoKey(cloneUrl(site, site.location))) {
    throw new ReconcileError("usage", {
      message: "--policy names this very repo.",
      hint: "Run this in the satellite.",
    });
  }

  const tree = diskTree(directory);
  const config = source === undefined ? policyConfig(site, satellites) : pointerConfig(source);
  refuseSecondConfig(tree, config, source === undefined);
  const ci = starterFor(site, tree);
  const template = Object.entries(source === undefined ? STARTER_TEMPLATE : {});
  const wanted = [
    { path: CONFIG_FILE, text: config },
    // Files added to a template that someone has begun would go out to the whole fleet.
    ...(lookup(tree, TEMPLATE_DIRECTORY) && template.length > 0
      ? [{ path: TEMPLATE_DIRECTORY, text: "" }]
      : template.map(([name, text]) => ({ path: `${TEMPLATE_DIRECTORY}/${name}`, text }))),
    ...(ci ? [ci] : []),
  ];

  const writes: Writes = new Map();
  const files = wanted.map(({ path, text }): InitReport["files"][number] => {
    if (lookup(tree, path)) return { path, status: holds(tree, path, text) ? "unchanged" : "kept" };
    writes.set(path, entryOf(text));
    return { path, status: dryRun ? "would-create" : "created" };
  });
  if (!dryRun) await applyWrites(directory, writes, tree);
  const isStandIn = groupOf(site.location) === STAND_IN_GROUP;
  return { kind: source === undefined ? "policy" : "satellite", site, isStandIn, hasOrigin, satellites, files, ci };
}

function policyAddress(policy: string, { cwd }: Context): string {
  const address = portableAddress(policy, cwd);
  if (/^(\w+:\/\/|[^/:]+:)./.test(address)) return address;
  const hint = "Give its git address, or its group/name on this repo's forge.";
  throw new ReconcileError("usage", { message: `--policy "${address}" names no repo.`, hint });
}

function holds(tree: Tree, path: string, text: string): boolean {
  const entry = entryAt(tree, path);
  return entry !== undefined && textOf(entry).replaceAll("\r\n", "\n") === text;
}

/** The other files make sense only beside the config that they were written for. */
function refuseSecondConfig(tree: Tree, config: string, isPolicy: boolean): void {
  if (lookup(tree, CONFIG_FILE) && !holds(tree, CONFIG_FILE, config)) {
    const message = "This repo has a config already, so nothing was written.";
    throw new ReconcileError("refused", {
      file: CONFIG_FILE,
      message,
      hint: "Edit it, or move it away to start anew.",
    });
  }
  if (isPolicy && lookup(tree, MANAGED_FILE)) {
    const message = "This repo is a satellite, so nothing was written.";
    throw new ReconcileError("refused", {
      file: MANAGED_FILE,
      message,
      hint: "Start the policy in a repo of its own.",
    });
  }
}

function starterFor({ provider, branch }: Site, tree: Tree): Starter | null {
  if (provider === "git") return null;
  if (provider === "gitlab") return gitlabStarter();
  // Forgejo looks a short name up on its own action host: https://forgejo.org/docs/latest/user/actions/actions/
  const { path, text } = githubStarter(branch, provider === "forgejo" ? "https://github.com/" : "");
  return { path: `${workflowDirectory(provider, tree)}/${posix.basename(path)}`, text };
}
