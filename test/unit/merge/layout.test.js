// Edits that real commits make beside their keys: moves, spacing, indentation and other spellings.
import { describe, expect, it } from "vitest";
import { clean, merge } from "./merging.js";

/** Each row is a name, the base, the two sides and the result, which must not depend on which side is the repo. */
const mergesEitherWay = (path, rows) =>
  it.each(rows)("%s", async (_, base, one, other, result) => {
    expect(await merge(path, base, one, other)).toEqual(clean(result));
    expect(await merge(path, base, other, one)).toEqual(clean(result));
  });

describe("YAML", () => {
  mergesEitherWay("a.yml", [
    ["drops a document marker", "---\na: 1\n", "a: 1\n", "---\na: 2\n", "a: 2\n"],
    ["drops blank lines at the end", "a: 1\n\n\n", "a: 1\n", "a: 2\n\n\n", "a: 2\n"],
    ["cleans a blank line", "a: 1\n  \nb: 1\n", "a: 1\n\nb: 1\n", "a: 2\n  \nb: 1\n", "a: 2\n\nb: 1\n"],
    ["indents a comment", "a:\n# c\n  b: 1\n", "a:\n  # c\n  b: 1\n", "a:\n# c\n  b: 2\n", "a:\n  # c\n  b: 2\n"],
    [
      "keeps the lines of a quoted text indented past its dash",
      "l:\n  - 'a\n\n    b\n\n    c'\n",
      "l:\n- 'a\n\n  b\n\n  c'\n",
      "l:\n  - n\n  - 'a\n\n    b\n\n    c'\n",
      "l:\n- n\n- 'a\n\n  b\n\n  c'\n",
    ],
    ["pads a list", "l: [a, b]\n", "l: [ a, b ]\n", "l: [a, b, c]\n", "l: [ a, b, c ]\n"],
    [
      "re-indents one map of several",
      "a:\n  x: 1\nb:\n  x: 1\nc:\n    x: 1\n",
      "a:\n  x: 1\nb:\n  x: 1\nc:\n  x: 1\n",
      "a:\n  x: 1\nb:\n  x: 1\nc:\n    x: 2\n",
      "a:\n  x: 1\nb:\n  x: 1\nc:\n  x: 2\n",
    ],
    [
      "does not take a removed key for a change of style",
      "a:\n    x: 1\nb:\n  y: 1\nc: 1\n",
      "b:\n  y: 1\nc: 2\n",
      "a:\n    x: 1\nb:\n  y: 1\nc: 1 # why\nt:\n    k: 1\n",
      "b:\n  y: 1\nc: 2 # why\nt:\n    k: 1\n",
    ],
    [
      "keeps a reworded comment above the key that was moved",
      "# C\nc: 1\n# B\nb: 1\n# A\na: 1\n",
      "# B\nb: 1\n# A\na: 1\n# C\nc: 1\n",
      "# See\nc: 2\n# B\nb: 1\n# A\na: 1\n",
      "# B\nb: 1\n# A\na: 1\n# See\nc: 2\n",
    ],
    [
      "removes a moved key with its comment",
      "# C\nc: 1\n# B\nb: 1\n# A\na: 1\n",
      "# B\nb: 1\n# A\na: 1\n# C\nc: 1\n",
      "# B\nb: 1\n# A\na: 2\n",
      "# B\nb: 1\n# A\na: 2\n",
    ],
    [
      "keeps the comments of an emptied map",
      "e:\n  a: 1\n  b: 1\n",
      "e:\n  b: 1\n",
      "e:\n  a: 1\n  # b: 1\n",
      "e: {}\n  # b: 1\n",
    ],
  ]);

  it("adds no blank line between two keys that were added after one", async () => {
    const merged = await merge("a.yml", "a: 1\n\nz: 1\n", "a: 1\n\nr: 1\nz: 1\n", "a: 1\n\nt: 1\nz: 1\n");
    expect(merged).toEqual(clean("a: 1\n\nr: 1\nt: 1\nz: 1\n"));
  });
});

