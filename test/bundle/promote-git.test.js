import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { action } from "../support/ci.js";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { fleetOn, lines } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";
import { cli } from "../support/run.js";

describe("a git layer", () => {
  async function pinnedTo(ref) {
    const forge = localForge();
    const upstream = await forge.createRepo("acme/base", { "layer/a": lines() });
    await upstream.git("tag", "v1");
    await upstream.git("push", "-q", "origin", "v1");
    const cwd = directoryWith({ "leaf/treelay.yml": `parents: # why\n  - git+${upstream.url}?path=layer#${ref}\n` });
    const env = { TREELAY_CACHE_DIR: directoryWith() };
    const run = (...args) => cli([...args, "--json"], { cwd, env });
    await run("compile", "leaf", "app");
    const edit = (change) => writeFiles(cwd, { "app/a": lines(change) });
    edit({ 1: "B" });
    return { forge, upstream, cwd, run, edit, everything: () => readFiles(cwd, { state: true }) };
  }

  it("takes a commit in a clone, and nothing else moves until it is pushed", async () => {
    const { upstream, cwd, run, edit, everything } = await pinnedTo("main");
    const [before, main] = [everything(), await upstream.tip()];
    const [local] = (await run("promote", "app", "--branch", "fix")).json.branches;
    expect(await git(local.clone, "show", "fix:layer/a")).toBe(lines({ 1: "B" }).trim());
    expect([await upstream.tip("fix"), everything()]).toEqual([undefined, before]);
    expect((await run("promote", "app", "--branch", "fix")).json.branches).toEqual([local]);

    edit({ 1: "B2" });
    const [pushed] = (await run("promote", "app", "--branch", "fix", "--push")).json.branches;
    expect([await upstream.tip("fix"), await upstream.tip()]).toEqual([pushed.commit, main]);
    expect(readFiles(cwd)["leaf/treelay.lock"]).toContain(pushed.commit);
    expect((await run("status", "app")).json.changes).toEqual([]);
    expect((await run("update", "app")).json.files).toEqual([]);
    expect((await run("lock", "leaf", "--check")).code).toBe(0);
  });

  it("has its tag replaced by the pushed commit", async () => {
    const { upstream, cwd, run } = await pinnedTo("v1");
    const [{ commit }] = (await run("promote", "app", "--branch", "fix", "--push")).json.branches;
    expect((await run("compile", "leaf", "copy", "--frozen-lockfile")).code).toBe(0);
    expect(readFiles(cwd)).toMatchObject({
      "leaf/treelay.yml": `parents: # why\n  - git+${upstream.url}?path=layer#${commit}\n`,
      "copy/a": lines({ 1: "B" }),
    });
  });

  it("is never written on its pinned or default ref, or without a branch", async () => {
    const { upstream, run, everything } = await pinnedTo("v1");
    const before = [everything(), await upstream.git("ls-remote", "origin")];
    const refusals = [];
    for (const flags of [[], ...["v1", "main", "refs/heads/main", "a..b"].map((name) => ["--branch", name])]) {
      const { code, json } = await run("promote", "app", "--push", ...flags);
      refusals.push(`${code} ${json.problems[0].message.replace(/.*(: |, so )/, "")}`);
    }
    expect(refusals).toEqual([
      "2 the change needs a branch there.",
      "2 the layer is pinned to it or follows it.",
      "2 it is the default branch.",
      "2 it is not a branch name.",
      "2 it is not a branch name.",
    ]);
    expect([everything(), await upstream.git("ls-remote", "origin")]).toEqual(before);
  });

  it("that refuses the push leaves the local layers, the lock and the state as they were", async () => {
    const { forge, cwd, run, everything } = await pinnedTo("main");
    const hook = "acme/base.git/hooks/pre-receive";
    chmodSync(join(writeFiles(forge.directory, { [hook]: "#!/bin/sh\nexit 1\n" }), hook), 0o755);
    writeFiles(cwd, { "app/new": "n\n" });
    const before = everything();
    expect((await run("promote", "app", ".", "--branch", "fix", "--push")).code).toBe(1);
    expect(everything()).toEqual(before);
  });

  it("keeps another person's commit on the branch", async () => {
    const { upstream, run, edit } = await pinnedTo("main");
    await upstream.git("push", "-q", "origin", "main:fix");
    await upstream.push({ "layer/a": lines({ 1: "theirs" }) }, "fix");
    expect((await run("promote", "app", "--branch", "fix", "--push")).stderr).toMatch(/has another change to layer\/a/);
    edit({ 8: "I" });
    await run("promote", "app", "--branch", "fix", "--push");
    expect((await upstream.files("fix"))["layer/a"]).toBe(lines({ 1: "theirs", 8: "I" }));
  });
});

it("promotes from a satellite's job, and starts the branch afresh once it is merged", async () => {
  const forge = localForge();
  const repos = { api: {}, web: {}, docs: { exclude: ["notes.txt"] } };
  const { api, policy } = await (await fleetOn(forge, { repos })).adopt();
  const promote = async (notes, check = "false") => {
    await api.push({ "notes.txt": notes });
    const inputs = { command: "promote", files: "notes.txt", check };
    return action("reconcile", { inputs, workspace: api.directory, repository: "acme/api", serverUrl: forge.url });
  };
  const checked = await promote(lines({ 1: "B" }), "true");
  expect([checked.code, await policy.tip("promote-acme-api")]).toEqual([1, undefined]);
  const { code, outputs, report } = await promote(lines({ 1: "B" }));
  expect([code, outputs.changed, report.blastRadius.satellites]).toEqual([0, "true", ["acme/web"]]);
  expect(await api.git("status", "--porcelain")).toBe("");

  await policy.squash("promote-acme-api", { deleteBranch: false });
  await promote(lines({ 1: "B", 8: "I" }));
  expect((await policy.files("promote-acme-api"))["template/notes.txt"]).toBe(lines({ 1: "B", 8: "I" }));
  expect(await policy.git("rev-parse", "HEAD^")).toBe(await policy.tip());
});
