import picomatch from "picomatch/posix.js";
import { remember } from "../../memo.js";

/** How a file's patterns are read. In each, the last rule that matches a path decides. */
export type RuleKind = "ignore" | "dockerignore" | "attributes" | "owners" | "editorconfig";

/** A pattern, and what it sets for the paths that it matches. */
export interface Rule {
  /** The same in each version of the file. */
  id: string;
  pattern: string;
  values: ReadonlyMap<string, string>;
  text: string;
}

/** The one property of an ignore file. */
export const IGNORED = "ignored";

const trimSlashes = (pattern: string) => pattern.replace(/^\/|\/$/g, "");

export const isAnchored = (pattern: string, kind: RuleKind) => kind === "dockerignore" || /\/./.test(pattern);

/** Paths that a pattern matches, with `filler` for each star. */
export function samplesOf(pattern: string, filler = "x"): string[] {
  const [, start, options, end] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(pattern) ?? [];
  if (options)
    return options.split(",").flatMap((option) => samplesOf(start + option + end?.replace(/,[^{}]*\}/g, "}"), filler));
  const sample = trimSlashes(pattern).replace(
    /\\(.)|\*\*\/|(\*+|\?)|\[[!^][^\]]+\]|\[([^\]])[^\]]*\]|[{}]/g,
    (whole, escaped, wild, first) =>
      escaped ?? first ?? (wild?.startsWith("*") ? filler : wild || whole.startsWith("[") ? "_" : ""),
  );
  return [sample];
}

/** Evaluates the rules of one kind of file against paths. */
export class RuleMatcher {
  readonly #globs = new Map<string, (path: string) => boolean>();

  constructor(readonly kind: RuleKind) {}

  #matches(pattern: string, path: string, isDirectory: boolean): boolean {
    if (pattern.endsWith("/") && !isDirectory && this.kind !== "dockerignore") return false;
    const matches = remember(this.#globs, pattern, () => {
      // To git, `a/**` is what is inside `a`, and not `a` itself.
      const glob = trimSlashes(pattern).replace(/\/\*\*$/, "/**/*");
      if (!/[*?[{\\]/.test(glob)) return (each: string) => each === glob;
      const options = {
        dot: true,
        nonegate: true,
        noextglob: true,
        posix: true,
        nobrace: this.kind !== "editorconfig",
      };
      return picomatch(glob.replace(/(?<!\\)[()|]/g, "\\$&"), options);
    });
    return matches(isAnchored(pattern, this.kind) ? path : path.slice(path.lastIndexOf("/") + 1));
  }

  /** The lengths, in steps, at which the pattern matches the path or a directory above it. */
  depthsOf(pattern: string, path: string): number[] {
    const steps = path.split("/");
    const isFlat =
      this.kind === "attributes" || this.kind === "editorconfig" || (this.kind === "owners" && pattern.endsWith("/*"));
    const depths = isFlat ? [steps.length] : steps.map((_, index) => index + 1);
    return depths.filter((depth) => this.#matches(pattern, steps.slice(0, depth).join("/"), depth < steps.length));
  }

  /** Whether `wide` applies to all that `narrow` does. */
  covers(wide: string, narrow: string): boolean {
    const paths = ["x", "_y_"].flatMap((filler) => samplesOf(narrow, filler));
    const located = isAnchored(narrow, this.kind) ? paths : paths.flatMap((path) => [path, `_z_/${path}`]);
    const inside = located
      .flatMap((path) => [path, `${path}/_z_`])
      .filter((path) => this.depthsOf(narrow, path).length);
    return inside.every((path) => this.depthsOf(wide, path).length > 0);
  }

  /** For a path, the rule that decides each property. Rules are indexed, so that a long file is no slower to ask. */
  decider(rules: readonly Rule[]): (path: string) => Map<string, Rule> {
    const index = new Map<string, number[]>();
    const sizeOf = (clue: string) => index.get(clue)?.length ?? 0;
    for (const [at, { pattern }] of rules.entries()) {
      const steps = pattern.includes("{") ? [] : pattern.split("/");
      const clues = steps.flatMap((step) => /^(?:\*(?=\.))?([^*?[\\]+)$/.exec(step)?.[1] ?? []);
      remember(index, clues.sort((a, b) => sizeOf(a) - sizeOf(b))[0] ?? "", () => []).push(at);
    }
    return (path) => {
      const endings = (step: string) => [...step.matchAll(/\./g)].map((dot) => step.slice(dot.index));
      const clues = new Set(["", ...path.split("/").flatMap((step) => [step, ...endings(step)])]);
      const near = [...clues].flatMap((clue) => index.get(clue) ?? []).sort((a, b) => a - b);
      const byDepth: Rule[] = [];
      const deciding = new Map<string, Rule>();
      for (const rule of near.map((at) => rules[at] as Rule)) {
        const depths = this.depthsOf(rule.pattern, path);
        for (const depth of depths) byDepth[depth] = rule;
        if (depths.length > 0) for (const property of rule.values.keys()) deciding.set(property, rule);
      }
      if (this.kind !== "ignore") return deciding;
      // Git does not look into an ignored directory, so no rule can bring back what is in it.
      const rule = byDepth.find((each) => each?.values.get(IGNORED)) ?? byDepth[path.split("/").length];
      return new Map(rule ? [[IGNORED, rule]] : []);
    };
  }
}
