import { posix } from "node:path";
import { repoDirectory } from "../../adapters/disk/paths.js";
import { diskTree } from "../../adapters/disk/tree.js";
import { applyWrites } from "../../adapters/disk/write.js";
import { uniqueBy } from "../../core/collections.js";
import { cloneUrl, groupOf, isLocation, repoKey } from "../../core/config/anchor.js";
import { ReconcileError } from "../../core/errors.js";
import type { DraftReport } from "../../core/infer/report.js";
import {
  pointerConfig,
  policyConfig,
  STARTER_TEMPLATE,
  starterStack,
  TEMPLATE_DIRECTORY,
  workflowDirectory,
} from "../../core/init/files.js";
import type { Site } from "../../core/init/site.js";
import { githubStarter, gitlabStarter, type Starter } from "../../core/init/starters.js";
import { sameIgnoringLineEnds } from "../../core/merge/text/compare.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../core/paths.js";
import { type Entry, entryAt, entryOf, lookup, type Tree, type Writes } from "../../core/tree.js";
import type { Context } from "../context.js";
import { checkLocation, findSite, portableAddress, type SiteOptions, STAND_IN_GROUP } from "./site.js";

export interface InitOptions extends SiteOptions {
  path?: string;
  /** Make this repo a satellite of the policy repo at this address, or at this location on its own forge. */
  policy?: string;
  /** The locations for a new policy's catalog. */
  satellites?: readonly string[];
  /** Draft the policy from these repos: directories, git addresses, locations or `<group>/*`. */
  from?: readonly string[];
  /** Draft a public policy from private repos too. */
  includePrivate?: boolean;
  dryRun?: boolean;
}

export interface InitReport {
  kind: "policy" | "satellite";
  site: Site;
  /** Neither a flag nor `origin` gave the repo's location, so `site.location` is a placeholder. */
  isStandIn: boolean;
  hasOrigin: boolean;
  satellites: string[];
  /** `kept`: something else was there already. */
  files: Array<{ path: string; status: "created" | "would-create" | "unchanged" | "kept" }>;
  /** The workflow or pipeline. A plain git remote has none. */
  ci: Starter | null;
  /** With `from`. */
  draft?: DraftReport;
}

/** Starts a policy repo, or a satellite that points at one. No file is overwritten. */
export async function init(options: InitOptions, context: Context): Promise<InitReport> {
  const directory = repoDirectory(context.cwd, options.path, { mayBeNew: true });
  const { policy, dryRun } = options;
  const listed = (options.satellites ?? []).map((each) => checkLocation(each, "--satellite"));
  const satellites = uniqueBy(listed, (each) => each.toLowerCase());
  if (policy !== undefined && satellites.length > 0) {
    const hint = "Drop --policy to start a policy repo, or --satellite to join one.";
    throw new ReconcileError("usage", { message: "A satellite has no satellites of its own.", hint });
  }
  if (options.from?.length && (policy !== undefined || satellites.length > 0)) {
    const message = `--from cannot go with ${policy === undefined ? "--satellite" : "--policy"}.`;
    throw new ReconcileError("usage", { message, hint: "It starts a policy repo, and lists the repos that it names." });
  }
  const drafting = options.from?.length ? await import("./draft.js") : undefined;
  const named = (await drafting?.parseSources(options.from ?? [], directory, context)) ?? [];
  const address = policy === undefined || isLocation(policy) ? undefined : policyAddress(policy, context);
  // A clone is known to exist, while an address may be mistyped.
  const nearby =
    address ?? (named.find((each) => each.address && each.directory) ?? named.find((each) => each.address))?.address;
  const { site, hasOrigin } = await findSite(directory, options, nearby, context);
  const source = policy === undefined ? undefined : (address ?? cloneUrl(site, checkLocation(policy, "--policy")));
  if (source !== undefined && repoKey(source) === repoKey(cloneUrl(site, site.location))) {
    throw new ReconcileError("usage", {
      message: "--policy names this very repo.",
      hint: "Run this in the satellite.",
    });
  }

  const tree = diskTree(directory);
  const drafted = await drafting?.draftFrom(named, site, options.includePrivate === true, context);
  const config =
    drafted?.config ??
    (source === undefined ? policyConfig(site, starterStack(site, satellites)) : pointerConfig(source));
  refuseSecondConfig(tree, entryOf(config), source === undefined);
  const ci = starterFor(site, tree);
  const desired: File[] = [
    [CONFIG_FILE, entryOf(config)],
    ...(drafted ? draftedFiles(tree, drafted.layers) : source === undefined ? starterFiles(tree) : []),
    ...(ci ? [[ci.path, entryOf(ci.text)] satisfies File] : []),
  ];

  const writes: Writes = new Map();
  const files = desired.map(([path, entry]): InitReport["files"][number] => {
    if (lookup(tree, path)) return { path, status: holds(tree, path, entry) ? "unchanged" : "kept" };
    writes.set(path, entry);
    return { path, status: dryRun ? "would-create" : "created" };
  });
  if (!dryRun) await applyWrites(directory, writes, tree);
  return {
    kind: source === undefined ? "policy" : "satellite",
    site,
    isStandIn: groupOf(site.location) === STAND_IN_GROUP,
    hasOrigin,
    satellites: drafted?.report.stacks.flatMap(({ repos }) => repos) ?? satellites,
    files,
    ci,
    draft: drafted?.report,
  };
}

