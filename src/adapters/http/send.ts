import type { Agent, IncomingHttpHeaders, IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { memoize } from "../../core/memo.js";
import type { Environment } from "../git/process.js";

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: string | undefined;
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** The proxy for a URL, by the rules that git and the CI runners share: a `NO_PROXY` name covers its subdomains. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  const setting = (name: string) => env[name] || env[name.toUpperCase()];
  const isSecure = url.protocol === "https:";
  const proxy = setting(isSecure ? "https_proxy" : "http_proxy");
  if (!proxy) return undefined;
  const names = [`.${url.hostname}`, `.${url.hostname}:${url.port || (isSecure ? 443 : 80)}`];
  const exempt =
    setting("no_proxy")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  const covers = (entry: string) => entry === "*" || names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, ".")));
  if (exempt.some(covers)) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

const proxyAgent = memoize(
  async (protocol: string, proxy: string): Promise<Agent> =>
    protocol === "https:"
      ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, { keepAlive: true })
      : new (await import("http-proxy-agent")).HttpProxyAgent(proxy),
);

/**
 * Sends one request. `fetch` is not used: it takes longer to load than a small run lasts, and has no proxy support on
 * Node 20.
 */
export async function send(outgoing: HttpRequest, env: Environment, timeoutMs: number): Promise<HttpResponse> {
  const { method, url, headers, body } = outgoing;
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const proxy = proxyFor(url, env);
  const agent = proxy ? await proxyAgent(url.protocol, proxy) : undefined;
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const stream = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method, headers, agent, signal }, resolve).on("error", reject).end(body);
      // A request that still waits for a proxy's tunnel has no socket for the signal to close.
      signal.onabort = reject;
    });
    const bytes = await buffer(stream);
    const isZipped = bytes.length > 0 && stream.headers["content-encoding"] === "gzip";
    const text = (isZipped ? gunzipSync(bytes) : bytes).toString();
    return { status: stream.statusCode ?? 0, headers: stream.headers, text };
  } catch (error) {
    throw signal.aborted
      ? Object.assign(new Error(`timed out after ${timeoutMs / 1000} s`), { code: "TIMEOUT" })
      : error;
  }
}
