import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { ReconcileError } from "../../core/errors.js";

/** A service's documented limits, which its headers do not announce. */
export interface Limits {
  /** The minimum time between two writes. */
  writeGapMs: number;
  /** How many creates and adds a token may make in an hour. */
  createsPerHour: number;
  /** The first back-off after a rate limit response that gives no wait time. */
  blindWaitMs: number;
  timeoutMs: number;
}

/**
 * A create makes a pull request, a comment or an issue. An add makes something that belongs to one, such as a label or
 * a commit. It counts as a create, but is let past the hourly cap, so that what was opened is also completed.
 */
export type Effect = "read" | "write" | "add" | "create";

const DEFAULT_LIMITS: Limits = { writeGapMs: 0, createsPerHour: Infinity, blindWaitMs: 500, timeoutMs: 60_000 };
const PARALLEL_REQUESTS = 8;
/** CI minutes are billed, so a longer wait is left to a later run. */
const MAX_WAIT_MS = 150_000;
const TIMEOUTS_UNTIL_DOWN = 3;
const HOUR_MS = 3_600_000;

/** Schedules the requests of one token to one host. When one request hits a limit, the others wait too. */
export class RateLimiter {
  readonly limits: Limits;
  readonly #slots = pLimit(PARALLEL_REQUESTS);
  readonly #writers = pLimit(1);
  readonly #heldUntil = { all: 0, writes: 0 };
  #lastWrite = 0;
  #creates: number[] = [];
  #timeouts = 0;
  #downUntil = 0;

  constructor(
    private readonly host: string,
    limits?: Partial<Limits>,
  ) {
    this.limits = { ...DEFAULT_LIMITS, ...limits };
  }

  /** Runs `exchange` once the rate limit allows, or throws `throttled` if the wait is too long. */
  async pass<T>(effect: Effect, exchange: () => Promise<T>): Promise<T> {
    if (effect !== "read") await this.#writers(() => this.#throttleWrite(effect));
    return this.#slots(async () => {
      await this.#waitFor(() => this.#heldUntil.all);
      if (Date.now() < this.#downUntil) {
        const hint = "Run again when it is back.";
        throw new ReconcileError("unreachable", { message: `${this.host} has stopped answering.`, hint });
      }
      return exchange();
    });
  }

  /** A limit on writes leaves reads free, so that the rest of a fleet can still be reported. */
  hold(effect: Effect, waitMs: number): void {
    const scope = effect === "read" ? "all" : "writes";
    this.#heldUntil[scope] = Math.max(this.#heldUntil[scope], Date.now() + waitMs);
  }

  /** Without this, a hung host would cost each satellite of a fleet its own timeouts. */
  noteTimeout(timedOut: boolean): void {
    this.#timeouts = timedOut ? this.#timeouts + 1 : 0;
    if (this.#timeouts >= TIMEOUTS_UNTIL_DOWN) this.#downUntil = Date.now() + MAX_WAIT_MS;
  }

  #throttled(until: number): ReconcileError {
    const when = Number.isFinite(until) ? ` after ${new Date(until).toISOString().slice(11, 16)} UTC` : "";
    return new ReconcileError("throttled", {
      message: `The rate limit of ${this.host} is spent.`,
      hint: `A later run${when} goes on from here.`,
    });
  }

  async #throttleWrite(effect: Effect): Promise<void> {
    if (effect === "create") {
      this.#creates = this.#creates.filter((time) => time > Date.now() - HOUR_MS);
      const oldest = this.#creates.at(-this.limits.createsPerHour);
      if (oldest !== undefined) throw this.#throttled(oldest + HOUR_MS);
    }
    await this.#waitFor(() => Math.max(this.#heldUntil.writes, this.#lastWrite + this.limits.writeGapMs));
    this.#lastWrite = Date.now();
    if (effect !== "write") this.#creates.push(this.#lastWrite);
  }

  async #waitFor(time: () => number): Promise<void> {
    for (let wait = time() - Date.now(); wait > 0; wait = time() - Date.now()) {
      if (wait > MAX_WAIT_MS) throw this.#throttled(time());
      await sleep(wait);
    }
  }
}
