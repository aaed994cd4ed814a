import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { localForge } from "../support/git.js";
import { policyConfig } from "../support/policy.js";
import { cli } from "../support/run.js";

const TEMPLATE = {
  "base/treelay.yml": "name: node-base\nvariables:\n  name: { prompt: Name? }\n  key: { secret: true }\n",
  "base/package.json.tmpl": '{ "name": "{{ name }}", "private": true, "version": "1" }\n',
  "base/local.json.tmpl": '{ "key": "{{ key }}" }\n',
  "base/OLD.md": "old\n",
  "docker/package.json": '{ "private": true, "docker": { "port": 80 } }\n',
  "service/treelay.json": '{ "parents": ["../base"], "mixins": ["../docker"] }',
  "service/package.json.treelay": "op: merge\nmerge: { version: '2' }\n",
  "service/OLD.md.delete": "",
};
const env = { TREELAY_VAR_key: "hunter2" };
const compile = (cwd) => cli(["compile", "service", "out", "--set", "name=api"], { cwd, env });

describe("compile", () => {
  it("stores what was given and no secret, and a second run changes nothing", async () => {
    const cwd = directoryWith({ ...TEMPLATE, "service/NOTICE.tmpl": "{{ now }}" });
    expect(await compile(cwd)).toMatchObject({ code: 0 });
    const first = readFiles(join(cwd, "out"), { state: true });
    expect(JSON.parse(first[".treelay/answers.json"])).toEqual({ name: "api", now: first.NOTICE });
    expect(Object.keys(first).filter((path) => first[path].includes("hunter2"))).toEqual(["local.json"]);
    await cli(["update", "out"], { cwd, env });
    expect(readFiles(join(cwd, "out"), { state: true })).toEqual(first);
  });

  it.each([
    [{ "base/a.tmpl": "\n{{ nmae }}" }, [], 'error: base/a.tmpl:2: Undefined variable "nmae"'],
    [{ "docker/OLD.md.patch": "@@ -1 +1 @@\n-x\n+y\n" }, [], "error: docker/OLD.md.patch:1: This hunk does not apply"],
    [{}, ["--set", "nmae=x"], 'no variable "nmae"'],
  ])("writes nothing for %j %j", async (files, args, message) => {
    const cwd = directoryWith({ ...TEMPLATE, ...files });
    const { code, stderr } = await cli(["compile", "service", "out", "--set", "name=api", ...args], { cwd, env });
    expect([code, existsSync(join(cwd, "out"))]).toEqual([2, false]);
    expect(stderr).toContain(message);
  });

  it("asks nothing without a terminal", async () => {
    const { code, stderr } = await cli(["compile", "service", "out"], {
      cwd: directoryWith(TEMPLATE),
      env,
      input: "api\n",
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining('"name" has no value')]);
  });
});

describe("plan", () => {
  it("needs no values, and writes nothing", async () => {
    const files = { ...TEMPLATE, "service/{{ name }}.md.tmpl": "{{ facts.org.handle }}" };
    const cwd = directoryWith(files);
    const { stdout, stderr } = await cli(["plan", "service"], { cwd, env });
    expect(stderr).toBe("");
    expect(stdout).toMatchInlineSnapshot(`
      "Layers, lowest precedence first
        1  parent  ../base    node-base
        2  mixin   ../docker
        3  self    .

      Variables
        name    (no value)
        key     (secret)

      3 files
        <name>.md     .
        OLD.md        . (delete)
        local.json    ../base
        package.json  ../base → ../docker (deep-merge) → . (merge)
      "
    `);
    expect(readFiles(cwd, { state: true })).toEqual(files);
  });

  it("draws the graph, with names as text, while a file is at fault", async () => {
    const cwd = directoryWith({ ...TEMPLATE, "docker/treelay.yml": "name: 'a\"] --> <b>'", "base/a.tmpl": "{{" });
    expect((await cli(["plan", "service", "--graph"], { cwd })).stdout).toMatchInlineSnapshot(`
      "flowchart BT
        L1["node-base"]
        L2["a#34;#93; --#62; #60;b#62;"]
        L3["."]
        L3 -->|"parent"| L1
        L3 -.->|"mixin"| L2
      "
    `);
    expect(await cli(["plan", "service"], { cwd })).toMatchObject({ code: 2 });
  });
});

