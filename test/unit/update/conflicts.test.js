import { describe, expect, it } from "vitest";
import { MODE } from "../../../src/core/tree.js";
import { lines, Project, symlink } from "./project.js";

const old = lines("a");
const ours = lines("a", { 4: "repo" });
const theirs = lines("a", { 4: "template" });
const newer = lines("a", { 4: "template", 9: "newer" });

describe("a conflict", () => {
  it("has markers around its hunk alone, while other files update", async () => {
    const project = await Project.from({ Makefile: old, b: "1\n" }, { Makefile: ours });
    expect((await project.update({ Makefile: theirs, b: "2\n" })).changes).toEqual({
      Makefile: "conflict",
      b: "updated",
    });
    expect(Object.keys(project.files)).toEqual(["Makefile", "b"]);
    expect(project.files.Makefile).toMatch(
      /a line 3\n<{7} .*\nrepo\n\|{7}.*\na line 4\n={7}\ntemplate\n>{7} .*\na line 5\n/,
    );
  });

  it.each(["markers", "rej"])("as %s holds newer changes back until it is resolved", async (onConflict) => {
    const project = await Project.from({ a: old }, { a: ours });
    await project.update({ a: theirs }, { onConflict });
    const conflicted = project.files;
    if (onConflict === "rej") expect(conflicted).toEqual({ a: ours, "a.rej": theirs });

    expect(await project.update({ a: newer })).toMatchObject({ changes: { a: "waiting" }, conflicts: ["a"] });
    expect(project.files).toEqual(conflicted);

    project.edit({ a: ours, "a.rej": null });
    expect(await project.update({ a: newer })).toMatchObject({ changes: { a: "merged" }, conflicts: [] });
    expect(project.files).toEqual({ a: lines("a", { 4: "repo", 9: "newer" }) });
  });

  it("holds a deletion and a rename back too", async () => {
    const project = await Project.from({ a: old }, { a: ours });
    await project.update({ a: theirs });
    expect((await project.update({})).changes).toEqual({ a: "waiting" });
    expect((await project.update({ b: theirs })).changes).toEqual({ a: "waiting" });
    await project.edit({ a: ours }).update({ b: theirs });
    expect(project.files).toEqual({ b: ours });
  });

  it("over a dropped file stays open until its .rej is gone, and leaves the file to the repo", async () => {
    const project = await Project.from({ a: old }, { a: ours });
    await project.update({});
    expect((await project.update({})).conflicts).toEqual(["a"]);
    expect((await project.edit({ "a.rej": null }).update({})).conflicts).toEqual([]);
    expect(project.files).toEqual({ a: ours });
  });

  it("leaves somebody's own .rej alone, and does not wait for it", async () => {
    const project = await Project.from({ a: old }, { a: ours, "a.rej": "mine\n" });
    expect((await project.update({ a: theirs }, { onConflict: "rej" })).files[0].rej).toBe("a.2.rej");
    expect(project.files).toEqual({ a: ours, "a.rej": "mine\n", "a.2.rej": theirs });
    expect((await project.edit({ "a.2.rej": null }).update({ a: theirs })).conflicts).toEqual([]);
  });

  it("puts no markers into a file that has some", async () => {
    const quote = "<<<<<<< repo\nx\n=======\ny\n>>>>>>> other\n";
    const project = await Project.from({ a: old + quote }, { a: ours + quote });
    await project.update({ a: theirs + quote });
    expect(project.files).toEqual({ a: ours + quote, "a.rej": theirs + quote });
    expect((await project.edit({ "a.rej": null }).update({ a: theirs + quote })).conflicts).toEqual([]);
  });
});

describe("a lost baseline", () => {
  it.each([
    ["missing", null],
    ["damaged", '{ "a": 1, "mine": 2 }\n'],
  ])("that is %s makes a conflict of an edited file", async (_, content) => {
    const project = await Project.from({ "a.json": '{ "a": 1 }\n', b: old }, { "a.json": '{ "a": 1, "mine": 2 }\n' });
    project.edit({ ".treelay/main.pack": content });
    const plan = await project.update({ "a.json": '{ "a": 1, "new": 3 }\n', b: theirs }, { adopt: "take" });
    expect(plan.changes).toEqual({ "a.json": "conflict", b: "updated" });
    expect(plan.files[0].note).toContain("baseline is missing or damaged");
    expect(project.files["a.json"]).toContain('"mine": 2');
  });

  it("is stored again while the template still has it", async () => {
    const project = await Project.from({ a: old }, { a: ours, ".treelay/main.pack": null });
    await project.update({ a: old });
    expect((await project.update({ a: lines("a", { 9: "newer" }) })).changes).toEqual({ a: "merged" });
  });
});

