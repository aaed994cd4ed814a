import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { isPaused } from "../../core/fleet/delivery.js";
import { withoutContent } from "../../core/fleet/privacy.js";
import type { SatelliteReport } from "../../core/fleet/report.js";
import type { Hold, Standing } from "../../core/fleet/waves.js";
import { isLocalUrl } from "../../core/git-address.js";
import { type Glance, glanceAt, glancer } from "./check-satellite.js";
import type { FleetRun } from "./run.js";
import { bringInStep } from "./sync-satellite.js";

export type Visit = SatelliteReport & Standing;

/** A run waits for the network in the first case, and for this machine's cores in the second. */
const AT_ONCE = { remote: 12, local: availableParallelism() + 1 };
/** A write that lost a race or its connection is planned again from the repo as it then is. */
const WRITE_ATTEMPTS = 3;

/** Turns satellites into rows of the report. A failure is a row too, so that the other satellites go on. */
export class Visitor {
  readonly #limits = { remote: pLimit(AT_ONCE.remote), local: pLimit(AT_ONCE.local) };
  readonly #glance: (satellite: Satellite) => Promise<Glance>;
  readonly #public = new Set<Satellite>();

  constructor(private readonly run: FleetRun) {
    this.#glance = glancer(run);
  }

  async visit(satellite: Satellite, write: boolean, hold?: Hold): Promise<Visit> {
    const { id, stack, anchor } = satellite;
    const blank = {
      id,
      stack: stack.id,
      at: anchor.location,
      status: "skipped",
      branch: null,
      url: null,
      error: null,
    } as const;
    if (isPaused(satellite)) return { ...blank, files: [], reason: "It is paused." };

    const outcome = await this.#attempt(satellite, write, hold).catch(asFailure);
    const found = outcome instanceof ReconcileError ? await this.#failed(satellite, outcome) : outcome;
    const row = { ...blank, files: [], ...found };
    if (!this.run.isPublic || this.#public.has(satellite)) return row;
    return withoutContent(row, outcome instanceof ReconcileError && !outcome.isBadInput);
  }

  async #attempt(satellite: Satellite, write: boolean, hold: Hold | undefined): Promise<Partial<Visit>> {
    const { run } = this;
    this.#checkForge(satellite);
    for (let attempts = 1; ; attempts++) {
      const { surveyed, result } = await (attempts === 1 ? this.#glance(satellite) : glanceAt(run, satellite));
      if (surveyed.survey.public) this.#public.add(satellite);
      if (result) return result;
      let isWriting = false;
      const beforeWrite = () => {
        isWriting = true;
      };
      try {
        const options = { hold, beforeWrite: write ? beforeWrite : undefined };
        return await this.#limits[isLocalUrl(satellite.forge.url) ? "local" : "remote"](() =>
          run.stores.use((store) => bringInStep(run, satellite, surveyed, store, options)),
        );
      } catch (error) {
        const isPassing = isWriting && error instanceof ReconcileError && error.code === "unreachable";
        if (!isPassing || attempts === WRITE_ATTEMPTS) throw error;
      }
    }
  }

  /** A change under review could otherwise read any repo of the runner, by calling it a satellite. */
  #checkForge({ forge, node }: Satellite): void {
    if (!this.run.context.job?.pullRequest || !isLocalUrl(forge.url) || this.run.access.knows(forge.url)) return;
    const message = `A change under review cannot name the forge "${forge.url}" on this machine.`;
    throw new ReconcileError("unsafe", { ...node.at, message, hint: "Merge the forge first, then its entries." });
  }

  async #failed(satellite: Satellite, failure: ReconcileError): Promise<Partial<Visit>> {
    const { run } = this;
    if (failure.code === "throttled") {
      run.throttled.set(satellite.forge.url, failure.message);
      return { status: "deferred", reason: failure.message };
    }
    const row = { status: "failed", error: failure.message, problems: failure.problems } as const;
    if (!run.counterpart) return row;

    const counterpart = run.counterpart(satellite);
    const atBase = { ...run, ...counterpart, counterpart: undefined, isPublic: false };
    const before = counterpart && (await new Visitor(atBase).visit(counterpart.satellite, false));
    const known = new Set(before?.problems?.map(({ message }) => message));
    // An outage reads differently each time, and is no fault of the change if the base meets it too.
    const isOld = failure.isBadInput
      ? failure.problems.every(({ message }) => known.has(message))
      : before?.status === "failed";
    return isOld ? row : { ...row, reach: { files: false, diffs: [], config: "", problem: true } };
  }
}

function asFailure(cause: unknown): ReconcileError {
  if (cause instanceof ReconcileError) return cause;
  return new ReconcileError("refused", { message: cause instanceof Error ? cause.message : String(cause) }, { cause });
}
