import { readdirSync } from "node:fs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { githubForge } from "../../support/doubles/github.js";
import { directoryWith } from "../../support/files.js";
import { BRANCH, fleetOn, lines } from "../../support/fleet.js";
import { localForge } from "../../support/git.js";
import { wrapGit } from "../../support/git-wrapper.js";
import { killedAfterWrite } from "../../support/kill.js";
import { run } from "../../support/run.js";

it.each([
  ["SIGINT", "ls-remote"],
  ["SIGTERM", "commit-tree"],
])("ends git and removes its scratch repos and signing key at a %s during %s", async (signal, command) => {
  const fleet = await fleetOn(localForge());
  const hang = `trap 'echo ended > "$LOG"; exit' TERM; sleep 600 & kill -${signal.slice(3)} $PPID; wait`;
  const git = wrapGit(`[ "$1" != ${command} ] || { ${hang}; }`);
  Object.assign(fleet.env, git.env, { TMPDIR: directoryWith(), STAGEFREIGHT_SIGNING_KEY: "A PRIVATE KEY" });
  expect((await fleet.run()).code).toBe(signal);
  expect(readdirSync(fleet.env.TMPDIR)).toEqual([]);
  await vi.waitFor(() => expect(git.log()).toBe("ended\n"), 60_000);
});

it("leaves a signal to a program that uses the library and listens for it", async () => {
  const { policy } = await fleetOn(localForge());
  const program = `process.on("SIGTERM", () => console.log("listeners:", process.listenerCount("SIGTERM")));
    require(process.env.TEST_BUNDLE).library.reconcile().then(({ satellites }) => console.log(satellites[0].status));`;
  const { env } = wrapGit('[ "$1" != push ] || kill -TERM $PPID');
  expect((await run(process.execPath, ["-e", program], { cwd: policy.directory, env })).stdout).toBe(
    "listeners: 1\nopened\n",
  );
});

it("fails a satellite whose git hangs, with a message, and goes on with the others", async () => {
  const fleet = await fleetOn(localForge(), { repos: { api: {}, web: {} } });
  const git = wrapGit('env | grep -q "VALUE.*api.git" && [ "$1" = push ] && exec sleep 600');
  // The limit holds for every git of the run, so it must be far more than a busy machine needs.
  Object.assign(fleet.env, git.env, { STAGEFREIGHT_GIT_TIMEOUT: "12" });
  expect(await fleet.reconcile()).toEqual({
    api: expect.stringMatching(/^failed: .*api.git: git push did not finish in 12 s/),
    web: "opened",
  });
});

it("never takes a git that failed for a branch with no person's commit", async () => {
  const fleet = await fleetOn(localForge());
  await fleet.report();
  await fleet.api.push({ "mine.txt": "mine\n" }, BRANCH);
  await fleet.changeTemplate({ 0: "new" });
  Object.assign(fleet.env, wrapGit('[ "$1" != rev-list ] || { echo "fatal: Out of memory" >&2; exit 128; }').env);
  expect(await fleet.reconcile()).toEqual({ api: expect.stringMatching(/^failed: .*Out of memory/) });
  expect(await fleet.api.files(BRANCH)).toHaveProperty(["mine.txt"]);
});

describe("on a forge", () => {
  async function fleetOnForge() {
    const forge = await githubForge();
    onTestFinished(forge.stop);
    const fleet = await (await fleetOn(forge, { stack: { pull_request: { labels: ["policy"] } } })).adopt();
    await fleet.api.push({ "notes.txt": lines({ 8: "mine" }) });
    const open = async () => (await forge.pullRequests("acme/api")).filter(({ state }) => state === "open");
    return { ...fleet, forge, open };
  }

  it("gets over a kill after each write", async () => {
    const { forge, api, env, open, changeTemplate, run, reconcile } = await fleetOnForge();
    let point = 0;
    for (; ; point++) {
      await changeTemplate({ 0: `change ${point}` });
      Object.assign(env, killedAfterWrite(point));
      if ((await run()).code !== "SIGKILL") break;
      env.NODE_OPTIONS = "";
      expect((await reconcile()).api).toMatch(/^(opened|updated|pending)$/);
      expect(await open()).toMatchObject([{ labels: ["policy"] }]);
      forge.mergeAll();
      expect((await api.files())["notes.txt"]).toBe(lines({ 0: `change ${point}`, 8: "mine" }));
    }
    expect(point).toBeGreaterThan(1);
  });

  it("opens one pull request when several runs race", async () => {
    const { api, open, changeTemplate, reconcile } = await fleetOnForge();
    await changeTemplate({ 0: "new" });
    const results = await Promise.all([reconcile(), reconcile(), reconcile()]);
    expect(results.filter((result) => !/^(opened|updated|pending)$/.test(result.api))).toEqual([]);
    expect(await open()).toHaveLength(1);
    expect((await api.files(BRANCH))["notes.txt"]).toBe(lines({ 0: "new", 8: "mine" }));
  });
});
