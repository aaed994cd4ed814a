import { fileURLToPath } from "node:url";
import { diskTree } from "../../adapters/disk/tree.js";
import { webUrl } from "../../core/config/anchor.js";
import type { ForgeSettings } from "../../core/config/schema.js";
import { ReconcileError } from "../../core/errors.js";
import { isTree } from "../../core/tree.js";

/** The directories in a directory, in order, without hidden ones. */
export function directoriesIn(directory: string): string[] {
  const children = [...diskTree(directory).children()];
  return children.flatMap(([name, node]) => (isTree(node) && !name.startsWith(".") ? [name] : [])).sort();
}

/** The locations of a group's repos. */
export async function listGroup(forge: ForgeSettings, group: string): Promise<string[]> {
  if (!forge.url.startsWith("file:")) {
    const message = `The repos of ${webUrl(forge, group)} cannot be listed.`;
    throw new ReconcileError("usage", { message, hint: "Name each of them." });
  }
  const names = directoriesIn(fileURLToPath(webUrl(forge, group))).filter((name) => name.endsWith(".git"));
  return names.map((name) => `${group}/${name.slice(0, -".git".length)}`);
}
