/**
 * Where order carries meaning, each side's new rules must keep the effect that they have on that side.
 *
 *   base      { import }
 *   repo      { import, require }
 *   template  { import, default }
 *   result    { import, require, default }     the first match counts, so `default` has to stay last
 */

import { childItems, type Item, type Node } from "../document/model.js";
import { fieldOf, fingerprint, sameValue } from "../document/value.js";
import { MAX_COMPARISONS } from "../text/diff.js";
import { BOTH_WAYS, mapSides, type Sides } from "../text/lines.js";

/** An item that only one side has, in the merged collection. */
export interface Addition {
  item: Item;
  side: "repo" | "template";
  /** How many other items, not counting additions, stand above it. */
  gap: number;
  /** Whether it ends the collection on its side. */
  isLast: boolean;
}

export interface Precedence {
  /** Of two items added in one place, the one of lower rank goes first. */
  rank?(item: Item): number;
  /** Whether one of two items, from different sides, may take the other's effect away. */
  clash?(earlier: Addition, later: Addition): boolean;
  /** Whether two items that do not clash may trade places. */
  mayMove?: boolean;
}

const textOf = ({ value }: Item) => (value.kind === "scalar" ? (value.string ?? "") : "");
const fieldsOf = (item: Item, keys: RegExp, matches: boolean) =>
  childItems(item).filter(({ key = "" }) => keys.test(key) === matches);
const spell = (fields: Item[]) =>
  fields
    .map(({ key, value }) => `${key}:${fingerprint(value)}`)
    .sort()
    .join();

const CONDITION_RANKS = new Map(Object.entries({ types: -2, import: 0, require: 0, default: 1 }));
const conditionRank = ({ key = "" }: Item) => CONDITION_RANKS.get(key) ?? -1;

/** The conditions of a package's `exports`, from the most specific to `default`. */
const exportConditions: Precedence = {
  rank: conditionRank,
  clash: (earlier, later) => conditionRank(earlier.item) > conditionRank(later.item),
};

const CI_CONDITION = /^(if|changes|exists)$/;
const conditionOf = (item: Item) => spell(fieldsOf(item, CI_CONDITION, true));

/** GitLab's `rules`: the first that matches decides. */
const ciRules: Precedence = {
  rank: (item) => Number(item.value.kind === "map" && conditionOf(item) === ""),
  clash(earlier, later) {
    const [first, second] = [conditionOf(earlier.item), conditionOf(later.item)];
    const [ours, theirs] = [earlier, later].map(({ item }) => spell(fieldsOf(item, CI_CONDITION, false)));
    if (ours === theirs) return false;
    if (first === "" || first === second) return true;
    // One variable cannot equal two texts.
    const [a, b] = [first, second].map((text) => /^if:"(\$\w+) == (?:\\"|')[^"'$]*["']"$/.exec(text)?.[1]);
    return second !== "" && earlier.gap === later.gap && (a === undefined || a !== b);
  },
};

/** Presets, of which the last wins. ESLint's `prettier` turns rules off, so it works only at the end. */
const presets: Precedence = {
  rank: (item) => Number(/^(plugin:)?prettier\b/.test(textOf(item))),
  clash: (earlier, later) => earlier.side === "repo" && earlier.isLast && presets.rank?.(later.item) === 0,
};

const MATCHER = /^(match|exclude)[A-Z]|^(files|excludedFiles|module)$/;

function patternsOf(node: Node | undefined): string[] {
  return node?.kind === "list" ? node.items.map(textOf) : node?.kind === "scalar" ? [node.string ?? ""] : [];
}

