import { describe, expect, it } from "vitest";
import { build, compositionOf, problemsOf, stack } from "../../support/layers.js";

const jsonOf = async (files, path = "a.json", given = {}) => JSON.parse((await build(files, given))[path]);

describe("the rules of the layer that creates a file", () => {
  const base = { "treelay.json": { merge: { "*.txt": "append" }, arrays: "concat" }, "a.txt": "a\n", "a.json": "[1]" };
  const leaf = { "a.txt": "b\n", "a.json": "[2]" };
  const outputOf = async (files) => [(await build(files))["a.txt"], await jsonOf(files)];

  it("hold for higher layers, unless those have their own", async () => {
    expect(await outputOf(stack(base, leaf))).toEqual(["a\nb\n", [1, 2]]);
    expect(await outputOf(stack(base, leaf, { merge: { "a.txt": "replace" }, arrays: "replace" }))).toEqual([
      "b\n",
      [2],
    ]);
  });

  it("are not changed by a layer that only adds to the file", async () => {
    const mixin = Object.entries(base).map(([path, content]) => [`mixin/${path}`, content]);
    const files = stack({ "a.txt": "0\n", "a.json": "[0]" }, leaf, { mixins: ["../mixin"] });
    expect(await outputOf({ ...files, ...Object.fromEntries(mixin) })).toEqual(["b\n", [2]]);
  });
});

