import { expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { githubForge } from "../support/doubles/github.js";
import { BRANCH, fleetOn, lines } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { cli } from "../support/run.js";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const settings = (n) => json({ name: n, scripts: { lint: n, test: n }, size: n });
const NAMES = ["stack.txt", "taken-back.txt", "own.txt", "forced.txt"];
const template = (n) => ({
  ...Object.fromEntries(NAMES.map((name) => [`template/${name}`, `${n}\n`])),
  "template/keys.json": settings(n),
  "template/whole.json": settings(n),
  "template/treelay.yml": stringify({ enforce: ["forced.txt", "stack.txt", "*.json#/scripts/test"] }),
});

it("leaves out what a stack or a repo excludes, lets enforce beat the repo, and then needs no fetch", async () => {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  const stack = { exclude: ["stack.txt", "taken-back.txt"] };
  const fleet = await fleetOn(forge, { stack, repos: { api: { exclude: ["!taken-back.txt"] } }, files: template(1) });
  await fleet.adopt();
  const exclude = ["own.txt", "forced.txt", "whole.json", "keys.json#/scripts"];
  await fleet.api.push({ ".stagefreight.yml": stringify({ governance: { exclude } }) });
  await fleet.policy.push(template(2));
  expect(await fleet.reconcile()).toEqual({ api: "opened" });
  forge.mergeAll();

  const files = await fleet.api.files();
  expect(NAMES.map((name) => files[name])).toEqual([undefined, "2\n", "1\n", "2\n"]);
  expect(JSON.parse(files["keys.json"])).toEqual({ name: 2, scripts: { lint: 1, test: 2 }, size: 2 });
  expect(JSON.parse(files["whole.json"])).toEqual({ name: 1, scripts: { lint: 1, test: 2 }, size: 1 });

  await fleet.policy.push({ "template/own.txt": "3\n" });
  forge.clearRequests();
  expect(await fleet.reconcile()).toEqual({ api: "in-sync" });
  expect(forge.gitRequests().filter(({ path }) => path.includes("/api"))).toEqual([]);
});

it("does not take a clone that excludes a file for a policy repo", async () => {
  const fleet = await fleetOn(localForge());
  await fleet.adopt();
  await fleet.api.push({ ".stagefreight.yml": "governance: { exclude: [own.txt] }\n" });
  const inClone = (...args) => cli([...args, "--json"], { cwd: fleet.api.directory });
  expect(await inClone("validate")).toMatchObject({ code: 0, json: { kind: "destination" } });
  expect((await inClone("explain", "notes.txt")).json.files).toHaveProperty(["notes.txt"]);
});

it("says where exclude belongs, and replaces a config that StageFreight generated", async () => {
  const fleet = await fleetOn(localForge(), { repos: { api: {}, web: { title: "Web" } } });
  await fleet.api.push({ ".stagefreight.yml": "version: 1\nexclude: [notes.txt]\n" });
  await fleet.web.push({
    ".stagefreight.yml": "# GENERATED / ENFORCED BY STAGEFREIGHT GOVERNANCE\nmetadata: { title: Old }\n",
    ".stagefreight/.gitignore": "/*\n!/.gitignore",
  });
  expect(await fleet.reconcile()).toEqual({
    api: expect.stringMatching(/^failed: acme\/api\/.stagefreight.yml:2: .*governance: \{ exclude/),
    web: "opened",
  });
  const files = await fleet.web.files(BRANCH);
  expect(files).toMatchObject({ "notes.txt": lines(), ".stagefreight/managed.yml": expect.stringContaining("Web") });
  expect(files[".stagefreight.yml"]).toBeUndefined();
  expect(files[".stagefreight/.gitignore"]).toBe("/*\n!/.gitignore\n!/managed.yml\n");
});

it("only warns of a var that the policy leaves to its satellites", async () => {
  const config = { publish: { about: { kind: "metadata", repos: ["mirror"] } } };
  config.repos = { mirror: { forge: "hub", project: "acme/{var:name}" } };
  const fleet = await fleetOn(localForge(), { stack: { config } });
  const validate = () => cli(["validate"], { cwd: fleet.policy.directory });
  const { code, stdout, stderr } = await validate();
  expect([code, stdout + stderr]).toEqual([0, expect.stringContaining("gives {var:name} no value")]);
  await fleet.api.push({ ".stagefreight.yml": "vars: { name: copy }\n" });
  expect(await fleet.reconcile()).toEqual({ api: "opened" });

  await fleet.configure({ config: { ...config, publish: { about: { kind: "metadata", repos: ["miror"] } } } });
  expect((await validate()).code).not.toBe(0);
});
