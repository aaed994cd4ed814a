import { isUtf8 } from "node:buffer";
import { utf8Text } from "../../data/utf8.js";
import { attempt, ReconcileError } from "../../errors.js";
import { fileIn } from "../../layer-directory.js";
import { checkInside } from "../../paths.js";
import { type Entry, entryOf, latin1Of, MODE, textOf } from "../../tree.js";
import type { GraphLayer } from "../graph/graph.js";
import type { Manifest } from "../graph/manifest.js";
import { LiquidTemplate, type Use } from "../render/liquid.js";
import { memoiseByReads, resultOf, type Scope, type Tracked } from "../render/memoise-by-reads.js";
import { compileTemplate, hasLiquid } from "../render/render.js";
import type { ChosenBy } from "../report.js";
import { readSidecar } from "./sidecar.js";
import { defaultStrategy, isText, type Operation, sourceText } from "./strategies.js";

/** What one file of a layer does for one set of values. */
export interface LayerStep {
  /** In the output. */
  path: string;
  /** The variables that went into the path. */
  pathReads: readonly string[];
  operation: Operation;
  chosenBy: ChosenBy;
  rendered: boolean;
}

/** A file of a layer that a condition has turned off. */
export interface SwitchedOff {
  path: string;
  by: "manifest" | "sidecar";
}

/** One entry of the manifest's `when`. */
export interface Condition {
  matches(path: string): boolean;
  holds(scope: Scope): boolean;
}

type Outcome = LayerStep | SwitchedOff | undefined;

export function isPlainFile({ chosenBy }: LayerStep): boolean {
  return chosenBy === "default" || chosenBy === "glob";
}

export type GlobStrategy = NonNullable<Manifest["merge"]>[string];

export interface MergeGlob {
  glob: string;
  matches(path: string): boolean;
  strategy: GlobStrategy;
}

export const suffixOf = ({ manifest }: GraphLayer) => manifest.templateSuffix ?? ".tmpl";
export const OPERATION_SUFFIX = /\.(patch|append|prepend|delete|treelay)$/;
const NO_READS: readonly string[] = [];

/** A layer's file, parsed once however many repos it is rendered for. */
export class SourceFile {
  /** Its name in messages. */
  readonly at: { file: string };
  readonly #takesSuffixes: boolean;
  readonly #isAllText: boolean;
  readonly #mayRender: boolean;
  /** Absent for a name without Liquid. */
  readonly #nameFor: ((scope: Scope) => Tracked<string | undefined>) | undefined;
  /** The fixed outcome of a file that no variable can affect, or else a cache of outcomes by values. */
  #known: Tracked<Outcome> | ((scope: Scope) => Tracked<Outcome>) | undefined;
  #render: ((scope: Scope) => string) | undefined;
  #sidecar: ReturnType<typeof readSidecar> | undefined;

  constructor(
    private readonly layer: GraphLayer,
    private readonly globs: readonly MergeGlob[],
    private readonly conditions: readonly Condition[],
    /** In the layer. */
    readonly path: string,
    private readonly entry: Entry,
    isVerbatim: boolean,
  ) {
    this.at = { file: fileIn(layer.dir, path) };
    this.#takesSuffixes = !isVerbatim && entry.mode !== MODE.symlink;
    this.#isAllText = this.#takesSuffixes && layer.manifest.render === "all-text";
    this.#nameFor = !isVerbatim && hasLiquid(path) ? memoiseByReads(compileName(path, this.at.file)) : undefined;
    const hasSuffix = this.#nameFor ? path.includes(suffixOf(layer)) : path.endsWith(suffixOf(layer));
    this.#mayRender = this.#isAllText || (this.#takesSuffixes && hasSuffix);
  }

  /** Whether it has Liquid in its name, or the template suffix. */
  get isTemplate(): boolean {
    return this.#nameFor !== undefined || (this.#mayRender && !this.#isAllText);
  }

