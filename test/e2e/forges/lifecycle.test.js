import { describe, expect, it, onTestFinished } from "vitest";
import { BRANCH, CONFLICTS, fleetOn, lines } from "../../support/fleet.js";
import { FORGES } from "./forges.js";

describe.each(FORGES)("a fleet on %s", (_, start) => {
  async function setUp(options) {
    const forge = await start();
    onTestFinished(() => {
      forge.stop();
      expect([...(forge.departures ?? []), ...(forge.quickActions ?? [])]).toEqual([]);
    });
    const fleet = await fleetOn(forge, options);
    const at = `${fleet.org}/api`;
    const pulls = () => forge.pullRequests(at);
    return { ...fleet, forge, at, pulls, last: async () => (await pulls()).at(-1) };
  }

  it("opens one pull request, updates it, closes it when obsolete and offers the change again", async () => {
    const pull_request = { title: "Sync {slug}", labels: ["policy"], reviewers: ["alice"], assignees: ["bob"] };
    const { forge, api, pulls, last, reconcile, changeTemplate, adopt } = await setUp({ stack: { pull_request } });
    await adopt();
    await changeTemplate({ 0: "A" });
    expect(await reconcile()).toEqual({ api: "opened" });
    expect(await last()).toMatchObject({ ...pull_request, title: "Sync api", state: "open", draft: false });
    expect((await last()).body).toContain("| `notes.txt` | updated | `template` |");

    forge.clearRequests();
    expect(await reconcile()).toEqual({ api: "pending" });
    expect(forge.writes()).toEqual([]);
    expect(forge.gitRequests().filter(({ path }) => path.endsWith("receive-pack"))).toEqual([]);

    await changeTemplate({ 0: "AA" });
    expect(await reconcile()).toEqual({ api: "updated" });
    await changeTemplate();
    expect(await reconcile()).toEqual({ api: "in-sync" });
    expect(await api.tip(BRANCH)).toBeUndefined();

    await changeTemplate({ 0: "AA" });
    expect(await reconcile()).toEqual({ api: "opened" });
    expect((await pulls()).map(({ state }) => state)).toEqual(["merged", "closed", "open"]);
  });

  it("pushes nothing for a base that moved on, and starts again from another base", async () => {
    const { api, last, reconcile, configure } = await setUp();
    await api.git("push", "-q", "origin", "HEAD:refs/heads/develop");
    await api.push({ "main-only.txt": "x\n" });
    await reconcile();
    for (const text of ["1", "2"]) await api.push({ "other.txt": text });
    expect(await reconcile()).toEqual({ api: "pending" });
    await configure({ pull_request: { base: "develop" } });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(Object.keys(await api.files(BRANCH))).not.toContain("main-only.txt");
    expect(await last()).toMatchObject({ number: 1, state: "open" });
  });

  it("pushes again, to a draft too, when git could no longer merge the branch", async () => {
    const files = { "template/tool.yml": "a: 1\nb: 1\n" };
    const { api, policy, reconcile, configure, adopt } = await setUp({ files });
    await adopt();
    await configure({ pull_request: { draft: true } });
    await policy.push({ "template/tool.yml": "a: 2\nb: 1\n" });
    expect(await reconcile()).toEqual({ api: "opened" });
    await api.push({ "tool.yml": "a: 1\nb: 2\n" });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect((await api.files(BRANCH))["tool.yml"]).toBe("a: 2\nb: 2\n");
  });

  it("remembers a declined change, whatever its title, until it differs", async () => {
    const files = { "template/since.tmpl": "{{ now | date: '%s%L' }}\n" };
    const { forge, api, at, last, reconcile, configure, changeTemplate } = await setUp({ files });
    await reconcile();
    await forge.close(at, (await last()).number);
    await api.git("push", "-q", "origin", `:${BRANCH}`);
    await configure({ pull_request: { title: "Another title" } });
    expect(await reconcile()).toEqual({ api: "declined" });
    await changeTemplate({ 0: "A" });
    expect(await reconcile()).toEqual({ api: "opened" });
    await changeTemplate();
    expect([await reconcile(), await reconcile()]).toEqual([{ api: "declined" }, { api: "declined" }]);
  });

  it.each([
    ["close", "AA", "opened", ["closed", "open"]],
    ["merge", "AA", "opened", ["merged", "open"]],
    ["merge", "A", "in-sync", ["merged"]],
  ])("leaves alone one that people %s during a run that wants %s", async (act, text, status, states) => {
    const { forge, at, pulls, last, reconcile, changeTemplate } = await setUp();
    await changeTemplate({ 0: "A" });
    await reconcile();
    const { number, body } = await last();
    await changeTemplate({ 0: text });
    forge.before(/\/api\.git\/info\/refs$/, () => forge[act](at, number));
    expect(await reconcile()).toEqual({ api: status });
    expect((await pulls()).map(({ state }) => state)).toEqual(states);
    expect((await pulls())[0].body).toBe(body);
  });

  it("merges by itself only a clean change, and turns a conflict into a draft", async () => {
    const fleet = await setUp({ stack: { pull_request: { automerge: true } } });
    const { forge, api, at, pulls, last, reconcile, changeTemplate } = fleet;
    await reconcile();
    expect(await last()).toMatchObject({ state: "open", autoMerge: false });
    await fleet.adopt();
    await api.push({ "notes.txt": lines({ 8: "mine" }) });
    await forge.requireCheck(at);

    await changeTemplate({ 0: "A" });
    await reconcile();
    expect(await last()).toMatchObject({ autoMerge: true, draft: false, body: expect.stringContaining("are kept") });
    await changeTemplate({ 8: "I" });
    expect(await reconcile()).toEqual({ api: "conflict" });
    expect((await pulls()).at(-2)).toMatchObject({ state: "closed", body: expect.stringContaining(CONFLICTS) });
    expect(await last()).toMatchObject({
      branch: CONFLICTS,
      autoMerge: false,
      draft: true,
      body: expect.stringContaining("#### `notes.txt`"),
    });

    await api.push({ "notes.txt": lines({ 8: "both" }) }, CONFLICTS);
    expect(await reconcile()).toEqual({ api: "pending" });
    expect(await last()).toMatchObject({ autoMerge: false, draft: false });
    await changeTemplate();
    await reconcile();
    expect(await last()).toMatchObject({ state: "open" });
  });

  it("fetches no satellite that is in sync, skips an archived one and keeps a dashboard", async () => {
    const files = { "template/treelay.yml": "enforce: [notes.txt]" };
    const { forge, api, org, adopt, reconcile } = await setUp({ repos: { api: {}, old: {} }, files });
    await adopt();
    await forge.archive(`${org}/old`);
    forge.clearRequests();
    expect(await reconcile("--dashboard")).toEqual({ api: "in-sync", old: "skipped" });
    expect(forge.gitRequests().filter(({ path }) => !path.includes("/policy"))).toEqual([]);

    await api.push({ "notes.txt": "mine\n" });
    expect(await reconcile("--dashboard")).toEqual({ api: "opened", old: "skipped" });
    const [pull] = (await forge.pullRequests(`${org}/api`)).slice(-1);
    expect(pull.body).toContain("-mine");
    expect(await forge.issues(`${org}/policy`)).toMatchObject([{ body: expect.stringMatching(/\[opened\]\(http/) }]);
  });

  const creates = { method: "POST", path: /\/(pulls|merge_requests)$/ };
  const pushes = { method: "POST", path: /receive-pack$/ };
  it.each([
    ["a refused create", { ...creates, status: 403, body: { message: "no" } }, "failed"],
    ["a throttled create", { ...creates, status: 429, headers: { "retry-after": "3600" } }, "deferred"],
    ["a create whose answer is a 502", { ...creates, status: 502, after: true }, "opened"],
    ["a create whose answer is lost", { ...creates, drop: true, after: true }, "opened"],
    ["a push that meets a 503", { ...pushes, status: 503 }, "opened"],
    ["a push whose answer is lost", { ...pushes, drop: true, after: true }, "opened"],
  ])("has exactly one pull request after %s and a rerun", async (_, fault, status) => {
    const { forge, pulls, report } = await setUp();
    const injected = forge.fail(fault);
    expect((await report()).satellites).toMatchObject([{ status }]);
    expect(injected.times).toBe(0);
    expect((await report()).satellites).toMatchObject([{ status: status === "opened" ? "pending" : "opened" }]);
    expect(await pulls()).toMatchObject([{ state: "open" }]);
  });
});
