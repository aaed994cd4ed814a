import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { readFiles, writeFiles } from "../support/files.js";
import { BRANCH, fleetOn, lines } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";
import { wrapGit } from "../support/git-wrapper.js";
import { statuses } from "../support/policy.js";
import { cli } from "../support/run.js";

describe("a policy tree that is not fit to write from", () => {
  it.each([
    ["an old commit", /not the tip of main/, ({ policy }) => policy.git("checkout", "-q", "HEAD^")],
    ["an unpushed commit", /not the tip of main/, ({ policy }) => policy.git("commit", "--allow-empty", "-m", "More")],
    [
      "an edited layer",
      /template\/notes.txt/,
      ({ policy }) => writeFiles(policy.directory, { "template/notes.txt": "" }),
    ],
    ["a new layer file", /template\/new/, ({ policy }) => writeFiles(policy.directory, { "template/new": "" })],
    ["a deleted layer file", /template\/two/, ({ policy }) => writeFiles(policy.directory, { "template/two": null })],
    ["an edited preset", /lint.yml/, ({ policy }) => writeFiles(policy.directory, { "lint.yml": "lint: { a: 2 }" })],
    ["no repository", /not a git checkout/, ({ policy }) => writeFiles(policy.directory, { ".git": null })],
  ])("only previews from %s, unless forced", async (_, reason, spoil) => {
    const fleet = await fleetOn(localForge(), {
      stack: { config: { lint: { preset: "lint.yml" } } },
      files: { "lint.yml": "lint: { a: 1 }" },
    });
    await fleet.policy.push({ "template/two": "2\n" });
    await spoil(fleet);
    const { json, stderr } = await fleet.run("--json");
    expect(json).toMatchObject({ dryRun: true, satellites: [{ status: "would-update" }] });
    expect(stderr).toMatch(reason);
    expect(await fleet.api.tip(BRANCH)).toBeUndefined();
    expect(await fleet.reconcile("--force")).toEqual({ api: "opened" });
  });

  it("takes a pinned preset to the satellites only once the policy has committed its cache", async () => {
    const forge = localForge();
    const shared = await forge.createRepo("acme/shared", { "lint.yml": "lint: { a: 1 }" });
    const tag = async () => {
      await shared.git("tag", "-f", "v1");
      await shared.git("push", "-qf", "origin", "v1");
    };
    await tag();
    const fleet = await fleetOn(forge, { stack: { config: { lint: { preset: "acme/shared//lint.yml@v1" } } } });
    await fleet.adopt();
    await shared.push({ "lint.yml": "lint: { a: 2 }" });
    await tag();
    expect((await cli(["config", "presets", "--json"], { cwd: fleet.policy.directory })).json.cached).toHaveLength(2);
    expect(await fleet.reconcile()).toEqual({ api: "in-sync" });
    await fleet.policy.push({});
    expect(await fleet.reconcile()).toEqual({ api: "opened" });
  });

  it("writes from a detached tip with stray files, and ships no ignored file or checkout line ends", async () => {
    const { api, policy, reconcile } = await fleetOn(localForge(), { files: { ".gitignore": ".env\n" } });
    await policy.git("config", "core.autocrlf", "true");
    writeFiles(policy.directory, { "template/notes.txt": null });
    await policy.git("checkout", "-qf", "--detach");
    writeFiles(policy.directory, { "report.json": "{}", "template/.env": "KEY=1\n" });
    expect(await reconcile()).toEqual({ api: "opened" });
    const files = await api.files(BRANCH);
    expect(files["notes.txt"]).toBe(lines());
    expect(files).not.toHaveProperty([".env"]);
  });
});

