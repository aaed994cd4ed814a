import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { localDirectory } from "../../adapters/disk/layer-directory.js";
import { ancestors, isDirectory, isInside, pathFromReal, repoRoot } from "../../adapters/disk/paths.js";
import { refuseLocal } from "../../core/git-address.js";
import { type LayerDirectory, revisionOf } from "../../core/layer-directory.js";
import { type Graph, layerAt, resolveGraph } from "../../core/layers/graph/graph.js";
import { once } from "../../core/memo.js";
import { runWithLoads } from "../../core/need.js";
import type { OnError } from "../../core/on-error.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../core/paths.js";
import { parseRef, type Ref, type RemoteRef, refKey } from "../../core/pins/ref.js";
import type { StateSource } from "../../core/update/state/state-files.js";
import type { Access } from "../access/access.js";
import { GitSources } from "../access/git-sources.js";
import { openLayerPath, Sources } from "../access/layer-sources.js";
import { type Review, reviewOf } from "../access/review.js";
import type { Context } from "../context.js";
import type { PinOptions } from "../options.js";

export interface TemplateOptions extends PinOptions {
  /** For a git ref: open this commit, as a destination recorded it, instead of following the ref. */
  revision?: string;
  /** For a git ref that is followed: the commit in use, below which a `semver:` range does not go. */
  since?: string;
  /** The destination's directory. It is left out of any layer that holds it, and may not be a layer itself. */
  exclude?: string;
  /** The ref comes from a change under review, so it may reach nothing on this machine outside the job's workspace. */
  untrusted?: boolean;
  /** In a pull request's job, a directory's own files count as the change under review. */
  reviewed?: boolean;
  /** Called for each faulty manifest or ref, which is then left out. By default the error is thrown. */
  onError?: OnError;
}

export interface Template {
  graph: Graph;
  /** Nothing is written until `sources.saveLock()` is called. */
  sources: Sources;
  /** What the destination in this directory records, to find the template again. */
  sourceFor(destination: string): StateSource;
}

export function hasConfig(directory: string): boolean {
  return [CONFIG_FILE, MANAGED_FILE].some((file) => existsSync(join(directory, file)));
}

/** The nearest directory with a config, from `directory` up to the top of its git repo. */
function configuredRepo(directory: string): string | undefined {
  const top = repoRoot(directory);
  return top && ancestors(directory).find((each) => isInside(top, each) && hasConfig(each));
}

/** The tokens of the job and of the repo that we run in, worked out on first use. A template cannot add to them. */
export function ambientAccess(context: Context, cacheDir?: string): () => Promise<Access> {
  return once(async () => {
    const { trustFor } = await import("../access/trust.js");
    return trustFor(configuredRepo(context.cwd) ?? context.cwd, context, cacheDir).access();
  });
}

/** Resolves the layers of a template, which is a directory or a git or npm ref. */
export async function openTemplate(source: string, options: TemplateOptions, context: Context): Promise<Template> {
  const { cwd } = context;
  const ref: Ref = isDirectory(resolve(cwd, source)) ? { kind: "local", path: source } : parseRef(source, {});
  if (options.untrusted && ref.kind === "git") refuseLocal(ref.url, "A change under review");
  const { within, ...review } = reviewFor(ref, options, context);
  const git = new GitSources(context, ambientAccess(context, options.cacheDir), options.cacheDir);
  const leaf =
    ref.kind === "local"
      ? localDirectory(cwd, ref.path, options.exclude, within)
      : await fetchLeaf(ref, git, options, cwd);

  // The lock of a policy repo also holds the pins of its stacks.
  const prune = leaf.directory === undefined || !hasConfig(leaf.directory);
  const { frozen, noLock, updateRefs: update } = options;
  const sources = new Sources(leaf, git, context, { frozen, noLock, update, prune, ...review });
  return {
    graph: await runWithLoads(() => resolveGraph(layerAt(leaf, options.onError), sources.open, options.onError)),
    sources,
    sourceFor: (destination) =>
      ref.kind === "local"
        ? { kind: "local", path: pathFromReal(resolve(cwd, destination), resolve(cwd, ref.path)) }
        : { kind: "ref", ref: refKey(ref), revision: revisionOf(leaf) },
  };
}

function reviewFor(ref: Ref, { untrusted, reviewed }: TemplateOptions, context: Context): Review {
  if (untrusted) return { untrusted, within: context.job?.workspace ?? context.cwd };
  return reviewed && ref.kind === "local" ? reviewOf(resolve(context.cwd, ref.path), context) : {};
}

async function fetchLeaf(
  ref: RemoteRef,
  git: GitSources,
  options: TemplateOptions,
  cwd: string,
): Promise<LayerDirectory> {
  if (ref.kind === "npm") {
    const packages = new (await import("../../adapters/npm/installed-packages.js")).InstalledPackages();
    const destination = resolve(cwd, options.exclude ?? ".");
    return openLayerPath(packages.open(ref, packages.find(ref.name, destination) ? destination : cwd), ref, {});
  }
  const url = git.admit(ref);
  const held = options.since === undefined ? undefined : { revision: options.since };
  const { revision } = await git.resolve(url, options.revision ?? ref.requested, held);
  return runWithLoads(() => openLayerPath(git.dir(url, ref.requested, revision), ref, {}));
}
