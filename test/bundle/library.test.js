import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { fleetOn } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { run } from "../support/run.js";

const library = await import(pathToFileURL(join(process.env.TEST_BUNDLE, "index.mjs")).href);

const TEMPLATES = {
  "templates/base/treelay.yml":
    'name: base\nonce: [NOTES]\nvariables:\n  name: {}\n  node: { default: 22 }\n  image: { computed: true, default: "{{ name }}:1" }\n',
  "templates/base/Makefile.tmpl": "build:\n\tmake {{ name }}\n",
  "templates/base/package.json.tmpl": '{ "node": {{ node }} }\n',
  "templates/base/NOTES": "",
  "templates/service/treelay.yml": "parents: [../base]\n",
  "templates/service/package.json": '{ "private": true }\n',
};

/** A project that has installed the package and Node's types, and nothing else. */
function consumer(files) {
  const directory = directoryWith({ "package.json": '{ "type": "module" }', ...files });
  const installed = join(directory, "node_modules/@stagefreight/reconcile");
  cpSync(process.env.TEST_BUNDLE, join(installed, "dist"), { recursive: true });
  cpSync("package.json", join(installed, "package.json"));
  mkdirSync(join(directory, "node_modules/@types"));
  symlinkSync(resolve("node_modules/@types/node"), join(directory, "node_modules/@types/node"), "junction");
  return directory;
}

const examples = [...readFileSync("docs/library.md", "utf8").matchAll(/^```js\n([\s\S]*?)^```$/gm)].map(
  ([, code]) => code,
);

it("runs the manual's examples, which print what they say and no more", async () => {
  const cwd = consumer(TEMPLATES);
  expect(examples).toHaveLength(3);
  for (const [index, code] of examples.entries()) {
    writeFiles(cwd, { "example.js": code, ...(index === 1 && { "api/Makefile": "build: lint\n\tmake api\n" }) });
    const stdout = [...code.matchAll(/; \/\/ (.*\n)/g)].map(([, line]) => line).join("");
    expect(await run(process.execPath, ["example.js"], { cwd })).toMatchObject({ code: 0, stdout, stderr: "" });
  }
  expect(readFiles(cwd)["templates/base/Makefile.tmpl"]).toBe("build: lint\n\tmake {{ name }}\n");
});

it("type-checks in a consumer that has only Node's types", async () => {
  const wrong = `import { type Change, compile, type Offer, resolve, status } from "@stagefreight/reconcile";
    // @ts-expect-error
    await compile(await resolve("."), {});
    // @ts-expect-error
    const kind: "X" = ((await status("."))[0] as Change).kind;`;
  const compilerOptions = { module: "nodenext", strict: true, noEmit: true, types: ["node"], skipLibCheck: false };
  const files = Object.fromEntries([...examples, wrong].map((code, index) => [`use${index}.ts`, code]));
  const cwd = consumer({ ...files, "tsconfig.json": JSON.stringify({ compilerOptions }) });
  expect(await run(process.execPath, [resolve("node_modules/typescript/bin/tsc")], { cwd })).toMatchObject({
    code: 0,
    stdout: "",
  });
});

it("saves no default from a copy of the values either", async () => {
  const cwd = directoryWith(TEMPLATES);
  const graph = await library.resolve("templates/service", { cwd });
  const values = await library.resolveValues(graph, { set: { name: "api" } });
  async function saved(destDir, values) {
    await library.compile(graph, { destDir, values });
    return JSON.parse(readFiles(cwd, { state: true })[`${destDir}/.treelay/answers.json`]);
  }
  expect(await saved("copy", { ...values, name: "web" })).toEqual({ name: "web" });
  expect(await saved("own", { name: "web", node: 22 })).toEqual({ name: "web", node: 22 });
});

it("compiles, explains and updates, and saves only the values that were given", async () => {
  const cwd = directoryWith(TEMPLATES);
  const graph = await library.resolve("templates/service", { cwd });
  const values = await library.resolveValues(graph, { answers: { name: "old" }, set: { name: "api" } });
  expect([values, graph.variables.node]).toEqual([{ name: "api", node: 22, image: "api:1" }, { default: 22 }]);
  const { files } = await library.compile(graph, { destDir: "api", values });
  expect(files["package.json"]).toEqual({
    fromLayer: ".",
    strategy: "deep-merge",
    patchedFrom: ["../base"],
    owned: false,
  });
  expect(files.NOTES.owned).toBe(true);
  expect(JSON.parse(readFiles(cwd, { state: true })["api/.treelay/answers.json"])).toEqual({ name: "api" });

  const why = await library.explain(graph, { values });
  expect(why.files["package.json"]).toMatchObject({ winner: ".", strategy: "deep-merge", patchedFrom: ["../base"] });
  expect(await library.explainDest("api", { cwd })).toEqual(why);

  writeFiles(cwd, { "templates/base/LICENSE": "MIT\n" });
  expect(await library.roundTripVerify("api", graph, values)).toMatchObject({
    ok: false,
    mismatches: [{ path: "LICENSE", reason: "missing" }],
  });
  expect(await library.planUpdate("api", { cwd })).toMatchObject({ files: [{ path: "LICENSE", change: "added" }] });
  expect(readFiles(cwd)["api/LICENSE"]).toBeUndefined();
  await library.update("api", { cwd, onConflict: "markers" });
  expect((await library.roundTripVerify("api", graph, values)).ok).toBe(true);

  writeFiles(cwd, { "api/Dockerfile": "FROM node\n" });
  const changes = await library.status("api", { cwd });
  expect((await library.promote("api", [], { cwd })).landed).toEqual([]);
  expect((await library.extract("api", changes, { cwd, as: "templates/docker", asMixin: true })).wired).toBe(true);
  const { dependents, destinations } = await library.blastRadius("templates/docker", { cwd, searchRoot: "." });
  expect([dependents, destinations]).toEqual([[graph.lockDir], [join(graph.lockDir, "../../api")]]);
});

it("writes a lock only when asked, and reports its drift", async () => {
  const upstream = await localForge().createRepo("acme/base");
  const cwd = directoryWith({ "treelay.yml": `parents: ["git+${upstream.url}#main"]\n` });
  const graph = await library.resolve(cwd, { cacheDir: directoryWith() });
  expect([graph.lockDirty, Object.keys(readFiles(cwd))]).toEqual([true, ["treelay.yml"]]);
  await library.writeLock(graph.lockDir, graph.lock);
  const locked = await upstream.tip();
  await upstream.push({ a: "" });
  expect(await library.checkDrift(graph)).toMatchObject([
    { requested: "main", locked, current: await upstream.tip(), status: "moved" },
  ]);
});

it("reads a config and reconciles a fleet in silence, and lets the process end", async () => {
  const { policy, api } = await fleetOn(localForge());
  await policy.push({ ".stagefreight.yml": `${readFiles(policy.directory)[".stagefreight.yml"]}\nnote: "{org}"\n` });
  const script = `import * as lib from "@stagefreight/reconcile";
    const options = { path: process.argv[2] };
    const { satellites } = await lib.reconcile(options);
    const notes = [(await lib.loadConfig(options)).note, (await lib.renderConfig(options)).note];
    console.log(satellites[0].status, ...notes, (await lib.configFacts(options)).facts.org, (await lib.doctor(options)).ok);`;
  const result = await run(process.execPath, ["run.js", policy.directory], { cwd: consumer({ "run.js": script }) });
  expect(result).toMatchObject({ code: 0, stdout: "opened {org} acme acme true\n", stderr: "" });
  expect(await api.tip("stagefreight-reconcile")).toBeDefined();
});