it("opens a wave only when the earlier ones are in sync, whatever the filter", async () => {
  const repos = { canary: {}, idle: { paused: true }, api: { wave: 2 }, web: { wave: 3 } };
  const { canary, report, reconcile } = await fleetOn(localForge(), { repos });
  const first = await report();
  expect(statuses(first)).toEqual({ canary: "opened", idle: "skipped", api: "skipped", web: "skipped" });
  expect(first.satellites.map(({ reason }) => reason)).toMatchObject([undefined, /paused/i, /acme\/canary/, /wave 1/]);
  expect(await reconcile("--only", "api")).toEqual({ api: "skipped" });
  await canary.squash();
  expect(await reconcile("--only", "web")).toEqual({ web: "skipped" });
  expect(await reconcile()).toEqual({ canary: "in-sync", idle: "skipped", api: "opened", web: "skipped" });
});

it("holds to the limit on open pull requests, across shards too", async () => {
  const repos = { one: {}, two: {}, three: {}, four: {} };
  const { one, reconcile } = await fleetOn(localForge(), { repos, stack: { pull_request: { limit: 2 } } });
  const shards = await Promise.all(["1/2", "2/2"].map((shard) => reconcile("--shard", shard)));
  expect(shards.flatMap(Object.keys).sort()).toEqual(Object.keys(repos).sort());
  expect(Object.assign({}, ...shards)).toEqual({ one: "opened", two: "opened", three: "deferred", four: "deferred" });
  await one.squash();
  expect(await reconcile()).toEqual({ one: "in-sync", two: "pending", three: "opened", four: "deferred" });
});

it("fetches a satellite once for waves, and under a limit twice only to write to it", async () => {
  const repos = { done: {}, api: { wave: 2 }, web: { wave: 3 } };
  const { done, api, env, reconcile, configure } = await fleetOn(localForge({ fetched: true }), { repos });
  async function fetches() {
    const spy = wrapGit('case "$*" in fetch*refs/branch*) env | grep -o "[a-z]*\\.git$" >> "$LOG";; esac');
    Object.assign(env, spy.env);
    return [
      await reconcile(),
      spy
        .log()
        .match(/\w+(?=\.git)/g)
        .sort(),
    ];
  }
  await reconcile();
  await done.squash();
  const expected = { done: "in-sync", api: "opened", web: "skipped" };
  expect(await fetches()).toEqual([expected, ["api", "done", "web"]]);

  await api.git("push", "-q", "origin", `:${BRANCH}`);
  await configure({ pull_request: { limit: 1 } }, { done: {}, api: {}, web: {} });
  expect(await fetches()).toEqual([{ ...expected, web: "deferred" }, ["api", "api", "done", "web"]]);
});

