import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { clean, merge, merges } from "./merging.js";

const json = (value) => value && `${JSON.stringify(value, null, 2)}\n`;

/** The merged value as text, so that the order of keys counts, or "conflict". */
async function mergeValues(path, ...values) {
  const { kind, text } = await merge(path, ...values.map(json), { adoption: true });
  return kind === "clean" ? JSON.stringify(JSON.parse(text)) : kind;
}

/** Each row is a name, then the value under `key` in the base, the repo, the template and the result, if it has one. */
const mergesUnder = (path, key, rows) =>
  it.each(rows)("%s", async (_, ...versions) => {
    const [base, repo, template, result] = versions.map((value) => value && { [key]: value });
    expect(await mergeValues(path, base, repo, template)).toBe(result ? JSON.stringify(result) : "conflict");
  });

describe("where both add in one place", () => {
  merges("a.yml", [
    ["the template's comes first", "[z, a]\n", "[z, a, r]\n", "[z, a, t]\n", "[z, a, t, r]\n"],
    [
      "a comment stays on its item in a sorted list",
      "- a\n- m\n- z\n",
      "- a\n# Ours\n- b\n- m\n- z\n",
      "- a\n# Theirs\n- c\n- m\n- z\n",
      "- a\n# Ours\n- b\n# Theirs\n- c\n- m\n- z\n",
    ],
    [
      "a comment follows a key that both added",
      "z: 1\n",
      "b: 1\nc: 1\nz: 1\n",
      "# Why\nc: 1\nz: 1\n",
      "b: 1\n# Why\nc: 1\nz: 1\n",
    ],
  ]);

  it("a sorted list or map stays sorted", () => {
    const names = fc.uniqueArray(fc.stringMatching(/^[a-f]{2,3}$/), { minLength: 5, maxLength: 12 });
    return fc.assert(
      fc.asyncProperty(names, fc.boolean(), async (all, isMap) => {
        const having = (...turns) => {
          const sorted = all.filter((_, index) => index < 3 || turns.includes(index % 2)).sort();
          return isMap ? Object.fromEntries(sorted.map((name) => [name, 1])) : sorted;
        };
        expect(await mergeValues("a.json", having(), having(0), having(1))).toBe(JSON.stringify(having(0, 1)));
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

describe("exports", () => {
  const conditions = (names) => names && { ".": Object.fromEntries(names.map((name) => [name, `./${name}.js`])) };
  mergesUnder(
    "package.json",
    "exports",
    [
      [
        "keep the repo's default last",
        ["import"],
        ["import", "default"],
        ["import", "require"],
        ["import", "require", "default"],
      ],
      [
        "keep the template's default last",
        ["import"],
        ["import", "require"],
        ["import", "default"],
        ["import", "require", "default"],
      ],
      ["keep types first", ["import"], ["types", "import"], ["node", "import"], ["types", "node", "import"]],
      [
        "do so in an adoption",
        undefined,
        ["import", "default"],
        ["import", "require"],
        ["import", "require", "default"],
      ],
      ["conflict where one would hide the other", ["types"], ["import", "types"], ["types", "node"], undefined],
    ].map(([name, ...lists]) => [name, ...lists.map(conditions)]),
  );
});

describe("GitLab's rules", () => {
  const [main, tag, never] = [{ if: '$REF == "main"' }, { if: "$TAG" }, { when: "never" }];
  const [nightly, dev] = ["$NIGHTLY", '$REF == "dev"'].map((condition) => ({ if: condition, ...never }));
  const next = { if: '$REF == "next"' };
  mergesUnder(".gitlab-ci.yml", "rules", [
    ["keep a catch-all last", [main], [main, tag], [main, never], [main, tag, never]],
    ["merge where both lead to the same", [main], [main, tag], [main, next], [main, next, tag]],
    ["merge where only one can match", [main], [main, next], [main, dev], [main, dev, next]],
    ["conflict where either could take the other's pipelines", [main], [main, tag], [main, nightly], undefined],
    ["conflict where a rule would never be reached", [main], [main, tag], [never, main], undefined],
  ]);
});

describe("Renovate", () => {
  const [all, slow] = [
    { matchPackageNames: ["*"], automerge: true },
    { matchPackageNames: ["*"], automerge: false },
  ];
  const react = { matchPackageNames: ["react"], automerge: false };
  const types = { matchPackageNames: ["@types/*"], automerge: true };
  const group = { matchManagers: ["npm"], groupName: "npm" };
  const patches = { matchUpdateTypes: ["patch"], automerge: true };
  mergesUnder("renovate.json", "packageRules", [
    ["has the repo's override after the template's rule", [group], [group, react], [group, all], [group, all, react]],
    ["moves the override down for that", [group], [react, group], [group, all], [group, all, react]],
    ["moves nothing for other packages", [group], [react, group], [group, types], [react, group, types]],
    ["conflicts where the move would change another rule", [patches], [react, patches], [patches, all], undefined],
    ["conflicts where the repo's rule covers the template's", [group], [group, slow], [group, types], undefined],
  ]);
  mergesUnder("renovate.json", "extends", [
    ["has the repo's preset last", ["b"], ["b", "a"], ["b", "c"], ["b", "c", "a"]],
    ["conflicts where it no longer would be", ["a", "b"], ["a", "mine"], ["a", "b", "c"], undefined],
  ]);
});

describe("ESLint", () => {
  mergesUnder(".eslintrc.json", "extends", [
    ["keeps prettier last", ["a"], ["a", "react"], ["a", "prettier"], ["a", "react", "prettier"]],
  ]);
});

describe("steps", () => {
  const steps = (names) => names?.split(" ").map((name) => ({ run: name }));
  mergesUnder(
    "ci.yml",
    "steps",
    [
      ["are not sorted", "a m z", "a m z zb", "a m z zc", "a m z zc zb"],
      ["take a move that passes no new step", "a b c d", "a b c d deploy", "b c a d", "b c a d deploy"],
      ["take a new step after one that the other removed", "a b c", "a b c mine", "a b", "a b mine"],
      ["conflict where most have left the new one behind", "a b c", "mine a b c", "c", undefined],
      ["conflict where a move would pass one", "test a b c", "test deploy a b c", "a b c test", undefined],
    ].map(([name, ...lists]) => [name, ...lists.map(steps)]),
  );
});

describe("with no base", () => {
  const adopt = (path, repo, template, prefer) => merge(path, undefined, repo, template, { adoption: true, prefer });

  it.each([
    ["labels of a runner", "runs-on: [self-hosted, gpu]\n", "runs-on: [ubuntu-latest]\n"],
    ["steps", "steps:\n  - run: npm test\n", "steps:\n  - uses: a/checkout@v1\n  - run: pnpm test\n"],
    ["an empty list", "needs: []\n", "needs: [lint]\n"],
    ["null", "pull_request:\n", "pull_request:\n  branches: [trunk]\n"],
    ["a version with its comment", "uses: a/b@main\n", "uses: a/b@abcd # v5.0.1\n"],
    ["documents that are no Kubernetes objects", "a: 1\n---\nb: 1\n", "c: 1\n---\nd: 1\n"],
  ])("one value is made of %s", async (_, repo, template) => {
    expect((await adopt("a.yml", repo, template)).kind).toBe("conflict");
    expect(await adopt("a.yml", repo, template, "repo")).toEqual(clean(repo));
    expect(await adopt("a.yml", repo, template, "template")).toEqual(clean(template));
  });

  it.each([
    ["updates:\n", (name) => `  - package-ecosystem: ${name}\n    directory: /\n`],
    ["repos:\n", (name) => `  - repo: ${name}\n    hooks: [{ id: ${name} }]\n`],
    ["", (name) => `---\nkind: Service\nmetadata: { name: ${name} }\n`],
  ])("a set merges by item: %j", async (head, item) => {
    const file = (...names) => head + names.map(item).join("");
    expect(await adopt("a.yml", file("a", "r"), file("a", "t"))).toEqual(clean(file("a", "t", "r")));
  });

  it("a conflict shows no base", async () => {
    const { text } = await adopt("a.json", '{\n  "a": 1,\n  "l": [1],\n  "z": 1\n}\n', '{\n  "l": [2],\n  "b": 1\n}\n');
    expect(text).toContain("||||||| base\n=======\n");
  });

  it("a comment is not doubled, and stays with its item", async () => {
    const [repo, template] = ["1 /* x */,", "1, /* x */"].map((end) => `{\n  "a": ${end}\n  "b": 1\n}\n`);
    expect(await adopt("a.jsonc", repo, template)).toEqual(clean(repo));
    expect(await adopt("a.jsonc", template, repo)).toEqual(clean(template));
    const [a, b, c] = ["a", "b", "c"].map((name) => `  - repo: ${name}\n`);
    expect(await adopt("a.yml", `repos:\n${a}${b}${c}`, `repos:\n  # On c\n${c}${a}${b}`)).toEqual(
      clean(`repos:\n${a}${b}  # On c\n${c}`),
    );
  });

  it("sorted dependencies stay sorted", async () => {
    const having = (names) => ({ devDependencies: Object.fromEntries([...names].map((name) => [name, "1"])) });
    expect(await mergeValues("package.json", undefined, having("bz"), having("ma"))).toBe(
      JSON.stringify(having("abmz")),
    );
  });
});
