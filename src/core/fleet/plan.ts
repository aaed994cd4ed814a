import { PRESET_CACHE, staleIn } from "../config/preset-cache.js";
import { ReconcileError } from "../errors.js";
import { memoize } from "../memo.js";
import { gather } from "../need.js";
import { CONFIG_FILE, MANAGED_FILE, STATE_DIRECTORY } from "../paths.js";
import { digest } from "../pull-request/marks.js";
import { entryAt, pathsIn, type Tree, type Writes } from "../tree.js";
import { type AdoptSettings, planFromOrigin } from "../update/adopt-from.js";
import type { RepoView } from "../update/files/checkout.js";
import { asGitWouldAdd } from "../update/files/git-attributes.js";
import { baselineOf, ownershipOf } from "../update/files/ownership.js";
import { describeObstacle, obstacleAt } from "../update/files/path-collisions.js";
import type { UpdatePlan } from "../update/plan.js";
import type { FileChange } from "../update/report.js";
import { MAIN, type Slot } from "../update/state/slots.js";
import { readState, readSummary } from "../update/state/state.js";
import { ANSWERS_FILE, type StateSource, TREELAY_VERSION } from "../update/state/state-files.js";
import { contentKey } from "../update/state/state-index.js";
import { isUpToDate, pathId } from "../update/up-to-date.js";
import { ALLOWLIST_FILE, allowingManagedFile } from "./config/generated-config.js";
import { isGoverned } from "./config/satellite-config.js";
import type { DesiredState } from "./desired-state.js";

/** Files that record how a change was made, and are nothing for a person to review. */
export function isBookkeeping(path: string): boolean {
  return path.startsWith(`${STATE_DIRECTORY}/`) || path.startsWith(`${PRESET_CACHE}/`);
}

/** Identifies what the policy wants at one path. The managed file stands for all of the config. */
export function desiredId(desired: DesiredState, path: string): string {
  if (path !== MANAGED_FILE) return pathId(desired.composition, path, desired.isExcluded);
  const { managed, requiredCache } = desired.satelliteConfig;
  if (desired.satellite.settings.leave) return changeId(desired);
  return digest(managed.id, ...[...requiredCache].map(([path, { id }]) => [path, id]));
}

/** Identifies what a repo has of the config. */
export function configIn({ satelliteConfig }: DesiredState, repo: Tree): string {
  return digest(gather([MANAGED_FILE, ...satelliteConfig.requiredCache.keys()], (path) => entryAt(repo, path)?.id));
}

/** The state in a commit. May throw a `Need`. */
export const stateOf = memoize(readState);

/** Whether a repo's state has had the version of a path that the policy now wants. May throw a `Need`. */
export function hasReceived({ composition, isExcluded, satelliteConfig }: DesiredState, repo: Tree, path: string) {
  if (path === MANAGED_FILE) return entryAt(repo, path)?.id === satelliteConfig.managed.id;
  const isDesired = composition.files.has(path) && !isExcluded(path);
  const baseline = isDesired ? baselineOf(composition, path, ownershipOf(composition, path)) : undefined;
  return contentKey(stateOf(repo)?.files.get(path)) === contentKey(baseline);
}

/**
 * Identifies all that the policy wants of a satellite, whatever the commit of the policy and the state of the repo.
 * A pull request whose mark lists no files has this id, so it cannot change.
 */
export function changeId({ satellite, satelliteConfig, output, composition }: DesiredState): string {
  if (satellite.settings.leave) return digest("leave", satelliteConfig.nativeConfig().id);
  const cache = [...satelliteConfig.requiredCache].map(([path, { id }]) => [path, id]);
  return digest(output, satelliteConfig.managed.id, cache, ...composition.remove);
}

/** Whether the repo has its desired state. It reads the lock and a few ids, so a forge can answer without a fetch. */
export function isCurrent(desired: DesiredState, repo: Tree): boolean {
  const { satellite, satelliteConfig } = desired;
  if (satellite.settings.leave) return !isGoverned(repo);
  const required = [[MANAGED_FILE, satelliteConfig.managed] as const, ...satelliteConfig.requiredCache];
  const hasConfig = gather(required, ([path, entry]) => entryAt(repo, path)?.id === entry.id).every(Boolean);
  return hasConfig && hasFiles(desired, repo);
}

function hasFiles({ graph, composition, isExcluded, output }: DesiredState, repo: Tree): boolean {
  const summary = readSummary(repo);
  // A stack that gives only config has no use for a state.
  if (!summary) return graph.layers.length === 1;
  return summary.output === output && isUpToDate(summary, composition, repo, isExcluded);
}

export const emptyPlan = (): UpdatePlan => ({
  writes: new Map(),
  files: [],
  conflicts: [],
  adoption: false,
  behind: false,
  review: [],
  units: [],
  revs: new Map(),
});

const CONFIG_UNIT = { paths: [MANAGED_FILE], conflict: false };

interface PlanSettings extends AdoptSettings {
  slot?: Slot;
}

