import { describe, expect, it } from "vitest";
import { clean, conflict, markers, merge } from "./merging.js";

/** Each row is a name, then the base, the repo's version, the template's and the result. */
const merges = (path, rows) =>
  it.each(rows)("%s", async (_, base, repo, template, result) => {
    expect(await merge(path, base, repo, template)).toEqual(
      result.includes("<<<<<<<") ? conflict(result) : clean(result),
    );
  });

describe("JSON", () => {
  merges("package.json", [
    [
      "takes edits to neighbouring keys",
      '{\n  "a": 1,\n  "b": 1\n}\n',
      '{\n  "a": 1.10,\n  "b": 1\n}\n',
      '{\n  "a": 1,\n  "b": 9007199254740993\n}\n',
      '{\n  "a": 1.10,\n  "b": 9007199254740993\n}\n',
    ],
    [
      "mends commas when both add a last key",
      '{\n  "z": 1\n}\n',
      '{\n  "z": 1,\n  "r": 1\n}\n',
      '{\n  "z": 1,\n  "t": 1\n}\n',
      '{\n  "z": 1,\n  "r": 1,\n  "t": 1\n}\n',
    ],
    [
      "keeps a sorted map sorted",
      '{"a":1,"z":1}',
      '{"a":1,"n":1,"z":1}',
      '{"a":1,"b":1,"z":1}',
      '{"a":1,"b":1,"n":1,"z":1}',
    ],
    [
      "gives new keys the repo's indentation",
      '{\n  "a": 1\n}\n',
      '{\n\t"a": 2\n}\n',
      '{\n  "a": 1,\n  "b": {\n    "c": [\n      1\n    ]\n  }\n}\n',
      '{\n\t"a": 2,\n\t"b": {\n\t\t"c": [\n\t\t\t1\n\t\t]\n\t}\n}\n',
    ],
    [
      "keeps trailing commas and comments",
      '{\n  "a": 1, // one\n}\n',
      '{\n  "a": 2, // one\n}\n',
      '{\n  "a": 1, // first\n  /* new */\n  "b": 1,\n}\n',
      '{\n  "a": 2, // first\n  /* new */\n  "b": 1,\n}\n',
    ],
    [
      "fills an empty map from both sides",
      '{\n  "a": {}\n}\n',
      '{\n  "a": {\n    "r": 1\n  }\n}\n',
      '{\n  "a": {\n    "t": 1\n  }\n}\n',
      '{\n  "a": {\n    "r": 1,\n    "t": 1\n  }\n}\n',
    ],
    [
      "follows a list that the template spread over lines",
      '{\n  "a": ["x"]\n}\n',
      '{\n  "a": ["r", "x"]\n}\n',
      '{\n  "a": [\n    "x",\n    "t"\n  ]\n}\n',
      '{\n  "a": [\n    "r",\n    "x",\n    "t"\n  ]\n}\n',
    ],
    [
      "treats __proto__ and a repeated comment key as data",
      '{"//":1,"//":2}',
      '{"//":1,"//":3}',
      '{"__proto__":1,"//":1,"//":2}',
      '{"__proto__":1,"//":1,"//":3}',
    ],
    [
      "adds once a key that both added in different places",
      '{\n"b": 1,\n"c": 1\n}\n',
      '{\n"x": 1,\n"b": 1,\n"c": 1\n}\n',
      '{\n"b": 1,\n"c": 1,\n"x": 1\n}\n',
      '{\n"x": 1,\n"b": 1,\n"c": 1\n}\n',
    ],
    [
      "marks one key and merges its neighbours",
      '{\n"a": 1,\n"b": 1,\n"c": 1\n}\n',
      '{\n"a": 2,\n"b": 2,\n"c": 1\n}\n',
      '{\n"a": 1,\n"b": 3,\n"c": 3\n}\n',
      `{\n"a": 2,\n${markers('"b": 2,\n', '"b": 1,\n', '"b": 3,\n')}"c": 3\n}\n`,
    ],
    [
      "puts a comma that depends on the choice inside the markers",
      '{\n"a": 1,\n"b": 1\n}\n',
      '{\n"a": 1\n}\n',
      '{\n"a": 1,\n"b": 2\n}\n',
      `{\n${markers('"a": 1\n', '"a": 1,\n"b": 1\n', '"a": 1,\n"b": 2\n')}}\n`,
    ],
  ]);
});

