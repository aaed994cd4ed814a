import { describe, expect, it } from "vitest";
import { markers, merge, merges } from "./merging.js";

describe("a key that repeats", () => {
  merges("meta.yaml", [
    [
      "keeps an edit on the line with its comment",
      "script: make  # [unix]\n",
      "script: make all  # [unix]\n",
      "script: make  # [win]\nscript: make  # [unix]\n",
      "script: make  # [win]\nscript: make all  # [unix]\n",
    ],
    [
      "loses each entry that a side removed",
      "a: 1\nskip: true  # [win]\nskip: true  # [osx]\n",
      "a: 1\nskip: true  # [osx]\n",
      "a: 1\nskip: true  # [win]\n",
      "a: 1\n",
    ],
    [
      "merges by lines if nothing tells its entries apart",
      "k: 1\nk: 2\n",
      "k: 2\n",
      "k: 1\nk: 3\n",
      markers("k: 2\n", "k: 1\nk: 2\n", "k: 1\nk: 3\n"),
    ],
  ]);
});

it.each([
  ["a.yml", "a: 1\n", "# Or use the mirror %\n", "b: 1\n"],
  ["a.props", "<Project>\n", '  <!-- <Reference Include="A" Version="%" /> -->\n', "  <B>1</B>\n</Project>\n"],
])("leaves a comment that the repo removed out of %s when the template rewords it", async (path, top, comment, end) => {
  const [base, template] = ["1", "2"].map((word) => top + comment.replace("%", word) + end);
  expect((await merge(path, base, top + end, template)).text).toBe(top + end);
});

describe("a renamed key", () => {
  const extra = (key, ...names) => `[extras]\n${key} = [\n${names.map((name) => `  "${name}",\n`).join("")}]\n`;
  merges("pyproject.toml", [
    [
      "takes the repo's additions along",
      extra("testing", "b", "a"),
      extra("testing", "mine", "b", "a"),
      extra("test", "b", "a"),
      extra("test", "mine", "b", "a"),
    ],
  ]);
  const job = (name, wait) => `${name}:\n  wait: ${wait}\n  a: 1\n  b: 1\n  c: 1\n  d: 1\n`;
  merges("a.yml", [["takes the template's edit", job("lint", 1), job("check", 1), job("lint", 2), job("check", 2)]]);
});

describe("what a side moved or wrapped", () => {
  const step = (wait) => `  - run: upload\n    a: 1\n    wait: ${wait}\n`;
  merges("a.yml", [
    ["is a list under a key", "- a\n", "- a\n- mine\n", "items:\n- a\n", "items:\n- a\n- mine\n"],
    [
      "is a step in a new job",
      `one:\n  - run: make\n${step(1)}`,
      `one:\n  - run: make\n${step(2)}`,
      `one:\n  - run: make\ntwo:\n${step(1)}`,
      `one:\n  - run: make\ntwo:\n${step(2)}`,
    ],
    [
      "is a row that the other side added",
      "- { go: 1.30, tags: race }\n",
      "- { go: 1.30, tags: race }\n- { go: 1.30 }\n",
      "- { go: 1.30 }\n",
      "- { go: 1.30 }\n",
    ],
    [
      "is not an alias of a key",
      "&k name: 1\nuse: *k\n",
      "&k name: 1\nuse: *k\nr: 1\n",
      "&k name: 1\nuse: *k\nt: 1\n",
      "&k name: 1\nuse: *k\nt: 1\nr: 1\n",
    ],
  ]);
});

it("gives a preferred side only the keys that conflict", async () => {
  const sides = [
    { a: "one", b: "one", d: "one" },
    { b: "one", a: "one" },
    { a: "two", d: "one" },
  ];
  const texts = sides.map((value) => `${JSON.stringify(value, null, 2)}\n`);
  expect(JSON.parse((await merge("a.json", ...texts, { prefer: "template" })).text)).toEqual({ a: "two" });
});

const job = (python) => `- template: job.yml\n  parameters: { job_name: u22, python: "${python}" }\n`;
const upload = "{ run: upload, name: Upload }";

it.each([
  [
    "both add a job of one name",
    "- { name: u20 }\n",
    '- { name: u20 }\n- { name: u22, python: "3.10" }\n',
    '- { name: u20 }\n- { name: u22, python: "3.11" }\n',
  ],
  ["that name is an argument", "- a: 1\n", `- a: 1\n${job("3.10")}`, `${job("3.11")}- a: 1\n`],
  [
    "one renames an item to what the other adds",
    "- { name: lint, run: a, x: 1 }\n",
    "- { name: lint, run: a, x: 1 }\n- { name: check, run: b }\n",
    "- { name: check, run: a, x: 1 }\n",
  ],
  ["one wraps a step that the other removed", `- build\n- ${upload}\n`, "- build\n", `- build\n- if x: [${upload}]\n`],
  ["both add a step, and one wraps it", "- build\n", `- build\n- ${upload}\n`, `- build\n- if x: [${upload}]\n`],
  [
    "the template moves a step that the repo removed to another list",
    "a:\n  - b:\n      - run: make\n      - run: upload\n",
    "a:\n  - b:\n      - run: make\n",
    "a:\n  - b:\n      - run: make all\n  - run: upload\n",
  ],
  ["one wraps the keys that the other adds to", '{ "a": 1 }', '{ "a": 1, "mine": 2 }', '{ "modules": { "a": 1 } }'],
  ["one reshapes the items that the other adds to", "- a\n- b\n", "- a\n- b\n- mine\n", "- role: a\n- role: b\n"],
  [
    "each runs a step in another way",
    "- { powershell: a, displayName: A }\n",
    "- { pwsh: a, displayName: A }\n",
    "- { script: a, displayName: A }\n",
  ],
  [
    "one edits a step that the other replaced",
    "- { pwsh: a, displayName: A }\n",
    "- { pwsh: b, displayName: B }\n",
    "- { pwsh: a, displayName: A, condition: x }\n",
  ],
  ["both add a list", "a: 1\n", "a: 1\nmeta: [sample]\n", "a: 1\nmeta: [id]\n"],
  [
    "one uncomments a block that the other edits",
    "a: 1\n# ignore:\n#   - x\n",
    "a: 1\nignore:\n  - x\n",
    "a: 1\n# ignore:\n#   - x\n#   - y\n",
  ],
  ["the template renames a key that the repo removed", "a: 1\ndocs: [x]\n", "a: 1\n", "a: 1\ndoc: [x]\n"],
  [
    "a key gives way to one with little in common",
    "push:\n  branches: [a]\n",
    "push:\n  branches: [a, b]\n",
    "pull:\n  branches: [a]\n",
  ],
])("asks a person when %s", async (_, base, repo, template) => {
  expect((await merge("a.yml", base, repo, template)).kind).toBe("conflict");
});
