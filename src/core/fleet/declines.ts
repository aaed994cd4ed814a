import { orNothing } from "../errors.js";
import { remember } from "../memo.js";
import { gather } from "../need.js";
import { MANAGED_FILE } from "../paths.js";
import type { Revision } from "../pull-request/branch.js";
import type { FileLists, MarkedFile } from "../pull-request/file-list.js";
import { digest, readMark } from "../pull-request/marks.js";
import type { PullRequest, PullRequestBranch } from "../pull-request/proposal.js";
import { entryAt, type Tree } from "../tree.js";
import { readRevs, readRows } from "../update/state/state.js";
import { readLock, STATE_VERSION } from "../update/state/state-files.js";
import { isGoverned } from "./config/satellite-config.js";
import type { DesiredState } from "./desired-state.js";
import type { Offer } from "./offers.js";
import { changeId, configIn, desiredId, hasReceived } from "./plan.js";

// A decline is stored nowhere but in marks and in git. Say a pull request's mark lists `ci.yml` with id 7f, rev 3:
//
//   closed                            declined, while the policy's `ci.yml` still has id 7f
//   merged, base at rev 3 or higher   delivered
//   merged, base back at rev 2        reverted, since only a revert lowers a rev
//
// A direct commit has no mark, so there the base's history is searched for a commit that lowers the rev.

/** A repo turned a change to one path down: it closed the pull request, or reverted what it had merged. */
export interface Decline {
  kind: "declined" | "reverted";
  /** The version that it turned down. */
  file: MarkedFile;
  group: string | null;
  url: string | null;
}

/** A commit of the base that is not ours and changed the state, with the tree before it. */
export interface StateEdit {
  commit: Revision;
  before: Tree;
}

export interface DeclineInput {
  desired: DesiredState;
  base: Tree;
  baseName: string | undefined;
  offers: readonly Offer[];
  /** Our branches by name, including any that the settings no longer name. */
  branches: ReadonlyMap<string, PullRequestBranch>;
  /** The paths that the repo lacks, as a mark would record them. */
  pending: ReadonlyMap<string, MarkedFile>;
  /**
   * Newest first. For changes that leave no mark, as with no pull request. Where pull requests are used it is empty,
   * unless `isInDoubt`. May throw a `Need`.
   */
  stateEdits(isInDoubt: boolean): readonly StateEdit[];
}

/** What the repo has turned down at each pending path, newest first. May throw a `Need`. */
export function declinesOf(input: DeclineInput): Map<string, Decline[]> {
  const declines = new Map<string, Decline[]>();
  if (input.pending.size === 0) return declines;
  const marked = fromMarks(input);
  const reverted = new Set(marked.flatMap(([path, { kind, file }]) => (kind === "reverted" && file.id ? path : [])));
  // Reverts apply cleanly only from the newest back, so one among the last few merges may have older ones behind it.
  const committed = fromCommits(input, reverted.size > 0 || isInDoubt(input));
  for (const [path, decline] of [...marked, ...committed.filter(([path]) => !reverted.has(path))]) {
    remember(declines, path, () => []).push(decline);
  }
  return declines;
}

type Found = [path: string, decline: Decline];