describe("JSON", () => {
  mergesEitherWay("a.json", [
    ["adds a trailing comma", '{\n"a": 1\n}\n', '{\n"a": 1,\n}\n', '{\n"a": 2\n}\n', '{\n"a": 2,\n}\n'],
    [
      "leaves no comma after what is now the last key",
      '{\n"a": 1,\n"b": 1,\n"c": 1\n}\n',
      '{\n"a": 1,\n"n": 1,\n"b": 1,\n"c": 1\n}\n',
      '{\n"a": 1\n}\n',
      '{\n"a": 1,\n"n": 1\n}\n',
    ],
    [
      "leaves no comma after a key added to a map that the other side emptied",
      '{\n"a": 1,\n"b": 1,\n"c": 1\n}\n',
      '{\n"a": 1,\n"n": 1,\n"b": 1,\n"c": 1\n}\n',
      "{\n}\n",
      '{\n"n": 1\n}\n',
    ],
    ["spaces its colons", '{"a":1}', '{"a": 1}', '{"a":2}', '{"a": 2}'],
    [
      "keeps a new line that strays from its neighbours",
      '{\n  "a": 1\n}\n',
      '{\n  "a": 1,\n   "b": 1\n}\n',
      '{\n  "a": 2\n}\n',
      '{\n  "a": 2,\n   "b": 1\n}\n',
    ],
    [
      "keeps commas at the start of lines",
      '{ "a": 1\n, "b": 1\n}\n',
      '{ "a": 1\n, "b": 1\n, "c": 1\n}\n',
      '{ "a": 1\n, "b": 2\n}\n',
      '{ "a": 1\n, "b": 2\n, "c": 1\n}\n',
    ],
  ]);
});

describe("TOML", () => {
  mergesEitherWay("a.toml", [
    [
      "keeps an edit to a dotted key whose table also has a header below it",
      "[r]\nn = 1\nlint.a = 1\n\n[r.lint.more]\nx = 1\n",
      "[r]\nn = 2\nlint.a = 1\n\n[r.lint.more]\nx = 1\n",
      "[r]\nn = 1\nlint.a = 2\n\n[r.lint.more]\nx = 1\n",
      "[r]\nn = 2\nlint.a = 2\n\n[r.lint.more]\nx = 1\n",
    ],
    [
      "moves a table away from its siblings",
      "[t.a]\nx = 1\n\n[t.b]\ny = 1\n\n[c]\nz = 1\n",
      "[t.b]\ny = 1\n\n[c]\nz = 1\n\n[t.a]\nx = 1\n",
      "[t.a]\nx = 2\n\n[t.b]\ny = 1\n\n[c]\nz = 1\n",
      "[t.b]\ny = 1\n\n[c]\nz = 1\n\n[t.a]\nx = 2\n",
    ],
    [
      "keeps an array that both emptied, where one side still writes it in brackets",
      "a = [{ x = 1 }, { y = 1 }]\n",
      "[[a]]\nx = 1\n",
      "a = [{ y = 1 }]\n",
      "a = []\n",
    ],
    [
      "gathers scattered tables",
      "[t.a]\nx = 1\n\n[c]\nz = 1\n\n[t.b]\ny = 1\n",
      "[t.a]\nx = 1\n\n[t.b]\ny = 1\n\n[c]\nz = 1\n",
      "[t.a]\nx = 1\n\n[c]\nz = 2\n\n[t.b]\ny = 2\n",
      "[t.a]\nx = 1\n\n[t.b]\ny = 2\n\n[c]\nz = 2\n",
    ],
    [
      "adds a table away from its siblings",
      "[t.a]\nx = 1\n\n[c]\nz = 1\n",
      "[t.a]\nx = 1\n\n[c]\nz = 1 # why\n\n[t.b]\ny = 1\n",
      "[t.a]\nx = 1\n\n[c]\nz = 2\n",
      "[t.a]\nx = 1\n\n[c]\nz = 2 # why\n\n[t.b]\ny = 1\n",
    ],
    [
      "keeps a key's spelling in an inline table",
      "a = {b=1, c=1}\n",
      'a = {b=1, c=1, "d"=1}\n',
      "a = {b=2, c=1}\n",
      'a = {b=2, c=1, "d"=1}\n',
    ],
  ]);
});

it("does not give one key's edit to another that has the same old value", async () => {
  const uses = (name, more = "") => `${name} = { workspace = true${more} }\n`;
  expect((await merge("a.toml", uses("log"), uses("log", ", optional = true"), uses("rand"))).kind).toBe("conflict");
});
