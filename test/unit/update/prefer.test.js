import { describe, expect, it } from "vitest";
import { selector } from "../../../src/core/layers/graph/selector.js";
import { pathId } from "../../../src/core/update/up-to-date.js";
import { compositionOf, lines, Project, symlink } from "./project.js";

const withManifest = (manifest, files) => ({ "treelay.json": JSON.stringify(manifest), ...files });
const jobs = (a, b, c = "old") => `jobs:\n  a:\n    os: ${a}\n  b:\n    os: ${b}\nname: ${c}\n`;

describe("prefer", () => {
  const start = () => Project.from({ "ci.yml": jobs("old", "old") }, { "ci.yml": jobs("mine", "mine") });
  const next = (prefer) => withManifest({ prefer }, { "ci.yml": jobs("new", "new", "new") });

  it.each([
    [{ repo: ["*.yml"] }, jobs("mine", "mine", "new")],
    [{ template: ["ci.yml#/jobs/*/os"] }, jobs("new", "new", "new")],
    [{ repo: ["ci.yml"], template: ["ci.yml#/jobs/b"] }, jobs("mine", "new", "new")],
  ])("%j settles the conflicts, and other changes merge", async (prefer, expected) => {
    const project = await start();
    expect((await project.update(next(prefer))).conflicts).toEqual([]);
    expect(project.files["ci.yml"]).toBe(expected);
    expect((await project.update(next(prefer))).writes.size).toBe(0);
  });

  it("leaves a conflict at another key open", async () => {
    const project = await start();
    expect((await project.update(next({ repo: ["ci.yml#/jobs/a"] }))).conflicts).toEqual(["ci.yml"]);
    expect(project.files["ci.yml"].match(/^<{7}/gm)).toHaveLength(1);
  });

  it("shows what the repo lost", async () => {
    const { files } = await (await start()).update(next({ template: ["ci.yml"] }));
    expect(files[0].replaced).toContain("-    os: mine");
  });

  it.each(["repo", "template"])("gives the %s a binary file, a link and a removed file", async (side) => {
    const version = (text) => ({ bin: `\0${text}`, link: symlink(text) });
    const project = await Project.from({ ...version("old"), a: lines("a") }, { ...version("repo"), a: "edited\n" });
    expect((await project.update(withManifest({ prefer: { [side]: ["**"] } }, version("template")))).conflicts).toEqual(
      [],
    );
    expect([project.files.bin, project.files.link]).toEqual([`\0${side}`, side]);
    expect(project.files.a).toBe(side === "repo" ? "edited\n" : undefined);
  });

  it("changes the id of what the policy wants at that path only", async () => {
    const ids = async (prefer) => {
      const composition = await compositionOf(withManifest({ prefer }, { a: "", b: "" }));
      return ["a", "b"].map((path) => pathId(composition, path));
    };
    const [before, after] = [await ids(), await ids({ repo: ["a"] })];
    expect([before[0] === after[0], before[1] === after[1]]).toEqual([false, true]);
  });
});

describe("an excluded key", () => {
  const options = { excludedKeys: selector(["ci.yml#/jobs/*/os"]).keys };

  it.each([
    ["has not edited", "old"],
    ["has edited", "mine"],
  ])("keeps the value that the repo %s, while the rest moves on", async (_, value) => {
    const project = await Project.from({ "ci.yml": jobs("old", "old") }, { "ci.yml": jobs(value, "old") });
    const next = { "ci.yml": jobs("new", "new", "new") };
    expect((await project.update(next, options)).conflicts).toEqual([]);
    expect(project.files["ci.yml"]).toBe(jobs(value, "old", "new"));
    expect((await project.update(next, options)).writes.size).toBe(0);
  });

  it("is left out of a new file, and beats enforce", async () => {
    const template = withManifest({ enforce: ["a.ini"] }, { "a.ini": "[s]\na = t\nb = t\n" });
    const excluding = { excludedKeys: selector(["a.ini#/s/a"]).keys };
    const project = await Project.from(template, {}, excluding);
    expect(project.files["a.ini"]).toBe("[s]\nb = t\n");
    await project.edit({ "a.ini": "[s]\na = r\nb = r\n" }).update(template, excluding);
    expect(project.files["a.ini"]).toBe("[s]\na = r\nb = t\n");
  });
});
