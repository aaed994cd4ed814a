import { posix } from "node:path";
import { orNothing } from "../../errors.js";
import { hasKeys } from "../../merge/formats/names.js";
import { keyValues } from "../../merge/layering/take-keys.js";
import { isOpaque } from "../../merge/text/compare.js";
import { type Entry, entryAt, isRegularFile, textOf } from "../../tree.js";
import type { TrackedFile, UpdateSides } from "./tracked-files.js";

/** A map by escaped pointer segment, or the JSON of any other value. */
type Keys = Map<string, Keys> | string;

/** The topmost key at which two files differ, with each side's value as text. A side that lacks it has none. */
export interface KeyChange {
  pointer: string;
  before?: string;
  after?: string;
}

function keysOf(path: string, entry: Entry): Keys {
  const holder = new Map<string, Keys>();
  for (const [pointer, value] of keyValues({ file: path, text: textOf(entry) })) {
    const steps = pointer.split("/");
    const last = steps.pop() as string;
    let map = holder;
    for (const step of steps) {
      if (!(map.get(step) instanceof Map)) map.set(step, new Map());
      map = map.get(step) as typeof holder;
    }
    map.set(last, value === "{}" ? new Map() : value);
  }
  return holder.get("") ?? new Map();
}

function printKeys(keys: Keys | undefined): string | undefined {
  if (!(keys instanceof Map)) return keys;
  return `{${Array.from(keys, ([step, value]) => `${step}: ${printKeys(value)}`).sort()}}`;
}

function compare(before: Keys | undefined, after: Keys | undefined, pointer: string): KeyChange[] {
  if (before instanceof Map && after instanceof Map) {
    const steps = [...new Set([...before.keys(), ...after.keys()])];
    return steps.flatMap((step) => compare(before.get(step), after.get(step), `${pointer}/${step}`));
  }
  return before === after ? [] : [{ pointer, before: printKeys(before), after: printKeys(after) }];
}

/** A list is one value. `undefined` unless both parse as a format with keys. */
export function keyChanges(path: string, before: Entry, after: Entry): KeyChange[] | undefined {
  if (!hasKeys(path) || ![before, after].every((each) => isRegularFile(each) && !isOpaque(each.bytes)))
    return undefined;
  return orNothing(() => compare(keysOf(path, before), keysOf(path, after), ""));
}

const parentOf = (pointer: string) => pointer.slice(0, pointer.lastIndexOf("/"));
const addedIn = (changes: readonly KeyChange[]) => changes.filter(({ before }) => before === undefined);

/** The pointers of the maps in which the repo has keys that the template lacks. */
export function ownMapsOf(path: string, template: Entry, ours: Entry | undefined): string[] | undefined {
  const changes = ours && ours.id !== template.id ? keyChanges(path, template, ours) : undefined;
  const maps = addedIn(changes ?? []).map(({ pointer }) => parentOf(pointer));
  return maps.length > 0 ? [...new Set(maps)].sort() : undefined;
}

/** `ownMapsOf`, as it was when the template adopted a file that the repo already had. */
export function ownMapsSinceAdoption(input: UpdateSides, tracked: TrackedFile): string[] | undefined {
  const { path, basePath, at, base, template, ownership } = tracked;
  if (base) return input.state?.undo.get(basePath)?.ownMaps;
  if (!template || template.blocks?.only || ownership.once || ownership.enforced) return undefined;
  return ownMapsOf(path, template.entry, entryAt(input.repo, at));
}

/** The keys that name a project. A template that lacks them supplies only a part of that manifest. */
const IDENTITY: Record<string, readonly string[]> = {
  "package.json": ["/name"],
  "composer.json": ["/name"],
  "Cargo.toml": ["/package", "/package/name"],
  "pyproject.toml": ["/project", "/project/name", "/tool/poetry"],
};

export const isManifest = (path: string) => Object.hasOwn(IDENTITY, posix.basename(path));

/** The changes that only add a key of the repo's own, in a file of which the template supplies a part. */
export function ownKeys(path: string, changes: readonly KeyChange[], ownMaps: readonly string[] = []): KeyChange[] {
  const added = addedIn(changes);
  const identity = isManifest(path) ? IDENTITY[posix.basename(path)] : undefined;
  const naming = changes.filter(({ pointer }) => identity?.includes(pointer));
  // Each side may name the project in a place of its own, as `[project]` and `[tool.poetry]` do.
  const isPart = addedIn(naming).length > 0 && naming.every(({ after }) => after !== undefined);
  return isPart ? added : added.filter(({ pointer }) => ownMaps.includes(parentOf(pointer)));
}
