import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { ObjectStore } from "../../adapters/git/store.js";
import { ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { isPaused } from "../../core/fleet/delivery.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import { withoutContent, withoutOwnSource, withTemplatePaths } from "../../core/fleet/privacy.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import type { Hold, RolloutState } from "../../core/fleet/waves.js";
import { isLocalUrl } from "../../core/git-address.js";
import { preview } from "../../core/pull-request/lifecycle.js";
import { deliver } from "../pull-request/deliver.js";
import { batchedChecks, checkSatellite, type SatelliteCheck } from "./check.js";
import { planDelivery } from "./plan.js";
import type { FleetRun } from "./run.js";

export type SatelliteResult = SatelliteReport & RolloutState;

/** A run waits for the network in the first case, and for this machine's cores in the second. */
const AT_ONCE = { remote: 12, local: availableParallelism() + 1 };
/** A write that lost a race or its connection is planned again from the repo as it then is. */
const WRITE_ATTEMPTS = 3;

/** Takes satellites through check, plan and deliver. A failure is a row of the report, so that the others go on. */
export class Pipeline {
  readonly #limits = { remote: pLimit(AT_ONCE.remote), local: pLimit(AT_ONCE.local) };
  readonly #check: (satellite: Satellite) => Promise<SatelliteCheck>;
  readonly #public = new Set<Satellite>();
  /** The forges that take no more pull requests for now. */
  readonly #throttled = new Map<string, Hold>();

  constructor(private readonly run: FleetRun) {
    this.#check = batchedChecks(run);
  }

  async process(satellite: Satellite, write: boolean, hold?: Hold): Promise<SatelliteResult> {
    const name = { id: satellite.id, stack: satellite.stack.id, at: satellite.anchor.location };
    const blank: SatelliteResult = { ...name, status: "skipped", branch: null, url: null, error: null, files: [] };
    if (isPaused(satellite)) return { ...blank, reason: "It is paused." };

    const result = await this.#attempt(satellite, write, hold).catch(asFailure);
    const hasFailed = result instanceof ReconcileError;
    const row = { ...blank, ...(hasFailed ? await this.#failed(satellite, result) : result) };
    return this.#isHidden(satellite) ? withoutContent(row, hasFailed && isOutage(result)) : row;
  }

  async #attempt(satellite: Satellite, write: boolean, hold?: Hold, attempt = 1): Promise<Partial<SatelliteResult>> {
    const { run } = this;
    refuseLocalForge(run, satellite);
    const check = await (attempt === 1 ? this.#check(satellite) : checkSatellite(run, satellite));
    if (check.survey.public) this.#public.add(satellite);
    if (check.desired) this.#noteFallbacks(check.desired);
    if (check.result) return check.result;

    const planAndDeliver = async (store: ObjectStore): Promise<Partial<SatelliteResult> | "retry"> => {
      const plan = await planDelivery(run, satellite, check, store);
      if (!plan) return { status: "skipped", reason: "The repo has no commit yet." };
      const { repo, desired, decision, reach } = plan;
      this.#noteFallbacks(desired);
      const request = decision.kind !== "propose" ? undefined : decision.branch.isOpen ? "open" : "wanted";
      const planned = decision.kind === "declined" ? [] : decision.plan.files;
      const files = this.#isHidden(satellite) ? withTemplatePaths(planned, desired) : planned;
      const hasChange = decision.kind === "propose" || decision.kind === "commit";
      const isSettled = !hasChange && !decision.branch.exists;
      const row = { ...preview(decision, repo.baseName), files, request, isSettled, reach } as const;

      const held = hold ?? (request === "wanted" ? this.#throttled.get(satellite.forge.url) : undefined);
      if (held && hasChange) return { ...row, ...held, branch: request === "open" ? row.branch : null };
      if (!write) return row;
      return deliver(repo, [decision], run.context).then(
        ([result]) => ({ ...row, ...result }),
        (error: unknown) => (isWorthRetrying(error) && attempt < WRITE_ATTEMPTS ? "retry" : Promise.reject(error)),
      );
    };
    const limit = this.#limits[isLocalUrl(satellite.forge.url) ? "local" : "remote"];
    const result = await limit(() => run.stores.use(planAndDeliver));
    return result === "retry" ? this.#attempt(satellite, write, hold, attempt + 1) : result;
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
    if (failure.code === "locked") return { status: "deferred", reason: failure.message };
    if (failure.code === "throttled") {
      const hold: Hold = { status: "deferred", reason: failure.message };
      this.#throttled.set(satellite.forge.url, hold);
      return hold;
    }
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

/** A change under review could otherwise read any repo of the runner, by calling it a satellite. */
function refuseLocalForge({ context, access }: FleetRun, { forge, position }: Satellite): void {
  if (!context.job?.pullRequest || !isLocalUrl(forge.url) || access.knows(forge.url)) return;
  const message = `A change under review cannot name the forge "${forge.url}" on this machine.`;
  throw new ReconcileError("unsafe", { ...position, message, hint: "Merge the forge first, then its entries." });
}

const isOutage = ({ isBadInput, code }: ReconcileError) => !isBadInput && code !== "internal";
const isWorthRetrying = (error: unknown) =>
  error instanceof ReconcileError && (error.code === "lost-race" || error.code === "unreachable");

function asFailure(cause: unknown): ReconcileError {
  if (cause instanceof ReconcileError) return cause;
  return new ReconcileError("internal", { message: cause instanceof Error ? cause.message : String(cause) }, { cause });
}