function fromMarks({ desired, base, baseName, offers, branches, pending }: DeclineInput): Found[] {
  const pulls = [...branches.values()].flatMap((branch) => {
    const { open, closed, merged } = branch;
    const group = offers.find((offer) => offer.branch === branch)?.group.name ?? null;
    const listed = (state: string) => (pull: PullRequest) => ({ ...pull, state, group });
    const delivered = merged.filter((pull) => pull.base === baseName);
    return [
      ...(open ? [open] : []).map(listed("open")),
      ...closed.map(listed("closed")),
      ...delivered.map(listed("merged")),
    ];
  });
  // People delete a damaged state to repair it, and that is no revert.
  const canTell = readLock(base) !== undefined || !isGoverned(base);
  let revs: ReturnType<typeof readRevs> | undefined;
  const isReverted = (path: string, { rev = 0, was }: MarkedFile) => {
    revs ??= readRevs(base);
    return canTell && (was === undefined ? revs(path) < rev : was === configIn(desired, base));
  };

  const found: Found[] = [];
  // A merged change to a path cancels all earlier declines of that path. A pull request of another branch can have a
  // lower number and still be closed later, which its higher `rev` shows.
  const mergedRevs = new Map<string, number>();
  const isSettled = (kind: Decline["kind"], path: string, { rev = 0 }: MarkedFile) =>
    mergedRevs.has(path) && (kind === "reverted" || rev <= (mergedRevs.get(path) ?? 0));
  for (const { body, state, group, url } of pulls.sort((a, b) => b.number - a.number)) {
    const mark = readMark(body);
    const note = (kind: Decline["kind"], files: FileLists["files"] = new Map()) => {
      for (const [path, file] of files) {
        if (!pending.has(path) || isSettled(kind, path, file)) continue;
        if (kind === "declined" || isReverted(path, file)) found.push([path, { kind, file, group, url }]);
      }
    };
    if (mark?.lists) {
      const { files, declined, reverted } = mark.lists;
      if (state !== "open") note(state === "closed" ? "declined" : "reverted", files);
      if (state === "merged") for (const [path, { rev = 0 }] of files) remember(mergedRevs, path, () => rev);
      note("declined", declined);
      note("reverted", reverted);
      continue;
    }
    // A mark with no list of files, as format 1 wrote it, covers the whole change.
    const fits = mark?.change === changeId(desired);
    if (state === "closed" && fits) note("declined", pending);
    if (state !== "merged") continue;
    // The repo may have reverted it, or the policy may be back at it. So it is offered, but a person has to merge it.
    if (fits) note("reverted", new Map(Array.from(pending, ([path, { rev }]) => [path, { id: "", rev }])));
    break;
  }
  return found;
}

/** Whether the repo lacks what its last pull request brought, if that is from before marks listed files. */
function isInDoubt({ desired, base, offers }: DeclineInput): boolean {
  const lock = readLock(base);
  const mark = readMark(offers[0]?.branch.merged[0]?.body);
  if (!lock || lock.version >= STATE_VERSION || !mark) return false;
  // As `changeId`, of what the repo has.
  const cache = [...desired.satelliteConfig.requiredCache.keys()].map((path) => [path, entryAt(base, path)?.id]);
  return mark.change !== digest(lock.output, entryAt(base, MANAGED_FILE)?.id, cache);
}

function fromCommits({ desired, base, pending, stateEdits }: DeclineInput, inDoubt: boolean): Found[] {
  const edits = isGoverned(base) ? stateEdits(inDoubt) : [];
  // A state that was deleted and made again counts from the start.
  const gap = edits.findIndex(({ commit }) => !isGoverned(commit.tree));
  const revsNow = readRevs(base);
  return gather(gap < 0 ? edits : edits.slice(0, gap), ({ commit, before }) => {
    const [earlier, later] = gather([before, commit.tree], (tree) => orNothing(() => readLock(tree) && readRevs(tree)));
    const isRevert = /^(This reverts commit|Revert) /m.test(commit.message);
    const undid = (path: string) => {
      const isConfig = path === MANAGED_FILE;
      if (!isConfig && !(earlier && later)) return false;
      if (!isConfig && earlier?.(path)) return earlier(path) > Math.max(later?.(path) ?? 0, revsNow(path));
      // The config has no `rev`, and neither has a file that format 1 brought.
      const idIn = (tree: Tree) => (isConfig ? entryAt(tree, path) : readRows(tree).get(path)?.file)?.id;
      const [was, became, is] = isRevert ? [before, commit.tree, base].map(idIn) : [];
      return was !== became && became === is;
    };
    return [...pending.keys()].filter(undid).map((path): Found => {
      const file = { ...pending.get(path), id: hasReceived(desired, before, path) ? desiredId(desired, path) : "" };
      return [path, { kind: "reverted", file, group: null, url: null }];
    });
  }).flat();
}
