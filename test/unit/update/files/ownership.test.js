import { describe, expect, it } from "vitest";
import { managedChanges, moveBaseline } from "../../../../src/core/update/changes.js";
import { isUpToDate, outputId, pathsToCheck } from "../../../../src/core/update/up-to-date.js";
import { compositionOf, lines, Project } from "../project.js";

const old = lines("a");
const edited = lines("a", { 0: "repo" });
const changed = lines("a", { 9: "template" });
const layer = (manifest, files) => ({ "treelay.json": JSON.stringify(manifest), ...files });
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

describe("once", () => {
  const once = (files) => layer({ once: ["*.ts"] }, files);

  it.each([
    ["untouched", old],
    ["edited", edited],
    ["deleted", undefined],
  ])("leaves a file that is %s to the repo, whatever the template does", async (_, content) => {
    const project = await Project.from(once({ "a.ts": old }), { "a.ts": content });
    expect((await project.update(once({ "a.ts": changed }))).writes.size).toBe(0);
    expect(managedChanges({ repo: project.tree }, project.state)).toEqual([]);
    expect((await project.update({})).files).toEqual([]);
    expect(project.files["a.ts"]).toBe(content);
  });

  it("does not touch a file that is there first", async () => {
    const project = new Project({ "a.ts": "mine\n" });
    expect((await project.update(once({ "a.ts": old }), { adopt: "take" })).files).toEqual([]);
  });

  it("merges from the first version if the template takes the file back", async () => {
    const project = await Project.from(once({ "a.ts": old }), { "a.ts": edited });
    await project.update(once({ "a.ts": changed }));
    await project.update({ "a.ts": changed });
    expect(project.files["a.ts"]).toBe(lines("a", { 0: "repo", 9: "template" }));
  });
});

describe("enforce", () => {
  const whole = (text) => layer({ enforce: ["LICENSE"] }, { LICENSE: text });
  const keyed = (value) => layer({ enforce: ["package.json#/engines"] }, { "package.json": json(value) });
  const base = { name: "x", engines: { node: "22" } };

  it("replaces an edit though the template is unchanged, and shows it", async () => {
    const project = await Project.from(whole(old), { LICENSE: edited });
    const plan = await project.update(whole(old));
    expect(plan.files[0].replaced).toContain("-repo\n+a line 0\n");
    expect(plan.behind).toBe(false);
    expect(project.files).toEqual({ LICENSE: old });
  });

  it("brings a deleted file back, and ends an open conflict", async () => {
    const project = await Project.from({ LICENSE: old }, { LICENSE: null });
    await project.update({ LICENSE: changed });
    expect((await project.update(whole(changed))).conflicts).toEqual([]);
    expect(project.files).toEqual({ LICENSE: changed });
  });

  it("keeps the line ends of a CRLF checkout", async () => {
    const crlf = (text) => text.replaceAll("\n", "\r\n");
    const project = await Project.from(whole(old), { LICENSE: crlf(old) });
    expect((await project.update(whole(old))).writes.size).toBe(0);
    expect((await project.update(whole(changed))).files[0].replaced).toBeUndefined();
    expect(project.files.LICENSE).toBe(crlf(changed));
  });

  it("takes one key, where both sides changed it too, and merges the rest", async () => {
    const project = await Project.from(keyed(base), {
      "package.json": json({ name: "mine", engines: { node: "18" } }),
    });
    const plan = await project.update(keyed({ ...base, engines: { node: "24" }, type: "module" }));
    expect(plan.files).toMatchObject([{ change: "merged", replaced: expect.stringContaining('-    "node": "18"') }]);
    expect(project.files["package.json"]).toBe(json({ name: "mine", engines: { node: "24" }, type: "module" }));
  });

  it("puts a removed key back, and makes a conflict of a file that does not parse", async () => {
    const project = await Project.from(keyed(base), { "package.json": json({ name: "mine" }) });
    await project.update(keyed(base));
    expect(project.files["package.json"]).toBe(json({ ...base, name: "mine" }));
    expect((await project.edit({ "package.json": "{ oops" }).update(keyed(base))).conflicts).toEqual(["package.json"]);
    expect(project.files["package.json"]).toBe("{ oops");
  });

  it.each(["", "\ufeff"])("keeps bytes that are not UTF-8 beside an enforced key (mark: %j)", async (mark) => {
    const template = (node) => layer({ enforce: ["a.yml#/node"] }, { "a.yml": `${mark}node: ${node}\nname: x\n` });
    const latin1 = (node) =>
      Buffer.concat([Buffer.from(mark), Buffer.from(`node: ${node}\nname: Jos\xe9\n`, "latin1")]);
    const project = await Project.from(template(22), { "a.yml": latin1(20) });
    expect((await project.update(template(24))).conflicts).toEqual([]);
    expect(project.entry("a.yml").bytes).toEqual(latin1(24));
  });

  it("refuses a key of a file that has none", async () => {
    await expect(new Project().update(layer({ enforce: ["a.txt#/x"] }, { "a.txt": "" }))).rejects.toThrow("not JSON");
  });
});

