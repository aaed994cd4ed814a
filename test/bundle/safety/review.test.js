// What a change under review can make `lock`, `validate`, `plan` and `explain` read of the runner.
import { relative } from "node:path";
import { describe, expect, it } from "vitest";
import { actionsEnvironment, pullRequestEvent } from "../../support/ci.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { git, localForge } from "../../support/git.js";
import { policyConfig } from "../../support/policy.js";
import { cli } from "../../support/run.js";

const manifest = (...parents) => JSON.stringify({ parents });

/** A job's shallow checkout of a change. The base names the repo `known`, and nothing names `other`. */
async function review(name) {
  const forge = localForge();
  const known = `git+${(await localForge().createRepo("acme/known")).url}#main`;
  const other = await localForge().createRepo("acme/other", { "lint.yml": "lint: { a: 1 }" });
  await forge.createRepo("acme/api");
  const repo = await forge.createRepo("acme/policy", {
    ".stagefreight.yml": policyConfig(forge, { template: "leaf", repos: { api: "acme/api" } }),
    "base/treelay.json": manifest(known),
    "leaf/treelay.json": manifest("../base"),
  });
  const base = await repo.tip();
  const event = name ? { name } : pullRequestEvent({ base });
  await repo.git("push", "-q", "origin", "HEAD:refs/heads/change");
  await repo.push({ "leaf/new.txt": "new\n" }, "change");
  const cwd = directoryWith();
  await git(cwd, "clone", "-q", "--depth=1", "--branch", "change", repo.url, ".");
  const env = { ...actionsEnvironment({ workspace: cwd, event }), ...(name && { GITHUB_SHA: base }) };
  async function run(line) {
    const { code, stdout, stderr } = await cli(line.split(" "), { cwd, env });
    return `${code} ${stdout}${stderr}`;
  }
  return { cwd, known, other, run };
}

describe.each(["lock", "lock leaf", "validate", "validate leaf", "plan leaf", "explain leaf"])("%s", (line) => {
  it("opens a local repo that the base names, and nothing of the runner that the change brings", async () => {
    const { cwd, other, run } = await review();
    expect(await run(line)).toMatch(/^0 /);
    const outside = directoryWith({ "secret.txt": "" });
    const refusals = [
      [`git+${other.url}#main`, /^2 .*under review cannot name/s],
      [outside, /^2 .*under review cannot name/s],
      [relative(`${cwd}/leaf`, outside), /^2 .*(outside|out of)/s],
    ];
    for (const [ref, refusal] of refusals) {
      writeFiles(cwd, { "leaf/treelay.json": manifest("../base", ref) });
      expect(await run(line)).toMatch(refusal);
    }
    expect(JSON.stringify(readFiles(cwd))).not.toContain(await other.tip());
  });
});

it("asks no local repo about a pin that the change put in the lock", async () => {
  const { cwd, other, run } = await review();
  const pin = { kind: "git", source: other.url, requested: "main", resolved: "0".repeat(40) };
  writeFiles(cwd, {
    "leaf/treelay.json": manifest("npm:not-installed@1"),
    "leaf/treelay.lock": JSON.stringify({ lockfileVersion: 1, refs: { [`git+${other.url}#main`]: pin } }),
  });
  const output = await run("lock leaf --drift --json");
  expect(output).toMatch(/^1 .*under review cannot name/s);
  expect(output).not.toContain(await other.tip());
});

it("asks no local repo about a preset that the change put in the cache", async () => {
  const { cwd, other, run } = await review();
  await other.git("push", "-q", "origin", "HEAD:refs/tags/v1");
  writeFiles(cwd, { ".stagefreight.yml": `lint: { preset: "${other.url}//lint.yml@v1" }` });
  await cli(["config", "presets"], { cwd });
  expect(await run("lock --drift")).toMatch(/^2 .*under review cannot name/s);
});

it.each(["validate", "plan leaf", "governance reconcile --dry-run"])(
  "%s holds a change to the same rules if a job for a comment has checked it out",
  async (line) => {
    const { cwd, other, run } = await review("issue_comment");
    expect(await run(line)).not.toMatch(/^2 |under review/);
    writeFiles(cwd, { "leaf/treelay.json": manifest("../base", `git+${other.url}#main`) });
    expect(await run(line)).toMatch(/^[12] .*under review cannot name/s);
  },
);
