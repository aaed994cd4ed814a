import { orNothing } from "../errors.js";
import { coversPointer, pointersOverlap } from "../key-pointer.js";
import { selector } from "../layers/graph/selector.js";
import { hasKeys } from "../merge/formats/names.js";
import { keyValues } from "../merge/layering/take-keys.js";
import { gather } from "../need.js";
import { CONFIG_FILE } from "../paths.js";
import { type Entry, entryOf, isRegularFile, MODE, textOf, walk } from "../tree.js";
import { NOT_CONTENT } from "./changes.js";
import { openConflicts } from "./conflicts.js";
import { withKeys } from "./files/ownership.js";
import { pathInRepo, type UpdateSides } from "./files/tracked-files.js";
import type { FileResult } from "./plan-file.js";
import { rejected } from "./rej.js";
import type { Slot } from "./state/slots.js";
import { ruleRow } from "./state/state-index.js";
import { pendingRules } from "./up-to-date.js";

/** What the manifest's `remove` does in one update. */
export interface Removal {
  /** Each rule that applies now, with the files that it changes. */
  rules: Map<string, string[]>;
  results: Map<string, FileResult>;
}

/**
 * Applies the rules that are new to this repo, except to what the template supplies or git ignores. May throw a `Need`.
 */
export function planRemoval(input: UpdateSides, slot: Slot): Removal {
  const { repo, state, composition, checkout, isExcluded } = input;
  const removal: Removal = { rules: new Map(), results: new Map() };
  const pending = pendingRules(state, composition).filter((rule) => slot.includes(ruleRow(rule)));
  if (pending.length === 0) return removal;

  const files = walk(repo, (path, name) => NOT_CONTENT.has(name) || checkout?.isIgnored(path) === true);
  const provided = new Map(
    gather(composition.files, ([path, file]) => {
      const base = state?.files.get(path);
      return [base ? pathInRepo(repo, path, base) : path, file] as const;
    }),
  );
  const conflicted = new Set(openConflicts(state, repo).map(({ path }) => path));
  const exceptions = composition.remove.filter((rule) => rule.startsWith("!"));
  for (const rule of pending) {
    const { file: namesFile, keys } = selector([rule, ...exceptions]);
    // The repo's config holds its opt-outs, so a glob such as `*.yml` does not reach it.
    const isSpared = (path: string) => path === CONFIG_FILE && !rule.startsWith(CONFIG_FILE);
    const isNamed = (path: string) =>
      !isSpared(path) && (namesFile(path) ? !provided.has(path) : keys(path).length > 0);
    const named = [...files].filter(
      ([path, { mode }]) => mode !== MODE.submodule && isNamed(path) && !isExcluded?.(path),
    );
    // A rule applies once, so it waits until it can apply everywhere.
    if (named.some(([path]) => conflicted.has(path))) continue;

    const note = `The template's "remove" names ${rule}.`;
    const changed = gather(named, ([path, original]) => {
      const earlier = removal.results.get(path);
      const entry = earlier ? earlier.entry : original;
      const result: FileResult | undefined = namesFile(path)
        ? { change: "deleted", entry: undefined, note }
        : entry && withoutKeys(input, path, entry, keys(path), provided.get(path)?.entry, note);
      if (result) removal.results.set(path, result);
      return result || earlier ? [path] : [];
    });
    removal.rules.set(rule, changed.flat());
  }
  return removal;
}

function withoutKeys(
  { excludedKeys }: UpdateSides,
  path: string,
  entry: Entry,
  patterns: readonly string[],
  template: Entry | undefined,
  note: string,
): FileResult | undefined {
  if (!hasKeys(path) || !isRegularFile(entry)) return undefined;
  const keysOf = (each: Entry) => [...keyValues({ file: path, text: textOf(each) }).keys()];
  const bytes = orNothing(() => {
    const kept = [...(template ? keysOf(template) : []), ...(excludedKeys?.(path) ?? [])].filter(Boolean);
    const isKept = (key: string) => kept.some((each) => pointersOverlap(each, key));
    const below = (pattern: string) => keysOf(entry).filter((key) => coversPointer(pattern, key) && !isKept(key));
    const pointers = patterns.flatMap((pattern) => (isKept(pattern) ? below(pattern) : pattern));
    return withKeys(path, entry.bytes, Buffer.alloc(0), pointers);
  });
  if (!bytes) return rejected(entry, undefined, `${note} The file does not parse, so remove that by hand.`);
  return bytes.equals(entry.bytes) ? undefined : { change: "merged", entry: entryOf(bytes, entry.mode), note };
}
