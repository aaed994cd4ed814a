// A real file system that runs out of space, one page later each time.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { BRANCH, fleetOn, lines } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { run } from "../support/run.js";

const AS_ROOT = process.getuid() === 0 ? [] : ["--map-root-user"];

/** A small tmpfs in a mount namespace of its own. This process reaches it through the namespace's holder. */
async function smallDisk() {
  const mount = directoryWith();
  const script = 'mount -t tmpfs -o size=1m tmpfs "$0" && echo ready && exec cat';
  const holder = spawn("unshare", [...AS_ROOT, "-m", "sh", "-c", script, mount], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => holder.stdin.end());
  expect(String(await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]))).toBe("ready\n");
  const path = `/proc/${holder.pid}/root${mount}`;
  const enter = [...(AS_ROOT.length > 0 ? ["-U", "--preserve-credentials"] : []), "-m", "-t", String(holder.pid)];
  const program = [process.execPath, join(process.env.TEST_BUNDLE, "cli.js")];
  const sf = (args, cwd = mount, ...env) => run("nsenter", [...enter, "env", "-C", cwd, ...env, ...program, ...args]);

  /** Gives `attempt` more room each time until it succeeds. `checkFailure` sees what each failure left. */
  async function squeeze(attempt, checkFailure) {
    for (let pages = 0; ; pages++) {
      const { bavail, bsize } = statfsSync(path);
      writeFileSync(join(path, "filler"), Buffer.alloc((bavail - pages) * bsize));
      const { code, stdout, stderr } = await attempt();
      rmSync(join(path, "filler"));
      if (code === 0) return expect(pages).toBeGreaterThan(0);
      expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/disk.* is full/)]);
      await checkFailure();
    }
  }

  /** For a command that writes all or nothing. */
  function squeezeCommand(...args) {
    const before = readFiles(path, { state: true });
    return squeeze(
      () => sf(args),
      () => expect(readFiles(path, { state: true })).toEqual(before),
    );
  }
  return { mount, path, sf, squeeze, squeezeCommand };
}

it("leaves every file as it was, in compile, update and promote", async () => {
  const { path, squeezeCommand } = await smallDisk();
  writeFiles(path, { "template/a": lines(), "template/b": "1\n" });
  await squeezeCommand("compile", "template", "app");
  writeFiles(path, { "template/a": lines({ 0: "theirs" }), "template/b": null, "app/a": lines({ 8: "mine" }) });
  await squeezeCommand("update", "app");
  await squeezeCommand("promote", "app");
  const merged = lines({ 0: "theirs", 8: "mine" });
  expect([readFiles(join(path, "app")), readFiles(join(path, "template"))]).toEqual([{ a: merged }, { a: merged }]);
});

it("leaves the old lock", async () => {
  const { path, sf, squeezeCommand } = await smallDisk();
  const base = await localForge().createRepo("acme/base");
  writeFiles(path, { "treelay.json": JSON.stringify({ parents: [`git+${base.url}#main`] }) });
  await sf(["lock"]);
  await base.push({ a: "1\n" });
  await squeezeCommand("lock", "--update");
  expect(readFiles(path)["treelay.lock"]).toContain(await base.tip());
});

it("pushes nothing and leaves no scratch repo, in reconcile", async () => {
  const { mount, path, sf, squeeze } = await smallDisk();
  const { api, policy } = await fleetOn(localForge());
  await squeeze(
    () => sf(["governance", "reconcile"], policy.directory, `TMPDIR=${mount}`),
    async () => expect([readdirSync(path), await api.tip(BRANCH)]).toEqual([[], undefined]),
  );
  expect((await api.files(BRANCH))["notes.txt"]).toBe(lines());
});
