import { MANAGED_FILE } from "../config/load.js";
import { once } from "../memo.js";
import type { Revision } from "../pull-request/branch.js";
import type { FileLists, MarkedFile } from "../pull-request/file-list.js";
import { type Decision, decide, leaveAsItIs } from "../pull-request/lifecycle.js";
import { digest } from "../pull-request/marks.js";
import type { Proposal, PullRequestBranch } from "../pull-request/proposal.js";
import type { Tree } from "../tree.js";
import type { UpdatePlan } from "../update/plan.js";
import type { FileChange } from "../update/report.js";
import { isGroupSlot } from "../update/slots.js";
import { readState } from "../update/state.js";
import { TREELAY_VERSION } from "../update/state-files.js";
import type { Unit } from "../update/units.js";
import { type Decline, type DeclineInput, declinesOf } from "./declines.js";
import { type Group, groupsOf } from "./groups.js";
import { decisivePaths, type Offer, offerOf } from "./offers.js";
import { changeId, configIn, emptyPlan, isBookkeeping, planCommit, planSatellite, wantedId } from "./plan.js";
import { type PolicyCommit, type PolicyHistory, SHORT_ID } from "./policy-history.js";
import { splitUnits } from "./split.js";
import { fileKeys, type Lacking, type Waits } from "./waves.js";

export interface RepoInput extends Pick<DeclineInput, "desired" | "baseName" | "stateEdits"> {
  base: Revision;
  /** By name. One that no group has is left over from other settings. */
  branches: ReadonlyMap<string, PullRequestBranch>;
  /** What earlier waves still lack. */
  waits: Waits | undefined;
  /** `undefined` if it cannot be had. May throw a `Need`. */
  history(): PolicyHistory | undefined;
  /** A pull request's settings and text. `commits` gives the policy's commits behind it, and may throw a `Need`. */
  present(group: Group, commits: () => PolicyCommit[] | undefined): Presentation;
}

export type Presentation = Pick<Proposal, "delivery" | "describe" | "now" | "policy">;

/** All that a run is to do in one repo. */
export interface RepoPlan {
  /** In the order in which to carry them out. */
  decisions: Array<{ group: Group; decision: Decision }>;
  /** Why some files wait for an earlier wave. */
  waiting?: string;
  declines: Decline[];
  /** Markers that were merged are still there. */
  hasOldConflicts: boolean;
  /** The changes that no decision has: those that wait, for a wave or for an old conflict. */
  otherFiles: FileChange[];
  lacking: Lacking;
}