/** What it takes to bring a satellite in step, as a commit or in a working tree. May throw a `Need`. */
export function planSatellite(desired: DesiredState, view: RepoView, settings: PlanSettings = {}): UpdatePlan {
  const { repo } = view;
  const isMain = !settings.slot || settings.slot.name === MAIN;
  if (desired.satellite.settings.leave) return isMain && isGoverned(repo) ? planLeaving(desired, repo) : emptyPlan();
  // A person who updates a working tree may give new answers, which are saved even if no file changes.
  const isSettled = view.checkout && desired.graph.layers.length > 1 ? false : hasFiles(desired, repo);
  const plan = isSettled ? emptyPlan() : planFiles(desired, view, settings);
  if (!isMain || settings.slot?.includes(MANAGED_FILE) === false) return plan;
  const { managed, requiredCache, cacheWrites, replacement } = desired.satelliteConfig;
  const put = (path: string, change: FileChange["change"]) => plan.files.push({ path, change, layer: CONFIG_FILE });
  const present = entryAt(repo, MANAGED_FILE);
  if (present?.id !== managed.id) {
    plan.writes.set(MANAGED_FILE, managed);
    put(MANAGED_FILE, present ? "updated" : "added");
  }
  const allowlist = present ? undefined : allowingManagedFile(repo);
  if (allowlist) {
    plan.writes.set(ALLOWLIST_FILE, allowlist);
    put(ALLOWLIST_FILE, "updated");
  }
  if (replacement) {
    plan.writes.set(CONFIG_FILE, replacement.entry);
    const note = `StageFreight generated it. ${MANAGED_FILE} takes its place.`;
    plan.files.push({ path: CONFIG_FILE, change: replacement.entry ? "updated" : "deleted", layer: CONFIG_FILE, note });
  }
  const stale = [...staleIn(repo, requiredCache)];
  for (const [path] of stale) put(path, entryAt(repo, path) ? "updated" : "added");
  if (plan.writes.size > 0 || stale.length > 0) for (const [path, entry] of cacheWrites()) plan.writes.set(path, entry);
  checkRoomForConfig(repo, plan.writes);
  const hasNewConfig = present?.id !== managed.id || stale.length > 0;
  const units = hasNewConfig ? [...plan.units, CONFIG_UNIT] : plan.units;
  return { ...plan, units, behind: plan.behind || hasNewConfig, adoption: plan.adoption || !isGoverned(repo) };
}

/** The plan for a commit. A preview asks for it twice: to decide, and to tell what the change brings. */
export const planCommit = memoize((desired: DesiredState, repo: Tree) => planSatellite(desired, { repo }));

/** A commit would silently replace a file or a symlink that stands where the config needs a directory. */
function checkRoomForConfig(repo: Tree, writes: Writes): void {
  const vacated = new Set([...writes.keys()].filter((path) => !writes.get(path)));
  gather(writes, ([path, entry]) => {
    const isConfig = path === MANAGED_FILE || path.startsWith(`${PRESET_CACHE}/`);
    const obstacle = entry && isConfig ? obstacleAt(repo, path, vacated) : undefined;
    if (!obstacle) return;
    const message = `${path} cannot be written. ${describeObstacle(obstacle)}`;
    throw new ReconcileError("unsafe", { message, hint: "Move it away." });
  });
}

export function sourceOf({ policy, satellite, revision }: DesiredState): StateSource {
  return { kind: "policy", url: policy.url, ref: policy.ref, revision, stack: satellite.stack.id, entry: satellite.id };
}

function planFiles(desired: DesiredState, view: RepoView, settings: PlanSettings): UpdatePlan {
  const { satellite, graph, composition, isExcluded, excludedKeys } = desired;
  const state = view.checkout ? readState(view.repo) : stateOf(view.repo);
  const input = {
    ...view,
    state,
    composition,
    source: sourceOf(desired),
    lineage: graph.layers.slice(0, -1).map(({ dir }) => dir.label),
    answers: composition.answers,
    isExcluded,
    excludedKeys,
    slot: settings.slot,
    onConflict: settings.onConflict,
    adopt: settings.adopt ?? satellite.settings.adopt ?? satellite.stack.settings.adopt,
  };
  const plan = planFromOrigin(input, () => settings.origin ?? desired.origin());
  // An open conflict alone is no reason for a pull request that would only rewrite the state.
  const isFirst = !state || state.version === TREELAY_VERSION;
  // Another slot's files may have been rendered with a new answer.
  const hasNewAnswers = state?.output !== desired.output && plan.writes.has(ANSWERS_FILE);
  if (view.checkout) return plan;
  const isWorthACommit = isFirst || hasNewAnswers || plan.units.length > 0;
  return { ...plan, writes: isWorthACommit ? asGitWouldAdd(plan.writes, view.repo) : new Map() };
}

function planLeaving({ satelliteConfig }: DesiredState, repo: Tree): UpdatePlan {
  const writes: Writes = new Map([
    [CONFIG_FILE, satelliteConfig.editedNativeConfig()],
    [MANAGED_FILE, undefined],
  ]);
  for (const path of [...pathsIn(repo, STATE_DIRECTORY), ...pathsIn(repo, PRESET_CACHE)]) writes.set(path, undefined);
  const files: FileChange[] = [
    { path: CONFIG_FILE, change: entryAt(repo, CONFIG_FILE) ? "updated" : "added", layer: CONFIG_FILE },
    { path: MANAGED_FILE, change: "deleted", layer: CONFIG_FILE },
  ];
  return { ...emptyPlan(), writes, files, units: [CONFIG_UNIT], behind: true };
}
