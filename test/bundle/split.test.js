import { describe, expect, it } from "vitest";
import { directoryWith } from "../support/files.js";
import { BRANCH, CONFLICTS, fleetOn, lines } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";
import { wrapGit } from "../support/git-wrapper.js";
import { statuses } from "../support/policy.js";
import { cli } from "../support/run.js";

const CI = `${BRANCH}-ci`;
const GROUPS = { groups: { ci: { files: [".github/**"] } } };
const FILES = { "template/fix.txt": "1\n", "template/with.txt.tmpl": "{{ 1 }}\n", "template/.github/ci.yml": "a: 1\n" };

async function adopted({ fetched, ...options } = {}) {
  return (await fleetOn(localForge({ fetched }), { files: FILES, ...options })).adopt();
}

/** The repo's own files that each branch of ours changes. */
async function offered(clone) {
  await clone.checkout();
  const refs = await clone.git("for-each-ref", "--format=%(refname:lstrip=3)", `refs/remotes/origin/${BRANCH}*`);
  const found = {};
  for (const branch of refs.split("\n").filter(Boolean)) {
    const paths = await clone.git("diff", "--name-only", "--no-renames", `HEAD...origin/${branch}`, "--", ":!.treelay");
    found[branch] = paths.split("\n").filter(Boolean);
  }
  return found;
}

/** One commit of the policy conflicts and has a second file. The next is an unrelated fix. */
async function withConflictAndFix(options) {
  const fleet = await adopted(options);
  await fleet.api.push({ "notes.txt": lines({ 0: "mine" }) });
  await fleet.policy.push({ "template/notes.txt": lines({ 0: "A" }), "template/with.txt.tmpl": "{{ 2 }}\n" });
  await fleet.policy.push({ "template/fix.txt": "2\n" });
  return fleet;
}
const SPLIT = { [BRANCH]: ["fix.txt"], [CONFLICTS]: ["notes.txt", "with.txt"] };

describe("a conflict", () => {
  it.each([false, true])("holds back only the files of its own commit (fetched: %s)", async (fetched) => {
    const { api, policy, report, reconcile, run } = await withConflictAndFix({ fetched });
    expect((await run("--dry-run")).stdout).toMatch(/conflict +acme\/api +3 files\n.*\n {2}would-update \(main\)/);
    expect((await report()).satellites).toMatchObject([
      {
        status: "conflict",
        branch: CONFLICTS,
        pull_requests: [
          { group: null, branch: BRANCH, url: null, status: "opened" },
          { group: "conflicts", branch: CONFLICTS, url: null, status: "conflict" },
        ],
      },
    ]);
    expect(await offered(api)).toEqual(SPLIT);

    const tip = await api.tip(CONFLICTS);
    await api.squash();
    await policy.push({ "template/fix.txt": "3\n" });
    await reconcile();
    expect(await offered(api)).toEqual(SPLIT);
    expect(await api.tip(CONFLICTS)).toBe(tip);

    await api.push({ "notes.txt": lines({ 0: "both" }) }, CONFLICTS);
    expect(await reconcile()).toEqual({ api: "pending" });
    await api.squash(CONFLICTS);
    await api.squash();
    expect(await reconcile()).toEqual({ api: "in-sync" });
    expect(await api.files()).toMatchObject({ "notes.txt": lines({ 0: "both" }), "with.txt": "2\n", "fix.txt": "3\n" });
  });

  it("gives its files back to the main pull request once it is gone", async () => {
    const { api, reconcile } = await withConflictAndFix();
    await reconcile();
    await api.push({ "notes.txt": lines() });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await offered(api)).toEqual({ [BRANCH]: ["fix.txt", "notes.txt", "with.txt"] });
  });

  it("keeps no direct commit from the base", async () => {
    const { api, reconcile } = await withConflictAndFix({ stack: { pull_request: false } });
    expect(await reconcile()).toEqual({ api: "conflict" });
    expect(await api.files()).toMatchObject({ "fix.txt": "2\n", "with.txt": "1\n" });
    expect(await offered(api)).toEqual({ [CONFLICTS]: SPLIT[CONFLICTS] });
  });

  it("whose markers were merged does not make the next change a draft", async () => {
    const { api, policy, report } = await withConflictAndFix();
    await report();
    for (const branch of [CONFLICTS, BRANCH]) await api.squash(branch);
    await policy.push({ "template/fix.txt": "3\n" });
    const [row] = (await report()).satellites;
    expect(row).toMatchObject({ status: "conflict", pull_requests: [{ branch: BRANCH, status: "opened" }] });
  });

  it("stays on a branch that has a person's commits, and does not split a first pull request", async () => {
    const { api, policy, reconcile } = await fleetOn(localForge(), { files: FILES, stack: { pull_request: GROUPS } });
    await api.push({ "fix.txt": "mine\n" });
    expect(await reconcile()).toEqual({ api: "conflict" });
    expect(Object.keys(await offered(api))).toEqual([BRANCH]);
    await api.push({ "fix.txt": "1\n" }, BRANCH);
    await api.squash();

    await policy.push({ "template/notes.txt": lines({ 0: "A" }) });
    await reconcile();
    await api.push({ "notes.txt": lines({ 0: "A", 4: "mine" }) }, BRANCH);
    await policy.push({ "template/notes.txt": lines({ 0: "A", 4: "E" }) });
    await policy.push({ "template/.github/ci.yml": "a: 2\n" });
    expect(await reconcile()).toEqual({ api: "conflict" });
    expect(await offered(api)).toEqual({ [BRANCH]: ["notes.txt"], [CI]: [".github/ci.yml"] });
  });
});

