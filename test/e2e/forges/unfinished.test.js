import { describe, expect, it, onTestFinished } from "vitest";
import { fleetOn } from "../../support/fleet.js";
import { killedAfterWrite } from "../../support/kill.js";
import { FORGES } from "./forges.js";

const TRIMMINGS = { labels: ["policy"], reviewers: ["alice"], assignees: ["bob"] };
const COMPLETE = { ...TRIMMINGS, state: "open", autoMerge: true, body: expect.not.stringContaining("unfinished") };
const assigns = { text: /"assignee(s|_ids)":/, times: Infinity };

describe.each(FORGES)("a pull request on %s", (_, start) => {
  async function setUp(pull_request = { ...TRIMMINGS, automerge: true }) {
    const forge = await start();
    onTestFinished(() => {
      forge.stop();
      expect([...(forge.departures ?? []), ...(forge.quickActions ?? [])]).toEqual([]);
    });
    const fleet = await (await fleetOn(forge, { stack: { pull_request } })).adopt();
    const at = `${fleet.org}/api`;
    await forge.requireCheck(at);
    await fleet.changeTemplate({ 0: "A" });
    async function writesOfRun() {
      forge.clearRequests();
      await fleet.report();
      return forge.writes();
    }
    return { ...fleet, forge, at, writesOfRun, last: async () => (await forge.pullRequests(at)).at(-1) };
  }

  it("is completed by the next run after a kill at each write", { timeout: 300_000 }, async () => {
    const { forge, at, env, run, report, last, changeTemplate } = await setUp();
    let point = 0;
    for (; ; point++) {
      Object.assign(env, killedAfterWrite(point));
      if ((await run()).code !== "SIGKILL") break;
      env.NODE_OPTIONS = "";
      await report();
      expect(await last()).toMatchObject(COMPLETE);
      await forge.close(at, (await last()).number);
      await changeTemplate({ 0: `change ${point}` });
    }
    expect(point).toBeGreaterThan(4);
  });

  it("gets what an outage kept from it, and nothing that a person took off", async () => {
    const { forge, at, run, last, writesOfRun } = await setUp();
    forge.fail({ ...assigns, status: 502 });
    expect(await run()).toMatchObject({ code: 0, stderr: expect.stringContaining("Could not assign bob") });
    expect(await last()).toMatchObject({ ...TRIMMINGS, assignees: [], autoMerge: true });
    forge.heal();
    await forge.strip(at, (await last()).number);
    await run();
    expect(await last()).toMatchObject({ labels: [], reviewers: [], assignees: ["bob"], autoMerge: false });
    expect(await writesOfRun()).toEqual([]);
  });

  it("is completed by the next run after a rate limit, also when the change differs by then", async () => {
    const { forge, reconcile, last, changeTemplate } = await setUp();
    forge.fail({ ...assigns, status: 429, headers: { "retry-after": "3600" } });
    expect(await reconcile()).toEqual({ api: "opened" });
    expect(await last()).toMatchObject({ assignees: [], autoMerge: false });
    forge.heal();
    await changeTemplate({ 0: "B" });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await last()).toMatchObject(COMPLETE);
  });

  it("is not set to merge by the next run once a person has pushed to it", async () => {
    const { forge, api, report, last } = await setUp();
    forge.fail({ ...assigns, status: 429, headers: { "retry-after": "3600" } });
    await report();
    forge.heal();
    await api.push({ "mine.txt": "mine\n" }, (await last()).branch);
    await report();
    expect(await last()).toMatchObject({ ...COMPLETE, autoMerge: false });
  });

  it("is left alone once it is complete, whatever a person takes off", async () => {
    const { forge, at, report, last, writesOfRun } = await setUp();
    await report();
    expect(await last()).toMatchObject(COMPLETE);
    await forge.strip(at, (await last()).number);
    expect(await writesOfRun()).toEqual([]);
  });

  it.each([
    ["a refusal", 422, 1],
    ["a fault that lasts", 500, 2],
  ])("costs no writes for ever after %s", async (_, status, runs) => {
    const { forge, run, writesOfRun } = await setUp({ assignees: ["bob"] });
    forge.fail({ ...assigns, status });
    for (let count = 0; count < runs; count++) expect((await run()).stderr).toContain("Could not assign bob");
    expect(await writesOfRun()).toEqual([]);
  });

  it("opens in one write with no trimmings, and with labels too except on GitHub", async () => {
    const { forge, at, last, configure, changeTemplate, writesOfRun } = await setUp({});
    expect(await writesOfRun()).toHaveLength(1);
    await forge.close(at, (await last()).number);
    await configure({ pull_request: { labels: ["policy"] } });
    await changeTemplate({ 0: "B" });
    // Gitea's second write makes the label, once for the repo.
    expect(await writesOfRun()).toHaveLength({ github: 3, gitlab: 1, gitea: 2 }[forge.provider]);
    expect(await last()).toMatchObject({ state: "open", labels: ["policy"] });
  });
});
