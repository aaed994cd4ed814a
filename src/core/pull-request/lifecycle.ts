import { gather } from "../need.js";
import { STATE_DIRECTORY } from "../paths.js";
import { entryAt, overlay, sameEntry, subtree, type Tree, type Writes } from "../tree.js";
import type { FileChange } from "../update/report.js";
import { needsReview } from "./auto-merge.js";
import { type Branch, holdsPeopleWork, type Revision } from "./branch.js";
import { readMark } from "./marks.js";
import type { ChangePlan, Proposal, PullRequest, PullRequestBranch } from "./proposal.js";
import type { DeliveryResult } from "./result.js";
import {
  afterMerge,
  differencesFrom,
  diffTrees,
  type Fork,
  isUntouched,
  lostRenames,
  replayOnto,
} from "./tree-merge.js";

/** A commit to make: `writes` on the tree of `parent`. One that `joins` our branch's tip is a merge commit. */
export interface NewRevision {
  parent: Revision;
  joins?: Revision;
  /** It takes nothing from the tip that it joins, and so counts as if it had replaced the branch. */
  supersedes?: boolean;
  writes: Writes;
}

type Action =
  /** With a `push`, that takes a withdrawn change off a branch that has a person's commits. */
  | { kind: "nothing"; push?: NewRevision }
  | { kind: "commit" }
  /** The settings no longer name the branch. */
  | { kind: "retire" }
  | { kind: "declined"; url: string }
  | { kind: "propose"; push: NewRevision | undefined };

export type Decision = Action & { proposal: Proposal; branch: PullRequestBranch; plan: ChangePlan };

/** What to do about one proposal, given the base and what our branch holds. May throw a `Need`. */
export function decide(proposal: Proposal, base: Revision, branch: PullRequestBranch): Decision {
  const { commits, open } = branch;
  const plan = proposal.plan(base.tree);
  const about = { proposal, branch, plan };
  const builtOn = holdsPeopleWork(commits) ? commits : undefined;
  if (plan.writes.size === 0 && !(builtOn && branch.isOpen)) return { ...about, kind: "nothing" };
  // A mark that lists its files is declined path by path, before a proposal is made.
  const offers = (pullRequest: PullRequest | undefined, mark = readMark(pullRequest?.body)) =>
    mark?.change === proposal.id && (pullRequest === open || !mark.lists?.files.size);
  // Reopening a pull request takes the decline back.
  const declined = offers(open) ? undefined : branch.closed.find((each) => offers(each));
  if (declined && plan.writes.size > 0) return { ...about, kind: "declined", url: declined.url };

  if (builtOn) {
    const { onTop, push, stuck } = buildOn(builtOn, base, proposal, open?.mergeable === false);
    // Withdrawing a change can conflict with a person's edit too.
    if (plan.writes.size === 0 && onTop.conflicts.length === 0) return { ...about, kind: "nothing", push };
    return { ...about, kind: "propose", plan: stacked(plan, withStuck(onTop, stuck)), push };
  }
  if (proposal.delivery.direct && !needsReview(plan)) return { ...about, kind: "commit" };
  // A forge may be slow to notice that we have pushed onto the base's tip.
  const isBlocked = open?.mergeable === false && !commits?.tip.parents.includes(base.id);
  const isPushed =
    commits?.changeId === proposal.id &&
    !isBlocked &&
    deliversPlan(commits, base.tree, plan.writes, proposal.isBookkeeping) &&
    !commits.isStranded();
  return { ...about, kind: "propose", push: isPushed ? undefined : { parent: base, writes: plan.writes } };
}

/**
 * For a branch that an earlier release pushed with this very change: the decision not to push, unless the base has
 * changed its files since and it no longer fits. This release may merge otherwise, and that is no reason to push.
 */
export function leaveAsItIs(proposal: Proposal, base: Revision, branch: PullRequestBranch): Decision | undefined {
  const decision = decide(proposal, base, branch);
  const { commits, open } = branch;
  if (decision.kind === "propose" && !decision.push) return decision;
  if (!commits || commits.hasPeopleWork || open?.mergeable === false || decision.plan.writes.size === 0)
    return undefined;
  const paths = [...commits.changes.keys(), ...decision.plan.writes.keys()];
  if (!isUntouched(paths, base.tree, commits) || commits.isStranded()) return undefined;
  const plan = stacked(decision.plan, proposal.plan(commits.tip.tree));
  return { proposal, branch, plan, kind: "propose", push: undefined };
}

/** What a decision amounts to while nothing has been written. */
export function preview(decision: Decision, base: string | undefined): DeliveryResult {
  if (decision.kind === "declined") return { status: "declined", branch: null, url: decision.url };
  if (decision.kind === "commit") return { status: "would-update", branch: base ?? null, url: null };
  const { branch, plan } = decision;
  const hasConflict = plan.conflicts.length > 0;
  const ours = { branch: branch.name, url: branch.open?.url ?? null };
  if (decision.kind === "propose") {
    const isPending = decision.push === undefined && branch.isOpen;
    return { status: hasConflict ? "conflict" : isPending ? "pending" : "would-update", ...ours };
  }
  const status = hasConflict ? "conflict" : "in-sync";
  const stays = decision.kind === "nothing" && branch.isOpen && holdsPeopleWork(branch.commits);
  if (!stays) return { status, branch: null, url: null };
  return { status, ...ours, reason: "Our branch stays, since it has a person's commits." };
}

