import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { RemoteRepo } from "../../adapters/git/repo.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { isPaused } from "../../core/fleet/catalog/delivery.js";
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
import { batchedChecks, checkSatellite, type SatelliteCheck } from "./check.js";
import { NeedsFetch } from "./forge-file-tree.js";
import { ListedRepos } from "./listed-repo.js";
import type { PlannedRepo } from "./observer.js";
import { FIRST_READS, planFetched, planListed } from "./plan.js";
import { refuseLocalForge } from "./policy/local-forge.js";
import type { FleetRun } from "./run.js";

export type SatelliteResult = SatelliteReport & RolloutState;

/** What the rest of its stack means for a satellite. */
interface Gates {
  waits?: Waits;
  full?: FullLimits;
}

type Deliver = (outcomes: Outcome[]) => Promise<unknown>;

/**
 * A fetch waits for the network, and a local repo for this machine's cores. Repos that are read from listings share
 * requests, and this many fill all that go out at once.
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
  /** The forges that take no more pull requests for now. */
  readonly #throttled = new Map<string, Hold>();

  constructor(private readonly run: FleetRun) {
    this.#check = batchedChecks(run);
  }

  async process(satellite: Satellite, write: boolean, gates: Gates = {}): Promise<SatelliteResult> {
    const name = { id: satellite.id, stack: satellite.stack.id, at: satellite.anchor.location };
    const report: SatelliteReport = {
      ...name,
      status: "skipped",
      branch: null,
      url: null,
      pull_requests: [],
      error: null,
      files: [],
    };
    const blank = { ...report, outcomes: [], lacking: NOTHING_LACKING };
    if (isPaused(satellite)) return { ...blank, reason: "It is paused." };

    const result = await this.#attempt(satellite, write, gates).catch(asFailure);
    const hasFailed = result instanceof ReconcileError;
    const row = {
      ...blank,
      ...(hasFailed ? { ...(await this.#failed(satellite, result)), lacking: undefined } : result),
    };
    return this.#isHidden(satellite) ? withoutContent(row, hasFailed && isOutage(result)) : row;
  }

  async #attempt(satellite: Satellite, write: boolean, gates: Gates, attempt = 1): Promise<Partial<SatelliteResult>> {
    const { run } = this;
    refuseLocalForge(run, satellite);
    const check = await (attempt === 1 ? this.#check(satellite) : checkSatellite(run, satellite));
    if (check.survey.public) this.#public.add(satellite);
    if (check.desired) this.#noteFallbacks(check.desired);
    const hasSeenEnough = (await run.observer?.checked(satellite, check)) ?? true;
    if (check.result && hasSeenEnough) return check.result;

    const holdOf = (limit: string) => gates.full?.get(limit) ?? this.#throttled.get(satellite.forge.url);
    const rowFor = async (planned: PlannedRepo & Pick<SatelliteReport, "reach">, deliver?: Deliver) => {
      const { repo, desired, plan, reach } = planned;
      await run.observer?.planned(satellite, planned);
      this.#noteFallbacks(desired);
      const outcomes = withHolds(previewOutcomes(plan, repo.baseName), holdOf);
      if ((await deliver?.(outcomes)) === "retry") return "retry";
      const files = this.#isHidden(satellite) ? withTemplatePaths(filesOf(plan), desired) : filesOf(plan);
      return { ...rowOf(outcomes), files, reach, outcomes, lacking: plan.lacking };
    };
    const limit = this.#limits[isLocalUrl(satellite.forge.url) ? "local" : "remote"];
    const withStore = <T>(task: (store: ObjectStore) => Promise<T>) => limit(() => run.stores.use(task));

    const fromListings = async () => {
      const fetchBlob = (id: string) => withStore((store) => new RemoteRepo(store, check.forge).read(id));
      const open = (base: string) => this.#listed.open(check, base, fetchBlob);
      return rowFor(await planListed(run, satellite, check, gates.waits, open));
    };
    const fromFetch = async (store: ObjectStore): Promise<Partial<SatelliteResult> | "retry"> => {
      // What waits for a limit gets no command run.
      const isDelivered = ({ group, branch }: Offer) =>
        write && (branch.isOpen || group.settings.direct || !holdOf(group.limitedAs ?? ""));
      const planned = await planFetched(run, satellite, check, gates.waits, store, isDelivered);
      if (!planned) return { status: "skipped", reason: "The repo has no commit yet." };
      const orRetry = (error: unknown) =>
        isWorthRetrying(error) && attempt < WRITE_ATTEMPTS ? ("retry" as const) : Promise.reject(error);
      const deliver: Deliver = (outcomes) =>
        this.#deliver(satellite, planned.repo, planned.plan, outcomes).catch(orRetry);
      return rowFor(planned, write ? deliver : undefined);
    };

    const { isBatched } = check.forge;
    const listed = isBatched && !write ? await this.#limits.listed(fromListings).catch(unlessNeedsFetch) : undefined;
    if (isBatched && !listed) await check.files.learnTexts(FIRST_READS);
    const result = listed ?? (await withStore(fromFetch));
    return result === "retry" ? this.#attempt(satellite, write, gates, attempt + 1) : result;
  }

  /** The deliver stage. It replaces each outcome by what came of it. One that must wait keeps no other from going. */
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
    // An outage reads differently each time, and is no fault of the change if the base meets it too.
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
