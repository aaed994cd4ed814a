import { describe, expect, it, onTestFinished } from "vitest";
import { BRANCH, fleetOn } from "../../support/fleet.js";
import { FORGES } from "./forges.js";

describe.each(FORGES)("a pull request that is set to merge on %s", (_, start) => {
  async function setUp() {
    const forge = await start();
    onTestFinished(forge.stop);
    const fleet = await (await fleetOn(forge, { stack: { pull_request: { automerge: true } } })).adopt();
    const at = `${fleet.org}/api`;
    await fleet.api.checkout();
    await fleet.api.git("push", "-q", "origin", "HEAD:refs/heads/stable");
    await fleet.api.push({ "unreleased.txt": "x\n" });
    for (const branch of ["main", "stable"]) await forge.requireCheck(at, branch);
    await fleet.changeTemplate({ 0: "A" });
    await fleet.report();
    const last = async () => (await forge.pullRequests(at)).at(-1);
    expect(await last()).toMatchObject({ state: "open", autoMerge: true });
    return { ...fleet, forge, at, last };
  }

  it.each([
    ["automerge is off", {}, false],
    ["its base changes", { automerge: true, base: "stable" }, true],
  ])("gets no commit under the old terms once %s", async (_, pull_request, autoMerge) => {
    const { forge, api, last, report, configure, changeTemplate } = await setUp();
    const tip = await api.tip(BRANCH);
    await configure({ pull_request });
    await changeTemplate({ 0: "B" });
    forge.fail({ method: "POST", path: /receive-pack$/, after: true, status: 403, times: Infinity });
    await report();
    expect(await api.tip(BRANCH)).not.toBe(tip);
    expect(await last()).toMatchObject({ base: "main", autoMerge: false });
    forge.heal();
    await report();
    expect(await last()).toMatchObject({ base: pull_request.base ?? "main", autoMerge });
  });

  it("stays as a person left it once they have pushed to it", async () => {
    const { forge, api, at, last, reconcile, changeTemplate } = await setUp();
    await api.push({ "mine.txt": "mine\n" }, BRANCH);
    await changeTemplate({ 0: "B" });
    await reconcile();
    // GitLab itself cancels it at any push.
    expect(await last()).toMatchObject({ autoMerge: forge.provider !== "gitlab" });
    await forge.strip(at, (await last()).number);
    await changeTemplate({ 0: "C" });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await last()).toMatchObject({ autoMerge: false });
  });

  it("waits for a person when their commits take the old base's to a new one", async () => {
    const { api, last, report, configure } = await setUp();
    await api.push({ "mine.txt": "mine\n" }, BRANCH);
    await configure({ pull_request: { automerge: true, base: "stable" } });
    await report();
    expect(await api.files(BRANCH)).toMatchObject({ "mine.txt": "mine\n", "unreleased.txt": "x\n" });
    expect(await last()).toMatchObject({ base: "stable", state: "open", autoMerge: false });
  });
});
