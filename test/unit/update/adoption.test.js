import { describe, expect, it } from "vitest";
import { gather, runWithLoads } from "../../../src/core/need.js";
import { planFromOrigin } from "../../../src/core/update/adopt-from.js";
import { compositionOf, executable, lines, Project } from "./project.js";

const ours = `on:
  pull_request:
jobs:
  test:
    runs-on: [self-hosted, gpu]
    steps:
      - uses: acme/build@v2
      - run: pnpm test
    timeout-minutes: 5
`;
const theirs = `on:
  pull_request:
    branches: [trunk]
jobs:
  test:
    runs-on: [ubuntu-latest]
    steps:
      - uses: acme/build@0123456789abcdef0123456789abcdef01234567 # v5.0.1
        with: { to: out/ }
      - run: npm test
`;

describe("keep", () => {
  it("changes not one byte, nor the mode", async () => {
    const repo = { "ci.yml": ours, ".gitignore": "mine\r\n", "run.sh": "make\n" };
    const project = new Project(repo);
    const template = { "ci.yml": theirs, ".gitignore": "dist\n", "run.sh": executable("make\n") };
    expect((await project.update(template, { adopt: "keep" })).files).toEqual([]);
    expect(project.files).toEqual(repo);
    expect(project.entry("run.sh").mode).toBe("100644");
  });

  it("counts the differences as local edits, and lets later changes through", async () => {
    const project = await Project.from({}, { "a.json": '{ "a": 1, "mine": 2 }\n' });
    await project.update({ "a.json": '{ "a": 5, "b": 1 }\n' }, { adopt: "keep" });
    await project.update({ "a.json": '{ "a": 5, "b": 1, "c": 1 }\n' }, { adopt: "keep" });
    expect(JSON.parse(project.files["a.json"])).toEqual({ a: 1, mine: 2, c: 1 });
  });

  it.each([
    ["ci.yml", (version) => `steps:\n  - uses: acme/build@v${version}\n  - run: make\n`],
    ["package.json", (version) => `{\n  "dependencies": {\n    "lib": "^${version}.0.0"\n  }\n}\n`],
    ["Cargo.toml", (version) => `[dependencies]\nlib = "${version}.0"\n`],
  ])("lets a bump reach a version that was behind, but not one that the repo lowers later: %s", async (path, at) => {
    const project = new Project({ [path]: at(4) });
    await project.update({ [path]: at(6) }, { adopt: "keep" });
    await project.update({ [path]: at(6), other: "x\n" });
    expect((await project.update({ [path]: at(7) })).conflicts).toEqual([]);
    expect(project.files[path]).toBe(at(7));
    expect((await project.edit({ [path]: at(5) }).update({ [path]: at(8) })).conflicts).toEqual([path]);
  });

  it("gives way to enforce, and to nothing else in that file", async () => {
    const project = new Project({ "a.json": '{ "a": 1, "b": 1 }\n' });
    const template = { "treelay.yml": 'enforce: ["a.json#/a"]', "a.json": '{ "a": 2, "b": 2, "c": 2 }\n' };
    await project.update(template, { adopt: "keep" });
    expect(project.files["a.json"]).toBe('{ "a": 2, "b": 1 }\n');
  });
});

describe("take", () => {
  it("takes each of the template's values, lists whole, and keeps the repo's own keys", async () => {
    const project = new Project({ "ci.yml": ours, ".gitignore": "mine\n" });
    await project.update({ "ci.yml": theirs, ".gitignore": "dist\n" }, { adopt: "take" });
    expect(project.files).toEqual({ "ci.yml": `${theirs}    timeout-minutes: 5\n`, ".gitignore": "dist\n" });
  });

  it("takes an empty key as a value", async () => {
    const project = new Project({ "ci.yml": "on:\n  push:\n    branches: [x]\n" });
    await project.update({ "ci.yml": "on:\n  push:\n" }, { adopt: "take" });
    expect(project.files["ci.yml"]).toBe("on:\n  push:\n");
  });
});

