import { type ErrorCode, ReconcileError } from "../core/errors.js";

const TIMEOUT_SECONDS = 60;
const CODES: Record<number, ErrorCode> = { 401: "denied", 403: "denied", 404: "not-found", 429: "throttled" };

/** A JSON API at one address. Its credentials go nowhere else. */
export class Api {
  constructor(
    private readonly base: string,
    private readonly headers: () => Promise<Record<string, string>>,
  ) {}

  async request<T>(method: string, path: string, body?: unknown): Promise<T> {
    const url = this.base + path;
    const response = await fetch(url, {
      method,
      headers: { accept: "application/json", "content-type": "application/json", ...(await this.headers()) },
      body: body === undefined ? undefined : JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    }).catch((cause: unknown) => {
      throw new ReconcileError("unreachable", { message: `${method} ${url} got no answer.` }, { cause });
    });
    const text = await response.text();
    if (response.ok) return (text === "" ? undefined : JSON.parse(text)) as T;
    const message = `${method} ${url} answered ${response.status}: ${text.slice(0, 300)}`;
    throw new ReconcileError(CODES[response.status] ?? "forge", { message });
  }
}
