import { describe, expect, it } from "vitest";
import { compositionOf, Project } from "./project.js";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const docker = (files, variable = {}, when = {}) => ({
  "treelay.json": json({ variables: { docker: { detect: "Dockerfile*", ...variable } }, when }),
  ...files,
});
const IGNORE = docker({ ".dockerignore": "x\n", other: "1\n" }, {}, { ".dockerignore": "{{ docker }}" });
const node = (fallback, more) => ({
  "treelay.json": json({ variables: { node: { detect: "package.json#/engines/node", default: fallback } } }),
  "package.json.tmpl": json({ engines: { node: "{{ node }}" }, ...more }),
  ".nvmrc.tmpl": "{{ node }}",
});

async function detected(variable, files, options) {
  const project = new Project(files);
  await project.update({ "treelay.json": json({ variables: { v: variable } }), "out.tmpl": "{{ v | json }}" }, options);
  return JSON.parse(project.files.out);
}

describe("detect", () => {
  it.each([
    ["Dockerfile*", "Dockerfile.dev", true],
    ["Dockerfile*", "a/Dockerfile", false],
    ["**/Dockerfile", "a/b/Dockerfile", true],
    ["**/*.js", "node_modules/a/b.js", false],
    ["{a,b/c}.txt", "b/c.txt", true],
    ["charts/", "charts/a/Chart.yaml", true],
    ["./go.mod", "go.mod", true],
    [".github/*/*.yml", ".github/workflows/ci.yml", true],
  ])("%s in a repo with %s is %s", async (detect, path, expected) => {
    expect(await detected({ detect }, { [path]: "x" })).toBe(expected);
  });

  it.each([
    ["a.json#/a/1", '\ufeff{ // c\r\n"a": [1, "b"] }', "b"],
    ["a.yml#/python", "python: 3.10\n", "3.10"],
    ["a.yml#/a", "a: { b: [1] }\n", { b: [1] }],
    ["a.yml#/a", "", 0],
    ["a.toml#/project/requires-python", '[project]\nrequires-python = ">=3.9"\n', ">=3.9"],
    ["setup.cfg#/options/python_requires", "[options]\npython_requires = >=3.9\n", ">=3.9"],
    [".tool-versions#/nodejs", "nodejs 22.1.0\n", "22.1.0"],
    ["a.json#/a", '{\n<<<<<<< repo\n"a": 1\n||||||| base\n"a": 2\n=======\n"a": 3\n>>>>>>> x\n}\n', 1],
  ])("%s in %j", async (detect, text, expected) => {
    expect(await detected({ detect, default: 0 }, { [detect.split("#")[0]]: text })).toEqual(expected);
  });

  it("tells a boolean whether a key is there, and loses to an answer", async () => {
    const variable = { type: "boolean", detect: "a.json#/test" };
    expect(await detected(variable, { "a.json": '{"test":"jest"}' })).toBe(true);
    expect(await detected(variable, { "a.json": "{}" })).toBe(false);
    expect(await detected(variable, { "a.json": '{"test":"jest"}' }, { values: { v: false } })).toBe(false);
  });

  it("stops at a file that does not parse, where the default would be a guess", async () => {
    await expect(detected({ detect: "a.json#/a", default: 1 }, { "a.json": "{" })).rejects.toThrow(
      /^a\.json:1.*detects \/a/,
    );
  });

  it.each([
    [{ detect: "*.json#/a" }, "several values"],
    [{ detect: "README.md#/a" }, "format with keys"],
    [{ detect: ".nvmrc", default: "22" }, "true or false"],
    [{ detect: "a.json#a" }, "nothing to detect"],
    [{ detect: "../a" }, "../a"],
  ])("refuses %j", async (v, message) => {
    await expect(compositionOf({ "treelay.json": json({ variables: { v } }) })).rejects.toThrow(message);
  });

  it("does not see a value that the template supplied, until the repo changes it", async () => {
    const project = await Project.from(node("22"));
    await project.edit({ "package.json": json({ engines: { node: "22" }, own: 1 }) }).update(node("24"));
    expect(project.files[".nvmrc"]).toBe("24");
    await project.edit({ "package.json": json({ engines: { node: "20" } }) }).update(node("24"));
    await project.update(node("26", { more: 1 }));
    expect(project.files).toEqual({ ".nvmrc": "20", "package.json": json({ engines: { node: "20" }, more: 1 }) });
    expect((await project.update(node("26", { more: 1 }))).writes.size).toBe(0);
  });

  it("does not see a file that the template supplied, until the repo changes it", async () => {
    const template = docker({ Dockerfile: "FROM a\n", "out.tmpl": "{{ docker }}" });
    const project = await Project.from(template, { Dockerfile: "FROM a\r\n" });
    expect((await project.update(template)).writes.size).toBe(0);
    await project.edit({ Dockerfile: "FROM b\n" }).update(template);
    expect(project.files.out).toBe("true");
  });

  it("keeps seeing a file of the repo's that the template has come to manage", async () => {
    const template = (text) => docker({ Dockerfile: text }, {}, { Dockerfile: "{{ docker }}" });
    const project = new Project({ Dockerfile: "FROM a\n" });
    for (const text of ["FROM a\n", "FROM b\n", "FROM b\n"]) await project.update(template(text));
    expect(project.files).toEqual({ Dockerfile: "FROM b\n" });
  });
});