describe("the policy's history", () => {
  async function fromShallowClone({ policy, env }, script) {
    const directory = directoryWith();
    await git(directory, "clone", "-q", "--depth=1", policy.url, ".");
    const spy = wrapGit(
      `case "$*" in *--depth=1000*) if env | grep -q policy.git; then echo log >> "$LOG"; ${script}; fi;; esac`,
    );
    const { stderr } = await cli(["governance", "reconcile"], { cwd: directory, env: { ...env, ...spy.env } });
    return { stderr, fetches: spy.log().split("\n").length - 1 };
  }

  it("is fetched once, and only for a repo whose changes may split or are written", async () => {
    const fleet = await adopted({ fetched: true, repos: { api: {}, web: {} } });
    await fleet.changeTemplate({ 0: "A" });
    await fleet.policy.push({ "template/fix.txt": "2\n" });
    expect(await fromShallowClone(fleet, ":")).toMatchObject({ fetches: 1 });
    expect(await fromShallowClone(fleet, ":")).toMatchObject({ fetches: 0 });
    for (const clone of [fleet.api, fleet.web]) await clone.push({ "notes.txt": lines({ 0: "mine" }) });
    expect(await fromShallowClone(fleet, ":")).toMatchObject({ fetches: 1 });
    expect(await offered(fleet.web)).toEqual({ [BRANCH]: ["fix.txt"], [CONFLICTS]: ["notes.txt"] });
  });

  it("is done without: a split is kept, and what is new goes together", async () => {
    const fleet = await withConflictAndFix({ fetched: true });
    expect((await fromShallowClone(fleet, "exit 128")).stderr).toContain("history could not be read");
    expect(await offered(fleet.api)).toEqual({ [CONFLICTS]: ["fix.txt", "notes.txt", "with.txt"] });
    await fleet.reconcile();
    await fromShallowClone(fleet, "exit 128");
    expect(await offered(fleet.api)).toEqual(SPLIT);
  });

  it("splits a satellite's own run as it does the fleet's", async () => {
    const { api, report } = await withConflictAndFix();
    expect(statuses((await cli(["governance", "reconcile", "--json"], { cwd: api.directory })).json)).toEqual({
      api: "conflict",
    });
    expect(await offered(api)).toEqual(SPLIT);
    expect((await report()).satellites[0].pull_requests).toMatchObject([{ status: "pending" }, { status: "conflict" }]);
  });
});

