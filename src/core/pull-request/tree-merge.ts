/**
 * Predicts the merge of a branch into its base, file by file, without running git.
 *
 *   fork point   a: 1   b: 1   c: 1   d: 1
 *   base         a: 1   b: 2   c: 2   d: 2
 *   branch       a: 3   b: 1   c: 3   e: 1    `d` was renamed to `e`
 *   result       a: 3   b: 2   c: 2   e: 2    `c` is stuck, and the base's edit of `d` follows the rename
 */
import { mergeFile } from "../merge/merge-file.js";
import { isOpaque, RENAMED, similarity } from "../merge/text/compare.js";
import { isClean, mapSides, mergeLines, type Side, type Sides, takeSide } from "../merge/text/lines.js";
import { hasMarkers, readMarkers } from "../merge/text/markers.js";
import { gather } from "../need.js";
import { isInState } from "../paths.js";
import {
  EMPTY_TREE,
  type Entry,
  entryAt,
  entryOf,
  isRegularFile,
  isTree,
  sameEntry,
  type Tree,
  type Writes,
} from "../tree.js";

/** What a branch changes, from the commit at which it left the base. */
export interface Fork {
  forkPoint: Tree;
  changes: Writes;
}

/** The writes that turn `before` into `after`. Directories with the same id are not read. */
export function diffTrees(before: Tree, after: Tree, prefix = "", writes: Writes = new Map()): Writes {
  if (before.id !== undefined && before.id === after.id) return writes;
  const [old, fresh] = gather([before, after], (tree) => tree.children());
  gather(new Set([...(old?.keys() ?? []), ...(fresh?.keys() ?? [])]), (name) => {
    const [a, b] = [old?.get(name), fresh?.get(name)];
    if (isTree(a) || isTree(b))
      diffTrees(isTree(a) ? a : EMPTY_TREE, isTree(b) ? b : EMPTY_TREE, `${prefix}${name}/`, writes);
    const entry = isTree(b) ? undefined : b;
    if (!sameEntry(isTree(a) ? undefined : a, entry)) writes.set(prefix + name, entry);
  });
  return writes;
}

/** The writes that change something in `tree`. */
export function differencesFrom(tree: Tree, writes: Writes): Writes {
  return new Map(gather(writes, (write) => (sameEntry(write[1], entryAt(tree, write[0])) ? [] : [write])).flat());
}

/** Whether the base has left all these paths alone since the branch parted from it. */
export function isUntouched(paths: Iterable<string>, base: Tree, { forkPoint }: Fork): boolean {
  return gather(paths, (path) => sameEntry(entryAt(base, path), entryAt(forkPoint, path))).every(Boolean);
}

type MergeContent = (path: string, sides: Sides<Buffer>) => Buffer | undefined;

const byLines: MergeContent = (_, { base, repo, template }) => {
  if ([base, repo, template].some(isOpaque)) return undefined;
  const text = (bytes: Buffer) => bytes.toString("latin1");
  const regions = mergeLines({ base: text(base), repo: text(repo), template: text(template) });
  return isClean(regions) ? Buffer.from(regions.join(""), "latin1") : undefined;
};

function withSideTaken(bytes: Buffer, side: Side): Buffer {
  const regions = readMarkers(bytes.toString("latin1"));
  return regions ? Buffer.from(takeSide(regions, side), "latin1") : bytes;
}

const byStructure: MergeContent = (path, sides) => {
  const merged = mergeFile({ path, ...sides });
  // A file with markers does not parse, and so merges by lines. It must merge by keys too, whichever side is taken.
  const answers = Object.values(sides).some(hasMarkers) ? (["repo", "template"] as const) : [];
  const mergesWith = (side: Side) =>
    mergeFile({ path, ...mapSides(sides, (bytes) => withSideTaken(bytes, side)) }).kind === "clean";
  return merged.kind === "clean" && answers.every(mergesWith) ? merged.bytes : undefined;
};

type Merged = Entry | undefined | "conflict";