type File = [path: string, entry: Entry];

const existsAlready = (file: string, why: string, hint: string) =>
  new ReconcileError("refused", { file, message: `${why}, so nothing was written.`, hint });

function starterFiles(tree: Tree): File[] {
  // Files added to a template that someone has begun would go out to the whole fleet.
  if (lookup(tree, TEMPLATE_DIRECTORY)) return [[TEMPLATE_DIRECTORY, entryOf("")]];
  return Object.entries(STARTER_TEMPLATE).map(([name, text]) => [`${TEMPLATE_DIRECTORY}/${name}`, entryOf(text)]);
}

/** Refuses to keep an existing layer that differs, because the drafted catalog only works with the drafted layers. */
function draftedFiles(tree: Tree, layers: ReadonlyMap<string, readonly File[]>): File[] {
  return [...layers].flatMap(([directory, inner]) => {
    const files = inner.map(([name, entry]): File => [`${directory}/${name}`, entry]);
    if (!lookup(tree, directory) || files.every(([path, entry]) => holds(tree, path, entry))) return files;
    throw existsAlready(directory, "This layer exists already", "Move it away, or draft elsewhere with --path.");
  });
}

function policyAddress(policy: string, { cwd }: Context): string {
  const address = portableAddress(policy, cwd);
  if (/^(\w+:\/\/|[^/:]+:)./.test(address)) return address;
  const hint = "Give its git address, or its group/name on this repo's forge.";
  throw new ReconcileError("usage", { message: `--policy "${address}" names no repo.`, hint });
}

function holds(tree: Tree, path: string, desired: Entry): boolean {
  const entry = entryAt(tree, path);
  return entry !== undefined && sameIgnoringLineEnds(entry.bytes, desired.bytes);
}

/** The other files make sense only beside the config that they were written for. */
function refuseSecondConfig(tree: Tree, config: Entry, isPolicy: boolean): void {
  if (lookup(tree, CONFIG_FILE) && !holds(tree, CONFIG_FILE, config)) {
    throw existsAlready(CONFIG_FILE, "This repo has a config already", "Edit it, or move it away to start anew.");
  }
  if (isPolicy && lookup(tree, MANAGED_FILE)) {
    throw existsAlready(MANAGED_FILE, "This repo is a satellite", "Start the policy in a repo of its own.");
  }
}

function starterFor({ provider, branch }: Site, tree: Tree): Starter | null {
  if (provider === "git") return null;
  if (provider === "gitlab") return gitlabStarter();
  // Forgejo looks a short name up on its own action host: https://forgejo.org/docs/latest/user/actions/actions/
  const { path, text } = githubStarter(branch, provider === "forgejo" ? "https://github.com/" : "");
  return { path: `${workflowDirectory(provider, tree)}/${posix.basename(path)}`, text };
}
