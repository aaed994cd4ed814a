import { expect, it } from "vitest";
import { coversPointer, expandPointer, parsePointer, stepFor } from "../../../src/core/key-pointer.js";
import { selector } from "../../../src/core/layers/graph/selector.js";

it("tells whole files from keys, each with its own exceptions", () => {
  const { file, keys } = selector(["ci", "!ci/own.yml", "**/package.json#/scripts/*", "!web/*#/scripts/*"]);
  expect(["ci/a.yml", "ci/own.yml", "package.json"].map(file)).toEqual([true, false, false]);
  expect(["package.json", "web/package.json", "ci/a.yml"].map(keys)).toEqual([["/scripts/*"], [], []]);
});

it.each([
  ["/jobs/*/runs-on", "/jobs/test/runs-on", true],
  ["/jobs", "/jobs/test/runs-on", true],
  ["/jobs/*", "/jobs", false],
  ["/a~1b", "/a/b", false],
  ["/job", "/jobs", false],
  ["/[*]/indent_size", "/[*]/indent_size", true],
  ["/[*]/indent_size", "/*.md/indent_size", false],
  ["/*/indent_size", "/[*]/indent_size", true],
])("%s covers %s: %s", (pattern, pointer, covers) => expect(coversPointer(pattern, pointer)).toBe(covers));

it.each(["*", "[*]", "[[*]", "*]", "*.md", "[*.md]", "~1/"])("names the key %s and no other", (key) => {
  expect(parsePointer(`/${stepFor(key)}`)).toEqual([key]);
  expect(expandPointer(`/${stepFor(key)}`, () => [key, "other"])).toEqual([[key]]);
});

it("expands a star to each key once", () => {
  expect(expandPointer("/a/*/c", () => ["x", "y", "x"])).toEqual([
    ["a", "x", "c"],
    ["a", "y", "c"],
  ]);
});
