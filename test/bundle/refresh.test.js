import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { previewPage } from "../../src/report/preview.js";
import { action, component } from "../support/ci.js";
import { directoryWith } from "../support/files.js";
import { BRANCH, CONFLICTS, fleetOn } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { cli } from "../support/run.js";

const manifest = (a, test = "t") => `${JSON.stringify({ dependencies: { a }, scripts: { test } }, null, 2)}\n`;
const LOCK = "yarn.lock";

/** Its command keeps the first line of the lock file, puts the dependency below, and counts its runs. */
async function lockedFleet({ stack, repos, files, withRule = true } = {}) {
  const tool = directoryWith({ log: "" });
  const code = `echo >> "$0/log"; ! grep -q broken ${LOCK} &&
    { head -1 ${LOCK}; grep -o '"a": "[^"]*"' package.json; } > new && mv new ${LOCK}`;
  const rule = { when: ["package.json"], files: ["package.json", LOCK], run: ["sh", "-c", code, tool] };
  const fleet = await fleetOn(localForge(), {
    repos,
    files: { "template/package.json": manifest("1"), ...files },
    stack,
  });
  await fleet.adopt();
  for (const name of Object.keys(repos ?? { api: {} })) await fleet[name].push({ [LOCK]: lock("1") });
  if (withRule) await fleet.configure({ ...stack, refresh: [rule] });
  return {
    ...fleet,
    rule,
    runs: () => readFileSync(join(tool, "log"), "utf8").length,
    bump: (...args) => fleet.policy.push({ "template/package.json": manifest(...args) }),
    lockOn: async (branch = BRANCH, clone = fleet.api) => (await clone.files(branch))[LOCK],
    /** A further run neither starts the command nor pushes. */
    async expectSettled(branch = BRANCH) {
      const state = async () => [readFileSync(join(tool, "log"), "utf8"), await fleet.api.tip(branch)];
      const before = await state();
      await fleet.report();
      expect(await state()).toEqual(before);
    },
  };
}
const lock = (a, head = "# pins") => `${head}\n"a": "${a}"\n`;
const rowOf = async (report) => (await report).satellites[0];

it("commits a change to scripts directly, and opens a pull request for one that leaves the lock file stale", async () => {
  const { bump, report, api } = await lockedFleet({ stack: { pull_request: false }, withRule: false });
  await bump("1", "other");
  expect(await rowOf(report())).toMatchObject({ status: "updated", branch: "main" });
  await bump("2", "other");
  expect(await rowOf(report())).toMatchObject({ status: "opened", reason: expect.stringContaining("lock file") });
  expect((await api.files())["package.json"]).toBe(manifest("1", "other"));
});

