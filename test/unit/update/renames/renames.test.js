import { describe, expect, it } from "vitest";
import { isTree } from "../../../../src/core/tree.js";
import { lines, Project } from "../project.js";

const old = lines("ci");
const edited = lines("ci", { 0: "repo" });
const changed = lines("ci", { 9: "template" });
const both = lines("ci", { 0: "repo", 9: "template" });

describe("a rename in the template", () => {
  it.each([
    ["as it was", old, edited],
    ["with a change", changed, both],
  ])("carries the repo's edit along, %s", async (_, template, expected) => {
    const project = await Project.from({ "ci.txt": old }, { "ci.txt": edited });
    const plan = await project.update({ "test.txt": template, "other.txt": lines("other") });
    expect(plan.changes).toEqual({ "ci.txt": "deleted", "other.txt": "added", "test.txt": "merged" });
    expect(project.files).toEqual({ "test.txt": expected, "other.txt": lines("other") });
  });

  it("may change only the case, or make a directory of the name", async () => {
    const project = await Project.from({ readme: old, ci: lines("b") }, { readme: edited, ci: lines("b", { 0: "x" }) });
    await project.update({ README: old, "ci/main": lines("b") });
    expect(project.files).toEqual({ README: edited, "ci/main": lines("b", { 0: "x" }) });
  });

  it("tells equal files apart by their paths", async () => {
    const project = await Project.from({ "a/x": old, "a/y": old }, { "a/y": edited });
    await project.update({ "b/x": old, "b/y": old });
    expect(project.files).toEqual({ "b/x": old, "b/y": edited });
  });

  it("keeps a deleted file deleted", async () => {
    const project = await Project.from({ a: old }, { a: null });
    expect((await project.update({ b: old })).files).toEqual([]);
    expect(project.files).toEqual({});
  });

  it("meets the same rename in the repo", async () => {
    const project = await Project.from({ a: old }, { a: null, b: edited });
    await project.update({ b: changed });
    expect(project.files).toEqual({ b: both });
  });

  it("leaves the file where the repo moved it, or where it is if the new path is blocked", async () => {
    const moved = await Project.from({ "a.txt": old }, { "a.txt": null, "mine.txt": edited });
    await moved.update({ "b.txt": changed });
    expect(moved.files).toEqual({ "mine.txt": both });

    const blocked = await Project.from({ a: old }, { a: edited, "b/own": "" });
    await blocked.update({ b: old });
    await blocked.update({ b: changed });
    expect(blocked.files).toEqual({ a: both, "b/own": "" });
  });

  it("does not join files that have little in common", async () => {
    const project = await Project.from({ a: old }, { a: edited });
    expect((await project.update({ b: lines("other") })).changes).toEqual({ a: "conflict", b: "added" });
  });
});

/** Wraps a tree, so that `reads` lists the files whose content was read and the directories that were listed. */
function spy(reads, prefix = "") {
  return (tree) => ({
    children() {
      reads.add(prefix);
      const wrap = (name, node) =>
        isTree(node)
          ? spy(reads, `${prefix}${name}/`)(node)
          : Object.defineProperty({ id: node.id, mode: node.mode }, "bytes", {
              get: () => reads.add(prefix + name) && node.bytes,
            });
      this.listed ??= new Map([...tree.children()].map(([name, node]) => [name, wrap(name, node)]));
      return this.listed;
    },
  });
}

