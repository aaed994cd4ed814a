import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { writeFiles } from "../support/files.js";
import { BRANCH, CONFLICTS, fleetOn, lines } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";

describe.each([
  ["read in place", false],
  ["fetched", true],
])("our branch in a repo that is %s", (_, fetched) => {
  /** A satellite in sync, then offered a change to the first line. */
  async function withOpenChange() {
    const fleet = await (await fleetOn(localForge({ fetched }))).adopt();
    await fleet.changeTemplate({ 0: "A" });
    expect(await fleet.reconcile()).toEqual({ api: "opened" });
    return fleet;
  }

  const notes = async (clone, branch = BRANCH) => (await clone.files(branch))["notes.txt"];

  it("pushes nothing when the base moved but the branch still merges", async () => {
    const { api, reconcile } = await withOpenChange();
    const tip = await api.tip(BRANCH);
    await api.push({ "other.txt": "x\n" });
    await api.push({ "notes.txt": lines({ 8: "I" }) });
    expect(await reconcile()).toEqual({ api: "pending" });
    expect(await api.tip(BRANCH)).toBe(tip);
  });

  it("pushes again when the branch no longer merges", async () => {
    const { api, reconcile } = await withOpenChange();
    await api.push({ "notes.txt": lines({ 0: "mine" }) });
    expect(await reconcile()).toEqual({ api: "conflict" });
    expect(await api.tip(BRANCH)).toBeUndefined();
    expect(await notes(api, CONFLICTS)).toMatch(/^<{7}.*\nmine\n/);
    expect(await api.git("rev-parse", "HEAD^")).toBe(await api.tip());
  });

  it("replaces its own commit when the change differs, so that the branch has one commit", async () => {
    const { api, reconcile, changeTemplate } = await withOpenChange();
    await changeTemplate({ 4: "E" });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await notes(api)).toBe(lines({ 4: "E" }));
    expect(await api.git("rev-parse", "HEAD^")).toBe(await api.tip());
  });

  it("deletes its branch when the change is no longer needed", async () => {
    const { api, reconcile, changeTemplate } = await withOpenChange();
    await changeTemplate();
    expect(await reconcile("--dry-run")).toEqual({ api: "in-sync" });
    expect(await api.tip(BRANCH)).toBeDefined();
    expect(await reconcile()).toEqual({ api: "in-sync" });
    expect(await api.tip(BRANCH)).toBeUndefined();
  });

  it("builds on a person's commit, change after change, and never deletes that branch", async () => {
    const { api, reconcile, changeTemplate } = await withOpenChange();
    await api.push({ "notes.txt": lines({ 0: "A", 8: "mine" }) }, BRANCH);
    const theirs = await api.tip(BRANCH);
    expect(await reconcile()).toEqual({ api: "pending" });
    for (const text of ["E", "EE"]) {
      await changeTemplate({ 4: text });
      expect(await reconcile()).toEqual({ api: "updated" });
      expect(await notes(api)).toBe(lines({ 4: text, 8: "mine" }));
    }
    expect(await api.git("rev-parse", "HEAD~2")).toBe(theirs);
    await changeTemplate();
    expect(await reconcile()).toEqual({ api: "in-sync" });
    expect(await notes(api)).toContain("mine");
  });

  it("keeps a person's commit that undoes ours", async () => {
    const { api, reconcile } = await withOpenChange();
    await api.checkout(BRANCH);
    await api.git("revert", "--no-edit", "HEAD");
    await api.git("push", "-q", "origin", BRANCH);
    const theirs = await api.tip(BRANCH);
    await reconcile();
    await api.checkout(BRANCH);
    expect(await api.git("rev-list", "HEAD")).toContain(theirs);
  });

  it("reports a conflict between the base and a branch that a person has worked on", async () => {
    const { api, report } = await withOpenChange();
    await api.push({ "fix.txt": "x\n" }, BRANCH);
    const theirs = await api.tip(BRANCH);
    await api.push({ "notes.txt": lines({ 0: "mine" }) });
    const files = [{ path: "notes.txt", change: "conflict", layer: "template" }];
    expect((await report()).satellites).toMatchObject([{ status: "conflict", files }]);
    expect(await notes(api)).toMatch(/^<{7} repo\nmine\n\|{7} base\na\n={7}\nA\n>{7} /);
    expect((await api.files(BRANCH))["fix.txt"]).toBe("x\n");
    expect(await api.git("merge-base", theirs, "HEAD")).toBe(theirs);
    const tip = await api.tip(BRANCH);
    expect((await report()).satellites).toMatchObject([{ status: "conflict", files }]);
    expect(await api.tip(BRANCH)).toBe(tip);
  });

  it("carries the base's edit into a file that has moved on such a branch, unless both changed one line", async () => {
    const { api, policy, reconcile } = await withOpenChange();
    await policy.push({ "template/notes.txt": null, "template/docs/moved.txt": lines({ 0: "A" }) });
    await reconcile();
    await api.push({ "fix.txt": "x\n" }, BRANCH);
    await api.push({ "notes.txt": lines({ 0: "mine" }) });
    expect(await reconcile()).toEqual({ api: "conflict" });
    await api.push({ "notes.txt": lines({ 8: "mine" }) });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await reconcile()).toEqual({ api: "pending" });
    await api.squash();
    const files = await api.files();
    expect(files).toMatchObject({ "fix.txt": "x\n", "docs/moved.txt": lines({ 0: "A", 8: "mine" }) });
    expect(files).not.toHaveProperty(["notes.txt"]);
  });

  it("knows that such a branch is merged, though the squash carried an edit into its moved file", async () => {
    const { api, policy, reconcile } = await withOpenChange();
    await policy.push({ "template/notes.txt": null, "template/moved.txt": lines({ 0: "A" }) });
    await reconcile();
    await api.push({ "fix.txt": "x\n" }, BRANCH);
    await api.push({ "notes.txt": lines({ 8: "mine" }) });
    await api.squash(BRANCH, { deleteBranch: false });
    await policy.push({ "template/moved.txt": lines({ 0: "B" }) });
    expect(await reconcile()).toEqual({ api: "opened" });
    expect((await api.files(BRANCH))["moved.txt"]).toBe(lines({ 0: "B", 8: "mine" }));
  });

  it("brings no commit along that its base lacks, after a force push or a change of base", async () => {
    const { api, reconcile, configure } = await fleetOn(localForge({ fetched }));
    await api.git("push", "-q", "origin", "HEAD:refs/heads/develop");
    await api.push({ "main-only.txt": "x\n" });
    await api.push({ "purged.txt": "x\n" });
    await reconcile();
    await api.git("push", "-qf", "origin", "HEAD^:main");
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await api.files(BRANCH)).not.toHaveProperty(["purged.txt"]);
    await configure({ pull_request: { base: "develop" } });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await api.files(BRANCH)).not.toHaveProperty(["main-only.txt"]);
  });

  it("takes the only branch of a remote whose HEAD names none, and does not guess among several", async () => {
    const forge = localForge({ fetched });
    const { api, reconcile } = await fleetOn(forge);
    await git(
      join(forge.directory, fetched ? "acme/api.git.git" : "acme/api.git"),
      "symbolic-ref",
      "HEAD",
      "refs/heads/master",
    );
    expect(await reconcile()).toEqual({ api: "opened" });
    expect(await reconcile()).toEqual({ api: "pending" });
    await api.git("push", "-q", "origin", "HEAD:refs/heads/develop");
    expect((await reconcile()).api).toMatch(/^failed: .* has no default branch/);
  });

  it("keeps an edit that a person amended into our commit", async () => {
    const { api, reconcile, changeTemplate } = await withOpenChange();
    await api.checkout(BRANCH);
    writeFiles(api.directory, { "notes.txt": lines({ 0: "A", 8: "mine" }) });
    await api.git("commit", "-qa", "--amend", "--no-edit");
    await api.git("push", "-qf", "origin", BRANCH);
    await changeTemplate({ 4: "E" });
    await reconcile();
    expect(await notes(api)).toBe(lines({ 4: "E", 8: "mine" }));
  });

  it("knows its commit after a rebase under another author", async () => {
    const { api, reconcile, changeTemplate } = await withOpenChange();
    await api.push({ "other.txt": "x\n" });
    await api.checkout(BRANCH);
    await api.git("rebase", "-q", "origin/main");
    await api.git("commit", "-q", "--amend", "--no-edit", "--reset-author");
    await api.git("push", "-qf", "origin", BRANCH);
    expect(await reconcile()).toEqual({ api: "pending" });
    await changeTemplate();
    await reconcile();
    expect(await api.tip(BRANCH)).toBeUndefined();
  });

  it("starts afresh once a person's work on the branch is squashed into the base", async () => {
    const { api, reconcile, changeTemplate } = await withOpenChange();
    await api.push({ "notes.txt": lines({ 0: "A", 8: "mine" }) }, BRANCH);
    await api.squash(BRANCH, { deleteBranch: false });
    await api.push({ "notes.txt": lines({ 0: "A", 8: "mine again" }) });
    expect(await reconcile()).toEqual({ api: "in-sync" });
    await changeTemplate({ 0: "A", 4: "E" });
    expect(await reconcile()).toEqual({ api: "opened" });
    expect(await notes(api)).toBe(lines({ 0: "A", 4: "E", 8: "mine again" }));
    expect(await api.git("rev-parse", "HEAD^")).toBe(await api.tip());
  });

  it("keeps a commit that a person pushed after the squash", async () => {
    const { api, reconcile, changeTemplate } = await withOpenChange();
    await api.squash(BRANCH, { deleteBranch: false });
    await api.push({ "late.txt": "late\n" }, BRANCH);
    await changeTemplate({ 0: "A", 4: "E" });
    await reconcile();
    expect(await api.files(BRANCH)).toMatchObject({ "late.txt": "late\n", "notes.txt": lines({ 0: "A", 4: "E" }) });
    await api.squash();
    expect(await reconcile()).toEqual({ api: "in-sync" });
  });

  it("stops reporting a conflict once it is resolved on the branch, and is in sync after the merge", async () => {
    const { api, reconcile, run, changeTemplate } = await (await fleetOn(localForge({ fetched }))).adopt();
    await api.push({ "notes.txt": lines({ 0: "mine" }) });
    await changeTemplate({ 0: "A" });
    expect((await run()).code).toBe(1);
    expect(await reconcile()).toEqual({ api: "conflict" });
    await api.push({ "notes.txt": lines({ 0: "both" }) }, CONFLICTS);
    expect(await reconcile()).toEqual({ api: "pending" });
    await api.squash(CONFLICTS);
    expect(await reconcile()).toEqual({ api: "in-sync" });
  });

  it("keeps reporting markers that were merged, with no further pull request", async () => {
    const { api, reconcile, changeTemplate } = await (await fleetOn(localForge({ fetched }))).adopt();
    await api.push({ "notes.txt": lines({ 0: "mine" }) });
    await changeTemplate({ 0: "A" });
    await reconcile();
    await api.squash(CONFLICTS);
    expect(await reconcile()).toEqual({ api: "conflict" });
    expect([await api.tip(BRANCH), await api.tip(CONFLICTS)]).toEqual([undefined, undefined]);
  });

  it("reuses the `now` of its open branch", async () => {
    const { api, reconcile } = await fleetOn(localForge({ fetched }), {
      files: { "template/since.txt.tmpl": "{{ now | date: '%s%L' }}\n" },
    });
    await reconcile();
    const tip = await api.tip(BRANCH);
    expect(await reconcile()).toEqual({ api: "pending" });
    expect(await api.tip(BRANCH)).toBe(tip);
  });

  it("refuses to take the repo's default branch for its own", async () => {
    const { api, reconcile } = await fleetOn(localForge({ fetched }), { stack: { pull_request: { branch: "main" } } });
    const tip = await api.tip();
    expect((await reconcile()).api).toMatch(/^failed: "main" is the repo's own branch/);
    expect(await api.tip()).toBe(tip);
  });

  it("ends with one commit when two runs race", async () => {
    const { api, run } = await fleetOn(localForge({ fetched }));
    const results = await Promise.all([run(), run(), run()]);
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
    await api.checkout(BRANCH);
    expect(await api.git("rev-parse", "HEAD^")).toBe(await api.tip());
  });
});
