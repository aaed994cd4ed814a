import { expect, it } from "vitest";
import { staleLocks } from "../../../../src/core/fleet/refresh/lock-files.js";
import { treeOf } from "../../../support/trees.js";

const stale = (files, changes) =>
  staleLocks(Object.keys(changes), treeOf(files), treeOf({ ...files, ...changes })).map(({ lock }) => lock);
const node = (version, script) => JSON.stringify({ scripts: { test: script }, devDependencies: { a: version } });
const python = (version, other) => `[project]\ndependencies = ["a>=${version}"]\n[tool.ruff]\nx = "${other}"\n`;

it.each([
  ...["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"].map((lock) => [
    "package.json",
    lock,
    node,
  ]),
  ["pnpm-workspace.yaml", "pnpm-lock.yaml", (version, other) => `catalog: { a: ^${version} }\nsavePrefix: ${other}\n`],
  ["deno.jsonc", "deno.lock", (version, other) => `// ${other}\n{ "imports": { "a": "npm:a@${version}" } }`],
  ["pyproject.toml", "uv.lock", python],
  [
    "pyproject.toml",
    "poetry.lock",
    (version, other) => `# ${other}\n[tool.poetry.group.dev.dependencies]\na = "${version}"\n`,
  ],
  ["Pipfile", "Pipfile.lock", (version, other) => `[packages]\na = "${version}"\n[scripts]\nb = "${other}"\n`],
  [
    "go.mod",
    "go.sum",
    (version, other) => `module ${other}\n// a v1 ${other}\nrequire (\n\tx.example/a v${version}.0.0\n)\n`,
  ],
  ["Cargo.toml", "Cargo.lock", (version, other) => `[dependencies]\na = "${version}"\n[lints.rust]\nb = "${other}"\n`],
  [
    "composer.json",
    "composer.lock",
    (version, other) => JSON.stringify({ require: { a: version }, scripts: { other } }),
  ],
  ["Gemfile", "Gemfile.lock", (version, other) => `# ${other}\ngem "a", "~> ${version}"\n`],
  ["a.gemspec", "Gemfile.lock", (version, other) => `s.summary = "${other}"\ns.add_dependency "a", "${version}"\n`],
  ["Podfile", "Podfile.lock", (version, other) => `# ${other}\npod "a", "${version}"\n`],
  ["mix.exs", "mix.lock", (version, other) => `name: "${other}"\n{:a, "~> ${version}"}\n`],
  ["pubspec.yaml", "pubspec.lock", (version, other) => `name: ${other}\ndependencies: { a: ^${version} }\n`],
  [
    "Chart.yaml",
    "Chart.lock",
    (version, other) => `name: ${other}\ndependencies: [{ name: a, version: ${version} }]\n`,
  ],
])("ties the dependencies in %s, and nothing else there, to %s", (manifest, lock, text) => {
  const files = { [manifest]: text("1", "old"), [lock]: "1" };
  expect(stale(files, { [manifest]: text("2", "old") })).toEqual([lock]);
  expect(stale(files, { [manifest]: text("1", "new") })).toEqual([]);
  expect(stale(files, { [manifest]: `\ufeff${text("1", "old").replaceAll("\n", "\r\n")}` })).toEqual([]);
  expect(stale(files, { [manifest]: text("2", "old"), [lock]: "2" })).toEqual([]);
  expect(stale({ [manifest]: text("1", "old") }, { [manifest]: text("2", "old") })).toEqual([]);
});

it.each([
  [{ "package.json": '{"workspaces":["./packages/*"]}', "yarn.lock": "" }, ["yarn.lock"]],
  [{ "package.json": '{"workspaces":{"packages":["packages/*"]}}', "yarn.lock": "" }, ["yarn.lock"]],
  [{ "pnpm-workspace.yaml": "packages: [packages/**]", "pnpm-lock.yaml": "" }, ["pnpm-lock.yaml"]],
  [{ "package.json": '{"workspaces":["apps/*"]}', "yarn.lock": "" }, []],
  [{ "package.json": "{}", "yarn.lock": "" }, []],
  [
    { "package.json": '{"workspaces":["packages/*"]}', "yarn.lock": "", "packages/a/bun.lock": "" },
    ["packages/a/bun.lock"],
  ],
])("finds a member's lock file in %j", (files, expected) => {
  const manifest = "packages/a/package.json";
  expect(stale({ ...files, [manifest]: node("1") }, { [manifest]: node("2") })).toEqual(expected);
});

it("finds the lock file of a uv or Cargo workspace for a new member, and gives a nested Go module none", () => {
  const files = {
    "pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n',
    "Cargo.toml": "[workspace]\n",
    "uv.lock": "",
    "Cargo.lock": "",
    "go.sum": "",
  };
  const added = {
    "libs/a/pyproject.toml": python("1"),
    "libs/a/Cargo.toml": '[dependencies]\na = "1"\n',
    "libs/a/go.mod": "require x.example/a v1.0.0\n",
  };
  expect(stale(files, added)).toEqual(["uv.lock", "Cargo.lock"]);
});

it("takes a new order of dependencies for no change, and any edit to a broken manifest for one", () => {
  const files = { "package.json": '{"dependencies":{"a":"1","b":"1"}}', "yarn.lock": "" };
  expect(stale(files, { "package.json": '{"dependencies":{"b":"1","a":"1"}}' })).toEqual([]);
  expect(stale({ ...files, "package.json": "{ a" }, { "package.json": "{ b" })).toEqual(["yarn.lock"]);
});
