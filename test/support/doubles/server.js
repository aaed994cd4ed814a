import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** An answer with a JSON body. Handlers return one, or throw one. */
export const reply = (status, body, headers = {}) => ({ status, body, headers });

const isGit = (path) => /\/(info\/refs|git-(upload|receive)-pack)$/.test(path);

/**
 * A loopback server that logs its requests and can be told to misbehave.
 *
 * `fail({ method, path, text, status, headers, body, drop, hang, after, times })` spoils the next `times` requests
 * (default 1) that match `method` and the patterns `path` and `text`. Without `path` it leaves git's requests alone.
 * With `after`, the request takes effect first.
 */
export async function serve(handle, { latency = 0 } = {}) {
  const requests = [];
  const faults = [];
  const interludes = [];

  async function answer(incoming, outgoing) {
    const bytes = await buffer(incoming);
    const { pathname: path, searchParams: query } = new URL(incoming.url, "http://localhost");
    const { method, headers } = incoming;
    const request = { method, path, query, headers, git: isGit(path), text: isGit(path) ? "" : bytes.toString() };
    requests.push(request);
    if (interludes[0]?.path.test(path)) await interludes.shift().act();
    const fault = faults.find((each) => each.times > 0 && matches(each, request));
    if (fault) fault.times--;
    if (latency) await sleep(latency);
    const real = !fault || fault.after ? await handle({ ...request, bytes, url: incoming.url }) : undefined;
    if (fault?.hang) return;
    if (fault?.drop) return void incoming.socket.destroy();
    const { status, headers: sent, body } = fault ?? real;
    const isJson = typeof body === "object" && !Buffer.isBuffer(body);
    outgoing.writeHead(status, { ...(isJson && { "content-type": "application/json" }), ...sent });
    outgoing.end(isJson ? JSON.stringify(body) : body);
  }

  const server = createServer((incoming, outgoing) =>
    answer(incoming, outgoing).catch((error) => outgoing.writeHead(418).end(`The double broke: ${error.stack}`)),
  );
  // An idle connection that the server ends can cross a request on its way in.
  server.keepAliveTimeout = 0;
  server.on("connection", (socket) => socket.unref()).unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    apiRequests: () => requests.filter(({ git }) => !git),
    gitRequests: () => requests.filter(({ git }) => git),
    /** API requests that may change something. */
    writes: () => requests.filter(isWrite),
    clearRequests: () => requests.splice(0),
    fail(fault) {
      faults.push({ times: 1, ...fault });
      return faults.at(-1);
    },
    /** Holds the next request that matches `path` until `act` is done. */
    before: (path, act) => interludes.push({ path, act }),
    heal() {
      faults.splice(0);
      interludes.splice(0);
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function isWrite({ git, method, path, text }) {
  return !git && method !== "GET" && (!path.endsWith("/graphql") || JSON.parse(text).query.startsWith("mutation"));
}

function matches({ method, path, text }, request) {
  if (method && method !== request.method) return false;
  return (path ? path.test(request.path) : !request.git) && (!text || text.test(request.text));
}

/** The same, in front of a real server. */
export function serveProxy(target, options) {
  return serve(async ({ method, url, headers, bytes }) => {
    const { "transfer-encoding": _, ...rest } = headers;
    const sent = forward(target + url, { method, headers: { ...rest, "content-length": bytes.length } }).end(bytes);
    const [response] = await once(sent, "response");
    return reply(response.statusCode, await buffer(response), response.headers);
  }, options);
}

/** Finds a handler in a table of `"GET /repos/{owner}/{repo}": handler`. */
export function router(table) {
  const routes = Object.entries(table).map(([route, handler]) => ({
    route,
    handler,
    pattern: new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
  }));
  return (method, path) => {
    for (const { route, handler, pattern } of routes) {
      const match = pattern.exec(`${method} ${path}`);
      if (!match) continue;
      const params = Object.entries(match.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
      return { route, handler, params: Object.fromEntries(params) };
    }
    return undefined;
  };
}

/** Runs a handler that may throw its answer. */
export async function caught(handle) {
  try {
    return await handle();
  } catch (thrown) {
    if (thrown instanceof Error) throw thrown;
    return thrown;
  }
}

/** One page of a list, with a `Link` to the next. */
export function page(items, { path, query, headers }, defaultSize) {
  const size = Math.min(100, Number(query.get("per_page") ?? defaultSize));
  const number = Number(query.get("page") ?? 1);
  const next = new URLSearchParams({ ...Object.fromEntries(query), page: number + 1 });
  const link = items.length > number * size ? { link: `<http://${headers.host}${path}?${next}>; rel="next"` } : {};
  return reply(200, items.slice((number - 1) * size, number * size), link);
}
