import { describe, expect, it } from "vitest";
import { build, graphOf, openLocal, problemsOf, stack } from "../../support/layers.js";

const refs = (names) => names.map((name) => `../${name}`);
const family = (layers) =>
  Object.fromEntries(
    Object.entries(layers).map(([name, [parents = [], mixins = []]]) => [
      `${name}/treelay.json`,
      { parents: refs(parents), mixins: refs(mixins) },
    ]),
  );
const orderOf = async (layers) => (await graphOf(family(layers))).layers.map(({ dir }) => dir.label).join(" ");

describe("manifests", () => {
  it.each([
    ["treelay.json", '\ufeff// why\r\n{ "parents": ["../base",], "name": null, }\r\n'],
    ["treelay.yaml", "\ufeff---\r\n# why\r\nparents: [../base]\r\nmixins:\r\n"],
    ["treelay.yml", "parents:\n  - ../base\n"],
  ])("reads %s as people save it, and does not ship it", async (name, text) => {
    expect(await build({ "base/a": "a", [`leaf/${name}`]: text })).toEqual({ a: "a" });
  });

  it("reads the treelay key of package.json, and ships that file as it is", async () => {
    const text = '{ "name": "x", "treelay": { "parents": ["../base"] } }';
    expect(await build({ "base/a": "a", "leaf/package.json": text })).toEqual({ a: "a", "package.json": text });
  });

  it.each(["", "# nothing yet\n"])("takes %j for an empty manifest", async (text) => {
    expect(await build({ "leaf/treelay.yml": text, "leaf/a": "a" })).toEqual({ a: "a" });
  });

  it("names every bad key with its line", async () => {
    const text = "parent: [../base]\narrays: union\nvariables:\n  a:\n    defualt: 1\n";
    expect((await problemsOf(graphOf({ "leaf/treelay.yml": text }))).sort()).toEqual([
      'leaf/treelay.yml:1: Unknown key "parent". Did you mean "parents"?',
      expect.stringMatching(/^leaf\/treelay.yml:2: "arrays" cannot be "union"/),
      'leaf/treelay.yml:5: Unknown key "defualt" in "variables.a". Did you mean "default"?',
    ]);
  });

  it("refuses two manifests in one layer", async () => {
    const [problem] = await problemsOf(graphOf({ "leaf/treelay.json": {}, "leaf/treelay.yml": "" }));
    expect(problem).toContain("two manifests");
  });

  it("inherits from an abstract layer, but does not compile one", async () => {
    expect(await build(stack({ "treelay.json": { abstract: true }, a: "a" }, {}))).toEqual({ a: "a" });
    const [problem] = await problemsOf(build({ "leaf/treelay.json": { abstract: true } }));
    expect(problem).toMatch(/^leaf\/treelay.json:2: The layer is abstract/);
  });
});