function mergeEntries(path: string, [ancestor, ours, theirs]: Array<Entry | undefined>, merge: MergeContent): Merged {
  if (sameEntry(ours, ancestor) || sameEntry(ours, theirs)) return theirs;
  if (!ours || !theirs || !ancestor) return "conflict";
  gather([ancestor, ours, theirs], (entry) => entry.bytes);
  const bytes = merge(path, { base: ancestor.bytes, repo: ours.bytes, template: theirs.bytes });
  return bytes ? entryOf(bytes, ours.mode === ancestor.mode ? theirs.mode : ours.mode) : "conflict";
}

/**
 * What a merge of the branch into `base` would leave at `path`. By default it merges as a forge does, except that it
 * does not count on the forge to follow a rename.
 */
export function afterMerge({ changes, forkPoint }: Fork, base: Tree, path: string, merge = byLines): Merged {
  if (!changes.has(path)) return entryAt(base, path);
  return mergeEntries(path, [...gather([forkPoint, base], (tree) => entryAt(tree, path)), changes.get(path)], merge);
}

/**
 * The writes that bring a branch's work onto the base, merged by keys. By lines, a key that both sides add in different
 * places merges cleanly, and then stands twice. Only a person can merge the paths that are `stuck`.
 */
export function replayOnto(base: Tree, fork: Fork): { writes: Writes; stuck: string[] } {
  const { writes, stuck } = mergeOnto(base, fork, (path, sides) =>
    (isInState(path) ? byLines : byStructure)(path, sides),
  );
  return { writes, stuck: [...stuck, ...lostRenames(fork, base)] };
}

/** The files that both sides took away, and that they moved to different places, or only one moved. Git stops at those. */
export function lostRenames(fork: Fork, base: Tree): string[] {
  const { changes, forkPoint } = fork;
  const removed = [...changes.keys()].filter((path) => !changes.get(path) && !isInState(path));
  const gone = gather(removed, (path) => (entryAt(base, path) ? [] : [path])).flat();
  if (gone.length === 0) return [];
  const ofBase = { forkPoint, changes: diffTrees(forkPoint, base) };
  return gather(gone, (path) => (successorOf(fork, path) === successorOf(ofBase, path) ? [] : [path])).flat();
}

/** Where the branch has put the file that it took away from `path`. */
export function successorOf({ changes, forkPoint }: Fork, path: string): string | undefined {
  const old = entryAt(forkPoint, path);
  if (changes.get(path) || !isRegularFile(old) || isInState(path)) return undefined;
  const added = gather(changes, ([to, entry]) =>
    isRegularFile(entry) && !isInState(to) && !entryAt(forkPoint, to)
      ? [{ to, score: similarity(entry.bytes, old.bytes) }]
      : [],
  ).flat();
  return added.sort((a, b) => b.score - a.score).find(({ score }) => score >= RENAMED)?.to;
}

/** The writes that merge the branch into `base`, following the files that it has moved, and the paths that conflict. */
export function mergeOnto(base: Tree, fork: Fork, merge = byLines): { writes: Writes; stuck: string[] } {
  const { changes, forkPoint } = fork;
  const merged = new Map(gather(changes.keys(), (path) => [path, afterMerge(fork, base, path, merge)] as const));
  const followed = new Set<string>();
  gather([...merged.values()].includes("conflict") ? changes.keys() : [], (from) => {
    const [ancestor, stayed] = [entryAt(forkPoint, from), entryAt(base, from)];
    const to = sameEntry(ancestor, stayed) ? undefined : successorOf(fork, from);
    if (to === undefined || followed.has(to)) return;
    // The base has the file at its old path, or after a squash at its new one.
    const arrived = entryAt(base, to);
    if (!stayed === !arrived) return;
    const entry = mergeEntries(to, [ancestor, stayed ?? arrived, changes.get(to)], merge);
    if (entry === "conflict") return;
    followed.add(to);
    merged.set(from, undefined).set(to, entry);
  });
  const writes = [...merged].filter((row): row is [string, Entry | undefined] => row[1] !== "conflict");
  return { writes: new Map(writes), stuck: [...merged.keys()].filter((path) => merged.get(path) === "conflict") };
}
