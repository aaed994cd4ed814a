import type { Revision } from "../pull-request/branch.js";
import { type Decision, leaveAsItIs } from "../pull-request/lifecycle.js";
import type { PullRequestBranch } from "../pull-request/proposal.js";
import type { Tree } from "../tree.js";
import type { FileChange } from "../update/report.js";
import type { Unit } from "../update/units.js";
import { type Group, groupsOf } from "./catalog/groups.js";
import { refreshTies } from "./catalog/refresh-rules.js";
import { type Decline, type DeclineInput, declinesOf } from "./declines.js";
import { type CommandsFor, decideFor, type Present } from "./group-proposal.js";
import { decisivePaths, type Offer, offerOf } from "./offers.js";
import { GOVERNED_ELSEWHERE, isGovernedElsewhere } from "./other-policy.js";
import { pendingChanges } from "./pending.js";
import { changeId, emptyPlan, isBookkeeping, planCommit } from "./plan.js";
import type { PolicyHistory } from "./policy-history.js";
import { splitUnits } from "./split.js";
import { fileKeys, type Lacking, NOTHING_LACKING, type Waits } from "./waves.js";

export interface RepoInput extends Pick<DeclineInput, "desired" | "baseName" | "stateEdits"> {
  base: Revision;
  /** Our branches by name, including any that the settings no longer name. */
  branches: ReadonlyMap<string, PullRequestBranch>;
  /** What earlier waves still lack. */
  waits: Waits | undefined;
  /** The policy's commits, or `undefined` if they cannot be read. May throw a `Need`. */
  history(): PolicyHistory | undefined;
  present: Present;
  /** Runs the commands of the stack's `refresh` for one pull request. */
  commandsFor: CommandsFor;
}

/** All that a run is to do in one repo. */
export interface RepoPlan {
  /** In the order in which to carry them out. */
  decisions: Array<{ group: Group; decision: Decision }>;
  /** Why some files wait, as for an earlier wave. */
  waiting?: string;
  declines: Decline[];
  /** Markers that were merged are still there. */
  hasOldConflicts: boolean;
  /** The changes that no decision has: those that wait, for a wave or for an old conflict. */
  otherFiles: FileChange[];
  lacking: Lacking;
}

