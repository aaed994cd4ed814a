import { toPlain } from "../../data/node.js";
import { gather } from "../../need.js";
import { textOf } from "../../tree.js";
import { isText } from "../compose/strategies.js";
import { layerFiles } from "../graph/files.js";
import type { Graph } from "../graph/graph.js";

/**
 * Which of `names` occur inside Liquid somewhere in the layers. A template may use a variable that it never declares,
 * so only a name that is neither declared nor used is surely a typo. This reads every file, partials included.
 */
export function namesInUse(graph: Graph, names: readonly string[]): Set<string> {
  if (names.length === 0) return new Set();
  const texts = gather(graph.layers, (layer) => {
    const files = layerFiles({ ...layer, manifest: {} });
    const contents = gather(files.values(), (entry) => (isText(entry) ? textOf(entry) : ""));
    return [JSON.stringify(toPlain(layer.node)), ...files.keys(), ...contents];
  });
  const tags = texts.flat().flatMap((text) =>
    text
      .split(/(?<!\$)\{[{%]/)
      .slice(1)
      .map((rest) => rest.split(/[}%]\}/, 1)[0] as string),
  );
  const words = new Set(
    tags.flatMap((tag) => tag.match(/[\p{L}\p{N}_-]+/gu) ?? []).flatMap((word) => [word, word.replace(/^-|-$/g, "")]),
  );
  return new Set(names.filter((name) => words.has(name)));
}
