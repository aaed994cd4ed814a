import { parse } from "yaml";
import { fromPlain } from "../../../src/core/data/node.js";
import { draftPolicy } from "../../../src/core/infer/draft.js";
import { reasonToLeaveOut } from "../../../src/core/infer/kinds.js";
import { stacksConfig, templateFiles } from "../../../src/core/infer/write-draft.js";
import { compose } from "../../../src/core/layers/compose/compose.js";
import { layerAt, resolveGraph } from "../../../src/core/layers/graph/graph.js";
import { resolveValues } from "../../../src/core/layers/variables/variables.js";
import { runWithLoads } from "../../../src/core/need.js";
import { entryOf } from "../../../src/core/tree.js";
import { placeOf } from "../../support/trees.js";

/** The files of each named repo. `filesOf` may give `undefined` for a file that a repo lacks. */
export const family = (names, filesOf) => Object.fromEntries(names.map((name, at) => [name, filesOf(name, at)]));

/** Drafts a policy from repos in the group `acme`. `files` holds the layers, by path below `templates/`. */
export function draft(repos) {
  const sources = Object.entries(repos).map(([name, all]) => {
    const present = Object.entries(all).filter(([, text]) => text !== undefined);
    const compared = present.filter(([path]) => !reasonToLeaveOut(path));
    const files = new Map(compared.map(([path, text]) => [path, text.mode ? text : entryOf(text)]));
    return { at: `acme/${name}`, location: `acme/${name}`, paths: present.map(([path]) => path), files };
  });
  const drafted = draftPolicy(sources);
  const written = [...templateFiles(drafted)].flatMap(([directory, files]) =>
    files.map(([name, { bytes }]) => [`${directory}/${name}`, bytes.toString()]),
  );
  const stacks = parse(stacksConfig(drafted));
  const files = Object.fromEntries(written.map(([path, text]) => [path.slice("templates/".length), text]));

  /** What the policy gives one repo, by the real layers and Liquid. */
  async function outputFor(name) {
    const { template, repos: entries } = Object.values(stacks).find((stack) => stack.repos[name]);
    const { mixins = [], values = {}, exclude = [] } = entries[name];
    const manifest = JSON.stringify({
      parents: [`./${template}`],
      mixins: mixins.map((each) => `./${each}`),
      ignore: ["templates"],
    });
    const leaf = placeOf({ ...Object.fromEntries(written), "treelay.json": manifest });
    const fixed = new Map(Object.entries(values).map(([key, value]) => [key, fromPlain(value)]));
    const output = await runWithLoads(() => {
      const graph = resolveGraph(layerAt(leaf), (ref, from, at) => from.open(ref, at));
      return compose(graph, resolveValues(graph, { fixed, builtins: { facts: { slug: name } } })).files;
    });
    const given = [...output].filter(([path]) => !exclude.includes(path));
    return Object.fromEntries(given.map(([path, { entry }]) => [path, entry.bytes.toString()]));
  }
  const leftOut = Object.fromEntries(
    drafted.leftOut.map(({ path, reason, repo }) => [repo ? `${path} of ${repo}` : path, reason]),
  );
  return {
    files,
    stacks,
    leftOut,
    outputFor,
    variables: (layer = "base") => parse(files[`${layer}/treelay.yml`]).variables,
  };
}
