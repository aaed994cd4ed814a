import * as v from "valibot";
import { type ErrorCode, type Problem, ReconcileError } from "../../core/errors.js";
import { redact } from "../../core/redact.js";
import type { Environment } from "../git/process.js";
import { backOff, RETRY_WAITS_MS } from "../retry.js";
import { type Effect, type Limits, RateLimiter } from "./rate-limit.js";
import { errorDetail, jsonOf, rateLimitWait } from "./response.js";
import { type HttpRequest, type HttpResponse, send } from "./send.js";

const CODES: Record<number, ErrorCode> = { 401: "denied", 403: "denied", 404: "not-found" };
const EFFECTS: Record<string, Effect> = { GET: "read", POST: "add" };
const MAX_REDIRECTS = 5;
/** Network errors that are worth a retry. An unknown host name or a bad certificate is not. */
const TRANSIENT_FAULTS = /^(ECONN|EPIPE|ETIMEDOUT|EAI_AGAIN|E(HOST|NET)UNREACH|TIMEOUT|ERR_STREAM_PREMATURE_CLOSE)/;

/** A failed request. `status` is 0 if there was no response. */
export class HttpError extends ReconcileError {
  constructor(
    problem: Problem,
    readonly status: number,
    /** The message from the server or the network. */
    readonly detail: string,
    /** A retry may work. The failed request may still have taken effect. */
    readonly isTransient = false,
  ) {
    super(status === 0 ? "unreachable" : (CODES[status] ?? "forge"), problem);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is HttpError {
  return error instanceof HttpError && statuses.includes(error.status);
}

export const isTransient = (error: unknown) => error instanceof HttpError && error.isTransient;

/** For `catch`: these statuses mean `undefined`. */
export function ignoreStatus(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasStatus(error, ...statuses)) throw error;
  };
}

/** The schema of the fields that we use in a response. */
export type Schema<T> = v.GenericSchema<unknown, T>;

/** A proxy or a server in trouble can answer 200 with anything. That is a transient fault, like a 502. */
export function unexpectedResponse(from: string, detail: string): HttpError {
  const hint =
    'Run again. If it stays, check "url" and "provider" in the config, and that no sign-in page stands in front of the API.';
  return new HttpError({ message: `${from} ${detail}.`, hint }, 200, detail, true);
}

export function parseResponse<T>(schema: Schema<T>, value: unknown, from: string): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const where = v.getDotPath(result.issues[0]);
  throw unexpectedResponse(from, `did not answer as its API promises${where ? ` (at "${where}")` : ""}`);
}

export interface ApiOptions {
  /** Where the proxy settings come from. */
  env?: Environment;
  limits?: Partial<Limits>;
  /** The hint for an error response. */
  hintFor?(status: number, detail: string): string | undefined;
  /** Marks further error responses as worth a retry. */
  isTransient?(status: number, detail: string): boolean;
}

interface RequestOptions {
  /** Default: a read for GET, an add for POST, else a write. */
  effect?: Effect;
  /** Whether to retry after a lost response or a 5xx. Default: true, except for a create. */
  repeat?: boolean;
}

/** Runs `act` again after a transient fault, a few times. */
export async function retrying<T>(act: (isRetry: boolean) => Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await act(tries > 0);
    } catch (error) {
      if (!(isTransient(error) && (await backOff(tries)))) throw error;
    }
  }
}

/** A JSON API at one address. Its credentials go nowhere else. */
export class Api {
  readonly #base: URL;
  readonly #limiter: RateLimiter;

  constructor(
    base: string,
    private readonly headers: () => Promise<Record<string, string>>,
    private readonly options: ApiOptions = {},
  ) {
    this.#base = new URL(base);
    this.#limiter = new RateLimiter(this.#base.host, options.limits);
  }