it("hands excluded files over, and deletes nothing", async () => {
  const project = await Project.from({ "docs/a": old, "docs/b": old, c: old }, { "docs/local": "own\n" });
  const plan = await project.update(
    { "docs/a": changed, "docs/new": old },
    { isExcluded: (path) => path.startsWith("docs/") },
  );
  expect(plan.changes).toEqual({ c: "deleted" });
  expect(project.files).toEqual({ "docs/a": old, "docs/b": old, "docs/local": "own\n" });
  expect(project.state.files.size).toBe(0);
});

describe("isUpToDate", () => {
  const template = layer(
    { enforce: ["LICENSE", "package.json#/engines"], once: ["seed"] },
    { LICENSE: old, "package.json": json({ engines: 1 }), seed: "1", a: old },
  );
  /** Asks with only the files that `pathsToCheck` names. */
  const ask = async (project, files = template) => {
    const [lock, composition] = [project.state, await compositionOf(files)];
    const { ids, texts } = pathsToCheck(lock, composition);
    const known = new Project(Object.fromEntries([...ids, ...texts].map((path) => [path, project.entry(path)])));
    return isUpToDate(lock, composition, known.tree);
  };

  it.each([
    [true, {}, {}],
    [true, { a: edited, seed: null, "package.json": json({ engines: 1, own: 2 }) }, { seed: "2" }],
    [false, {}, { a: changed }],
    [false, { LICENSE: edited }, {}],
    [false, { LICENSE: null }, {}],
    [false, { "package.json": json({ engines: 2 }) }, {}],
  ])("is %s, as the plan is, after %j and %j", async (expected, edits, changes) => {
    const project = await Project.from(template, edits);
    expect(await ask(project, { ...template, ...changes })).toBe(expected);
    expect((await project.update({ ...template, ...changes })).writes.size === 0).toBe(expected);
  });

  it("is false while a conflict is open or a change waits, and true once a person has resolved it", async () => {
    const project = await Project.from(template, { a: "mine\n" });
    const [second, third] = [
      { ...template, a: "second\n" },
      { ...template, a: "third\n" },
    ];
    await project.update(second);
    expect(await ask(project, second)).toBe(false);
    await project.update(third);
    project.edit({ a: "resolved\n" });
    expect([await ask(project, second), await ask(project, third)]).toEqual([true, false]);
  });
});

it("moves the baseline of the chosen paths alone", async () => {
  const project = await Project.from({ a: old, b: old, c: old }, { a: edited, b: edited, c: null });
  const composition = await compositionOf({ a: edited, b: changed });
  project.edit(Object.fromEntries(moveBaseline(project.tree, project.state, composition, ["a", "c"])));
  expect(managedChanges({ repo: project.tree }, project.state)).toEqual([
    { path: "b", kind: "M", layer: ".", producedBy: ["."] },
  ]);
  expect(project.state.output).toBe(outputId(await compositionOf({ a: edited, b: old })));
});