describe("YAML", () => {
  merges("ci.yml", [
    [
      "refuses a line merge that would repeat a key",
      "a: 1\nb: 1\n",
      "x: 1\na: 1\nb: 1\n",
      "a: 1\nb: 1\nx: 2\n",
      `${markers("x: 1\n", "", "x: 2\n")}a: 1\nb: 1\n`,
    ],
    [
      "takes one side's comment and the other's value",
      "# old\na: 1 # was\n",
      "# new\na: 1 # is\n",
      "# old\na: 3.10 # was\n",
      "# new\na: 3.10 # is\n",
    ],
    [
      "keeps a heading in place when both add below it",
      "# Tools\na: 1\n",
      "# Tools\nr: 1\na: 1\n",
      "# All tools\nt: 1\na: 1\n",
      "# All tools\nt: 1\nr: 1\na: 1\n",
    ],
    [
      "keeps both wordings of a comment",
      "# a\nk: 1 # d\n",
      "# b\nk: 1 # e\n",
      "# c\nk: 1 # f\n",
      "# b\n# c\nk: 1 # e # f\n",
    ],
    [
      "keeps each comment with its value in a conflict",
      "k: a # v1\n",
      "k: b # v2\n",
      "k: c # v3\n",
      markers("k: b # v2\n", "k: a # v1\n", "k: c # v3\n"),
    ],
    [
      "takes a comment between a key and its value",
      "k:\n  [a]\n",
      "k:\n  [a, b]\n",
      "k: # why\n  [a]\n",
      "k: # why\n  [a, b]\n",
    ],
    [
      "follows a template that changed its indentation",
      "a:\n  b: 1\n",
      "a:\n  b: 1\n  r:\n    x: 1\n",
      "a:\n    b: 2\n",
      "a:\n    b: 2\n    r:\n        x: 1\n",
    ],
    [
      "reads brackets and quotes that end under their key",
      "l: [\n  a, # one\n]\nq: 'x\ny'\nv: 1\n",
      "l: [\n  a, # one\n  r,\n]\nq: 'z\ny'\nv: 1\n",
      "l: [\n  a, # one\n  t,\n]\nq: 'x\ny'\nv: 2\n",
      "l: [\n  a, # one\n  r,\n  t,\n]\nq: 'z\ny'\nv: 2\n",
    ],
    [
      "re-indents a block scalar and a list",
      "a:\n  b: 1\n  l:\n  - x\n",
      "a:\n    b: 2\n    l:\n        - x\n",
      "a:\n  b: 1\n  m:\n  - run: |\n      one\n\n        two\n  l:\n  - x\n",
      "a:\n    b: 2\n    m:\n        - run: |\n            one\n\n              two\n    l:\n        - x\n",
    ],
    [
      "merges a script by its lines",
      "run: |\n  a\n  b\n  c\nx: 1\n",
      "run: |\n  a\n  b\n  C\nx: 1\n",
      "run: |\n  A\n  b\n  c\nx: 2\n",
      "run: |\n  A\n  b\n  C\nx: 2\n",
    ],
    [
      "marks only the line of a script that both changed",
      "run: |\n  a\n  b\n  c\n",
      "run: |\n  A\n  b\n  r\n",
      "run: |\n  a\n  b\n  t\n",
      `run: |\n  A\n  b\n${markers("  r\n", "  c\n", "  t\n")}`,
    ],
    [
      "keeps anchors, aliases, merge keys and tags",
      "d: &d\n  a: 1\ne:\n  <<: *d\n",
      "d: &d\n  a: !Ref x\ne:\n  <<: *d\n  r: ~\n",
      "d: &d\n  a: 1\n  t: 1\ne:\n  <<: *d\n  u: *d\n",
      "d: &d\n  a: !Ref x\n  t: 1\ne:\n  <<: *d\n  r: ~\n  u: *d\n",
    ],
    ["takes a new anchor with the other side's value", "a: 1\n", "a: &v 1\nb: *v\n", "a: 2\n", "a: &v 2\nb: *v\n"],
    [
      "writes block entries into a flow map",
      "e:\n  a: 1\n",
      "e: { a: 1 }\n",
      "e:\n  a: 1\n  b: x, y\n",
      'e: { a: 1, b: "x, y" }\n',
    ],
    [
      "fills a key that had nothing after it",
      "on:\n  push:\n",
      "on:\n  push:\n    tags: [v1]\n",
      "on:\n  push:\n    branches: [main]\n",
      "on:\n  push:\n    tags: [v1]\n    branches: [main]\n",
    ],
    ["writes a map that both emptied as a map", "e:\n  a: 1\n  b: 1\n", "e:\n  b: 1\n", "e:\n  a: 1\n", "e: {}\n"],
    ["carries edits into a renamed key", "lint:\n  a: 1\n", "lint:\n  a: 2\n", "check:\n  a: 1\n", "check:\n  a: 2\n"],
    [
      "does not drop an edit with the key that the template removed",
      "a:\n  b: 1\nz: 1\n",
      "a:\n  b: 2\nz: 1\n",
      "z: 2\n",
      `${markers("a:\n  b: 2\n", "a:\n  b: 1\n", "")}z: 2\n`,
    ],
    [
      "pairs documents by kind and name",
      "kind: A\nmetadata: {name: x}\nv: 1\n",
      "kind: B\nmetadata: {name: x}\n---\nkind: A\nmetadata: {name: x}\nv: 1\nr: 1\n",
      "kind: A\nmetadata: {name: x}\nv: 2\n",
      "kind: B\nmetadata: {name: x}\n---\nkind: A\nmetadata: {name: x}\nv: 2\nr: 1\n",
    ],
    [
      "merges by lines what does not parse",
      "{{- if x }}\na: [\nb\n",
      "{{- if y }}\na: [\nb\n",
      "{{- if x }}\na: [\nc\n",
      "{{- if y }}\na: [\nc\n",
    ],
  ]);

  it("is not clean when one side's alias has lost its anchor to the other", async () => {
    const { kind } = await merge("a.yml", "a: &v 1\nm: 1\nn: 1\n", "a: &v 1\nm: 1\nn: 1\nb: *v\n", "m: 1\nn: 1\n");
    expect(kind).toBe("conflict");
  });
});

