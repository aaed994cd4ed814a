import { describe, expect, it } from "vitest";
import { readSummary } from "../../../src/core/update/state/state.js";
import { isUpToDate } from "../../../src/core/update/up-to-date.js";
import { compositionOf, executable, lines, Project } from "./project.js";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const enforce = (...rules) => ({ "treelay.json": json({ enforce: rules }) });
const isCurrent = async ({ tree }, template) => isUpToDate(readSummary(tree), await compositionOf(template), tree);
const other = { other: "1\n" };

describe("a file that the repo had before the template added it", () => {
  it("stays when the template drops it, also after other changes to it", async () => {
    const project = await Project.from(other, { LICENSE: lines("MIT") });
    await project.update({ ...other, LICENSE: lines("MIT") });
    await project.update({ ...other, LICENSE: lines("MIT", { 0: "2027" }) });
    expect(project.files.LICENSE).toBe(lines("MIT", { 0: "2027" }));
    expect((await project.update(other)).conflicts).toEqual([]);
    expect(project.files.LICENSE).toBe(lines("MIT"));
  });

  it.each([
    ["a.json", (keys) => json(keys)],
    ["a.yml", (keys) => Object.entries(keys).reduce((text, [key, value]) => `${text}${key}: ${value}\n`, "")],
    ["a.toml", (keys) => Object.entries(keys).reduce((text, [key, value]) => `${text}${key} = ${value}\n`, "")],
  ])("loses only the template's keys, and keeps later edits: %s", async (path, print) => {
    for (const shared of [{ both: 1 }, {}]) {
      const project = await Project.from(other, { [path]: print({ own: 1, ...shared }) });
      await project.update({ ...other, [path]: print({ ...shared, given: 1 }) });
      project.edit({ [path]: project.files[path].replace(/(own\W+)1/, "$12") });
      expect((await project.update(other)).conflicts).toEqual([]);
      expect(project.files[path]).toBe(print({ own: 2, ...shared }));
    }
  });

  it("stays deleted if the repo has deleted it since", async () => {
    const project = await Project.from(other, { LICENSE: "MIT\n" });
    await project.update({ ...other, LICENSE: "MIT\n" });
    await project.edit({ LICENSE: null }).update(other);
    expect(project.files).toEqual(other);
  });

  it("is still the repo's after the template has renamed it", async () => {
    const project = await Project.from(other, { LICENSE: lines("MIT") });
    await project.update({ ...other, LICENSE: lines("MIT") });
    await project.update({ ...other, "LICENSE.md": lines("MIT") });
    await project.update(other);
    expect(project.files).toEqual({ ...other, "LICENSE.md": lines("MIT") });
  });

  it("is the template's if it matched at the first adoption", async () => {
    const project = new Project({ LICENSE: "MIT\n", "a.json": json({ x: 1, own: 1 }) });
    await project.update({ LICENSE: "MIT\n", "a.json": json({ x: 1, y: 1 }) });
    await project.update({ "a.json": json({ y: 1 }) });
    expect(project.files).toEqual({ "a.json": expect.any(String) });
    expect(JSON.parse(project.files["a.json"])).toEqual({ own: 1, y: 1 });
  });

  it.each([
    ["git ignores it", { checkout: { hasModes: true, isIgnored: () => true } }, { ".env": "A=1\n" }],
    [
      "the template's has a secret",
      { values: { key: "k" } },
      { "treelay.json": json({ variables: { key: { secret: true } } }), ".env.tmpl": "A={{ key }}\n" },
    ],
  ])("stays, with none of it in the state, if %s", async (_, options, added) => {
    const project = await Project.from(other, { ".env": "A=private\n" });
    await project.update({ ...other, ...added }, { ...options, adopt: "keep" });
    expect(project.stateText).not.toContain("private");
    await project.update(other);
    expect(project.files[".env"]).toBe("A=private\n");
  });

  it("stays as it is if the pack is damaged", async () => {
    const project = await Project.from(other, { LICENSE: "MIT\n" });
    await project.update({ ...other, LICENSE: "MIT\n" });
    await project.edit({ ".treelay/main.pack": "x" }).update(other);
    expect(project.files.LICENSE).toBe("MIT\n");
  });
});

