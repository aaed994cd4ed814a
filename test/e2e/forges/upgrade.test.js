import { describe, expect, it, onTestFinished } from "vitest";
import { BRANCH, fleetOn, lines } from "../../support/fleet.js";
import { statuses } from "../../support/policy.js";
import { releasedCli } from "../../support/released.js";
import { FORGES } from "./forges.js";

describe.each(FORGES.slice(0, 2))("what the first release left on %s", (_, start) => {
  it("gets no push and no edit from an upgrade, and is split once the policy changes", async () => {
    const forge = await start();
    onTestFinished(forge.stop);
    const repos = { clean: {}, stuck: {}, worked: {}, declined: {}, done: {} };
    const files = { "template/fix.txt": "1\n", "template/.github/ci.yml": "a: 1\n" };
    const fleet = await fleetOn(forge, { repos, files, stack: { pull_request: { labels: ["policy"] } } });
    const { policy, env, org, stuck, worked, reconcile } = fleet;
    const released = async () =>
      statuses((await releasedCli(["governance", "reconcile", "--json"], { cwd: policy.directory, env })).json);
    await released();
    for (const name of Object.keys(repos)) await forge.merge(`${org}/${name}`, 1);
    await stuck.push({ "notes.txt": lines({ 0: "mine" }) });
    await fleet.changeTemplate({ 0: "A" });
    await policy.push({ "template/fix.txt": "2\n" });
    await policy.push({ "template/.github/ci.yml": "a: 2\n" });
    await released();
    await forge.close(`${org}/declined`, 2);
    await forge.merge(`${org}/done`, 2);
    await worked.push({ "mine.txt": "mine\n" }, BRANCH);
    await fleet.configure({ pull_request: { labels: ["policy"], groups: { ci: { files: [".github/**"] } } } });

    forge.clearRequests();
    const before = { clean: "pending", stuck: "conflict", worked: "pending", declined: "declined", done: "in-sync" };
    expect(await reconcile()).toEqual(before);
    expect(forge.writes()).toEqual([]);
    expect(forge.gitRequests().filter(({ path }) => path.endsWith("receive-pack"))).toEqual([]);

    await policy.push({ "template/fix.txt": "3\n" });
    await reconcile();
    const open = async (name) =>
      (await forge.pullRequests(`${org}/${name}`)).filter(({ state }) => state === "open").map(({ branch }) => branch);
    expect(await open("stuck")).toEqual([BRANCH, `${BRANCH}-ci`, `${BRANCH}-conflicts`]);
    expect(await open("worked")).toEqual([BRANCH]);
    expect(await worked.files(BRANCH)).toMatchObject({ "mine.txt": "mine\n", "fix.txt": "3\n" });
    for (const number of [3, 2]) await forge.merge(`${org}/clean`, number);
    expect(await reconcile("--only", "clean")).toEqual({ clean: "in-sync" });
  });

  it("counts the revert of its pull request as a decline, also after later ones", async () => {
    const forge = await start();
    onTestFinished(forge.stop);
    const fleet = await fleetOn(forge, { files: { "template/fix.txt": "1\n" } });
    const { api, policy, env, org, reconcile } = fleet;
    const deliver = async (number) => {
      await releasedCli(["governance", "reconcile"], { cwd: policy.directory, env });
      await forge.merge(`${org}/api`, number);
    };
    await deliver(1);
    await fleet.changeTemplate({ 0: "A" });
    await deliver(2);
    await api.checkout();
    await api.git("revert", "--no-edit", "HEAD");
    await api.git("push", "-q", "origin", "HEAD:main");
    expect(await reconcile()).toEqual({ api: "declined" });

    await policy.push({ "template/fix.txt": "2\n" });
    expect(await reconcile()).toEqual({ api: "opened" });
    await forge.merge(`${org}/api`, 3);
    expect(await reconcile()).toEqual({ api: "declined" });
    expect(await api.files()).toMatchObject({ "notes.txt": lines(), "fix.txt": "2\n" });
  });
});
