import { expect, it } from "vitest";
import { parse } from "yaml";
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

it("offers what `remove` deletes for review, where other changes are committed directly", async () => {
  const stack = { pull_request: false };
  const repos = { api: {}, web: { exclude: [".travis.yml"] } };
  const { api, web, policy, reconcile } = await (await fleetOn(localForge(), { stack, repos })).adopt();
  for (const repo of [api, web]) await repo.push({ ".travis.yml": "language: node_js\n" });
  await policy.push({ "template/treelay.yml": "remove: [.travis.yml]" });
  expect(await reconcile()).toEqual({ api: "opened", web: "updated" });
  const has = async (repo) => ".travis.yml" in (await repo.files());
  expect([await has(api), await has(web)]).toEqual([true, true]);
  await api.squash();
  expect(await has(api)).toBe(false);

  await api.push({ ".travis.yml": "language: go\n" });
  expect(await reconcile()).toEqual({ api: "in-sync", web: "in-sync" });
  await policy.push({ "template/treelay.yml": "" });
  expect(await reconcile()).toEqual({ api: "in-sync", web: "in-sync" });
});

it("keeps the comments of a leaving repo's own config", async () => {
  const stack = { config: { lint: { strict: true, level: 1 } } };
  const fleet = await (await fleetOn(localForge(), { stack })).adopt();
  const { api, reconcile } = fleet;
  await api.push({
    ".stagefreight.yml": "# Ask the API team.\nlint:\n  level: 2 # Too many findings.\n\n# Ours.\nvars: { a: 'b' }\n",
  });
  await fleet.configure(stack, { api: { leave: true } });
  expect(await reconcile()).toEqual({ api: "opened" });
  await api.squash();
  const config = (await api.files())[".stagefreight.yml"];
  for (const kept of ["# Ask the API team.\n", "level: 2 # Too many findings.\n", "# Ours.\nvars: { a: 'b' }\n"]) {
    expect(config).toContain(kept);
  }
  expect(parse(config)).toMatchObject({
    lint: { strict: true, level: 2 },
    repos: { primary: { project: "acme/api" } },
  });
  expect(await reconcile()).toEqual({ api: "in-sync" });
});
