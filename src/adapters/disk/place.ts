import { realpathSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import type { Position } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import { confinedPlace, missingDirectory, type Place } from "../../core/place.js";
import { diskTree } from "./tree.js";

/** `to` as seen from `from`, with `/` on every system. */
export function portablePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/") || ".";
}

function realDirectory(base: string, path: string, at: Position): string {
  const directory = resolve(base, path);
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) throw missingDirectory(path, at);
  return realpathSync.native(directory);
}

/** A layer on this machine, whose refs may lead anywhere. Its neighbours are named relative to it. */
export function localPlace(base: string, path: string): Place {
  const leaf = realDirectory(base, path, {});
  const places = new Map<string, Place>();
  const placeAt = (directory: string): Place =>
    remember(places, directory, () => ({
      label: portablePath(leaf, directory),
      directory,
      tree: diskTree(directory),
      open: (ref, at) => placeAt(realDirectory(directory, ref, at)),
    }));
  return placeAt(leaf);
}

/** A repo's working tree, out of which no ref leads. */
export function repoPlace(root: string): Place {
  return confinedPlace(diskTree(root), (path) => ({ label: path || ".", directory: join(root, path) }));
}