describe("TOML", () => {
  merges("pyproject.toml", [
    [
      "adds both sides' tables",
      "[a]\nx = 1\n",
      "[a]\nx = 1\n\n[tool.r]\ny = 1\n",
      "[a]\nx = 1\n\n# New\n[tool.t]\ny = 1\n",
      "[a]\nx = 1\n\n[tool.r]\ny = 1\n\n# New\n[tool.t]\ny = 1\n",
    ],
    [
      "leaves scattered tables where they are",
      "[t.a]\nx = 1\ny = 1\n[b]\n[t.c]\n",
      "[t.a]\nx = 2\ny = 1\n[b]\n[t.c]\n",
      "[t.a]\nx = 1\ny = 0x10\n[b]\n[t.c]\n",
      "[t.a]\nx = 2\ny = 0x10\n[b]\n[t.c]\n",
    ],
    [
      "keeps dotted and quoted keys",
      'a.b = 1\n"c.d" = 1\n',
      'a.b = 2\n"c.d" = 1\n',
      "a.b = 1\n\"c.d\" = 'x'\n",
      "a.b = 2\n\"c.d\" = 'x'\n",
    ],
    [
      "merges inside an inline table",
      's = { version = "1", features = ["a"] }\n',
      's = { version = "1", features = ["a", "b"] }\n',
      's = { version = "2", features = ["a"] }\n',
      's = { version = "2", features = ["a", "b"] }\n',
    ],
    [
      "follows a table that the repo wrote another way",
      "[a]\nb = { x = 1 }\n",
      "[a]\n\n[a.b]\nx = 1\n",
      "[a]\nb = { x = 1, y = 2 }\n",
      "[a]\n\n[a.b]\nx = 1\ny = 2\n",
    ],
    [
      "does not take the last table's removal for its parent's",
      "[tool.a]\nx = 1\n",
      "z = 1\n",
      "[tool.a]\nx = 1\n\n[tool.b]\ny = 1\n",
      "z = 1\n\n[tool.b]\ny = 1\n",
    ],
    [
      "merges an array of tables by name",
      '[[bin]]\nname = "a"\nv = 1\n',
      '[[bin]]\nname = "a"\nv = 1\n\n[[bin]]\nname = "r"\n',
      '[[bin]]\nname = "a"\nv = 2\n',
      '[[bin]]\nname = "a"\nv = 2\n\n[[bin]]\nname = "r"\n',
    ],
    [
      "joins a table that both added in different places",
      "[m]\na = 1\nb = 1\n",
      "[x]\nr = 1\n\n[m]\na = 1\nb = 1\n",
      "[m]\na = 1\nb = 1\n\n[x]\nt = 1\n",
      "[x]\nr = 1\nt = 1\n\n[m]\na = 1\nb = 1\n",
    ],
  ]);
});

