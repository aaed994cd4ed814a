import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { check, strictMap } from "../../../src/core/data/check.js";
import { parseJson } from "../../../src/core/data/json.js";
import { fromPlain, toPlain } from "../../../src/core/data/node.js";
import { printCommented, printYaml } from "../../../src/core/data/print-yaml.js";
import { parseYaml } from "../../../src/core/data/yaml.js";
import { attempt, ReconcileError } from "../../../src/core/errors.js";

const yaml = (text) => parseYaml(text, { file: "a.yml" }, "config");
const json = (text) => parseJson(text, { file: "a.json" }, "config");
const seeded = { seed: 5, numRuns: 300 };

describe("YAML", () => {
  it.each([
    ["CRLF and comments", "# top\r\na: 1 # one\r\nb: [x]\r\n"],
    ["lone CRs", "a: 1\rb: [x]\r"],
    ["document marks", "---\na: 1\nb: [x]\n...\n"],
    ["a trailing document mark", "a: 1\nb: [x]\n---\n"],
    ["a closing bracket under its key", "a: 1\nb: [\nx\n]\n"],
    ["tags", 'a: !!int "1"\nb: !list [!!str x]\n'],
    ["a merge key", "<<: { a: 0, b: [x] }\na: 1\n"],
  ])("reads %s as a clean file", (_, text) => {
    expect(toPlain(yaml(text))).toEqual({ a: 1, b: ["x"] });
  });

  it("follows the latest anchor of a name", () => {
    expect(toPlain(yaml("a: &x 1\nb: *x\nc: &x [2]\nd: *x\n"))).toEqual({ a: 1, b: 1, c: [2], d: [2] });
  });

  it.each([
    ["a: 1\nb: 2\na: 3\n", 'a.yml:3: The key "a" is repeated.'],
    ["a: 1\n---\nb: 2\n", "a.yml:2: The file holds more than one YAML document."],
    ["a: *.png\n", "a.yml:1: The alias *.png has no anchor above it."],
    ["a: &x [*x]\n", "contains itself"],
    ["a:\n  b: {{ name }}\n", "a.yml:2: A key is a map or a list."],
    ["a:\n\tb: 1\n", "a.yml:2: Tab characters must not be used"],
    ["a:\u00a01\nb: 2\n", "no-break spaces"],
    ['a: 1\nb: "x\nc: 2\nd: 3\n', "a.yml:3: A quote or a bracket above this line is not closed."],
    ["a: [x, y\nb: 1\nc: 2\n", "a.yml:2: A quote or a bracket above this line is not closed."],
    ['a: "x\nb: "y"\n', "a.yml:2: A quote or a bracket above this line is not closed."],
    ["a: [\n1,\n]\nb: 1\nc: [x, y\nd: 1\n", "a.yml:6: A quote or a bracket above this line is not closed."],
    ["a: [\n  1,\n]\nb: { c: ${{ d }} }\n", "a.yml:4: Missed comma between flow collection entries. Add the comma"],
    ["a: 1\nb: Acme: the API\n", 'a.yml:2: A value cannot have ":" here. If the value is text, put all of it in'],
    ["a: {org}/{repo}\n", 'a.yml:1: A value cannot have "/" here.'],
    ["a:\n  - {org}/{repo}\n", 'a.yml:2: A value cannot have "/" here.'],
    ["a:\n  - @alice\n", 'a.yml:2: A value cannot have "@" here.'],
    ["a: >=20\n", 'a.yml:1: A value cannot have "=" here.'],
    ["a: 'Acme's API'\n", 'a.yml:1: A value cannot have "s" here.'],
    ["a:\n  b: 1\n   c: 2\n", "a.yml:3: Bad indentation of a mapping entry. Line it up"],
    ["a:\n  b: 1\n    - c: 2\n", "a.yml:3: Bad indentation of a mapping entry. Line it up"],
    ['a: "C:\\Users"\n', "Use single quotes"],
    ["a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n", "a.yml:2: A merge conflict is not resolved."],
    ["a:\n  - docs/**\n  - !docs/keep.md\n", "a.yml:3: !docs/keep.md is read as a tag with no value."],
    ["a: [!main, dev]\n", "a.yml:1: !main is read as a tag with no value."],
    ["a:\n\u00a0\u00a0b: 1\n", "a.yml:2: A key is not indented with spaces."],
    ["<<: 1\n", '"<<" merges maps only.'],
  ])("names the cause in %j", (text, message) => {
    expect(() => yaml(text)).toThrow(message);
  });

  it("prints numbers as spelt, keys in order, and quotes that older readers need", () => {
    const text =
      '"10": 3.10\n"2": 12345678901234567890\nold: "yes"\nplain: yes\nday: "2030-01-02"\n"<<": 1\nnone: {}\nto: "<<"\n';
    expect(printYaml(yaml(text))).toBe(text);
  });

  it("knows the line of each key and item", () => {
    const { entries } = yaml("# top\r\na:\r\n  - x\r\n\r\n  - |\r\n    y\r\n  - k: 1\r\nb:\r\nc: [1,\r\n  2]\r\n");
    const lines = (nodes) => [...nodes].map(({ at }) => at.line);
    expect(lines(entries.values())).toEqual([2, 8, 9]);
    expect(lines(entries.get("a").items)).toEqual([3, 5, 7]);
    expect(lines(entries.get("c").items)).toEqual([9, 10]);
  });

  it("prints maps that can be joined, whatever the first ends in", () => {
    const text = printYaml(fromPlain({ a: "x\n\n" })) + printYaml(fromPlain({ b: 1 }));
    expect(parse(text)).toEqual({ a: "x\n\n", b: 1 });
  });

  it("puts a comment beside each value that holds no others", () => {
    const text = printCommented(yaml('a: [1, { b: null }]\nc: "x\\ny"\nd: {}\n'), ({ at }) => `line ${at.line}`);
    expect(text).toBe("a:\n  - 1 # line 1\n  - b: null # line 1\nc: |- # line 2\n  x\n  y\nd: {} # line 3\n");
  });

  it("prints any value so that it reads back the same", () => {
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 3, stringUnit: "grapheme" }), (given) => {
        const value = JSON.parse(JSON.stringify(given));
        const text = printYaml(fromPlain(value));
        expect(JSON.stringify(toPlain(yaml(text)))).toBe(JSON.stringify(value));
        expect(JSON.stringify(parse(text))).toBe(JSON.stringify(value));
        expect(JSON.stringify(parse(printCommented(fromPlain(value), () => "why")))).toBe(JSON.stringify(value));
      }),
      seeded,
    );
  });

  it("answers any text with a value or an error of ours", () => {
    const piece = fc.constantFrom(
      ..."ab:-?[]{},&*!|>'\"#% \n",
      "<<: ",
      "---\n",
      "&x ",
      "*x",
      ": ",
      "!!set ",
      "!!omap ",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 25 }), (pieces) => {
        const result = attempt(() => yaml(pieces.join("")));
        expect(result instanceof ReconcileError ? result.problems[0].line : result.at.line).toBeGreaterThan(0);
      }),
      { ...seeded, numRuns: 3000 },
    );
  });
});

