import { coversPointer } from "../../key-pointer.js";
import type { Composition } from "../../layers/compose/compose.js";
import { type Selector, selector } from "../../layers/graph/selector.js";
import { isMandatory, ownershipOf } from "../../update/files/ownership.js";
import type { Satellite } from "./catalog.js";

/** What the catalog leaves to a repo. An entry's `!glob` takes back what its stack excludes. */
export function catalogExclusions({ stack, settings }: Satellite): Selector {
  return selector([...(stack.settings.exclude ?? []), ...(settings.exclude ?? [])]);
}

/**
 * Adds what a repo excludes itself. That yields to `enforce`, as the catalog's list does not.
 *
 * With `enforce: [package.json#/engines]`, a repo that excludes `package.json` owns the file as it owns a `once` file,
 * and still gets that key. The composition that is returned says so.
 */
export function withOwnExclusions(composition: Composition, listed: Selector, rules: readonly string[] = []) {
  if (rules.length === 0) return { composition, excluded: listed };
  const own = selector(rules);
  const ownership = (path: string) => (composition.files.has(path) ? ownershipOf(composition, path) : undefined);
  const excluded: Selector = {
    file(path) {
      const enforcing = own.file(path) && ownership(path);
      return listed.file(path) || (own.file(path) && !(enforcing && isMandatory(enforcing)));
    },
    keys(path) {
      const { enforced = false, keys = [] } = ownership(path) ?? {};
      const fromPolicy = listed.keys(path);
      if (enforced || own.keys(path).length === 0) return fromPolicy;
      const binding = keys.filter((key) => !fromPolicy.some((each) => coversPointer(each, key)));
      return [...fromPolicy, ...own.keys(path), ...binding.map((key) => `!${key}`)];
    },
  };
  const isOnce = (path: string) =>
    composition.isOnce(path) || (own.file(path) && Boolean(ownership(path)?.keys.length));
  return { composition: { ...composition, isOnce }, excluded };
}
