// What ten times the files, layers, presets or file size costs. The smaller input is already past start-up time.
import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { readFiles, writeFiles } from "../test/support/files.js";
import { policyConfig } from "../test/support/policy.js";
import { cli, copyOf, milliseconds, newDirectory, printTable, ROUNDS, race, ratio } from "./measure.js";
import { presetsOf } from "./project.js";
import { assertHolds, editsTo, expectedFiles, indexes, layeredTemplate } from "./workload.js";

const lines = (count, line) => indexes(count).map(line).join("");

function compile(files, check) {
  const leaf = join(writeFiles(newDirectory(), files), "leaf");
  return {
    prepare: newDirectory,
    run: (app) => cli(["compile", leaf, app]),
    check: (app) => check(readFiles(app)),
  };
}

/** An app is compiled from `before` and edited, and the template then becomes `after`. */
async function update(before, edit, after, check) {
  const home = writeFiles(newDirectory(), before);
  const compiled = join(newDirectory(), "app");
  await cli(["compile", join(home, "leaf"), compiled]);
  writeFiles(compiled, edit(readFiles(compiled)));
  writeFiles(home, after);
  return { prepare: () => copyOf(compiled), run: (app) => cli(["update", app]), check: (app) => check(readFiles(app)) };
}

/** A chain in which each layer adds to one shared file and brings ten of its own. */
function chain(count) {
  const layer = (index) => {
    const name = index === 0 ? "leaf" : `layer${index}`;
    return [
      [`${name}/treelay.json`, JSON.stringify({ parents: index + 1 < count ? [`../layer${index + 1}`] : [] })],
      [`${name}/shared.yml`, `jobs:\n  ${name}:\n    retries: ${index}\n`],
      ...indexes(10).map((file) => [`${name}/${name}/${file}.txt`, `${name} ${file}\n`]),
    ];
  };
  return Object.fromEntries(indexes(count).flatMap(layer));
}

const jobsFile = (count, valueAt) =>
  `jobs:\n${lines(count / 2, (index) => `  job${index}:\n    image: ${valueAt(index)}\n`)}`;
const changedAt =
  (...places) =>
  (index) =>
    places.includes(index % 100) ? "new" : "old";

/** For each format that merges by key or by rule: its file, and a line of it. */
const FORMATS = {
  XML: [
    "a.props",
    (key, value) => `<Item Include="${key}" Note="${value}" />`,
    "<Project><ItemGroup>\n",
    "</ItemGroup></Project>\n",
  ],
  INI: ["a.ini", (key, value) => `${key} = ${value}`, "[section]\n"],
  ".editorconfig": [".editorconfig", (key, value) => `[src/${key}]\nnote = ${value}`],
  ".properties": ["a.properties", (key, value) => `${key}=${value}`],
  ".env": [".env", (key, value) => `${key}=${value}`],
  JSON5: ["a.json5", (key, value) => `  ${key}: '${value}',`, "{\n", "}\n"],
  requirements: ["requirements.txt", (key, value) => `${key}[${value}]`],
  "go.mod": ["go.mod", (key, value) => `\t${key} ${value}`, "require (\n", ")\n"],
  ".tool-versions": [".tool-versions", (key, value) => `${key} ${value}`],
  ".gitignore": [".gitignore", (key, value) => `${key}-${value}/`],
  ".gitattributes": [".gitattributes", (key, value) => `/${key} note=${value}`],
  CODEOWNERS: ["CODEOWNERS", (key, value) => `/${key}/ @${value}`],
};

/** The two sides edit neighbouring lines, which a merge by lines could not settle. */
function neighbours(path, line, start = "", end = "") {
  return (count) => {
    const version = (...places) =>
      start + lines(count, (index) => `${line(`key${index}`, changedAt(...places)(index))}\n`) + end;
    const sorted = (text) => text.split("\n").sort().join("\n");
    return update(
      { [`leaf/${path}`]: version() },
      () => ({ [path]: version(7) }),
      { [`leaf/${path}`]: version(8) },
      (files) => assert.ok(sorted(files[path]) === sorted(version(7, 8))),
    );
  };
}

