import { isOpaque, RENAMED, similarity } from "../merge/compare.js";
import { isClean, mergeLines, type Sides } from "../merge/lines.js";
import { merging } from "../merge/on-demand.js";
import { gather } from "../need.js";
import { isInState } from "../paths.js";
import { type Entry, entryAt, entryOf, isRegularFile, isTree, sameEntry, type Tree, type Writes } from "../tree.js";
import { LOCK_FILE } from "../update/state.js";
import { contentDigest, readTrailers } from "./marks.js";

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

/** What stands on our branch. */
export interface Branch {
  tip: Revision;
  /** What it changes, from the commit at which it left the base. */
  changes: Writes;
  forkPoint: Tree;
  /** The newest change of ours on it. */
  changeId: string | undefined;
  /** A person added or amended a commit. */
  hasPeopleWork: boolean;
  /** The base has had all of it, by a merge, a squash or a rebase. */
  isMerged: boolean;
  /** The newest part of it that the base has had, or else its fork point. May throw a `Need`. */
  lastShared(): Tree;
  /** Our commit stands on one that the base lacks, as after a force push or a change of base. May throw a `Need`. */
  isStranded(): boolean;
}

const EMPTY: Tree = { children: () => new Map() };

/** The writes that turn `before` into `after`. Directories with the same id are not read. */
function diffTrees(before: Tree, after: Tree, prefix = "", writes: Writes = new Map()): Writes {
  if (before.id !== undefined && before.id === after.id) return writes;
  const [old, fresh] = gather([before, after], (tree) => tree.children());
  gather(new Set([...(old?.keys() ?? []), ...(fresh?.keys() ?? [])]), (name) => {
    const [a, b] = [old?.get(name), fresh?.get(name)];
    if (isTree(a) || isTree(b)) diffTrees(isTree(a) ? a : EMPTY, isTree(b) ? b : EMPTY, `${prefix}${name}/`, writes);
    const entry = isTree(b) ? undefined : b;
    if (!sameEntry(isTree(a) ? undefined : a, entry)) writes.set(prefix + name, entry);
  });
  return writes;
}

type MergeContent = (path: string, sides: Sides<Buffer>) => Buffer | undefined;

const byLines: MergeContent = (_, { base, repo, template }) => {
  if ([base, repo, template].some(isOpaque)) return undefined;
  const text = (bytes: Buffer) => bytes.toString("latin1");
  const regions = mergeLines({ base: text(base), repo: text(repo), template: text(template) });
  return isClean(regions) ? Buffer.from(regions.join(""), "latin1") : undefined;
};

const byStructure: MergeContent = (path, sides) => {
  const merged = merging().mergeFile({ path, ...sides, layer: "" });
  return merged.kind === "clean" ? merged.bytes : undefined;
};

/** What a merge of the branch into `base` would leave at `path`. By default it merges as a forge does. */
export function afterMerge(
  { changes, forkPoint }: Pick<Branch, "changes" | "forkPoint">,
  base: Tree,
  path: string,
  merge = byLines,
): Entry | undefined | "conflict" {
  if (!changes.has(path)) return entryAt(base, path);
  const theirs = changes.get(path);
  const [ours, ancestor] = gather([base, forkPoint], (tree) => entryAt(tree, path));
  if (sameEntry(ours, ancestor) || sameEntry(ours, theirs)) return theirs;
  if (!ours || !theirs || !ancestor) return "conflict";
  gather([ancestor, ours, theirs], (entry) => entry.bytes);
  const bytes = merge(path, { base: ancestor.bytes, repo: ours.bytes, template: theirs.bytes });
  return bytes ? entryOf(bytes, ours.mode === ancestor.mode ? theirs.mode : ours.mode) : "conflict";
}