describe("a deletion", () => {
  it.each([
    ["when", IGNORE],
    ["a name", docker({ "{% if docker %}.dockerignore{% endif %}": "x\n" })],
    [
      "a tombstone",
      docker({ ".dockerignore": "x\n", ".dockerignore.treelay": 'op: delete\nwhen: "{{ docker == false }}"' }),
    ],
    ["a block", docker({ ".dockerignore.treelay": 'op: block\nid: a\ncontent: x\nwhen: "{{ docker }}"' })],
  ])("that follows from detection through %s needs a review", async (_, template) => {
    const project = new Project({ Dockerfile: "x" });
    expect((await project.update(template)).review).toEqual([]);
    const { changes, review } = await project.edit({ Dockerfile: null }).update(template);
    expect(changes).toEqual({ ".dockerignore": "deleted" });
    expect(review).toEqual([expect.stringContaining('.dockerignore because of "docker"')]);
  });

  it.each([
    ["a comparison", '{% if v == "20" %}\nlegacy: {{ v }}\n{% endif %}\n', "20", "22"],
    ["a loop", "{% for each in v %}\n- {{ each }}\n{% endfor %}\n", ["a", "b"], ["a"]],
  ])("of lines through %s needs one, but a line that the template drops does not", async (_, liquid, was, now) => {
    const template = (more) => ({
      "treelay.json": json({ variables: { v: { detect: "p.json#/v", type: Array.isArray(was) ? "json" : "string" } } }),
      "ci.tmpl": `start\n${liquid}end\n${more}`,
    });
    const project = new Project({ "p.json": json({ v: was }) });
    await project.update(template("old\n"));
    expect(await project.update(template(""))).toMatchObject({ changes: { ci: "updated" }, review: [] });
    const { review } = await project.edit({ "p.json": json({ v: now }) }).update(template(""));
    expect(review).toEqual([expect.stringContaining('a part of ci because of "v"')]);
  });

  it("of lines needs one too, but a later change to that file does not", async () => {
    const template = (last) => docker({ "ci.tmpl": `test\n{% if docker %}image\n{% endif %}${last}\n` });
    const project = new Project({ Dockerfile: "x" });
    await project.update(template("a"));
    expect((await project.edit({ Dockerfile: null }).update(template("b"))).review).toEqual([
      expect.stringContaining("a part of ci"),
    ]);
    expect(await project.update(template("c"))).toMatchObject({ changes: { ci: "updated" }, review: [] });
  });

  it("that the template or an answer asks for needs none", async () => {
    const project = new Project({ Dockerfile: "x" });
    await project.update(IGNORE);
    const { other, ...rest } = IGNORE;
    expect(await project.update(rest)).toMatchObject({ changes: { other: "deleted" }, review: [] });
    const plan = await project.update(rest, { values: { docker: false } });
    expect(plan).toMatchObject({ changes: { ".dockerignore": "deleted" }, review: [] });
  });
});