describe("explain", () => {
  const KEYS = ["/docker/port ../docker", "/name ../base", "/private ../docker", "/version ."];
  const keysOf = ({ keys }) => keys.map(({ pointer, layer }) => `${pointer} ${layer}`).sort();

  it("traces a file of a template, key by key", async () => {
    const { json } = await cli(["explain", "service", "package.json", "--json"], { cwd: directoryWith(TEMPLATE) });
    const file = json.files["package.json"];
    expect(file).toMatchObject({
      present: true,
      winner: ".",
      strategy: "merge",
      patchedFrom: ["../base", "../docker"],
    });
    expect(file.contributions[2].patch).toMatch(/^\+.*"version": "2"/m);
    expect(keysOf(file)).toEqual(KEYS);
  });

  it("traces a destination with its saved answers and without its secret", async () => {
    const cwd = directoryWith(TEMPLATE);
    await compile(cwd);
    const out = writeFiles(join(cwd, "out"), { "own.txt": "" });
    const explain = async (...args) => (await cli(["explain", ...args, "--json"], { cwd: out })).json.files;
    expect((await explain("package.json"))["package.json"].keys).toContainEqual({
      pointer: "/name",
      layer: "../base",
      value: '"api"',
    });
    expect(await explain(".", "own.txt")).toEqual({
      "own.txt": { present: false, patchedFrom: [], contributions: [] },
    });
    expect((await explain("."))["OLD.md"]).toMatchObject({ present: false, strategy: "delete" });
  });

  it("shows no secret, and suggests a name", async () => {
    const cwd = directoryWith({ ...TEMPLATE, "service/local.json": '{ "a": 1 }' });
    const { stdout } = await cli(["explain", "service", "local.json"], { cwd, env });
    expect(stdout).toMatch(/\/key +\.\.\/base +\(secret\)/);
    expect(stdout).not.toContain("hunter2");
    expect((await cli(["explain", "service", "pakage.json"], { cwd })).stderr).toContain(
      'Did you mean "package.json"?',
    );
  });
});