/** Works out what a repo lacks, leaves out what it has declined, and deals the rest out to pull requests. May throw a `Need`. */
export function planRepo(input: RepoInput): RepoPlan {
  const { desired, base, waits } = input;
  const groups = groupsOf(desired.satellite);
  const whole = planCommit(desired, base.tree);
  const offers = groups.all.map((group) =>
    offerOf(desired, group, input.branches.get(group.settings.branch) as PullRequestBranch),
  );
  const pending = pendingChanges(input, whole, offers);
  const declines = declinesOf({ ...input, base: base.tree, offers, pending: pending.files });

  const isOffered = ({ paths }: Unit) => offers.some(({ isCurrent }) => decisivePaths(desired, paths).every(isCurrent));
  const declineOf = ({ paths }: Unit) => {
    const found = decisivePaths(desired, paths).map((path) =>
      // The oldest is the pull request that was turned down. Later ones only hand it on.
      declines.get(path)?.findLast(({ file }) => file.id === pending.files.get(path)?.id),
    );
    return found.every(Boolean) ? found[0] : undefined;
  };
  // To reopen a pull request takes the decline back.
  const isDeclined = (units: Unit[]) => units.every(declineOf) && !units.every(isOffered);
  const declined = new Set(whole.units.filter((unit) => !pending.isWhole && isDeclined([unit])));
  if (pending.isWhole && isDeclined(whole.units)) for (const unit of whole.units) declined.add(unit);
  const wanted = whole.units.filter((unit) => !declined.has(unit));

  const waitOf = (unit: Unit) => {
    const wait = waits?.(fileKeys(desired, unit.paths));
    return wait && (wait.isReverted || !isOffered(unit)) ? wait.reason : undefined;
  };
  const waiting = wanted.map(waitOf).find(Boolean);
  const kept = waiting === undefined ? releasedPullRequest(input, offers[0] as Offer) : undefined;
  const assigned =
    pending.isWhole || kept
      ? new Map(wanted.map((unit) => [unit, waiting === undefined ? groups.main : undefined]))
      : splitUnits({
          ...pending,
          units: wanted,
          groups,
          offers,
          isOffered,
          isHeld: (unit) => waitOf(unit) !== undefined,
        });

  const inUnits = new Set(pending.files.keys());
  const oldConflicts = pending.isWhole || kept ? [] : whole.conflicts.filter((path) => !inUnits.has(path));
  const split = { input, whole, pending, declines, declined, assigned, oldConflicts };
  const decisions = offers.map((offer, index) => ({
    group: offer.group,
    decision: (index === 0 && kept) || decideFor(offer, split),
  }));

  const pathsOf = (units: Iterable<Unit>) => [...units].flatMap(({ paths }) => paths);
  const idle = new Set([...oldConflicts, ...pathsOf(wanted.filter((unit) => !assigned.get(unit)))]);
  const reverted = [...declined].filter((unit) => declineOf(unit)?.kind === "reverted");
  return {
    decisions: [...leftOver(input, groups.main, offers), ...decisions],
    waiting,
    declines: [...declined].flatMap((unit) => declineOf(unit) ?? []),
    hasOldConflicts: oldConflicts.length > 0,
    otherFiles: whole.files.filter(({ path }) => idle.has(path)),
    lacking: {
      pending: fileKeys(desired, [...pathsOf(wanted), ...oldConflicts]),
      reverted: fileKeys(desired, pathsOf(reverted)),
    },
  };
}

/** The paths of the whole plan, as a mark records them, and the commits behind them. */
function pendingChanges({ desired, base, history }: RepoInput, whole: UpdatePlan, offers: readonly Offer[]) {
  const { leave } = desired.satellite.settings;
  const state = whole.units.length > 0 && !leave ? readState(base.tree) : undefined;
  const revision = state && "revision" in state.source ? state.source.revision?.slice(0, SHORT_ID) : undefined;
  const files = new Map<string, MarkedFile>();
  for (const path of whole.units.flatMap(({ paths }) => paths)) {
    files.set(path, {
      id: wantedId(desired, path),
      rev: whole.revs.get(path),
      was: path === MANAGED_FILE ? configIn(desired, base.tree) : undefined,
      since: offers.map(({ marked }) => marked?.get(path)?.since).find(Boolean) ?? revision,
    });
  }
  const hasNewOutput = ({ paths }: Unit) => paths.some((path) => path === MANAGED_FILE || whole.revs.has(path));
  return {
    files,
    /** A repo's first pull request is not split, nor is its last. */
    isWhole: whole.units.length > 0 && (!state || state.version === TREELAY_VERSION),
    hasNewOutput,
    commitsBehind(unit: Unit) {
      const { paths } = unit;
      const since = files.get(paths[0] as string)?.since;
      return history()?.commitsBehind({ desired, state, paths, since, hasNewOutput: hasNewOutput(unit) });
    },
  };
}

interface Split {
  input: RepoInput;
  whole: UpdatePlan;
  pending: ReturnType<typeof pendingChanges>;
  declines: ReadonlyMap<string, Decline[]>;
  declined: ReadonlySet<Unit>;
  /** `undefined` for a unit that waits. */
  assigned: ReadonlyMap<Unit, Group | undefined>;
  oldConflicts: readonly string[];
}