describe("something in the way", () => {
  it("swaps a file and a directory", async () => {
    const project = await Project.from({ a: "file\n", "b/x": "inner\n" });
    expect((await project.update({ "a/x": old, b: lines("b") })).conflicts).toEqual([]);
    expect(project.files).toEqual({ "a/x": old, b: lines("b") });
  });

  it("waits with a swap while the old file has edits", async () => {
    const project = await Project.from({ a: "file\n" }, { a: "edited\n" });
    expect((await project.update({ "a/x": old })).changes).toEqual({ a: "conflict", "a/x": "waiting" });
    await project.edit({ a: null, "a.rej": null }).update({ "a/x": old });
    expect(project.files).toEqual({ "a/x": old });
  });

  it.each([
    ["a directory", "docs", "docs/own", "docs.rej"],
    ["a file", "docs/x", "docs", "docs~x.rej"],
    ["a name in another case", "README.md", "readme.md", "README.md.rej"],
    ["a directory in another case", "docs/x", "Docs/own", "docs~x.rej"],
  ])("makes a conflict of %s, until the repo gives way or declines", async (_, path, own, rej) => {
    const [yielding, declining] = [new Project({ [own]: "own\n" }), new Project({ [own]: "own\n" })];
    for (const project of [yielding, declining]) {
      expect((await project.update({ [path]: old })).conflicts).toEqual([path]);
      expect(project.files).toEqual({ [own]: "own\n", [rej]: old });
    }
    await yielding.edit({ [own]: null, [rej]: null }).update({ [path]: old });
    expect(yielding.files).toEqual({ [path]: old });
    expect((await declining.edit({ [rej]: null }).update({ [path]: old })).conflicts).toEqual([]);
    expect(declining.files).toEqual({ [own]: "own\n" });
  });

  const submodule = { mode: MODE.submodule, id: "1".repeat(40) };
  const checkout = { hasModes: true, isIgnored: () => false };
  it.each([
    ['through the symlink "lib"', { lib: symlink("../elsewhere") }, {}],
    ['inside the submodule "lib"', { lib: submodule }, {}],
    ['inside the submodule "lib/a.bin"', { "lib/a.bin": submodule }, {}],
    ['inside the submodule "lib"', { ".gitmodules": '[submodule "x"]\r\n\tpath = lib\r\n' }, { checkout }],
    ["under a Git LFS filter", { ".gitattributes": "*.bin filter=lfs diff=lfs -text\r\n" }, {}],
    ["under a Git LFS filter", { "lib/.gitattributes": "/a.* filter=lfs\n" }, {}],
  ])("refuses a path %s", async (cause, files, options) => {
    await expect(new Project(files).update({ "lib/a.bin": "x" }, options)).rejects.toThrow(cause);
  });

  it("lets the nearest LFS rule win, at any depth", async () => {
    const attributes = { ".gitattributes": "*.bin filter=lfs\n", "a/b/.gitattributes": "c/*.bin -filter\n" };
    expect((await new Project(attributes).update({ "a/b/c/x.bin": "x" })).files.length).toBe(1);
    await expect(new Project(attributes).update({ "a/b/d/x.bin": "x" })).rejects.toThrow(/^\.gitattributes.*LFS/);
  });

  it("writes a path that LFS leaves out, or any in a checkout", async () => {
    const attributes = "*.bin filter=lfs\nlib/a.bin -filter\n# b filter=lfs\n";
    expect((await new Project({ ".gitattributes": attributes }).update({ "lib/a.bin": "x", b: "" })).files.length).toBe(
      2,
    );
    expect(
      (await new Project({ ".gitattributes": attributes }).update({ "c.bin": "x" }, { checkout })).files.length,
    ).toBe(1);
  });
});
