import { describe, expect, it, onTestFinished } from "vitest";
import { auditOf, statesOf } from "../../support/audit.js";
import { githubForge } from "../../support/doubles/github.js";
import { BRANCH, fleetOn, lines } from "../../support/fleet.js";
import { FORGES } from "./forges.js";

async function started(start) {
  const forge = await start();
  onTestFinished(() => forge.stop());
  return forge;
}

describe.each(FORGES)("%s", (_, start) => {
  it("audits a repo in sync with no fetch, and reads no file that has the template's id", async () => {
    const forge = await started(start);
    const untouched = Object.fromEntries([..."abcde"].map((name) => [`template/${name}/untouched`, `${name}\n`]));
    const fleet = await (await fleetOn(forge, { files: untouched })).adopt();
    await fleet.api.push({ "notes.txt": lines({ 4: "ours" }), "e/untouched": null });
    forge.clearRequests();
    const { json } = await auditOf(fleet, "--json");
    expect(statesOf(json).api).toMatchObject({
      "notes.txt": "edited",
      "d/untouched": "same",
      "e/untouched": "deleted",
    });
    expect(json.deviations.at(-1).diff).toContain("-e\n+ours\n");
    expect(forge.gitRequests().filter(({ path }) => path.includes("/api.git"))).toEqual([]);
    expect(forge.requests.filter(({ text, query }) => /[a-d]\/untouched/.test(text + query.get("body")))).toEqual([]);
    expect(forge.writes()).toEqual([]);
  });

  it("sees a file that only gained the executable bit", async () => {
    const fleet = await (await fleetOn(await started(start), { files: { "template/bin/ci/run": "true\n" } })).adopt();
    await fleet.api.push({ "own.txt": "own\n" });
    await fleet.api.git("update-index", "--chmod=+x", "bin/ci/run");
    await fleet.api.git("commit", "-qm", "Make it executable");
    await fleet.api.git("push", "-q", "origin", "HEAD");
    expect(statesOf((await auditOf(fleet, "--json")).json).api).toMatchObject({ "bin/ci/run": "edited" });
  });

  it("tells each pull request's checks and age, and shares the dashboard with a fleet run", async () => {
    const forge = await started(start);
    const fleet = await fleetOn(forge);
    const at = `${fleet.org}/api`;
    const before = Date.now() - 1000;
    const [{ url }] = (await fleet.report("--dashboard")).satellites;
    const [{ number }] = await forge.pullRequests(at);
    for (const [state, checks] of Object.entries({ pending: "running", success: "passing", failure: "failing" })) {
      await forge.setChecks(at, number, state);
      const [row] = (await auditOf(fleet, "--json", "--dashboard")).json.satellites;
      expect(row).toMatchObject({ status: "pending", pull_requests: [{ url, branch: BRANCH, checks }] });
      expect(Date.parse(row.pull_requests[0].opened)).toBeGreaterThanOrEqual(before);
    }

    const dashboard = async () => (await forge.issues(`${fleet.org}/policy`)).map(({ body }) => body);
    expect(await dashboard()).toEqual([expect.stringMatching(/1 opened.*Stuck pull requests.*\| failing \| today/s)]);
    forge.clearRequests();
    await fleet.report("--dashboard");
    expect(forge.requests.filter(({ text, path }) => /createdAt|\/status$/.test(text + path))).toEqual([]);
    expect(await dashboard()).toEqual([expect.stringMatching(/1 pending.*Stuck pull requests/s)]);
  });
});

it("on Gitea, tells a commit with no status from one whose statuses are refused", async () => {
  const forge = await started(FORGES[0][1]);
  const fleet = await fleetOn(forge);
  await fleet.report();
  const pulls = async () => (await auditOf(fleet, "--json")).json.satellites[0].pull_requests;
  expect((await pulls()).map(({ checks, unread }) => [checks, unread])).toEqual([["none", undefined]]);
  forge.fail({ path: /\/status$/, status: 403, body: { message: "Forbidden" } });
  expect(await pulls()).toMatchObject([{ checks: "none", unread: true, opened: expect.any(String) }]);
});

describe("on GitHub", () => {
  it("goes on with a token that may not read checks, and does not call them none", async () => {
    const forge = await started(githubForge);
    const fleet = await fleetOn(forge);
    await fleet.report();
    expect((await auditOf(fleet, "--json")).json.satellites[0].pull_requests[0]).not.toHaveProperty("unread");
    await forge.setChecks("acme/api", 1, "failure");
    const env = { HUB_TOKEN: forge.addToken({ readOnly: true, checks: false }) };
    const { code, stdout, stderr } = await auditOf({ ...fleet, env });
    expect(code).toBe(0);
    expect(stdout).toContain("1 open pull request: 1 with unknown checks.");
    expect(stderr).toContain("could not be read");
  });

  it("counts a repo as unreadable when the rate limit is spent", async () => {
    const forge = await started(githubForge);
    const fleet = await (await fleetOn(forge)).adopt();
    forge.fail({ text: /entries/, status: 429, headers: { "retry-after": "3600" }, body: {}, times: 9 });
    const { code, json } = await auditOf(fleet, "--json");
    expect([code, json.satellites]).toMatchObject([1, [{ status: "failed", error: expect.stringContaining("limit") }]]);
  });

  it("shows nothing of a private repo on a public policy's dashboard, and does not name one that it found", async () => {
    const forge = await started(githubForge);
    const stack = { discover: { in: "acme", names: ["stealth*"] } };
    const fleet = await fleetOn(forge, { repos: { api: {}, web: {} }, stack });
    const found = await forge.createRepo("acme/stealth");
    await fleet.report();
    forge.mergeAll();
    for (const clone of [fleet.api, found])
      await clone.push({ "notes.txt": lines({ 0: "shared", 8: "confidential" }) });
    await fleet.web.push({ "notes.txt": lines({ 0: "shared" }) });
    await fleet.changeTemplate({ 4: "new" });
    await fleet.report();
    for (const name of ["policy", "web"]) await forge.makePublic(`acme/${name}`);

    const { json, stdout, stderr } = await auditOf(fleet, "--json", "--dashboard");
    const [{ body }] = await forge.issues("acme/policy");
    expect(stdout + stderr + body).not.toMatch(/confidential|stealth/);
    expect(Object.keys(statesOf(json)).sort()).toEqual(["api", "private-1", "web"]);
    expect(json.deviations).toMatchObject([{ satellites: ["web"] }]);
  });
});
