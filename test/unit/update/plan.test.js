import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { entryOf, MODE } from "../../../src/core/tree.js";
import { executable, lines, Project, symlink } from "./project.js";

const old = lines("a");
const edited = lines("a", { 0: "repo" });
const changed = lines("a", { 9: "template" });
const crlf = (text) => text.replaceAll("\n", "\r\n");

describe("each side may keep, change, add or delete a file", () => {
  it.each([
    ["takes a change to an untouched file", old, old, changed, "updated", changed],
    ["keeps an edit to an unchanged file", old, edited, old, undefined, edited],
    ["merges both", old, edited, changed, "merged", lines("a", { 0: "repo", 9: "template" })],
    ["has nothing to do for the same change", old, changed, changed, undefined, changed],
    ["deletes an untouched file", old, old, null, "deleted", undefined],
    ["keeps an edited file that the template dropped", old, edited, null, "conflict", edited],
    ["leaves a deleted file deleted", old, null, old, undefined, undefined],
    ["does not bring back a deleted file that changed", old, null, changed, "skipped", undefined],
    ["has nothing to do when both deleted it", old, null, null, undefined, undefined],
    ["adds a new file", null, null, old, "added", old],
    ["adopts a new file that is there already", null, old, old, undefined, old],
    ["leaves the repo's own file alone", null, old, null, undefined, old],
  ])("%s", async (_, base, repo, template, change, result) => {
    const side = (text) => ({ other: "x\n", ...(text && { "a.txt": text }) });
    const project = await Project.from(side(base), { "a.txt": repo });
    expect((await project.update(side(template))).changes["a.txt"]).toBe(change);
    expect(project.files["a.txt"]).toBe(result);
    expect("a.txt.rej" in project.files).toBe(change === "conflict");
    expect((await project.update(side(template))).writes.size).toBe(0);
  });

  it("shows both versions of a new file that the repo made first", async () => {
    const project = await Project.from({ other: "" }, { "a.txt": "mine\n" });
    expect((await project.update({ other: "", "a.txt": "theirs\n" })).conflicts).toEqual(["a.txt"]);
    expect(project.files["a.txt"]).toMatch(/^<{7}.*\nmine\n[\s\S]*\ntheirs\n>{7}/);
  });

  it("treats names such as __proto__ as any other", async () => {
    const template = (text) =>
      Object.fromEntries(["__proto__", "constructor", "10", "-x [é].txt"].map((n) => [n, text]));
    const project = await Project.from(template(old));
    expect(Object.values((await project.update(template(changed))).changes)).toEqual(Array(4).fill("updated"));
  });
});

describe("modes and links", () => {
  it("merges the executable bit apart from the content", async () => {
    const project = await Project.from({ a: old, b: old }, { a: executable(old), b: edited });
    await project.update({ a: changed, b: executable(old) });
    expect(project.files).toEqual({ a: changed, b: edited });
    expect([project.entry("a").mode, project.entry("b").mode]).toEqual([MODE.executable, MODE.executable]);
  });

  it("moves an untouched symlink, and never merges into one", async () => {
    const project = await Project.from(
      { a: symlink("x"), b: symlink("x"), c: old },
      { b: symlink("z"), c: symlink("z") },
    );
    const plan = await project.update({ a: symlink("y"), b: symlink("y"), c: changed });
    expect(plan.changes).toEqual({ a: "updated", b: "conflict", c: "conflict" });
    expect(project.files).toMatchObject({ a: "y", b: "z", c: "z", "c.rej": changed });
    expect(project.entry("b.rej").mode).toBe(MODE.file);
  });

  it("sees no edit where the disk has no executable bit and no links", async () => {
    const checkout = { hasModes: false, isIgnored: () => false };
    const project = await Project.from({ run: executable(old), link: symlink("x") }, { run: old, link: "x" });
    expect((await project.update({ run: old, link: "x" }, { checkout })).writes.size).toBe(0);
    const plan = await project.update({ run: changed, link: symlink("y") }, { checkout });
    expect(plan.changes).toEqual({ run: "updated", link: "updated" });
    expect(project.state.files.get("run").mode).toBe(MODE.executable);
  });
});

