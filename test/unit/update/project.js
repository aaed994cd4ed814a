import { gunzipSync } from "node:zlib";
import { fromPlain } from "../../../src/core/data/node.js";
import { compose } from "../../../src/core/layers/compose/compose.js";
import { layerAt, resolveGraph } from "../../../src/core/layers/graph/graph.js";
import { resolveValues } from "../../../src/core/layers/variables/variables.js";
import { gather, onDemand, runWithLoads } from "../../../src/core/need.js";
import { entryAt, entryOf, isTree, MODE, overlay, walk } from "../../../src/core/tree.js";
import { detectorFor } from "../../../src/core/update/detect.js";
import { planUpdate } from "../../../src/core/update/plan.js";
import { readState } from "../../../src/core/update/state/state.js";
import { placeOf, textsOf } from "../../support/trees.js";

export const executable = (text) => entryOf(text, MODE.executable);
export const symlink = (target) => entryOf(target, MODE.symlink);

/** Ten lines that name `topic`, with some replaced by number. */
export function lines(topic, edits = {}) {
  return Array.from({ length: 10 }, (_, index) => `${edits[index] ?? `${topic} line ${index}`}\n`).join("");
}

export function compositionOf(files, values = {}, detector = undefined) {
  const leaf = placeOf(files);
  const explicit = new Map(Object.entries(values).map(([name, value]) => [name, fromPlain(value)]));
  return runWithLoads(() => {
    const graph = resolveGraph(layerAt(leaf), (ref, from, at) => from.open(ref, at));
    return compose(graph, resolveValues(graph, { explicit, detector }));
  });
}

/** Like a commit of a remote repo, it has no listing and no content until asked twice. */
function onDemandTree(tree) {
  const wrap = (node) =>
    isTree(node)
      ? onDemandTree(node)
      : Object.defineProperty({ id: node.id, mode: node.mode }, "bytes", {
          get: onDemand(async () => node.bytes),
          enumerable: true,
        });
  return { children: onDemand(async () => new Map([...tree.children()].map(([name, node]) => [name, wrap(node)]))) };
}

/** A repo in memory that takes updates. */
export class Project {
  entries = new Map();

  constructor(files = {}) {
    this.edit(files);
  }

  /** A project made from `template`, and then edited. */
  static async from(template, edits = {}, options = {}) {
    const project = new Project();
    await project.update(template, options);
    return project.edit(edits);
  }

  get tree() {
    return overlay(new Map(this.entries));
  }

  get files() {
    return textsOf(this.tree);
  }

  get state() {
    return readState(this.tree);
  }

  get stateText() {
    const files = [...walk(this.tree)].filter(([path]) => path.startsWith(".treelay/"));
    return files
      .map(([path, { bytes }]) => `${path}\n${path.endsWith(".pack") ? gunzipSync(bytes) : bytes}`)
      .join("\n");
  }

  entry(path) {
    return entryAt(this.tree, path);
  }

  /** `null` deletes. */
  edit(files) {
    for (const [path, content] of Object.entries(files)) {
      if (content === null || content === undefined) this.entries.delete(path);
      else this.entries.set(path, content.mode ? content : entryOf(content));
    }
    return this;
  }

  /** Applies an update, and gives its plan with `changes`, the kind of change by path. */
  async update(template, { values, wrap = onDemandTree, ...options } = {}) {
    const composition = await compositionOf(template, values, detectorFor({ repo: wrap(this.tree) }));
    const source = { kind: "local", path: "../template" };
    const input = {
      repo: wrap(this.tree),
      state: this.state,
      composition,
      source,
      lineage: ["."],
      answers: composition.answers,
    };
    const plan = await runWithLoads(() => planUpdate({ ...input, ...options }));
    await runWithLoads(() => gather(plan.writes.values(), (entry) => entry?.bytes));
    this.edit(Object.fromEntries(plan.writes));
    return { ...plan, changes: Object.fromEntries(plan.files.map(({ path, change }) => [path, change])) };
  }
}
