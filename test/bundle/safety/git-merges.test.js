// Git follows renames when it merges, so it must never take a part of the state for a file that went.
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { directoryWith, writeFiles } from "../../support/files.js";
import { BRANCH, fleetOn } from "../../support/fleet.js";
import { git, localForge } from "../../support/git.js";
import { cli, run } from "../../support/run.js";

const page = (edits) =>
  Array.from({ length: 20 }, (_, index) => `${edits?.[index] ?? `Line ${index} of the page`}\n`).join("");

describe.each([
  ["read in place", false],
  ["fetched", true],
])("an edit made while a pull request is open, in a repo that is %s,", (_, fetched) => {
  /** The template changes, and then the repo edits `old.txt`. Gives a merge as a forge makes it: in a bare repo. */
  async function mergedAfter(before, after, later) {
    const fleet = await (await fleetOn(localForge({ fetched }), { files: before })).adopt();
    const { api, policy, reconcile } = fleet;
    await policy.push(after);
    expect(await reconcile()).toEqual({ api: "opened" });
    if (later) {
      await api.push({ "fix.txt": "x\n" }, BRANCH);
      await policy.push(later);
      expect(await reconcile()).toEqual({ api: "updated" });
      expect(await reconcile()).toEqual({ api: "pending" });
    }
    await api.push({ "old.txt": page({ 15: "mine" }) });
    const cwd = directoryWith();
    await git(cwd, "clone", "-q", "--bare", api.url, ".");
    const { code, stdout } = await run("git", ["merge-tree", "--write-tree", "--name-only", "main", BRANCH], { cwd });
    const [tree, conflicted] = stdout.split("\n");
    return {
      ...fleet,
      conflicted: code === 0 ? undefined : conflicted,
      show: (path) => git(cwd, "show", `${tree}:${path}`),
    };
  }

  it.each(["new.txt", "docs/new.txt", "guide/start/new.txt"])(
    "follows a file that moves to %s and changes",
    async (to) => {
      const { conflicted, show, api, policy, reconcile } = await mergedAfter(
        { "template/old.txt": page() },
        { "template/old.txt": null, [`template/${to}`]: page({ 1: "two" }) },
      );
      expect(conflicted).toBeUndefined();
      expect(`${await show(to)}\n`).toBe(page({ 1: "two", 15: "mine" }));

      await api.squash();
      expect(await reconcile()).toEqual({ api: "in-sync" });
      await policy.push({ [`template/${to}`]: page({ 1: "three" }) });
      expect(await reconcile()).toEqual({ api: "opened" });
      const files = await api.files(BRANCH);
      expect(files[to]).toBe(page({ 1: "three", 15: "mine" }));
    },
  );

  const move = (text) => ({ "template/old.txt": null, "template/docs/new.txt": text });
  it.each([
    ["moves and then changes", move(page()), { "template/docs/new.txt": page({ 1: "two" }) }],
    ["changes and then moves", { "template/old.txt": page({ 1: "two" }) }, move(page({ 1: "two" }))],
  ])("follows a file that %s, with a person's commit between", async (_, first, second) => {
    const { show } = await mergedAfter({ "template/old.txt": page() }, first, second);
    expect(`${await show("docs/new.txt")}\n`).toBe(page({ 1: "two", 15: "mine" }));
  });

  it("conflicts with the file's removal, though a file like it has changed", async () => {
    const { conflicted } = await mergedAfter(
      { "template/old.txt": page(), "template/like.txt": page({ 0: "like" }) },
      { "template/old.txt": null, "template/like.txt": page({ 0: "alike" }) },
    );
    expect(conflicted).toBe("old.txt");
  });
});

it("stops a person's own merge of an edit to a file that the other side deleted", async () => {
  const cwd = directoryWith({ "template/old.txt": page() });
  const app = join(cwd, "app");
  const commit = async (files) => {
    writeFiles(app, files);
    await git(app, "add", "-A");
    await git(app, "commit", "-q", "-m", "Edit");
  };
  await cli(["compile", "template", "app"], { cwd });
  await git(app, "init", "-q", "-b", "main");
  await commit({});
  await git(app, "checkout", "-q", "-b", "work");
  writeFiles(cwd, { "template/old.txt": page({ 1: "two" }) });
  await cli(["update", "app"], { cwd });
  await commit({ "old.txt": null });
  await git(app, "checkout", "-q", "main");
  await commit({ "old.txt": page({ 15: "mine" }) });
  expect(await run("git", ["merge", "work"], { cwd: app })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("CONFLICT"),
  });
});