it.each([
  [["--shard", "0/2"], /not a shard/],
  [["--only", "apii"], /Did you mean "api"/],
])("exits 2 on %j", async (flags, message) => {
  expect(await (await fleetOn(localForge())).run(...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

it("commits directly, except for an adoption or a conflict", async () => {
  const fleet = await fleetOn(localForge(), { stack: { pull_request: false } });
  const { api, reconcile, changeTemplate } = fleet;
  expect(await reconcile()).toEqual({ api: "opened" });
  await api.squash();
  await changeTemplate({ 0: "A" });
  expect(await reconcile()).toEqual({ api: "updated" });
  expect((await api.files())["notes.txt"]).toBe(lines({ 0: "A" }));
  await api.push({ "notes.txt": lines({ 0: "mine" }) });
  await changeTemplate({ 0: "AA" });
  expect(await reconcile()).toEqual({ api: "conflict" });
  expect((await api.files())["notes.txt"]).toBe(lines({ 0: "mine" }));
});

it("hands files over on `exclude` or without a template, and deletes nothing", async () => {
  const fleet = await (await fleetOn(localForge(), { files: { "template/two": "2\n" } })).adopt();
  const { api, policy, reconcile, config } = fleet;
  await policy.push({ ".stagefreight.yml": config({}, { api: { exclude: ["two"] } }), "template/two": "changed\n" });
  await reconcile();
  await api.squash();
  await fleet.configure({ template: undefined });
  await reconcile();
  await api.squash();
  expect(await api.files()).toMatchObject({ "notes.txt": lines(), two: "2\n" });
  expect(await reconcile()).toEqual({ api: "in-sync" });
});

it("lets a satellite leave with its files and its config", async () => {
  const stack = { config: { lint: { preset: "lint.yml" } } };
  const fleet = await (await fleetOn(localForge(), { stack, files: { "lint.yml": "lint: { strict: true }" } })).adopt();
  const { api, reconcile } = fleet;
  await fleet.configure(stack, { api: { title: "API", leave: true } });
  expect(await reconcile()).toEqual({ api: "opened" });
  expect(await reconcile()).toEqual({ api: "pending" });
  await api.squash();
  const files = await api.files("main", { state: true });
  expect(Object.keys(files)).toEqual([".stagefreight.yml", "README.md", "notes.txt"]);
  expect(parse(files[".stagefreight.yml"])).toMatchObject({ lint: { strict: true } });
  expect(files[".stagefreight.yml"]).not.toContain("governance");
  expect(await reconcile()).toEqual({ api: "in-sync" });
});

it("opens nothing when only a tracked preset's content changes", async () => {
  const stack = { config: { lint: { preset: "lint.yml" } } };
  const { api, policy, reconcile } = await fleetOn(localForge(), { stack, files: { "lint.yml": "lint: { a: 1 }" } });
  await reconcile();
  await policy.push({ "lint.yml": "lint: { a: 2 }" });
  expect(await reconcile()).toEqual({ api: "pending" });
  await api.squash();
  expect(await reconcile()).toEqual({ api: "in-sync" });
});

it("refuses to commit a file that holds a secret", async () => {
  const files = { "template/treelay.yml": "variables: { key: { secret: true } }", "template/.env.tmpl": "{{ key }}" };
  const { api, run } = await fleetOn(localForge(), { files, stack: { values: { key: "hunter2-hunter2" } } });
  const { stdout, stderr, code } = await run();
  expect(stdout).toMatch(/failed.*\n.*\.env.*secret/);
  expect(stdout + stderr).not.toContain("hunter2");
  expect(code).toBe(1);
  expect(await api.tip(BRANCH)).toBeUndefined();
});

it("skips a repo with no commit, and says so", async () => {
  const forge = localForge();
  const fleet = await fleetOn(forge);
  await git(forge.directory, "init", "-q", "--bare", "acme/empty.git");
  await fleet.configure({}, { empty: {} });
  expect((await fleet.report()).satellites).toMatchObject([{ status: "skipped", reason: /no commit/ }]);
});

describe("inside a satellite", () => {
  it("reconciles that repo alone, starting from a pointer, to the same change as the fleet run", async () => {
    const { api, web, policy, reconcile } = await fleetOn(localForge(), { repos: { api: {}, web: {} } });
    await api.push({ ".stagefreight.yml": `governance: { source: { repo_url: "${policy.url}", ref: main } }\n` });
    const { json } = await cli(["governance", "reconcile", "--json"], { cwd: api.directory });
    expect(statuses(json)).toEqual({ api: "opened" });
    expect(await web.tip(BRANCH)).toBeUndefined();
    expect(await reconcile()).toEqual({ api: "pending", web: "opened" });
  });

  it("updates the working tree to what the pull request would bring", async () => {
    const { api, reconcile, changeTemplate, configure } = await (await fleetOn(localForge())).adopt();
    await api.push({ "notes.txt": lines({ 8: "mine" }) });
    await changeTemplate({ 0: "A" });
    await configure({ config: { lint: { strict: true } } });
    const inClone = (...args) => cli(args, { cwd: api.directory });
    expect((await inClone("status", ".")).stdout).toMatch(/M +notes.txt.*template/);
    expect((await inClone("explain", ".", "notes.txt")).stdout).toContain("template");
    expect((await inClone("update", ".")).code).toBe(0);
    const updated = readFiles(api.directory, { state: true });
    expect(updated["notes.txt"]).toBe(lines({ 0: "A", 8: "mine" }));
    await api.git("stash", "-uq");
    await reconcile();
    expect(await api.files(BRANCH, { state: true })).toEqual(updated);
  });
});
