import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { worktreeDirectory } from "../../../src/adapters/disk/layer-directory.js";
import { runWithLoads } from "../../../src/core/need.js";
import { GitSources } from "../../../src/operations/access/git-sources.js";
import { Sources } from "../../../src/operations/access/layer-sources.js";
import { directoryWith, readFiles } from "../../support/files.js";
import { localForge } from "../../support/git.js";
import { serveGit } from "../../support/git-server.js";
import { leafWith, listeningContext, openLayers, textsOf } from "../../support/templates.js";

const FILES = { "a.txt": "one" };

async function served(options, files = FILES) {
  const forge = localForge();
  const repo = await forge.createRepo("acme/base", files);
  return { ...(await serveGit(forge.directory, options)), repo };
}

async function readWithToken(url, env) {
  const context = listeningContext({ TREELAY_CACHE_DIR: directoryWith(), ...env });
  const git = new GitSources(context, {
    remote: (url) => ({ url, login: async () => ({ user: "u", token: "t0ken" }) }),
  });
  return textsOf((await runWithLoads(() => git.open(url, "main"))).tree);
}

const redirect = (from, to) => (request, response) =>
  request.url.startsWith(from) && response.writeHead(301, { location: request.url.replace(from, to) }).end();

describe("credentials", () => {
  it.each([
    ["me:p%40ss-w0rd", "me:p@ss-w0rd"],
    ["only-w0rd", "only-w0rd:"],
  ])("uses %s from an address, and shows it nowhere", async (written, login) => {
    const { url } = await served({ login });
    const ref = `git+${url.replace("//", `//${written}@`)}/acme/base.git`;
    const scratch = directoryWith();
    const context = listeningContext({ GIT_TRACE: join(scratch, "trace"), TREELAY_CACHE_DIR: scratch });
    const leaf = leafWith([ref]);
    const { layers, sources } = await openLayers(leaf, {}, context);
    await sources.saveLock();
    expect(layers[0].files).toEqual(FILES);
    expect(await (await openLayers(leaf, {}, context)).sources.drift()).toMatchObject([{ status: "unchanged" }]);

    const recorded = (await openLayers(ref, {}, context)).sourceFor("out");
    const failure = await openLayers(`${ref}x`, {}, context).catch((error) => error.message);
    const traces = readFiles(scratch);
    expect(traces.trace).toContain("remote-http");
    expect(
      JSON.stringify([layers[0], readFiles(leaf)["treelay.lock"], recorded, failure, context.warnings, traces]),
    ).not.toContain("w0rd");
  });

  it.each(["", "me@"])("uses the user's own credential helper when there is no token (%s)", async (user) => {
    const { url } = await served({ login: "me:stored" });
    const store = join(directoryWith({ store: `${url.replace("//", "//me:stored@")}\n` }), "store");
    const context = listeningContext({
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "credential.helper",
      GIT_CONFIG_VALUE_0: `store --file ${store}`,
    });
    const { layers } = await openLayers(`git+${url.replace("//", `//${user}`)}/acme/base.git`, {}, context);
    expect(layers[0].files).toEqual(FILES);

    await expect(readWithToken(`${url}/acme/base.git`, context.env)).rejects.toMatchObject({ code: "denied" });
    expect(readFileSync(store, "utf8")).toContain("me:stored");
  });

  it("gives the job's token to the job's host alone", async () => {
    const [own, other] = [await served(), await served()];
    const context = listeningContext(
      {},
      { cwd: directoryWith(), job: { provider: "github", serverUrl: own.url, token: "t0ken" } },
    );
    await openLayers(leafWith([own, other].map(({ url }) => `git+${url}/acme/base.git`)), {}, context);
    expect(own.requests[0].login).toBe("x-access-token:t0ken");
    expect(new Set(other.requests.map(({ login }) => login))).toEqual(new Set([undefined]));
  });

  it("tells a refusal from an outage", async () => {
    const refusing = await served({ login: "someone:else" });
    await expect(readWithToken(`${refusing.url}/acme/base.git`)).rejects.toMatchObject({ code: "denied" });
    const down = await served({ intercept: (_, response) => response.writeHead(502).end() });
    await expect(readWithToken(`${down.url}/acme/base.git`)).rejects.toMatchObject({ code: "unreachable" });
  });
});

describe("redirects", () => {
  it("follows a renamed repo with its token, and remembers the new name", async () => {
    const { url, requests } = await served({
      login: "u:t0ken",
      intercept: redirect("/old/name.git", "/acme/base.git"),
    });
    expect(await readWithToken(`${url}/old/name.git`)).toEqual(FILES);
    expect(requests.filter((request) => request.url.startsWith("/old"))).toHaveLength(2);
  });

  it("follows to another host without the token, whatever the user's git config says", async () => {
    const other = await served();
    const { url } = await served({ intercept: redirect("/acme", `${other.url}/acme`) });
    const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: `http.${url}.followRedirects`, GIT_CONFIG_VALUE_0: "true" };
    expect(await readWithToken(`${url}/acme/base.git`, env)).toEqual(FILES);
    expect(new Set(other.requests.map(({ login }) => login))).toEqual(new Set([undefined]));
  });

  it("gives up on a loop", async () => {
    const { url } = await served({ intercept: redirect("/acme", "/acme") });
    await expect(readWithToken(`${url}/acme/base.git`)).rejects.toMatchObject({ code: "unreachable" });
  });
});

