// What CI files, charts and their like hold: scripts, version matrices, tags, anchors and placeholders.
import { describe, expect, it } from "vitest";
import { markers, merge, merges } from "./merging.js";

/** A row of one-line versions that conflict as wholes. */
const clash = (name, ...versions) => {
  const [base, repo, template] = versions.map((line) => `${line}\n`);
  return [name, base, repo, template, markers(repo, base, template)];
};

describe("a string of several lines", () => {
  const script = (...lines) => `- |\n${lines.map((line) => `  ${line}\n`).join("")}`;
  merges("a.yml", [
    ["merges as a list's item", script(..."abc"), script(..."Abc"), script(..."abC"), script(..."AbC")],
    [
      "merges beside a new one",
      script(..."abc"),
      script(..."Abc"),
      script(..."xy") + script(..."abC"),
      script(..."xy") + script(..."AbC"),
    ],
    [
      "is not brought back by an edit",
      `- x\n${script(..."abc")}`,
      "- x\n",
      `- x\n${script(..."abC")}`,
      `- x\n${markers("", script(..."abc"), script(..."abC"))}`,
    ],
    ["merges without a block header", "if: a\n b\n c\n", "if: A\n b\n c\n", "if: a\n b\n C\n", "if: A\n b\n C\n"],
  ]);

  it("takes no quote of one side into the other's block", async () => {
    const versions = ['x: "a\n b\n c"\n', "x: |\n A\n b\n c\n", 'x: "a\n b\n C"\n'];
    expect((await merge("a.yml", ...versions, { prefer: "template" })).text).toBe(versions[2]);
  });
});

describe("a string that one side removed", () => {
  merges("a.yml", [
    [
      "conflicts with a new wording of it",
      "- linux\n- windows-small\n",
      "- linux\n",
      "- linux\n- windows-large\n- macos\n",
      `- linux\n${markers("", "- windows-small\n", "- windows-large\n")}- macos\n`,
    ],
    [
      "conflicts with the repo's flag on it",
      "- npm test\n- make\n",
      "- npm test -- --ci\n- make\n",
      "- make\n",
      `${markers("- npm test -- --ci\n", "- npm test\n", "")}- make\n`,
    ],
    [
      "conflicts with its long form",
      "- build\n- lint\n",
      "- lint\n",
      "- job: build\n- lint\n",
      `${markers("", "- build\n", "- job: build\n")}- lint\n`,
    ],
    ["gives way to something else", "[linux, windows]\n", "[linux]\n", "[linux, macos]\n", "[linux, macos]\n"],
    ["is not the version added elsewhere", "[py-8, py-9]\n", "[py-9]\n", "[py-9, py-10]\n", "[py-9, py-10]\n"],
    ["may be replaced alike by both", "[py-8]\n", "[py-9]\n", "[py-9, py-10]\n", "[py-9, py-10]\n"],
  ]);
});

describe("numbers that change places", () => {
  merges("a.yml", [
    clash("bring back none that the repo dropped", "[18, 20, 22]", "[18, 20, 24]", "[20, 22, 24]"),
    clash("are not taken for a set in a tuple", "[2, 4]", "[1, 2]", "[2, 8]"),
    ["merge with a distant edit", "[1, 2, 3, 4, 5]\n", "[1, 2, 9, 4, 5]\n", "[2, 3, 4, 5, 6]\n", "[2, 9, 4, 5, 6]\n"],
  ]);
});

describe("a tag's arguments", () => {
  merges("a.yml", [
    clash("are not mixed", "x: !reference [a, b]", "x: !reference [A, b]", "x: !reference [a, B]"),
    clash("are not joined", "x: 1", "x: !reference [a, b]", "x: !reference [c, b]"),
    clash("keep their tag", "x: !reference [a, b]", "x: [!reference [a, b], make]", "x: !reference [a, B]"),
    [
      "are not the items under Compose's tag",
      "x: [a]\n",
      "x: !override [a, b]\n",
      "x: [a, c]\n",
      "x: !override [a, c, b]\n",
    ],
  ]);
});

describe("a placeholder", () => {
  merges("a.yml", [
    clash("is one value", "x: {{ .a }}", "x: {{ .b }}", "x: {{ .c }}"),
    clash("is one value where both add it", "x: 1", "x: {{ .b }}", "x: {{ .c }}"),
  ]);
});

describe("the repo's new alias", () => {
  const base = "x:\n  a: &old {v: 1}\nm: 1\n";
  merges("a.yml", [
    [
      "follows a renamed anchor",
      base,
      `${base}b: *old\n`,
      "x:\n  a: &new {v: 2}\nm: 1\n",
      "x:\n  a: &new {v: 2}\nm: 1\nb: *new\n",
    ],
    [
      "gets the new value of a key that lost its anchor",
      base,
      `${base}b: *old\n`,
      "x:\n  a: {v: 2}\nm: 1\n",
      "x:\n  a: {v: 2}\nm: 1\nb: {v: 2}\n",
    ],
    [
      "is written out where the new anchor stands below it",
      `${base}n: 1\n`,
      `${base}b: *old\nn: 1\n`,
      "m: 1\nn: 1\nx:\n  a: &new {v: 2}\n",
      "m: 1\nb: {v: 2}\nn: 1\nx:\n  a: &new {v: 2}\n",
    ],
  ]);
});

describe("an item that both edited", () => {
  const hook = (host, rev, more = "") => `- repo: ${host}\n  rev: ${rev}\n  hooks:\n  - id: lint\n${more}`;
  const args = "    args: [-q]\n";
  merges("a.yml", [
    ["is a hook from a new host", hook("one", 1), hook("one", 1, args), hook("two", 2), hook("two", 2, args)],
    [
      "is a component in a new version",
      "- component: a/b@1\n",
      "- component: a/b@1\n  inputs: {x: 1}\n",
      "- component: a/c@1\n- component: a/b@2\n",
      "- component: a/c@1\n- component: a/b@2\n  inputs: {x: 1}\n",
    ],
    [
      "is a rule with half its values, beside a new one",
      "- if: a\n  when: manual\n",
      "- if: a\n  when: never\n- if: ours\n",
      "- if: b\n  when: manual\n",
      "- if: b\n  when: never\n- if: ours\n",
    ],
  ]);

  it("is not another variable with the same value", async () => {
    const variable = (name, value) => `- name: ${name}\n  value: ${value}\n`;
    const template = variable("B", 1) + variable("C", 3);
    expect((await merge("a.yml", variable("A", 1), variable("A", 2), template)).kind).toBe("conflict");
  });
});
