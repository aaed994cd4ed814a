import { describe, expect, it } from "vitest";
import { entryOf, MODE } from "../../../src/core/tree.js";
import { build, compositionOf, problemsOf, stack } from "../../support/layers.js";

const link = (target) => entryOf(target, MODE.symlink);
const script = (text) => entryOf(text, MODE.executable);
const blank = (paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const pathsOf = async (...args) => Object.keys(await build(...args)).sort();

describe("what a layer ships", () => {
  it("leaves out git, packages, state, and its own manifest and lock", async () => {
    const left = [".git/config", "sub/.git", "node_modules/a", "sub/node_modules/a", ".treelay/x", "treelay.lock"];
    const kept = [".gitignore", ".gitmodules", "sub/treelay.json"];
    expect(await pathsOf(stack({}, blank([...left, ...kept])))).toEqual(kept);
  });

  it("leaves out a directory that was compiled into, and a submodule", async () => {
    const files = { ...blank(["build/.treelay/lock.json", "build/a", "a"]), sub: entryOf("", MODE.submodule) };
    expect(await pathsOf(stack({}, files))).toEqual(["a"]);
  });

  it.each([
    [["docs"], [".hidden.md", "a.md"]],
    [["./docs/"], [".hidden.md", "a.md"]],
    [["*.md"], ["docs/keep.md", "docs/x.md"]],
    [
      ["docs", "!docs/keep.md"],
      [".hidden.md", "a.md", "docs/keep.md"],
    ],
  ])("ignores %j", async (ignore, left) => {
    expect(await pathsOf(stack({}, blank([".hidden.md", "a.md", "docs/keep.md", "docs/x.md"]), { ignore }))).toEqual(
      left,
    );
  });

  it("ignores only its own files", async () => {
    expect(await build(stack({ a: "base" }, { a: "leaf" }, { ignore: ["a"] }))).toEqual({ a: "base" });
  });

  it("ships verbatim files with their suffixes and braces", async () => {
    const files = { "patches/x.patch": "diff", "patches/{{ a }}.tmpl": "{{ a }}" };
    expect(await build(stack({}, files, { verbatim: ["patches/**"] }))).toEqual(files);
  });

  it("ships odd names, and a file whose whole name is a suffix", async () => {
    const names = ["-rf", ".patch", ".tmpl", "[id].tsx", "constructor", "é ü/a b"];
    expect(await pathsOf(stack({}, blank(names)))).toEqual(names);
  });

  it("hands on the very entry of a file that one layer gives, unread", async () => {
    const entry = {
      mode: MODE.file,
      id: "1",
      get bytes() {
        throw new Error("read");
      },
    };
    expect((await compositionOf(stack({ "broken.json": entry }, {}))).files.get("broken.json").entry === entry).toBe(
      true,
    );
  });
});

describe("modes and symlinks", () => {
  it("keeps the executable bit through rendering, appending and a sidecar, and lets a replacement drop it", async () => {
    const base = { a: script("a\n"), b: script("b\n"), c: script("c\n"), "d.tmpl": script("{{ 1 }}") };
    const leaf = { "a.append": "x\n", "b.treelay": "op: replace\ncontent: x", c: "plain" };
    const { files } = await compositionOf(stack(base, leaf));
    expect([..."abcd"].map((path) => files.get(path).entry.mode)).toEqual(["100755", "100755", "100644", "100755"]);
  });

  it("keeps a symlink as one, and replaces it whole", async () => {
    const base = { "a.json": "{}", "b.json": link("a.json"), "d/up": link("../a.json") };
    const { files } = await compositionOf(stack(base, { "a.json": link("b.json"), "b.json": "{}" }));
    expect([...files.values()].map(({ entry }) => entry.mode)).toEqual([MODE.symlink, MODE.file, MODE.symlink]);
  });

  it.each(["/etc/passwd", "../../x", "..\\..\\x", "C:/x", "other/../x", "../.git/hooks"])(
    "refuses a link to %s",
    async (target) => {
      expect(await problemsOf(build(stack({}, { "d/link": link(target) })))).toEqual([
        expect.stringMatching(/^leaf\/d\/link: /),
      ]);
    },
  );

  it("writes nothing through a symlink, and appends to none", async () => {
    expect(await problemsOf(build(stack({ d: link("e") }, { "d/a": "" })))).toEqual([
      expect.stringContaining("both a file and a directory"),
    ]);
    expect(await problemsOf(build(stack({ d: link("e") }, { "d.append": "x" })))).toEqual([
      expect.stringContaining("symlink"),
    ]);
  });
});

describe("clashes", () => {
  it.each([
    ["README.md", "readme.md"],
    ["Docs/a", "docs/b"],
    ["\u00e9", "e\u0301"],
  ])("reports %s against %s", async (lower, upper) => {
    expect(await problemsOf(build(stack({ [lower]: "" }, { [upper]: "" })))).toEqual([
      expect.stringContaining("differ only by case"),
    ]);
  });

  it("reports a file against a directory, until a tombstone settles it", async () => {
    const [problem] = await problemsOf(build(stack({ "docs/a": "" }, { docs: "file" })));
    expect(problem).toContain('leaf/docs: "docs" is both a file and a directory: see also base/docs/a.');
    expect(await build(stack({ "docs/a": "" }, { docs: "file", "docs.delete": "" }))).toEqual({ docs: "file" });
    expect(await build(stack({ docs: "" }, { "docs/a": "a", "docs.delete": "" }))).toEqual({ "docs/a": "a" });
  });

  it("reports two files of one layer that give one path", async () => {
    expect(await problemsOf(build(stack({}, { a: "", "a.tmpl": "" })))).toEqual([
      expect.stringContaining('gives "a" too'),
    ]);
  });
});

describe("paths", () => {
  const conditional = blank([
    "{% if on %}Dockerfile{% endif %}.tmpl",
    "{% if on %}ci{% endif %}/deep/a",
    "{% if on %}b.tmpl{% endif %}",
  ]);

  it("drops a file, and all below a directory, whose name renders empty", async () => {
    expect(await pathsOf(stack({}, conditional), { on: true })).toEqual(["Dockerfile", "b", "ci/deep/a"]);
    expect(await pathsOf(stack({}, conditional), { on: false })).toEqual([]);
  });

  it("does not render the content of a dropped file", async () => {
    expect(await build(stack({}, { "{% if false %}a{% endif %}.tmpl": "{{ missing }}" }))).toEqual({});
  });

  it("lets a value hold directories, but never a suffix", async () => {
    expect(await pathsOf(stack({}, { "{{ d }}/{{ f }}": "" }), { d: "com/acme", f: "x.delete" })).toEqual([
      "com/acme/x.delete",
    ]);
    expect(await pathsOf(stack({}, { "{{ d }}/a": "" }), { d: "." })).toEqual(["a"]);
  });

  it.each(["..", "/etc", "a/../..", ".git", ".GIT/hooks", "a\\..\\..", "C:", ".treelay"])(
    "refuses the directory %s",
    async (d) => {
      await expect(build(stack({}, { "{{ d }}/a": "" }), { d })).rejects.toMatchObject({ code: "unsafe" });
    },
  );
});

it("lets the highest layer that speaks of a file decide between once and enforce", async () => {
  const base = { "treelay.json": { once: ["*.md", "src"], enforce: ["ci.yml"] } };
  const { isOnce, enforce } = await compositionOf(
    stack(base, {}, { once: ["ci.yml"], enforce: ["SECURITY.md", "a.json#/x"] }),
  );
  expect(["README.md", "src/a", "ci.yml", "SECURITY.md", "other"].filter(isOnce)).toEqual([
    "README.md",
    "src/a",
    "ci.yml",
  ]);
  expect(enforce).toEqual(["ci.yml", "SECURITY.md", "a.json#/x"]);
});
