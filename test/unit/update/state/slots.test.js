import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { diskTree } from "../../../../src/adapters/disk/tree.js";
import { applyWrites } from "../../../../src/adapters/disk/write.js";
import { walk } from "../../../../src/core/tree.js";
import { CONFLICTS, groupSlot, MAIN } from "../../../../src/core/update/state/slots.js";
import { readRevs, readSummary } from "../../../../src/core/update/state/state.js";
import { isUpToDate } from "../../../../src/core/update/up-to-date.js";
import { directoryWith } from "../../../support/files.js";
import { git } from "../../../support/git.js";
import { compositionOf, lines, Project } from "../project.js";

const SLOTS = { a: MAIN, b: groupSlot("ci"), c: groupSlot("docs"), d: CONFLICTS };
const groups = [SLOTS.b, SLOTS.c];
const source = { kind: "policy", url: "u", ref: "main", revision: "r", stack: "s", entry: "e" };
const each = (content) => Object.fromEntries(Object.keys(SLOTS).map((path) => [path, content(path)]));
const at = (edits) => each((path) => lines(path, edits));

const FORMAT_1 = JSON.parse(
  readFileSync(new URL("../../../fixtures/format-1/satellite.json", import.meta.url), "utf8"),
).api;

/** A git repo of `project`, with a branch for each path of `SLOTS` that brings that part of `template`. */
async function withBranches(project, template) {
  const cwd = directoryWith();
  const commit = async (writes) => {
    await applyWrites(cwd, writes);
    await git(cwd, "add", "-A");
    await git(cwd, "commit", "-q", "-m", "Change");
  };
  await git(cwd, "init", "-q", "-b", "main");
  await commit(project.entries);
  for (const [path, name] of Object.entries(SLOTS)) {
    const includes = (other) => other === path || (name === MAIN && !(other in SLOTS));
    const copy = new Project(Object.fromEntries(project.entries));
    const { writes } = await copy.update(template, { source, slot: { name, includes, groups } });
    expect([...writes].filter(([file, entry]) => entry && file.startsWith(".treelay/")).length).toBeLessThanOrEqual(6);
    await git(cwd, "checkout", "-q", "-b", path, "main");
    await commit(writes);
  }
  await git(cwd, "checkout", "-q", "main");
  return { cwd, read: () => new Project(Object.fromEntries(walk(diskTree(cwd), (path) => path === ".git"))) };
}

async function merge(cwd, branch, how) {
  await git(cwd, "merge", "-q", "--no-commit", how, branch);
  await git(cwd, "commit", "-q", "-m", "Merge");
}

describe.each([
  ["format 2", () => Project.from(at(), at({ 0: "mine" }), { source }), { 0: "mine" }],
  ["format 1", () => new Project(FORMAT_1), {}],
])("branches of different slots, on %s,", (_, start, own) => {
  it.each([
    ["abcd", "--no-ff"],
    ["dcba", "--no-ff"],
    ["badc", "--squash"],
    ["cdab", "--squash"],
  ])("merge in the order %s with %s, and no run between", async (order, how) => {
    const template = at({ 5: "new" });
    const { cwd, read } = await withBranches(await start(), template);
    const composition = await compositionOf(template);
    for (const branch of order) {
      expect(isUpToDate(readSummary(read().tree), composition, read().tree)).toBe(false);
      await merge(cwd, branch, how);
    }
    const project = read();
    expect(isUpToDate(readSummary(project.tree), composition, project.tree)).toBe(true);
    expect((await project.update(template, { source })).writes.size).toBe(0);

    // Every baseline is there, in whichever pack.
    await project.edit(at({ ...own, 2: "later", 5: "new" })).update(at({ 5: "new", 9: "newer" }), { source });
    expect(project.files).toMatchObject(at({ ...own, 2: "later", 5: "new", 9: "newer" }));
  });
});

it("takes the revert of one branch for that of its files alone", async () => {
  const { cwd, read } = await withBranches(await Project.from(at(), at({ 0: "mine" }), { source }), at({ 5: "new" }));
  for (const branch of "bac") await merge(cwd, branch, "--squash");
  await git(cwd, "revert", "--no-edit", "HEAD~2");
  const project = read();
  expect(Object.keys(SLOTS).map(readRevs(project.tree))).toEqual([2, 1, 2, 1]);
  expect((await project.update(at({ 5: "new" }), { source })).changes).toEqual({ b: "merged", d: "merged" });
});

it("writes the same few state files, however many files it manages", async () => {
  const many = (text) => Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`f${n}`, `${n} ${text}\n`]));
  const { writes } = await (await Project.from(many("old"))).update(many("new"));
  const state = [...writes.keys()].filter((path) => path.startsWith(".treelay/"));
  expect(state.sort()).toEqual([".treelay/lock.json", ".treelay/main.json", ".treelay/main.pack"]);
});
