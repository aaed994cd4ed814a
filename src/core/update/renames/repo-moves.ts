import { posix } from "node:path";
import { groupBy, uniqueBy } from "../../collections.js";
import { memoize, remember } from "../../memo.js";
import { RENAMED, similarity } from "../../merge/text/compare.js";
import { gather } from "../../need.js";
import { foldCase, isGarbled, isPlainPath, prefixOf, STATE_DIRECTORY } from "../../paths.js";
import { type Entry, entryAt, isRegularFile, walk } from "../../tree.js";
import { isMandatory } from "../files/ownership.js";
import { type TrackedFile, templateChanged, type UpdateSides } from "../files/tracked-files.js";
import { readBaseline } from "../state/state.js";
import type { BaselineFile } from "../state/state-index.js";
import { MIN_LIKENESS, moveScore } from "./move-score.js";

/** If a second file scores this close to the best, neither is chosen. */
const TOO_CLOSE = 0.05;
/** How many files are read for each missing one. In a fleet run, each is fetched. */
const MAX_READS = 24;
/** A single line of this length is no longer alike by chance. */
const TELLING_BYTES = 80;

interface Candidate {
  path: string;
  entry: Entry;
}

const stemOf = (path: string) => foldCase(posix.parse(path).name);

const siblingKey = (path: string) => `beside ${prefixOf(path)}${posix.extname(path)}`;

/** The repo's own files, by what can be known of each without reading it. */
function indexCandidates({ repo, checkout, state, composition }: UpdateSides, trackedFiles: readonly TrackedFile[]) {
  const taken = new Set(trackedFiles.map(({ at }) => at));
  const files = walk(
    repo,
    (path, name) =>
      !isPlainPath(name) || isGarbled(name) || name === STATE_DIRECTORY || checkout?.isIgnored(path) === true,
  );
  const groups = new Map<string, Candidate[]>();
  for (const [path, entry] of files) {
    if (taken.has(path) || composition.files.has(path) || state?.files.has(path) || /\.(rej|orig|bak)$/.test(path))
      continue;
    const content = entry.size === undefined ? `id ${entry.id}` : `size ${entry.size}`;
    for (const key of [content, `stem ${stemOf(path)}`, `type ${posix.extname(path)}`, siblingKey(path)]) {
      remember(groups, key, () => []).push({ path, entry });
    }
  }
  return (key: string) => groups.get(key) ?? [];
}

type Index = ReturnType<typeof indexCandidates>;

const byContent = memoize((group: readonly Candidate[]) => groupBy(group, ({ entry }) => entry.id));

/** The nearest few of the files with the same name or type. A type that is common counts in the same directory only. */
function likelyPaths(
  index: Index,
  path: string,
  size: number,
  mayBeIt: (candidate: Candidate) => boolean,
): Candidate[] {
  const parts = new Set(foldCase(path).split(/[/.\-_]/));
  const nearness = (other: string) => {
    const others = foldCase(other).split(/[/.\-_]/);
    const shared = others.filter((part) => parts.has(part)).length;
    return shared - (others.length - shared) / 10;
  };
  const type = `type ${posix.extname(path)}`;
  const keys = [`stem ${stemOf(path)}`, index(type).length <= MAX_READS ? type : siblingKey(path)];
  return uniqueBy(keys.flatMap(index), (each) => each.path)
    .filter(mayBeIt)
    .filter(({ entry }) => entry.size === undefined || entry.size * MIN_LIKENESS <= size * 2)
    .map((candidate) => ({ candidate, rank: nearness(candidate.path) }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MAX_READS)
    .map(({ candidate }) => candidate);
}

/** `mayHaveMoved` is set if a similar file exists, even if none is sure enough to be `found`. */
function findMoved({ repo, checkout }: UpdateSides, index: Index, path: string, base: BaselineFile) {
  const bytes = readBaseline(repo, base)?.bytes;
  if (bytes?.length === 0) return { found: undefined, mayHaveMoved: false };
  // Files of one line, such as a version number, are alike by chance.
  const needsName = bytes !== undefined && !bytes.subarray(0, -1).includes("\n") && bytes.length < TELLING_BYTES;
  // A file that existed at the same time as this one is not what it became.
  const mayBeIt = (each: Candidate) =>
    (!needsName || stemOf(each.path) === stemOf(path)) && !checkout?.hadBoth(path, each.path);
  const equals = [index(`id ${base.id}`), index(`size ${bytes?.length}`)].flatMap(
    (group) => byContent(group).get(base.id) ?? [],
  );
  const copies = equals.filter(mayBeIt);
  const scoreOf = ({ path: other, entry }: Candidate, old: Buffer) =>
    moveScore(path, old, {
      bytes: entry.bytes,
      keepsName: stemOf(other) === stemOf(path),
      cameInItsPlace: () => checkout?.cameInPlaceOf(path, other) === true,
    });
  // Under another extension, as when `ci.yml` becomes `ci.yaml`, it may have been rewritten.
  const isLookalike = ({ path: other, entry }: Candidate, old: Buffer) =>
    (stemOf(other) === stemOf(path) && prefixOf(other) === prefixOf(path)) || similarity(old, entry.bytes) >= RENAMED;
  const scored =
    copies.length > 0 || !bytes
      ? copies.map((copy) => ({ path: copy.path, score: 1 }))
      : gather(likelyPaths(index, path, bytes.length, mayBeIt), (each) =>
          isRegularFile(each.entry) && isLookalike(each, bytes) ? { path: each.path, score: scoreOf(each, bytes) } : [],
        ).flat();
  const [best, second] = scored.sort((a, b) => b.score - a.score);
  const found = best && best.score - (second?.score ?? 0) > TOO_CLOSE ? best : undefined;
  return {
    found,
    mayHaveMoved: best !== undefined || !bytes || equals.some((each) => !checkout?.hadBoth(path, each.path)),
  };
}

/**
 * Looks for the managed files that the repo has moved. It looks only when the template has a change for a missing
 * file, and marks one that it does not find as gone, so that no later update looks again.
 *
 * Say the repo renamed `ci.yml` to `build.yml`, and the template now edits `ci.yml`. `build.yml` is an unmanaged file of
 * the same type with most of the baseline's lines, so the edit is merged there, and the state records the new path.
 */
export function followRepoMoves(versions: UpdateSides, trackedFiles: TrackedFile[]): TrackedFile[] {
  const { repo } = versions;
  const missing = gather(trackedFiles, (tracked) => {
    const { base, template, gone, ownership } = tracked;
    if (!base || !template || gone || base.onlyBlocks || template.blocks?.only || isMandatory(ownership)) return [];
    return templateChanged(tracked) && !entryAt(repo, tracked.at) ? [{ tracked, base }] : [];
  }).flat();
  if (missing.length === 0) return trackedFiles;

  const index = indexCandidates(versions, trackedFiles);
  const finds = gather(missing, ({ tracked, base }) => ({
    tracked,
    ...findMoved(versions, index, base.movedTo ?? tracked.basePath, base),
  }));
  const claimed = new Set<string>();
  const placed = new Map<TrackedFile, TrackedFile>();
  for (const { tracked, found, mayHaveMoved } of finds.sort((a, b) => (b.found?.score ?? 0) - (a.found?.score ?? 0))) {
    const at = found && !claimed.has(found.path) ? found.path : undefined;
    const outcome = at === undefined ? { gone: true, mayHaveMoved } : { at, isGuessed: true };
    placed.set(tracked, { ...tracked, ...outcome });
    if (at !== undefined) claimed.add(at);
  }
  return trackedFiles.map((tracked) => placed.get(tracked) ?? tracked);
}
