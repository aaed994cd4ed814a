import { confinedDirectory } from "../../src/core/layer-directory.js";
import { entryOf, overlay, walk } from "../../src/core/tree.js";

/** A tree in memory. Values are text, bytes or entries. */
export function treeOf(files) {
  const entry = (content) => (content.mode ? content : entryOf(content));
  return overlay(new Map(Object.entries(files).map(([path, content]) => [path, entry(content)])));
}

export function placeOf(files) {
  return confinedDirectory(treeOf(files), (path) => ({ label: path || "." }));
}

/** A tree's text by path, apart from the state. */
export function textsOf(tree) {
  const files = walk(tree, (path) => path === ".treelay");
  return Object.fromEntries([...files].map(([path, entry]) => [path, entry.bytes.toString()]));
}