describe("from an origin", () => {
  const origin = { stale: "1\n", edited: lines("a"), deleted: "x\n", dropped: "y\n", old: lines("b") };
  const template = {
    stale: "2\n",
    edited: lines("a", { 0: "new" }),
    deleted: "x\n",
    renamed: lines("b"),
    added: "z\n",
  };
  const repo = { ...origin, edited: lines("a", { 9: "mine" }), deleted: null, old: lines("b", { 5: "mine" }) };

  async function adopt(project, from, to) {
    const [earlier, composition] = await Promise.all([compositionOf(from), compositionOf(to)]);
    const source = { kind: "local", path: "../template" };
    const input = { repo: project.tree, state: project.state, composition, source, lineage: ["."], answers: new Map() };
    const plan = await runWithLoads(() => planFromOrigin(input, () => earlier));
    await runWithLoads(() => gather(plan.writes.values(), (entry) => entry?.bytes));
    project.edit(Object.fromEntries(plan.writes));
    return plan;
  }

  it("keeps edits and deletions, and lets stale files catch up", async () => {
    const project = new Project(repo);
    expect(await adopt(project, origin, template)).toMatchObject({ adoption: true, conflicts: [] });
    expect(project.files).toEqual({
      stale: "2\n",
      edited: lines("a", { 0: "new", 9: "mine" }),
      renamed: lines("b", { 5: "mine" }),
      added: "z\n",
      dropped: "y\n",
    });
    expect((await project.update(template)).writes.size).toBe(0);
  });

  it("leaves the files that only the origin has with the repo, edited or not, and for good", async () => {
    const skeleton = { "src/main.py": lines("m"), "src/util.py": lines("u"), "src/__init__.py": "", ci: "1\n" };
    const own = { ...skeleton, "src/util.py": lines("u", { 3: "mine" }) };
    const managed = { ci: "2\n", "tests/__init__.py": "" };
    const project = new Project(own);
    const plan = await adopt(project, { ...skeleton, gone: "x\n" }, managed);
    expect(plan).toMatchObject({ conflicts: [], review: [expect.stringContaining("stay as the repo's own (3)")] });
    expect(project.files).toEqual({ ...own, ...managed });
    expect([...project.state.files.keys()].sort()).toEqual(Object.keys(managed));
    expect((await project.update(managed)).writes.size).toBe(0);
  });

  it("leaves the origin's other keys in a manifest of which the template gives a part", async () => {
    const manifest = (lint, express) => {
      const keys = { name: "api", scripts: { start: "node .", "*": "x", lint }, dependencies: { express } };
      return { "package.json": `${JSON.stringify(keys, null, 2)}\n` };
    };
    const part = { "package.json": '{\n  "scripts": {\n    "lint": "biome"\n  }\n}\n' };
    const project = new Project(manifest("eslint", "^5"));
    expect((await adopt(project, manifest("eslint", "^4"), part)).conflicts).toEqual([]);
    expect(project.files).toEqual(manifest("biome", "^5"));
    expect((await project.update(part)).writes.size).toBe(0);
  });

  it("leaves them in a manifest that holds a secret too", async () => {
    const variables = { "treelay.yml": "variables: { token: { secret: true, default: hunter2 } }" };
    const text = (name, token, lint) => `{\n${name}  "token": "${token}",\n  "lint": "${lint}"\n}\n`;
    const layer = (name, lint) => ({ ...variables, "package.json.tmpl": text(name, "{{ token }}", lint) });
    const name = '  "name": "api",\n';
    const project = new Project({ "package.json": text(name, "hunter2", "eslint") });
    await adopt(project, layer(name, "eslint"), layer("", "biome"));
    expect(project.files).toEqual({ "package.json": text(name, "hunter2", "biome") });
    expect(project.stateText).not.toContain("hunter2");
  });

  it("leaves the origin's other tables in a part of a TOML manifest", async () => {
    const ruff = (width) => `[tool.ruff]\nline-length = ${width}\n`;
    const whole = (width) => ({ "pyproject.toml": `[project]\nname = "api"\n\n${ruff(width)}\n[tool.mypy]\na = 1\n` });
    const project = new Project(whole(80));
    await adopt(project, whole(80), { "pyproject.toml": ruff(100) });
    expect(project.files).toEqual(whole(100));
  });

  it.each([
    ["package.json", '{ "name": "api", "main": "a.js" }\n', '{ "name": "api" }\n'],
    ["pyproject.toml", '[tool.poetry]\nname = "api"\n[tool.a]\nb = 1\n', '[project]\nname = "api"\n[tool.a]\nb = 1\n'],
  ])("removes the keys that the template has dropped from a whole %s", async (path, before, after) => {
    const project = new Project({ [path]: before });
    await adopt(project, { [path]: before }, { [path]: after });
    expect(project.files).toEqual({ [path]: after });
  });

  it("moves an unedited file that the template has renamed, so that a workflow does not run twice", async () => {
    const project = new Project({ "test.yml": lines("w") });
    const plan = await adopt(project, { "test.yml": lines("w") }, { "ci.yml": lines("w", { 0: "new" }) });
    expect(plan.review).toEqual([]);
    expect(project.files).toEqual({ "ci.yml": lines("w", { 0: "new" }) });
  });

  it("deletes a file of the origin's that `remove` names", async () => {
    const made = { ".copier-answers.yml": "name: api\n", "main.py": "pass\n" };
    const project = new Project(made);
    await adopt(project, made, { "treelay.yml": "remove: [.copier-answers.yml]", ci: "1\n" });
    expect(project.files).toEqual({ "main.py": "pass\n", ci: "1\n" });
  });

  it("records a state though the template has not moved, and is not asked again", async () => {
    const project = new Project(repo);
    expect((await adopt(project, origin, origin)).files).toEqual([]);
    expect((await adopt(project, template, origin)).writes.size).toBe(0);
  });
});