describe("a group", () => {
  it("has a pull request of its own, unless a commit ties its files to others", async () => {
    const { api, policy, reconcile } = await adopted({ stack: { pull_request: GROUPS } });
    await policy.push({ "template/.github/ci.yml": "a: 2\n" });
    await policy.push({ "template/fix.txt": "2\n" });
    await reconcile();
    expect(await offered(api)).toEqual({ [BRANCH]: ["fix.txt"], [CI]: [".github/ci.yml"] });
    for (const branch of [CI, BRANCH]) await api.squash(branch);
    expect(await reconcile()).toEqual({ api: "in-sync" });

    await policy.push({ "template/.github/ci.yml": "a: 3\n", "template/fix.txt": null });
    await reconcile();
    expect(await offered(api)).toEqual({ [BRANCH]: [".github/ci.yml", "fix.txt"] });
  });

  it.each([
    [{ conflicts: { files: ["*"] } }, /"conflicts" is taken/],
    [{ "a b": { files: ["*"] } }, /lower-case letters/],
    [{ ci: { files: ["*"], branch: BRANCH } }, /would use the branch/],
  ])("is refused as %j", async (groups, message) => {
    const { stdout, stderr, code } = await (await fleetOn(localForge(), { stack: { pull_request: { groups } } })).run();
    expect(stdout + stderr).toMatch(message);
    expect(code).not.toBe(0);
  });
});

it("counts a repo once against the limit, and not at all for its conflicts", async () => {
  const fleet = await adopted({ repos: { stuck: {}, api: {}, web: {} } });
  await fleet.configure({ pull_request: { limit: 1, ...GROUPS } });
  await fleet.stuck.push({ "notes.txt": lines({ 0: "mine" }), ".github/ci.yml": "a: 0\n" });
  await fleet.changeTemplate({ 0: "A" });
  await fleet.policy.push({ "template/.github/ci.yml": "a: 2\n" });
  for (const api of ["opened", "pending"])
    expect(await fleet.reconcile()).toEqual({ stuck: "conflict", api, web: "deferred" });
  expect(Object.keys(await offered(fleet.api))).toEqual([BRANCH, CI]);
});

it("lets a later wave have the files that the earlier one has", async () => {
  const { api, web, reconcile, report, configure } = await withConflictAndFix({ repos: { api: {}, web: {} } });
  await configure({}, { api: {}, web: { wave: 2 } });
  expect(await reconcile()).toEqual({ api: "conflict", web: "skipped" });
  await api.squash();
  expect((await report()).satellites[1]).toMatchObject({
    status: "opened",
    reason: expect.stringMatching(/wave 1: acme\/api/),
  });
  expect(await offered(web)).toEqual({ [BRANCH]: ["fix.txt"] });
});

describe("a change that is withdrawn or reverted", () => {
  async function revertTip(clone) {
    await clone.checkout();
    await clone.git("revert", "--no-edit", "HEAD");
    await clone.git("push", "-q", "origin", "HEAD:main");
  }

  it("leaves a branch that a person has pushed to", async () => {
    const { api, policy, reconcile, changeTemplate } = await adopted();
    await policy.push({ "template/notes.txt": lines({ 0: "bad" }), "template/new.txt": "bad\n" });
    await reconcile();
    await api.push({ "notes.txt": lines({ 0: "bad", 8: "mine" }) }, BRANCH);
    await policy.push({ "template/new.txt": null });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await offered(api)).toEqual({ [BRANCH]: ["notes.txt"] });
    await changeTemplate();
    expect(await reconcile()).toEqual({ api: "in-sync" });
    expect((await api.files(BRANCH))["notes.txt"]).toBe(lines({ 8: "mine" }));
    const tip = await api.tip(BRANCH);
    await reconcile();
    expect(await api.tip(BRANCH)).toBe(tip);
  });

  it("takes its markers off the conflict branch, and leaves what people did there", async () => {
    const { api, policy, reconcile, changeTemplate } = await withConflictAndFix();
    await api.push({ "fix.txt": "mine\n" });
    await reconcile();
    await api.push({ "fix.txt": "both\n", "bot.txt": "x\n" }, CONFLICTS);
    await policy.push({ "template/with.txt.tmpl": "{{ 1 }}\n" });
    await changeTemplate();
    expect([await reconcile(), await reconcile()]).toEqual([{ api: "updated" }, { api: "pending" }]);
    expect(await offered(api)).toEqual({ [CONFLICTS]: ["bot.txt", "fix.txt"] });
    await api.squash(CONFLICTS);
    expect(await reconcile()).toEqual({ api: "in-sync" });
    expect(await api.files()).toMatchObject({ "notes.txt": lines({ 0: "mine" }), "fix.txt": "both\n" });
  });

  it("that removes a file needs a person, even where commits are direct", async () => {
    const { api, policy, reconcile } = await adopted({ stack: { pull_request: false } });
    await policy.push({ "template/treelay.yml": "remove: [README.md]\n" });
    expect(await reconcile()).toEqual({ api: "opened" });
    expect(await offered(api)).toEqual({ [BRANCH]: ["README.md"] });
  });

  it.each([false, true])("is not committed again, and holds later waves (fetched: %s)", async (fetched) => {
    const fleet = await adopted({ fetched, repos: { api: {}, web: {} } });
    const { api, web, policy, reconcile, report, changeTemplate } = fleet;
    await fleet.configure({ pull_request: false }, { api: {}, web: { wave: 2 } });
    await changeTemplate({ 0: "A" });
    expect(await reconcile()).toEqual({ api: "updated", web: "skipped" });
    await revertTip(api);
    await policy.push({ "template/fix.txt": "2\n" });
    await reconcile();
    await reconcile();
    expect((await report()).satellites).toMatchObject([
      { status: "declined" },
      { status: "skipped", reason: expect.stringContaining("acme/api reverted") },
    ]);
    for (const clone of [api, web])
      expect(await clone.files()).toMatchObject({ "notes.txt": lines(), "fix.txt": "2\n" });

    await changeTemplate({ 0: "A", 4: "E" });
    expect(await reconcile()).toEqual({ api: "opened", web: "skipped" });
  });

  it("is not committed again if it was the config alone", async () => {
    const { api, reconcile, configure } = await adopted();
    await configure({ pull_request: false, config: { lint: { strict: true } } });
    expect(await reconcile()).toEqual({ api: "updated" });
    await revertTip(api);
    expect(await reconcile()).toEqual({ api: "declined" });
  });

  it("comes back after a rollback that we delivered", async () => {
    const { api, reconcile, changeTemplate } = await adopted();
    for (const change of [{ 0: "A" }, {}, { 0: "A" }]) {
      await changeTemplate(change);
      expect(await reconcile()).toEqual({ api: "opened" });
      await api.squash();
    }
    await revertTip(api);
    expect(await reconcile()).toEqual({ api: "declined" });
  });
});

