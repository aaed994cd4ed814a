import { groupBy } from "../../collections.js";
import { pathMatcher } from "../../glob.js";

/** The files and keys that a list of globs and `glob#/key` pointers selects. */
export interface Selector {
  /** Whether the whole file is selected. */
  file(path: string): boolean;
  /** The JSON pointers that are selected in the file. A segment may be `*`. */
  keys(path: string): string[];
}

/** Splits `glob#/key`. */
export function splitRule(rule: string): [glob: string, pointer?: string] {
  const split = rule.indexOf("#/");
  return split < 0 ? [rule] : [rule.slice(0, split), rule.slice(split + 1)];
}

/** `!glob` takes files out of the rules for whole files, and `!glob#/key` out of the rules for that key. */
export function selector(rules: readonly string[] = []): Selector {
  const byKey = groupBy(rules.map(splitRule), ([, key]) => key);
  const matcherFor = (key?: string) => pathMatcher(byKey.get(key)?.map(([glob]) => glob));
  const keys = [...byKey.keys()].flatMap((key) => (key ? { key, matches: matcherFor(key) } : []));
  return {
    file: matcherFor(),
    keys: (path) => keys.filter(({ matches }) => matches(path)).map(({ key }) => key),
  };
}
