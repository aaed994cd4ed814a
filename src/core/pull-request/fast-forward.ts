import { entryAt } from "../tree.js";
import type { Branch } from "./branch.js";
import type { NewRevision } from "./lifecycle.js";
import { differencesFrom, isUntouched } from "./tree-merge.js";

/**
 * For a remote that forbids force pushes: a commit on top of our branch that merges to the same as `revision`, which
 * was to replace it. `undefined` if there is none. May throw a `Need`.
 *
 * The branch changes `a`, and `revision` changes `b`. The commit on top puts `a` back and changes `b`. If the base has
 * edited either since the branch left it, that would not merge alike, so the commit joins the base as well.
 */
export function asFastForward(revision: NewRevision, branch: Branch): NewRevision | undefined {
  const { parent: base, writes, joins } = revision;
  const { tip, forkPoint, changes } = branch;
  // On top of a stranded branch, a merge would bring back the commits that the base has dropped.
  if (joins || base.id === tip.id || branch.isStranded()) return undefined;
  const paths = new Set([...changes.keys(), ...writes.keys()]);
  if (branch.hasPeopleWork || !isUntouched(paths, base.tree, branch))
    return { ...revision, joins: tip, supersedes: true };
  const undone = Array.from(changes.keys(), (path) => [path, entryAt(forkPoint, path)] as const);
  return { parent: tip, writes: differencesFrom(tip.tree, new Map([...undone, ...writes])) };
}
