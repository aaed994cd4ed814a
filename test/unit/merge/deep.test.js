import { describe, expect, it } from "vitest";
import { deepMerge } from "../../../src/core/merge/layering/deep-merge.js";
import { runWithLoads } from "../../../src/core/need.js";

const deep = (format, lower, upper, options) =>
  runWithLoads(() => deepMerge({ text: lower, file: "lower" }, { text: upper, file: "upper" }, { format, ...options }));

const merges = (format, rows) =>
  it.each(rows)("%s", async (_, lower, upper, result, options) =>
    expect(await deep(format, lower, upper, options)).toBe(result),
  );

describe("YAML", () => {
  merges("yaml", [
    [
      "changes one line and keeps the rest",
      "# Top\na:   'x'  # why\nb: 3.10\n",
      "a: 3.20\n",
      "# Top\na:   3.20  # why\nb: 3.10\n",
    ],
    [
      "carries the upper file's comments",
      "a:\n    b: 1\n",
      "# Upper\na:\n  # About c\n  c:\n    d: 1 # one\n",
      "# Upper\na:\n    b: 1\n    # About c\n    c:\n        d: 1 # one\n",
    ],
    [
      "keeps a byte order mark, CRLF and a missing final newline",
      "\uFEFFa: 1\r\nb: 1",
      "c: 1\n",
      "\uFEFFa: 1\r\nb: 1\r\nc: 1",
    ],
    [
      "gives up tabs when JSON-style YAML has to become a block",
      '{\n\t"m": {\n\t\t"x": [\n\t\t\t1\n\t\t]\n\t},\n\t"e": {}\n}\n',
      "e:\n  # c\n  q: 1\n",
      '"m": {\n  "x": [\n    1\n  ]\n}\n"e":\n  # c\n  q: 1\n',
    ],
    ["brings no tabs into a block", "a: 1\n", '{\n\t"m": {\n\t\t"x": 1\n\t}\n}\n', 'a: 1\n"m": {\n  "x": 1\n}\n'],
    [
      "keeps tabs between brackets",
      '{\n\t"a": {\n\t\t"b": 1\n\t}\n}\n',
      '{\n  "m": {\n    "x": 1\n  }\n}\n',
      '{\n\t"a": {\n\t\t"b": 1\n\t},\n\t"m": {\n\t\t"x": 1\n\t}\n}\n',
    ],
    ["keeps a line of spaces out of a block scalar", "a: 1\n    \nb: 1\n", "a: |\n  x\n", "a: |\n  x\n\nb: 1\n"],
    ["keeps a line with a tab out of a block scalar", "a: 1\n \t\n", "b: >-\n x\n", "a: 1\nb: >-\n x\n\n"],
    ["leaves a line of spaces that no scalar takes in", "a: |\n  x\n  \nb: 1\n", "b: 2\n", "a: |\n  x\n  \nb: 2\n"],
    [
      "keeps a comment out of a scalar that states its indentation",
      "a: 1\n  # c\nb: 1\n",
      "a: |2\n    x\n",
      "a: |2\n    x\n# c\nb: 1\n",
    ],
    ["leaves a line of spaces after an empty block scalar", "a: |\n  \nb: 1\n", "b: 2\n", "a: |\n  \nb: 2\n"],
    [
      "leaves a line of spaces within a scalar's stated indentation",
      "a:\n  b: |2\n     x\n    \nc: 1\n",
      "c: 2\n",
      "a:\n  b: |2\n     x\n    \nc: 2\n",
    ],
    [
      "adds no line after the comments that end both files",
      "a: 1\n# one\n",
      "b: 1\n# two\n",
      "a: 1\nb: 1\n# one\n# two\n",
    ],
    [
      "adds no line after the comments that end both maps",
      "a:\n  b:\n    x: 1\n    # one\nc: 1\n",
      "a:\n  b:\n    x: 2\n    # two\n",
      "a:\n  b:\n    x: 2\n    # one\n    # two\nc: 1\n",
    ],
    [
      "takes a template's placeholder as one value",
      "a: {{ .a }}\nb:\n  k: 1\nc: [x]\n",
      "a: {{ .z }}\nb: {{ .b }}\nc:\n  - {{ .c }}\n",
      "a: {{ .z }}\nb: {{ .b }}\nc: [x, {{ .c }}]\n",
      { arrays: "concat" },
    ],
    ...["concat", "by-key"].map((arrays) => [
      `never adds to a tag's arguments with ${arrays}`,
      "a: !reference [.a, script]\nb: !reference [.a, script]\nc: !override [x]\n",
      "a: !reference [.b, script]\nb: [make]\nc: [y]\n",
      "a: !reference [.b, script]\nb: [make]\nc: !override [x, y]\n",
      { arrays },
    ]),
    ["indents the bracket that closes an empty list", "  a: 1\n", "b: [\n ]\n", "  a: 1\n  b: [\n   ]\n"],
    ["indents each line of an explicit key", "a: 1\n", "  ? b\n  : 1\n", "a: 1\n? b\n: 1\n"],
    ["ends a last block scalar with its line break", "a: 1", "b: |\n  x\n", "a: 1\nb: |\n  x\n"],
    [
      "keeps a comment out of the block scalar above it",
      "a: 1\n   # deep\nb: 1\n",
      "a: |\n  x\n",
      "a: |\n  x\n# deep\nb: 1\n",
    ],
    ["takes an empty list as a value", "l:\n  - a\n", "l: []\n", "l: []\n"],
    [
      "takes a written null, and passes over an empty key",
      "a: 1\nb:\n  c: 1\n",
      "a: null\nb:\nd:\n",
      "a: null\nb:\n  c: 1\nd:\n",
    ],
    ["passes over an upper file of comments", "a: 1\n", "# nothing\n", "a: 1\n"],
    ["fills a lower file of comments", "# nothing\n", "a: 1\n", "# nothing\na: 1\n"],
    ["fills a lower file that is only a document mark", "---\n", "a: 1\n", "---\na: 1\n"],
    ["fills an empty flow map in the upper's style", "a: {}\n", "a:\n  b: 1\n", "a:\n  b: 1\n"],
    ["adds to a flow map in its style", "a: {b: 1}\n", "a:\n  c:\n    - x\n", "a: {b: 1, c: [x]}\n"],
    ["keeps an anchor, so that its aliases follow", "a: &v 1\nb: *v\n", "a: 2\n", "a: &v 2\nb: *v\n"],
    [
      "edits a copy of what an alias shares",
      "a: &v\n  x: 1\nb: *v\n",
      "b:\n  y: 1\n",
      "a: &v\n  x: 1\nb:\n  x: 1\n  y: 1\n",
    ],
    [
      "merges into a map that << brings in",
      "a: &v\n  e:\n    x: 1\nb:\n  <<: *v\n",
      "b:\n  e:\n    y: 1\n",
      "a: &v\n  e:\n    x: 1\nb:\n  <<: *v\n  e:\n    x: 1\n    y: 1\n",
    ],
    [
      "lets the upper file's << override the lower's keys",
      "b:\n  x: 1\n",
      "a: &v\n  x: 2\nb:\n  <<: *v\n",
      "b:\n  x: 2\na: &v\n  x: 2\n",
    ],
    ["writes out an alias that would come before its anchor", "b: 1\n", "a: &v [x]\nb: *v\n", "b: [x]\na: &v [x]\n"],
    [
      "keeps apart two anchors of one name",
      "a: &v 1\nm: {}\nb: *v\n",
      "m: { c: &v 2 }\n",
      "a: &v 1\nm: { c: &v 2 }\nb: 1\n",
    ],
    [
      "pairs documents by kind and name",
      "kind: A\nmetadata: {name: x}\n---\nkind: B\nmetadata: {name: x}\n",
      "kind: B\nmetadata: {name: x}\nv: 1\n---\nkind: C\nmetadata: {name: x}\n",
      "kind: A\nmetadata: {name: x}\n---\nkind: B\nmetadata: {name: x}\nv: 1\n---\nkind: C\nmetadata: {name: x}\n",
    ],
    ["pairs other documents by their order", "a: 1\n---\nb: 1\n", "c: 1\n---\nd: 1\n", "a: 1\nc: 1\n---\nb: 1\nd: 1\n"],
    ["concatenates lists", "l:\n- a\n", "l: [a, b]\n", "l:\n- a\n- a\n- b\n", { arrays: "concat" }],
    [
      "joins lists by key",
      "- uses: a/b@v1\n  with: {x: 1}\n- name: T\n  l: [a]\n",
      "- name: T\n  l: [a, b]\n- uses: a/b@v2\n- run: new\n",
      "- uses: a/b@v2\n  with: {x: 1}\n- name: T\n  l: [a, b]\n- run: new\n",
      { arrays: "by-key" },
    ],
    [
      "passes over a key that does not tell items apart",
      "- {t: x, p: 1}\n- {t: x, p: 2}\n",
      "- {t: x, p: 2, v: 1}\n",
      "- {t: x, p: 1}\n- {t: x, p: 2, v: 1}\n",
      { arrays: "by-key", arrayKeys: ["t", "p"] },
    ],
  ]);
});

