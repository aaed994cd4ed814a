import { once } from "../memo.js";
import { gather } from "../need.js";
import { isInState } from "../paths.js";
import { EMPTY_TREE, entryAt, overlay, sameEntry, type Tree } from "../tree.js";
import { LOCK_FILE } from "../update/state/state-files.js";
import { contentDigest, readTrailers } from "./marks.js";
import { diffTrees, type Fork, mergeOnto, successorOf } from "./tree-merge.js";

export interface Revision {
  id: string;
  tree: Tree;
  parents: readonly string[];
  message: string;
}

/** A remote's commits, fetched on demand. Both may throw a `Need`. */
export interface History {
  commit(id: string): Revision;
  /** How our branch and the base have moved since they parted. Costs a fetch of history. */
  divergence(): { forkPoint: Revision | undefined; ahead: readonly Revision[]; behind: readonly Revision[] };
}

/** The commits on our branch, compared with the base. */
export interface Branch extends Fork {
  tip: Revision;
  /** The newest change of ours on it. */
  changeId: string | undefined;
  /** The message of the commit that brought it. */
  changeMessage: string | undefined;
  /** A person added or amended a commit. */
  hasPeopleWork: boolean;
  /** Its commits that the base lacks, newest first. */
  ahead: readonly Revision[];
  /** The paths that people's commits change, and the places to which later commits moved those. May throw a `Need`. */
  editedByPeople(): string[];
  /** All of it has reached the base, by a merge, a squash or a rebase. */
  isMerged: boolean;
  /** The tree of its newest commit that has reached the base, or else its fork point. May throw a `Need`. */
  lastShared(): Tree;
  /** What it has beyond the part that the base has had, as by a squash. May throw a `Need`. */
  unmerged(): Fork;
  /** Our commit's parent is not in the base's history, as after a force push or a change of base. May throw a `Need`. */
  isStranded(): boolean;
}

const isSlotIndex = (path: string) => isInState(path) && /\/(conflicts|group-.+)\.json$/.test(path);

/** Work of a person's that exists nowhere but on our branch. */
export function holdsPeopleWork(branch: Branch | undefined): boolean {
  return branch?.hasPeopleWork === true && !branch.isMerged;
}

export function readBranch(base: Revision, tip: Revision, history: History): Branch {
  const isOurs = (commit: Revision) => {
    const trailers = readTrailers(commit.message);
    const parent = commit.parents.at(-1);
    if (!trailers || parent === undefined || (commit.parents.length > 1 && trailers.base !== parent)) return false;
    const content = () => contentDigest(diffTrees(history.commit(parent).tree, commit.tree));
    return trailers.content === undefined || trailers.content === content();
  };

  const trailers = readTrailers(tip.message);
  const stoodOn = trailers?.base;
  const isAlone = stoodOn !== undefined && stoodOn === tip.parents.at(-1) && isOurs(tip);
  const { forkPoint, ahead, behind } = isAlone
    ? { forkPoint: history.commit(stoodOn), ahead: [tip], behind: [] }
    : history.divergence();
  const start = forkPoint?.tree ?? EMPTY_TREE;
  const changesUpTo = ({ tree }: Revision) => ({ forkPoint: start, changes: diffTrees(start, tree) });
  const branch = changesUpTo(tip);
  // The base may since have edited the same lines, so each of its commits after the fork is a candidate.
  const wasMerged = (commit: Revision) => {
    const part = changesUpTo(commit);
    // Commits that undo each other would look merged into any tree.
    if (part.changes.size === 0) return ahead.length === 0;
    return [base, ...behind.toReversed()].some(({ tree }) => holds(tree, part));
  };

  const firstFork = () => history.commit(ahead.at(-1)?.parents[0] ?? tip.id).tree;
  const editsOf = ({ parents, tree, message }: Revision) => {
    const diffs = gather(parents, (parent) => diffTrees(history.commit(parent).tree, tree));
    const last = diffs.at(-1) ?? diffTrees(EMPTY_TREE, tree);
    if (readTrailers(message)?.content === contentDigest(last)) return [];
    // A merge edits what it takes from none of its parents, and where it takes the base's side over the branch's.
    const wasChanged = (path: string) =>
      !sameEntry(entryAt(history.commit(parents[0] as string).tree, path), entryAt(firstFork(), path));
    const [first = last] = diffs;
    return [...first.keys()].filter((path) => last.has(path) || wasChanged(path));
  };
  const editedByPeople = () => {
    const edits = gather(ahead, editsOf);
    const edited = new Set<string>();
    for (const [index, { parents, tree }] of [...ahead.entries()].reverse()) {
      if (edited.size > 0) {
        const before = history.commit(parents[0] as string).tree;
        const step = { forkPoint: before, changes: diffTrees(before, tree) };
        const moved = [...edited].filter((path) => step.changes.has(path));
        for (const path of gather(moved, (from) => successorOf(step, from) ?? from)) edited.add(path);
      }
      for (const path of edits[index] ?? []) edited.add(path);
    }
    return [...edited];
  };
  // "Update branch" adds a merge commit, and nothing to what our own commit brings.
  const isOnlyUpdated = () =>
    readTrailers(ours?.message ?? "")?.content === contentDigest(branch.changes) &&
    gather(ahead, (commit) => commit.parents.length > 1 || isOurs(commit)).every(Boolean);
  const ours = ahead.find(({ message }) => readTrailers(message));
  const lastShared = once(() => ahead.find(wasMerged)?.tree ?? start);
  const record = branch.changes.has(LOCK_FILE) ? LOCK_FILE : [...branch.changes.keys()].find(isSlotIndex);

  return {
    ...branch,
    tip,
    changeId: readTrailers(ours?.message ?? "")?.change,
    changeMessage: ours?.message,
    hasPeopleWork: !gather(ahead, isOurs).every(Boolean) && !isOnlyUpdated(),
    ahead,
    editedByPeople: once(editedByPeople),
    // For a commit of ours alone, the state tells without any history.
    isMerged:
      isAlone && record !== undefined
        ? sameEntry(branch.changes.get(record), entryAt(base.tree, record))
        : wasMerged(tip),
    lastShared,
    unmerged: once(() => ({ forkPoint: lastShared(), changes: diffTrees(lastShared(), tip.tree) })),
    isStranded: () =>
      isAlone && ![base.id, ...base.parents].includes(stoodOn) && history.divergence().forkPoint?.id !== stoodOn,
  };
}

/** Whether merging these changes into `tree` would leave it as it is. */
function holds(tree: Tree, fork: Fork): boolean {
  // Ids rule out most commits before any content is fetched.
  const isUntouched = (path: string) => sameEntry(entryAt(tree, path), entryAt(fork.forkPoint, path));
  if (gather(fork.changes.keys(), isUntouched).some(Boolean)) return false;
  const unmoved = withMovesUndone(tree, fork);
  const { writes, stuck } = mergeOnto(unmoved, fork);
  return stuck.length === 0 && [...writes].every(([path, entry]) => sameEntry(entry, entryAt(unmoved, path)));
}

/** `tree`, with each file that it has moved and the branch has edited back in its place. Git's merge follows such a move. */
function withMovesUndone(tree: Tree, { forkPoint, changes }: Fork): Tree {
  const ofTree = once(() => ({ forkPoint, changes: diffTrees(forkPoint, tree) }));
  const moved = gather(changes, ([path, entry]) => {
    const to = entry && !entryAt(tree, path) ? successorOf(ofTree(), path) : undefined;
    return to === undefined ? [] : [[path, entryAt(tree, to)] as const];
  });
  return overlay(new Map(moved.flat()), tree);
}
