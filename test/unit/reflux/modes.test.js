import { chmodSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { lines } from "../../support/fleet.js";
import { git } from "../../support/git.js";
import { linked } from "../../support/reflux.js";

const modes = ({ landed }) => landed.map(({ mode, name, wrote }) => `${mode} ${name} ${wrote}`);

/** Makes the edits, promotes them, and holds the template and the state to the result. */
async function promoted(files, edits, options) {
  const project = await linked(files);
  project.write(Object.fromEntries(Object.entries(edits).map(([path, content]) => [`app/${path}`, content])));
  const report = await project.promote({ files: Object.keys(edits), ...options });
  expect(await project.fresh()).toEqual(project.read("app"));
  expect(await project.changes()).toEqual([]);
  expect((await project.update()).files).toEqual([]);
  return { ...project, report, modes: modes(report) };
}

describe("the four modes", () => {
  it("rewrites the file of the layer that produced it", async () => {
    expect((await promoted({ "base/a": lines() }, { a: lines({ 1: "B" }) })).modes).toEqual(["rewrite base a"]);
  });

  it("patches an inherited file, and records what the patch was written for", async () => {
    const { modes, read } = await promoted({ "base/a": lines() }, { a: lines({ 1: "B" }) }, { to: "self" });
    expect(modes).toEqual(["patch leaf a.treelay"]);
    expect(read("leaf")["a.treelay"]).toMatch(
      /^op: patch\n[\s\S]*base: sha256:\w{64}\nbaseContent: \|\n {2}a\n {2}b\n/,
    );
  });

  it("creates a new file in the leaf, even one whose name is an operation", async () => {
    const { modes } = await promoted({}, { "docs/é x.md": "{{ x }}\n", "fix.patch": "@@\n", "t.tmpl": "{{ y }}" });
    expect(modes).toEqual(["create leaf docs/é x.md", "create leaf fix.patch.treelay", "create leaf t.tmpl.treelay"]);
  });

  it("deletes a sole source, and hides an inherited one", async () => {
    const sole = await promoted({ "base/a": "1\n", "base/b": "" }, { a: null });
    expect(Object.keys(sole.read("base"))).toEqual(["b", "treelay.json"]);
    const hidden = await promoted({ "base/a": "1\n", "leaf/a": "2\n" }, { a: null });
    expect(hidden.read("leaf")).toMatchObject({ "a.treelay": "op: delete\n" });
    hidden.write({ "app/a": "3\n" });
    await hidden.promote({ files: ["a"] });
    expect(await hidden.fresh()).toEqual({ a: "3\n" });
  });
});

describe("files that several layers make", () => {
  const yaml = { "base/c.yml": "# base\na: 1 # one\nb: 2\n", "leaf/c.yml": "# leaf\nz: 26 # last\n" };
  const edit = async (files, path, change, options) => {
    const text = (await linked(files)).read("app")[path];
    return promoted(files, { [path]: change(text) }, options);
  };

  it("puts only the edited key into the upper file, and keeps its comments", async () => {
    const own = await edit(yaml, "c.yml", (text) => text.replace("26", "27"));
    expect(own.read("leaf")["c.yml"]).toBe("# leaf\nz: 27 # last\n");
    const inherited = await edit(yaml, "c.yml", (text) => text.replace("b: 2", "b: 3"));
    expect(inherited.read("leaf")["c.yml"]).toBe("# leaf\nz: 26 # last\nb: 3\n");
  });

  it("keeps the upper keys out of the lower file", async () => {
    const { read } = await edit(yaml, "c.yml", (text) => text.replace("b: 2", "b: 3"), { to: "base" });
    expect(read("base")["c.yml"]).toBe("# base\na: 1 # one\nb: 3\n");
  });

  it("removes an inherited key with a merge patch, and adds to that sidecar later", async () => {
    const project = await promoted(
      { "base/p.json": { a: 1, b: 2, c: 3 } },
      { "p.json": { a: 1, c: 3 } },
      { to: "leaf" },
    );
    project.write({
      "leaf/p.json.treelay": `# why\n${project.read("leaf")["p.json.treelay"]}`,
      "app/p.json": { a: 5, c: 3 },
    });
    await project.promote();
    expect(project.read("leaf")["p.json.treelay"]).toBe("# why\nop: merge\nmerge:\n  b: null\n  a: 5\n");
  });

  it("keeps what a sidecar states, and leaves a JSON patch as it is", async () => {
    const base = { "base/p.json": { a: 1, b: 1 } };
    const merge = await promoted(
      { ...base, "leaf/p.json.treelay": "op: merge\nmerge: { a: 1, b: 2 }\n" },
      { "p.json": { a: 1, b: 3 } },
    );
    expect(merge.read("leaf")["p.json.treelay"]).toBe("op: merge\nmerge: { a: 1, b: 3 }\n");
    const steps = "op: merge\njsonPatch: [{ op: remove, path: /a }]\n";
    const { read } = await promoted({ ...base, "leaf/p.json.treelay": steps }, { "p.json": { b: 3 } });
    expect(read("leaf")).toMatchObject({
      "p.json.treelay": steps,
      "p.json.treelay.tmpl": "op: merge\nmerge:\n  b: 3\n",
    });
  });

  it("edits an addition in its own file, and the line above it in the lower one", async () => {
    const files = { "base/.gitignore": "a\nb\n", "leaf/.gitignore": "c\n" };
    expect((await promoted(files, { ".gitignore": "a\nb\nc\nd\n" })).read("leaf")[".gitignore"]).toBe("c\nd\n");
    expect((await promoted(files, { ".gitignore": "a\nB\nc\n" }, { to: "base" })).read("base")[".gitignore"]).toBe(
      "a\nB\n",
    );
  });

  it("does not put an edit below what a later file of the same layer adds", async () => {
    const files = { "leaf/f": "a\n", "leaf/f.treelay": 'op: append\nrender: true\ncontent: "{{ 1 }}\\n"\n' };
    expect((await promoted(files, { f: "a\n1\nz\n" })).modes).toEqual(["patch leaf f.treelay.tmpl"]);
  });

  it("absorbs each line and each key into the layer that gave it", async () => {
    const { read } = await promoted(
      { "base/.gitignore": "a\nb\n", "leaf/.gitignore": "c\n", "base/p.json": { a: 1 }, "leaf/p.json": { z: 1 } },
      { ".gitignore": "a\nB\nC\n", "p.json": { a: 2, b: 2, z: 3 } },
      { absorb: true },
    );
    expect([read("base")[".gitignore"], read("leaf")[".gitignore"]]).toEqual(["a\nB\n", "C\n"]);
    expect([read("base")["p.json"], read("leaf")["p.json"]].map((text) => JSON.parse(text))).toEqual([
      { a: 2, b: 2 },
      { z: 3 },
    ]);
  });

  const replacing = { "leaf/treelay.json": { parents: ["../base"], merge: { "p.json": "replace" } } };
  it.each([
    ["that the leaf removed", { "leaf/p.json.treelay": "op: merge\nmerge: { b: null, z: 1 }\n" }, { z: 1, b: 2 }],
    ["of a file that the leaf replaced", { ...replacing, "leaf/p.json": { z: 1 } }, { z: 1, b: 2 }],
    ["at the top of a file that the leaf replaced", { ...replacing, "leaf/p.json": { z: 1 } }, { n: 1, z: 1 }],
  ])("does not absorb into the base a key %s", async (_, leaf, edited) => {
    const { read } = await promoted({ "base/p.json": { b: 1 }, ...leaf }, { "p.json": edited }, { absorb: true });
    expect(JSON.parse(read("base")["p.json"])).toEqual({ b: 1 });
  });

  it("keeps bytes that are not UTF-8 in a file whose keys it absorbs", async () => {
    const latin1 = (value) => Buffer.from(`name: Jos\xe9\nnode: ${value}\n`, "latin1");
    const { root } = await promoted({ "base/a.yml": latin1(1) }, { "a.yml": latin1(2) }, { absorb: true });
    expect(readFileSync(join(root, "base/a.yml"))).toEqual(latin1(2));
  });

  it("maps a mount's prefix", async () => {
    const files = { "leaf/treelay.json": { mounts: { "vendor/x": "../x" } }, "x/a": "1\n" };
    const { read } = await promoted(files, { "vendor/x/a": "2\n", "vendor/x/b.patch": "3\n" }, { to: "x" });
    expect(read("x")).toEqual({ a: "2\n", "b.patch": "3\n" });
  });
});

describe("files as they really are", () => {
  it.each(["base", "leaf"])("carries a mode, a link and binary bytes into %s", async (to) => {
    const project = await linked({ "base/run": "x\n", "base/link": "x\n", "base/logo": Buffer.from([0, 1]) });
    const at = (...path) => join(project.root, ...path);
    chmodSync(at("app/run"), 0o755);
    rmSync(at("app/link"));
    symlinkSync("run", at("app/link"));
    project.write({ "app/logo": Buffer.from([0, 255]) });
    await project.promote({ to });
    const copy = await project.compile();
    expect(statSync(at(copy, "run")).mode & 0o100).toBe(0o100);
    expect(readlinkSync(at(copy, "link"))).toBe("run");
    expect([...readFileSync(at(copy, "logo"))]).toEqual([0, 255]);
    expect(await project.changes()).toEqual([]);
  });

  it("leaves a checkout's line ends out of the layer, and a template's own in", async () => {
    const project = await linked({ "base/a": "1\n2\n", "base/b": "1\n", "base/w.bat": "1\r\n" });
    project.write({ "app/a": "1\r\n3\r\n", "app/b": "1\r\n", "app/new": "n\r\n", "app/w.bat": "2\r\n" });
    await project.promote({ files: ["."] });
    expect(await project.fresh()).toEqual({ a: "1\n3\n", b: "1\n", new: "n\n", "w.bat": "2\r\n" });
    expect(await project.changes()).toEqual([]);
  });

  it("promotes the edit of a file that the repo moved, and not the move", async () => {
    const project = await linked({ "base/a": lines() });
    project.write({ "app/a": null, "app/moved/a": lines(), "base/a": lines({ 0: "A" }) });
    await project.update();
    project.write({ "app/moved/a": lines({ 0: "A", 8: "I" }) });
    await project.promote({ files: ["moved/a"] });
    expect(await project.fresh()).toEqual({ a: lines({ 0: "A", 8: "I" }) });
    expect(await project.changes()).toEqual(["M moved/a"]);
  });
});

describe("the state", () => {
  it("keeps what the template gained meanwhile, and the next update still brings it", async () => {
    const project = await linked({ "base/a": lines(), "base/b": "1\n" });
    project.write({ "base/a": lines({ 0: "A" }), "base/b": "2\n", "app/a": lines({ 8: "I" }) });
    await project.promote();
    expect(project.read("base").a).toBe(lines({ 0: "A", 8: "I" }));
    expect(await project.changes()).toEqual([]);
    await project.update();
    expect(project.read("app")).toEqual({ a: lines({ 0: "A", 8: "I" }), b: "2\n" });
  });

  it("takes new files to a named layer or a new one, but not those that the repo has committed", async () => {
    const project = await linked({ "base/a": "1\n" });
    const app = join(project.write({ "app/own": "1\n" }), "app");
    for (const args of [["init"], ["add", "-A"], ["commit", "-m", "Start"]]) await git(app, ...args);
    project.write({ "app/new": "1\n" });
    expect((await project.extract({ as: "extra" })).landed).toMatchObject([{ path: "new" }]);
    expect((await project.promote({ to: "base", push: true, dryRun: true })).landed).toEqual([]);
    expect((await project.promote({ to: "base" })).landed).toMatchObject([{ path: "new", mode: "create" }]);
    expect(await project.changes()).toEqual(["A own"]);
  });

  it("leaves other edits and the repo's own files local", async () => {
    const project = await linked({ "base/a": "1\n", "base/b": "1\n" });
    project.write({ "app/a": "2\n", "app/b": "2\n", "app/own": "" });
    await project.promote({ files: ["app/a"] });
    expect(await project.changes()).toEqual(["M b", "A own"]);
    await project.promote();
    expect(await project.changes()).toEqual(["A own"]);
  });

  it.each(["promote", "update"])("is set right by %s after a run that died between layer and state", async (next) => {
    const project = await linked({ "base/a": lines(), "base/gone": "" });
    project.write({ "app/a": lines({ 1: "B" }), "app/gone": null, "app/new": "n\n" });
    const before = project.everything();
    await project.promote({ files: ["."] });
    const layers = [project.read("base"), project.read("leaf")];
    project.write({ "app/.treelay": null });
    project.write(Object.fromEntries(Object.entries(before).filter(([path]) => path.startsWith("app/"))));
    await project[next]({ files: ["."] });
    expect(await project.changes()).toEqual([]);
    expect(project.read("app")).toEqual({ a: lines({ 1: "B" }), new: "n\n" });
    expect([project.read("base"), project.read("leaf")]).toEqual(layers);
  });
});
