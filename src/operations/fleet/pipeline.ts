import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { RemoteRepo } from "../../adapters/git/repo.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { isPaused } from "../../core/fleet/catalog/delivery.js";
import { groupsOf } from "../../core/fleet/catalog/groups.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import type { Offer } from "../../core/fleet/offers.js";
import { filesOf, type Hold, type Outcome, previewOutcomes, rowOf, withHolds } from "../../core/fleet/outcome.js";
import { withoutContent, withoutOwnSource, withTemplatePaths } from "../../core/fleet/privacy.js";
import type { RepoPlan } from "../../core/fleet/repo-plan.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import { type FullLimits, NOTHING_LACKING, type RolloutState, type Waits } from "../../core/fleet/waves.js";
import { isLocalUrl } from "../../core/git-address.js";
import { deliver } from "../pull-request/deliver.js";
import type { FetchedRepo } from "../pull-request/fetch.js";
import { hasDeclines } from "../pull-request/surveyed.js";
import { batchedChecks, checkSatellite, type SatelliteCheck } from "./check.js";
import { NeedsFetch } from "./forge-file-tree.js";
import { ListedRepos } from "./listed-repo.js";
import { FIRST_READS, type PlannedRepo, type PlanTask, planFetched, planListed } from "./plan.js";
import { refuseLocalForge } from "./policy/local-forge.js";
import type { FleetRun } from "./run.js";

export type SatelliteResult = SatelliteReport & RolloutState;

/** The waves and the full limits that hold a satellite back. */
interface Gates {
  waits?: Waits;
  full?: FullLimits;
}

interface Task extends PlanTask {
  write: boolean;
  /** Why a new pull request under this limit has to wait, if it does. */
  holdOf(limit: string): Hold | undefined;
}

/**
 * How many repos are planned at once. Fetches are bound by the network, and local repos by the CPU. Listed repos share
 * requests: 400 fill 8 parallel requests of 50.
 */
const AT_ONCE = { remote: 24, local: availableParallelism() + 1, listed: 400 };
/** A write that lost a race or its connection is planned again from the repo as it then is. */
const WRITE_ATTEMPTS = 3;

/** Takes satellites through check, plan and deliver. A failure is a row of the report, so that the others go on. */
export class Pipeline {
  readonly #limits = { remote: pLimit(AT_ONCE.remote), local: pLimit(AT_ONCE.local), listed: pLimit(AT_ONCE.listed) };
  readonly #listed = new ListedRepos();
  readonly #check: (satellite: Satellite) => Promise<SatelliteCheck>;
  readonly #public = new Set<Satellite>();
  /** The forges whose rate limit is spent, by URL. */
  readonly #throttled = new Map<string, Hold>();

  constructor(private readonly run: FleetRun) {
    this.#check = batchedChecks(run);
  }

