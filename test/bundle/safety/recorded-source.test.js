// The state is committed, so whoever can change the repo can name any folder or repo as its template.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { githubForge } from "../../support/doubles/github.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { git, localForge } from "../../support/git.js";
import { cli } from "../../support/run.js";

const REFUSED = { code: 2, stderr: expect.stringMatching(/no manifest.*stagefreight compile/s) };

/** A home in which `template` was compiled into the git repo `app`. */
async function home(files) {
  const cwd = directoryWith({ "private/key": "secret\n", "template/a": "1\n", ...files });
  const env = { TREELAY_CACHE_DIR: directoryWith() };
  const run = (line, more) => cli(line.split(" "), { cwd, env: { ...env, ...more } });
  await run("compile template app");
  const app = join(cwd, "app");
  await git(app, "init", "-q");
  function record(source) {
    const lock = JSON.parse(readFileSync(join(app, ".treelay/lock.json"), "utf8"));
    writeFiles(app, { ".treelay/lock.json": JSON.stringify({ ...lock, source }) });
  }
  return { cwd, app, run, record };
}

it("reads a folder outside the repo only once the user has named it", async () => {
  const { app, run, record } = await home();
  record({ kind: "local", path: "../private" });
  await run("compile private app --dry-run");
  for (const line of ["update app", "update app --dry-run", "plan app"]) expect(await run(line)).toMatchObject(REFUSED);
  expect(readFiles(app)).toEqual({ a: "1\n" });

  await run("compile private app");
  expect((await run("update app")).code).toBe(0);
});

it("follows a template with a manifest on a machine that has never seen it", async () => {
  const { cwd, app, run } = await home({ "template/treelay.yml": "" });
  writeFiles(cwd, { "template/a": "2\n" });
  await run("update app", { TREELAY_CACHE_DIR: directoryWith() });
  expect(readFiles(app)).toEqual({ a: "2\n" });
});

it("follows a folder of the repo itself, unless git ignores it", async () => {
  const { app, run, record } = await home();
  writeFiles(app, { "layer/b": "", "secrets/key": "", ".gitignore": "/secrets\n" });
  record({ kind: "local", path: "secrets" });
  expect(await run("update app")).toMatchObject(REFUSED);
  record({ kind: "local", path: "layer" });
  expect((await run("update app")).code).toBe(0);
});

it("is not led outside by a manifest that came with the repo", async () => {
  const { app, run, record } = await home();
  const { url } = await localForge().createRepo("me/private");
  record({ kind: "local", path: "layer" });
  for (const parent of ["../../private", `git+${url}`]) {
    writeFiles(app, { "layer/treelay.json": JSON.stringify({ parents: [parent] }) });
    expect(await run("update app")).toMatchObject(REFUSED);
  }
});

it("follows a recorded repo with no manifest only if anyone can read it", async () => {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  forge.createRepos(["acme/other"], { key: "secret\n" });
  const { app, run, record } = await home();
  record({ kind: "ref", ref: `git+${forge.url}/acme/other.git` });
  const login = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "http.extraHeader",
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`me:${forge.token}`)}`,
  };
  expect(await run("update app", login)).toMatchObject(REFUSED);
  await forge.makePublic("acme/other");
  await run("update app", login);
  expect(readFiles(app)).toHaveProperty("key");
});
