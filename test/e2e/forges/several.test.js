import { describe, expect, it, onTestFinished } from "vitest";
import { BRANCH, CONFLICTS, fleetOn, lines } from "../../support/fleet.js";
import { cli } from "../../support/run.js";
import { FORGES } from "./forges.js";

describe.each(FORGES)("several pull requests on %s", (_, start) => {
  async function setUp(pull_request = {}, repos = { api: {} }) {
    const forge = await start();
    onTestFinished(() => {
      forge.stop();
      expect([...(forge.departures ?? []), ...(forge.quickActions ?? [])]).toEqual([]);
    });
    const files = { "template/fix.txt": "1\n", "template/.github/ci.yml": "a: 1\n" };
    const fleet = await (await fleetOn(forge, { repos, files, stack: { pull_request } })).adopt();
    const at = `${fleet.org}/api`;
    const pulls = () => forge.pullRequests(at);
    const open = async () => (await pulls()).filter(({ state }) => state === "open");
    return { ...fleet, forge, at, pulls, open };
  }

  it("gives a group its own settings, and a conflict a draft that never merges by itself", async () => {
    const groups = { ci: { files: [".github/**"], automerge: true, labels: ["ci"] } };
    const { forge, at, api, org, policy, open, report, changeTemplate } = await setUp({ title: "Sync", groups });
    await api.push({ "notes.txt": lines({ 0: "mine" }) });
    await forge.requireCheck(at);
    await changeTemplate({ 0: "A" });
    await policy.push({ "template/fix.txt": "2\n" });
    await policy.push({ "template/.github/ci.yml": "a: 2\n" });
    const [row] = (await report("--dashboard")).satellites;
    expect(await open()).toMatchObject([
      { branch: BRANCH, title: "Sync", draft: false, autoMerge: false, labels: [] },
      { branch: `${BRANCH}-ci`, title: "Sync (ci)", draft: false, autoMerge: true, labels: ["ci"] },
      { branch: CONFLICTS, title: "Sync (conflicts)", draft: true, autoMerge: false },
    ]);
    expect(row).toMatchObject({ status: "conflict", url: row.pull_requests[2].url });
    const [{ body }] = await forge.issues(`${org}/policy`);
    for (const { url } of row.pull_requests) expect(body).toContain(`(${url})`);
    forge.clearRequests();
    await report();
    expect(forge.writes()).toEqual([]);
  });

  it("keeps a decline for each path, past later merges, until the policy changes that path", async () => {
    const { forge, at, api, policy, open, reconcile, changeTemplate } = await setUp();
    await policy.push({ "template/notes.txt": lines({ 0: "A" }), "template/new.txt": "1\n" });
    await reconcile();
    await api.push({ "notes.txt": lines({ 0: "A", 8: "tried" }), "mine.txt": "mine\n" }, BRANCH);
    await forge.close(at, (await open())[0].number);
    await policy.push({ "template/fix.txt": "2\n" });
    expect([await reconcile(), await reconcile()]).toEqual([{ api: "opened" }, { api: "pending" }]);
    await forge.merge(at, (await open())[0].number);
    expect(await reconcile()).toEqual({ api: "declined" });
    expect(await api.files()).toMatchObject({ "notes.txt": lines(), "fix.txt": "2\n", "mine.txt": "mine\n" });

    await changeTemplate({ 0: "AA" });
    expect(await reconcile()).toEqual({ api: "opened" });
    const files = await api.files(BRANCH);
    expect([files["notes.txt"], files["new.txt"]]).toEqual([lines({ 0: "AA" }), undefined]);
  });

  it("takes a revert for a decline, holds the next wave, and never merges that file by itself again", async () => {
    const { forge, at, api, open, reconcile, changeTemplate, configure } = await setUp({}, { api: {}, web: {} });
    await changeTemplate({ 0: "A" });
    await reconcile();
    await forge.merge(at, (await open())[0].number);
    await api.checkout();
    await api.git("revert", "--no-edit", "HEAD");
    await api.git("push", "-q", "origin", "HEAD:main");
    await forge.requireCheck(at);
    await configure({ pull_request: { automerge: true } }, { api: {}, web: { wave: 2 } });
    expect(await reconcile()).toEqual({ api: "declined", web: "skipped" });
    expect((await forge.pullRequests(at.replace("api", "web"))).at(-1)).toMatchObject({
      state: "closed",
      body: expect.stringContaining("wait for an earlier wave"),
    });
    await changeTemplate({ 0: "A", 4: "E" });
    await reconcile();
    expect(await open()).toMatchObject([
      { autoMerge: false, body: expect.stringContaining("reverted an earlier change") },
    ]);
  });

  it("still knows of one group's change after the repo has reverted another's", async () => {
    const groups = { ci: { files: [".github/**"] }, fix: { files: ["fix.txt"] } };
    const { forge, at, api, policy, open, reconcile } = await setUp({ groups });
    await policy.push({ "template/.github/ci.yml": "a: 2\n" });
    await policy.push({ "template/fix.txt": "2\n" });
    await reconcile();
    for (const { number } of await open()) await forge.merge(at, number);
    await api.checkout();
    await api.git("revert", "--no-edit", "HEAD~1");
    await api.git("push", "-q", "origin", "HEAD:main");
    await policy.push({ "template/.github/ci.yml": "a: 1\n", "template/fix.txt": "1\n" });
    expect(await reconcile()).toEqual({ api: "opened" });
    expect(await open()).toMatchObject([{ branch: `${BRANCH}-fix`, body: expect.not.stringContaining("reverted") }]);
    expect((await api.files(`${BRANCH}-fix`))["fix.txt"]).toBe("1\n");
  });

  it("audits a moved file of one group after the repo has reverted another's change", async () => {
    const groups = { ci: { files: [".github/**"] }, fix: { files: ["**/notes.txt"] } };
    const { forge, at, api, policy, env, open, reconcile, changeTemplate } = await setUp({ groups });
    await api.push({ "notes.txt": null, "docs/notes.txt": lines() });
    await policy.push({ "template/.github/ci.yml": "a: 2\n" });
    await changeTemplate({ 0: "A" });
    await reconcile();
    for (const { number } of await open()) await forge.merge(at, number);
    await api.checkout();
    await api.git("revert", "--no-edit", "HEAD~1");
    await api.git("push", "-q", "origin", "HEAD:main");
    await policy.push({ "template/.github/ci.yml": "a: 1\n" });
    const { stdout } = await cli(["governance", "audit", "--json"], { cwd: policy.directory, env });
    expect(JSON.parse(stdout).satellites[0].files).toContainEqual({ path: "notes.txt", state: "same" });
  });

  it("holds the config for its wave, though a person has edited another file of its commit", async () => {
    const fleet = await setUp({}, { canary: {}, api: {} });
    const { forge, org, api, policy, open, reconcile, configure, config, changeTemplate } = fleet;
    const waves = { canary: {}, api: { wave: 2 } };
    const mergeInCanary = async () => {
      await forge.merge(`${org}/canary`, (await forge.pullRequests(`${org}/canary`)).at(-1).number);
      return reconcile();
    };
    await configure({}, waves);
    await api.push({ "notes.txt": lines({ 0: "mine" }) });
    await changeTemplate({ 0: "A" });
    await reconcile();
    expect(await mergeInCanary()).toEqual({ canary: "in-sync", api: "conflict" });
    await api.push({ "notes.txt": lines({ 0: "A", 8: "mine" }) }, CONFLICTS);
    await policy.push({
      ".stagefreight.yml": config({ config: { metadata: { title: "New" } } }, waves),
      "template/notes.txt": lines({ 0: "A", 4: "E" }),
    });
    await reconcile();
    expect(await open()).toMatchObject([{ branch: CONFLICTS }]);
    await mergeInCanary();
    expect(await open()).toMatchObject([{ branch: CONFLICTS }, { branch: BRANCH }]);
  });

  it("closes one from an old branch, and stops one whose repo has left the catalog", async () => {
    const fleet = await setUp({ automerge: true }, { api: {}, web: {} });
    const { forge, at, api, org, pulls, open, run, reconcile, configure, changeTemplate } = fleet;
    for (const name of ["api", "web"]) await forge.requireCheck(`${org}/${name}`);
    await changeTemplate({ 0: "A" });
    await reconcile();
    const stack = { pull_request: { automerge: true, branch: "sync" } };
    await configure(stack);
    expect(await reconcile()).toEqual({ api: "opened", web: "opened" });
    expect((await pulls()).slice(1)).toMatchObject([
      { branch: BRANCH, state: "closed", body: expect.stringContaining("no longer uses this branch") },
      { branch: "sync", state: "open", autoMerge: true },
    ]);
    expect(await api.tip(BRANCH)).toBeUndefined();

    await configure(stack, { web: {} });
    expect((await run()).stderr).toContain(`${at} has left the catalog`);
    expect(await open()).toMatchObject([
      { autoMerge: false, body: expect.stringContaining("left the policy's catalog") },
    ]);
    forge.clearRequests();
    expect((await run()).stderr).toBe("");
    expect(forge.writes()).toEqual([]);
    await configure(stack);
    await reconcile();
    expect(await open()).toMatchObject([{ autoMerge: true }]);
  });

  it("shows nothing to a public repo that has taken a satellite's old name, until the catalog knows of both", async () => {
    const { forge, at, reconcile, configure } = await setUp();
    await forge.rename(at, "core");
    const taker = await forge.createRepo(at);
    await forge.makePublic(at);
    expect(await reconcile()).toEqual({ api: expect.stringMatching(/^failed: .*is now .*core, and a more public/) });
    expect(await taker.tip(BRANCH)).toBeUndefined();
    await configure({}, { api: {}, core: {} });
    expect(await reconcile()).toMatchObject({ api: "opened" });
  });

  it("fails the old name of a repo that is listed under both, and pushes nothing again", async () => {
    const { forge, at, reconcile, configure, changeTemplate } = await setUp();
    await forge.rename(at, "core");
    await configure({}, { api: {}, core: {} });
    await changeTemplate({ 0: "A" });
    for (const core of ["opened", "pending"]) {
      expect(await reconcile()).toEqual({ api: expect.stringMatching(/^failed: .*is now .*core.*governs/), core });
    }
  });
});