describe("a part of a file that the repo had first", () => {
  it("stays when one of several changes is reverted, long after", async () => {
    const at = (keys) => ({ "a.json": json(keys) });
    const project = await Project.from(at({ a: 1, list: ["a"] }), at({ a: 1, x: 1, y: 1, list: ["a", "b"] }));
    await project.update(at({ a: 1, x: 1, y: 1, z: 1, list: ["a", "b", "c"] }));
    await project.update(at({ a: 2, x: 1, y: 1, z: 1, list: ["a", "b", "c"] }));
    await project.update(at({ a: 2, y: 1, list: ["a", "b", "c"] }));
    expect(JSON.parse(project.files["a.json"])).toEqual({ a: 2, x: 1, y: 1, list: ["a", "b", "c"] });

    // It is an ordinary edit from then on.
    await project.edit(at({ a: 2, y: 1, list: ["a", "b", "c"] })).update(at({ a: 3, list: ["a"] }));
    expect(JSON.parse(project.files["a.json"])).toEqual({ a: 3, y: 1, list: ["a", "b"] });
    expect(project.stateText).not.toContain("covered");
  });

  it("stays in a text file", async () => {
    const project = await Project.from({ a: lines("a") }, { a: lines("a", { 1: "fix" }) });
    await project.update({ a: lines("a", { 1: "fix", 5: "new" }) });
    await project.edit({ a: lines("a", { 1: "fix", 5: "new", 8: "own" }) }).update({ a: lines("a") });
    expect(project.files.a).toBe(lines("a", { 1: "fix", 8: "own" }));
  });

  it("makes a conflict of the next change, once, if the pack is damaged", async () => {
    const project = await Project.from({ a: lines("a") }, { a: lines("a", { 1: "fix" }) });
    await project.update({ a: lines("a", { 1: "fix" }) });
    project.edit({ ".treelay/main.pack": "x" });
    expect((await project.update({ a: lines("a") })).conflicts).toEqual(["a"]);
    await project.edit({ "a.rej": null }).update({ a: lines("a", { 8: "new" }) });
    expect(project.files).toEqual({ a: lines("a", { 1: "fix", 8: "new" }) });
  });

  it("follows the template to a new value", async () => {
    const project = await Project.from({ "a.json": json({ a: 1 }) }, { "a.json": json({ a: 1, x: "one" }) });
    await project.update({ "a.json": json({ a: 1, x: "one" }) });
    await project.update({ "a.json": json({ a: 1, x: "two" }) });
    expect(project.files["a.json"]).toBe(json({ a: 1, x: "two" }));
  });

  it("makes a conflict of the removal of the whole file", async () => {
    const project = await Project.from({ "a.json": json({ a: 1 }) }, { "a.json": json({ a: 1, x: 1 }) });
    await project.update({ "a.json": json({ a: 1, x: 1 }) });
    expect((await project.update(other)).conflicts).toEqual(["a.json"]);
    expect(project.files["a.json"]).toBe(json({ a: 1, x: 1 }));
  });
});

