import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { clean, merge } from "./merging.js";

const each = (entries, line) => entries.map(([key, value]) => line(key, value)).join("");
/** The even keys and the odd ones go in two containers. */
const halves = (entries, container) =>
  [0, 1]
    .map((half) =>
      container(
        entries.filter(([key]) => key.slice(1) % 2 === half),
        half,
      ),
    )
    .join("");

/** Each writes keys with their values, one to a line. */
const FORMATS = {
  "a.csproj": (all) =>
    `<Project>\n${halves(all, (some, half) => `  <ItemGroup Label="g${half}">\n${each(some, (k, v) => `    <Item Include="${k}" Note="${v}" />\n`)}  </ItemGroup>\n`)}</Project>\n`,
  "pom.xml": (all) =>
    `<project>\n  <!-- é😀 -->\n  <properties>\n${each(all, (k, v) => `    <${k}>${v}</${k}>\n`)}  </properties>\n</project>\n`,
  "setup.cfg": (all) =>
    halves(all, (some, half) => `# part ${half}\n[s${half}]\n${each(some, (k, v) => `${k} = ${v}\n`)}\n`),
  "tox.ini": (all) => `[testenv]\nsetenv =\n${each(all, (k, v) => `\t${k} = ${v}\n`)}`,
  ".editorconfig": (all) =>
    `root = true\n${halves(all, (some, half) => `\n[*.e${half}]\n${each(some, (k, v) => `${k} = ${v}\n`)}`)}`,
  "a.properties": (all) => `! top\n${each(all, (k, v) => `${k}: ${v}\n`)}`,
  ".env.example": (all) => `# top\n${each(all, (k, v) => `export ${k}="${v}"\n`)}`,
  "a.json5": (all) => `// top\n{\n  top: 0x1,\n${each(all, (k, v) => `  ${k}: '${v}',\n`)}}\n`,
  "requirements-dev.txt": (all) => `-r base.txt\n${each(all, (k, v) => `${k}[${v}]\n`)}`,
  "go.mod": (all) => `module m\n\nrequire (\n${each(all, (k, v) => `\t${k} ${v}\n`)})\n`,
  ".tool-versions": (all) => `# top\n${each(all, (k, v) => `${k} ${v}\n`)}`,
};

/** For each key: whether the base has it, who changes it, how, and where a side that adds it puts it. */
const changes = fc.array(
  fc.record({
    inBase: fc.boolean(),
    by: fc.constantFrom("nobody", "repo", "template"),
    removes: fc.boolean(),
    place: fc.nat(9),
  }),
  { minLength: 1, maxLength: 9 },
);

function entriesOf(keys, ...sides) {
  const entries = keys.flatMap(({ inBase, by, removes, place }, index) => {
    if (!sides.includes(by)) return inBase ? [[`k${index}`, "old", place]] : [];
    return inBase && removes ? [] : [[`k${index}`, by, place]];
  });
  return entries.sort((a, b) => a[2] - b[2]);
}

const check = (test) => fc.assert(fc.asyncProperty(changes, test), { seed: 15, numRuns: 40 });
const sortedLines = (text) => text.split("\n").sort();

describe.each(Object.entries(FORMATS))("%s", (path, write) => {
  const versions = (keys) => [[], ["repo"], ["template"]].map((sides) => write(entriesOf(keys, ...sides)));

  it("gives one side's exact bytes when the other changed nothing, or made a part of the same change", () =>
    check(async (keys) => {
      const [base, repo, template] = versions(keys);
      const both = write(entriesOf(keys, "repo", "template"));
      expect(await merge(path, base, repo, base)).toEqual(clean(repo));
      expect(await merge(path, base, base, template)).toEqual(clean(template));
      const { kind, text } = await merge(path, base, both, template);
      expect([kind, sortedLines(text)]).toEqual(["clean", sortedLines(both)]);
    }));

  it("takes both sides' edits to different keys, and a second update changes nothing", () =>
    check(async (keys) => {
      const [base, repo, template] = versions(keys);
      const { kind, text } = await merge(path, base, repo, template);
      expect([kind, sortedLines(text)]).toEqual(["clean", sortedLines(write(entriesOf(keys, "repo", "template")))]);
      expect(await merge(path, base, text, template)).toEqual(clean(text));
      expect(await merge(path, template, text, template)).toEqual(clean(text));
    }));

  it("gives the same with a byte order mark, CRLF and no last line end", () =>
    check(async (keys) => {
      const [base, repo, template] = versions(keys);
      const end = /\n.+\n$/.test(repo) ? /(?<=.)\n$/ : /^$/;
      const saved = (text) => `\uFEFF${text.replace(end, "").replaceAll("\n", "\r\n")}`;
      const { text } = await merge(path, base, repo, template);
      expect(await merge(path, base, saved(repo), template)).toEqual(clean(saved(text)));
    }));

  it("with no base, gains the keys that it lacks, and conflicts over a value", async () => {
    const adopt = (repo, template) => merge(path, undefined, write(repo), write(template), { adoption: true });
    const [a, b, c] = [0, 2, 4].map((index) => [`k${index}`, "x"]);
    const { kind, text } = await adopt([a, b], [a, c]);
    // The lines of an INI value are a list, which is one value here.
    if (path === "tox.ini") expect(kind).toBe("conflict");
    else expect([kind, sortedLines(text)]).toEqual(["clean", sortedLines(write([a, b, c]))]);
    expect((await adopt([a], [["k0", "y"]])).kind).toBe("conflict");
  });
});