describe("defaults", () => {
  it("replaces text, and appends .gitignore and logs", async () => {
    const layer = (text) => ({ "a.txt": text, "sub/.gitignore": text, "a.log": text });
    expect(await build(stack(layer("a\n"), layer("b\n")))).toEqual({
      "a.txt": "b\n",
      "sub/.gitignore": "a\nb\n",
      "a.log": "a\nb\n",
    });
  });

  it("replaces a binary file, whatever its name", async () => {
    expect(await build(stack({ "a.json": "{}" }, { "a.json": "\0\x01" }))).toEqual({ "a.json": "\0\x01" });
  });

  it("merges JSON by key, and takes an empty list for a value", async () => {
    const files = stack({ "a.json": { a: { x: 1, y: 1 }, list: [1] } }, { "a.json": { a: { y: 2 }, list: [] } });
    expect(await jsonOf(files)).toEqual({ a: { x: 1, y: 2 }, list: [] });
  });

  it("merges YAML and TOML into the lower file's text", async () => {
    const base = { "a.yml": "# top\npython: 3.10 # why\n", "a.toml": "# top\n[one]\na = 1\n" };
    const output = await build(stack(base, { "a.yml": "node: 24\n", "a.toml": "[two]\nb = 2\n" }));
    expect(output["a.yml"]).toBe("# top\npython: 3.10 # why\nnode: 24\n");
    expect(output["a.toml"]).toMatch(/^# top\n\[one\]\na = 1\n+\[two\]\nb = 2\n$/);
  });

  it.each([
    ["replace", [{ id: 1, b: 2 }]],
    ["concat", [{ id: 1, a: 1 }, { id: 2 }, { id: 1, b: 2 }]],
    ["by-key", [{ id: 1, a: 1, b: 2 }, { id: 2 }]],
  ])("joins lists by %s", async (arrays, list) => {
    const files = stack(
      { "a.json": { list: [{ id: 1, a: 1 }, { id: 2 }] } },
      { "a.json": { list: [{ id: 1, b: 2 }] } },
      { arrays },
    );
    expect(await jsonOf(files)).toEqual({ list });
  });

  it("names the layer, file and line of each side that does not parse", async () => {
    const files = stack({ "a.yml": "a: 1\nb: [\n", "b.json": "{}" }, { "a.yml": "c: 1\n", "b.json": '{\n"a": }' });
    expect(await problemsOf(build(files))).toEqual([
      expect.stringMatching(/^base\/a.yml:[23]: /),
      expect.stringMatching(/^leaf\/b.json:2: /),
    ]);
  });
});

describe("globs", () => {
  it("chooses each strategy", async () => {
    const merge = {
      "a.json": "replace",
      ".eslintrc": "deep-merge",
      b: "append",
      c: "prepend",
      d: "delete",
      e: "patch",
    };
    const base = { "a.json": '{"a":1}', ".eslintrc": '{"a":1}', b: "1\n", c: "1\n", d: "1\n", e: "1\n" };
    const leaf = { "a.json": '{"b":2}', ".eslintrc": '{"b":2}', b: "2\n", c: "2\n", d: "", e: "@@ -1 +1 @@\n-1\n+2\n" };
    const { ".eslintrc": merged, ...rest } = await build(stack(base, leaf, { merge }));
    expect(JSON.parse(merged)).toEqual({ a: 1, b: 2 });
    expect(rest).toEqual({ "a.json": '{"b":2}', b: "1\n2\n", c: "2\n1\n", e: "2\n" });
  });

  it.each([[{ "**/*.txt": "append", "d/*.txt": "prepend" }], [{ "d/*.txt": "prepend", "**/*.txt": "append" }]])(
    "lets the most specific glob of %j win",
    async (merge) => {
      expect(await build(stack({ "d/a.txt": "1\n" }, { "d/a.txt": "2\n" }, { merge }))).toEqual({
        "d/a.txt": "2\n1\n",
      });
    },
  );

  it("matches the output's name, dot paths too, and yields to a suffix", async () => {
    const files = stack(
      { ".d/a": "1\n", ".d/b": "1\n" },
      { ".d/a.tmpl": "2\n", ".d/b.prepend": "2\n" },
      { merge: { "**/?": "append" } },
    );
    expect(await build(files)).toEqual({ ".d/a": "1\n2\n", ".d/b": "2\n1\n" });
  });

  it("deletes inherited files that the layer has no copy of", async () => {
    expect(await build(stack({ "docs/a": "", b: "" }, {}, { merge: { "docs/**": "delete" } }))).toEqual({ b: "" });
  });
});

describe("suffixes", () => {
  it.each([
    ["a.append", "1", "2", "1\n2"],
    ["a.prepend", "1\n", "2", "2\n1\n"],
    ["a.append", "1\r\n", "2\n3\n", "1\r\n2\r\n3\r\n"],
    ["a.prepend", "\ufeff1\n", "\ufeff2\r\n", "\ufeff2\n1\n"],
    ["a.append", "", "2\n", "2\n"],
    ["a.append.tmpl", "1\n", "{{ 1 | plus: 1 }}\n", "1\n2\n"],
  ])("%s joins %j and %j", async (name, lower, upper, a) => {
    expect(await build(stack({ a: lower }, { [name]: upper }))).toEqual({ a });
  });

  it("keeps bytes that are not UTF-8", async () => {
    const { files } = await compositionOf(stack({ a: Buffer.from([0xe9, 10]) }, { "a.append": Buffer.from([0xfc]) }));
    expect([...files.get("a").entry.bytes]).toEqual([0xe9, 10, 0xfc]);
  });

  it("creates a file by appending to nothing, and acts on a file of its own layer", async () => {
    expect(await build(stack({}, { "a.append": "1\n", b: "1\n", "b.append": "2\n" }))).toEqual({
      a: "1\n",
      b: "1\n2\n",
    });
  });

  it("deletes a file or a directory, and remembers who did", async () => {
    const base = { a: "", "d/x": "", "d/e/y": "", dd: "" };
    const { files, deleted } = await compositionOf(stack(base, { "a.delete": "", "d.delete": "", "none.delete": "" }));
    expect([...files.keys()]).toEqual(["dd"]);
    expect([...deleted].map(([path, steps]) => `${path} ${steps.at(-1).source}`)).toEqual([
      "a a.delete",
      "d/e/y d.delete",
      "d/x d.delete",
    ]);
  });

  it("starts afresh above a tombstone", async () => {
    const files = stack({ "a.json": { old: 1 } }, { "a.json": { fresh: 1 } }, { mixins: ["../m"] });
    expect(await jsonOf({ ...files, "m/a.json.delete": "" })).toEqual({ fresh: 1 });
  });
});

describe("sidecars", () => {
  it.each([
    ["op: append\ncontent: |\n  2\n", "1\n2\n"],
    ["op: prepend\ncontent: '2'", "2\n1\n"],
    ["op: replace\ncontent: ''", ""],
    ["op: delete", undefined],
    ["\ufeffop: append\r\nwhen:\r\ncontent: |\r\n  2\r\n", "1\n2\n"],
    ["op: delete\nwhen: '{{ no }}'", "1\n"],
    ["op: delete\nwhen: false", "1\n"],
    ["op: delete\nwhen: '{{ n > 1 }}'", undefined],
    ["op: replace\ncontent: '{{ n }}'", "{{ n }}"],
    ["op: replace\nrender: true\ncontent: '{{ n }}'", "2"],
  ])("applies %j", async (sidecar, expected) => {
    expect((await build(stack({ a: "1\n" }, { "a.treelay": sidecar }), { no: false, n: 2 })).a).toBe(expected);
  });

  it("makes a file of its own layer conditional", async () => {
    const files = stack({}, { a: "1", "a.treelay": "op: delete\nwhen: '{{ drop }}'" });
    expect([await build(files, { drop: true }), await build(files, { drop: false })]).toEqual([{}, { a: "1" }]);
  });

  it("applies a merge patch, in which null removes a key", async () => {
    const sidecar = "op: merge\nrender: true\nmerge: { s: { old: null, '{{ k }}': '{{ v }}' } }";
    const files = stack({ "a.json": { s: { old: 1, kept: 1 } } }, { "a.json.treelay": sidecar });
    expect(await jsonOf(files, "a.json", { k: "key", v: 'a": "b' })).toEqual({ s: { kept: 1, key: 'a": "b' } });
  });

  it("renders a whole sidecar that is a template, and creates a file by a merge patch", async () => {
    const files = stack({}, { "a.json.treelay.tmpl": "op: merge\nmerge: { port: {{ port }} }" });
    expect(await jsonOf(files, "a.json", { port: 80 })).toEqual({ port: 80 });
  });

  it("applies a JSON Patch, and fails when one does not fit", async () => {
    const files = (path) =>
      stack(
        { "a.json": { l: [1, 3] } },
        { "a.json.treelay": `op: merge\njsonPatch:\n  - { op: add, path: ${path}, value: 2 }` },
      );
    expect(await jsonOf(files("/l/1"))).toEqual({ l: [1, 2, 3] });
    expect(await problemsOf(build(files("/x/y")))).toEqual([expect.stringMatching(/^leaf\/a.json.treelay:[23]: /)]);
  });

  it.each([
    ["op: apend", /:1: "op" cannot be "apend". Did you mean "append"/],
    ["content: x", /"op" is missing/],
    ["op: append", /:1: "op: append" has no payload/],
    ["op: append\npatch: x", /:2: "op: append" takes no "patch"/],
    ["op: delete\nwhne: x", /:2: Unknown key "whne"/],
    ["op: delete\nwhen: docker", /:2: The condition "docker" holds no Liquid/],
    ["op: append\nrender: true\ncontent: |\n  fine\n  {{ typo }}\n", /:5: Undefined variable "typo"/],
  ])("refuses %j", async (sidecar, message) => {
    expect(await problemsOf(build(stack({ a: "" }, { "a.treelay": sidecar })))).toEqual([
      expect.stringMatching(message),
    ]);
  });
});

it("records each contribution with the file that it left", async () => {
  const files = {
    ...stack({ "a.tmpl": "{{ 1 }}\n" }, { "a.treelay": "op: append\ncontent: '3'" }, { mixins: ["../m"] }),
    "m/a.append": "2\n",
  };
  const { layer, contributions } = (await compositionOf(files)).files.get("a");
  expect(layer).toBe("leaf");
  expect(
    contributions.map((c) => [c.layer.dir.label, c.source, c.strategy, c.chosenBy, c.rendered, `${c.entry.bytes}`]),
  ).toEqual([
    ["base", "a.tmpl", "create", "default", true, "1\n"],
    ["m", "a.append", "append", "suffix", false, "1\n2\n"],
    ["leaf", "a.treelay", "append", "sidecar", false, "1\n2\n3"],
  ]);
});
