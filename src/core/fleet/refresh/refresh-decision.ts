import { type Branch, holdsPeopleWork, type Revision } from "../../pull-request/branch.js";
import { type Decision, decide } from "../../pull-request/lifecycle.js";
import { readTrailers } from "../../pull-request/marks.js";
import type { ChangePlan, Proposal, PullRequestBranch } from "../../pull-request/proposal.js";
import { entryAt, overlay, sameEntry, type Tree, type Writes } from "../../tree.js";
import type { FileChange } from "../../update/report.js";
import { readRevs } from "../../update/state/state.js";
import { concerns, type RefreshRule } from "../catalog/refresh-rules.js";
import { staleLocks } from "./lock-files.js";
import { type Earlier, type Refreshed, type RunCommand, refresh } from "./refresh.js";

export interface RefreshInput {
  rules: readonly RefreshRule[];
  run: RunCommand;
}

const STAMP_SEPARATOR = "_";

/** As `decide`, with what the stack's commands make of the change, and a word on each stale lock file. May throw a `Need`. */
export function decideRefreshed(
  proposal: Proposal,
  base: Revision,
  branch: PullRequestBranch,
  input: RefreshInput,
): Decision {
  const { commits } = branch;
  if (commits && holdsPeopleWork(commits)) return onPeoplesBranch(proposal, base, branch, commits, input);

  const decision = decide(proposal, base, branch);
  if (decision.kind !== "propose" && decision.kind !== "commit") return decision;
  const { writes } = decision.plan;
  const planned = overlay(writes, base.tree);
  const rules = triggeredBy(writes, input.rules);
  const refreshed = refresh(unblocked(rules, decision.plan), planned, earlierOn(commits, writes), input.run);
  const plan = described(
    decision.plan,
    rules,
    refreshed,
    base.tree,
    overlay(refreshed.writes, planned),
    refreshed.writes,
  );
  if (plan === decision.plan) return decision;

  plan.writes = needed(base.tree, writes, refreshed.writes);
  const final = decide({ ...stamped(proposal, refreshed), plan: () => plan }, base, branch);
  // With the same output as before, the push only records that the command need not run again.
  return final.kind === "propose" && refreshed.isNew
    ? { ...final, push: { parent: base, writes: plan.writes } }
    : final;
}

/** The commands run on what the branch is to hold, so they see a person's edits, and their output goes on top. */
function onPeoplesBranch(
  proposal: Proposal,
  base: Revision,
  branch: PullRequestBranch,
  commits: Branch,
  input: RefreshInput,
): Decision {
  const { tip, changes, forkPoint } = commits;
  const outputsIn = (tree: Tree, rules: readonly RefreshRule[]): Writes => {
    const paths = [...changes.keys()].filter((path) => rules.some((rule) => rule.covers(path)));
    const others = paths.length > 0 ? [...commits.editedByPeople(), ...proposal.plan(base.tree).writes.keys()] : [];
    return new Map(paths.filter((path) => !others.includes(path)).map((path) => [path, entryAt(tree, path)]));
  };
  // Where the branch has to join the base, what only a command wrote is not merged, but made again from the base's.
  const isFromTemplate = (path: string) => readRevs(tip.tree)(path) !== readRevs(forkPoint)(path);
  const outputs = new Map([...outputsIn(tip.tree, input.rules)].filter(([path]) => !isFromTemplate(path)));
  const lastShared = () => overlay(outputs, commits.lastShared());
  const isGenerated = (path: string) => outputs.has(path);
  const decision = {
    ...decide({ ...proposal, isGenerated }, base, { ...branch, commits: { ...commits, lastShared } }),
    branch,
  };
  if (decision.kind !== "propose" && decision.kind !== "nothing") return decision;

  const revision = decision.push ?? { parent: tip, writes: new Map() };
  const isOnTip = revision.parent === tip;
  const triggered = triggeredBy(decision.plan.writes, input.rules);
  const withdrawn = triggeredBy(isOnTip ? revision.writes : new Map(), input.rules).filter(
    (rule) => !triggered.includes(rule),
  );
  const writes = new Map([...outputsIn(forkPoint, withdrawn), ...revision.writes]);
  const isEdited = (rule: RefreshRule) => commits.editedByPeople().some(rule.covers);
  const rules = input.rules.filter((rule) => triggered.includes(rule) || (withdrawn.includes(rule) && isEdited(rule)));

  const planned = overlay(writes, revision.parent.tree);
  const refreshed = refresh(unblocked(rules, decision.plan), planned, earlierOn(commits, writes), input.run);
  const [before, after] = [isOnTip ? forkPoint : base.tree, overlay(refreshed.writes, planned)];
  const push = { ...revision, writes: needed(revision.parent.tree, writes, refreshed.writes) };
  return {
    ...decision,
    proposal: stamped(proposal, refreshed),
    plan: described(decision.plan, rules, refreshed, before, after, new Map([...changes, ...refreshed.writes])),
    push: decision.push || refreshed.isNew || push.writes.size > 0 ? push : undefined,
  };
}

