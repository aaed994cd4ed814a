import { isLocation, slugOf } from "../config/anchor.js";
import { ReconcileError } from "../errors.js";
import { matcher } from "../glob.js";
import { remember } from "../memo.js";
import { type Entry, entryOf } from "../tree.js";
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
  const text = config.bytes.toString();
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  return hasLeft(text) ? config : entryOf(`${text}${text.endsWith("\n") ? "" : end}${LEFT_MARK}${end}`, config.mode);
}

/** Forges ignore letter case in names and topics. */
const lower = (texts: readonly string[]) => texts.map((text) => text.toLowerCase());

const nameTests = new WeakMap<Search, (location: string) => boolean>();

/** Whether a location is in the search's group, and passes `names` and `except`. */
export function matchesName(search: Search, location: string): boolean {
  const test = remember(nameTests, search, () => {
    const { names = [], except = [] } = search.conditions;
    const [isNamed, isExcepted] = [matcher(lower(names)), matcher(lower(except))];
    const group = `${search.group.toLowerCase()}/`;
    return (whole: string) => {
      const spellings = [slugOf(whole), whole.slice(group.length), whole];
      return whole.startsWith(group) && (names.length === 0 || spellings.some(isNamed)) && !spellings.some(isExcepted);
    };
  });
  return isLocation(location) && test(location.toLowerCase());
}

export function matchesTopics({ conditions: { topics = [] } }: Search, present: readonly string[]): boolean {
  return lower(topics).every((topic) => lower(present).includes(topic));
}

/** One satellite for each repo that was found. A repo that several stacks found has a `fault`. */
export function onePerRepo(found: readonly Satellite[]): Satellite[] {
  const byRepo = new Map<string, Map<string, Satellite>>();
  for (const satellite of found)
    remember(byRepo, repoOf(satellite), () => new Map()).set(satellite.stack.id, satellite);
  return [...byRepo.values()].map((byStack) => {
    const [first] = [...byStack.values()] as [Satellite];
    if (byStack.size === 1) return first;
    const stacks = [...byStack.keys()].map((id) => `"${id}"`).join(" and ");
    const fault = new ReconcileError("config", {
      ...first.position,
      message: `${first.anchor.location} is discovered by the stacks ${stacks}.`,
      hint: 'List it under the "repos" of one, or add it to the "except" of the others.',
    });
    // In the last wave, it holds no other repo back.
    return { ...first, fault, settings: { ...first.settings, wave: Infinity } };
  });
}
