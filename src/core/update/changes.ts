import { byPath } from "../collections.js";
import type { Composition } from "../layers/compose/compose.js";
import { NEVER_COMPOSED } from "../layers/graph/files.js";
import { gather } from "../need.js";
import { type Entry, type Tree, type Writes, walk } from "../tree.js";
import { isUnedited, type RepoView, repoEntry } from "./files/checkout.js";
import { baselineOf, ownershipOf } from "./files/ownership.js";
import { storedForm } from "./files/secrets.js";
import { pathInRepo } from "./files/tracked-files.js";
import type { LocalChange } from "./report.js";
import { recordState } from "./state/record.js";
import type { State } from "./state/state.js";

/** Directories that no layer can supply, and the one that a fleet run writes. */
export const NOT_CONTENT = new Set([...NEVER_COMPOSED, ".stagefreight"]);

/** Edits to managed files. A create-once file belongs to the repo, so it has none. May throw a `Need`. */
export function managedChanges(view: RepoView, state: State): LocalChange[] {
  return gather(state.files, ([path, base]): LocalChange[] => {
    if (base.once) return [];
    const at = pathInRepo(view.repo, path, base);
    const ours = repoEntry(view, at, base.mode);
    const { layer, producedBy = [layer] } = base;
    if (!ours) return [{ path, kind: "D", layer, producedBy }];
    if (at !== path) return [{ path: at, kind: "M", layer, producedBy, movedFrom: path }];
    return isUnedited(view.repo, ours, base) ? [] : [{ path, kind: "M", layer, producedBy }];
  }).flat();
}

/** Edits to managed files and the repo's own files, in path order. Those that git ignores are left out. */
export function localChanges(view: RepoView, state: State): LocalChange[] {
  const known = new Set([...state.files].map(([path, base]) => pathInRepo(view.repo, path, base)));
  for (const { rej } of state.conflicts) if (rej !== undefined) known.add(rej);
  const skip = (path: string, name: string) =>
    NOT_CONTENT.has(name) || known.has(path) || view.checkout?.isIgnored(path) === true;
  const added = [...walk(view.repo, skip).keys()].map((path): LocalChange => ({ path, kind: "A" }));
  return [...managedChanges(view, state), ...added].sort(byPath);
}

/**
 * The state writes that make `composition` the baseline of the template's `paths`, and of no others. After a promotion
 * this stops the promoted edits from counting as local ones. A path that `composition` lacks is forgotten.
 */
export function moveBaseline(repo: Tree, state: State, composition: Composition, paths: Iterable<string>): Writes {
  const files = new Map(state.files);
  const contents = new Map<string, Entry>();
  for (const path of paths) {
    if (!composition.files.has(path)) files.delete(path);
    else {
      const { movedTo, gone } = files.get(path) ?? {};
      const row = { ...baselineOf(composition, path, ownershipOf(composition, path)), movedTo, gone };
      files.set(path, row);
      contents.set(row.id, storedForm(composition, path));
    }
  }
  return recordState(repo, state, { ...state, files }, contents).writes;
}
