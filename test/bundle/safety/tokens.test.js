import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { describe, expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { action, actionsEnvironment, pullRequestEvent } from "../../support/ci.js";
import { BRANCH, ciFleet } from "../../support/ci-fleet.js";
import { githubForge } from "../../support/doubles/github.js";
import { serve } from "../../support/doubles/server.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { localForge } from "../../support/git.js";
import { serveGit } from "../../support/git-server.js";
import { wrapGit } from "../../support/git-wrapper.js";
import { policyConfig, statuses } from "../../support/policy.js";
import { cli } from "../../support/run.js";

const library = await import(pathToFileURL(join(process.env.TEST_BUNDLE, "index.mjs")).href);

const PASSWORD = "hunter2-hunter2";
/** Logs git's arguments, and every file of a scratch repo that could hold an address. */
const SPY = 'echo "$@" >> "$LOG"; [ -z "$GIT_DIR" ] || grep -rh "" "$GIT_DIR" >> "$LOG"';

async function started(server) {
  onTestFinished((await server).stop);
  return server;
}

/** A second host, which asks every caller to sign in. */
const elsewhere = () => started(serve(() => ({ status: 401, headers: { "www-authenticate": 'Basic realm="x"' } })));
const logins = ({ requests }) => requests.flatMap(({ headers }) => headers.authorization ?? []);

function expectNone(secret, ...things) {
  const text = JSON.stringify(things);
  for (const form of [secret, btoa(`x-access-token:${secret}`)]) expect(text).not.toContain(form);
}

describe("a forge's token", () => {
  it("is in no output, argument, scratch repo, commit or pull request, in a fleet run or in pull mode", async () => {
    const forge = await started(githubForge());
    const { api, policy } = await ciFleet({ forge });
    const spy = wrapGit(SPY);
    const env = { ...spy.env, HUB_TOKEN: forge.token };
    const sf = (cwd, ...args) => cli([...args, "--json", "--verbose"], { cwd, env });
    const first = await sf(policy.directory, "governance", "reconcile");
    forge.mergeAll();
    await policy.push({ "template/new.txt": "new\n" });
    await api.checkout();
    const pulled = await sf(api.directory, "governance", "reconcile");
    const updated = await sf(api.directory, "update");
    expect([statuses(first.json), statuses(pulled.json), updated.code]).toEqual([
      { api: "opened", web: "opened" },
      { api: "opened" },
      0,
    ]);

    await api.git("fetch", "-q");
    const history = await api.git("log", "-p", "--format=raw", `origin/${BRANCH}`);
    const stored = [readFiles(api.directory, { state: true }), readFiles(process.env.TREELAY_CACHE_DIR)];
    expect(spy.log()).toContain("push --porcelain");
    expectNone(forge.token, first, pulled, updated, spy.log(), history, stored, await forge.pullRequests("acme/api"));
  });

  it("is in no file of the clone that a promotion keeps, which other users cannot read", async () => {
    const forge = await started(githubForge());
    const { api, policy } = await ciFleet({ forge });
    const spy = wrapGit('echo "$@" >> "$LOG"');
    const env = { ...spy.env, HUB_TOKEN: forge.token, TREELAY_CACHE_DIR: directoryWith() };
    await cli(["governance", "reconcile"], { cwd: policy.directory, env });
    forge.mergeAll();
    await api.push({ Makefile: "all:\ntest:\n" });
    const result = await cli(["promote", "--branch", "tests", "--pr", "--json"], { cwd: api.directory, env });
    expect(result.json.branches).toMatchObject([{ pushed: true }]);
    expectNone(
      forge.token,
      result,
      spy.log(),
      readFiles(env.TREELAY_CACHE_DIR),
      await forge.pullRequests("acme/policy"),
    );
    expect(statSync(join(env.TREELAY_CACHE_DIR, "clones")).mode & 0o077).toBe(0);
  });

  it("is not shown when git's server quotes it", async () => {
    const forge = await started(githubForge());
    const { policy } = await ciFleet({ forge });
    const body = `Bad token ${forge.token}\n`;
    forge.fail({ path: /api.git\/info\/refs/, status: 403, headers: { "content-type": "text/plain" }, body, times: 9 });
    const result = await cli(["governance", "reconcile"], { cwd: policy.directory, env: { HUB_TOKEN: forge.token } });
    expect(result.stdout).toContain("Bad token ***");

    const options = { cwd: policy.directory, env: { ...process.env, HUB_TOKEN: forge.token } };
    const report = await library.reconcile(options);
    const error = await library.resolve(`git+${forge.url}/acme/api.git`, options).catch((thrown) => thrown);
    for (const text of [report.satellites[0].error, error.message]) expect(text).toContain("Bad token ***");
    expectNone(forge.token, result.stdout, result.stderr, report, inspect(error, { depth: null }));
  });

  it("follows no redirect of a satellite to another host", async () => {
    const [forge, other] = [await started(githubForge()), await elsewhere()];
    const { policy } = await ciFleet({ forge });
    const headers = { location: `${other.url}/api.git/info/refs?service=git-upload-pack` };
    forge.fail({ path: /api.git\/info\/refs/, status: 301, headers, times: 9 });
    const env = { HUB_TOKEN: forge.token };
    const { json } = await cli(["governance", "reconcile", "--json"], { cwd: policy.directory, env });
    expect(statuses(json)).toEqual({ api: expect.stringContaining("access was refused"), web: "opened" });
    expect([other.requests.length > 0, logins(other)]).toEqual([true, []]);
  });
});

describe("a change under review", () => {
  const repos = { api: "acme/api" };
  const onForge = (url, provider = "git") => ({
    vars: { url },
    forges: { evil: { provider, url: "{var:url}", credentials: "HUB" } },
  });
  const withStack = (forge, stack) => policyConfig(forge, { template: "template", repos, ...stack });
  const withForge = (forge, ...rest) => withStack(forge, { config: onForge(...rest), repos: { api: "evil:acme/api" } });

  it.each([
    ["moves the forge", (_, url) => policyConfig({ provider: "git", url }, { repos })],
    ["gives a stack another forge", (forge, url) => withForge(forge, url)],
    ["names a preset there", (forge, url) => withStack(forge, { config: { lint: { preset: `${url}/a/b//x.yml` } } })],
    ["names a template there", (forge, url) => withStack(forge, { template: `git+${url}/a/b.git` })],
    [
      "points at a policy there",
      (_, url) =>
        stringify({
          forges: { hub: { provider: "github", url, credentials: "HUB" } },
          governance: { source: { repo_url: `${url}/acme/policy.git` } },
        }),
    ],
  ])("sends no token to another host when it %s", async (_, configFor) => {
    const { other, result, token } = await preview(configFor);
    expect([other.requests.length > 0, logins(other)]).toEqual([true, []]);
    expectNone(token, result.summary, result.report, result.annotations);
  });

  it.each([
    ["has that host's API", (forge, url) => withForge(forge, url, "github")],
    ["hides it behind a backslash", (forge, url) => withForge(forge, `${forge.url}\\@${new URL(url).host}`)],
  ])("does not reach another host when a forge %s", async (_, configFor) => {
    const { other, result } = await preview(configFor);
    expect([other.requests, result.report.satellites[0].status]).toEqual([[], "failed"]);
  });

  it.each(["../..", "fd::7", "--upload-pack=x"])("cannot make a forge of %s", async (url) => {
    const { result } = await preview((forge) => withForge(forge, url));
    expect(result.report.satellites[0].error).toContain("is not a git address");
  });

  it("gets no token for a host of its own from the library either", async () => {
    const [forge, other] = [await started(githubForge()), await elsewhere()];
    const { policy, job } = await ciFleet({ forge });
    const event = pullRequestEvent({ base: await policy.tip() });
    writeFiles(policy.directory, { ".stagefreight.yml": policyConfig({ provider: "git", url: other.url }, { repos }) });
    await policy.git("commit", "-qam", "Change");
    const env = { ...process.env, ...actionsEnvironment({ ...job, event }), HUB_TOKEN: forge.token };
    await library.reconcile({ path: policy.directory, env, dryRun: true });
    expect([other.requests.length > 0, logins(other)]).toEqual([true, []]);
  });

  async function preview(configFor) {
    const [forge, other] = [await started(githubForge()), await elsewhere()];
    const { policy, job } = await ciFleet({ forge });
    const event = pullRequestEvent({ base: await policy.tip() });
    event.payload.repository = { default_branch: "main", private: true };
    writeFiles(policy.directory, { ".stagefreight.yml": configFor(forge, other.url) });
    await policy.git("commit", "-qam", "Change");
    const inputs = { token: forge.token, comment: "false" };
    const result = await action("reconcile", { ...job, event, inputs, env: { HUB_TOKEN: forge.token } });
    return { other, result, token: forge.token };
  }
});

describe("a password in an address", () => {
  it("fetches a template, and is then in no output, argument, cache or state", async () => {
    const forge = localForge();
    await forge.createRepo("acme/template");
    const { url } = await serveGit(forge.directory, { login: `me:${PASSWORD}` });
    const [cwd, spy] = [directoryWith(), wrapGit(SPY)];
    const compile = (path) =>
      cli(["compile", `git+${url.replace("//", `//me:${PASSWORD}@`)}/acme/${path}`, "app", "--verbose", "--json"], {
        cwd,
        env: { ...spy.env, TREELAY_CACHE_DIR: "cache" },
      });
    const results = [await compile("template.git"), await compile("none.git"), await compile("template.git#no..pe")];
    expect(results.map(({ code }) => code)).toEqual([0, 1, 2]);
    expectNone(PASSWORD, results, spy.log(), readFiles(cwd, { state: true }));
  });

  const web = `http://me:${PASSWORD}@127.0.0.1:1`;
  const hub = { provider: "git", url: "http://127.0.0.1:1" };
  const repos = { api: "acme/api" };
  it.each([
    ["a forge", policyConfig({ ...hub, url: web }, { repos })],
    ["a forge over ssh", policyConfig({ ...hub, url: web.replace("http", "ssh") }, { repos })],
    ["a stack's forge", policyConfig(hub, { repos, config: { forges: { hub: { provider: "gitea", url: web } } } })],
    ["a registry", policyConfig(hub, { repos }, { registries: { r: { provider: "docker", url: web.slice(7) } } })],
    ["a preset", policyConfig(hub, { repos, config: { lint: { preset: `${web}/a/b//x.yml` } } })],
    ["governance.source", stringify({ governance: { source: { repo_url: `${web}/acme/policy.git` } } })],
  ])("of %s is refused unshown, since a config is copied into satellites", async (_, config) => {
    const cwd = directoryWith({ ".stagefreight.yml": config });
    const result = await cli(["governance", "reconcile", "--dry-run", "--verbose", "--json"], { cwd });
    expect(result.stderr + result.stdout).toContain("holds a user name or password");
    expectNone(PASSWORD, result);
  });
});
