// What ten times the files, layers, presets or file size costs. The smaller input is already past start-up time.
import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { readFiles, writeFiles } from "../test/support/files.js";
import { policyConfig } from "../test/support/policy.js";
import { cli, copyOf, isChosen, milliseconds, newDirectory, printTable, ROUNDS, race, ratio } from "./measure.js";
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

const prose = (index, first, last) => `${first}\n${lines(8, (line) => `line ${line} of ${index}\n`)}${last}\n`;

/** The template moves a directory and edits each file in it. The repo has edited one in twenty. */
function movedDirectory(count) {
  const filesIn = (directory, textOf, all = indexes(count)) =>
    Object.fromEntries(all.map((index) => [`${directory}/${index}.txt`, textOf(index)]));
  const edited = indexes(count).filter((index) => index % 20 === 0);
  return update(
    filesIn("leaf/old", (index) => prose(index, "a", "z")),
    () => filesIn("old", (index) => prose(index, "repo", "z"), edited),
    { "leaf/treelay.json": '{ "ignore": ["old"] }', ...filesIn("leaf/new", (index) => prose(index, "a", "template")) },
    (files) => assert.ok(edited.every((index) => files[`new/${index}.txt`] === prose(index, "repo", "template"))),
  );
}

/** The repo moves a directory and edits one file in two, and the template then changes them all. */
function movedByRepo(count) {
  const filesIn = (directory, textOf) =>
    Object.fromEntries(indexes(count).map((index) => [`${directory}/${index}.txt`, textOf(index)]));
  const own = (last) => (index) => prose(index, index % 2 ? "repo" : "a", last);
  return update(
    filesIn("leaf/old", (index) => prose(index, "a", "z")),
    () => ({ ...filesIn("old", () => null), ...filesIn("new", own("z")) }),
    filesIn("leaf/old", (index) => prose(index, "a", "template")),
    (files) => assert.ok(indexes(count).every((index) => files[`new/${index}.txt`] === own("template")(index))),
  );
}

/** One YAML file, which `version` makes of the changes of the repo, of the template, or of both. */
function yamlChanges(version) {
  return update(
    { "leaf/a.yml": version({}) },
    () => ({ "a.yml": version({ repo: true }) }),
    { "leaf/a.yml": version({ template: true }) },
    (files) => assert.ok(files["a.yml"] === version({ repo: true, template: true })),
  );
}

const sortedList = (count) =>
  yamlChanges(({ repo, template }) => {
    const item = (index, suffix) => `  - word${String(index).padStart(6, "0")}${suffix}\n`;
    const added = (index) => (template ? item(index, "b") : "") + (repo ? item(index, "c") : "");
    return `words:\n${lines(count, (index) => item(index, "a") + (index % 50 === 0 ? added(index) : ""))}`;
  });

const renamedKeys = (count) =>
  yamlChanges(({ repo, template }) =>
    lines(count, (index) => {
      const [suffix, retries] = index % 10 === 0 ? [template ? "-job" : "", repo ? 3 : 1] : ["", 1];
      return `job${index}${suffix}:\n  retries: ${retries}\n${lines(4, (at) => `  key${at}: value ${index}\n`)}`;
    }),
  );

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
  "update, items added to a sorted list on both sides": [2000, sortedList],
  "update, keys that the template renamed": [500, renamedKeys],
  "update, files that the template moved": [1000, movedDirectory],
  "update, files that the repo moved": [200, movedByRepo],
};

export async function run() {
  const rows = [];
  for (const [axis, [size, contenderFor]] of Object.entries(AXES).filter(([axis]) => isChosen(axis))) {
    const contenders = { small: await contenderFor(size), large: { ...(await contenderFor(size * 10)), rounds: 1 } };
    const { small, large } = await race(contenders, Math.min(ROUNDS, 3));
    rows.push([axis, size.toLocaleString("en"), milliseconds(small), milliseconds(large), ratio(large, small)]);
  }
  printTable(["Job, and what grows", "From", "Time", "At ten times the size", "Growth"], rows);
}