describe("limits", () => {
  const laughs = (first, levels) =>
    [
      `l0: &l0 ${first}`,
      ...Array.from({ length: levels }, (_, i) => `l${i + 1}: &l${i + 1} [${Array(9).fill(`*l${i}`)}]`),
    ].join("\n");
  const stairs = Array.from({ length: 200 }, (_, i) => `l${i + 1}: &l${i + 1} [*l${i}]`).join("\n");

  it.each([
    ["aliases of aliases", () => yaml(laughs("x", 12))],
    ["aliases of a long text", () => yaml(laughs("x".repeat(100_000), 4))],
    ["nesting through aliases", () => yaml(`l0: &l0 x\n${stairs}`)],
    ["nested flow YAML", () => yaml("[".repeat(100_000))],
    ["nested block YAML", () => yaml(`${"- ".repeat(100_000)}x`)],
    ["a huge YAML file", () => yaml(`a: ${"x".repeat(9 << 20)}`)],
    ["a YAML value too long to print", () => printYaml(yaml(`a: ${"x".repeat(5 << 20)}`))],
    ["nested JSON", () => json("[".repeat(101 + 1) + "]".repeat(101 + 1))],
    ["JSON nested past the stack", () => json("[".repeat(200_000))],
    ["JSON of too many values", () => json(`[${"1,".repeat(600_000)}1]`)],
    ["JSON of many nested lists", () => json(`[${`${"[".repeat(90)}${"]".repeat(90)},`.repeat(9000)}1]`)],
    ["a huge JSON file", () => json(`"${"x".repeat(17 << 20)}"`)],
  ])("refuses %s", (_, read) => {
    expect(attempt(read)).toMatchObject({ code: "limit", problems: [{ file: expect.stringMatching(/^a\./) }] });
  });
});

describe("check", () => {
  const schema = strictMap({
    names: v.optional(v.record(v.string(), strictMap({ id: v.optional(v.string()) }))),
    either: v.optional(v.union([v.string(), v.record(v.string(), v.string())])),
    any: v.optional(v.unknown()),
  });
  const read = (text) => check(schema, yaml(text), "config");

  it.each(["__proto__", "constructor", "prototype", "toString"])("treats the key %s as data", (key) => {
    const { names, any } = read(`names: { ${key}: { id: a } }\nany: [{ ${key}: { id: b } }]`);
    expect(Object.entries(names)).toEqual([[key, { id: "a" }]]);
    expect(Object.entries(any[0])).toEqual([[key, { id: "b" }]]);
    expect({}.id).toBeUndefined();
    expect(() => read(`names: { ${key}: { id: 1 } }`)).toThrow(`"names.${key}.id" must be text`);
    expect(() => read(`${key}: 1`)).toThrow(`Unknown key "${key}"`);
  });

  it.each([
    ["names:\n  - id: a", '"names"'],
    ["names: []", '"names"'],
    ["names:\n  a: [id]", '"names.a"'],
    ["either: [a]", '"either"'],
    ["- names", "The file"],
  ])("refuses the list in %j, once", (text, name) => {
    const { problems } = attempt(() => read(text));
    expect(problems.map(({ message }) => message)).toEqual([`${name} must be a map of keys, but is a list.`]);
  });
});