export function readBranch(base: Revision, tip: Revision, history: History): Branch {
  const isOurs = (commit: Revision) => {
    const trailers = readTrailers(commit.message);
    const [parent, ...others] = commit.parents;
    if (!trailers || parent === undefined || others.length > 0) return false;
    const content = () => contentDigest(diffTrees(history.commit(parent).tree, commit.tree));
    return trailers.content === undefined || trailers.content === content();
  };

  const trailers = readTrailers(tip.message);
  const stoodOn = trailers?.base;
  const isAlone = stoodOn !== undefined && stoodOn === tip.parents[0] && isOurs(tip);
  const { forkPoint, ahead, behind } = isAlone
    ? { forkPoint: history.commit(stoodOn), ahead: [tip], behind: [] }
    : history.divergence();
  const start = forkPoint?.tree ?? EMPTY;
  const changesUpTo = ({ tree }: Revision) => ({ forkPoint: start, changes: diffTrees(start, tree) });
  const branch = changesUpTo(tip);
  // The base may since have edited the same lines, so each of its commits after the fork is a candidate.
  const wasMerged = (commit: Revision) => {
    const part = changesUpTo(commit);
    // Every tree holds commits that undo each other, merged or not.
    if (part.changes.size === 0) return ahead.length === 0;
    return [base, ...behind.toReversed()].some(({ tree }) => holds(tree, part));
  };

  return {
    ...branch,
    tip,
    changeId: ahead.map(({ message }) => readTrailers(message)?.change).find(Boolean),
    hasPeopleWork: !gather(ahead, isOurs).every(Boolean),
    // For a commit of ours alone, the lock tells without any history.
    isMerged:
      isAlone && branch.changes.has(LOCK_FILE)
        ? sameEntry(branch.changes.get(LOCK_FILE), entryAt(base.tree, LOCK_FILE))
        : wasMerged(tip),
    lastShared: () => ahead.find(wasMerged)?.tree ?? start,
    isStranded: () =>
      isAlone && ![base.id, ...base.parents].includes(stoodOn) && history.divergence().forkPoint?.id !== stoodOn,
  };
}

/** Whether merging these changes into `tree` would leave it as it is. */
function holds(tree: Tree, branch: Pick<Branch, "changes" | "forkPoint">): boolean {
  // Ids rule out most commits before any content is fetched.
  const isUntouched = (path: string) => sameEntry(entryAt(tree, path), entryAt(branch.forkPoint, path));
  if (gather(branch.changes.keys(), isUntouched).some(Boolean)) return false;
  return gather(branch.changes.keys(), (path) => {
    const merged = afterMerge(branch, tree, path);
    return merged !== "conflict" && sameEntry(merged, entryAt(tree, path));
  }).every(Boolean);
}

/** The file that the branch has added in place of the one at `path`, if it has taken that away. */
function successorOf({ changes, forkPoint }: Pick<Branch, "changes" | "forkPoint">, path: string) {
  const old = entryAt(forkPoint, path);
  if (changes.get(path) || !isRegularFile(old)) return undefined;
  const added = gather(changes, ([to, entry]) =>
    isRegularFile(entry) && !isInState(to) && !entryAt(forkPoint, to)
      ? [{ to, entry, score: similarity(entry.bytes, old.bytes) }]
      : [],
  ).flat();
  return added.sort((a, b) => b.score - a.score).find(({ score }) => score >= RENAMED);
}

/**
 * The writes that bring a branch's work onto a base with which the forge finds a conflict. That happens after a
 * squash of part of the branch, with edits to nearby keys, or with an edit to a file that the branch has moved.
 * Only a person can merge the paths that are `stuck`.
 */
export function replayOnto(base: Tree, branch: Branch): { writes: Writes; stuck: string[] } {
  const forkPoint = branch.lastShared();
  const rest = { forkPoint, changes: diffTrees(forkPoint, branch.tip.tree) };
  const writes: Writes = new Map();
  const clashes = gather(rest.changes.keys(), (path) => {
    const merged = afterMerge(rest, base, path, byStructure);
    if (merged === "conflict") return [path];
    writes.set(path, merged);
    return [];
  }).flat();
  const stuck = gather(clashes, (path) => {
    const moved = successorOf(rest, path);
    // The base, or another file that moved, may have had a say there already.
    if (!moved || writes.get(moved.to) !== moved.entry) return [path];
    const merged = afterMerge({ forkPoint, changes: new Map([[path, moved.entry]]) }, base, path, byStructure);
    if (merged === "conflict") return [path];
    writes.set(path, undefined).set(moved.to, merged);
    return [];
  }).flat();
  return { writes, stuck };
}
