// The state is committed, so whoever can change a repo can name any folder or repo as its template, and `update` would
// copy that in. A manifest shows that a folder is meant as a template. Without one, the user must have named it.

import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeDirectory } from "../../adapters/disk/make-directory.js";
import { isInside, portablePath, realPath, repoRoot } from "../../adapters/disk/paths.js";
import { cacheDirectory } from "../../adapters/git/cache.js";
import { checkoutAt } from "../../adapters/git/checkout.js";
import { orNothing, ReconcileError } from "../../core/errors.js";
import { isLocalUrl } from "../../core/git-address.js";
import type { LayerDirectory } from "../../core/layer-directory.js";
import { type Graph, hasManifest, type Layer } from "../../core/layers/graph/graph.js";
import { runWithLoads } from "../../core/need.js";
import { sha256 } from "../../core/tree.js";
import { LOCK_FILE } from "../../core/update/state/state-files.js";
import type { Context } from "../context.js";

const nameOf = ({ origin, directory, label }: LayerDirectory) =>
  origin?.kind === "git" ? origin.url : (directory ?? label);

/** The marker file in the user's cache, which records that they named this layer on a command line. */
function markOf({ dir }: Layer, { env }: Context): string {
  return join(cacheDirectory(env), "templates", sha256(nameOf(dir)));
}

/** Records that the user has named this template, so that later updates follow it. */
export function approveTemplate({ layers }: Graph, context: Context): void {
  try {
    for (const layer of layers.filter((each) => !hasManifest(each))) {
      const mark = markOf(layer, context);
      makeDirectory(dirname(mark));
      writeFileSync(mark, "");
    }
  } catch (error) {
    const message = `Could not note this template in the cache: ${(error as Error).message}.`;
    context.warn({ message, hint: "Give it a treelay.yml, or `update` will not follow it." });
  }
}

/** Refuses a template that only the state of `directory` vouches for. `dest` is that directory as the user named it. */
export async function checkRecordedTemplate({ layers }: Graph, dest: string, directory: string, context: Context) {
  const top = repoRoot(realPath(directory)) ?? realPath(directory);
  const leaf = layers.at(-1) as Layer;
  const isInRepo = ({ origin, directory }: LayerDirectory) =>
    !origin && directory !== undefined && isInside(top, directory);
  // A manifest that the repo's authors cannot edit vouches for all that it names.
  if (hasManifest(leaf) && !isInRepo(leaf.dir)) return;

  const checkout = checkoutAt(top, context.env);
  const mayBePrivate = async ({ dir }: Layer) => {
    const { origin } = dir;
    if (origin?.kind === "npm") return false;
    if (origin) return isLocalUrl(origin.url) || (dir === leaf.dir && !(await isPublic(origin, context)));
    return !isInRepo(dir) || runWithLoads(() => checkout.isIgnored(portablePath(top, dir.directory as string)));
  };
  for (const layer of layers) {
    if (hasManifest(layer) || existsSync(markOf(layer, context)) || !(await mayBePrivate(layer))) continue;
    throw new ReconcileError("unsafe", {
      file: LOCK_FILE,
      message: `It leads to ${nameOf(layer.dir)}, which is no part of this repo and has no manifest.`,
      hint: `If that is a template, give it a treelay.yml, which may be empty. Or name it once on this machine: \`stagefreight compile <template> ${dest}\` merges as an update does.`,
    });
  }
}

async function isPublic({ url, revision }: { url: string; revision: string }, context: Context): Promise<boolean> {
  const open = (await import("../access/anonymous.js")).anonymousSources(context);
  return (await runWithLoads(() => orNothing(() => open(url, revision)))) !== undefined;
}
