import { posix } from "node:path";
import { groupBy } from "../../collections.js";
import { remember } from "../../memo.js";
import { isOpaque, RENAMED, similarity, withLf } from "../../merge/text/compare.js";
import { gather } from "../../need.js";
import { entryAt, sameEntry } from "../../tree.js";
import { isMandatory } from "../files/ownership.js";
import type { TrackedFile, UpdateSides } from "../files/tracked-files.js";
import { readBaseline } from "../state/state.js";

/** How many files each clue may name. A clue that more of them share tells little. */
const MAX_PER_CLUE = 8;

const nameOf = ({ path }: TrackedFile) => posix.basename(path);

/** How many segments two paths share, with an equal file name counting most. It breaks ties between equal files. */
function pathAffinity(a: string, b: string): number {
  const parts = new Set(a.split("/"));
  return b.split("/").filter((part) => parts.has(part)).length + (posix.basename(a) === posix.basename(b) ? 100 : 0);
}

/** What a renamed file may have kept: its content, the end of its path, or both. */
function cluesOf(path: string, id: string | undefined): string[] {
  const ends = path.split("/").map((_, index, steps) => `/${steps.slice(index).join("/")}`);
  return [...ends, ...["", ...ends].map((end) => `${id}${end}`)];
}

const linesOf = (bytes: Buffer | undefined) => new Set(bytes && !isOpaque(bytes) ? withLf(bytes).split("\n") : []);

/** Finds the few added files that a dropped one may have become, so that not every pair is compared. */
function indexAdded(added: readonly TrackedFile[]) {
  const byClue = new Map<string, TrackedFile[]>();
  const byLine = new Map<string, TrackedFile[]>();
  const contents = gather(added, ({ template }) => template?.entry.bytes);
  for (const [index, fresh] of added.entries()) {
    for (const clue of cluesOf(fresh.path, fresh.next?.id)) remember(byClue, clue, () => []).push(fresh);
    for (const line of linesOf(contents[index])) remember(byLine, line, () => []).push(fresh);
  }
  return (old: TrackedFile, bytes: Buffer | undefined): TrackedFile[] => {
    const votes = new Map<TrackedFile, number>();
    for (const line of linesOf(bytes)) {
      const holders = byLine.get(line) ?? [];
      for (const fresh of holders.slice(0, MAX_PER_CLUE))
        votes.set(fresh, (votes.get(fresh) ?? 0) + line.length / holders.length);
    }
    const alike = [...votes].sort((a, b) => b[1] - a[1]).map(([fresh]) => fresh);
    const named = [`/${old.at}`, ...cluesOf(old.path, old.base?.id)].map((clue) => byClue.get(clue) ?? []);
    return [...new Set([...named, alike].flatMap((files) => files.slice(0, MAX_PER_CLUE)))];
  };
}

/**
 * Joins a file that the template dropped with the one that it added in its place. Only files that the repo has
 * touched are looked at: for the others, a deletion and an addition come to the same.
 *
 * Say the template drops `docs/setup.md` and adds a similar `guide/setup.md`. The repo's edits move to the new path.
 */
export function followTemplateRenames({ repo, state }: UpdateSides, trackedFiles: TrackedFile[]): TrackedFile[] {
  const dropped = trackedFiles.filter(
    ({ base, template, ownership }) => !template && !ownership.once && !base?.onlyBlocks,
  );
  if (dropped.length === 0) return trackedFiles;
  const added = trackedFiles.filter(
    ({ base, next, ownership }) => !base && !next?.onlyBlocks && !ownership.once && !isMandatory(ownership),
  );
  if (added.length === 0) return trackedFiles;

  const touched = gather(dropped, (old) => {
    const hasOwn = state?.undo.get(old.path)?.covered.length;
    if (!hasOwn && old.at === old.path && sameEntry(entryAt(repo, old.at), old.base)) return [];
    return [{ old, bytes: old.base && readBaseline(repo, old.base)?.bytes }];
  }).flat();
  if (touched.length === 0) return trackedFiles;

  const candidatesFor = indexAdded(added);
  const pairs = gather(touched, ({ old, bytes }) =>
    candidatesFor(old, bytes).flatMap((fresh) => {
      const isSame = old.base?.id === fresh.next?.id;
      if (old.at === fresh.path) return [{ old, fresh, score: 2, affinity: 0 }];
      // Empty files are all alike, so only the name can tell.
      if (bytes?.length === 0 && nameOf(old) !== nameOf(fresh)) return [];
      const score = isSame ? 1 : bytes && fresh.template ? similarity(bytes, fresh.template.entry.bytes) : 0;
      // With a file at both paths, the one at the new path is the repo's own.
      if (score < RENAMED || (entryAt(repo, fresh.path) && entryAt(repo, old.at))) return [];
      return [{ old, fresh, score, affinity: pathAffinity(old.path, fresh.path) }];
    }),
  ).flat();

  const joined = new Map<TrackedFile, TrackedFile | undefined>();
  for (const { old, fresh } of pairs.sort((a, b) => b.score - a.score || b.affinity - a.affinity)) {
    if (joined.has(old) || joined.has(fresh)) continue;
    const isThere = entryAt(repo, old.at) !== undefined;
    const gone = old.gone && !entryAt(repo, fresh.path);
    joined.set(old, undefined);
    joined.set(fresh, { ...fresh, basePath: old.path, base: old.base, at: isThere ? old.at : fresh.path, gone });
  }
  return trackedFiles.flatMap((tracked) => (joined.has(tracked) ? (joined.get(tracked) ?? []) : tracked));
}

/**
 * The old and new paths of renames that are planned as a deletion and an addition, so that a repo never gets one half
 * alone. It reads no content: a pair has the same id or the same file name, and no third file has.
 */
export function plainRenames(trackedFiles: readonly TrackedFile[]): string[][] {
  const files = trackedFiles.filter(({ base, next }) => !base !== !next);
  return [nameOf, ({ base, next }: TrackedFile) => (base ?? next)?.id]
    .flatMap((clueOf) => [...groupBy(files, clueOf).values()])
    .filter(([one, other, third]) => other && !third && !one?.base !== !other.base)
    .map((pair) => pair.map(({ path }) => path));
}
