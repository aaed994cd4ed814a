import { revisionOf } from "../../src/core/layer-directory.js";
import { gather, runWithLoads } from "../../src/core/need.js";
import { textOf, walk } from "../../src/core/tree.js";
import { createContext } from "../../src/operations/context.js";
import { openTemplate } from "../../src/operations/template/open-template.js";
import { directoryWith } from "./files.js";

/** A context that keeps its warnings. */
export function listeningContext(env = {}, given = {}) {
  const warnings = [];
  const context = createContext({
    cwd: process.env.TEST_SCRATCH,
    env: { ...process.env, ...env },
    warn: (each) => warnings.push(each),
    ...given,
  });
  return Object.assign(context, { warnings });
}

/** A local layer with these parents. */
export function leafWith(parents, files = {}) {
  return directoryWith({ "treelay.json": JSON.stringify({ parents }, null, 2), ...files });
}

export function textsOf(tree) {
  return runWithLoads(() => Object.fromEntries(gather(walk(tree), ([path, entry]) => [path, textOf(entry)])));
}

/** Opens a template, and reads each of its layers, lowest first. */
export async function openLayers(source, options = {}, context = listeningContext()) {
  const template = await openTemplate(source, options, context);
  const layers = [];
  for (const { dir } of template.graph.layers) {
    layers.push({ label: dir.label, revision: revisionOf(dir), files: await textsOf(dir.tree) });
  }
  return { ...template, layers, warnings: context.warnings };
}
