import { once } from "../memo.js";
import type { Revision } from "../pull-request/branch.js";
import type { FileLists } from "../pull-request/file-list.js";
import type { Decision } from "../pull-request/lifecycle.js";
import { digest } from "../pull-request/marks.js";
import type { Proposal } from "../pull-request/proposal.js";
import { readTicks } from "../pull-request/ticks.js";
import type { Tree } from "../tree.js";
import type { UpdatePlan } from "../update/plan.js";
import { CONFLICTS } from "../update/state/slots.js";
import type { Unit } from "../update/units.js";
import { planWithAnswers } from "./answers.js";
import { type Group, groupsOf } from "./catalog/groups.js";
import type { Decline } from "./declines.js";
import type { DesiredState } from "./desired-state.js";
import type { Offer } from "./offers.js";
import type { Pending } from "./pending.js";
import { emptyPlan, isBookkeeping, planCommit, planSatellite } from "./plan.js";
import type { PolicyCommit } from "./policy-history.js";
import type { RunCommand } from "./refresh/refresh.js";
import { decideRefreshed } from "./refresh/refresh-decision.js";
import { restart } from "./restart.js";

type Presentation = Pick<Proposal, "delivery" | "title" | "describe" | "now" | "policy" | "at">;

/** A pull request's settings and text. `commits` gives the policy's commits behind it, and may throw a `Need`. */
export type Present = (group: Group, commits: () => PolicyCommit[] | undefined) => Presentation;

export type CommandsFor = (offer: Offer) => RunCommand;

/** A repo's changes, and the group that each is assigned to. */
interface Split {
  desired: DesiredState;
  base: Revision;
  present: Present;
  commandsFor: CommandsFor;
  whole: UpdatePlan;
  pending: Pending;
  declines: ReadonlyMap<string, Decline[]>;
  declined: ReadonlySet<Unit>;
  /** `undefined` for a unit that waits. */
  assigned: ReadonlyMap<Unit, Group | undefined>;
  oldConflicts: readonly string[];
  /** Whether these units are on offer before an earlier wave has them. */
  isAheadOfWave(units: readonly Unit[]): boolean;
}

/** What to do on one group's branch. May throw a `Need`. */
export function decideFor(offer: Offer, split: Split): Decision {
  const { desired, base, whole, pending, declines, assigned, oldConflicts } = split;
  const { group, branch } = offer;
  const isMain = group.name === null;
  const units = whole.units.filter((unit) => assigned.get(unit) === group);
  const own = new Set(units.flatMap(({ paths }) => paths));
  const files = new Map([...pending.files].filter(([path]) => own.has(path)));

  const others = new Set([...oldConflicts, ...[...pending.files.keys()].filter((path) => !own.has(path))]);
  const slot = {
    name: group.slot,
    groups: groupsOf(desired.satellite).slots,
    // A branch with a person's commits also plans the files that it has changed before, to take back withdrawn changes.
    includes: (path: string) =>
      own.has(path) || (!others.has(path) && (offer.hasPeopleWork ? offer.has(path) : isMain)),
  };
  const isIdle = own.size === 0 && !offer.hasPeopleWork && !(isMain && needsSharedFiles(split));
  const mustWait = pending.isWhole && (!isMain || own.size === 0);
  const reverted = [...own].filter((path) => declines.get(path)?.some(({ kind }) => kind === "reverted"));
  const answers = readTicks(branch.open?.body);
  const plan = (tree: Tree) => {
    if (isIdle || mustWait) return emptyPlan();
    const isAll = pending.isWhole || (isMain && others.size === 0 && tree === base.tree);
    const planOn = (repo: Tree) => (isAll ? planCommit(desired, repo) : planSatellite(desired, { repo }, { slot }));
    const part = planWithAnswers(planOn, tree, answers, offer.hasPeopleWork);
    const review = reverted.map(
      (path) => `This repo reverted an earlier ${isBookkeeping(path) ? "removal" : `change to ${path}`}.`,
    );
    const isAnswered = group.name !== CONFLICTS && !part.adoption && part.files.some(({ sides }) => sides?.answer);
    // With a person's commits the branch may have another conflict than the base has, and needs a review anyway.
    if (isAnswered && !offer.hasPeopleWork) review.push("It has the answer to a conflict.");
    if (split.isAheadOfWave(units)) review.push("An earlier wave does not have this change.");
    return { ...part, review: [...part.review, ...review] };
  };

  const commits = once(() => {
    // A first pull request has the whole history behind it.
    if (pending.isWhole) return undefined;
    const lists = units.map(pending.commitsBehind);
    return lists.includes(undefined) ? undefined : [...new Set(lists.flatMap((list) => list ?? []))];
  });
  const proposal: Proposal = {
    ...split.present(group, commits),
    id: digest([...files].map(([path, { id }]) => [path, id]).sort()),
    lists: desired.satellite.settings.leave ? undefined : { files, ...handedOn(split) },
    plan,
    isBookkeeping,
    restart: (commits, onto) => restart(commits, { desired, base: onto, slot, ...unwantedOn(offer, split) }),
    whyClosed: whyClosed(offer, split),
  };
  return decideRefreshed(proposal, base, branch, {
    rules: desired.satellite.stack.refresh,
    run: split.commandsFor(offer),
  });
}

/** The files that a branch with a person's commits must lose, since they were declined, wait, or come by another. */
function unwantedOn({ group, brings, isEdited }: Offer, { declined, assigned }: Split) {
  const pathsOf = (units: Unit[]) => units.flatMap(({ paths }) => (paths.some(brings) ? paths : []));
  const elsewhere = [...assigned.keys()].filter((unit) => assigned.get(unit) !== group && !unit.paths.some(isEdited));
  return { declined: pathsOf([...declined]), elsewhere: pathsOf(elsewhere) };
}

/** With no file of its own, main may have to save an answer that another pull request's files were rendered with. */
function needsSharedFiles({ whole, assigned }: Split): boolean {
  return whole.units.length === 0 || [...assigned.values()].some(Boolean);
}

/** The declines that a new mark carries forward, since a forge lists only the last few pull requests. */
function handedOn({ declines, declined }: Split): Omit<FileLists, "files"> {
  const isDeclined = new Set([...declined].flatMap(({ paths }) => paths));
  const listOf = (kind: Decline["kind"]) =>
    new Map(
      [...declines].flatMap(([path, all]) => {
        const found = all.find((each) => each.kind === kind && each.file.id) ?? all.find((each) => each.kind === kind);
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
