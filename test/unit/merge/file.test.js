import { describe, expect, it } from "vitest";
import { formatOf } from "../../../src/core/merge/document/format.js";
import { mergeFile } from "../../../src/core/merge/merge-file.js";
import { sameIgnoringLineEnds, similarity } from "../../../src/core/merge/text/compare.js";
import { hasMarkers } from "../../../src/core/merge/text/markers.js";
import { clean, conflict, markers, merge } from "./merging.js";

describe("text", () => {
  it("marks the hunk that both changed and merges the rest", async () => {
    const merged = await merge("Makefile", "a\nb\nc\nd\ne\n", "A\nb\nr\nd\ne\n", "a\nb\nt\nd\nE\n");
    expect(merged).toEqual(conflict(`A\nb\n${markers("r\n", "c\n", "t\n")}d\nE\n`));
  });

  it("keeps a line that touches a conflict inside it, however many edits the conflict has", async () => {
    const [base, edited] = ["lint:\n a\n b\n c\n d\n", "lint:\n A\n b\n C\n d\n e\n"];
    const mergeBelow = (...sides) => merge("Makefile", ...sides.map((text) => `all:\n${text}`));
    expect(await mergeBelow(base, "", edited)).toEqual(conflict(`all:\n${markers("", base, edited)}`));
    expect(await mergeBelow(base, edited, "")).toEqual(conflict(`all:\n${markers(edited, base, "")}`));
  });

  it("keeps a CRLF checkout's line ends, in markers too", async () => {
    expect(await merge("a.txt", "a\nb\n", "a\r\nb\r\n", "a\nc\nd\n")).toEqual(clean("a\r\nc\r\nd\r\n"));
    expect(await merge("a.txt", "a\n", "r\r\n", "t\n")).toEqual(
      conflict(markers("r\n", "a\n", "t\n").replaceAll("\n", "\r\n")),
    );
  });

  it("keeps mixed line ends line by line", async () => {
    expect(await merge("a.txt", "a\r\nb\nc\n", "A\r\nb\nc\n", "a\r\nb\nC\n")).toEqual(clean("A\r\nb\nC\n"));
  });

  it("takes the template's change of line ends", async () => {
    expect(await merge("run.bat", "a\nb\n", "a\nB\n", "a\r\nb\r\n")).toEqual(clean("a\r\nB\r\n"));
  });

  it("keeps a byte order mark and a missing final newline", async () => {
    expect(await merge("a.yml", "a: 1\n", "\uFEFFa: 2", "a: 1\nb: 1\n")).toEqual(clean("\uFEFFa: 2\nb: 1"));
  });

  it("ends a conflict on the last line with a line break", async () => {
    expect(await merge("a.txt", "a", "r", "t")).toEqual(conflict(markers("r\n", "a\n", "t\n")));
  });

  it("keeps bytes that are not UTF-8", () => {
    const bytes = (text) => Buffer.from(text, "latin1");
    const [base, repo, template] = ["a: 1\nb: 1\n", "a: caf\xe9\nb: 1\n", "a: 1\nb: 2\n"].map(bytes);
    expect(mergeFile({ path: "a.yml", base, repo, template }).bytes).toEqual(bytes("a: caf\xe9\nb: 2\n"));
  });

  it("leaves a binary file to the caller, unless a side is preferred", async () => {
    expect((await merge("a.png", "\0a", "\0r", "\0t")).kind).toBe("binary");
    expect(await merge("a.png", "\0a", "\0r", "\0t", { prefer: "template" })).toEqual(clean("\0t"));
  });
});