/** The template moves a directory and edits each file in it. The repo has edited one in twenty. */
function movedDirectory(count) {
  const text = (index, first, last) => `${first}\n${lines(8, (line) => `line ${line} of ${index}\n`)}${last}\n`;
  const filesIn = (directory, textOf, all = indexes(count)) =>
    Object.fromEntries(all.map((index) => [`${directory}/${index}.txt`, textOf(index)]));
  const edited = indexes(count).filter((index) => index % 20 === 0);
  return update(
    filesIn("leaf/old", (index) => text(index, "a", "z")),
    () => filesIn("old", (index) => text(index, "repo", "z"), edited),
    { "leaf/treelay.json": '{ "ignore": ["old"] }', ...filesIn("leaf/new", (index) => text(index, "a", "template")) },
    (files) => assert.ok(edited.every((index) => files[`new/${index}.txt`] === text(index, "repo", "template"))),
  );
}

/** Each has its smaller size, and makes a contender for a size. */
const AXES = {
  "compile, files": [
    1000,
    (count) =>
      compile(layeredTemplate(count, 1), (files) =>
        assertHolds(files, expectedFiles(count, { name: "app", version: 1 })),
      ),
  ],
  "update, files": [
    1000,
    (count) =>
      update(
        layeredTemplate(count, 1),
        (files) => editsTo(files, count, "app"),
        layeredTemplate(count, 2),
        (files) => assertHolds(files, expectedFiles(count, { name: "app", version: 2, edited: true })),
      ),
  ],
  "compile, layers": [
    20,
    (count) =>
      compile(chain(count), (files) => assert.equal(Object.keys(parse(files["shared.yml"]).jobs).length, count)),
  ],
  "config render, presets": [
    100,
    (count) => {
      const { files, sections } = presetsOf(count);
      const config = policyConfig({ provider: "git", url: "file:///forge" }, { repos: {} }, sections);
      const cwd = writeFiles(newDirectory(), { ...files, ".stagefreight.yml": config });
      return {
        run: () => cli(["config", "render", "--json"], { cwd }),
        check: (_, output) => assert.equal(Object.keys(JSON.parse(output).rules).length, count),
      };
    },
  ],
  "compile, lines of merged YAML": [
    10_000,
    (count) => {
      const [lower, upper] = [changedAt(), changedAt(7)].map((valueAt) => jobsFile(count, valueAt));
      const files = { "base/a.yml": lower, "leaf/a.yml": upper, "leaf/treelay.json": '{ "parents": ["../base"] }' };
      return compile(files, (output) => assert.ok(output["a.yml"] === upper));
    },
  ],
  "compile, lines of Liquid": [
    5000,
    (count) => {
      const text = (name) => lines(count, (index) => `line ${index} of ${name}\n`);
      const manifest = '{ "variables": { "name": { "default": "app" } } }';
      const files = { "leaf/a.txt.tmpl": text("{{ name }}"), "leaf/treelay.json": manifest };
      return compile(files, (output) => assert.ok(output["a.txt"] === text("app")));
    },
  ],
  "update, lines of YAML edited on both sides": [
    10_000,
    (count) => {
      const version = (...places) => jobsFile(count, changedAt(...places));
      return update(
        { "leaf/a.yml": version() },
        () => ({ "a.yml": version(7) }),
        { "leaf/a.yml": version(50) },
        (files) => assert.ok(files["a.yml"] === version(7, 50)),
      );
    },
  ],
  ...Object.fromEntries(
    Object.entries(FORMATS).map(([name, format]) => [
      `update, lines of ${name} edited on both sides`,
      [5000, neighbours(...format)],
    ]),
  ),
  "update, files that the template moved": [1000, movedDirectory],
};

export async function run() {
  const rows = [];
  for (const [axis, [size, contenderFor]] of Object.entries(AXES)) {
    const contenders = { small: await contenderFor(size), large: await contenderFor(size * 10) };
    const { small, large } = await race(contenders, Math.min(ROUNDS, 3));
    rows.push([axis, size.toLocaleString("en"), milliseconds(small), milliseconds(large), ratio(large, small)]);
  }
  printTable(["Job, and what grows", "From", "Time", "At ten times the size", "Growth"], rows);
}
