import { ReconcileError } from "../../errors.js";
import { fileIn } from "../../layer-directory.js";
import { entryAt } from "../../tree.js";
import { type GraphLayer, hasManifest } from "./graph.js";

const TOOLS = { "copier.yml": "copier", "copier.yaml": "copier", "cookiecutter.json": "cookiecutter" };

/** Another tool's template would compile to its own config and raw Jinja. A manifest shows that this is intended. */
export function refuseForeignTemplate(layer: GraphLayer): void {
  const { dir, role } = layer;
  if (role === "mount" || hasManifest(layer)) return;
  const [name, tool] = Object.entries(TOOLS).find(([each]) => entryAt(dir.tree, each)) ?? [];
  if (name === undefined) return;
  throw new ReconcileError("layer", {
    file: fileIn(dir, name),
    message: `This is a ${tool} template, whose questions and Jinja would be copied as they are.`,
    hint: 'Convert it as docs/guides/from-copier.md in the manual shows. To copy its files all the same, add a treelay.yml with "name:".',
  });
}
