import { renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { git, localForge } from "../support/git.js";
import { serveGit } from "../support/git-server.js";
import { killedAfter } from "../support/kill.js";
import { policyConfig } from "../support/policy.js";
import { cli } from "../support/run.js";

const BRANCH = "stagefreight-lock";
const pinsOf = (files) =>
  Object.fromEntries(Object.entries(JSON.parse(files["treelay.lock"]).refs).map(([ref, pin]) => [ref, pin.resolved]));
const takeOffline = ({ url }) => renameSync(fileURLToPath(url), `${fileURLToPath(url)}.gone`);

async function upstream(forge, name) {
  const repo = await forge.createRepo(`acme/${name}`, { [`${name}.txt`]: "one\n" });
  return Object.assign(repo, { ref: `git+${repo.url}#main` });
}

async function template() {
  const base = await upstream(localForge(), "base");
  const cwd = directoryWith({ "leaf/treelay.json": JSON.stringify({ parents: [base.ref] }) });
  return { base, cwd, leaf: join(cwd, "leaf"), run: (...args) => cli(args, { cwd }) };
}

describe("a template", () => {
  it("is pinned when its manifest is YAML", async () => {
    const base = await upstream(localForge(), "base");
    const cwd = directoryWith({ "treelay.yml": `parents: ["${base.ref}"]\n` });
    expect(await cli(["lock"], { cwd })).toMatchObject({ code: 0, stderr: "" });
    expect(Object.keys(pinsOf(readFiles(cwd)))).toEqual([base.ref]);
  });

  it("stays at its pin until lock --update moves it", async () => {
    const { base, cwd, leaf, run } = await template();
    expect((await run("lock", "leaf", "--check")).code).toBe(1);
    expect((await run("compile", "leaf", "out", "--frozen-lockfile")).code).toBe(2);
    for (const args of [
      ["compile", "leaf", "out", "--dry-run"],
      ["plan", "leaf"],
      ["explain", "leaf"],
      ["lock", "leaf", "--drift"],
    ]) {
      expect((await run(...args)).code).toBe(0);
    }
    expect(Object.keys(readFiles(cwd))).toEqual(["leaf/treelay.json"]);

    expect((await run("compile", "leaf", "out")).stderr).toContain("Wrote treelay.lock");
    const locked = readFiles(leaf);
    expect((await run("lock", "leaf", "--check", "--drift")).code).toBe(0);

    await base.push({ "base.txt": "two\n" });
    const drift = await run("lock", "leaf", "--drift", "--json");
    expect([drift.code, drift.json.drift]).toMatchObject([1, [{ status: "moved", current: await base.tip() }]]);
    expect(await run("update", "out")).toMatchObject({ code: 0, stderr: expect.stringContaining("has moved") });
    expect((await run("lock", "leaf")).stdout).toContain("up to date");
    expect(readFiles(leaf)).toEqual(locked);
    expect(readFiles(join(cwd, "out"))).toEqual({ "base.txt": "one\n" });

    expect((await run("lock", "leaf", "--update")).code).toBe(0);
    expect(await run("update", "out", "--frozen-lockfile")).toMatchObject({ code: 0, stderr: "" });
    expect(readFiles(join(cwd, "out"))).toEqual({ "base.txt": "two\n" });
  });

  it("ships nothing of a lock that a killed run was writing", async () => {
    const { cwd, run } = await template();
    await run("plan", "leaf");
    expect((await cli(["lock", "leaf"], { cwd, env: killedAfter(0) })).code).not.toBe(0);
    expect(Object.keys(readFiles(join(cwd, "leaf")))).toEqual([
      expect.stringMatching(/^.treelay.lock-/),
      "treelay.json",
    ]);
    await run("compile", "leaf", "out");
    expect(readFiles(join(cwd, "out"))).toEqual({ "base.txt": "one\n" });
    expect((await run("lock", "leaf", "--check")).code).toBe(0);
  });

  it("refuses to ship an LFS pointer in a file's place, unless the layer ignores it", async () => {
    const { base, run } = await template();
    await base.push({
      "logo.png": `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 9\n`,
    });
    expect((await run("compile", "leaf", "out")).stderr).toContain("logo.png: This file is in Git LFS");
    await base.push({ "treelay.json": '{"ignore":["*.png"]}' });
    expect((await run("compile", "leaf", "out")).code).toBe(0);
  });

  it("sends a destination to its template", async () => {
    const { run } = await template();
    await run("compile", "leaf", "out");
    const { code, stderr } = await run("lock", "out", "--drift");
    expect([code, stderr]).toEqual([2, expect.stringContaining("its template, ../leaf")]);
  });

  it("gets the token that the repo's config pairs with the layer's host, and not one that a template asks for", async () => {
    const forge = localForge();
    await upstream(forge, "base");
    const { url } = await serveGit(forge.directory, { login: "x-access-token:t0ken" });
    const root = directoryWith({
      "repo/.stagefreight.yml": `forges: { hub: { provider: github, url: "${url}", credentials: HUB } }`,
      "repo/treelay.json": JSON.stringify({ parents: [`git+${url}/acme/base.git`] }),
      "repo/sub/keep": "",
    });
    await git(join(root, "repo"), "init", "-q");
    const compileIn = (cwd) =>
      cli(["compile", join(root, "repo"), join(root, "out")], { cwd, env: { HUB_TOKEN: "t0ken" } });
    expect((await compileIn(root)).stderr).toContain("access was refused");
    expect((await compileIn(join(root, "repo/sub"))).code).toBe(0);
  });

  it("compiles from a warm cache with no git at all", async () => {
    const { cwd, run } = await template();
    await run("lock", "leaf");
    expect(await cli(["compile", "leaf", "out"], { cwd, env: { PATH: "" } })).toMatchObject({ code: 0, stderr: "" });
    expect(readFiles(join(cwd, "out"))).toEqual({ "base.txt": "one\n" });
  });

  it("calls drift unknown when upstream is out of reach, with a warm cache or a cold one", async () => {
    const { base, cwd, leaf, run } = await template();
    await run("lock", "leaf");
    const locked = readFiles(leaf);
    takeOffline(base);
    for (const env of [{}, { TREELAY_CACHE_DIR: directoryWith() }]) {
      const { code, json } = await cli(["lock", "leaf", "--drift", "--json"], { cwd, env });
      expect([code, json.drift]).toMatchObject([1, [{ ref: base.ref, status: "unknown" }]]);
    }
    expect((await run("lock", "leaf", "--update")).code).toBe(1);
    expect(readFiles(leaf)).toEqual(locked);
  });
});

it("reports a pinned preset whose tag moved, and no tracked one", async () => {
  const presets = await localForge().createRepo("acme/presets", {
    "lint.yml": "lint: { a: 1 }",
    "ci.yml": "ci: { a: 1 }",
  });
  const tag = () => presets.git("push", "-qf", "origin", "HEAD:refs/tags/v1");
  await tag();
  const locked = await presets.tip();
  const config = `lint: { preset: "${presets.url}//lint.yml@v1" }\nci: { preset: "${presets.url}//ci.yml@main" }`;
  const cwd = directoryWith({ ".stagefreight.yml": config });
  await cli(["config", "presets"], { cwd });
  const before = readFiles(cwd);
  const drift = async () => {
    const { code, json } = await cli(["lock", "--drift", "--json"], { cwd });
    return [code, ...json.drift];
  };
  expect(await drift()).toMatchObject([0, { status: "unchanged" }]);
  await presets.push({ "lint.yml": "lint: { a: 2 }", "ci.yml": "ci: { a: 2 }" });
  await tag();
  expect(await drift()).toMatchObject([1, { status: "moved", locked, current: await presets.tip(), at: { line: 1 } }]);
  takeOffline(presets);
  expect(await drift()).toMatchObject([1, { status: "unknown" }]);
  expect(readFiles(cwd)).toEqual(before);
});

describe("a policy repo", () => {
  async function policyRepo() {
    const forge = localForge();
    const [base, docker] = [await upstream(forge, "base"), await upstream(forge, "docker")];
    const stack = {
      template: "templates/service",
      repos: { api: "acme/api", web: { at: "acme/web", mixins: [docker.ref] } },
    };
    const policy = await forge.createRepo("acme/policy", {
      ".stagefreight.yml": policyConfig(forge, stack),
      "templates/service/treelay.json": JSON.stringify({ parents: [base.ref] }),
    });
    const run = (...args) => cli(["lock", ...args], { cwd: policy.directory });
    await run();
    await policy.push({});
    const bump = async () => {
      await policy.checkout();
      const { code, json } = await run("--drift", "--update", "--pr", "--json");
      expect(await policy.git("status", "--porcelain")).toBe("");
      return `${code} ${json.pullRequest?.status}`;
    };
    return { base, docker, policy, run, bump };
  }

  it("pins the layers of every stack and entry at its root", async () => {
    const { base, docker, policy } = await policyRepo();
    expect(JSON.parse((await policy.files())["treelay.lock"]).refs).toMatchObject({
      [base.ref]: { resolved: await base.tip(), requestedBy: ["templates/service"] },
      [docker.ref]: { resolved: await docker.tip(), requestedBy: ["."] },
    });
  });

  it("keeps one bump branch: opened, left alone, updated, and gone once merged", async () => {
    const { base, docker, policy, bump } = await policyRepo();
    expect(await bump()).toBe("0 in-sync");
    await base.push({ a: "" });
    expect(await bump()).toBe("0 opened");
    const tip = await policy.tip(BRANCH);
    expect([await bump(), await policy.tip(BRANCH)]).toEqual(["0 pending", tip]);

    await docker.push({ a: "" });
    expect(await bump()).toBe("0 updated");
    expect(pinsOf(await policy.files(BRANCH))).toEqual({
      [base.ref]: await base.tip(),
      [docker.ref]: await docker.tip(),
    });
    await policy.squash(BRANCH, { deleteBranch: false });
    expect([await bump(), await policy.tip(BRANCH)]).toEqual(["0 in-sync", undefined]);
  });

  it("keeps a person's commit on the bump, even one that holds a pin back", async () => {
    const { base, policy, bump } = await policyRepo();
    const { "treelay.lock": old } = await policy.files();
    await base.push({ a: "" });
    await bump();
    await policy.push({ "fix.txt": "mine", "treelay.lock": old }, BRANCH);
    const theirs = await policy.tip(BRANCH);
    expect([await bump(), await policy.tip(BRANCH)]).toEqual(["0 pending", theirs]);

    await base.push({ b: "" });
    expect(await bump()).toBe("0 updated");
    const files = await policy.files(BRANCH);
    expect([files["fix.txt"], pinsOf(files)[base.ref], await policy.git("rev-parse", "HEAD^")]).toEqual([
      "mine",
      await base.tip(),
      theirs,
    ]);
  });

  it.each([
    ["a commit on top", []],
    ["an amended commit", ["--amend"]],
  ])("holds a pin that %s put back while other upstreams move", async (_, flags) => {
    const { base, docker, policy, bump } = await policyRepo();
    const held = await base.tip();
    await base.push({ a: "" });
    await docker.push({ a: "" });
    await bump();
    const lock = JSON.parse((await policy.files(BRANCH))["treelay.lock"]);
    lock.refs[base.ref] = JSON.parse(await policy.git("show", "origin/main:treelay.lock")).refs[base.ref];
    writeFiles(policy.directory, { "treelay.lock": JSON.stringify(lock) });
    await policy.git("commit", "-qa", ...flags, ...(flags.length > 0 ? ["--no-edit"] : ["-m", "Hold base"]));
    await policy.git("push", "-qf", "origin", `HEAD:${BRANCH}`);

    for (const file of ["b", "c"]) {
      await docker.push({ [file]: "" });
      expect(await bump()).toBe("0 updated");
      expect(pinsOf(await policy.files(BRANCH))).toEqual({ [base.ref]: held, [docker.ref]: await docker.tip() });
    }
  });

  it("leaves an open bump alone during an outage", async () => {
    const { base, policy, bump } = await policyRepo();
    await base.push({ a: "" });
    await bump();
    const tip = await policy.tip(BRANCH);
    takeOffline(base);
    expect([await bump(), await policy.tip(BRANCH)]).toEqual(["1 undefined", tip]);
  });

  it("only previews the bump of a layer whose parent beside it is edited", async () => {
    const { base, policy, run } = await policyRepo();
    await policy.push({ "leaf/treelay.json": JSON.stringify({ parents: ["../templates/service"] }) });
    writeFiles(policy.directory, { "templates/service/treelay.json": JSON.stringify({ mixins: [base.ref] }) });
    expect((await run("leaf", "--update", "--pr")).stderr).toContain("uncommitted");
    expect(await policy.git("ls-remote", "origin", `${BRANCH}*`)).toBe("");
  });

  it("only previews the bump from a stale or edited clone", async () => {
    const { base, policy, run } = await policyRepo();
    await base.push({ a: "" });
    await policy.git("checkout", "-q", "--detach");
    await policy.git("commit", "-q", "--allow-empty", "-m", "Not pushed");
    expect((await run("--update", "--pr")).stderr).toContain("not at the tip");
    await policy.checkout();
    writeFiles(policy.directory, { "templates/service/treelay.json": "{}" });
    expect((await run("--update", "--pr")).stderr).toContain("uncommitted");
    expect(await policy.tip(BRANCH)).toBeUndefined();
    expect((await run("--pr")).code).toBe(2);
  });
});
