import { expect, it } from "vitest";
import { printCommented, printYaml } from "../../../src/core/data/print-yaml.js";
import { parseYaml } from "../../../src/core/data/yaml.js";
import { textOf } from "../../../src/core/tree.js";
import { policyWith } from "../../support/config.js";

const yaml = (text) => parseYaml(text, { file: "a.yml" }, "config");

it.each([
  "a: !reference\n  - b\n  - c\n",
  "a:\n  - !If\n    b: !Ref c\n  - !reset []\n  - !reset {}\n",
  'a: !env ""\nb: !reset null\nc: !reset "null"\nd: !port 80\n',
  "a: !vault |\n  one\n  two\n",
  "a: !!binary aGk=\n",
  "a: !<tag:example.com,2030:b> c\n",
])("prints the tags of %j as they were read", (text) => {
  expect(printYaml(yaml(text))).toBe(text);
  const commented = printCommented(yaml(text), () => "why");
  expect(commented).toContain("# why");
  expect(printYaml(yaml(commented))).toBe(text);
});

it.each([
  ["a: &x !b c\nd: *x\n", "a: !b c\nd: !b c\n"],
  ["a: &x { b: 1 }\n!!merge <<: *x\n", "a:\n  b: 1\nb: 1\n"],
  ["a: !!seq [!!str 1, ! b]\n", 'a:\n  - "1"\n  - b\n'],
  ["%TAG !e! tag:example.com,2030:\n---\na: !e!b c\nd: !f g\n", "a: !<tag:example.com,2030:b> c\nd: !f g\n"],
])("prints %j so that it means the same in another file", (text, printed) => {
  expect(printYaml(yaml(text))).toBe(printed);
});

it("refuses a tag on a key, which could not be kept", () => {
  expect(() => yaml("a: 1\n!not b: 2\n")).toThrow("a.yml:2: !not is read as a tag on a key.");
});

it("keeps tags through presets, overrides and facts, in each config that a satellite gets", () => {
  const config = "{ ci: !stack { preset: ci.yml, own: !reference [a] }, jobs: !all { presets: [jobs.yml] } }";
  const files = {
    "ci.yml": "ci: { name: !Sub '{slug}', env: !override { a: '{slug}' } }",
    "jobs.yml": "jobs: { a: !reset [] }",
    "stacks.yml": `stacks: { s: { config: ${config}, repos: { api: { at: acme/api, config: { ci: { more: 1 } } } } } }`,
  };
  const { govern } = policyWith({}, files, { sections: { governance: { stacks: { preset: "stacks.yml" } } } });
  const governed = govern("api", { ".stagefreight.yml": "ci: { env: { b: 2 } }\nvars: { key: !secret { id: 1 } }" });
  const tagsIn = (text) => text.match(/\w+: !\w+/g);
  expect(tagsIn(textOf(governed.managed))).toEqual(["ci: !stack", "own: !reference", "jobs: !all"]);
  const all = [
    "ci: !stack",
    "name: !Sub",
    "env: !override",
    "own: !reference",
    "jobs: !all",
    "a: !reset",
    "key: !secret",
  ];
  expect(tagsIn(textOf(governed.nativeConfig()))).toEqual(all);
  expect(tagsIn(printYaml(governed.rendered()))).toEqual(all);
  expect(printYaml(governed.rendered())).toContain("name: !Sub api\n");
});
