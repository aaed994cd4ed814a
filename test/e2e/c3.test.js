import fc from "fast-check";
import { expect, it } from "vitest";
import { graphOf } from "../support/layers.js";
import { run } from "../support/run.js";
import { tool } from "../support/tools.js";

const PYTHON = `
import json, sys

def order(graph):
    classes = []
    try:
        for index, parents in enumerate(graph):
            classes.append(type(str(index), tuple(classes[parent] for parent in parents), {}))
    except TypeError:
        return None
    return [int(each.__name__) for each in classes[-1].__mro__[:-1]]

json.dump([order(graph) for graph in json.load(sys.stdin)], sys.stdout)
`;

/** Each layer's parents, among those before it. What the last one does not reach has none, so it cannot fail. */
function toGraph(picks) {
  const graph = picks.map((list, index) => (index === 0 ? [] : [...new Set(list.map((pick) => pick % index))]));
  const reached = new Set([graph.length - 1]);
  for (const index of reached) for (const parent of graph[index]) reached.add(parent);
  return graph.map((parents, index) => (reached.has(index) ? parents : []));
}

async function orderOf(graph) {
  const name = (index) => (index === graph.length - 1 ? "leaf" : String(index));
  const files = graph.map((parents, index) => [
    `${name(index)}/treelay.json`,
    { parents: parents.map((each) => `../${each}`) },
  ]);
  try {
    const { layers } = await graphOf(Object.fromEntries(files));
    return layers.map(({ dir }) => (dir.label === "leaf" ? graph.length - 1 : Number(dir.label))).reverse();
  } catch (error) {
    if (error.code === "layer") return null;
    throw error;
  }
}

it("orders parents as Python orders base classes, and refuses the graphs that Python refuses", async () => {
  const picks = fc.array(fc.array(fc.nat(1000), { maxLength: 4, minLength: 0 }), { minLength: 5, maxLength: 14 });
  const graphs = fc.sample(picks.map(toGraph), { seed: 3, numRuns: 3000 });
  const { json: expected } = await run(tool("python3"), ["-c", PYTHON], { input: JSON.stringify(graphs) });
  expect(expected.filter((order) => order === null).length).toBeGreaterThan(300);
  expect(expected.filter((order) => order?.length >= 5).length).toBeGreaterThan(300);
  expect(await Promise.all(graphs.map(orderOf))).toEqual(expected);
});
