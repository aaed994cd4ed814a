import { expect, it } from "vitest";
import { printYaml } from "../../../src/core/data/print-yaml.js";
import { parseYaml } from "../../../src/core/data/yaml.js";
import { applyJsonPatch } from "../../../src/core/merge/layering/json-patch.ts";
import { applyMergePatch, diffAsMergePatch } from "../../../src/core/merge/layering/merge-patch.js";
import { keyValues, takeKeys } from "../../../src/core/merge/layering/take-keys.js";
import { runWithLoads } from "../../../src/core/need.js";

const source = (text) => ({ text, file: "target" });
const data = (text) => parseYaml(text, { file: "sidecar" }, "layer");
const merge = (text, patch, format = "yaml") => runWithLoads(() => applyMergePatch(source(text), data(patch), format));
const patch = (text, ...steps) => runWithLoads(() => applyJsonPatch(source(text), data(`[${steps}]`), "yaml"));
/** Text of several lines means the same in a block and in quotes. */
const meaning = (text) => printYaml(data(text)).replace(/\|\n +a\n +b/, '"a\\nb\\n"');

const VALUES = [
  "!Ref x",
  "!reset null",
  '!reset "null"',
  "!port 80",
  "!flag yes",
  '!env ""',
  '!Sub "a\\nb\\n"',
  "!reset []",
  "!reference [a, b]",
  "!override { k: !Ref v }",
  "[!reference [a, b], !If { k: 1, l: 2 }, !Ref x]",
];
const OLD = ["x", "!Old x", "[a, b]", "!Old { o: 1 }"];

it.each(VALUES)("writes %s with its tags, wherever a patch puts it", async (value) => {
  const places = [
    (each) => `a: ${each}\n`,
    (each) => `{ a: ${each} }\n`,
    (each) => `a: &n ${each} # why\nz: 1\n`,
    (each) => `a:   ${each}\n`,
  ];
  for (const place of places) {
    for (const old of OLD) {
      const wanted = meaning(place(value));
      expect(meaning(await merge(place(old), `a: ${value}`))).toBe(wanted);
      expect(meaning(await patch(place(old), `{ op: replace, path: /a, value: ${value} }`))).toBe(wanted);
    }
  }
  for (const text of ["z: 1\n", "{ z: 1 }\n"]) {
    expect(meaning(await merge(text, `a: ${value}`))).toBe(meaning(`z: 1\na: ${value}`));
  }
  for (const text of ["a:\n  - z\n", "a:\n- z\n", "a: [z]\n"]) {
    const added = await patch(text, `{ op: add, path: /a/-, value: ${value} }`);
    expect(meaning(added)).toBe(meaning(`a: [z, ${value}]`));
    const replaced = await patch(text, `{ op: replace, path: /a/0, value: ${value} }`);
    expect(meaning(replaced)).toBe(meaning(`a: [${value}]`));
  }
  expect(meaning(await patch(`a: ${value}\n`, "{ op: move, from: /a, path: /b }"))).toBe(meaning(`b: ${value}`));
  expect(meaning(await patch("a: 1\n", `{ op: replace, path: "", value: ${value} }`))).toBe(meaning(value));
});

it.each([
  ["a: !t\n  b: 1\n", "a: { c: 2 }", "a: !t\n  b: 1\n  c: 2\n"],
  ["a: !t\n  b: 1\n", "a: !t { c: 2 }", "a: !t\n  b: 1\n  c: 2\n"],
  ["a:\n  b: 1\n", "a: !override { c: 2 }", "a: !override\n  c: 2\n"],
  ["a: !Ref x\n", "a: x", "a: x\n"],
  ["a: 1\n", "{ 1.10: b, -1: c }", "a: 1\n1.10: b\n-1: c\n"],
])("patches %j with %j", async (text, payload, patched) => {
  expect(await merge(text, payload)).toBe(patched);
});

it("refuses a tag for a file that can hold none", async () => {
  await expect(merge("{}", "a: !Ref x", "json")).rejects.toThrow("sidecar:1: !Ref is a YAML tag, and JSON has none.");
});

it("tests the tags that a JSON patch names", async () => {
  const test = (value) => patch("a: [!Ref x]\n", `{ op: test, path: /a, value: [${value}] }`);
  expect([await test("!Ref x"), await test("x")]).toEqual(["a: [!Ref x]\n", "a: [!Ref x]\n"]);
  await expect(test("!GetAtt x")).rejects.toThrow("fails");
});

it.each([
  ["a: x\n", "a: !Ref x\n"],
  ["a: !Ref x\n", "a: !Sub x\n"],
  ["a:\n  - b\n", "a: !reference\n  - b\n"],
  ["a:\n  b: 1\n", "a: !override\n  b: 1\n"],
  ["a: 1\n", 'a: "1"\n'],
])("sees a change from %j to %j, as a patch, as a key and when it is enforced", async (before, after) => {
  const [old, fresh] = [source(before), source(after)];
  expect(printYaml(await runWithLoads(() => diffAsMergePatch(old, fresh, "yaml")))).toBe(after);
  expect(await runWithLoads(() => keyValues(old, "yaml"))).not.toEqual(
    await runWithLoads(() => keyValues(fresh, "yaml")),
  );
  expect(await runWithLoads(() => takeKeys(old, fresh, ["/a"], "yaml"))).toBe(after);
  expect(await runWithLoads(() => takeKeys(fresh, old, ["/a"], "yaml"))).toBe(before);
});