describe("refresh", () => {
  it("runs once for its inputs, stays out of the id and the state, and follows the base and a revert", async () => {
    const fleet = await lockedFleet();
    const { api, bump, report, reconcile, runs, lockOn, rule } = fleet;
    const idOf = async () => (await api.git("log", "-1", "--format=%B")).match(/Stagefreight-Change: \w+/)[0];
    await bump("2");
    expect((await rowOf(report("--dry-run"))).reason).toMatch(/^Would run `sh -c/);
    const preview = previewPage(await report("--base", "HEAD~1"), 60_000);
    expect(preview).toContain("- In `acme/api`: Would run `sh -c");
    expect(runs()).toBe(0);
    expect((await rowOf(report())).files).toMatchObject([{ path: "package.json" }, { path: LOCK, change: "updated" }]);
    expect([await lockOn(), runs()]).toEqual([lock("2"), 1]);
    const id = await idOf();
    await api.push({ "other.txt": "1\n" });
    await fleet.expectSettled();

    await api.push({ [LOCK]: lock("1", "# moved") });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect([await lockOn(), runs(), await idOf()]).toEqual([lock("2", "# moved"), 2, id]);
    await fleet.configure({ refresh: [{ ...rule, run: [...rule.run, "the same output"] }] });
    await report();
    expect(runs()).toBe(3);
    await fleet.expectSettled();

    await api.squash();
    const state = Object.entries(await api.files("main", { state: true })).filter(([path]) => path !== LOCK);
    expect(state.join()).not.toMatch(/yarn\.lock|# moved/);
    await bump("1");
    await report();
    expect(await lockOn()).toBe(lock("1", "# moved"));
  });

  it("builds on a person's commits, joins a base whose lock file moved, and leaves with a withdrawn change", async () => {
    const fleet = await lockedFleet();
    const { api, bump, report, reconcile, runs, lockOn } = fleet;
    await bump("2");
    await report();
    await api.push({ "mine.txt": "1\n" }, BRANCH);
    await fleet.expectSettled();
    await api.push({ [LOCK]: lock("1", "# moved") });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await api.files(BRANCH)).toMatchObject({ [LOCK]: lock("2", "# moved"), "mine.txt": "1\n" });
    await fleet.expectSettled();
    await bump("1");
    await report();
    expect([await lockOn(), runs()]).toEqual([lock("1", "# moved"), 2]);
    await api.squash();
    expect(await api.files()).toMatchObject({ "package.json": manifest("1"), "mine.txt": "1\n" });
  });

  it("keeps a person's edit to the lock file", async () => {
    const fleet = await lockedFleet();
    await fleet.bump("2");
    await fleet.report();
    await fleet.api.push({ [LOCK]: lock("2", "# mine") }, BRANCH);
    await fleet.report();
    await fleet.expectSettled();
    await fleet.bump("1");
    await fleet.report();
    expect(await fleet.lockOn()).toBe(lock("1", "# mine"));
  });

  it("waits for a conflict in the manifest, and keeps its files in that pull request", async () => {
    const fleet = await lockedFleet({ files: { "template/.npmrc": "a=1\n" } });
    const { api, policy, rule, bump, report, runs, lockOn } = fleet;
    await fleet.configure({ refresh: [{ ...rule, files: [...rule.files, ".npmrc"] }] });
    await api.push({ "package.json": manifest("1", "mine") });
    await bump("2", "theirs");
    await policy.push({ "template/.npmrc": "a=2\n" });
    expect((await rowOf(report())).pull_requests).toMatchObject([{ branch: CONFLICTS }]);
    expect([await lockOn(CONFLICTS), runs()]).toEqual([lock("1"), 0]);
    await api.push({ "package.json": manifest("2", "both") }, CONFLICTS);
    await report();
    expect(await api.files(CONFLICTS)).toMatchObject({ [LOCK]: lock("2"), ".npmrc": "a=2\n" });
    await fleet.expectSettled(CONFLICTS);
  });

  it("fails for one repo alone, which gets no direct commit until a later run succeeds", async () => {
    const fleet = await lockedFleet({ stack: { pull_request: false }, repos: { api: {}, web: {} } });
    const { api, web, bump, report, reconcile, runs, lockOn } = fleet;
    await api.push({ [LOCK]: lock("1", "# broken") });
    await bump("2");
    expect((await report()).satellites).toMatchObject([
      { status: "opened", reason: "The refresh with `sh` failed with exit code 1." },
      { status: "updated", branch: "main" },
    ]);
    expect(await lockOn("main", web)).toBe(lock("2"));
    expect([await reconcile(), runs()]).toEqual([{ api: "pending", web: "in-sync" }, 3]);
    await api.push({ [LOCK]: lock("1") });
    await report();
    expect([await lockOn("main"), await api.tip(BRANCH)]).toEqual([lock("2"), undefined]);
  });

  it("does not run for a repo that the limit defers", async () => {
    const fleet = await lockedFleet({ repos: { api: {}, web: {} } });
    await fleet.configure({ pull_request: { limit: 1 }, refresh: [fleet.rule] });
    await fleet.bump("2");
    expect([await fleet.reconcile(), fleet.runs()]).toEqual([{ api: "opened", web: "deferred" }, 1]);
  });
});

describe("a command", () => {
  it("runs in a satellite's own run only on request, by each way to start one", async () => {
    const { api, bump, runs, lockOn } = await lockedFleet();
    const cwd = api.directory;
    const own = (...flags) => cli(["governance", "reconcile", "--json", ...flags], { cwd });
    const library = await import(join(process.env.TEST_BUNDLE, "index.mjs"));
    await bump("2");
    expect((await own()).json.satellites[0].reason).toContain("needs --refresh");
    expect(runs()).toBe(0);
    const ways = [
      () => own("--refresh"),
      () => action("update-satellite", { workspace: cwd, inputs: { refresh: "true" } }),
      () => component("update-satellite", { workspace: cwd, inputs: { refresh: "true" } }),
      () => library.reconcile({ cwd, refresh: true }),
    ];
    for (const [index, start] of ways.entries()) {
      await api.checkout();
      await bump(`${index + 2}`);
      await start();
      expect(await lockOn()).toBe(lock(`${index + 2}`));
    }
    await api.checkout();
    expect((await own()).json.satellites[0].status).toBe("pending");
  });

  it("does not run in the job of a change under review, even by force", async () => {
    const { policy, bump, runs } = await lockedFleet();
    await bump("2");
    const library = await import(join(process.env.TEST_BUNDLE, "index.mjs"));
    const job = { provider: "gitea", serverUrl: "file:///", defaultBranch: "main", pullRequest: { isFork: false } };
    const row = await rowOf(library.reconcile({ cwd: policy.directory, force: true, job }));
    expect([row.reason, runs()]).toEqual([expect.stringContaining("change under review"), 0]);
  });

  it("comes from no other branch of the policy, and from no preset, layer or satellite", async () => {
    const { api, policy, config, rule, bump, report, run, runs } = await lockedFleet({ withRule: false });
    const named = config({ refresh: [rule] });
    await api.push({ ".stagefreight.yml": JSON.stringify({ refresh: [rule] }) });
    await policy.push({ "template/refresh.yml": named });
    await bump("2");
    expect((await rowOf(report())).status).toBe("opened");

    await policy.git("push", "-q", "origin", "HEAD:refs/heads/change");
    await policy.push({ ".stagefreight.yml": named }, "change");
    expect((await rowOf(report("--force"))).reason).toContain("default branch does not name that command");
    await api.push({ ".stagefreight.yml": "governance: { source: { ref: change } }\n" });
    const own = await cli(["governance", "reconcile", "--json", "--refresh"], { cwd: api.directory });
    expect(own.json.satellites[0].reason).toContain("default branch does not name that command");

    const preset = JSON.stringify({ governance: { stacks: { services: { refresh: [rule] } } } });
    await policy.push({
      "preset.yml": preset,
      ".stagefreight.yml": config().replace("governance:\n", "governance:\n  preset: preset.yml\n"),
    });
    expect((await run()).stderr).toMatch(/preset\.yml:1.*A preset cannot name a command/);
    expect(runs()).toBe(0);
  });
});
