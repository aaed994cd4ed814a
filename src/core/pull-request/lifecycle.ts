import { gather } from "../need.js";
import { entryAt, overlay, sameEntry, type Tree, type Writes } from "../tree.js";
import type { FileChange } from "../update/report.js";
import { needsReview } from "./auto-merge.js";
import { type Branch, holdsPeopleWork, type Revision, replayOnto } from "./branch.js";
import { readMark } from "./marks.js";
import type { ChangePlan, DeliveryResult, Proposal, PullRequest, PullRequestBranch } from "./proposal.js";
import { afterMerge } from "./tree-merge.js";

/** A commit to make: `writes` on the tree of `parent`. One that `joins` our branch's tip is a merge commit. */
export interface NewRevision {
  parent: Revision;
  joins?: Revision;
  /** It takes nothing from the tip that it joins, and so counts as if it had replaced the branch. */
  supersedes?: boolean;
  writes: Writes;
}

type Action =
  | { kind: "nothing" | "commit" }
  | { kind: "declined"; url: string }
  | { kind: "propose"; push: NewRevision | undefined };

export type Decision = Action & { proposal: Proposal; branch: PullRequestBranch; plan: ChangePlan };

/** What to do about one proposal, given the base and what our branch holds. May throw a `Need`. */
export function decide(proposal: Proposal, base: Revision, branch: PullRequestBranch): Decision {
  const { commits, open } = branch;
  const plan = proposal.plan(base.tree);
  const about = { proposal, branch, plan };
  if (plan.writes.size === 0) return { ...about, kind: "nothing" };
  const offers = (pullRequest: PullRequest | undefined) => readMark(pullRequest?.body)?.change === proposal.id;
  // Reopening a pull request takes the refusal back.
  const declined = offers(open) ? undefined : branch.closed.find(offers);
  if (declined) return { ...about, kind: "declined", url: declined.url };

  if (commits && holdsPeopleWork(commits)) {
    const { onTop, push } = buildOn(commits, base, proposal);
    return {
      ...about,
      kind: "propose",
      plan: { ...plan, conflicts: onTop.conflicts, files: stackFiles(plan, onTop) },
      push,
    };
  }
  if (proposal.delivery.direct && !needsReview(plan)) return { ...about, kind: "commit" };
  // A forge may be slow to notice that we have pushed onto the base's tip.
  const isBlocked = open?.mergeable === false && !commits?.tip.parents.includes(base.id);
  const isPushed =
    commits?.changeId === proposal.id &&
    !isBlocked &&
    deliversPlan(commits, base.tree, plan.writes, proposal) &&
    !commits.isStranded();
  return { ...about, kind: "propose", push: isPushed ? undefined : { parent: base, writes: plan.writes } };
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
  if (!branch.isOpen || !holdsPeopleWork(branch.commits)) return { status, branch: null, url: null };
  return { status, ...ours, reason: "Our branch stays, since it has a person's commits." };
}

/** The branch carries its own state, so planning on it merges the new change with the person's edits. */
function buildOn(
  branch: Branch,
  base: Revision,
  proposal: Proposal,
): { onTop: ChangePlan; push: NewRevision | undefined } {
  const planOn = (tree: Tree) => proposal.plan(tree, branch.changeMessage);
  const onTip = planOn(branch.tip.tree);
  const stacked = { forkPoint: branch.forkPoint, changes: new Map([...branch.changes, ...onTip.writes]) };
  const merges = !gather(stacked.changes.keys(), (path) => afterMerge(stacked, base.tree, path)).includes("conflict");
  const replayed = merges ? undefined : replayOnto(base.tree, branch);
  if (!replayed || replayed.stuck.length > 0) {
    const { writes } = onTip;
    const push = writes.size > 0 ? { parent: branch.tip, writes } : undefined;
    return { onTop: withStuck(onTip, replayed?.stuck ?? []), push };
  }
  const onTop = planOn(overlay(replayed.writes, base.tree));
  const writes = new Map([...replayed.writes, ...onTop.writes]);
  return { onTop, push: { parent: base, joins: branch.tip, writes } };
}

/** A branch that does not merge waits for a person as much as one with markers does. */
function withStuck(plan: ChangePlan, stuck: readonly string[]): ChangePlan {
  const note = "The base branch changed it too, so merge that into this branch first.";
  const paths = stuck.filter((path) => !plan.conflicts.includes(path));
  const files = paths.map((path): FileChange => ({ path, layer: "", change: "conflict", note }));
  return { ...plan, files: [...plan.files, ...files], conflicts: [...plan.conflicts, ...paths] };
}

/** Whether merging the branch now would give what we would propose now. */
function deliversPlan(branch: Branch, base: Tree, writes: Writes, { isBookkeeping }: Proposal): boolean {
  return gather(new Set([...branch.changes.keys(), ...writes.keys()]), (path) => {
    const merged = afterMerge(branch, base, path);
    if (merged === "conflict") return false;
    return isBookkeeping?.(path) || sameEntry(merged, writes.has(path) ? writes.get(path) : entryAt(base, path));
  }).every(Boolean);
}

/** The pull request's files: those of the whole change, with the conflicts that its branch still has. */
function stackFiles(whole: ChangePlan, onTop: ChangePlan): FileChange[] {
  const files = new Map<string, FileChange>();
  for (const file of whole.files) {
    const { path, layer } = file;
    files.set(path, whole.conflicts.includes(path) ? { path, layer, change: "merged" } : file);
  }
  for (const file of onTop.files) {
    if (onTop.conflicts.includes(file.path))
      files.set(file.path, { ...file, layer: files.get(file.path)?.layer ?? file.layer, change: "conflict" });
  }
  return [...files.values()];
}
