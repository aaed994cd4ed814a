import { join } from "node:path";
import { expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { cli } from "../support/run.js";

const PARSERS = /parse-xml|smol-toml|fast-json-patch/g;

it.each([
  ["a.yml", [], (a, b) => `a: ${a}\nb: ${b}\n`],
  ["a.toml", ["smol-toml"], (a, b) => `a = "${a}"\nb = "${b}"\n`],
  ["a.xml", ["parse-xml"], (a, b) => `<r>\n  <a>${a}</a>\n  <b>${b}</b>\n</r>\n`],
])("merges %s with no other parser of a rare format than %j", async (name, parsers, text) => {
  const probe = directoryWith({ "p.cjs": 'process.on("exit", () => console.error(...Object.keys(require.cache)));' });
  const template = directoryWith({ [name]: text("old", "old"), "same.xml": "<r/>\n" });
  const cwd = directoryWith();
  await cli(["compile", template, "."], { cwd });
  writeFiles(cwd, { [name]: text("mine", "old") });
  writeFiles(template, { [name]: text("old", "new") });

  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(probe, "p.cjs"))}` };
  const { stderr } = await cli(["update"], { cwd, env });
  expect(readFiles(cwd)[name]).toBe(text("mine", "new"));
  expect(stderr).toContain("cli.js");
  expect(stderr.match(PARSERS) ?? []).toEqual(parsers);
});