/**
 * Updates a branch that has a person's commits. It plans on the branch merged into the base, which has the branch's
 * state, so the new change merges with the person's edits. The result is a plain commit on the tip if a forge's merge of
 * that would give the same files, and else a merge commit with the base.
 */
function buildOn(
  branch: Branch,
  base: Revision,
  proposal: Proposal,
  isBlocked: boolean,
): { onTop: ChangePlan; push: NewRevision | undefined; stuck: readonly string[] } {
  const planOn = (tree: Tree) => proposal.plan(tree, branch.changeMessage);
  const onTip = (writes: Writes) => {
    const needed = differencesFrom(branch.tip.tree, writes);
    return needed.size > 0 ? { parent: branch.tip, writes: needed } : undefined;
  };
  const withWrites = ({ forkPoint, changes }: Fork, writes: Writes) => ({
    forkPoint,
    changes: differencesFrom(forkPoint, new Map([...changes, ...writes])),
  });

  const restarted = proposal.restart?.(branch, base.tree);
  const start = restarted ? { writes: restarted, stuck: [] } : replayOnto(base.tree, branch.unmerged());
  if (start.stuck.length > 0) {
    // Until a person has merged the base, the branch can only start again from where it left that.
    const rewound = proposal.restart?.(branch, branch.lastShared());
    const tree = rewound ? overlay(rewound, branch.lastShared()) : branch.tip.tree;
    const onTop = planOn(tree);
    const all = new Map([...diffTrees(branch.tip.tree, tree), ...onTop.writes]);
    // The new change may be what makes it merge.
    const { writes, stuck } = replayOnto(base.tree, withWrites(branch.unmerged(), all));
    if (stuck.length > 0) return { onTop, push: onTip(all), stuck };
    start.writes = writes;
  }
  const onTop = planOn(overlay(start.writes, base.tree));
  const writes = differencesFrom(base.tree, new Map([...start.writes, ...onTop.writes]));
  // A forge may be slow to notice that the branch has taken the base in.
  const mustJoin = isBlocked && branch.forkPoint.id !== base.tree.id;
  const mergesAlike = (fork: Fork) =>
    !mustJoin &&
    deliversPlan(fork, base.tree, writes, proposal.isGenerated) &&
    lostRenames(fork, base.tree).length === 0;
  if (mergesAlike(branch)) return { onTop, push: undefined, stuck: [] };
  const joining = { parent: base, joins: branch.tip, writes };
  // The plan has counted on from the base's state, so a branch that lacks that state has to take it in.
  const hasState = subtree(base.tree, STATE_DIRECTORY).id === subtree(branch.forkPoint, STATE_DIRECTORY).id;
  const fitsOnTip = !restarted && hasState && mergesAlike(withWrites(branch, onTop.writes));
  return { onTop, push: fitsOnTip ? onTip(onTop.writes) : joining, stuck: [] };
}

/** A branch that does not merge waits for a person as much as one with markers does. */
function withStuck(plan: ChangePlan, stuck: readonly string[]): ChangePlan {
  const note = "The base branch changed it too, so merge that into this branch first.";
  const paths = stuck.filter((path) => !plan.conflicts.includes(path));
  const files = paths.map((path): FileChange => ({ path, layer: "", change: "conflict", note }));
  return { ...plan, files: [...plan.files, ...files], conflicts: [...plan.conflicts, ...paths] };
}

/** Whether merging the branch now would give what we would propose now. */
function deliversPlan(branch: Fork, base: Tree, writes: Writes, isIgnored?: (path: string) => boolean): boolean {
  return gather(new Set([...branch.changes.keys(), ...writes.keys()]), (path) => {
    const merged = afterMerge(branch, base, path);
    if (merged === "conflict") return false;
    return isIgnored?.(path) || sameEntry(merged, writes.has(path) ? writes.get(path) : entryAt(base, path));
  }).every(Boolean);
}

/** What the pull request shows: the whole change, with the conflicts that its branch still has. */
function stacked(whole: ChangePlan, onTop: ChangePlan): ChangePlan {
  const files = new Map<string, FileChange>();
  for (const file of whole.files) {
    const { path, layer } = file;
    files.set(path, whole.conflicts.includes(path) ? { path, layer, change: "merged" } : file);
  }
  for (const file of onTop.files) {
    if (onTop.conflicts.includes(file.path))
      files.set(file.path, { ...file, layer: files.get(file.path)?.layer ?? file.layer, change: "conflict" });
  }
  return { ...whole, conflicts: onTop.conflicts, files: [...files.values()] };
}
