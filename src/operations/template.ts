import { resolve } from "node:path";
import { isDirectory, localPlace, portablePath } from "../adapters/disk/place.js";
import { type Graph, layerAt, resolveGraph } from "../core/layers/graph.js";
import { parseRef, type Ref, type RemoteRef, refKey } from "../core/layers/ref.js";
import type { OnError } from "../core/layers/tolerance.js";
import { settle } from "../core/need.js";
import { type Place, revisionOf } from "../core/place.js";
import { entryAt } from "../core/tree.js";
import type { StateSource } from "../core/update/state.js";
import type { Context } from "./context.js";
import { GitSources, openLayerPath, Sources } from "./sources.js";

export interface TemplateOptions {
  /** Refuse a ref that the lock does not pin. */
  frozen?: boolean;
  /** Default: `TREELAY_CACHE_DIR`, else `treelay` in the user's cache directory. */
  cacheDir?: string;
  /** Move each pin to what its ref names now. */
  updateRefs?: boolean;
  /** Neither read nor write `treelay.lock`. */
  noLock?: boolean;
  /** For a git ref: open this commit, as a destination recorded it, instead of following the ref. */
  revision?: string;
  /** For a git ref that is followed: the commit in use, below which a `semver:` range does not go. */
  since?: string;
  /** The destination's directory. It is left out of any layer that holds it, and may not be a layer itself. */
  exclude?: string;
  /** Hears of each faulty manifest or ref, which is then left out. Default: it is thrown. */
  onError?: OnError;
}

export interface Template {
  graph: Graph;
  /** Nothing is written until `sources.saveLock()` is called. */
  sources: Sources;
  /** What the destination in this directory records, to find the template again. */
  sourceFor(destination: string): StateSource;
}

/** Git sources with the tokens of the job or repo that we run in. Those are worked out only if the network is needed. */
export function gitSourcesFor(context: Context, cacheDir?: string): GitSources {
  return new GitSources(context, async () => new (await import("./access.js")).Access(context), cacheDir);
}

/** Resolves the layers of a template, which is a directory or a git or npm ref. */
export async function openTemplate(source: string, options: TemplateOptions, context: Context): Promise<Template> {
  const { cwd } = context;
  const ref: Ref = isDirectory(resolve(cwd, source)) ? { kind: "local", path: source } : parseRef(source, {});
  const git = gitSourcesFor(context, options.cacheDir);
  const leaf =
    ref.kind === "local" ? localPlace(cwd, ref.path, options.exclude) : await fetchLeaf(ref, git, options, cwd);

  // The lock of a policy repo also holds the pins of its stacks.
  const prune = !(await settle(() => entryAt(leaf.tree, ".stagefreight.yml")));
  const { frozen, noLock, updateRefs: update } = options;
  const sources = new Sources(leaf, git, context, { frozen, noLock, update, prune });
  return {
    graph: await settle(() => resolveGraph(layerAt(leaf, options.onError), sources.open, options.onError)),
    sources,
    sourceFor: (destination) =>
      ref.kind === "local"
        ? { kind: "local", path: portablePath(resolve(cwd, destination), resolve(cwd, ref.path)) }
        : { kind: "ref", ref: refKey(ref), revision: revisionOf(leaf) },
  };
}

async function fetchLeaf(ref: RemoteRef, git: GitSources, options: TemplateOptions, cwd: string): Promise<Place> {
  if (ref.kind === "npm") {
    const packages = new (await import("../adapters/npm.js")).InstalledPackages();
    const destination = resolve(cwd, options.exclude ?? ".");
    return openLayerPath(packages.open(ref, packages.find(ref.name, destination) ? destination : cwd), ref, {});
  }
  const url = git.admit(ref);
  const held = options.since === undefined ? undefined : { revision: options.since };
  const { revision } = await git.resolve(url, options.revision ?? ref.requested, held);
  return settle(() => openLayerPath(git.place(url, ref.requested, revision), ref, {}));
}
