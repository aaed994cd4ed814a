import { describe, expect, it } from "vitest";
import { managedChanges } from "../../../src/core/update/changes.js";
import { readSummary } from "../../../src/core/update/state/state.js";
import { isUpToDate } from "../../../src/core/update/up-to-date.js";
import { compositionOf, executable, lines, Project } from "./project.js";

const sidecar = (path, ...blocks) => {
  const items = blocks.map(([id, content, more]) => ({ op: "block", id, content, ...more }));
  return { [`${path}.treelay`]: JSON.stringify(items.length === 1 ? items[0] : items) };
};
const make = (...blocks) => sidecar("Makefile", ...blocks);
const manifest = (fields) => ({ "treelay.json": JSON.stringify(fields) });
const marked = (id, body) => `# stagefreight:begin ${id}\n${body}# stagefreight:end ${id}\n`;
const html = (id, body) => `<!-- stagefreight:begin ${id} -->\n${body}<!-- stagefreight:end ${id} -->\n`;
const OWN = "all:\n\tcc\n";
const drift = ({ tree, state }) => managedChanges({ repo: tree }, state).map(({ path }) => path);

async function adopted(files, template, options) {
  const project = new Project(files);
  await project.update(template, options);
  return project;
}

describe("a block", () => {
  it.each([undefined, "keep", "take"])(
    "is added at the end under adopt: %s, and is all that is managed",
    async (adopt) => {
      const project = await adopted({ Makefile: executable(OWN) }, make(["a", "one"]), { adopt });
      expect(project.files.Makefile).toBe(OWN + marked("a", "one\n"));
      expect(project.entry("Makefile").mode).toBe("100755");
      expect((await project.update(make(["a", "one"]))).writes.size).toBe(0);
      expect(drift(project.edit({ Makefile: `${marked("a", "one\n")}new\n` }))).toEqual([]);
      expect(drift(project.edit({ Makefile: marked("a", "two\n") }))).toEqual(["Makefile"]);
    },
  );

  it("follows the repo's move, and merges with edits inside it", async () => {
    const project = await adopted({ Makefile: OWN }, make(["a", lines("x")]));
    project.edit({ Makefile: marked("a", lines("x", { 0: "ours" })) + OWN });
    await project.update(make(["a", lines("x", { 9: "theirs" })]));
    expect(project.files.Makefile).toBe(marked("a", lines("x", { 0: "ours", 9: "theirs" })) + OWN);
    expect((await project.update(make(["a", lines("x", { 0: "new", 9: "theirs" })]))).conflicts).toEqual(["Makefile"]);
    expect(project.files.Makefile).toMatch(/^# stagefreight:begin a\n<{7} repo\nours\n[\s\S]*end a\nall:\n\tcc\n$/);
  });

  it.each(["Makefile", "Makefile#/a"])("stays removed, until %s is enforced", async (rule) => {
    const project = (await adopted({ Makefile: OWN }, make(["a", "one"]))).edit({ Makefile: OWN });
    expect((await project.update(make(["a", "two"]))).changes).toEqual({ Makefile: "skipped" });
    expect(project.files.Makefile).toBe(OWN);
    const enforced = { ...make(["a", "two"]), ...manifest({ enforce: [rule] }) };
    const isCurrent = async ({ tree }) => isUpToDate(readSummary(tree), await compositionOf(enforced), tree);
    expect(await isCurrent(project)).toBe(false);
    await project.update(enforced);
    expect(project.files.Makefile).toBe(OWN + marked("a", "two\n"));
    expect(await isCurrent(project)).toBe(true);
  });

  it("is left to a repo that excludes it, unless it is kept", async () => {
    const project = await adopted({ Makefile: OWN }, make(["a", "one"], ["b", "one"]));
    await project.update(make(["a", "two"], ["b", "two"]), { excludedKeys: () => ["/*", "!/b"] });
    expect(project.files.Makefile).toBe(OWN + marked("a", "one\n") + marked("b", "two\n"));
  });

  it("follows a secret, which stays out of the state with the rest of the file", async () => {
    const template = {
      ...sidecar(".env", ["a", "KEY={{ key }}", { render: true }]),
      ...manifest({ variables: { key: { secret: true } } }),
    };
    const project = await adopted({ ".env": "OWN=private\n" }, template, { values: { key: "first-value" } });
    expect(drift(project)).toEqual([]);
    await project.update(template, { values: { key: "second-value" } });
    expect(project.files[".env"]).toBe(`OWN=private\n${marked("a", "KEY=second-value\n")}`);
    expect(project.stateText).not.toMatch(/private|-value/);
  });

  it("does not join the repo's text to a whole file that the template comes to give", async () => {
    const project = await adopted({ "a.md": "ours\n" }, sidecar("a.md", ["a", "one", { at: "top" }]));
    const plan = await project.update({ "a.md": "theirs\n", ...sidecar("a.md", ["a", "one", { at: "top" }]) });
    expect(plan.conflicts).toEqual(["a.md"]);
  });

  it("takes the file along only if it made it and nothing else is there", async () => {
    const template = { ...sidecar("a.sh", ["a", "x"]), ...sidecar("b.sh", ["a", "x"]), ...sidecar("c.sh", ["a", "x"]) };
    const project = await adopted({ "b.sh": "" }, template);
    await project.edit({ "c.sh": `${project.files["c.sh"]}own\n` }).update({});
    expect(project.files).toEqual({ "b.sh": "", "c.sh": "own\n" });
  });

  it.each([
    ["has no end", `# stagefreight:begin a\none\n${OWN}`, make(["a", "two"])],
    ["has no begin", `${OWN}one\n# stagefreight:end a\n`, {}],
    ["is doubled", marked("a", "one\n") + OWN + marked("a", "one\n"), make(["a", "two"])],
    ["holds another", marked("a", `one\n${marked("b", OWN)}`), {}],
    ["is edited and then dropped", marked("a", "ours\n"), {}],
  ])("that %s is a conflict, and no line is lost", async (_, text, template) => {
    const project = (await adopted({ Makefile: OWN }, make(["a", "one"]))).edit({ Makefile: text });
    expect((await project.update(template)).conflicts).toEqual(["Makefile"]);
    expect(project.files.Makefile).toBe(text);
  });

  it("comes from several layers, of which a higher one replaces by id", async () => {
    const template = {
      ...manifest({ parents: ["./base"] }),
      ...sidecar("base/Makefile", ["a", "low"], ["b", "low"]),
      ...make(["b", "high"], ["c", "high", { at: "top" }], ["d", "high", { at: "top" }]),
    };
    const { files } = await adopted({ Makefile: OWN }, template);
    expect(files.Makefile).toBe(
      marked("c", "high\n") + marked("d", "high\n") + OWN + marked("a", "low\n") + marked("b", "high\n"),
    );
  });

  it.each([
    ["once", manifest({ once: ["Makefile"] })],
    ["whole", {}],
  ])("is kept up in a file that a layer gives %s", async (_, rules) => {
    const template = (...blocks) => ({ ...rules, Makefile: "start\n", ...(blocks.length > 0 && make(...blocks)) });
    expect((await adopted({}, template(["a", "one"]))).files.Makefile).toBe(`start\n${marked("a", "one\n")}`);
    const project = await adopted({ Makefile: OWN }, template(["a", "one"]), { adopt: "keep" });
    await project.update(template(["a", "two"]));
    expect(project.files.Makefile).toBe(OWN + marked("a", "two\n"));
    await project.update(template());
    expect(project.files.Makefile).toBe(OWN);
    expect((await project.update(template())).writes.size).toBe(0);
  });

  it.each([
    ["a.sh", "#!/bin/sh\n", "echo\n", marked],
    ["a.md", "---\ntitle: x\n---\n", "# A\n", html],
    ["a.md", "\ufeff", "# A\n", html],
    ["a.xml", '<?xml version="1.0"?>\n', "<a/>\n", html, "<!-- x -->"],
    ["a.yml", "---\n", "a: 1\n---\nb: 2\n", marked, "x: 0"],
    ["Dockerfile", "# syntax=docker/dockerfile:1\n", "FROM x\n", marked],
  ])("goes to the top of %s, below %j", async (path, prologue, rest, mark, body = "x") => {
    const project = await adopted({ [path]: prologue + rest }, sidecar(path, ["a", body, { at: "top" }]));
    expect(project.entry(path).bytes.toString()).toBe(prologue + mark("a", `${body}\n`) + rest);
  });

  it.each([
    [sidecar("package.json", ["a", "x"]), 'no comment syntax is known for "package.json"'],
    [make([undefined, "x"]), "A block needs a name"],
    [make(["a b", "x"]), "Use letters and digits"],
    [make(["a", marked("b", "")]), "holds a marker"],
    [make(["a", "x"], ["a", "y"]), "an id of its own"],
  ])("is refused where it cannot work: %j", async (template, message) => {
    await expect(compositionOf(template)).rejects.toThrow(message);
  });

  it("never changes a byte outside its markers", async () => {
    let seed = 7;
    const pick = (items) => {
      seed = (seed * 48271) % 2147483647;
      return items[(seed >> 4) % items.length];
    };
    for (let round = 0; round < 150; round++) {
      const path = pick(["a.sh", "README.md", "README.rst", "a.yml"]);
      const end = pick(["\n", "\r\n"]);
      const some = Array.from({ length: pick([0, 1, 2, 5]) }, () =>
        pick(["", "é", "---", "#!/bin/sh", "a: 1", "# note"]),
      );
      const own = pick(["", "\ufeff"]) + some.join(end) + pick(["", end]);
      const project = new Project({ [path]: own });
      for (let step = 0; step < 4; step++) {
        const blocks = ["a", "b", "c"].flatMap((id) =>
          pick([true, true, false]) ? [[id, pick(["", "# x", "# ü\n\n# y\n"]), { at: pick(["top", "end"]) }]] : [],
        );
        expect((await project.update(blocks.length > 0 ? sidecar(path, ...blocks) : {})).conflicts).toEqual([]);
        const text = project.entry(path).bytes.toString();
        expect(text.match(/stagefreight:begin/g)?.length ?? 0).toBe(blocks.length);
        if (own.includes("\r\n")) expect(text).not.toMatch(/(?<!\r)\n/);
        const outside = (each) =>
          each
            .replace(/^\ufeff/, "")
            .split(/\r?\n/)
            .filter(Boolean);
        expect(outside(text.replace(/.*stagefreight:begin[\s\S]*?stagefreight:end.*/g, ""))).toEqual(outside(own));
        expect(drift(project)).toEqual([]);
      }
      await project.update({});
      expect(project.entry(path).bytes.toString(), path).toBe(own);
    }
  });
});

it.each([
  ["ci.yml", "a: 1\n", "a: 2", "b: 2"],
  ["x.toml", "[a]\nb = 1\n", "[a]", "[c]"],
])("makes a conflict of a block with which %s would not parse", async (path, own, clashing, fitting) => {
  const broken = new Project({ [path]: own });
  expect((await broken.update(sidecar(path, ["x", clashing]))).changes).toEqual({ [path]: "conflict" });
  expect(broken.files[path]).toBe(own);

  const project = await adopted({ [path]: own }, sidecar(path, ["x", fitting]));
  expect((await project.update(sidecar(path, ["x", clashing]))).changes).toEqual({ [path]: "conflict" });
  expect(project.files[path]).toBe(own + marked("x", `${fitting}\n`));
});