describe("validate", () => {
  const places = (problems) => problems.map(({ file, line }) => `${file}:${line}`).sort();

  it("passes a template whose variables have no value yet", async () => {
    expect(await cli(["validate", "service"], { cwd: directoryWith(TEMPLATE) })).toMatchObject({
      code: 0,
      stdout: "Valid.\n",
    });
  });

  it("lists every problem, in branches that are not taken too", async () => {
    const cwd = directoryWith({
      ...TEMPLATE,
      "service/treelay.json": '{\n"parents": ["../base"],\n"mixins": ["../docker", "../gone"],\n"ignor": []\n}',
      "base/a.tmpl":
        "{{ one }}\n{% if false %}{{ two }}{% endif %}{% for x in (1..2) %}{{ x }}{{ forloop.index }}{% endfor %}",
      "docker/package.json": '{\n"a": 1,\n"b": ]\n}',
      "docker/OLD.md.patch": "@@ -1 +1 @@\n-x\n+y\n",
      "service/lone.json": "{",
    });
    const { code, json } = await cli(["validate", "service", "--json"], { cwd });
    expect(code).toBe(2);
    expect(places(json.problems)).toEqual([
      "base/a.tmpl:1",
      "base/a.tmpl:2",
      "docker/OLD.md.patch:1",
      "docker/package.json:3",
      "service/treelay.json:3",
      "service/treelay.json:4",
    ]);
    expect(places(json.warnings)).toEqual(["service/lone.json:1"]);
  });

  it("only warns of a fault that a real value may cure", async () => {
    const cwd = directoryWith({
      ...TEMPLATE,
      "base/a.tmpl": "{{ name }}\n",
      "service/a.patch": "@@ -1 +1 @@\n-api\n+x\n",
    });
    const validate = async (...args) => (await cli(["validate", "service", "--json", ...args], { cwd })).json;
    expect(await validate()).toMatchObject({ ok: true, warnings: [{ file: "service/a.patch" }] });
    expect(await validate("--set", "name=api")).toMatchObject({ ok: true, warnings: [] });
    expect(await validate("--set", "name=web")).toMatchObject({ ok: false, problems: [{ file: "service/a.patch" }] });
  });

  it("lists a template that does not parse together with the other problems", async () => {
    const cwd = directoryWith({ "t/a.tmpl": "{% if %}{% nosuchtag %}\n", "t/b.patch": "@@ -1 +1 @@\n-a\n+b\n" });
    const { code, json } = await cli(["validate", "t", "--json"], { cwd });
    expect([code, json.problems.map(({ file }) => file).sort()]).toEqual([2, ["t/a.tmpl", "t/b.patch"]]);
  });

  it("reports a destination's open conflict", async () => {
    const cwd = directoryWith({ ...TEMPLATE, "service/a": "template\n", "out/a": "repo\n" });
    await compile(cwd);
    const { code, json } = await cli(["validate", "out", "--json"], { cwd });
    expect([code, json.conflicts]).toEqual([1, ["a"]]);
  });

  it("reports a pin that is missing, unused or has moved, and writes none", async () => {
    const upstream = await localForge().createRepo("acme/base", { a: "1" });
    const manifest = (...names) => ({
      "t/treelay.json": JSON.stringify({ parents: names.map((name) => `git+${upstream.url}#${name}`) }),
    });
    const cwd = directoryWith(manifest("main"));
    const validate = async () => (await cli(["validate", "t", "--json"], { cwd })).json;
    const about = (text) => [{ message: expect.stringContaining(text) }];
    expect(await validate()).toMatchObject({ ok: true, warnings: about("is not pinned") });
    expect(existsSync(join(cwd, "t/treelay.lock"))).toBe(false);

    await cli(["compile", "t", "out"], { cwd });
    await upstream.push({ a: "2" });
    expect(await validate()).toMatchObject({ ok: false, problems: [], warnings: about("has moved") });
    expect((await cli(["validate", "t"], { cwd })).code).toBe(1);
    expect(await cli(["validate", "t", "--frozen-lockfile"], { cwd })).toMatchObject({ code: 0, stdout: "Valid.\n" });
    writeFiles(cwd, manifest("HEAD"));
    expect(await validate()).toMatchObject({
      ok: false,
      problems: about("is not pinned"),
      warnings: about("No layer uses"),
    });
  });

  it("goes on to a stack's files after a fault in its manifest", async () => {
    const cwd = directoryWith({
      ".stagefreight.yml": policyConfig(localForge(), { template: "t", repos: { api: "acme/api" } }),
      "t/treelay.yml": "ignor: []\n",
      "t/a.tmpl": "{{ facts.slug }}\n{{ nope }}",
    });
    expect(places((await cli(["validate", "--json"], { cwd })).json.problems)).toEqual([
      "t/a.tmpl:2",
      "t/treelay.yml:1",
    ]);
  });

  it("finds a bad fact in a title or a commit message, and doubts one that a satellite may give", async () => {
    const stack = {
      pull_request: { title: "{org.nope} {slug} {var:own}" },
      repos: { api: { at: "acme/api", commit: { message: "{sha}" } } },
    };
    const config = policyConfig(localForge(), stack);
    const { code, json } = await cli(["validate", "--json"], { cwd: directoryWith({ ".stagefreight.yml": config }) });
    const about = (token) => ({
      line: config.split("\n").findIndex((line) => line.includes(token)) + 1,
      message: expect.stringContaining(token),
    });
    expect(json).toMatchObject({ problems: [about("{org.nope}"), about("{sha}")], warnings: [about("{var:own}")] });
    expect(code).toBe(2);
  });

  it("finds a forge that a reconcile could not talk to", async () => {
    const config = policyConfig({ provider: "github", url: "hub.example" }, { repos: { api: "acme/api" } });
    const { json } = await cli(["validate", "--json"], { cwd: directoryWith({ ".stagefreight.yml": config }) });
    expect(json.problems).toMatchObject([{ message: '"hub.example" is not the address of a github forge.' }]);
  });

  it("finds a secret in a file that a reconcile would commit", async () => {
    const repos = { api: "acme/api", web: { at: "acme/web", exclude: [".env"] } };
    const cwd = directoryWith({
      ".stagefreight.yml": policyConfig(localForge(), { template: "t", values: { key: "hunter2" }, repos }),
      "t/treelay.yml": "variables:\n  key: { secret: true }\n",
      "t/.env.tmpl": "KEY={{ key }}",
    });
    expect((await cli(["validate", "--json"], { cwd })).json.problems).toMatchObject([
      { message: expect.stringContaining("holds a secret"), via: ["services.api"] },
    ]);
  });

  it("covers every stack of a policy repo, with each entry's values", async () => {
    const stack = {
      template: "t",
      repos: {
        good: { at: "acme/good", values: { n: 1 } },
        bad: { at: "acme/bad", values: { n: "x" } },
        open: "acme/open",
      },
    };
    const cwd = directoryWith({
      ".stagefreight.yml": policyConfig(localForge(), stack),
      "t/treelay.yml": "variables:\n  n: { type: number }\n",
      "t/a.tmpl": "{{ n }} {{ facts.org.handle }} {{ now }}",
    });
    const { json } = await cli(["validate", "--json"], { cwd });
    expect(json).toMatchObject({
      kind: "policy",
      problems: [{ file: ".stagefreight.yml", message: '"n" cannot be "x".', via: [expect.stringMatching(/bad$/)] }],
      warnings: [{ message: '"n" has no value.', via: [expect.stringMatching(/open$/)] }],
    });
  });
});