function decideFor(offer: Offer, split: Split): Decision {
  const { input, whole, pending, declines, declined, assigned, oldConflicts } = split;
  const { desired, base } = input;
  const { group, branch } = offer;
  const isMain = group.name === null;
  const units = whole.units.filter((unit) => assigned.get(unit) === group);
  const own = new Set(units.flatMap(({ paths }) => paths));
  const files = new Map([...pending.files].filter(([path]) => own.has(path)));
  const isOn = ({ paths }: Unit) => paths.some(offer.has);
  const held = [...assigned.keys()].filter((unit) => !assigned.get(unit));

  const others = new Set([...oldConflicts, ...[...pending.files.keys()].filter((path) => !own.has(path))]);
  const slot = {
    name: group.slot,
    groups: groupsOf(desired.satellite)
      .all.map(({ slot }) => slot)
      .filter(isGroupSlot),
    // A branch that is built on must also lose what the policy has withdrawn, and gain nothing that came by another.
    includes: (path: string) =>
      own.has(path) || (!others.has(path) && (offer.hasPeopleWork ? offer.has(path) : isMain)),
  };
  const isIdle = own.size === 0 && !offer.hasPeopleWork && !(isMain && needsSharedFiles(split));
  // Only a new version could take a held file off a branch that is built on, so all of that branch waits.
  const mustWait = (offer.hasPeopleWork && held.some(isOn)) || (pending.isWhole && (!isMain || own.size === 0));
  const reverted = [...own].filter((path) => declines.get(path)?.some(({ kind }) => kind === "reverted"));
  const plan = (tree: Tree) => {
    if (isIdle || mustWait) return emptyPlan();
    const isAll = pending.isWhole || (isMain && others.size === 0 && tree === base.tree);
    const part = isAll ? planCommit(desired, tree) : planSatellite(desired, { repo: tree }, { slot });
    const review = reverted.map((path) => `This repo reverted an earlier change to ${path}.`);
    return { ...part, review: [...part.review, ...review] };
  };

  const commits = once(() => {
    const lists = units.map(pending.commitsBehind);
    return lists.includes(undefined) ? undefined : [...new Set(lists.flatMap((list) => list ?? []))];
  });
  const proposal: Proposal = {
    ...input.present(group, commits),
    id: digest([...files].map(([path, { id }]) => [path, id]).sort()),
    lists: desired.satellite.settings.leave ? undefined : { files, ...handedOn(split) },
    plan,
    isBookkeeping,
    startsOver:
      offer.hasPeopleWork && [...declined].some(isOn)
        ? (path) => isBookkeeping(path) || pending.files.has(path)
        : undefined,
    whyClosed: whyClosed(offer, split),
  };
  return decide(proposal, base, branch);
}

/** With no file of its own, main may have to save an answer that another pull request's files were rendered with. */
function needsSharedFiles({ whole, assigned }: Split): boolean {
  return whole.units.length === 0 || [...assigned.values()].some(Boolean);
}

function handedOn({ declines, declined }: Split): Omit<FileLists, "files"> {
  const isDeclined = new Set([...declined].flatMap(({ paths }) => paths));
  const listOf = (kind: Decline["kind"]) =>
    new Map(
      [...declines].flatMap(([path, all]) => {
        const found = all.find((each) => each.kind === kind && each.url !== null);
        return found && (kind === "reverted" || isDeclined.has(path)) ? [[path, found.file] as const] : [];
      }),
    );
  return { declined: listOf("declined"), reverted: listOf("reverted") };
}

function whyClosed({ marked, group }: Offer, { assigned, declined }: Split): string | undefined {
  const wasHere = ({ paths }: Unit) => paths.some((path) => marked?.has(path) ?? true);
  const [unit, heir] = [...assigned].find(([unit, heir]) => heir !== group && wasHere(unit)) ?? [];
  if (heir) return heir.settings.direct ? undefined : `its files now come from the branch \`${heir.settings.branch}\``;
  if (unit) return "its files wait for an earlier wave";
  return [...declined].some(wasHere) ? "this repo has declined what the policy now wants for these files" : undefined;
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
