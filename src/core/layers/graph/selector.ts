import { pathMatcher } from "./files.js";

/** What a list of globs and `glob#/key` pointers names. */
export interface Selector {
  /** Whether it names the whole file. */
  file(path: string): boolean;
  /** The JSON pointers that it names in the file. A step may be `*`. */
  keys(path: string): string[];
}

/** `!glob` takes files out of the rules for whole files, and `!glob#/key` out of the rules for that key. */
export function selector(rules: readonly string[] = []): Selector {
  const globsByKey = new Map<string, string[]>([["", []]]);
  for (const rule of rules) {
    const split = rule.includes("#/") ? rule.indexOf("#/") : rule.length;
    const key = rule.slice(split + 1);
    globsByKey.set(key, [...(globsByKey.get(key) ?? []), rule.slice(0, split)]);
  }
  const files = globsByKey.get("") ?? [];
  const keys = [...globsByKey].slice(1).map(([key, globs]) => ({ key, matches: pathMatcher(globs) }));
  return {
    file: pathMatcher(files),
    keys: (path) => keys.filter(({ matches }) => matches(path)).map(({ key }) => key),
  };
}
