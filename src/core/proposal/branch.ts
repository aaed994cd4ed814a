import { isBinary } from "../merge/compare.js";
import { mergeLines } from "../merge/lines.js";
import { gather } from "../need.js";
import { type Entry, entryAt, entryOf, isTree, sameEntry, type Tree, type Writes } from "../tree.js";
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
}

const EMPTY: Tree = { children: () => new Map() };

/** The writes that turn `before` into `after`. Directories with the same id are not read. */
export function diffTrees(before: Tree, after: Tree, prefix = "", writes: Writes = new Map()): Writes {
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

/** What a forge's merge of the branch into `base` would leave at `path`. */
export function afterMerge(
  { changes, forkPoint }: Pick<Branch, "changes" | "forkPoint">,
  base: Tree,
  path: string,
): Entry | undefined | "conflict" {
  if (!changes.has(path)) return entryAt(base, path);
  const theirs = changes.get(path);
  const [ours, ancestor] = gather([base, forkPoint], (tree) => entryAt(tree, path));
  if (sameEntry(ours, ancestor) || sameEntry(ours, theirs)) return theirs;
  if (!ours || !theirs || !ancestor) return "conflict";
  const contents = gather([ancestor, ours, theirs], (entry) => entry.bytes);
  if (contents.some(isBinary)) return "conflict";
  const [old = "", repo = "", template = ""] = contents.map((bytes) => bytes.toString("latin1"));
  const regions = mergeLines({ base: old, repo, template });
  if (regions.some((region) => typeof region !== "string")) return "conflict";
  return entryOf(Buffer.from(regions.join(""), "latin1"), ours.mode === ancestor.mode ? theirs.mode : ours.mode);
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
  const branch = { forkPoint: forkPoint?.tree ?? EMPTY, changes: diffTrees(forkPoint?.tree ?? EMPTY, tip.tree) };

  const isHeldBy = ({ tree }: Revision) =>
    gather(branch.changes.keys(), (path) => {
      const merged = afterMerge(branch, tree, path);
      return merged !== "conflict" && sameEntry(merged, entryAt(tree, path));
    }).every(Boolean);
  // Ids rule out most commits of the base before any content is fetched.
  const mayHold = ({ tree }: Revision) =>
    [...branch.changes].every(([path, entry]) => {
      const there = entryAt(tree, path);
      return sameEntry(there, entry) || !sameEntry(there, entryAt(branch.forkPoint, path));
    });

  return {
    ...branch,
    tip,
    changeId: ahead.map(({ message }) => readTrailers(message)?.change).find(Boolean),
    hasPeopleWork: !gather(ahead, isOurs).every(Boolean),
    // The base may since have edited the same lines. Our lock tells all the same for a commit of ours, and for
    // a person's work every commit after the fork is a candidate.
    isMerged:
      isAlone && branch.changes.has(LOCK_FILE)
        ? sameEntry(branch.changes.get(LOCK_FILE), entryAt(base.tree, LOCK_FILE))
        : [base, ...behind.toReversed()].some((commit) => mayHold(commit) && isHeldBy(commit)),
  };
}
