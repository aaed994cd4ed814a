import { describe, expect, it } from "vitest";
import { parseYaml } from "../../../src/core/data/yaml.js";
import { overlayEntries } from "../../../src/core/merge/keyed/edit-entries.js";
import { readerOf } from "../../../src/core/merge/keyed/readers.js";
import { applyMergePatch } from "../../../src/core/merge/layering/merge-patch.js";
import { takeKeysInBytes } from "../../../src/core/merge/layering/take-keys.js";
import { clean, markers, merge, merges } from "./merging.js";

const kindOf = async (...sides) => (await merge(...sides)).kind;
const adopt = (path, repo, template) => merge(path, undefined, repo, template, { adoption: true });

const project = (...groups) =>
  `<Project>\n${groups.map((items) => `  <ItemGroup>\n${items.map((item) => `    ${item}\n`).join("")}  </ItemGroup>\n`).join("")}</Project>\n`;
const item = (name, version = "1", more = "") => `<PackageVersion Include="${name}" Version="${version}"${more} />`;
const properties = (...lines) => project(lines).replaceAll("ItemGroup", "PropertyGroup");
const dependency = (name, more = "") =>
  `<dependency><groupId>g</groupId><artifactId>${name}</artifactId>${more}</dependency>`;
const pom = (...lines) =>
  `<?xml version="1.0"?>\n<project>\n  <dependencies>\n${lines.map((line) => `    ${line}\n`).join("")}  </dependencies>\n</project>\n`;

describe("XML", () => {
  const [a, b, c] = ["A", "B", "C"].map((name) => item(name));
  merges("Directory.Packages.props", [
    [
      "merges neighbours",
      project([a, b]),
      project([item("A", "2"), b]),
      project([a, item("B", "3")]),
      project([item("A", "2"), item("B", "3")]),
    ],
    [
      "merges two attributes of one element",
      project([a]),
      project([item("A", "1", ' Pin="yes"')]),
      project([item("A", "2")]),
      project([item("A", "2", ' Pin="yes"')]),
    ],
    [
      "follows an item to another group",
      project([a, b], [c]),
      project([a], [c, b]),
      project([a, item("B", "2")], [c]),
      project([a], [c, item("B", "2")]),
    ],
    [
      "keeps once what both added to different groups",
      project([a], [b]),
      project([a], [b, c]),
      project([a, c], [b]),
      project([a], [b, c]),
    ],
    [
      "keeps sorted items sorted",
      project([a, item("X")]),
      project([a, b, item("X")]),
      project([a, c, item("X")]),
      project([a, b, c, item("X")]),
    ],
  ]);

  it("leaves the repo's item in the old group when the template moves its own to a labelled one", async () => {
    const split = (...groups) => project(...groups).replace(/(?<=<\/ItemGroup>\s+<ItemGroup)/, ' Label="t"');
    expect(await merge("a.props", project([a, b]), project([a, b, c]), split([], [a, b]))).toEqual(
      clean(split([c], [a, b])),
    );
  });

  it("conflicts over one item that both added, to different groups", async () => {
    expect(
      await kindOf("a.csproj", project([a], [b]), project([a], [b, item("C", "x")]), project([a, item("C", "y")], [b])),
    ).toBe("conflict");
  });

  it("conflicts when one side removes a property that the other has begun to use", async () => {
    const [dir, x, y] = ["<Dir>out</Dir>", "<X>1</X>", "<Y>1</Y>"];
    expect(
      await kindOf("a.props", properties(dir, x, y), properties(x, y), properties(dir, x, y, "<Z>$(Dir)</Z>")),
    ).toBe("conflict");
  });

  it("does not interleave the steps of a target, or elements that have no identity", async () => {
    const target = (step) =>
      `<Project>\n  <Target Name="t">\n    <Exec Command="a" />\n${step}  </Target>\n</Project>\n`;
    expect(await kindOf("a.targets", target(""), target("    <Copy />\n"), target("    <Delete />\n"))).toBe(
      "conflict",
    );
    const resources = (inner) =>
      `<project>\n  <resources>\n${inner && `    <resource>${inner}</resource>\n`}  </resources>\n</project>\n`;
    expect(await kindOf("pom.xml", resources(""), resources("<a>1</a>"), resources("<b>1</b>"))).toBe("conflict");
  });

  it("knows Maven's dependencies by their coordinates", async () => {
    const [x, y, scoped] = [dependency("x"), dependency("y"), dependency("x", "<scope>test</scope>")];
    expect(await merge("pom.xml", pom(x), pom(scoped), pom(x, y))).toEqual(clean(pom(scoped, y)));
  });

  it("keeps <clear/> above every source, and the declaration above all", async () => {
    const sources = (...lines) => `<s>\n${lines.map((line) => `  ${line}\n`).join("")}</s>\n`;
    const [clear, r, t, declaration] = ["<clear />", '<add key="r" />', '<add key="t" />', '<?xml version="1.0"?>\n'];
    expect(await adopt("nuget.config", declaration + sources(clear, r), `<!-- c -->\n${sources(t)}`)).toEqual(
      clean(`${declaration}<!-- c -->\n${sources(clear, t, r)}`),
    );
  });

  it("merges by lines what does not parse", async () => {
    expect(await merge("a.xml", "<a>\n1\n-\n2\n", "<a>\nr\n-\n2\n", "<a>\n1\n-\nt\n")).toEqual(clean("<a>\nr\n-\nt\n"));
  });

  it("adopts into the group that has the same properties", async () => {
    expect(await adopt("a.props", properties("<A>1</A>", "<R>1</R>"), properties("<T>1</T>", "<A>1</A>"))).toEqual(
      clean(properties("<T>1</T>", "<A>1</A>", "<R>1</R>")),
    );
  });
});

