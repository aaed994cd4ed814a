import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import * as v from "valibot";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Api } from "../../../src/adapters/http/api.js";
import { RateLimiter } from "../../../src/adapters/http/rate-limit.js";
import { proxyFor } from "../../../src/adapters/http/send.js";
import { reply, serve } from "../../support/doubles/server.js";

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.stop();
});

async function setUp(handle = () => reply(200, { ok: true }), options = {}) {
  const server = await serve(handle);
  servers.push(server);
  return {
    server,
    api: new Api(`${server.url}/api`, async () => ({ authorization: "Bearer a-long-secret" }), { env: {}, ...options }),
  };
}

describe("redirects", () => {
  it("keep the method and the body on the same host", async () => {
    const { api } = await setUp(({ path, method, text }) =>
      path === "/api/old" ? reply(301, "", { location: "/api/new" }) : reply(200, { method, text }),
    );
    expect(await api.ask("PUT", "/old", { a: 1 }, v.any())).toEqual({ method: "PUT", text: '{"a":1}' });
  });

  it("never reach another host", async () => {
    const other = await setUp();
    const { api } = await setUp(() => reply(307, "", { location: `${other.server.url}/api` }));
    await expect(api.request("GET", "/")).rejects.toThrow("a token never follows to another host");
    expect(other.server.requests).toEqual([]);
  });

  it("end, when they go round", async () => {
    const { api } = await setUp(() => reply(302, "", { location: "/api/" }));
    await expect(api.request("GET", "/")).rejects.toThrow("answered 302");
  });
});

it.each([
  ["a link, whichever host it names", { link: '<https://elsewhere.invalid/x?page=2>; rel="next"' }],
  ["a page number", { "x-next-page": "2" }],
])("pages by %s", async (_, headers) => {
  const { api } = await setUp(({ query }) => (query.get("page") ? reply(200, [3]) : reply(200, [1, 2], headers)));
  const items = [];
  for await (const item of api.pages("/list", v.any())) items.push(item);
  expect(items).toEqual([1, 2, 3]);
});

