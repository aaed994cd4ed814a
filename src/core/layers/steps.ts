import { isUtf8 } from "node:buffer";
import { entriesOf, isNull, nodeAt } from "../data/node.js";
import { utf8Text } from "../data/utf8.js";
import { attempt, type Position, ReconcileError } from "../errors.js";
import { matcher } from "../glob.js";
import { once, remember } from "../memo.js";
import { onDemand } from "../need.js";
import { checkInside } from "../paths.js";
import { fileIn, type Place } from "../place.js";
import { type Entry, entryOf, MODE, textOf } from "../tree.js";
import { filesOf, pathMatcher } from "./files.js";
import type { GraphLayer } from "./graph.js";
import type { Manifest } from "./manifest.js";
import { memoiseByReads, type Outcome, resultOf, type Scope } from "./reads.js";
import { compileTemplate, hasLiquid, liquid } from "./render.js";
import type { ChosenBy } from "./report.js";
import { defaultStrategy, isText, type Operation, sourceOf } from "./strategies.js";

const sidecars = onDemand(() => import("./sidecar.js"));

/** What one file of a layer does for one set of values. */
export interface Step {
  /** In the output. */
  path: string;
  /** The variables that went into the path. */
  pathReads: readonly string[];
  operation: Operation;
  chosenBy: ChosenBy;
  rendered: boolean;
}

export function isPlainFile({ chosenBy }: Step): boolean {
  return chosenBy === "default" || chosenBy === "glob";
}

/** A layer's file, parsed once however many repos it is rendered for. */
export interface SourceFile {
  /** In the layer. */
  path: string;
  /** For messages. */
  file: string;
  /** Its name or suffix calls for Liquid. */
  isTemplate: boolean;
  /** Each use of a variable in its name and content, whatever the values. */
  uses(): Array<{ name: string; at: Position }>;
  /** No step if its name renders empty or its `when` is false. */
  stepFor(scope: Scope): Outcome<Step | undefined>;
}

type GlobStrategy = NonNullable<Manifest["merge"]>[string];

/** What a layer's manifest says of its files. */
export interface Rules {
  /** Most specific first. */
  globs: Array<{ glob: string; matches(path: string): boolean; strategy: GlobStrategy }>;
  sources: SourceFile[];
}

export const suffixOf = ({ manifest }: GraphLayer) => manifest.templateSuffix ?? ".tmpl";
export const OPERATION_SUFFIX = /\.(patch|append|prepend|delete|treelay)$/;
const cache = new WeakMap<Place, WeakMap<Manifest, Map<string, Rules>>>();

export function rulesOf(layer: GraphLayer): Rules {
  const known = remember(
    remember(cache, layer.place, () => new WeakMap()),
    layer.manifest,
    () => new Map(),
  );
  return remember(known, `${layer.mount ?? ""}\0${layer.nested?.join("\0")}`, () => {
    const globs = layer.role === "mount" ? [] : mergeGlobs(layer);
    // A vendored tree that has no manifest knows nothing of suffixes.
    const isForeign = layer.role === "mount" && layer.node.at.file === undefined;
    const isVerbatim = isForeign ? () => true : pathMatcher(layer.manifest.verbatim);
    const files = [...filesOf(layer)];
    return { globs, sources: files.map(([path, entry]) => sourceFile(layer, globs, path, entry, isVerbatim(path))) };
  });
}