describe("a value that a change displaced", () => {
  const given = { "a.json": json({ k: "given", n: 1 }) };
  const own = { "a.json": json({ k: "own", n: 1 }) };

  it.each(["a.json", "a.json#/k"])("comes back when `enforce: %s` is lifted", async (rule) => {
    const project = await Project.from(given, own);
    await project.update({ ...given, ...enforce(rule) });
    expect(project.files).toEqual(given);
    const later = { "a.json": json({ k: "given", n: 2 }) };
    await project.update({ ...later, ...enforce(rule) });
    expect(await isCurrent(project, { ...later, ...enforce(rule) })).toBe(true);
    expect(await isCurrent(project, later)).toBe(false);
    await project.update(later);
    expect(project.files["a.json"]).toBe(json({ k: "own", n: 2 }));
    expect(await isCurrent(project, later)).toBe(true);
  });

  it.each(["1.5.0", "2.0.0", "3.0.0"])(
    "is the version %s that the repo had before the template's 2.0.0",
    async (had) => {
      const at = (x, name = "a") => ({ "package.json": json({ description: name, dependencies: { x } }) });
      const project = await Project.from(at("1.0.0"), at(had));
      expect((await project.update(at("2.0.0"))).conflicts).toEqual([]);
      await project.update(at("2.0.0", "b"));
      await project.update(at("1.0.0", "b"));
      expect(project.files).toEqual(at(had, "b"));
    },
  );

  it("does not replace what the repo has set since", async () => {
    const project = await Project.from(given, own);
    await project.update({ ...given, ...enforce("a.json#/k") });
    const newer = { "a.json": json({ k: "newer", n: 1 }) };
    expect((await project.edit(newer).update(given)).files).toEqual([]);
    expect(await isCurrent(project, given)).toBe(true);
  });

  it("comes back after `prefer` gave the conflict to the template", async () => {
    const prefer = { "treelay.json": json({ prefer: { template: ["a.json"] } }) };
    const project = await Project.from({ ...given, ...prefer }, own);
    await project.update({ "a.json": json({ k: "changed", n: 1 }), ...prefer });
    await project.update({ "a.json": json({ k: "given", n: 2 }), ...prefer });
    expect(project.files["a.json"]).toBe(json({ k: "own", n: 2 }));
  });

  it("is the other side of a conflict, if the repo has changed the template's since", async () => {
    const project = await Project.from(given, own);
    await project.update({ "a.json": json({ k: "changed", n: 1 }) });
    expect((await project.edit({ "a.json": json({ k: "newer", n: 1 }) }).update(given)).conflicts).toEqual(["a.json"]);
    expect(project.files["a.json"]).toMatch(/"newer".*=======.*"own"/s);
  });

  it("is not an edit that was made while the file was enforced", async () => {
    const project = await Project.from({ ...given, ...enforce("a.json") }, own);
    await project.update({ ...given, ...enforce("a.json") });
    expect(await isCurrent(project, given)).toBe(true);
    await project.update(given);
    expect(project.files).toEqual(given);
  });

  it.each(["own", "changed"])("is there after a revert, if a person settled the conflict with %j", async (k) => {
    const project = await Project.from(given, own);
    expect((await project.update({ "a.json": json({ k: "changed", n: 1 }) })).conflicts).toEqual(["a.json"]);
    await project.edit({ "a.json": json({ k, n: 1 }) }).update(given);
    expect(project.files).toEqual(own);
  });
});

it.each([
  ["a file that the repo had deleted, and the template then dropped", { a: "1\n" }, { a: null }, other],
  ["an edited file that the template dropped", { a: "1\n" }, { a: "2\n" }, other],
  ["a deleted file that was then enforced", { a: "1\n" }, { a: null }, { a: "1\n", ...enforce("a") }],
  ["a mode", { a: "1\n" }, { a: executable("1\n") }, { a: executable("1\n") }],
  ["a binary file", { a: "\0a" }, { a: "\0b" }, { a: "\0c", ...enforce("a") }],
  ["a conflict that is still open", { a: "1\n" }, { a: "2\n" }, { a: "3\n" }],
])("a revert restores %s", async (_, template, edits, changed) => {
  const project = await Project.from(template, edits);
  const [files, mode] = [project.files, project.entry("a")?.mode];
  await project.update(changed);
  expect((await project.update(template)).conflicts).toEqual([]);
  expect([project.files, project.entry("a")?.mode]).toEqual([files, mode]);
});