describe("a branch that has moved on", () => {
  it.each([
    ["took the base in", CONFLICTS, (api) => api.git("merge", "-q", "--no-ff", "--no-edit", "origin/main")],
    ["has a person's commit", BRANCH, (api) => api.git("commit", "-q", "--allow-empty", "-m", "Mine")],
  ])("is a conflict if it %s, and would add a key that the repo has added elsewhere", async (_, branch, work) => {
    const keys = "a: 1\nb: 1\nc: 1\nd: 1\ne: 1\n";
    const { api, policy, report } = await adopted({ files: { "template/tool.yml": keys } });
    await policy.push({ "template/tool.yml": `${keys}x: 1\n` });
    await report();
    await api.push({ "other.txt": "x\n" });
    await api.checkout(BRANCH);
    await work(api);
    await api.git("push", "-q", "origin", BRANCH);
    expect(statuses(await report())).toEqual({ api: "pending" });
    await api.push({ "tool.yml": `x: 2\n${keys}` });
    expect((await report()).satellites).toMatchObject([{ status: "conflict", pull_requests: [{ branch }] }]);
  });

  it.each([
    ["that file", { "theirs.txt": lines({ 0: "mine" }) }, "conflict"],
    ["another", { "mine.txt": "x\n" }, "updated"],
  ])("minds that the repo has moved a renamed file elsewhere, after a person's edit to %s", async (_, edit, status) => {
    const { api, policy, reconcile } = await adopted();
    await policy.push({ "template/notes.txt": null, "template/theirs.txt": lines() });
    await reconcile();
    await api.push(edit, BRANCH);
    await api.push({ "notes.txt": null, "docs/ours.txt": lines() });
    expect(await reconcile()).toEqual({ api: status });
    const files = await api.files(BRANCH);
    expect(files).toMatchObject(edit);
    expect("theirs.txt" in files).toBe(status === "conflict");
  });
});

it("previews a change that only enforces a file", async () => {
  const { api, policy, report } = await adopted({ repos: { api: {}, web: {} } });
  await api.push({ "fix.txt": "mine\n" });
  await policy.push({ "template/treelay.yml": "enforce: [fix.txt]\n" });
  const [edited, same] = (await report("--base", "HEAD^")).satellites;
  expect(edited.reach).toMatchObject({
    files: true,
    diffs: [{ path: "fix.txt", diff: expect.stringContaining("-mine") }],
  });
  expect(same.reach).toBeUndefined();
});
