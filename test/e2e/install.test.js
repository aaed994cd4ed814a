// What a user installs, far from this checkout: a tarball, or the repo itself with its committed bundle.
import { cpSync, existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { BRANCH, fleetOn } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";
import { statuses } from "../support/policy.js";
import { run } from "../support/run.js";
import { tool } from "../support/tools.js";

const PACKAGE = "node_modules/@stagefreight/reconcile";
const CONSUMER = `import { compile, type FleetReport, ReconcileError, reconcile, resolve } from "@stagefreight/reconcile";

const { files } = await compile(await resolve("template"), { destDir: "app", values: { name: "api" } });
const failure = await reconcile({ dryRun: true }).then((report: FleetReport) => report, (error: unknown) => error);
console.log(Object.keys(files).join(), failure instanceof ReconcileError && failure.code);

// @ts-expect-error: the types are real ones, not \`any\`.
export const wrong = () => reconcile({ shard: 1 });
`;

async function succeed(program, args, options) {
  const { code, stdout, stderr } = await run(program, args, options);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

const npm = (cwd, ...args) =>
  succeed("npm", [...args, "--offline", "--no-audit", "--no-fund", "--cache", directoryWith()], { cwd });

let repo;
beforeAll(async () => {
  repo = directoryWith();
  for (const path of (await git(".", "ls-files", "-z", "--", ":!dist")).split("\0").filter(existsSync)) {
    cpSync(path, join(repo, path));
  }
  cpSync(process.env.TEST_BUNDLE, join(repo, "dist"), { recursive: true });
  for (const args of ["init -q", "add -A", "commit -qm Release"]) await git(repo, ...args.split(" "));
});

describe.each([
  ["npm pack", async () => join(repo, (await npm(repo, "pack", "--silent")).trim())],
  ["a git URL", async () => `git+${pathToFileURL(repo)}`],
])("installed from %s", (_, source) => {
  let home;
  beforeAll(async () => {
    home = directoryWith({ "package.json": '{ "type": "module" }', "template/name.txt.tmpl": "{{ name }}\n" });
    await npm(home, "install", await source());
  });

  it.each([
    // `.ci/run` runs on the oldest Node that is supported.
    [process.versions.node.split(".")[0], () => process.execPath],
    ["24", () => tool("node")],
  ])("governs a fleet on Node %s", async (major, node) => {
    const env = { PATH: [join(home, "node_modules/.bin"), dirname(node()), process.env.PATH].join(delimiter) };
    expect(await succeed("node", ["--version"], { env })).toMatch(new RegExp(`^v${major}\\.`));
    const files = { "template/ci.yml.tmpl": "name: {{ facts.slug }}\n" };
    const { api, policy } = await fleetOn(localForge(), { files });
    await api.push({ "ci.yml": "mine: true\n" });
    const result = await run("stagefreight", ["governance", "reconcile", "--json"], { cwd: policy.directory, env });
    expect([statuses(result.json), result.stderr]).toEqual([{ api: "opened" }, ""]);
    expect((await api.files(BRANCH))["ci.yml"].split("\n").sort()).toEqual(["", "mine: true", "name: api"]);
  });

  it("type-checks and runs in a strict consumer", async () => {
    const compilerOptions = {
      strict: true,
      module: "nodenext",
      target: "es2022",
      types: ["node"],
      typeRoots: [resolve("node_modules/@types")],
    };
    writeFiles(home, { "main.ts": CONSUMER, "tsconfig.json": JSON.stringify({ compilerOptions, files: ["main.ts"] }) });
    await succeed(process.execPath, [resolve("node_modules/typescript/bin/tsc")], { cwd: home });
    for (const node of [process.execPath, tool("node")]) {
      expect(await succeed(node, ["main.js"], { cwd: home })).toBe("name.txt config\n");
    }
  });

  it("needs no other package, and ships the licences of those that it holds", () => {
    const { packages } = JSON.parse(readFileSync(join(home, "package-lock.json"), "utf8"));
    expect(Object.keys(packages)).toEqual(["", PACKAGE]);
    const imported = Object.values(readFiles("src")).flatMap((text) =>
      [...text.matchAll(/(?:^import (?!type)[^;]*?from |\bimport\()"((?:@[\w-]+\/)?\w[\w-]*)["/]/gm)].map(
        ([, name]) => name,
      ),
    );
    expect(imported).toContain("liquidjs");
    const licences = readFileSync(join(home, PACKAGE, "dist/licenses.txt"), "utf8").split("\n");
    expect(imported.filter((name) => !licences.includes(name))).toEqual([]);
    expect(existsSync(join(home, PACKAGE, "LICENSE"))).toBe(true);
  });
});