describe("lists", () => {
  merges("ci.yml", [
    [
      "adds a step beside one whose version was bumped",
      "- uses: a/b@v1\n",
      "- uses: a/b@v1\n  with: {x: 1}\n- run: make\n",
      "- uses: a/b@v2\n",
      "- uses: a/b@v2\n  with: {x: 1}\n- run: make\n",
    ],
    [
      "follows a step that was renamed",
      "- name: A\n  run: make\n",
      "- name: B\n  run: make\n",
      "- name: A\n  if: x\n  run: make\n",
      "- name: B\n  if: x\n  run: make\n",
    ],
    [
      "follows an item that was moved",
      "- id: a\n- id: b\n",
      "- id: b\n- id: a\n",
      "- id: a\n  x: 1\n- id: b\n",
      "- id: b\n- id: a\n  x: 1\n",
    ],
    [
      "does not give one variable's value to another",
      "- name: A\n  value: 1\n",
      "- name: B\n  value: 1\n",
      "- name: A\n  value: 2\n",
      `- name: B\n  value: 1\n${markers("", "- name: A\n  value: 1\n", "- name: A\n  value: 2\n")}`,
    ],
    [
      "bumps one dependency and adds another",
      "[requests>=2, click]\n",
      "[requests>=2, rich, click]\n",
      "[requests>=3, click]\n",
      "[requests>=3, rich, click]\n",
    ],
    [
      "marks a dependency that both added in different versions",
      "- a\n- b\n",
      "- rich>=1\n- a\n- b\n",
      "- a\n- b\n- rich>=2\n",
      `${markers("- rich>=1\n", "", "- rich>=2\n")}- a\n- b\n`,
    ],
    [
      "marks an item that both replaced",
      "- main\n",
      "- trunk\n",
      "- next\n",
      markers("- trunk\n", "- main\n", "- next\n"),
    ],
    ["merges a tuple place by place", "[1, 2]\n", "[5, 2]\n", "[1, 5]\n", "[5, 5]\n"],
    [
      "merges distant edits to a command line",
      "args: [serve, --port, 80]\n",
      "args: [serve, --port, 90]\n",
      "args: [-v, serve, --port, 80]\n",
      "args: [-v, serve, --port, 90]\n",
    ],
    [
      "merges the values of neighbouring flags",
      "args: [--a=1, --b=1]\n",
      "args: [--a=2, --b=1]\n",
      "args: [--a=1, --b=2]\n",
      "args: [--a=2, --b=2]\n",
    ],
  ]);

  it.each([
    ["both append", "command: [run]", "command: [run, a]", "command: [run, b]"],
    ["one changes a flag and the other its value", "x: [--port, 80]", "x: [--socket, 80]", "x: [--port, 90]"],
    ["both add one flag", "x: [a, b]", "x: [--port, 1, a, b]", "x: [a, b, --port, 2]"],
    ["both give a rule options", "x: [error]", "x: [error, always]", "x: [error, never]"],
    ["both add a step of one name and another kind", "[]", "[{name: A, run: x}]", "[{name: A, uses: y}]"],
    ["both move one item, differently", "[a, b, c, d, e]", "[b, c, a, d, e]", "[b, c, d, e, a]"],
  ])("asks a person when %s", async (_, base, repo, template) => {
    expect((await merge("a.yml", base, repo, template)).kind).toBe("conflict");
  });
});
