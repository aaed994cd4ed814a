// A directory that is deleted while it is held open still exists, but takes no child.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { directoryWith, readFiles } from "../../support/files.js";
import { localForge } from "../../support/git.js";

/** The time-out only keeps a run that spins from outliving the test. */
function compile(args, { cwd, env, held = "ignore" }) {
  return spawnSync(process.execPath, [join(process.env.TEST_BUNDLE, "cli.js"), "compile", ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe", held],
    encoding: "utf8",
    timeout: 30_000,
    killSignal: "SIGKILL",
  });
}

describe.runIf(process.platform === "linux")("a place that takes no new directory", () => {
  it("fails as a destination", () => {
    const cwd = directoryWith({ "template/a": "1\n" });
    const ended = spawnSync(process.execPath, ["--version"]).pid;
    expect(compile(["template", `/proc/${ended}/root${cwd}/app`], { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Cannot write to"),
    });
  });

  it("is done without as a cache", async () => {
    const forge = localForge();
    await forge.createRepo("template", { a: "1\n" });
    const [cwd, deleted] = [directoryWith(), directoryWith()];
    const held = openSync(deleted);
    onTestFinished(() => closeSync(held));
    rmdirSync(deleted);
    const env = { TREELAY_CACHE_DIR: "/dev/fd/3/cache" };
    expect(compile([`git+${forge.url}/template.git`, "app"], { cwd, env, held })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("Could not write to the cache"),
    });
    expect(readFiles(join(cwd, "app"))).toEqual({ a: "1\n" });
  });
});