/** Works out what a repo lacks, leaves out what it has declined, and splits the rest into pull requests. May throw a `Need`. */
export function planRepo(input: RepoInput): RepoPlan {
  const { desired, base, waits } = input;
  if (isGovernedElsewhere(desired, base.tree, input.history)) {
    const nothing = { decisions: [], declines: [], hasOldConflicts: false, otherFiles: [], lacking: NOTHING_LACKING };
    return { ...nothing, waiting: GOVERNED_ELSEWHERE };
  }
  const groups = groupsOf(desired.satellite);
  const whole = planCommit(desired, base.tree);
  const offers = groups.all.map((group) =>
    offerOf(desired, group, input.branches.get(group.settings.branch) as PullRequestBranch),
  );
  const pending = pendingChanges(desired, base.tree, offers, input.history);
  const declines = declinesOf({ ...input, base: base.tree, offers, pending: pending.files });

  const isOffered = ({ paths }: Unit) => offers.some(({ isCurrent }) => decisivePaths(desired, paths).every(isCurrent));
  const declineOf = ({ paths }: Unit) => {
    const found = decisivePaths(desired, paths).map((path) =>
      // The oldest record names the closed pull request. Later marks only carry it forward.
      declines.get(path)?.findLast(({ file }) => file.id === pending.files.get(path)?.id),
    );
    return found.every(Boolean) ? found[0] : undefined;
  };
  const isWorkedOn = ({ paths }: Unit) =>
    offers.some(({ branch, isEdited, brings }) => branch.isOpen && paths.some(isEdited) && paths.some(brings));
  // To reopen a pull request takes the decline back, and so does work on a later change to the same file.
  const isDeclined = (units: Unit[]) => units.every(declineOf) && !units.every(isOffered) && !units.some(isWorkedOn);
  const declined = new Set(whole.units.filter((unit) => !pending.isWhole && isDeclined([unit])));
  if (pending.isWhole && isDeclined(whole.units)) for (const unit of whole.units) declined.add(unit);
  const accepted = whole.units.filter((unit) => !declined.has(unit));

  const waitOf = (unit: Unit) => {
    const wait = waits?.(fileKeys(desired, unit.paths));
    return wait && (wait.isReverted || !isOffered(unit)) ? wait.reason : undefined;
  };
  const isHeld = (unit: Unit) => waitOf(unit) !== undefined;
  // To take a file off its branch would drop a person's edit to it, so such a file does not wait.
  const mustWait = (units: readonly Unit[]) => units.some(isHeld) && !units.some(isWorkedOn);
  const isAheadOfWave = (units: readonly Unit[]) =>
    units.some(({ paths }) => waits?.(fileKeys(desired, paths))) && units.some(isWorkedOn);
  const kept = accepted.some(isHeld) ? undefined : releasedPullRequest(input, offers[0] as Offer);
  const groupOfAll = mustWait(accepted) ? undefined : groups.main;
  const assigned =
    pending.isWhole || kept
      ? new Map(accepted.map((unit) => [unit, groupOfAll]))
      : splitUnits({
          ...pending,
          units: accepted,
          groups,
          offers,
          isOffered,
          tiesOf: refreshTies(
            desired.satellite.stack.refresh,
            accepted.flatMap(({ paths }) => paths),
          ),
          mustWait,
        });

  const oldConflicts = pending.isWhole || kept ? [] : whole.conflicts.filter((path) => !pending.files.has(path));
  const split = { ...input, whole, pending, declines, declined, assigned, oldConflicts, isAheadOfWave };
  const decisions = offers.map((offer, index) => ({
    group: offer.group,
    decision: (index === 0 && kept) || decideFor(offer, split),
  }));

  const pathsOf = (units: Iterable<Unit>) => [...units].flatMap(({ paths }) => paths);
  const held = accepted.filter((unit) => !assigned.get(unit));
  const idle = new Set([...oldConflicts, ...pathsOf(held)]);
  const reverted = [...declined].filter((unit) => declineOf(unit)?.kind === "reverted");
  return {
    decisions: [...leftOver(input, groups.main, offers), ...decisions],
    waiting: held.map(waitOf).find(Boolean),
    declines: [...declined].flatMap((unit) => declineOf(unit) ?? []),
    hasOldConflicts: oldConflicts.length > 0,
    otherFiles: whole.files.filter(({ path }) => idle.has(path)),
    lacking: {
      pending: fileKeys(desired, [...pathsOf(accepted), ...oldConflicts]),
      reverted: fileKeys(desired, pathsOf(reverted)),
    },
  };
}

/** An open pull request from before files were listed stays whole and untouched, for as long as its id fits. */
function releasedPullRequest({ desired, base, present }: RepoInput, { group, branch, marked }: Offer) {
  if (marked || !branch.isOpen || branch.commits?.changeId !== changeId(desired)) return undefined;
  const plan = (tree: Tree) => planCommit(desired, tree);
  return leaveAsItIs({ ...present(group, () => undefined), id: changeId(desired), plan, isBookkeeping }, base, branch);
}

/** Closes what is open from branches that the settings no longer name. */
function leftOver({ branches, present }: RepoInput, main: Group, offers: readonly Offer[]): RepoPlan["decisions"] {
  const isNamed = (branch: PullRequestBranch) => offers.some((offer) => offer.branch === branch);
  return [...branches.values()]
    .filter((branch) => !isNamed(branch))
    .map((branch) => {
      const whyClosed = "the policy no longer uses this branch. What is still needed comes in a new request";
      const proposal = { ...present(main, () => undefined), id: "", plan: emptyPlan, whyClosed };
      return { group: main, decision: { kind: "retire", proposal, branch, plan: emptyPlan() } };
    });
}
