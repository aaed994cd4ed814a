import { entriesOf, isNull, nodeAt } from "../../data/node.js";
import { matcher, pathMatcher } from "../../glob.js";
import type { LayerDirectory } from "../../layer-directory.js";
import { memoize, once, remember } from "../../memo.js";
import { layerFiles } from "../graph/files.js";
import { refuseForeignTemplate } from "../graph/foreign-template.js";
import { type GraphLayer, hasManifest } from "../graph/graph.js";
import type { Manifest } from "../graph/manifest.js";
import { compileCondition } from "../render/render.js";
import { type Condition, type GlobStrategy, isPlainFile, type LayerStep, type MergeGlob, SourceFile } from "./steps.js";
import type { Operation } from "./strategies.js";

/** A layer's files, each with the manifest's rules for it. */
interface Rules {
  /** Most specific first. */
  globs: MergeGlob[];
  sources: SourceFile[];
}

const cacheFor = memoize((_dir: LayerDirectory, _manifest: Manifest) => new Map<string, Rules>());

export function rulesOf(layer: GraphLayer): Rules {
  return remember(cacheFor(layer.dir, layer.manifest), `${layer.mount ?? ""}\0${layer.nested?.join("\0")}`, () => {
    refuseForeignTemplate(layer);
    const conditions = conditionsOf(layer);
    const globs = layer.role === "mount" ? [] : mergeGlobs(layer);
    // A vendored tree that has no manifest knows nothing of suffixes.
    const isForeign = layer.role === "mount" && !hasManifest(layer);
    const isVerbatim = isForeign ? () => true : pathMatcher(layer.manifest.verbatim);
    const sources = Array.from(
      layerFiles(layer),
      ([path, entry]) => new SourceFile(layer, globs, conditions, path, entry, isVerbatim(path)),
    );
    return { globs, sources };
  });
}

function conditionsOf({ node, manifest, dir }: GraphLayer): Condition[] {
  return [...entriesOf(manifest.when && nodeAt(node, "when"))].flatMap(([glob, value]): Condition[] => {
    if (value.kind !== "scalar" || isNull(value)) return [];
    const compiled = once(() => compileCondition(value.text, value.at, dir));
    return [{ matches: pathMatcher([glob]), holds: (scope) => compiled()(scope) }];
  });
}

function mergeGlobs({ node, manifest }: GraphLayer): MergeGlob[] {
  const literals = (glob: string) => (/[*?[{]/.test(glob) ? glob.replace(/[*?]|\[.*?\]|\{.*?\}/g, "").length : 1e6);
  return [...entriesOf(manifest.merge && nodeAt(node, "merge"))]
    .flatMap(([glob, value]) =>
      value.kind === "scalar" && !isNull(value)
        ? { glob, matches: matcher([glob]), strategy: value.text as GlobStrategy }
        : [],
    )
    .reverse()
    .sort((a, b) => literals(b.glob) - literals(a.glob));
}

/** Where a step's own layer sets no merge rule for a file, the rule of the layer that created the file applies. */
export function withRulesOf(creator: GraphLayer, step: LayerStep): LayerStep {
  const { merge, arrays, arrayKeys } = creator.manifest;
  return (merge || arrays || arrayKeys) && isPlainFile(step) ? inheritRules(step, creator) : step;
}

const inheritRules = memoize((step: LayerStep, creator: GraphLayer): LayerStep => {
  const { operation, chosenBy, path } = step;
  const { arrays, arrayKeys } = creator.manifest;
  const glob = chosenBy === "default" ? rulesOf(creator).globs.find(({ matches }) => matches(path)) : undefined;
  // `patch` and `delete` describe the creator's own file, so a higher layer does not inherit them.
  const isRule = glob && glob.strategy !== "patch" && glob.strategy !== "delete";
  const own = operation as Pick<Manifest, "arrays" | "arrayKeys">;
  const lists = { arrays: own.arrays ?? arrays, arrayKeys: own.arrayKeys ?? arrayKeys };
  const strategy = isRule ? glob.strategy : operation.strategy;
  return {
    ...step,
    operation: { ...operation, ...lists, strategy } as Operation,
    chosenBy: isRule ? "glob" : chosenBy,
  };
});
