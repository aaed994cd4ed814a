// What a repo has turned down stays so, also where the pull request is no longer among those that a run asks for.
import { expect, it, onTestFinished } from "vitest";
import { githubForge } from "../../support/doubles/github.js";
import { BRANCH, fleetOn, lines } from "../../support/fleet.js";

async function setUp() {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  const fleet = await (await fleetOn(forge)).adopt();
  async function offer(name) {
    await fleet.policy.push({ [`template/${name}`]: "1\n" });
    await fleet.report();
    return (await forge.pullRequests("acme/api")).at(-1).number;
  }
  return { ...fleet, forge, offer };
}

it("offers no change again that the repo reverted behind five newer ones", async () => {
  const { forge, api, offer, reconcile } = await setUp();
  await api.checkout();
  const before = await api.tip();
  for (const name of "abcdef") await forge.merge("acme/api", await offer(name));
  await api.checkout();
  await api.git("revert", "--no-edit", "--first-parent", "-m", "1", `${before}..HEAD`);
  await api.git("push", "-q", "origin", "HEAD:main");
  expect(await reconcile()).toEqual({ api: "declined" });
  expect(await api.tip(BRANCH)).toBeUndefined();
});

it("takes a decline from the old branch to the new one", async () => {
  const { forge, api, offer, report, configure } = await setUp();
  await forge.close("acme/api", await offer("unwanted"));
  await offer("wanted");
  await configure({ pull_request: { branch: "policy" } });
  for (const _ of ["reads the old branch", "reads the new mark"]) {
    await report();
    const files = await api.files("policy");
    expect(files).toMatchObject({ wanted: "1\n", "notes.txt": lines() });
    expect(files.unwanted).toBeUndefined();
  }
});
