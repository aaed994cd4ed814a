import { expect, it } from "vitest";
import { printYaml } from "../../../src/core/data/print-yaml.js";
import { parseYaml } from "../../../src/core/data/yaml.js";
import { textOf } from "../../../src/core/tree.js";
import { policyWith } from "../../support/config.js";

const reprint = (text) => printYaml(parseYaml(text, { file: "a.yml" }, "config"));

it.each(["80", "true", "True", "null", "~", "1.10", "-1", "017", "on", "22:22", "2030-01-02"])(
  "prints the key %s with quotes or without, as it was read",
  (key) => {
    for (const text of [`${key}: a\n`, `"${key}": a\n`]) expect(reprint(text)).toBe(text);
  },
);

it.each([
  ['"name": a\n"_": b\n', "name: a\n_: b\n"],
  ['!!str yes: a\n!!int "1": b\n', '"yes": a\n1: b\n'],
  ['80: &x { 1: a }\n"81": *x\n<<: *x\n', '80:\n  1: a\n"81":\n  1: a\n1: a\n'],
])("prints %j so that each key keeps its type", (text, printed) => {
  expect(reprint(text)).toBe(printed);
});

it("keeps the types of keys through presets, overrides and facts, and writes its own ids as text", () => {
  const config = `{ ports: { preset: ports.yml, 80: { to: '{slug}' }, "81": b, 82: '{slug}' }, orgs: { 37: {} } }`;
  const entry = "{ at: acme/api, config: { ports: { 80: { more: 1 } } } }";
  const files = {
    "ports.yml": "ports: { 1.10: a }",
    "stacks.yml": `stacks: { s: { config: ${config}, repos: { api: ${entry} } } }`,
  };
  const { govern } = policyWith({}, files, { sections: { governance: { stacks: { preset: "stacks.yml" } } } });
  const governed = govern("api", { ".stagefreight.yml": "ports: { 80: { own: 1 } }" });
  const keysIn = (text) => text.match(/(?<=^ {2})"?[\d.]+"?(?=:)/gm);
  expect(keysIn(textOf(governed.managed))).toEqual(['"37"', "80", '"81"', "82"]);
  expect(keysIn(printYaml(governed.rendered())).slice(1)).toEqual(["1.10", "80", '"81"', "82"]);
});