describe("JSON", () => {
  merges("json", [
    [
      "takes the lower file's tabs and the upper's spellings",
      '{\n\t"a": 1 // one\n}\n',
      '{\n  // Big\n  "b": {\n    "c": 9007199254740993\n  }\n}\n',
      '{\n\t"a": 1, // one\n\t// Big\n\t"b": {\n\t\t"c": 9007199254740993\n\t}\n}\n',
    ],
    ["stays on one line", '{ "a": 1 }', '{\n  "b": [\n    1\n  ]\n}\n', '{ "a": 1, "b": [1] }'],
    ["makes room for a comment", '{ "a": 1 }\n', '{\n  "b": 1 // one\n}\n', '{\n  "a": 1,\n  "b": 1 // one\n}\n'],
    ["treats __proto__ as a key", '{"__proto__":{"a":1}}', '{"__proto__":{"b":1}}', '{"__proto__":{"a":1,"b":1}}'],
  ]);
});

describe("TOML", () => {
  merges("toml", [
    [
      "adds keys to tables and tables to the file",
      "# Base\n\n[project]\nname = 'a'\n\n[tool.ruff]\nx = 1\n",
      "top = 1\n[tool.mypy] # types\ny = 1\n[project]\nv = 1_0\n",
      "# Base\n\ntop = 1\n\n[project]\nname = 'a'\nv = 1_0\n\n[tool.ruff]\nx = 1\n[tool.mypy] # types\ny = 1\n",
    ],
    [
      "writes a key as its new table needs",
      "[a]\nb.x = 1\nc = { x = 1 }\n",
      '[a.b]\n"y.z" = 2\n[a.c]\ny = 2\n',
      '[a]\nb.x = 1\nb."y.z" = 2\nc = { x = 1, y = 2 }\n',
    ],
    ["gives a header to a table that had none", "[a.b]\nx = 1\n", "a.y = 2\n", "[a]\ny = 2\n\n[a.b]\nx = 1\n"],
    ["replaces an array of tables", "[[p]]\nx = 1\n\n[z]\n", "p = []\n", "p = []\n\n[z]\n"],
    [
      "concatenates arrays of tables",
      "[[p]]\nx = 1\n",
      "p = [{ x = 2 }]\n",
      "[[p]]\nx = 1\n\n[[p]]\nx = 2\n",
      { arrays: "concat" },
    ],
  ]);
});