describe("a rename in the repo", () => {
  it.each([
    ["a new name", "build.txt", edited, both],
    ["a new directory", "deep/down/ci.txt", edited, both],
    ["a new extension", "ci.text", edited, both],
    ["a new name and directory", "deep/other.txt", edited, both],
    ["a wholly different path", "deep/other.md", old, changed],
  ])("to %s takes the template's change", async (_, path, content, expected) => {
    const project = await Project.from({ "ci.txt": old }, { "ci.txt": null, [path]: content });
    expect((await project.update({ "ci.txt": changed })).changes).toHaveProperty([path]);
    expect(project.files).toEqual({ [path]: expected });
  });

  it("is remembered, however far the file then drifts", async () => {
    const project = await Project.from({ "ci.txt": old }, { "ci.txt": null, "build.txt": old });
    await project.update({ "ci.txt": changed });
    project.edit({ "build.txt": lines("own").repeat(5) + changed });
    await project.update({ "ci.txt": `${changed}more\n` });
    expect(project.files).toEqual({ "build.txt": `${lines("own").repeat(5)}${changed}more\n` });
  });

  it("is not guessed between two likely files, nor among ignored ones", async () => {
    const twins = await Project.from({ ci: old }, { ci: null, "a/ci": edited, "b/ci": edited });
    expect((await twins.update({ ci: changed })).changes).toEqual({ ci: "conflict" });

    const built = await Project.from({ ci: old }, { ci: null, "dist/ci": old });
    const checkout = { hasModes: true, isIgnored: (path) => path === "dist", hadBoth: () => false };
    expect((await built.update({ ci: changed }, { checkout })).changes).toEqual({ ci: "skipped" });
  });

  const workflow = ({ name = "name: CI\n", job = "test", node = 20, run = "npm test", more = "" }) =>
    `${name}on:\n  push:\n    branches: [main]\npermissions:\n  contents: read\njobs:\n  ${job}:\n    runs-on: ubuntu-latest
    steps:\n      - uses: actions/checkout@v4\n      - uses: actions/setup-node@v4\n        with:
          node-version: ${node}\n      - run: npm ci\n      - run: ${run}\n${more}`;
  const step = "      - run: npm publish\n";

  it.each([
    ["another name and command", {}, { name: "name: Docs\n", run: "npm run docs" }],
    ["another name and one more step", {}, { name: "name: Release\n", more: step }],
    ["the same name, but another job", {}, { job: "lint", run: "npm run lint" }],
    ["no name, and another job", { name: "" }, { name: "", job: "lint", run: "npm run lint" }],
  ])("is not seen in a workflow with %s", async (_, managed, own) => {
    const project = await Project.from({ "ci.yml": workflow(managed) }, { "ci.yml": null, "own.yml": workflow(own) });
    const plan = await project.update({ "ci.yml": workflow({ ...managed, node: 22 }) });
    expect(plan.changes).toEqual({ "ci.yml": "conflict" });
    expect(project.files["own.yml"]).toBe(workflow(own));
  });

  it.each([
    ["Dockerfile", old, "worker/Dockerfile", lines("ci", { 0: "own", 4: "own too", 5: "and this" })],
    ["a.sh", old, "b.sh", lines("ci", { 0: "own", 4: "own too", 5: "and this" })],
    ["SECURITY.md", `# Security\n${old}`, "SUPPORT.md", `# Support\n${edited}`],
    ["a.yml", `metadata:\n  name: a\n${old}`, "b.yml", `metadata:\n  name: b\n${edited}`],
    ["package.json", `{\n  "name": "a",\n${old}`, "b/package.json", `{\n  "name": "b",\n${edited}`],
  ])("is not seen in a file that only looks like %s", async (path, base, own, content) => {
    const project = await Project.from({ [path]: base }, { [path]: null, [own]: content });
    expect((await project.update({ [path]: `${base}more\n` })).changes).toEqual({ [path]: "conflict" });
  });

  it.each([
    ["a new name inside", { name: "name: Build\n" }],
    ["edits", { name: 'name: "CI" # ours\n', run: "make", more: step }],
  ])("is found beside a lookalike, with %s", async (_, edits) => {
    const own = workflow({ name: "name: Docs\n", run: "npm run docs" });
    const project = await Project.from(
      { "ci.yml": workflow({}) },
      { "ci.yml": null, "a.yml": workflow(edits), "b.yml": own },
    );
    await project.update({ "ci.yml": workflow({ node: 22 }) });
    expect(project.files).toEqual({ "a.yml": workflow({ ...edits, node: 22 }), "b.yml": own });
  });

  it.each([
    ["a short file with two edits", "a.sh", "b.sh", old, { 0: "own", 4: "own too" }],
    [
      "a page of the same name with a new title",
      "HELP.md",
      "docs/help.md",
      lines("ci", { 0: "# Help" }),
      { 0: "# Our help", 4: "a" },
    ],
  ])("is found in %s", async (_, path, moved, base, edits) => {
    const project = await Project.from({ [path]: base }, { [path]: null, [moved]: lines("ci", edits) });
    await project.update({ [path]: `${base}more\n` });
    expect(project.files).toEqual({ [moved]: `${lines("ci", edits)}more\n` });
  });

  it.each([
    ["build.yml", { name: "name: Build\n", job: "build" }],
    ["ci.yaml", { name: "name: Our CI\n", more: step }],
  ])("is found in a retitled workflow at %s", async (moved, edits) => {
    const project = await Project.from({ "ci.yml": workflow({}) }, { "ci.yml": null, [moved]: workflow(edits) });
    await project.update({ "ci.yml": workflow({}).replace("main", "trunk") });
    expect(project.files).toEqual({ [moved]: workflow(edits).replace("main", "trunk") });
  });

  it("is ruled out where nothing is like the file, which then stays deleted on every change", async () => {
    const project = await Project.from({ "ci.yml": old }, { "ci.yml": null, "own.yml": lines("own") });
    for (const text of [changed, `${changed}more\n`]) {
      expect(await project.update({ "ci.yml": text })).toMatchObject({
        changes: { "ci.yml": "skipped" },
        conflicts: [],
      });
    }
    expect(project.files).toEqual({ "own.yml": lines("own") });
  });

  it("is not ruled out where a file has the same name and another extension", async () => {
    const project = await Project.from({ "ci.yml": old }, { "ci.yml": null, "ci.yaml": lines("own") });
    expect((await project.update({ "ci.yml": changed })).conflicts).toEqual(["ci.yml"]);
  });

  it("is not guessed from one short line", async () => {
    const project = await Project.from({ ".nvmrc": "20\n" }, { ".nvmrc": null, ".node-version": "20\n" });
    expect((await project.update({ ".nvmrc": "22\n" })).changes).toEqual({ ".nvmrc": "conflict" });
  });

  it("needs a person's eye when it is first found, and not after", async () => {
    const project = await Project.from({ ci: old }, { ci: null, build: old });
    expect((await project.update({ ci: changed })).adoption).toBe(true);
    expect((await project.update({ ci: `${changed}more\n` })).adoption).toBe(false);
  });

  it("is looked for in few files, and only once", async () => {
    const own = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`src/p${n}/index.js`, `own ${n}\n`]));
    const project = await Project.from({ "index.js": old }, { "index.js": null, ...own });
    const readsOf = async (template) => {
      const reads = new Set();
      await project.edit({ "index.js.rej": null }).update({ "index.js": template }, { wrap: spy(reads) });
      return [...reads].filter((path) => path.startsWith("src/"));
    };
    expect(await readsOf(old)).toEqual([]);
    const searched = (await readsOf(changed)).filter((path) => path.endsWith(".js"));
    expect(searched.length).toBeGreaterThan(0);
    expect(searched.length).toBeLessThan(30);
    expect(await readsOf(`${changed}more\n`)).toEqual([]);
  });
});
