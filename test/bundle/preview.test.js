import { expect, it } from "vitest";
import { BRANCH, fleetOn, lines } from "../support/fleet.js";
import { localForge } from "../support/git.js";

const stack = { config: { lint: { preset: "lint.yml" } } };

async function adopted(repos = { api: {}, web: {} }) {
  const fleet = await fleetOn(localForge(), { repos, stack, files: { "lint.yml": "lint:\n  strict: false\n" } });
  return fleet.adopt();
}

const reaches = ({ satellites }) => Object.fromEntries(satellites.map(({ id, reach }) => [id, reach]));

it("shows what the change brings, apart from what was already pending", async () => {
  const { api, policy, run, report, config, changeTemplate } = await adopted();
  await changeTemplate({ 0: "pending" });
  await policy.push({
    "extra/Dockerfile": "FROM scratch\n",
    ".stagefreight.yml": config(stack, { api: { mixins: ["extra"] }, web: {} }),
  });
  expect(reaches(await report("--base", "HEAD^"))).toEqual({
    api: {
      files: true,
      diffs: [{ path: "Dockerfile", diff: "@@ -0,0 +1,1 @@\n+FROM scratch\n" }],
      config: "",
      problem: false,
    },
    web: undefined,
  });
  const { stdout, code } = await run("--base", "HEAD^");
  expect(stdout).toContain("1 of 2 satellites changes.\nAlready so before this change: 1 would-update.");
  expect(code).toBe(0);
  expect(await api.tip(BRANCH)).toBeUndefined();
});

it("shows a tracked preset's change, which opens no pull request", async () => {
  const { policy, report } = await adopted({ api: {} });
  await policy.push({ "lint.yml": "lint:\n  strict: true\n" });
  const [row] = (await report("--base", "HEAD^")).satellites;
  expect(row).toMatchObject({ status: "in-sync", reach: { files: false, diffs: [] } });
  expect(row.reach.config).toContain("-  strict: false\n+  strict: true\n");
});

it("fails only on a problem that the change brings", async () => {
  const { api, run, configure, changeTemplate } = await adopted({ api: {} });
  await api.push({ "notes.txt": lines({ 0: "mine" }) });
  await configure(stack, { api: {}, gone: {} });
  expect((await run("--base", "HEAD^")).code).toBe(1);
  await changeTemplate({ 4: "E" });
  expect((await run("--base", "HEAD^")).code).toBe(0);
  await changeTemplate({ 0: "A", 4: "E" });
  expect(await run("--base", "HEAD^")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("changes, 1 conflict"),
  });
  await changeTemplate({ 0: "A", 4: "EE" });
  expect((await run("--base", "HEAD^")).code).toBe(0);
});

it("previews a change that repairs a template which its base cannot open", async () => {
  const { policy, run } = await adopted({ api: {} });
  await policy.push({ "template/treelay.yml": "parents: [../missing]\n" });
  await policy.push({ "template/treelay.yml": null, "template/new.txt": "new\n" });
  expect(await run("--base", "HEAD^", "--json")).toMatchObject({
    code: 0,
    json: { satellites: [{ status: "would-update", reach: { files: true, problem: false } }] },
  });
});

it("looks past waves, and warns of an entry removed without `leave`", async () => {
  const { policy, run, config } = await adopted({ api: {}, web: {}, old: {} });
  await policy.push({
    ".stagefreight.yml": config(stack, { api: {}, web: { wave: 2 } }),
    "template/notes.txt": lines({ 0: "A" }),
  });
  const { json, stderr } = await run("--base", "HEAD^", "--json");
  expect(json.satellites.map(({ status }) => status)).toEqual(["would-update", "would-update"]);
  expect(stderr).toMatch(/acme\/old.*\n.*leave: true/);
});

it("counts everything as brought when the base has no valid policy", async () => {
  const { policy, report, configure } = await fleetOn(localForge());
  await policy.push({ ".stagefreight.yml": "governance: [" });
  await configure();
  expect(reaches(await report("--base", "HEAD^")).api.diffs).toMatchObject([
    { path: ".stagefreight/managed.yml" },
    { path: "notes.txt" },
  ]);
});

it("shows a conflict that repos share once, with a prefer line that settles it", async () => {
  const json = (name, more = "") => `{\n  "name": "${name}"${more}\n}\n`;
  const path = "[id]/a.json";
  const fleet = await fleetOn(localForge(), {
    repos: { api: {}, web: {} },
    files: { [`template/${path}`]: json("old") },
  });
  const { api, web, policy, run, reconcile } = await fleet.adopt();
  await api.push({ [path]: json("api") });
  await web.push({ [path]: json("web", ',\n  "own": 1') });
  await policy.push({ [`template/${path}`]: json("new") });
  const { stdout } = await run("--base", "HEAD^");
  expect(stdout).toContain(`${path} conflicts in acme/api, acme/web`);
  expect(stdout.match(/"name": "new"/g)).toHaveLength(1);
  const [line] = stdout.match(/prefer: { template: .*/);
  expect(line).toContain('a.json#/name"');
  await policy.push({ "template/treelay.yml": `${line}\n` });
  expect(await reconcile()).toEqual({ api: "opened", web: "opened" });
});

it("shows the policy's lines, but no line of a repo's own that may hold a secret", async () => {
  const files = { "template/.env": "A=1\n", "template/npm.txt": "a\n" };
  const { api, policy, run, adopt } = await fleetOn(localForge(), { files });
  await adopt();
  const token = `ghp_${"a1".repeat(18)}`;
  await api.push({ ".env": "A=1\nB=hunter\n", "notes.txt": lines({ 2: token }), "npm.txt": `${token}\n` });
  await policy.push({
    "template/.env": "NEW=2\nA=1\n",
    "template/notes.txt": lines({ 0: "password: from-the-policy" }),
    "template/treelay.yml": "enforce: [npm.txt]\n",
  });
  for (const flags of [[], ["--json"]]) {
    const { stdout } = await run("--base", "HEAD^", ...flags);
    for (const shown of ["+NEW=2", "+password: from-the-policy", "may hold a secret"]) expect(stdout).toContain(shown);
    expect(stdout).not.toMatch(/ghp_|hunter/);
  }
});
