import { describe, expect, it } from "vitest";
import { toPlain } from "../../../src/core/data/node.js";
import { parseYaml } from "../../../src/core/data/yaml.js";
import { applyJsonPatch } from "../../../src/core/merge/layering/json-patch.ts";
import { applyMergePatch, diffAsMergePatch } from "../../../src/core/merge/layering/merge-patch.js";
import { keyValues, takeKeys } from "../../../src/core/merge/layering/take-keys.js";
import { runWithLoads } from "../../../src/core/need.js";

const source = (text) => ({ text, file: "target" });
const data = (text) => parseYaml(text, { file: "sidecar" }, "layer");

describe("a merge patch", () => {
  it.each([
    [
      "yaml",
      "# Top\n\n# About a\na: 1\nb: 1 # kept\n",
      "{ a: null, b: 3.10, c: { d: [x, 'no'], e: null } }",
      '# Top\n\nb: 3.10 # kept\nc:\n  d:\n    - x\n    - "no"\n',
    ],
    ["yaml", "", '{ run: "a\\nb\\n" }', "run: |\n  a\n  b\n"],
    ["yaml", "d: &d\n  a: 1\n  b: 1\ne:\n  <<: *d\n", "{ e: { a: null } }", "d: &d\n  a: 1\n  b: 1\ne:\n  b: 1\n"],
    ["yaml", "d: &d [1]\ne: *d\n", "{ d: null }", "e: [1]\n"],
    [
      "json",
      '{\n    "a": 1,\n    "b": 1\n}\n',
      "{ b: null, a: { c: [1] } }",
      '{\n    "a": {\n        "c": [\n            1\n        ]\n    }\n}\n',
    ],
    ["json", "{}\n", "{ __proto__: 1 }", '{\n  "__proto__": 1\n}\n'],
    ["toml", "[a]\nx = 1\n", "{ a: { y: [1], z: { k.k: v } } }", '[a]\nx = 1\ny = [1]\n\n[a.z]\n"k.k" = "v"\n'],
    ["toml", "", "{ a: { x: 1 } }", "[a]\nx = 1\n"],
  ])("edits %s %j with %s", async (format, text, patch, result) => {
    expect(await runWithLoads(() => applyMergePatch(source(text), data(patch), format))).toBe(result);
  });

  it("is refused for a file of several documents", () => {
    expect(() => applyMergePatch(source("a: 1\n---\nb: 1\n"), data("a: 2"), "yaml")).toThrow("which of the documents");
  });

  it("is found from two texts, unless it would not give the second", () => {
    const diff = (after) => diffAsMergePatch(source("a: 1\nb:\n  c: 1\n"), source(after), "yaml");
    expect(toPlain(diff("b:\n  c: 1\n  d: x\n"))).toEqual({ a: null, b: { d: "x" } });
    for (const after of ["a: null\nb:\n  c: 1\n", "a: 1 # why\nb:\n  c: 1\n", "a: ["])
      expect(diff(after)).toBeUndefined();
  });
});

describe("a JSON patch", () => {
  const patched = (operations) =>
    applyJsonPatch(source("l:\n  - a # first\n  - b\nx/y: 3.10\n"), data(operations), "yaml");

  it.each([
    ["{ op: add, path: /l/1, value: { k: v } }", "l:\n  - a # first\n  - k: v\n  - b\nx/y: 3.10\n"],
    ["{ op: add, path: /l/-, value: c }", "l:\n  - a # first\n  - b\n  - c\nx/y: 3.10\n"],
    ["{ op: remove, path: /l/0 }", "l:\n  - b\nx/y: 3.10\n"],
    [
      "{ op: test, path: /l, value: [a, b] }, { op: replace, path: /l/0, value: z }",
      "l:\n  - z # first\n  - b\nx/y: 3.10\n",
    ],
    ["{ op: move, from: /x~1y, path: /constructor }", "l:\n  - a # first\n  - b\nconstructor: 3.10\n"],
    ["{ op: copy, from: /l/1, path: /l/0 }", "l:\n  - b\n  - a # first\n  - b\nx/y: 3.10\n"],
  ])("applies %s", (operations, result) => expect(patched(`[${operations}]`)).toBe(result));

  it.each([
    "{ op: remove, path: /nope }",
    "{ op: replace, path: /l/2, value: 1 }",
    "{ op: add, path: /l/3, value: 1 }",
    "{ op: add, path: /a/b, value: 1 }",
    "{ op: add, path: /a }",
    "{ op: add, path: a, value: 1 }",
    "{ op: test, path: /l/0, value: b }",
    "{ op: move, from: /l, path: /l/0 }",
    "{ op: copy, from: l, path: /m }",
    "{ op: merge, path: /l }",
    "text",
  ])("names the line of %s", (operation) => {
    expect(() => patched(`- { op: test, path: /l/0, value: a }\n- ${operation}`)).toThrow(/^sidecar:2: /);
  });
});

describe("enforced keys", () => {
  it("take the template's value, add what is missing and remove what it lacks", () => {
    const repo = "a:\n    v: 18 # old\n    mine: 1\ngone: 1\nsame: {y: 1, x: 1}\n";
    const template = "a:\n  v: 22 # lts\nb:\n  c:\n    d: 3.10\n  other: 1\nsame: {x: 1, y: 1}\n";
    expect(takeKeys(source(repo), source(template), ["/a/v", "/b/c", "/gone", "/same", "/never"], "yaml")).toBe(
      "a:\n    v: 22 # lts\n    mine: 1\nsame: {y: 1, x: 1}\nb:\n    c:\n        d: 3.10\n",
    );
  });

  it("bring the items that a list lacks before an enforced one", () => {
    expect(takeKeys(source('{"l":[]}'), source('{"l":[1, 2]}'), ["/l/1"], "json")).toBe('{"l":[1, 2]}');
  });
});

describe("the values of keys", () => {
  it("are listed by pointer, with aliases resolved", () => {
    const values = keyValues(source("d: &d {a: 'x'}\ne/f:\n  <<: *d\n  l: [3.10]\n  m: {}\n"), "yaml");
    expect(Object.fromEntries(values)).toEqual({
      "/d/a": '"x"',
      "/e~1f/a": '"x"',
      "/e~1f/l": "[3.10]",
      "/e~1f/m": "{}",
    });
  });

  it("start with the document's number in a file of several", () => {
    expect([...keyValues(source("a: 1\n---\nb: 1\n"), "yaml").keys()]).toEqual(["/0/a", "/1/b"]);
  });

  it("are refused when aliases expand without bound", () => {
    const levels = Array.from({ length: 30 }, (_, level) => `k${level + 1}: &a${level + 1} [*a${level}, *a${level}]\n`);
    expect(() => keyValues(source(`k0: &a0 x\n${levels.join("")}`), "yaml")).toThrow("Aliases expand");
  });
});
