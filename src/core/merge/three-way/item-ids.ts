import { byResource, hasName } from "../document/identity.js";
import { pairByIdentity, pairWithBase } from "../document/match-list-items.js";
import { type Collection, childItems, type Item, isTagCall } from "../document/model.js";
import { fieldOf, fingerprint } from "../document/value.js";
import { isClean, mapSides, mergeLines, type Sides } from "../text/lines.js";
import { keyIds } from "./key-ids.js";

/** Cached by the base's items, because a file with a conflict is merged once for each side. */
const paired = new WeakMap<readonly Item[], Omit<Sides<readonly Item[]>, "base"> & { ids: Sides<string[]> }>();

/** An id for each item of each side. The versions of one item get the same id. */
export function itemIds(sides: Sides<readonly Item[]>, { kind, style }: Collection): Sides<string[]> {
  if (kind === "map") return keyIds(sides);
  const isOneDocument = style === "stream" && Object.values(sides).every((items) => items.length <= 1);
  if (isOneDocument) return mapSides(sides, (items) => items.map(() => "document"));

  if (areNumberTuples(sides) && !slides(sides.base, sides.repo) && !slides(sides.base, sides.template))
    return mapSides(sides, (items) => items.map((_, index) => `place ${index}`));

  const last = paired.get(sides.base);
  if (last?.repo === sides.repo && last.template === sides.template) return last.ids;
  const ids = listIds(sides);
  paired.set(sides.base, { repo: sides.repo, template: sides.template, ids });
  return ids;
}

function listIds(sides: Sides<readonly Item[]>): Sides<string[]> {
  const ids = new Map<Item, string>();
  const idOf = (item: Item) => ids.get(item) ?? (ids.set(item, `item ${ids.size}`).get(item) as string);
  const added = (["repo", "template"] as const).map((side) => {
    for (const [item, origin] of pairWithBase(sides.base, sides[side])) ids.set(item, idOf(origin));
    return sides[side].filter((item) => !ids.has(item));
  });
  const areInPlace = Object.values(sides).every(({ length }) => length === sides.base.length);
  const positions = areInPlace
    ? new Map([sides.repo, sides.template].flatMap((items) => items.map((item, index) => [item, index])))
    : undefined;
  for (const [item, twin] of pairByIdentity(added[0] ?? [], added[1] ?? [])) {
    // Two items that were each edited in place stay two, even if they are now alike.
    const areTwo =
      item.value.kind !== "scalar" && !hasName(item.value) && positions?.get(item) !== positions?.get(twin);
    if (!areTwo) ids.set(item, idOf(twin));
  }
  return mapSides(sides, (items) => items.map(idOf));
}

const isNumber = ({ value }: Item) => value.kind === "scalar" && value.string === undefined;

const areNumberTuples = (sides: Sides<readonly Item[]>) =>
  Object.values(sides).every((items) => items.length === sides.base.length && items.every(isNumber));

/** Whether a number left its place for another, as when the versions `[18, 20, 22]` become `[20, 22, 24]`. */
function slides(base: readonly Item[], later: readonly Item[]): boolean {
  const replaced = (items: readonly Item[], others: readonly Item[]) =>
    items.map(({ value }) => value.text).filter((text, index) => text !== others[index]?.value.text);
  const gone = new Set(replaced(base, later));
  return replaced(later, base).some((text) => gone.has(text));
}

/** The lists that a schema makes sets of named things, by their key, each with the field that names an item. */
const SETS = new Map([
  ["updates", "package-ecosystem"],
  ["ignore", "dependency-name"],
  ["allow", "dependency-name"],
  ["repos", "repo"],
  ["hooks", "id"],
  ["containers", "name"],
  ["initContainers", "name"],
  ["env", "name"],
  ["volumes", "name"],
  ["volumeMounts", "mountPath"],
  ["imagePullSecrets", "name"],
]);

/** Whether two lists that were written apart may be joined: Dependabot updates, pre-commit repos, Kubernetes objects. */
export function areSets(repo: Item, template: Item): boolean {
  const field = SETS.get(repo.key ?? "");
  const items = [...childItems(repo), ...childItems(template)];
  return items.every(({ value }) => (field && fieldOf(value, field)) || byResource(value));
}

const COMMAND_KEY = /^(test|run|exec|shell|entry)$|(args|argv|arguments|command|cmd|entrypoint|flags|opts)$/i;

/** Options such as `--fix` and `--line-length=100`, each given once, need no neighbour. */
function areWholeOptions(items: readonly Item[]): boolean {
  const names = items.map(
    ({ value }) => value.kind === "scalar" && /^--\w[\w.-]*(?==|$)/.exec(value.string ?? "")?.[0],
  );
  return names.every(Boolean) && new Set(names).size === names.length;
}

/** A command line, or a tuple such as a lint rule's `["error", …]`: what an item means depends on its neighbours. */
function isPositional(key: string | undefined, sides: Sides<readonly Item[]>): boolean {
  const versions = [sides.base, sides.repo, sides.template];
  if (versions.every(areWholeOptions)) return false;
  if (areNumberTuples(sides)) return true;
  return versions.some((items) => {
    const words = items.flatMap(({ value }) => (value.kind === "scalar" ? [value.string ?? value.text] : []));
    if (words.length === 0) return false;
    if (words.some((word) => /^--?[a-z]/i.test(word)) || new Set(words).size < words.length) return true;
    const isRule = items[0]?.value.kind === "scalar" && /^(off|warn|error)$/.test(words[0] ?? "");
    // Under `test`, Python projects list their test dependencies, and Compose has a health check.
    return isRule || (COMMAND_KEY.test(key ?? "") && (key !== "test" || /^(CMD|NONE)/.test(words[0] ?? "")));
  });
}

/** Whether both sides changed a positional list so close together that no order can be trusted. */
export function hasPositionalConflict(
  { key, value }: Item,
  sides: Sides<readonly Item[]>,
  ids: Sides<string[]>,
): boolean {
  if (!isTagCall(value) && !isPositional(key, sides)) return false;
  const values = mapSides(sides, (items) => items.map(({ value }) => fingerprint(value)).join());
  if (new Set(Object.values(values)).size < 3) return false;
  const regions = mergeLines(mapSides(ids, (list) => list.map((id) => `${id}\n`).join("")));
  const merged = regions.join("").split("\n");
  return !isClean(regions) || new Set(merged).size < merged.length;
}
