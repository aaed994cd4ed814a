import { describe, expect, it } from "vitest";
import { merge, merges } from "./merging.js";

describe("a repo's comment inside what the template removed", () => {
  merges("a.yml", [
    [
      "stays where the key was",
      "a: 1\nb:\n  # old\n  c:\n    d: 1\ne: 1\n",
      "a: 2\nb:\n  # old\n  c:\n    # ours\n    d: 1\ne: 1\n",
      "a: 1\ne: 1\n",
      "a: 2\n# ours\ne: 1\n",
    ],
    [
      "stays where the item was",
      "- a: 1\n- b: 1\n  c: 1\n",
      "- a: 1\n- b: 1\n  # ours\n  c: 1\n",
      "- a: 2\n",
      "- a: 2\n# ours\n",
    ],
    [
      "stays with a key that was emptied",
      "a: 1\nb:\n  - c\n",
      "a: 1\nb:\n  # ours\n  - c\n",
      "a: 1\nb:\n",
      "a: 1\nb:\n  # ours\n",
    ],
    [
      "follows a key that was only renamed",
      "a:\n  b: 1\n  c: 1\n",
      "a:\n  b: 1\n  # ours\n  c: 1\n",
      "z:\n  b: 1\n  c: 1\n",
      "z:\n  b: 1\n  # ours\n  c: 1\n",
    ],
  ]);
  merges("a.toml", [
    [
      "stays where the table was",
      "[a]\nx = 1\n\n[b]\ny = 1\n\n[c]\nz = 1\n",
      "[a]\nx = 1\n\n[b]\n# ours\ny = 1\n\n[c]\nz = 1\n",
      "[a]\nx = 1\n\n[c]\nz = 1\n",
      "[a]\nx = 1\n\n# ours\n\n[c]\nz = 1\n",
    ],
    [
      "stays where the last table was",
      "[a]\nx = 1\n\n[tool.b]\ny = 1\n",
      "[a]\nx = 1\n\n[tool.b]\n# ours\ny = 1\n",
      "[a]\nx = 1\n",
      "[a]\nx = 1\n# ours\n",
    ],
  ]);
  merges("tsconfig.json", [
    [
      "stays in JSON",
      '{\n  "a": {\n    "b": 1\n  },\n  "c": 1\n}\n',
      '{\n  "a": {\n    // ours\n    "b": 1\n  },\n  "c": 1\n}\n',
      '{\n  "c": 1\n}\n',
      '{\n  // ours\n  "c": 1\n}\n',
    ],
  ]);

  it.each([
    ["at the end of a line", "a: 1\nb:\n  c: 1 # ours\n"],
    ["beside a new value", "a: 1\nb:\n  # ours\n  c: 2\n"],
  ])("is a conflict %s", async (_, repo) => {
    const { kind, text } = await merge("a.yml", "a: 1\nb:\n  c: 1\n", repo, "a: 1\n");
    expect([kind, text]).toEqual(["conflict", expect.stringContaining("# ours")]);
  });
});

describe("a list item whose label changed", () => {
  const hook = (repo, rev, more = "") =>
    `- repo: https://example.com/${repo}\n  rev: ${rev}\n  hooks:\n  - id: black\n${more}`;
  const args = "    args: [-q]\n";
  merges("a.yml", [
    [
      "is the same hook from a mirror",
      hook("black", "v1"),
      hook("black", "v1", args),
      hook("black-mirror", "v2"),
      hook("black-mirror", "v2", args),
    ],
    [
      "is the same step under a longer name",
      "- name: Test\n  run: a\n",
      "- name: Test\n  if: ours\n  run: a\n",
      "- name: Unit tests\n  run: b\n",
      "- name: Unit tests\n  if: ours\n  run: b\n",
    ],
    [
      "is the same command with a flag, beside a new step",
      "- run: npm ci\n",
      "- run: npm ci\n  shell: bash\n",
      "- run: corepack enable\n- run: npm ci --ignore-scripts\n",
      "- run: corepack enable\n- run: npm ci --ignore-scripts\n  shell: bash\n",
    ],
  ]);

  it.each([
    ["it was split in two", "- name: Test a\n  run: b\n- name: Test b\n  run: c\n"],
    ["it uses an action now", "- name: Test it\n  uses: a/b@v1\n"],
    ["the names have nothing in common", "- name: Lint\n  run: b\n"],
  ])("is another item if %s", async (_, template) => {
    const base = "- name: Test\n  run: a\n";
    expect((await merge("a.yml", base, `${base}  if: ours\n`, template)).kind).toBe("conflict");
  });
});

describe("neighbouring items", () => {
  merges("a.yml", [
    [
      "merge if all are whole options",
      "args: [--a=1]\n",
      "args: [--a=1, --b]\n",
      "args: [--a=2, --c]\n",
      "args: [--a=2, --c, --b]\n",
    ],
    [
      "merge beside one that both replaced alike",
      "x: [a, b, c]\n",
      "x: [A, b, C]\n",
      "x: [a, B, C]\n",
      "x: [A, B, C]\n",
    ],
  ]);

  it.each([
    ["one option gets two values", "args: [--a]\n", "args: [--a, --b=1]\n", "args: [--a, --b=2]\n"],
    ["an option's value is an item", "args: [--a]\n", "args: [--a, one]\n", "args: [--a, --b]\n"],
    ["both may have replaced one differently", "x: [a, b, c]\n", "x: [one, c]\n", "x: [a, two]\n"],
  ])("conflict if %s", async (_, base, repo, template) => {
    expect((await merge("a.yml", base, repo, template)).kind).toBe("conflict");
  });
});
