import { groupBy, uniqueBy } from "../../collections.js";
import { isLocation, slugOf } from "../../config/anchor.js";
import type { DiscoverSettings } from "../../config/schema.js";
import { ReconcileError } from "../../errors.js";
import { matcher } from "../../glob.js";
import { memoize } from "../../memo.js";
import { type Entry, withLine } from "../../tree.js";
import { repoOf, type Satellite, type Search } from "./catalog.js";

/** From the least public. Everyone who is signed in to the forge can read an `internal` repo. */
export const VISIBILITIES = ["private", "internal", "public"] as const;
export type Visibility = (typeof VISIBILITIES)[number];

export const isMorePublic = (one: Visibility, other: Visibility) =>
  VISIBILITIES.indexOf(one) > VISIBILITIES.indexOf(other);

/** Ends the config of a repo that left. It is a comment, so that the config means the same to every tool. */
const LEFT_MARK = "# stagefreight: left its policy. Remove this line to be discovered again.";

export const hasLeft = (config = "") => /^\s*#\s*stagefreight: left\b/m.test(config);

export function markedAsLeft(config: Entry): Entry {
  return hasLeft(config.bytes.toString()) ? config : withLine(config, LEFT_MARK);
}

/** Forges ignore letter case in names and topics. */
const lower = (texts: readonly string[]) => texts.map((text) => text.toLowerCase());

const globsOf = memoize(({ names = [], except = [] }: DiscoverSettings) => ({
  isNamed: names.length > 0 ? matcher(lower(names)) : () => true,
  isExcepted: matcher(lower(except)),
}));

/** Whether a location is in the search's group, and passes `names` and `except`. */
export function matchesName(search: Search, location: string): boolean {
  const { isNamed, isExcepted } = globsOf(search.conditions);
  const [group, whole] = [`${search.group.toLowerCase()}/`, location.toLowerCase()];
  const spellings = [slugOf(whole), whole.slice(group.length), whole];
  return isLocation(location) && whole.startsWith(group) && spellings.some(isNamed) && !spellings.some(isExcepted);
}

export function matchesTopics({ conditions: { topics = [] } }: Search, present: readonly string[]): boolean {
  return lower(topics).every((topic) => lower(present).includes(topic));
}

/** One satellite for each repo that was found. A repo that several stacks found has a `fault`. */
export function onePerRepo(found: readonly Satellite[]): Satellite[] {
  return [...groupBy(found, repoOf).values()].map((same) => {
    const byStack = uniqueBy(same, ({ stack }) => stack.id);
    const [first] = byStack as [Satellite];
    if (byStack.length === 1) return first;
    const stacks = byStack.map(({ stack }) => `"${stack.id}"`).join(" and ");
    const fault = new ReconcileError("config", {
      ...first.position,
      message: `${first.anchor.location} is discovered by the stacks ${stacks}.`,
      hint: 'List it under the "repos" of one, or add it to the "except" of the others.',
    });
    // In the last wave, it holds no other repo back.
    return { ...first, fault, settings: { ...first.settings, wave: Infinity } };
  });
}
