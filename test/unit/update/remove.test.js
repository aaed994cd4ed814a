import { expect, it } from "vitest";
import { readSummary } from "../../../src/core/update/state/state.js";
import { isUpToDate } from "../../../src/core/update/up-to-date.js";
import { compositionOf, lines, Project } from "./project.js";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const remove = (...rules) => ({ a: "1\n", "treelay.json": json({ remove: rules }) });
const isCurrent = async ({ tree }, template) => isUpToDate(readSummary(tree), await compositionOf(template), tree);

it("deletes files once, as one unit that a person must see", async () => {
  const project = await Project.from(remove(), { ".travis.yml": "x\n", "ci/a.sh": "x\n", "ci/b.sh": "x\n" });
  const template = remove(".travis.yml", "ci");
  expect(await isCurrent(project, template)).toBe(false);
  const plan = await project.update(template);
  expect(project.files).toEqual({ a: "1\n" });
  expect(plan.review).toEqual([expect.stringContaining(".travis.yml"), expect.stringContaining("ci")]);
  expect(plan.units.map(({ paths }) => paths)).toEqual([
    [".travis.yml", ".treelay/remove:.travis.yml"],
    [".treelay/remove:ci", "ci/a.sh", "ci/b.sh"],
  ]);

  project.edit({ ".travis.yml": "again\n" });
  for (const later of [template, remove(), template]) {
    expect(await isCurrent(project, later)).toBe(true);
    expect((await project.update(later)).writes.size).toBe(0);
  }
});

it.each(["", ".", "/", "./", "a/..", "#/a"])("refuses %j, which would name every file", async (rule) => {
  await expect(new Project({ own: "1\n" }).update(remove("old", rule))).rejects.toThrow("every file");
});

it("asks for no review where there is nothing to delete", async () => {
  const project = await Project.from(remove());
  expect(await project.update(remove("old"))).toMatchObject({ review: [], files: [] });
  expect(await isCurrent(project, remove("old"))).toBe(true);
});

it("spares what is excluded, excepted, ignored or the template's, wherever the repo keeps that", async () => {
  const kept = { excluded: "1\n", excepted: "1\n", ignored: "1\n", "node_modules/x": "1\n" };
  const project = await Project.from(
    { ...remove(), b: lines("b") },
    { ...kept, b: null, "to/b": lines("b"), old: "1\n" },
  );
  const b = lines("b", { 0: "new" });
  await project.update({ ...remove(), b });
  const checkout = { hasModes: true, isIgnored: (path) => path === "ignored" };
  const isExcluded = (path) => path === "excluded";
  await project.update({ ...remove("**", "!excepted"), b }, { checkout, isExcluded });
  expect(project.files).toEqual({ ...kept, a: "1\n", "to/b": b });
});

it("deletes an edited file that the template drops, and makes room for a new one", async () => {
  const project = await Project.from({ ...remove(), old: "1\n" }, { old: "edit\n", "b/c": "1\n" });
  const plan = await project.update({ ...remove("old", "b/*"), b: "new\n" });
  expect(project.files).toEqual({ a: "1\n", b: "new\n" });
  expect(plan.units.map(({ paths }) => paths)).toContainEqual([".treelay/remove:b/*", "b", "b/c"]);
});

it("deletes keys, in a managed file beside its update, but not the template's or excluded ones", async () => {
  const project = await Project.from(
    { "p.json": json({ n: 1, scripts: { test: "t" } }) },
    { "p.json": json({ n: 1, scripts: { test: "own", old: "o", kept: "k" } }), "c.yml": "# why\na: 1\nb: 2\n" },
  );
  const template = { ...remove("p.json#/scripts", "*.yml#/b"), "p.json": json({ n: 2, scripts: { test: "t" } }) };
  const plan = await project.update(template, { excludedKeys: () => ["/scripts/kept"] });
  expect(project.files["p.json"]).toBe(json({ n: 2, scripts: { test: "own", kept: "k" } }));
  expect(project.files["c.yml"]).toBe("# why\na: 1\n");
  expect(plan.review).toHaveLength(2);
});

it("makes a conflict of a file that does not parse", async () => {
  const project = await Project.from(remove(), { "p.json": "{ oops" });
  expect((await project.update(remove("p.json#/a"))).conflicts).toEqual(["p.json"]);
  expect(project.files).toMatchObject({ "p.json": "{ oops", "p.json.rej": expect.stringContaining("by hand") });
});

it("waits for an open conflict in a file that it names", async () => {
  const at = (n) => ({ "p.json": json({ n }) });
  const project = await Project.from(at("a"), { "p.json": json({ n: "b", old: 1 }) });
  await project.update(at("c"));
  const template = { ...at("c"), ...remove("p.json#/old") };
  await project.update(template);
  await project.edit({ "p.json": json({ n: "c", old: 1 }) }).update(template);
  expect(project.files["p.json"]).toBe(json({ n: "c" }));
});

it("reaches the repo's own config by its name, but by no glob", async () => {
  const config = { ".stagefreight.yml": "governance:\n  exclude: [x]\nold: 1\n" };
  const project = await Project.from(remove(), { ...config, "ci.yml": "a: 1\n" });
  await project.update(remove("**/*.yml", "*#/governance"));
  expect(project.files).toEqual({ a: "1\n", ...config });
  await project.update(remove(".stagefreight.yml#/old"));
  expect(project.files[".stagefreight.yml"]).toBe("governance:\n  exclude: [x]\n");
});