  async process(satellite: Satellite, write: boolean, gates: Gates = {}): Promise<SatelliteResult> {
    const blank: SatelliteResult = {
      id: satellite.id,
      stack: satellite.stack.id,
      at: satellite.anchor.location,
      status: "skipped",
      branch: null,
      url: null,
      pull_requests: [],
      error: null,
      files: [],
      outcomes: [],
      lacking: NOTHING_LACKING,
    };
    if (isPaused(satellite)) return { ...blank, reason: "It is paused." };

    const result = await this.#attempt(satellite, write, gates).catch(asFailure);
    const hasFailed = result instanceof ReconcileError;
    const known = hasFailed ? { ...(await this.#failed(satellite, result)), lacking: undefined } : result;
    const row = { ...blank, ...known };
    return this.#isHidden(satellite) ? withoutContent(row, hasFailed && isOutage(result)) : row;
  }

  async #attempt(satellite: Satellite, write: boolean, gates: Gates, attempt = 1): Promise<Partial<SatelliteResult>> {
    const { run } = this;
    refuseLocalForge(run, satellite);
    const check = await (attempt === 1 ? this.#check(satellite) : checkSatellite(run, satellite));
    if (check.survey.public) this.#public.add(satellite);
    if (check.desired) this.#noteFallbacks(check.desired);
    const needsNoPlan = (await run.observer?.checked(satellite, check)) ?? true;
    if (check.result && needsNoPlan) return check.result;

    const holdOf = (limit: string) => gates.full?.get(limit) ?? this.#throttled.get(satellite.forge.url);
    const task = { run, satellite, check, waits: gates.waits, write, holdOf };
    if (check.forge.isBatched) {
      const listed = await this.#fromListings(task).catch(unlessNeedsFetch);
      if (listed) return listed;
      await check.files.learnTexts(FIRST_READS);
    }
    const result = await this.#withStore(satellite, (store) => this.#fromFetch(task, store, attempt < WRITE_ATTEMPTS));
    return result === "retry" ? this.#attempt(satellite, write, gates, attempt + 1) : result;
  }

  /**
   * Plans from the forge's listings. A write needs a fetch, and so does a branch of ours, unless the repo has declined
   * all that it lacks: then there is nothing to write, whatever the branch of a closed pull request holds.
   */
  async #fromListings(task: Task): Promise<Partial<SatelliteResult> | undefined> {
    const { satellite, check, write } = task;
    const mayBeDeclined = hasDeclines(check.survey);
    const { base = check.survey.defaultBranch, direct } = groupsOf(satellite).main.settings;
    // A revert of a direct commit shows only in the history.
    if (base === undefined || direct || (write && !mayBeDeclined)) return undefined;
    const fetchBlob = (id: string) =>
      this.#withStore(satellite, (store) => new RemoteRepo(store, check.forge).read(id));
    return this.#limits.listed(async () => {
      const repo = await this.#listed.open(check, base, fetchBlob, { skipsBranches: mayBeDeclined });
      if (!repo) return undefined;
      const planned = await planListed(task, repo);
      const isDeclined = rowOf(previewOutcomes(planned.plan, repo.baseName)).status === "declined";
      if (!isDeclined && (write || repo.hasUnreadBranch)) return undefined;
      return this.#resultOf(planned, await this.#preview(task, planned));
    });
  }

  async #fromFetch(task: Task, store: ObjectStore, mayRetry: boolean): Promise<Partial<SatelliteResult> | "retry"> {
    const { satellite, write, holdOf } = task;
    // No command runs for a pull request that a limit holds back.
    const isDelivered = ({ group, branch }: Offer) =>
      write && (branch.isOpen || group.settings.direct || !holdOf(group.limitedAs ?? ""));
    const planned = await planFetched(task, store, isDelivered);
    if (!planned) return { status: "skipped", reason: "The repo has no commit yet." };
    const outcomes = await this.#preview(task, planned);
    try {
      if (write) await this.#deliver(satellite, planned.repo, planned.plan, outcomes);
    } catch (error) {
      if (mayRetry && isWorthRetrying(error)) return "retry";
      throw error;
    }
    return this.#resultOf(planned, outcomes);
  }

  #withStore<T>({ forge }: Satellite, use: (store: ObjectStore) => Promise<T>): Promise<T> {
    return this.#limits[isLocalUrl(forge.url) ? "local" : "remote"](() => this.run.stores.use(use));
  }

  /** The outcomes of a plan before anything is written. */
  async #preview({ satellite, holdOf }: Task, planned: PlannedRepo): Promise<Outcome[]> {
    await this.run.observer?.planned(satellite, planned);
    this.#noteFallbacks(planned.desired);
    return withHolds(previewOutcomes(planned.plan, planned.repo.baseName), holdOf);
  }

  #resultOf({ desired, plan, reach }: PlannedRepo, outcomes: Outcome[]): Partial<SatelliteResult> {
    const files = this.#isHidden(desired.satellite) ? withTemplatePaths(filesOf(plan), desired) : filesOf(plan);
    return { ...rowOf(outcomes), files, reach, outcomes, lacking: plan.lacking };
  }

  /** The deliver stage. It updates `outcomes` with the results. A deferred pull request does not block the others. */
  async #deliver(satellite: Satellite, repo: FetchedRepo, { decisions }: RepoPlan, outcomes: Outcome[]) {
    for (const [index, { decision }] of decisions.entries()) {
      const outcome = outcomes[index] as Outcome;
      if (!outcome.hasWork) continue;
      const result = await deliver(repo, decision, this.run.context).catch(
        (error: unknown) => this.#deferral(satellite, error) ?? Promise.reject(error),
      );
      outcomes[index] = { ...outcome, ...result };
    }
  }

  #deferral({ forge }: Satellite, error: unknown): Hold | undefined {
    if (!(error instanceof ReconcileError) || (error.code !== "locked" && error.code !== "throttled")) return undefined;
    const hold: Hold = { status: "deferred", reason: error.message };
    if (error.code === "throttled") this.#throttled.set(forge.url, hold);
    return hold;
  }

  #isHidden(satellite: Satellite): boolean {
    return this.run.isPublic && !this.#public.has(satellite);
  }

  #noteFallbacks({ satelliteConfig, satellite }: DesiredState): void {
    for (const preset of satelliteConfig.config.presets.filter(({ failure }) => failure)) {
      this.run.fallbacks.push(this.run.isPublic ? withoutOwnSource(preset, satellite.anchor.location) : preset);
    }
  }

  async #failed(satellite: Satellite, failure: ReconcileError): Promise<Partial<SatelliteResult>> {
    const { run } = this;
    const hold = this.#deferral(satellite, failure);
    if (hold) return hold;
    const row = { status: "failed", error: failure.message, problems: failure.problems } as const;
    if (run.base === undefined) return row;

    const atBase = run.atBase(satellite);
    const baseRun = { ...run, ...atBase, base: undefined, isPublic: false };
    const before = atBase && (await new Pipeline(baseRun).process(atBase.satellite, false));
    const known = new Set(before?.problems?.map(({ message }) => message));
    // An outage's message varies. If the base policy fails too, the change under review is not the cause.
    const isOld = isOutage(failure)
      ? before?.status === "failed"
      : failure.problems.every(({ message }) => known.has(message));
    return isOld ? row : { ...row, reach: { files: false, diffs: [], config: "", problem: true } };
  }
}

const unlessNeedsFetch = (thrown: unknown) => (thrown instanceof NeedsFetch ? undefined : Promise.reject(thrown));
const isOutage = ({ isBadInput, code }: ReconcileError) => !isBadInput && code !== "internal";
const isWorthRetrying = (error: unknown) =>
  error instanceof ReconcileError && (error.code === "lost-race" || error.code === "unreachable");

function asFailure(cause: unknown): ReconcileError {
  if (cause instanceof ReconcileError) return cause;
  return new ReconcileError("internal", { message: cause instanceof Error ? cause.message : String(cause) }, { cause });
}