describe("INI", () => {
  merges("setup.cfg", [
    ["merges neighbours", "[m]\na = 1\nb = 1\n", "[m]\na = r\nb = 1\n", "[m]\na = 1\nb = t\n", "[m]\na = r\nb = t\n"],
    [
      "merges a list by item",
      "[run]\nomit =\n\ta\n",
      "[run]\nomit =\n\ta\n\tr\n",
      "[run]\nomit =\nx = 1\n",
      "[run]\nomit =\n\tr\nx = 1\n",
    ],
    ["takes an edit over a change of layout", "[m]\na = 1\n", "[m]\na=1\n", "[m]\na = 2\n", "[m]\na = 2\n"],
    [
      "follows a renamed section",
      "[old]\na = 1\nb = 1\n",
      "[old]\na = r\nb = 1\n",
      "[new]\na = 1\nb = 1\n",
      "[new]\na = r\nb = 1\n",
    ],
    [
      "conflicts over one key",
      "[m]\na = x\nb = 1\n",
      "[m]\na = r\nb = 1\n",
      "[m]\na = t\nb = 2\n",
      `[m]\n${markers("a = r\n", "a = x\n", "a = t\n")}b = 2\n`,
    ],
  ]);

  it.each([
    [
      "a key that both added, far apart",
      "[m]\na=1\nb=1\nc=1\n",
      "[m]\nK=r\na=1\nb=1\nc=1\n",
      "[m]\na=1\nb=1\nc=1\nk=t\n",
    ],
    ["a key added to a section that is gone", "[a]\nx=1\n\n[b]\ny=1\n", "[a]\nx=1\n\n[b]\ny=1\nz=1\n", "[a]\nx=1\n"],
    [
      "commands that both added",
      "[t]\ncommands =\n\ta\n",
      "[t]\ncommands =\n\ta\n\tr\n",
      "[t]\ncommands =\n\ta\n\tt\n",
    ],
    ["a comment that one side edited and the other made a setting", "[m]\n# a = 1\n", "[m]\na = 1\n", "[m]\n# a = 2\n"],
    ["neighbours in a section with a repeated key", "[m]\na=1\na=2\n", "[m]\na=r\na=2\n", "[m]\na=1\na=t\n"],
  ])("conflicts over %s", async (_, ...sides) => {
    expect(await kindOf("tox.ini", ...sides)).toBe("conflict");
  });

  it("with no base, gains keys and takes a list for one value", async () => {
    expect(await adopt(".flake8", "[f]\na = 1\n", "[f]\na=1\nb = 2\n")).toEqual(clean("[f]\na = 1\nb = 2\n"));
    expect((await adopt(".flake8", "[f]\nignore =\n  E1\n", "[f]\nignore =\n  E2\n")).kind).toBe("conflict");
  });

  it("keeps the narrower section of an .editorconfig last, and `root` first", async () => {
    const [python, markdown, all] = ["[*.py]\nindent_size = 4\n", "[*.md]\nx = 1\n", "[*]\nindent_size = 2\n"];
    expect(await adopt(".editorconfig", `${python}\n${markdown}`, `root = true\n\n${markdown}\n${all}`)).toEqual(
      clean(`root = true\n\n${all}\n${python}\n${markdown}`),
    );
  });

  it("reads values of several lines in .env and .properties as one", async () => {
    expect(await kindOf(".env", 'K="a\nb=1"\n', 'K="r\nb=1"\n', 'K="a\nb=2"\n')).toBe("conflict");
    expect(await merge("a.properties", "k=a\\\n  b\nx:1\n", "k=a\\\n  r\nx:1\n", "k=a\\\n  b\nx:2\n")).toEqual(
      clean("k=a\\\n  r\nx:2\n"),
    );
  });
});