function mergeGlobs({ node, manifest }: GraphLayer): Rules["globs"] {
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

const inheriting = new WeakMap<Step, WeakMap<GraphLayer, Step>>();

/** The layer that created a file has said how it merges, wherever the step's own layer is silent on that. */
export function withRulesOf(creator: GraphLayer, step: Step): Step {
  const { operation, chosenBy, path } = step;
  const { merge, arrays, arrayKeys } = creator.manifest;
  if (!(merge || arrays || arrayKeys) || !isPlainFile(step)) return step;
  return remember(
    remember(inheriting, step, () => new WeakMap()),
    creator,
    () => {
      const glob = chosenBy === "default" ? rulesOf(creator).globs.find(({ matches }) => matches(path)) : undefined;
      // A diff or a tombstone is what one file is, which no other layer can know.
      const isRule = glob && glob.strategy !== "patch" && glob.strategy !== "delete";
      const own = operation as Pick<Manifest, "arrays" | "arrayKeys">;
      const lists = { arrays: own.arrays ?? arrays, arrayKeys: own.arrayKeys ?? arrayKeys };
      const strategy = isRule ? glob.strategy : operation.strategy;
      return {
        ...step,
        operation: { ...operation, ...lists, strategy } as Operation,
        chosenBy: isRule ? "glob" : chosenBy,
      };
    },
  );
}

function sourceFile(
  layer: GraphLayer,
  globs: Rules["globs"],
  path: string,
  entry: Entry,
  isVerbatim: boolean,
): SourceFile {
  const { place, manifest, mount } = layer;
  const { arrays, arrayKeys } = manifest;
  const templateSuffix = suffixOf(layer);
  const file = fileIn(place, path);
  const at = { file };
  const takesSuffixes = !isVerbatim && entry.mode !== MODE.symlink;
  const isAllText = takesSuffixes && manifest.render === "all-text";
  const hasLiquidName = !isVerbatim && hasLiquid(path);
  const mayRender =
    isAllText || (takesSuffixes && (hasLiquidName ? path.includes(templateSuffix) : path.endsWith(templateSuffix)));

  const nameFor = hasLiquidName ? memoiseByReads(compileName(path, file)) : () => ({ result: path, reads: [] });
  const template = once(() => {
    if (!hasLiquid(entry.bytes.toString("latin1"))) return () => entry;
    const render = compileTemplate(sourceOf({ entry, file }).text, at, { place, path });
    return (scope: Scope) => entryOf(render(scope), entry.mode);
  });
  const readSidecar = (content: Entry, renders: boolean) =>
    sidecars().readSidecar(utf8Text(content, { file }, "layer"), file, place, renders);
  const plainSidecar = once(() => readSidecar(entry, isAllText));

  const makeStep = (scope: Scope): Step | undefined => {
    const name = nameFor(scope);
    let target = resultOf(name);
    if (target === undefined) return undefined;
    /** A suffix counts only if the author wrote it, not if a value ends in it, and not as a whole name. */
    const strip = (suffix: string | undefined) => {
      if (!takesSuffixes || !suffix || !target?.endsWith(suffix) || !path.includes(suffix)) return false;
      if (!hasLiquidName && `/${target}`.endsWith(`/${suffix}`)) return false;
      target = target.slice(0, -suffix.length);
      return true;
    };
    const isTemplate = strip(templateSuffix);
    // Nothing lies below a mount, so a `.patch` in one can only be content.
    const match = mount === undefined ? OPERATION_SUFFIX.exec(target) : null;
    const suffix = strip(match?.[0]) ? (match?.[1] as GlobStrategy | "treelay") : undefined;
    if (/(^|\/)\s*$/.test(target)) return undefined;
    checkInside(target, at);
    const output = mount === undefined ? target : `${mount}/${target}`;
    const stepOf = (operation: Operation, chosenBy: ChosenBy, rendered: boolean): Step => ({
      path: output,
      pathReads: name.reads,
      operation,
      chosenBy,
      rendered,
    });
    if (isTemplate && !isText(entry)) {
      const hint = `Save it as UTF-8, or take ${templateSuffix} off its name.`;
      throw new ReconcileError("layer", { file, message: "A binary file cannot be a template.", hint });
    }

    if (suffix === "treelay") {
      const { operationFor, isRendered } = isTemplate ? readSidecar(template()(scope), false) : plainSidecar();
      const operation = operationFor(scope);
      return operation && stepOf(operation, "sidecar", isTemplate || isRendered);
    }
    const byGlob = globs.find(({ matches }) => matches(output))?.strategy;
    const strategy = suffix ?? byGlob ?? defaultStrategy(target);
    const rendered = isTemplate || (isAllText && isText(entry) && isUtf8(entry.bytes));
    const content = rendered ? template()(scope) : entry;
    const operation = { strategy, content, at, arrays, arrayKeys } as Operation;
    return stepOf(operation, suffix ? "suffix" : byGlob ? "glob" : "default", rendered);
  };

  const isConstant = !hasLiquidName && !mayRender && !path.endsWith(".treelay");
  return {
    path,
    file,
    isTemplate: hasLiquidName || (mayRender && !isAllText),
    uses: once(() => {
      const hasContent = mayRender && isText(entry) && !(isAllText && path.endsWith(".treelay"));
      const texts = [hasLiquidName ? path : "", hasContent ? textOf(entry) : ""].filter(hasLiquid);
      return texts.flatMap((text) => new (liquid().LiquidTemplate)(text, at, { place, path }).variables());
    }),
    stepFor: isConstant ? once(() => ({ result: attempt(() => makeStep({})), reads: [] })) : memoiseByReads(makeStep),
  };
}

/** Renders a path. A segment that renders empty drops the file, but an empty segment inside a value is a fault. */
function compileName(path: string, file: string): (scope: Scope) => string | undefined {
  const render = compileTemplate(path.replaceAll("/", "\0"), { file });
  return (scope) => {
    const segments = render(scope).split("\0");
    if (segments.some((segment) => segment.trim() === "")) return undefined;
    return segments.filter((segment, index) => segment !== "." || index === segments.length - 1).join("/");
  };
}