  /** Each use of a variable in its name and content, whatever the values. */
  uses(): Use[] {
    const { layer, path, entry, at } = this;
    const hasContent = this.#mayRender && isText(entry) && !(this.#isAllText && path.endsWith(".treelay"));
    const texts = [this.#nameFor ? path : "", hasContent ? textOf(entry) : ""].filter(hasLiquid);
    return texts.flatMap((text) => new LiquidTemplate(text, at, { dir: layer.dir, path }).variables());
  }

  /** Its path in the output, unless that depends on values. */
  get fixedPath(): string | undefined {
    return this.#nameFor ? undefined : this.#outputFor(this.path).path;
  }

  /** The result is `undefined` if the file's name renders empty. */
  stepFor(scope: Scope): Tracked<Outcome> {
    this.#known ??=
      (this.conditions.length > 0 && this.#conditionsAt(this.fixedPath).length > 0) ||
      this.#nameFor ||
      this.#mayRender ||
      this.path.endsWith(".treelay")
        ? memoiseByReads((watched) => this.#makeStep(watched))
        : { result: attempt(() => this.#makeStep({})), reads: NO_READS };
    return typeof this.#known === "function" ? this.#known(scope) : this.#known;
  }

  /** A `when` glob matches either the output path or the name in the layer, suffixes included. */
  #conditionsAt(path = this.path): Condition[] {
    const own = path.slice(this.layer.mount === undefined ? 0 : this.layer.mount.length + 1);
    return this.conditions.filter(({ matches }) => matches(own) || matches(this.path));
  }

  #outputFor(named: string) {
    const { mount } = this.layer;
    const untemplated = this.#without(named, suffixOf(this.layer));
    const isTemplate = untemplated !== named;
    // Nothing lies below a mount, so a `.patch` in one can only be content.
    const match = mount === undefined ? OPERATION_SUFFIX.exec(untemplated) : null;
    const target = this.#without(untemplated, match?.[0]);
    const suffix = target === untemplated ? undefined : (match?.[1] as GlobStrategy | "treelay");
    return { isTemplate, target, suffix, path: mount === undefined ? target : `${mount}/${target}` };
  }

  #makeStep(scope: Scope): Outcome {
    const { entry, at } = this;
    const { manifest } = this.layer;
    const name = this.#nameFor?.(scope);
    const named = name ? resultOf(name) : this.path;
    if (named === undefined) return undefined;
    const { isTemplate, target, suffix, path } = this.#outputFor(named);
    if (target.slice(target.lastIndexOf("/") + 1).trim() === "") return undefined;
    checkInside(target, at);
    if (!this.#conditionsAt(path).every(({ holds }) => holds(scope))) return { path, by: "manifest" };
    const pathReads = name?.reads ?? NO_READS;
    if (isTemplate && !isText(entry)) {
      const hint = `Save it as UTF-8, or take ${suffixOf(this.layer)} off its name.`;
      throw new ReconcileError("layer", { ...at, message: "A binary file cannot be a template.", hint });
    }

    if (suffix === "treelay") {
      const sidecar = isTemplate ? this.#readSidecar(this.#rendered(scope), false) : this.#plainSidecar();
      const operation = sidecar.operationFor(scope);
      if (!operation) return { path, by: "sidecar" };
      return { path, pathReads, operation, chosenBy: "sidecar", rendered: isTemplate || sidecar.isRendered };
    }
    const byGlob = this.globs.find(({ matches }) => matches(path))?.strategy;
    const strategy = suffix ?? byGlob ?? defaultStrategy(target);
    const rendered = isTemplate || (this.#isAllText && isText(entry) && isUtf8(entry.bytes));
    const content = rendered ? this.#rendered(scope) : entry;
    const operation = { strategy, content, at, arrays: manifest.arrays, arrayKeys: manifest.arrayKeys } as Operation;
    return { path, pathReads, operation, chosenBy: suffix ? "suffix" : byGlob ? "glob" : "default", rendered };
  }

  /** Strips a suffix, unless it came from a variable's value or is the whole name. */
  #without(name: string, suffix: string | undefined): string {
    if (!this.#takesSuffixes || !suffix || !name.endsWith(suffix) || !this.path.includes(suffix)) return name;
    return !this.#nameFor && `/${name}`.endsWith(`/${suffix}`) ? name : name.slice(0, -suffix.length);
  }

  #rendered(scope: Scope): Entry {
    const { layer, path, entry, at } = this;
    if (!this.#render && !hasLiquid(latin1Of(entry))) return entry;
    this.#render ??= compileTemplate(sourceText({ entry, file: at.file }).text, at, { dir: layer.dir, path });
    return entryOf(this.#render(scope), entry.mode);
  }

  #plainSidecar() {
    this.#sidecar ??= this.#readSidecar(this.entry, this.#isAllText);
    return this.#sidecar;
  }

  #readSidecar(content: Entry, renders: boolean) {
    return readSidecar(utf8Text(content, this.at, "layer"), this.at.file, this.layer.dir, renders);
  }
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
