import { ReconcileError } from "../../errors.js";
import { pathMatcher } from "../../glob.js";
import { fileIn, type LayerDirectory } from "../../layer-directory.js";
import { isGarbled, PIN_FILE, STATE_DIRECTORY } from "../../paths.js";
import { type Entry, entryAt, isTree, MODE, walk } from "../../tree.js";
import type { GraphLayer } from "./graph.js";
import { refuseLfsPointers } from "./lfs.js";
import { MANIFEST_FILES } from "./manifest.js";

export const NEVER_COMPOSED = new Set([".git", "node_modules", STATE_DIRECTORY]);
const OWN_FILES = new Set([...MANIFEST_FILES, PIN_FILE]);

/** Throws for a submodule that other runs can read: leaving it out would delete its files from every satellite. */
function mayLeaveOut(dir: LayerDirectory, submodule: string): true {
  if (!dir.lacksSubmodule) return true;
  const { why, advice } = dir.lacksSubmodule;
  throw new ReconcileError("layer", {
    file: fileIn(dir, submodule),
    message: `This is a submodule of the policy repo, which ${why}.`,
    hint: `${advice}, or list it under "ignore" in that layer.`,
  });
}

/** The files that a layer ships, by their path in it. */
export function layerFiles({ dir, manifest, role, nested }: GraphLayer): Map<string, Entry> {
  const isIgnored = pathMatcher(manifest.ignore);
  const mayReturn = manifest.ignore?.some((glob) => glob.startsWith("!"));
  const files = walk(dir.tree, (path, name, node) => {
    if (NEVER_COMPOSED.has(name) || OWN_FILES.has(path) || nested?.includes(path)) return true;
    if (isGarbled(name) && !isIgnored(path)) {
      throw new ReconcileError("layer", {
        file: fileIn(dir, path),
        message: "This name is not UTF-8.",
        hint: "Rename it.",
      });
    }
    if (!isTree(node)) return isIgnored(path) || (node.mode === MODE.submodule && mayLeaveOut(dir, path));
    if (!mayReturn && isIgnored(path)) return true;
    // Only compiled output has state, so this is an earlier run's destination.
    return role !== "mount" && entryAt(node, `${STATE_DIRECTORY}/lock.json`) !== undefined;
  });
  refuseLfsPointers(dir, files);
  return files;
}