describe("line sets", () => {
  it("takes both sides' additions and removals, each rule once", async () => {
    const merged = await merge(".gitignore", "a\nb\n", "a\nb\n\n# Mine\nr\nx\n", "x\nb\n\n# Build\nt\n!t/keep\n");
    expect(merged).toEqual(clean("b\n\n# Build\nt\n!t/keep\n\n# Mine\nr\nx\n"));
  });

  it("keeps the blank lines between groups, and puts none at the top", async () => {
    const adopt = (repo, template) => merge(".gitignore", undefined, repo, template, { adoption: true });
    expect(await adopt("a\nr\n", "t\n\na\n")).toEqual(clean("t\n\na\nr\n"));
    expect(await adopt("*.env\n!.env.example\n", ".env*\nbin/\n")).toEqual(
      clean(".env*\nbin/\n*.env\n!.env.example\n"),
    );
    expect(await merge(".gitignore", "a\n\nb\n", "b\n", "a\n\nt\nb\n")).toEqual(clean("t\nb\n"));
  });

  it("marks a path that both gave to other owners", async () => {
    const merged = await merge(".github/CODEOWNERS", "* @a\n", "* @r\n/docs @d\n", "* @t\n/ci @c\n");
    expect(merged).toEqual(conflict(`${markers("* @r\n", "* @a\n", "* @t\n")}/ci @c\n/docs @d\n`));
  });

  it("puts a new catch-all owner above the repo's rules", async () => {
    const merged = await merge("CODEOWNERS", undefined, "/docs @d\n", "# Default\n* @t\n/ci @c\n", { adoption: true });
    expect(merged).toEqual(clean("# Default\n* @t\n/ci @c\n/docs @d\n"));
  });

  it("marks attributes that both changed", async () => {
    const merged = await merge(".gitattributes", "*.sh text\n", "*.sh eol=lf\n", "*.sh eol=crlf\n");
    expect(merged).toEqual(conflict(markers("*.sh eol=lf\n", "*.sh text\n", "*.sh eol=crlf\n")));
  });
});

describe("with no base", () => {
  const adopt = (path, repo, template, prefer) => merge(path, undefined, repo, template, { adoption: true, prefer });

  it("joins structured files in an adoption, and marks values that differ", async () => {
    expect(await adopt("a.yml", "a: 1\nl: [x]\n", "l: [x]\nb: 1\n")).toEqual(clean("a: 1\nl: [x]\nb: 1\n"));
    expect(await adopt("a.toml", "a = 1\n", "a = 2\nb = 1\n")).toEqual(
      conflict(`${markers("a = 1\n", "", "a = 2\n")}b = 1\n`),
    );
  });

  it("marks each difference in any other file", async () => {
    expect(await adopt("README.md", "a\nb\n", "a\nb\nc\n")).toEqual(conflict(`a\nb\n${markers("", "", "c\n")}`));
  });

  it("settles only the conflicts for the preferred side", async () => {
    expect(await adopt("a.json", '{"a":1,"r":1}', '{"a":2,"t":1}', "repo")).toEqual(clean('{"a":1,"r":1,"t":1}'));
    expect(await adopt("a.json", '{"a":1,"r":1}', '{"a":2,"t":1}', "template")).toEqual(clean('{"a":2,"r":1,"t":1}'));
    expect(await adopt("a.md", "r\nx\n", "x\nt\n", "template")).toEqual(clean("x\nt\n"));
  });

  it.each(["a.yml", ".gitignore", "a.txt"])("never merges %s when its baseline is lost", async (path) => {
    expect((await merge(path, undefined, "a: 1\n", "a: 1\nb: 1\n")).kind).toBe("conflict");
  });
});

describe("names", () => {
  it.each([
    ["web/tsconfig.base.json", "json"],
    [".babelrc", "json"],
    ["app.code-workspace", "json"],
    ["Cargo.lock", "toml"],
    ["uv.lock", "toml"],
    ["CITATION.cff", "yaml"],
    ["CI.YML", "yaml"],
    [".prettierrc", "json-or-yaml"],
    ["yarn.lock", undefined],
    ["a.json/notes", undefined],
  ])("reads %s as %s", (path, format) => expect(formatOf(path)).toBe(format));

  it("merges an rc file in whichever syntax it has", async () => {
    expect(await merge(".prettierrc", "a: 1\nb: 1\n", "a: 2\nb: 1\n", "a: 1\nb: 2\n")).toEqual(clean("a: 2\nb: 2\n"));
    expect(await merge(".eslintrc", '// c\n{"a":1}', '// c\n{"a":2}', '// c\n{"a":1,"b":1}')).toEqual(
      clean('// c\n{"a":2,"b":1}'),
    );
  });
});

it.each([
  [markers("r\n", "", "t\n"), true],
  [`\uFEFF${markers("r\n", "", "t\n").replaceAll("\n", "\r\n")}`, true],
  ["t\n>>>>>>> node\n", true],
  ["Title\n=======\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n", false],
])("finds markers in %j: %s", (text, found) => expect(hasMarkers(Buffer.from(text))).toBe(found));

it("compares files whatever their line ends", () => {
  const [lf, crlf, half] = ["a\nb\n", "a\r\nb\r\n", "a\nc\n"].map((text) => Buffer.from(text));
  expect([sameIgnoringLineEnds(lf, crlf), sameIgnoringLineEnds(lf, half)]).toEqual([true, false]);
  expect([similarity(lf, crlf), similarity(lf, half)]).toEqual([1, 0.5]);
});