/** Whether no name can match both patterns. A glob is judged by its start, and a regular expression may match any. */
function areApart(first: string, second: string): boolean {
  if (/^[!/]/.test(first) || /^[!/]/.test(second)) return false;
  const [a = "", b = ""] = [first, second].map((pattern) => pattern.split(/[*?{[]/, 1)[0]);
  return !(a === first ? a === b : b.startsWith(a)) && !(b !== second && a.startsWith(b));
}

/** Renovate's `packageRules` and the `overrides` of linters: each rule that matches applies, so the last wins. */
const overrides: Precedence = {
  mayMove: true,
  clash({ item: earlier }, { item: later, side }) {
    const differs = ({ key = "", value }: Item) => !sameValue(fieldOf(earlier.value, key) ?? value, value);
    if (!fieldsOf(later, MATCHER, false).some((field) => field.key !== "description" && differs(field))) return false;
    const matchers = fieldsOf(later, MATCHER, true).map(({ key = "", value }) => ({
      own: patternsOf(value),
      other: patternsOf(fieldOf(earlier.value, key)),
    }));
    // The repo's rule may narrow the template's, but not cover it.
    if (side === "repo")
      return matchers.every(
        ({ own, other }) => own.includes("*") || (other.length > 0 && other.every((each) => own.includes(each))),
      );
    return !matchers.some(({ own, other }) => other.length > 0 && own.every((a) => other.every((b) => areApart(a, b))));
  },
};

const CATCH_ALL = /^\^?\/?(\*+|\(?\.\*\)?|:\w+\*)\$?$/;
const isCatchAll = (item: Item) =>
  fieldsOf(item, /^(source|src|from|path|route)$/, true).some((field) => CATCH_ALL.test(textOf(field)));

/** The routes of a web server: the first that matches decides. */
const routes: Precedence = {
  rank: (item) => Number(isCatchAll(item)),
  clash: (earlier) => isCatchAll(earlier.item),
};

const isNegated = (item: Item) => textOf(item).startsWith("!");

/** Globs with exceptions, as in a workflow's `paths`: the last that matches decides. */
const globs: Precedence = {
  clash(earlier, later) {
    const [first = "", second = ""] = [earlier, later].map(({ item }) => textOf(item).replace(/^!/, ""));
    const isUndone = earlier.side === "repo" && isNegated(earlier.item) && !isNegated(later.item);
    return isUndone && !areApart(`${first}*`, `${second}*`);
  },
};

const SEQUENCES = /^(steps|stages|(before_|after_)?script|commands|(pre_|post_)?tasks|roles|plugins)$/;

/** The ordering rules of a collection, or `undefined` if its order is not known to matter. */
export function precedenceAt(pointer: string, { key = "", value }: Item, items: Sides<Item[]>): Precedence | undefined {
  const all = () => [...items.repo, ...items.template];
  if (value.kind === "map") {
    const isConditions =
      /^\/(exports|imports)(\/|$)/.test(pointer) && !all().some((item) => /^[.#]/.test(item.key ?? ""));
    return isConditions ? exportConditions : undefined;
  }
  if (key === "rules" && all().some((item) => conditionOf(item) !== "" || fieldOf(item.value, "when"))) return ciRules;
  if (key === "extends") return presets;
  const hasMatcher = (item: Item) => fieldsOf(item, MATCHER, true).length > 0;
  if (key === "packageRules" || (key === "overrides" && all().every(hasMatcher))) return overrides;
  if (/^(routes|rewrites|redirects)$/.test(key)) return routes;
  if (items.repo.some(isNegated)) return globs;
  return SEQUENCES.test(key) ? {} : undefined;
}

/** The pairs of additions that cannot both stay. */
export function clashesAmong(additions: readonly Addition[], { clash }: Precedence): Array<[Addition, Addition]> {
  if (!clash) return [];
  const ours = additions.filter(({ side }) => side === "repo");
  const theirs = additions.filter(({ side }) => side === "template");
  if (ours.length * theirs.length > MAX_COMPARISONS) return [[ours[0], theirs[0]] as [Addition, Addition]];
  const positions = new Map(additions.map((each, index) => [each, index]));
  const isAbove = (a: Addition, b: Addition) => (positions.get(a) ?? 0) < (positions.get(b) ?? 0);
  return ours.flatMap((a) =>
    theirs.filter((b) => (isAbove(a, b) ? clash(a, b) : clash(b, a))).map((b): [Addition, Addition] => [a, b]),
  );
}

/** Whether a side added to steps of which the other has taken most away, as when it splits a job in two. */
export function isLeftBehind(ids: Sides<readonly string[]>): boolean {
  const { base, repo, template } = mapSides(ids, (list) => new Set(list));
  const strands = (own: readonly string[], other: ReadonlySet<string>) => {
    const isGone = (id: string | undefined) => id === undefined || (base.has(id) && !other.has(id));
    const gone = own.filter(isGone).length;
    const isAlone = (id: string, index: number) =>
      !base.has(id) && !other.has(id) && isGone(own[index - 1]) && isGone(own[index + 1]);
    return gone >= 2 && gone * 2 > base.size && own.some(isAlone);
  };
  return strands(ids.repo, template) || strands(ids.template, repo);
}

const withoutNumbers = ({ value }: Item) => fingerprint(value).replace(/\d+/g, "0");

/** Whether the template continues a series where the repo has cut it off: it adds `3.12`, and the repo removed `3.11`. */
export function continuesRemoved(items: Sides<readonly Item[]>, ids: Sides<readonly string[]>): boolean {
  const { base, repo } = mapSides(ids, (list) => new Set(list));
  const isOwn = (index: number) => !base.has(ids.repo[index] as string);
  const replaced = new Set(items.repo.filter((_, index) => isOwn(index)).map(withoutNumbers));
  return items.template.some((item, index) => {
    const [id = "", above = "", previous] = [ids.template[index], ids.template[index - 1], items.template[index - 1]];
    if (!previous || base.has(id) || repo.has(id) || !base.has(above) || repo.has(above)) return false;
    return withoutNumbers(previous) === withoutNumbers(item) && !replaced.has(withoutNumbers(item));
  });
}

/** Whether a move by one side has put an item on the wrong side of one that the other added: `deploy` before `test`. */
export function isOutOfOrder(merged: readonly string[], ids: Sides<readonly string[]>): boolean {
  const positions = new Map(merged.map((id, index) => [id, index]));
  return BOTH_WAYS.some(([side, other]) => {
    const known = new Set([...ids.base, ...ids[other]]);
    let [highest, highestAdded] = [-1, -1];
    return ids[side].some((id) => {
      const position = positions.get(id);
      if (position === undefined) return false;
      if (position < (known.has(id) ? highestAdded : highest)) return true;
      highest = Math.max(highest, position);
      if (!known.has(id)) highestAdded = position;
      return false;
    });
  });
}