function triggeredBy(writes: Writes, rules: readonly RefreshRule[]): RefreshRule[] {
  return rules.filter((rule) => [...writes.keys()].some(rule.isTriggeredBy));
}

/** No command is given a file with conflict markers. */
function unblocked(rules: readonly RefreshRule[], { conflicts }: ChangePlan): RefreshRule[] {
  return rules.filter((rule) => !conflicts.some((path) => concerns(rule, path)));
}

function earlierOn(commits: Branch | undefined, planned: Writes): Earlier {
  const stamps = readTrailers(commits?.changeMessage ?? "")?.refresh?.split(STAMP_SEPARATOR);
  if (!commits || !stamps) return { stamps: [], writes: new Map() };
  const paths = [...commits.changes.keys(), ...planned.keys()];
  return { stamps, writes: new Map(paths.map((path) => [path, entryAt(commits.tip.tree, path)])) };
}

function stamped(proposal: Proposal, { stamps }: Refreshed): Proposal {
  return { ...proposal, refresh: stamps.join(STAMP_SEPARATOR) || undefined };
}

/** Both sets of writes, without the files that a command has put back as `tree` has them. */
function needed(tree: Tree, planned: Writes, refreshed: Writes): Writes {
  const isBack = (path: string) => refreshed.has(path) && sameEntry(refreshed.get(path), entryAt(tree, path));
  return new Map([...planned, ...refreshed].filter(([path]) => !isBack(path)));
}

/** Adds refreshed files, failures and stale lock files to the plan. With none, it returns the same object. */
function described(
  plan: ChangePlan,
  rules: readonly RefreshRule[],
  { results }: Refreshed,
  before: Tree,
  after: Tree,
  changed: Writes,
): ChangePlan {
  const programOf = ({ settings }: RefreshRule) => `\`${settings.run[0]}\``;
  const ran = (...kinds: string[]) => results.flatMap(({ rule, result }) => (kinds.includes(result.kind) ? rule : []));
  const manifests = [...plan.writes.keys()].filter((path) => !plan.conflicts.includes(path));
  const stale = staleLocks(manifests, before, after).filter(
    ({ manifest, lock }) => !ran("done", "would-run").some((rule) => rule.covers(manifest) && rule.covers(lock)),
  );
  if (rules.length === 0 && stale.length === 0) return plan;

  const files = [...changed.keys()].flatMap((path): FileChange[] => {
    const rule = ran("done").findLast((each) => each.covers(path));
    const [old, fresh] = [entryAt(before, path), entryAt(after, path)];
    if (!rule || sameEntry(old, fresh) || plan.files.some((file) => file.path === path)) return [];
    const change = !old ? "added" : fresh ? "updated" : "deleted";
    return [{ path, change, layer: "", note: `Refreshed by ${programOf(rule)}.` }];
  });
  const problems = results.flatMap(({ rule, result }) =>
    "reason" in result ? [{ ...result, reason: `The refresh with ${programOf(rule)} ${result.reason}.` }] : [],
  );
  const ready = unblocked(rules, plan);
  const review = [
    ...problems.map(({ reason }) => reason),
    ...rules.flatMap((rule) =>
      ready.includes(rule)
        ? []
        : `The refresh with ${programOf(rule)} follows in the run after the conflict is resolved.`,
    ),
    ...stale.map(({ manifest, lock }) => `It changes the dependencies in ${manifest}, and does not update ${lock}.`),
    ...files.flatMap(({ path, change }) => (change === "deleted" ? `The refresh deletes ${path}.` : [])),
  ];
  const remarks = [
    ...problems.map(({ reason }) => reason),
    ...ran("would-run").map(({ settings }) => `Would run \`${settings.run.join(" ")}\`.`),
    ...(stale.length > 0 && problems.length === 0 ? ["A lock file is not updated, so a person has to merge."] : []),
  ];
  return {
    ...plan,
    files: [...plan.files, ...files],
    review: [...review, ...(plan.review ?? [])],
    failures: problems.filter((problem) => problem.kind === "failed"),
    isUntried: ran("not-run").length > 0,
    remark: remarks.join(" ") || undefined,
  };
}