describe("rate limits", () => {
  const date = "Wed, 01 Jan 2020 10:00:00 GMT";
  const reset = (seconds) => String(Date.parse(date) / 1000 + seconds);
  const spent = (seconds) => ({ date, "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset(seconds) });
  const kinds = (seconds) => [
    { status: 429, headers: { "retry-after": String(seconds) } },
    { status: 503, headers: { date, "retry-after": new Date(reset(seconds) * 1000).toUTCString() } },
    { status: 403, headers: spent(seconds) },
    { status: 429, headers: { date, "ratelimit-remaining": "0", "ratelimit-reset": reset(seconds) } },
    { status: 200, headers: spent(seconds), body: { errors: [{ type: "RATE_LIMITED" }] } },
  ];

  it.each(kinds(0))("are waited out, even for a create: $status $headers", async (fault) => {
    const { server, api } = await setUp();
    server.fail(fault);
    expect(await api.create("/", {}, v.any())).toEqual({ ok: true });
  });

  it.each(kinds(1800))("stop all requests when the wait is long: $status $headers", async (fault) => {
    const { server, api } = await setUp();
    server.fail(fault);
    await expect(api.request("GET", "/")).rejects.toMatchObject({ code: "throttled" });
    await expect(api.request("PUT", "/")).rejects.toMatchObject({ code: "throttled" });
    expect(server.requests).toHaveLength(1);
  });

  it("are given up on for the whole run when they never end", async () => {
    const limit = reply(403, { message: "A secondary rate limit" });
    const { server, api } = await setUp(() => limit, { limits: { blindWaitMs: 1 } });
    for (const path of ["/a", "/b"])
      await expect(api.request("GET", path)).rejects.toMatchObject({ code: "throttled" });
    expect(server.requests).toHaveLength(4);
  });

  it("are not read into a person's text, or into the last request that is allowed", async () => {
    const body = { body: '{"type":"RATE_LIMITED"}' };
    const { api } = await setUp(() => reply(200, body, spent(1800)));
    expect(await api.get("/", v.any())).toEqual(body);
  });

  it("space writes apart and cap what is created in an hour, and let reads by", async () => {
    const limiter = new RateLimiter("forge", { writeGapMs: 30, createsPerHour: 2 });
    const [order, start] = [[], Date.now()];
    const pass = (effect) => limiter.pass(effect, async () => order.push(effect));
    const results = await Promise.allSettled(["create", "create", "create", "write", "read"].map(pass));
    expect(results.map(({ reason }) => reason?.code)).toEqual([
      undefined,
      undefined,
      "throttled",
      undefined,
      undefined,
    ]);
    expect(order.slice(2)).toEqual(["create", "write"]);
    expect(Date.now() - start).toBeGreaterThanOrEqual(60);

    const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_001);
    await pass("create").finally(() => later.mockRestore());
    expect(order).toHaveLength(5);
  });

  it("count every POST toward that cap, and still let a pull request be completed", async () => {
    const { api } = await setUp(undefined, { limits: { createsPerHour: 2 } });
    await api.create("/pulls", {}, v.any());
    for (const path of ["/labels", "/reviewers"]) await api.request("POST", path, {});
    await expect(api.create("/pulls", {}, v.any())).rejects.toMatchObject({ code: "throttled" });
  });
});

it("reads a compressed answer", async () => {
  const { api } = await setUp(() => reply(200, gzipSync('["é"]'), { "content-encoding": "gzip" }));
  expect(await api.get("/", v.any())).toEqual(["é"]);
});

it("does not send a create twice", async () => {
  const { server, api } = await setUp();
  server.fail({ drop: true, after: true });
  await expect(api.create("/", {}, v.any())).rejects.toMatchObject({ code: "unreachable" });
  expect(server.requests).toHaveLength(1);
});

it("times out on a hung host, and then stops asking it", async () => {
  const { server, api } = await setUp(undefined, { limits: { timeoutMs: 50 } });
  server.fail({ hang: true, times: Infinity });
  const ask = () => api.ask("GET", "/", undefined, v.any(), { repeat: false });
  for (let count = 0; count < 3; count++) await expect(ask()).rejects.toThrow("timed out after 0.05 s");
  await expect(ask()).rejects.toThrow("has stopped answering");
});

it.each([
  [
    reply(422, { message: "Failed", errors: [{ code: "x", message: "Too long." }], url: "y" }),
    "422: Failed: Too long.",
  ],
  [reply(400, { message: { title: ["is missing"] } }), "answered 400: title is missing."],
  [reply(404, "<html>\n<h1>Gone</h1>"), "/api/x answered 404."],
  [reply(401, { message: "No such token: a-long-secret" }), "No such token: ***."],
  [reply(401, { message: "Bad token" }), /^http:\/\/[\d.:]+ answered 401: Bad token/],
  [reply(200, "<html>Sign in</html>"), "did not answer with JSON"],
])("puts a failure in a sentence: %j", async (answer, sentence) => {
  const { api } = await setUp(() => answer);
  await expect(api.request("GET", "/x?private=1")).rejects.toThrow(sentence);
});

describe("proxies", () => {
  it.each([
    ["", true],
    ["*", false],
    ["git.corp.test", false],
    ["localhost, Corp.test", false],
    [".corp.test", false],
    ["*.corp.test", false],
    ["corp.test:443", false],
    ["corp.test:8443", true],
    ["orp.test", true],
  ])("with NO_PROXY=%s, are used: %s", (NO_PROXY, isUsed) => {
    const proxy = proxyFor(new URL("https://git.corp.test/api"), { HTTPS_PROXY: "proxy.test:3128", NO_PROXY });
    expect(proxy).toBe(isUsed ? "http://proxy.test:3128" : undefined);
  });

  it("carry plain requests", async () => {
    const [{ server: proxy }, { server: target }] = [await setUp(({ url }) => reply(200, { url })), await setUp()];
    const api = new Api(target.url, async () => ({}), { env: { http_proxy: proxy.url } });
    expect(await api.get("/x", v.any())).toEqual({ url: `${target.url}/x` });
  });

  it("are asked for a tunnel, and see no token", async () => {
    const seen = [];
    const proxy = createServer().on("connect", ({ url, headers }, socket) => {
      seen.push({ url, headers });
      socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    servers.push({ stop: () => proxy.close() });
    const host = `127.0.0.1:${proxy.address().port}`;
    const api = new Api(`https://${host}`, async () => ({ authorization: "Bearer a-long-secret" }), {
      env: { HTTPS_PROXY: `http://u:p@${host}` },
    });
    await expect(api.request("GET", "/x")).rejects.toThrow("407");
    expect(seen).toMatchObject([{ url: host, headers: { "proxy-authorization": `Basic ${btoa("u:p")}` } }]);
    expect(JSON.stringify(seen)).not.toContain("secret");
  });
});
