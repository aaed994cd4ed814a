import { expect, it } from "vitest";
import { fleetOn } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { cli } from "../support/run.js";

it("takes a reverted rollout back in each repo, and nothing that a repo had before", async () => {
  const files = { "template/ci.yml": "node: old\ncache: false\n" };
  const fleet = await (await fleetOn(localForge(), { repos: { api: {}, web: {} }, files })).adopt();
  const { api, web, policy, reconcile } = fleet;
  await api.push({ LICENSE: "MIT\n", "ci.yml": "node: own\ncache: false\nlint: true\n" });
  const before = [await api.files(), await web.files()];
  const rollOut = async () => {
    expect(await reconcile()).toEqual({ api: "opened", web: "opened" });
    for (const repo of [api, web]) await repo.squash();
    expect(await reconcile()).toEqual({ api: "in-sync", web: "in-sync" });
  };

  await policy.push({
    "template/LICENSE": "MIT\n",
    "template/ci.yml": "node: new\ncache: false\nlint: true\n",
    "template/treelay.yml": 'enforce: ["ci.yml#/node"]',
  });
  await rollOut();
  expect((await api.files())["ci.yml"]).toBe("node: new\ncache: false\nlint: true\n");
  await policy.git("revert", "--no-edit", "HEAD");
  await policy.git("push", "-q", "origin", "main");
  await rollOut();
  expect([await api.files(), await web.files()]).toEqual(before);
});

it("counts a satellite's own files in status, and lists them on request", async () => {
  const { api } = await (await fleetOn(localForge())).adopt();
  await api.push({ "src/a.js": "a\n", "notes.txt": "mine\n" });
  const status = (...flags) => cli(["status", ...flags], { cwd: api.directory });
  expect((await status()).stdout).toMatch(
    /^ +M +notes.txt.*\nEdited locally.*\nNot managed: 2 files. --all lists them.\n$/,
  );
  expect((await status("--all")).stdout).toMatch(/A +README.md.*\n.*\n +A +src\/a.js/);
  expect((await status("--json")).json.changes).toHaveLength(3);
});