describe("a side that cannot be read", () => {
  it.each([
    ["yaml", "a: 1\nb: [\nc: 1\n", 3],
    ["yaml", "a: 1\n b: 1\n", 2],
    ["yaml", "a: 1\na: 2\n", 2],
    ["yaml", "a: 1\nb: *nowhere\n", 2],
    ["json", '{\n"a": 1\n"b": 1\n}', 3],
    ["json", '{\n"a": [1,', 2],
    ["toml", "a = 1\na = 2\n", 2],
    ["toml", "a = 1\n\nb = \n", 3],
  ])("names the file and line in %s %j", async (format, text, line) => {
    await expect(deep(format, "", text)).rejects.toMatchObject({ code: "layer", problems: [{ file: "upper", line }] });
  });

  it("says what to do about a mistake that it knows", async () => {
    const problems = [{ file: "upper", line: 2, hint: "Indent with spaces." }];
    await expect(deep("yaml", "", "a:\n\tb: 1\n")).rejects.toMatchObject({ problems });
  });

  it("refuses to write a key where the one above would take its value", async () => {
    await expect(deep("yaml", "? a\n", ": 1\n")).rejects.toMatchObject({
      code: "layer",
      problems: [{ file: "lower" }],
    });
  });

  it.each([
    ["json", "[".repeat(100_000)],
    ["yaml", "[".repeat(100_000)],
    ["yaml", Array.from({ length: 300 }, (_, depth) => `${" ".repeat(depth)}a:\n`).join("")],
    ["toml", `a = ${"[".repeat(500)}${"]".repeat(500)}`],
    ["toml", `[${"a.".repeat(5000)}a]`],
  ])("refuses deep nesting in %s", async (format, text) => {
    await expect(deep(format, text, text)).rejects.toMatchObject({ code: "limit" });
  });
});

describe("aliases that expand without bound", () => {
  const tower = (name, floors, body) =>
    Array.from({ length: floors }, (_, at) => `  ${name}${at + 1}: &${name}${at + 1} ${body(`*${name}${at}`)}\n`).join(
      "",
    );
  const file = (name, floors, body) =>
    `defs:\n  ${name}0: &${name}0 {${name}: 1}\n${tower(name, floors, body)}top: *${name}${floors}\n`;

  it.each([
    ["wide", 40, (alias) => `{x: ${alias}, y: ${alias}}`],
    ["deep", 5000, (alias) => `{x: ${alias}}`],
    ["inherited", 5000, (alias) => `{<<: ${alias}}`],
  ])("are refused when %s", async (_, floors, body) => {
    await expect(deep("yaml", file("a", floors, body), file("b", floors, body))).rejects.toMatchObject({
      code: "limit",
    });
  });

  it("are refused when they would have to be written out", async () => {
    const lower = file("a", 40, (alias) => `[${alias}, ${alias}]`);
    await expect(deep("yaml", lower, "defs: 1\n")).rejects.toMatchObject({ code: "limit" });
  });
});