describe("reach", () => {
  it("lets no layer from the network name a repo of this machine", async () => {
    const { repo } = await served();
    const { url } = await served({}, { "treelay.json": JSON.stringify({ parents: [`git+${repo.url}`] }) });
    await expect(openLayers(`git+${url}/acme/base.git`)).rejects.toMatchObject({ code: "unsafe" });
  });

  it("lets a change under review name only the local repos that its base names", async () => {
    const [known, brought] = [await served(), await served()].map(({ repo }) => `git+${repo.url}`);
    const context = listeningContext();
    const git = new GitSources(context, { remote: (url) => ({ url }) });
    const root = worktreeDirectory(directoryWith());
    const base = new Sources(root, git, context);
    const head = new Sources(root, git, context, { untrusted: true, base: () => base });
    await runWithLoads(() => base.open(known, root, {}));
    expect((await runWithLoads(() => head.open(`${known}#main`, root, {}))).label).toBe(`${known}#main`);
    for (const ref of [brought, "/etc", "file:///etc"]) expect(() => head.open(ref, root, {})).toThrow(/under review/);
  });
});

describe.skipIf(process.platform === "win32")("a git that cannot go on", () => {
  it("is stopped with all its helpers when the server never answers", async () => {
    const sockets = [];
    const { url } = await served({ intercept: (request) => sockets.push(request.socket) });
    const reading = readWithToken(`${url}/acme/base.git`, { STAGEFREIGHT_GIT_TIMEOUT: "6" });
    await expect(reading).rejects.toMatchObject({
      code: "unreachable",
      message: expect.stringMatching(/base.git: git ls-remote did not finish/),
    });
    await vi.waitFor(() => expect(sockets.map(({ destroyed }) => destroyed)).toEqual([true]), 60_000);
  });

  it("takes an scp-like address to the user's ssh, which may not ask", async () => {
    const script =
      '#!/bin/sh\necho "$SSH_ASKPASS_REQUIRE $*" > "$0.log"\necho "git@host: Permission denied (publickey)." >&2\nexit 255\n';
    const ssh = join(directoryWith({ ssh: script }), "ssh");
    chmodSync(ssh, 0o755);
    const opening = openLayers("git@host:team/tpl", {}, listeningContext({ GIT_SSH_COMMAND: ssh }));
    await expect(opening).rejects.toMatchObject({ code: "denied", message: expect.stringContaining("(publickey)") });
    expect(readFileSync(`${ssh}.log`, "utf8")).toMatch(/^force .*git@host git-upload-pack 'team\/tpl'/);
  });
});