describe("a dropped file that the repo had moved", () => {
  const withFile = (first) => ({ ...other, "ci.yml.txt": lines("ci", { 0: first }) });
  const moved = async (edits) => {
    const project = await Project.from(withFile("1"), {
      "ci.yml.txt": null,
      "old/ci.txt": lines("ci", { 0: "1", ...edits }),
    });
    await project.update(withFile("2"));
    await project.update(other);
    return project;
  };

  it("comes back where the repo had it, and is followed there", async () => {
    const project = await moved();
    await project.update({ other: "2\n" });
    expect(project.files).toEqual({ other: "2\n" });
    expect((await project.update(withFile("2"))).changes).toMatchObject({ "old/ci.txt": "added" });
    await project.update(withFile("3"));
    expect(project.files).toEqual({ ...other, "old/ci.txt": lines("ci", { 0: "3" }) });
  });

  it("is not added a second time where the repo kept it with its edits", async () => {
    const project = (await moved({ 9: "mine" })).edit({ "old/ci.txt.rej": null });
    expect((await project.update(withFile("2"))).conflicts).toEqual([]);
    expect(project.files).toEqual({ ...other, "old/ci.txt": lines("ci", { 0: "2", 9: "mine" }) });
  });

  it("comes back at the template's path if another file has taken its place", async () => {
    const project = (await moved()).edit({ "old/ci.txt": "new\n" });
    await project.update(withFile("2"));
    expect(project.files).toEqual({ ...withFile("2"), "old/ci.txt": "new\n" });
  });
});

it("conflicts where a late revert would take the repo's copy of an item for the template's", async () => {
  const item = (python) => `  - python: "${python}"\n    os: linux\n`;
  const copy = '  - os: linux\n    python: "3.8"\n';
  const ci = (name, ...items) => ({ "ci.yml": `name: ${name}\non: push\ninclude:\n${items.join("")}` });
  const project = await Project.from(ci("a", item("3.8"), item("3.9")), ci("a", item("3.8"), item("3.9"), copy));
  for (const name of ["a", "b"]) expect((await project.update(ci(name, item("3.9")))).conflicts).toEqual([]);
  const reverted = ci("b", item("3.8"), item("3.9"));
  expect((await project.update(reverted)).conflicts).toEqual(["ci.yml"]);
  expect(project.files).toMatchObject(ci("b", item("3.9"), copy));
  await project.edit({ "ci.yml.rej": null }).update(reverted);
  expect((await project.update(ci("c", item("3.8"), item("3.9")))).conflicts).toEqual([]);
});

describe("a secret that the repo wrote into a file", () => {
  const SECRET = "hunter2hunter2";
  const own = `password: ${SECRET}`;

  it.each([
    ["had first", other, { ...other, ...enforce("f"), f: lines("f") }],
    ["has edited", { f: lines("f") }, { ...enforce("f"), f: lines("f") }],
  ])("stays out of the state when the template replaces a file that it %s", async (_, first, second) => {
    const project = await Project.from(first, { f: lines("f", { 0: own }) });
    await project.update(second);
    expect(project.files.f).toBe(lines("f"));
    expect(project.stateText).not.toContain(SECRET);
  });

  it("keeps no other edit from coming back", async () => {
    const first = { "a.yml": "node: 20\nx: 1\n" };
    const project = await Project.from(first, { "a.yml": `node: mine\nx: 1\n${own}\n` });
    await project.update({ ...enforce("a.yml#/node"), "a.yml": "node: 22\nx: 1\n" });
    expect(project.stateText).not.toContain(SECRET);
    await project.update(first);
    expect(project.files["a.yml"]).toBe(`node: mine\nx: 1\n${own}\n`);
  });

  it("makes a conflict of the revert that cannot bring it back", async () => {
    const first = { "a.yml": "password: none\n" };
    const project = await Project.from(first, { "a.yml": `${own}\n` });
    await project.update({ ...enforce("a.yml#/password"), "a.yml": "password: $VAULT\n" });
    expect(project.stateText).not.toContain(SECRET);
    expect((await project.update(first)).conflicts).toEqual(["a.yml"]);
  });
});