describe("order", () => {
  it.each([
    ["the first parent above the second", { leaf: [["a", "b"]], a: [], b: [] }, "b a leaf"],
    ["a shared grandparent once, below both", { leaf: [["a", "b"]], a: [["o"]], b: [["o"]], o: [] }, "o b a leaf"],
    ["mixins above parents, the last highest", { leaf: [["p"], ["m", "n"]], p: [], m: [], n: [] }, "p m n leaf"],
    [
      "a mixin's parent directly below it",
      { leaf: [["p"], ["m", "n"]], p: [], m: [], n: [["q"]], q: [] },
      "p m q n leaf",
    ],
    ["a base that a mixin shares, once", { leaf: [["p"], ["m"]], p: [["o"]], m: [["o"]], o: [] }, "o p m leaf"],
    ["a parent's mixin directly below it", { leaf: [["p"]], p: [["o"], ["m"]], m: [], o: [] }, "o m p leaf"],
    [
      "a layer named twice, once",
      {
        leaf: [
          ["a", "b", "a"],
          ["m", "n", "m"],
        ],
        a: [],
        b: [],
        m: [],
        n: [],
      },
      "b a n m leaf",
    ],
  ])("puts %s", async (_, layers, order) => {
    expect(await orderOf(layers)).toBe(order);
  });

  it("gives each layer its role and its edges", async () => {
    const graph = await graphOf({
      ...stack({}, {}, { mixins: ["../m"], mounts: { lib: "../v" } }),
      "m/a": "",
      "v/a": "",
    });
    expect(graph.layers.map(({ role, mount }) => [role, mount])).toEqual([
      ["mount", "lib"],
      ["parent", undefined],
      ["mixin", undefined],
      ["self", undefined],
    ]);
    expect(graph.edges.map(({ from, kind, to }) => `${from.dir.label} ${kind} ${to.dir.label}`)).toEqual([
      "leaf parent base",
      "leaf mixin m",
      "leaf mount v",
    ]);
  });

  it("shows the path of a cycle", async () => {
    const [problem] = await problemsOf(orderOf({ leaf: [["a"]], a: [["b"]], b: [[], ["a"]] }));
    expect(problem).toContain("b/treelay.json:3: Layers form a cycle: a → b → a.");
  });

  it("shows the orders that contradict each other", async () => {
    const [problem] = await problemsOf(orderOf({ leaf: [["a", "b"]], a: [["x", "y"]], b: [["y", "x"]], x: [], y: [] }));
    expect(problem).toContain("x > y; y > x");
  });

  it("names every missing layer", async () => {
    expect(await problemsOf(orderOf({ leaf: [["a", "gone"]], a: [["lost"]] }))).toEqual([
      expect.stringMatching(/^leaf\/treelay.json:4: .*gone/),
      expect.stringMatching(/^a\/treelay.json:3: .*lost/),
    ]);
  });

  it("takes a thousand layers and refuses more", async () => {
    const chain = (length) =>
      Object.fromEntries(
        Array.from({ length }, (_, i) => [i ? `l${i}` : "leaf", [i < length - 1 ? [`l${i + 1}`] : []]]),
      );
    expect((await orderOf(chain(1000))).split(" ")).toHaveLength(1000);
    expect(await problemsOf(orderOf(chain(1001)))).toEqual([expect.stringContaining("more than 1000 layers")]);
  });
});

describe("mounts", () => {
  it("opens only the ref of the highest layer that names the path", async () => {
    const opened = [];
    const files = stack(
      { "treelay.json": { mounts: { z: "../old", a: "../v" } } },
      {},
      { mounts: { "./z/": "../new" } },
    );
    const graph = await graphOf({ ...files, "new/x": "", "v/x": "" }, (ref, ...rest) => {
      opened.push(ref);
      return openLocal(ref, ...rest);
    });
    expect(opened).not.toContain("../old");
    expect(graph.layers.map(({ dir }) => dir.label)).toEqual(["v", "new", "base", "leaf"]);
  });

  it("lets the lowest parent patch and delete inside a mount that the leaf declares", async () => {
    const files = stack({ "lib/a.append": "more\n", "lib/b.delete": "" }, {}, { mounts: { lib: "../v" } });
    expect(await build({ ...files, "v/a": "a\n", "v/b": "b\n" })).toEqual({ "lib/a": "a\nmore\n" });
  });

  it("copies a tree with no manifest as it is", async () => {
    const files = { "leaf/treelay.json": { mounts: { lib: "../v" } }, "v/x.patch": "diff", "v/page.tmpl": "{{ .Go }}" };
    expect(await build(files)).toEqual({ "lib/x.patch": "diff", "lib/page.tmpl": "{{ .Go }}" });
  });

  it("renders a tree that has a manifest by that manifest", async () => {
    const manifest = { ignore: ["skip"], variables: { n: { default: 1 } } };
    const files = { "leaf/treelay.json": { mounts: { lib: "../v" } }, "v/treelay.json": manifest };
    expect(await build({ ...files, "v/skip": "", "v/a.tmpl": "{{ n }}" })).toEqual({ "lib/a": "1" });
  });

  it.each([
    [{ lib: "../v", "lib/inner": "../v" }, "lies inside the mount"],
    [{ "../out": "../v" }, "not a plain path"],
    [{ "/etc": "../v" }, "not a plain path"],
    [{ ".": "../v" }, "not a plain path"],
    [{ ".git/hooks": "../v" }, "not a plain path"],
    [{ ".treelay": "../v" }, "holds the destination's state"],
  ])("refuses %j", async (mounts, message) => {
    expect(await problemsOf(build({ "leaf/treelay.json": { mounts }, "v/a": "" }))).toEqual([
      expect.stringContaining(message),
    ]);
  });
});
