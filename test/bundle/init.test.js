import { expect, it } from "vitest";
import { githubStarter, gitlabStarter } from "../../src/core/init/starters.js";
import { createContext } from "../../src/operations/context.js";
import { init } from "../../src/operations/init/init.js";
import { reply, serve } from "../support/doubles/server.js";
import { directoryWith, readFiles } from "../support/files.js";
import { git, localForge } from "../support/git.js";
import { cli } from "../support/run.js";

async function cloneOf(origin, files) {
  const cwd = directoryWith(files);
  await git(cwd, "init", "-q", "-b", "1.10");
  await git(cwd, "remote", "add", "origin", origin);
  return cwd;
}

it("starts a policy that opens a change, and a pointer that pulls the same one", async () => {
  const forge = localForge();
  const [policy, api] = await Promise.all([forge.createRepo("acme/policy"), forge.createRepo("acme/api")]);
  const run = async ({ directory: cwd }, line) => {
    const result = await cli([...line.split(" "), "--json"], { cwd });
    expect(result).toMatchObject({ code: 0, stderr: "" });
    return result.json;
  };
  await run(policy, "init --satellite acme/api");
  await run(policy, "validate");
  await policy.push({});
  await run(api, "init --policy acme/policy");
  await api.push({});
  await run(api, "validate");
  expect(await run(api, "config render")).toMatchObject({ repos: { primary: { project: "acme/api" } } });
  expect((await run(api, "governance reconcile --dry-run")).satellites).toMatchObject([{ status: "would-update" }]);
  expect((await run(policy, "governance reconcile")).satellites).toMatchObject([{ status: "opened" }]);
  expect(await api.files("stagefreight-reconcile")).toMatchObject({
    ".editorconfig": expect.stringContaining("indent_size = 2\n"),
    "SECURITY.md": expect.stringContaining("in api to"),
  });
});

it("writes a working config for a location that ends in .git, or for a repo named presets", async () => {
  const forge = localForge();
  const [policy, api] = await Promise.all([forge.createRepo("acme/policy"), forge.createRepo("acme/presets")]);
  await cli(["init", "--project", "acme/policy.git", "--satellite", "acme/presets"], { cwd: policy.directory });
  await policy.push({});
  await cli(["init", "--policy", "acme/policy.git"], { cwd: api.directory });
  const { json } = await cli(["config", "render", "--json"], { cwd: api.directory });
  expect(json).toMatchObject({ repos: { primary: { project: "acme/presets" } } });
});

it("starts a policy that works in an empty directory, and says what to replace", async () => {
  const cwd = directoryWith();
  const { url, requests } = await serve(() => reply(404));
  const { stdout } = await cli(["init", "--path", "my policy", "--provider", "github", "--url", url], { cwd });
  expect(stdout).toContain("replace your-org/my_policy");
  for (const line of ["validate", "config render", "governance reconcile --dry-run"]) {
    expect(await cli(line.split(" "), { cwd: `${cwd}/my policy` })).toMatchObject({ code: 0, stderr: "" });
  }
  expect(requests).toEqual([]);
});

it("takes GitHub when nothing names a forge", async () => {
  const { json } = await cli(["init", "--json"], { cwd: directoryWith() });
  expect(json).toMatchObject({ site: { provider: "github" }, isStandIn: true });
});

it.each([
  ["git@github.com:Acme/policy.git", [], "github https://github.com Acme/policy", ".github/workflows/reconcile.yml"],
  ["ssh://git@altssh.gitlab.com:443/a/b/c.git", [], "gitlab https://gitlab.com a/b/c", ".gitlab-ci.yml"],
  [
    "https://me:hunter2@gitea.example:3000/a/b/",
    [],
    "gitea https://gitea.example:3000 a/b",
    ".gitea/workflows/reconcile.yml",
  ],
  [
    "https://x.example/git/a/b.git",
    ["--provider", "gitlab", "--url", "x.example/git/"],
    "gitlab https://x.example/git a/b",
    ".gitlab-ci.yml",
  ],
])("reads the origin %s", async (origin, args, site, file) => {
  const cwd = await cloneOf(origin);
  const { json, stdout } = await cli(["init", "--json", ...args], { cwd });
  expect(Object.values(json.site).join(" ")).toBe(`${site} 1.10`);
  const files = readFiles(cwd);
  expect(files[file]).toBe((site.startsWith("gitlab") ? gitlabStarter() : githubStarter("1.10")).text);
  expect(stdout + JSON.stringify(files)).not.toContain("hunter2");
  const config = (await cli(["config", "render", "--json"], { cwd })).json;
  expect(config.repos.primary).toMatchObject({ project: json.site.location, branches: { default: "1.10" } });
});

it("overwrites nothing, shows what to add, and can run again", async () => {
  const own = { ".gitlab-ci.yml": "test: { script: [make] }\n", "templates/base/Makefile": "all:\n" };
  const cwd = await cloneOf("https://gitlab.example/a/b.git", own);
  await cli(["init", "--dry-run"], { cwd });
  expect(readFiles(cwd)).toEqual(own);
  expect((await cli(["init"], { cwd })).stdout).toContain(gitlabStarter().text);
  const files = readFiles(cwd);
  expect(files).toEqual({ ...own, ".stagefreight.yml": expect.any(String) });
  expect((await cli(["init"], { cwd })).code).toBe(0);
  expect(readFiles(cwd)).toEqual(files);
});

it("joins the workflows that a Gitea repo has, rather than hiding them", async () => {
  const cwd = await cloneOf("https://gitea.example/a/b.git", { ".github/workflows/ci.yml": "on: push\n" });
  expect((await cli(["init", "--json"], { cwd })).json.ci.path).toBe(".github/workflows/reconcile.yml");
});

it.each([
  [{ ".stagefreight.yml": "lint: {}\n" }, ["--provider", "gitea"], "has a config already"],
  [{ ".stagefreight/managed.yml": "version: 1\n" }, ["--provider", "gitea"], "is a satellite"],
  [{ "app/main.js": "" }, ["--path", "app"], "at the top of the repo"],
  [{}, [], "Give --provider"],
  [{}, ["--satellite", "api"], "Give --satellite as group/name"],
  [{}, ["--provider", "gitea", "--policy", "a/b"], "this very repo"],
  [{}, ["--policy", "policy"], "names no repo"],
])("refuses %j with %j", async (files, args, message) => {
  const cwd = await cloneOf("https://code.example/a/b.git", files);
  expect(await cli(["init", ...args], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(readFiles(cwd)).toEqual(files);
});

it("asks for what nothing tells, given a terminal", async () => {
  const answers = ["forgejo", "code.example", "acme/policy"];
  const { site } = await init({}, createContext({ cwd: directoryWith(), ask: async () => answers.shift() }));
  expect(site).toEqual({ provider: "forgejo", url: "https://code.example", location: "acme/policy", branch: "main" });
});

it("gives Forgejo the actions' full addresses, since it looks short ones up on its own host", async () => {
  const cwd = await cloneOf("https://codeberg.org/acme/policy.git");
  const { stdout } = await cli(["init"], { cwd });
  expect(readFiles(cwd)[".forgejo/workflows/reconcile.yml"].match(/(?<=uses: ).*/g)).toEqual([
    "https://github.com/actions/checkout@v7",
    "https://github.com/stagefreight/reconcile@v1",
  ]);
  expect(stdout).toContain('set "runs-on"');
});