describe("dependencies", () => {
  it("knows a requirement by its normalised name and its marker", async () => {
    const base = "a\nb\nc\n";
    expect(await kindOf("requirements.txt", base, `My_Lib<2\n${base}`, `${base}my-lib[x]>3\n`)).toBe("conflict");
    expect(await kindOf("requirements.txt", base, `x; os_name == "nt"\n${base}`, `${base}x\n`)).toBe("conflict");
  });

  it("follows a module from a line of its own into a block", async () => {
    const file = (rest) => `module m\n\n${rest}`;
    expect(
      await merge(
        "go.mod",
        file("require a.io/x v1.0.0\n"),
        file("require (\n\ta.io/x v1.0.0\n\ta.io/y v1.0.0\n)\n"),
        file("require a.io/x v1.1.0\n"),
      ),
    ).toEqual(clean(file("require (\n\ta.io/x v1.1.0\n\ta.io/y v1.0.0\n)\n")));
  });
});

describe("JSON5", () => {
  it("conflicts over a key that both added, however it is quoted", async () => {
    const file = (top, end) => `{\n${top}  a: 1,\n  b: 'x',\n  c: .5,\n${end}}\n`;
    expect(
      await kindOf(
        "renovate.json5",
        file("", ""),
        file("  automerge: true,\n", ""),
        file("", "  'automerge': false,\n"),
      ),
    ).toBe("conflict");
  });
});

describe("pointers", () => {
  const take = (path, into, from, ...keys) =>
    takeKeysInBytes(path, Buffer.from(into), Buffer.from(from), keys).toString();
  it.each([
    [
      "a.ini",
      "[s]\na = r\nb = r\n",
      "[s]\na = t\nb = t\n[u]\nc = t\nd = t\n",
      ["/s/a", "/u/c"],
      "[s]\na = t\nb = r\n[u]\nc = t\n",
    ],
    ["a.ini", "\uFEFF[s]\r\n# why\r\na = r\r\nb = r\r\n", "", ["/*/a"], "\uFEFF[s]\r\nb = r\r\n"],
    [".env", "A=r\nB=r\n", "A=t\nC=t\n", ["/*"], "A=t\nB=r\nC=t\n"],
    [
      "go.mod",
      "go 1.1\nrequire a v1\nrequire b v1\n",
      "go 1.2\nrequire (\n\tb v2\n)\n",
      ["/go", "/require/b"],
      "go 1.2\nrequire a v1\nrequire b v2\n",
    ],
    [
      "a.props",
      project([item("A")], [item("B")]),
      project([item("B", "2"), item("A", "2")]),
      ["/Project/ItemGroup/B/Version"],
      project([item("A")], [item("B", "2")]),
    ],
    [
      "a.props",
      project([item("A")]),
      project([item("B", "2"), item("C")]),
      ["/Project/ItemGroup/B"],
      project([item("A"), item("B", "2")]),
    ],
    ["pom.xml", pom(dependency("x"), dependency("y")), "", ["/project/dependencies/x"], pom(dependency("y"))],
    ["a.json5", "{ a: 'r', b: 1 }\n", "{ a: 't' }\n", ["/a"], "{ a: 't', b: 1 }\n"],
    [
      "a.yml",
      "j:\n  x: { on: r }\n  own: { on: r }\n",
      "j:\n  x: { on: t }\n",
      ["/j/*/on"],
      "j:\n  x: { on: t }\n  own: { on: r }\n",
    ],
    ["a.json", '{ "l": [1, 2, 3], "k": 1 }\n', "", ["/l/*"], '{ "l": [], "k": 1 }\n'],
  ])("in %s: %j", (path, into, from, keys, expected) => {
    expect(take(path, into, from, ...keys)).toBe(expected);
    expect(take(path, expected, from, ...keys)).toBe(expected);
  });
});

describe("between layers", () => {
  const overlay = (file, lower, upper) => overlayEntries({ file, text: lower }, { file, text: upper }, readerOf(file));
  it.each([
    [
      "a.ini",
      "[s]\na = 1\nb = 1\n",
      "[s]\nb = 2\n# new\nc = 2\n\n[t]\nd = 2\n",
      "[s]\na = 1\nb = 2\n# new\nc = 2\n\n[t]\nd = 2\n",
    ],
    ["requirements.txt", "a==1\nb==1\n", "B==2\nc\n", "a==1\nB==2\nc\n"],
    [
      "a.props",
      project([item("A")], [item("B")]),
      project([item("B", "2"), item("C")]),
      project([item("A")], [item("B", "2")], [item("C")]),
    ],
    ["pom.xml", pom(dependency("x")), pom(dependency("y")), pom(dependency("x"), dependency("y"))],
  ])("the higher one's keys win in %s", (file, lower, upper, expected) => {
    expect(overlay(file, lower, upper)).toBe(expected);
  });

  it("names the line of a fault", () => {
    expect(() => overlay("a.xml", "<a/>\n", "<a>\n<b>\n</a>\n")).toThrow(/a\.xml:3/);
  });
});

it("keeps the quotes of a merge patch's keys that would not be strings without them", () => {
  const added = '"200": a\n"true": b\n"010": c\n"on": d\n404: e\n';
  expect(applyMergePatch({ file: "a.yml", text: "x: 1\n" }, parseYaml(added, {}, "layer"), "yaml")).toBe(
    `x: 1\n${added}`,
  );
});