describe("bytes", () => {
  it("takes a CRLF checkout for no edit, and keeps its line ends", async () => {
    const project = await Project.from({ a: old, b: old, c: old }, { a: crlf(old), b: crlf(old), c: crlf(edited) });
    expect((await project.update({ a: changed, c: changed })).changes).toEqual({
      a: "updated",
      b: "deleted",
      c: "merged",
    });
    expect(project.files).toEqual({ a: crlf(changed), c: crlf(lines("a", { 0: "repo", 9: "template" })) });
  });

  it("keeps the repo's binary, and puts the template's beside it", async () => {
    const png = (byte) => entryOf(Buffer.from([0x89, 0, 0xff, byte]));
    const project = await Project.from({ "a.png": png(1), "b.png": png(1) }, { "a.png": png(2) });
    await project.update({ "a.png": png(3), "b.png": png(3) });
    expect(["a.png", "a.png.rej", "b.png"].map((path) => project.entry(path).bytes[3])).toEqual([2, 3, 3]);
  });
});

describe("adoption", () => {
  const repo = { same: old, "a.txt": "mine\n", "logo.png": "\0mine", own: "own\n" };
  const template = { same: old, "a.txt": "theirs\n", "logo.png": "\0theirs", fresh: "new\n" };

  it("overwrites nothing", async () => {
    const project = new Project(repo);
    const plan = await project.update(template);
    expect(plan).toMatchObject({ adoption: true, conflicts: ["a.txt", "logo.png"] });
    expect(project.files).toMatchObject({ same: old, "logo.png": "\0mine", own: "own\n", fresh: "new\n" });
    expect(project.files["a.txt"]).toContain("mine\n");
  });

  it.each([
    ["keep", { ...template, ...repo }],
    ["take", { ...repo, ...template }],
  ])("settles all with %s", async (adopt, expected) => {
    const project = new Project(repo);
    expect((await project.update(template, { adopt })).conflicts).toEqual([]);
    expect(project.files).toEqual(expected);
  });

  it("settles no conflict in a file that is already managed", async () => {
    const project = await Project.from({ a: "1\n" }, { a: "2\n" });
    expect(await project.update({ a: "3\n" }, { adopt: "take" })).toMatchObject({ conflicts: ["a"], adoption: false });
  });

  it("is not an adoption when no file meets one of the repo's", async () => {
    expect((await new Project({ own: "" }).update({ a: old })).adoption).toBe(false);
  });
});

it("loses no line of either side, and changes nothing a second time", async () => {
  const paths = ["a", "b", "a/x", "a/y", "B", "c/d/e"];
  const overlaps = (a, b) => `${a}/`.toLowerCase().startsWith(`${b}/`.toLowerCase());
  const withoutClashes = (chosen) =>
    chosen.filter(([a], index) => chosen.slice(0, index).every(([b]) => !overlaps(a, b) && !overlaps(b, a)));
  const side = fc.array(
    fc.tuple(fc.constantFrom(...paths), fc.constantFrom("p", "q"), fc.integer({ min: -5, max: 9 })),
  );
  const filesOf = (chosen, who) =>
    Object.fromEntries(
      withoutClashes(chosen).map(([path, topic, at]) => [path, lines(topic, who && { [at]: `${who} ${path}` })]),
    );

  const property = fc.asyncProperty(
    side,
    side,
    side,
    fc.constantFrom("markers", "rej"),
    async (a, b, c, onConflict) => {
      const [base, repo, template] = [filesOf(a), filesOf(b, "repo"), filesOf(c, "template")];
      const project = await Project.from(base);
      project.edit(Object.fromEntries(Object.keys(base).map((path) => [path, null]))).edit(repo);
      const plan = await project.update(template, { onConflict });

      const everything = Object.values(project.files).join("");
      const waiting = plan.files
        .filter(({ change }) => change === "waiting" || change === "skipped")
        .map(({ path }) => template[path]);
      for (const { path } of plan.files.filter(({ change }) => change === "skipped"))
        expect(repo[path]).toBeUndefined();
      for (const [line] of [...Object.values(repo), ...Object.values(template)]
        .join("")
        .matchAll(/^(repo|template) .*\n/gm)) {
        expect(everything + waiting.join("")).toContain(line);
      }
      expect(Object.keys(project.files).length).toBe(
        [...project.entries.keys()].filter((p) => !p.startsWith(".treelay")).length,
      );
      const again = await project.update(template, { onConflict });
      expect([...again.writes.keys()]).toEqual([]);
      expect(again.conflicts).toEqual(plan.conflicts);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 400 });
});