  /** `path` follows the base, or is a whole URL on the same host. */
  async ask<T>(method: string, path: string, body: unknown, schema: Schema<T>, options?: RequestOptions): Promise<T> {
    return (await this.#call(method, this.#resolve(path), body, schema, options)).value;
  }

  get<T>(path: string, schema: Schema<T>): Promise<T> {
    return this.ask("GET", path, undefined, schema);
  }

  async getWithHeaders<T>(path: string, schema: Schema<T>) {
    const { value, response } = await this.#call("GET", this.#resolve(path), undefined, schema);
    return { value, headers: response.headers };
  }

  /** Posts something that must not be made twice, so it is sent once. */
  create<T>(path: string, body: unknown, schema: Schema<T>): Promise<T> {
    return this.ask("POST", path, body, schema, { effect: "create" });
  }

  /** For a request whose response is not used. */
  async request(method: string, path: string, body?: unknown): Promise<void> {
    await this.ask(method, path, body, v.unknown());
  }

  /** The items of a paginated list. Each page is requested only when the caller reaches it. */
  async *pages<T>(path: string, item: Schema<T>): AsyncGenerator<T> {
    const url = this.#resolve(path);
    for (;;) {
      const { response, value: items } = await this.#call("GET", url, undefined, v.array(item));
      yield* items;
      const link = /<([^>]+)>; *rel="next"/.exec(String(response.headers.link))?.[1];
      const page = response.headers["x-next-page"];
      if (items.length === 0 || !(link || page)) return;
      // Only the query is taken: a server behind a proxy often names a host that is not the one we know it by.
      if (link) url.search = new URL(link, url).search;
      else url.searchParams.set("page", String(page));
    }
  }

  #resolve(path: string): URL {
    return new URL(/^https?:/.test(path) ? path : this.#base.href.replace(/\/$/, "") + path);
  }

  #call<T>(
    method: string,
    url: URL,
    body: unknown,
    schema: Schema<T>,
    options: RequestOptions = {},
  ): Promise<{ response: HttpResponse; value: T }> {
    const { effect = EFFECTS[method] ?? "write", repeat = effect !== "create" } = options;
    const once = async () => {
      for (let tries = 0; ; tries++) {
        const response = await this.#limiter.pass(effect, () => this.#follow(method, url, JSON.stringify(body)));
        const wait = rateLimitWait(response, this.#limiter.limits.blindWaitMs * 2 ** tries);
        if (wait === undefined) return { response, value: this.#accept(method, url, response, schema) };
        // A limit that outlasts every wait is an hourly one, which no other request of this run will get past.
        this.#limiter.hold(effect, tries < RETRY_WAITS_MS.length ? wait : Infinity);
      }
    };
    return repeat ? retrying(once) : once();
  }

  /** Follows redirects with the same method and body, since forges redirect requests for a renamed repo. */
  async #follow(method: string, first: URL, body: string | undefined): Promise<HttpResponse> {
    const headers: Record<string, string> = {
      accept: "application/json",
      "accept-encoding": "gzip",
      "user-agent": "stagefreight-reconcile",
      ...(body && { "content-type": "application/json", "content-length": String(Buffer.byteLength(body)) }),
      ...(await this.headers()),
    };
    for (let url = first, hops = 0; ; hops++) {
      if (url.origin !== this.#base.origin) {
        throw new ReconcileError("forge", {
          message: `${this.#base.origin} redirects to ${url.origin}, and a token never follows to another host.`,
          hint: 'If the service has moved, change its "url" in the config.',
        });
      }
      const response = await this.#send({ method, url, headers, body });
      const { location } = response.headers;
      if (![301, 302, 307, 308].includes(response.status) || !location || hops === MAX_REDIRECTS) {
        return response.status < 400 ? response : withoutToken(response, headers.authorization);
      }
      url = new URL(location, url);
    }
  }

  async #send(outgoing: HttpRequest): Promise<HttpResponse> {
    try {
      const response = await send(outgoing, this.options.env ?? process.env, this.#limiter.limits.timeoutMs);
      this.#limiter.noteTimeout(false);
      return response;
    } catch (error) {
      const { code = "", message } = error as NodeJS.ErrnoException;
      if (code === "TIMEOUT") this.#limiter.noteTimeout(true);
      const hint = /CERT|SIGNATURE/.test(code)
        ? "For a private certificate authority, set NODE_EXTRA_CA_CERTS."
        : "Check the address, and HTTPS_PROXY and NO_PROXY if the runner needs a proxy.";
      const detail = message || code;
      const problem = { message: `${describe(outgoing.method, outgoing.url)} got no answer: ${detail}.`, hint };
      throw new HttpError(problem, 0, detail, TRANSIENT_FAULTS.test(code));
    }
  }

  #accept<T>(method: string, url: URL, response: HttpResponse, schema: Schema<T>): T {
    const { status } = response;
    const from = describe(method, url);
    if (status >= 200 && status < 300) {
      const json = jsonOf(response);
      if (json === undefined && response.text !== "") throw unexpectedResponse(from, "did not answer with JSON");
      return parseResponse(schema, json, from);
    }
    const detail = errorDetail(response);
    // A refused token is one problem, whichever repo was asked for.
    const asked = status === 401 ? url.origin : from;
    const message = `${asked} answered ${status}${detail && `: ${detail.replace(/\.$/, "")}`}.`;
    const hint = this.options.hintFor?.(status, detail);
    const mayRetry = status >= 500 || status === 408 || this.options.isTransient?.(status, detail);
    throw new HttpError({ message, hint }, status, detail, mayRetry);
  }
}

/** Some servers quote the token that they refuse. */
function withoutToken(response: HttpResponse, authorization = ""): HttpResponse {
  return { ...response, text: redact(response.text, authorization.split(" ").slice(-1)) };
}

function describe(method: string, url: URL): string {
  return `${method} ${url.origin}${url.pathname}`;
}
