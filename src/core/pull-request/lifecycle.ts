import { gather } from "../need.js";
import { entryAt, overlay, sameEntry, type Tree, type Writes } from "../tree.js";
import { withLookalikesEncoded } from "../update/lookalikes.js";
import type { FileChange } from "../update/report.js";
import { type Branch, type Revision, replayOnto } from "./branch.js";
import { afterMerge } from "./tree-merge.js";

export interface Planned {
  /** Empty when the tree needs nothing. */
  writes: Writes;
  files: FileChange[];
  conflicts: readonly string[];
  /** The repo's first contact with the template, which a person must see. */
  adoption: boolean;
}

/** A change that we want a repo to have. */
export interface Change {
  /** The same for the same content, whatever its title or the commit that it is made on. */
  id: string;
  /** What it takes to put the change into `tree`. `hasHadIt` if we pushed it there before. May throw a `Need`. */
  plan(tree: Tree, hasHadIt?: boolean): Planned;
  /** Files that record how the change was made. A difference in them alone is no reason to push. */
  isBookkeeping?(path: string): boolean;
}

export interface Situation {
  base: Revision;
  branch: Branch | undefined;
  /** The ids of changes whose pull requests a person closed. */
  declined: readonly string[];
  /** The forge finds that our open pull request conflicts with its base. */
  isUnmergeable: boolean;
  /** Commit to the base where that is safe. */
  direct: boolean;
}

/** A commit to make: `writes` on the tree of `parent`. One that `joins` our branch's tip is a merge commit. */
export interface NewRevision {
  parent: Revision;
  joins?: Revision;
  writes: Writes;
}

export type Decision = { plan: Planned } & (
  | { kind: "nothing" }
  | { kind: "declined" }
  | { kind: "commit" }
  | { kind: "propose"; push: NewRevision | undefined }
);

/** Work of a person's that exists nowhere but on our branch. */
export function holdsPeopleWork(branch: Branch | undefined): boolean {
  return branch?.hasPeopleWork === true && !branch.isMerged;
}

export function decide(change: Change, { base, branch, declined, direct, isUnmergeable }: Situation): Decision {
  const plan = change.plan(base.tree);
  if (plan.writes.size === 0) return { kind: "nothing", plan };
  if (declined.includes(change.id)) return { kind: "declined", plan };

  if (branch && holdsPeopleWork(branch)) {
    const { onTop, push } = buildOn(branch, base, change);
    return { kind: "propose", plan: { ...plan, conflicts: onTop.conflicts, files: stackFiles(plan, onTop) }, push };
  }
  if (direct && !plan.adoption && plan.conflicts.length === 0) return { kind: "commit", plan };
  // A forge may be slow to notice that we have pushed onto the base's tip.
  const isBlocked = isUnmergeable && !branch?.tip.parents.includes(base.id);
  const isPushed =
    branch?.changeId === change.id &&
    !isBlocked &&
    deliversPlan(branch, base.tree, plan.writes, change) &&
    !branch.isStranded();
  return { kind: "propose", plan, push: isPushed ? undefined : { parent: base, writes: plan.writes } };
}

/** The branch carries its own state, so planning on it merges the new change with the person's edits. */
function buildOn(branch: Branch, base: Revision, change: Change): { onTop: Planned; push: NewRevision | undefined } {
  const planOn = (tree: Tree) => change.plan(tree, branch.changeId === change.id);
  const onTip = planOn(branch.tip.tree);
  const stacked = { forkPoint: branch.forkPoint, changes: new Map([...branch.changes, ...onTip.writes]) };
  const merges = !gather(stacked.changes.keys(), (path) => afterMerge(stacked, base.tree, path)).includes("conflict");
  const replayed = merges ? undefined : replayOnto(base.tree, branch);
  if (!replayed || replayed.stuck.length > 0) {
    const writes = withLookalikesEncoded(onTip.writes, branch.forkPoint, branch.changes);
    const push = writes.size > 0 ? { parent: branch.tip, writes } : undefined;
    return { onTop: withStuck(onTip, replayed?.stuck ?? []), push };
  }
  const onTop = planOn(overlay(replayed.writes, base.tree));
  const writes = withLookalikesEncoded(new Map([...replayed.writes, ...onTop.writes]), base.tree);
  return { onTop, push: { parent: base, joins: branch.tip, writes } };
}

/** A branch that does not merge waits for a person as much as one with markers does. */
function withStuck(plan: Planned, stuck: readonly string[]): Planned {
  const note = "The base branch changed it too, so merge that into this branch first.";
  const paths = stuck.filter((path) => !plan.conflicts.includes(path));
  const files = paths.map((path): FileChange => ({ path, layer: "", change: "conflict", note }));
  return { ...plan, files: [...plan.files, ...files], conflicts: [...plan.conflicts, ...paths] };
}

/** Whether merging the branch now would give what we would propose now. */
function deliversPlan(branch: Branch, base: Tree, writes: Writes, { isBookkeeping }: Change): boolean {
  return gather(new Set([...branch.changes.keys(), ...writes.keys()]), (path) => {
    const merged = afterMerge(branch, base, path);
    if (merged === "conflict") return false;
    return isBookkeeping?.(path) || sameEntry(merged, writes.has(path) ? writes.get(path) : entryAt(base, path));
  }).every(Boolean);
}

/** The pull request's files: those of the whole change, with the conflicts that its branch still has. */
function stackFiles(whole: Planned, onTop: Planned): FileChange[] {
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
