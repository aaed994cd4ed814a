import { expect, it } from "vitest";
import { stringify } from "yaml";
import { BRANCH } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { policyConfig, statuses } from "../support/policy.js";
import { cli } from "../support/run.js";

const NODE = { "package.json": "{}\n" };
const stack = (discover, more) => ({ template: "template", discover: { in: "acme", ...discover }, ...more });

async function fleetOf(repos, stacks) {
  const forge = localForge();
  const clones = {};
  for (const [name, files] of Object.entries(repos)) clones[name] = await forge.createRepo(`acme/${name}`, files);
  const config = (each) => ({ ".stagefreight.yml": policyConfig(forge, {}, { governance: { stacks: each } }) });
  const policy = await forge.createRepo("acme/policy", { ...config(stacks), "template/notes.txt": "a\n" });
  const run = (...args) => cli(args, { cwd: policy.directory });
  const report = async (...flags) => (await run("governance", "reconcile", "--json", ...flags)).json;
  return { ...clones, forge, policy, run, report, configure: (each) => policy.push(config(each)) };
}

it("lets an entry win, fails a repo of two stacks alone, and serves waves, shards and --only", async () => {
  const repos = { api: NODE, both: { ...NODE, "go.mod": "" }, "team/web": NODE, late: NODE, docs: undefined };
  const { report, run } = await fleetOf(repos, {
    node: stack({ has: ["package.json"] }),
    go: stack({ has: ["go.mod"] }, { repos: { listed: "acme/api" } }),
    all: stack({ names: ["docs"] }, { repos: { late: { at: "acme/late", wave: 2 } } }),
  });
  const expected = {
    listed: "would-update",
    web: "would-update",
    docs: "would-update",
    late: "skipped",
    both: expect.stringMatching(/^failed: .*acme\/both is discovered by the stacks "node" and "go"/),
  };
  expect(statuses(await report("--dry-run"))).toEqual(expected);
  const shards = [await report("--dry-run", "--shard", "1/2"), await report("--dry-run", "--shard", "2/2")];
  expect(shards.flatMap(({ satellites }) => satellites)).toHaveLength(5);
  expect(Object.assign({}, ...shards.map(statuses))).toEqual(expected);
  expect(statuses(await report("--only", "node/web"))).toEqual({ web: "opened" });
  const { code, stdout } = await run("doctor");
  expect([code, stdout]).toEqual([1, expect.stringContaining("acme/both is discovered")]);
});

it("lets a discovered repo run by itself, and does not enrol it again once it has left", async () => {
  const { api, web, forge, policy, report, configure } = await fleetOf(
    { api: NODE, web: NODE },
    { node: stack({ has: ["package.json"] }) },
  );
  await report("--only", "api");
  await api.squash();
  await policy.push({ "template/notes.txt": "b\n" });
  await api.checkout();
  expect((await cli(["update"], { cwd: api.directory })).code).toBe(0);
  expect(await api.git("diff", "notes.txt")).toContain("+b");
  await api.git("checkout", ".");

  const pointer = { governance: { source: { repo_url: `${forge.url}/acme/policy.git` } } };
  await web.push({ ".stagefreight.yml": stringify(pointer) });
  expect((await cli(["config", "facts"], { cwd: web.directory })).stdout).toContain("acme/web");

  await configure({ node: stack({}, { repos: { api: { at: "acme/api", leave: true } } }) });
  await report("--only", "api");
  await api.squash(BRANCH);
  await configure({ node: stack({}) });
  expect(statuses(await report("--dry-run"))).toEqual({ web: "would-update" });
});

it("previews a change of the conditions, and validates a stack that lists no repo", async () => {
  const { policy, report, run, configure } = await fleetOf(
    { api: NODE, web: NODE },
    { node: stack({ names: ["api"] }) },
  );
  const base = await policy.tip();
  await configure({ node: stack({}) });
  const { satellites } = await report("--base", base);
  expect(satellites.filter(({ reach }) => reach).map(({ id }) => id)).toEqual(["web"]);

  await policy.push({ "template/broken.txt.tmpl": "{{ nope }}" });
  expect(await run("validate")).toMatchObject({ code: 2, stdout: expect.stringContaining("nope") });
  await configure({ a: stack({ topics: ["x"] }), b: stack({ in: "a b" }) });
  expect((await run("validate")).stdout).toMatch(/have no topics[\s\S]*"a b" is not a group/);
  await configure({ a: stack({ has: ["*.json"] }) });
  expect((await run("validate")).stdout).toContain("no glob");
  await configure({ a: stack({ in: "acne" }) });
  expect(await run("governance", "reconcile")).toMatchObject({ code: 1, stderr: expect.stringContaining("no group") });
});

it("skips a repo that another policy governs, unless it is listed or that policy was this one", async () => {
  const { forge, api, web, policy, report, configure } = await fleetOf(
    { api: NODE, web: NODE, late: NODE },
    { node: stack({ has: ["package.json"] }, { repos: { late: { at: "acme/late", wave: 2 } } }) },
  );
  const moved = (stacks, project) => ({
    ".stagefreight.yml": policyConfig(forge, {}, { governance: { stacks } }).replace("acme/policy", project),
  });
  const theirs = { other: { template: "template", repos: { api: "acme/api" } } };
  const rival = await forge.createRepo("acme/rival", { ...moved(theirs, "acme/rival"), "template/b.txt": "b\n" });
  await cli(["governance", "reconcile"], { cwd: rival.directory });
  await api.squash();

  const [row] = (await report("--only", "api")).satellites;
  expect(row).toMatchObject({ status: "skipped", reason: expect.stringContaining("Another policy"), files: [] });
  expect(await api.tip(BRANCH)).toBeUndefined();
  await report();
  await web.squash();
  expect(statuses(await report("--dry-run"))).toEqual({ api: "skipped", web: "in-sync", late: "would-update" });
  await policy.push({ "template/notes.txt": "b\n" });
  const reached = (await report("--base", "HEAD^")).satellites.filter(({ reach }) => reach);
  expect(reached.map(({ id }) => id).sort()).toEqual(["late", "web"]);
  await configure({ node: stack({ has: ["package.json"] }, { repos: { api: "acme/api" } }) });
  expect(statuses(await report("--dry-run")).api).toBe("would-update");

  const home = await forge.createRepo("acme/home");
  await policy.git("remote", "set-url", "origin", await home.git("remote", "get-url", "origin"));
  await policy.git("push", "-qf", "origin", "HEAD");
  await policy.push(moved({ node: stack({ has: ["package.json"] }) }, "acme/home"));
  expect(statuses(await report("--dry-run"))).toMatchObject({ api: "skipped", web: "would-update" });
});

it("counts each discovered repo once among those that a promotion reaches", async () => {
  const { api, report, run } = await fleetOf({ api: NODE, web: NODE }, { node: stack({}) });
  await report("--only", "api");
  await api.squash();
  await api.push({ "notes.txt": "b\n" });
  const { stdout } = await run("promote", "--from", "api", "notes.txt");
  expect(stdout).toMatch(/reaches 1 other satellite\.\n +acme\/web\n/);
});
