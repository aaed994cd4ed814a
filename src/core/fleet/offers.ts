import { once } from "../memo.js";
import { MANAGED_FILE } from "../paths.js";
import { holdsPeopleWork } from "../pull-request/branch.js";
import type { MarkedFile } from "../pull-request/file-list.js";
import { readMark } from "../pull-request/marks.js";
import type { PullRequestBranch } from "../pull-request/proposal.js";
import { successorOf } from "../pull-request/tree-merge.js";
import { readRows } from "../update/state/state.js";
import { contentKey } from "../update/state/state-index.js";
import type { Group } from "./catalog/groups.js";
import type { DesiredState } from "./desired-state.js";
import { desiredId, hasReceived } from "./plan.js";

/** What one group's branch offers a repo before this run. The methods may throw a `Need`. */
export interface Offer {
  group: Group;
  branch: PullRequestBranch;
  hasPeopleWork: boolean;
  /** The files that the mark of its open pull request records. */
  marked: ReadonlyMap<string, MarkedFile> | undefined;
  /** Whether anyone's commit on the branch changes the file or its baseline. */
  has(path: string): boolean;
  /** Whether the branch has an unmerged change of ours to the path. */
  brings(path: string): boolean;
  /** Whether a person has edited the file on the branch, under whichever name it has there. */
  isEdited(path: string): boolean;
  /** Whether the open pull request has the policy's current version of the file. */
  isCurrent(path: string): boolean;
}

export function offerOf(desired: DesiredState, group: Group, branch: PullRequestBranch): Offer {
  const hasPeopleWork = holdsPeopleWork(branch.commits);
  const commits = branch.isOpen || hasPeopleWork ? branch.commits : undefined;
  const marked = readMark(branch.open?.body)?.lists?.files;
  const rows = once(
    () =>
      commits &&
      [hasPeopleWork ? commits.lastShared() : commits.forkPoint, commits.tip.tree].map((tree) => readRows(tree)),
  );
  const movesBaseline = (path: string) => {
    const [before, after] = rows()?.map((each) => each.get(path)) ?? [];
    // In format 1 every `rev` is 0.
    return before?.rev !== after?.rev || contentKey(before?.file) !== contentKey(after?.file);
  };
  // The mark saves reading the branch's state. It says nothing of what a person did, and a plain remote has none.
  const has = (path: string) =>
    marked?.has(path) || ((!marked || hasPeopleWork) && (commits?.changes.has(path) || movesBaseline(path)));
  const brings = (path: string) => (path === MANAGED_FILE ? has(path) : marked?.has(path) || movesBaseline(path));
  return {
    group,
    branch,
    hasPeopleWork,
    marked,
    has,
    brings,
    isEdited(path) {
      if (!hasPeopleWork || !commits) return false;
      const edited = commits.editedByPeople();
      return edited.includes(path) || edited.includes(successorOf(commits.unmerged(), path) ?? path);
    },
    isCurrent(path) {
      if (marked) return marked.get(path)?.id === desiredId(desired, path);
      const isOurs = hasPeopleWork ? brings : has;
      return branch.isOpen && commits !== undefined && isOurs(path) && hasReceived(desired, commits.tip.tree, path);
    },
  };
}

/** A unit's paths that the policy has files for, without old names and the repo's own. All, if it only deletes. */
export function decisivePaths({ composition }: DesiredState, paths: readonly string[]): readonly string[] {
  const managed = paths.filter((path) => composition.files.has(path) || path === MANAGED_FILE);
  return managed.length > 0 ? managed : paths;
}
