import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { clean, merge } from "./merging.js";

const adopt = (path, repo, template, more) => merge(path, undefined, repo, template, { adoption: true, ...more });

describe("rules whose order matters", () => {
  it.each([
    [
      ".gitattributes",
      "*.png binary\n*.sh eol=lf\n",
      "*.sh eol=lf\n* text eol=lf\n",
      "* text eol=lf\n*.png binary\n*.sh eol=lf\n",
    ],
    [
      ".gitignore",
      "!.env.example\nnode_modules\n",
      "node_modules\n.env*\n!.env.example\n",
      ".env*\n!.env.example\nnode_modules\n",
    ],
    [
      "CODEOWNERS",
      "/docs/api/ @api\n/src/ @dev\n",
      "/src/ @dev\n/docs/ @docs\n",
      "/docs/ @docs\n/docs/api/ @api\n/src/ @dev\n",
    ],
  ])("puts the wider rule of %s above the narrower", async (path, repo, template, expected) => {
    expect(await adopt(path, repo, template)).toEqual(clean(expected));
  });

  it.each([
    [".gitignore", ".vscode/*\n!.vscode/tasks.json\n", ".vscode/\n"],
    [".gitattributes", "*.bat eol=crlf\n", "*.bat eol=lf\n"],
    ["CODEOWNERS", "*.js @web\n", "/docs/ @docs\n"],
  ])(
    "conflicts in %s where no order will do, and a preference drops only the rule that lost",
    async (path, repo, template) => {
      expect((await adopt(path, repo, template)).kind).toBe("conflict");
      const { text } = await adopt(path, repo, `${template}# more\n`, { prefer: "repo" });
      expect(text.replace("# more\n", "")).toBe(repo);
      expect(text).toContain("# more\n");
    },
  );

  it("takes two removals, unless together they drop what both sides still ignore", async () => {
    expect(await merge(".gitignore", "a/\nb/\nc\n", "b/\nc\n", "a/\nc\n")).toEqual(clean("c\n"));
    expect((await merge(".gitignore", ".env\nc\n.env*\n", "c\n.env*\n", ".env\nc\n")).kind).toBe("conflict");
  });

  it("merges both sides' changes to one path's owners", async () => {
    expect(await merge("CODEOWNERS", "* @a @b @c\n", "* @a @c\n", "* @a @b @c @d\n")).toEqual(clean("* @a @c @d\n"));
  });
});

const PATHS = [
  ".env",
  ".env.example",
  "a.log",
  "keep.log",
  "a.png",
  "a.txt",
  "docs/a.png",
  "docs/a.txt",
  "docs/keep.log",
  "docs/api/a.txt",
  "out/a.txt",
  "out/keep.log",
];
const SIDES = ["base", "repo", "template", "merged", "removed"];

/** Asks one git process about every version of every case, each of which gets a directory. */
function askGit(name, cases, command, answersIn) {
  const cwd = mkdtempSync(join(tmpdir(), "rules-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", ["init", "-q"], { cwd, env });
  const paths = cases.flatMap((versions, index) =>
    SIDES.flatMap((side) => {
      mkdirSync(join(cwd, `${index}${side}`));
      writeFileSync(join(cwd, `${index}${side}`, name), versions[side]);
      return PATHS.map((path) => `${index}${side}/${path}\n`);
    }),
  );
  const { stdout, status } = spawnSync("git", [...command, "--stdin"], {
    cwd,
    env,
    input: paths.join(""),
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
  expect(status).toBe(0);
  return new Map(stdout.trimEnd().split("\n").map(answersIn));
}

/** Seeded merges in which each side adds and removes rules. Only the clean ones are returned. */
async function cleanMerges(name, rules) {
  const some = fc.shuffledSubarray(rules, { maxLength: 3 });
  const edit = fc.record({ added: some, removed: fc.nat(5), at: fc.nat(3) });
  const cases = [];
  for (const [old, ...edits] of fc.sample(fc.tuple(some, edit, edit), { seed: 15, numRuns: 400 })) {
    const sides = edits.map(({ added, removed, at }) =>
      old.toSpliced(removed, 1).toSpliced(at, 0, ...added.filter((rule) => !old.includes(rule))),
    );
    const [base, repo, template] = [old, ...sides].map((lines) => lines.map((line) => `${line}\n`).join(""));
    const { kind, text } = await merge(name, base, repo, template);
    const removed = old.filter((rule) => sides.some((side) => !side.includes(rule))).join("\n");
    if (kind === "clean") cases.push({ base, repo, template, merged: text, removed });
  }
  expect(cases.length).toBeGreaterThan(280);
  return cases;
}

/**
 * A side that left the answer for a path alone yields to the other. Paths that a removed rule matches are left out: a
 * side's own rule may have been hidden by it.
 */
function expectEffectsKept(cases, answers) {
  let checked = 0;
  for (const [index, versions] of cases.entries()) {
    for (const path of PATHS) {
      const [base, repo, template, merged, removed] = SIDES.map((side) => answers.get(`${index}${side}/${path}`));
      if (removed.rule !== "") continue;
      const allowed = [repo, template].filter(({ rule }) => rule === undefined || rule !== base.rule);
      const values = (allowed.length > 0 ? allowed : [base]).map(({ value }) => value);
      expect(values, JSON.stringify({ path, ...versions })).toContain(merged.value);
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(2500);
}

describe("git's own verdict", () => {
  it("keeps what each side ignores", async () => {
    const rules = [
      ".env*",
      "!.env.example",
      "*.log",
      "!keep.log",
      "out/",
      "out/*",
      "!out/a.txt",
      "docs/**",
      "!docs/*.png",
      "/a.txt",
      "*.txt",
    ];
    const cases = await cleanMerges(".gitignore", rules);
    const answers = askGit(".gitignore", cases, ["check-ignore", "-v", "-n"], (line) => {
      const [, rule, path] = /^[^:]*:\d*:(.*)\t(.*)$/.exec(line);
      return [path, { rule, value: /^[^!]/.test(rule) }];
    });
    expectEffectsKept(cases, answers);
  });

  it("keeps each side's attributes", async () => {
    const rules = [
      "* text",
      "* text=auto",
      "*.png binary",
      "*.txt text",
      "docs/** -text",
      "docs/api/* text",
      "*.log text=log",
      "keep.log text",
    ];
    const cases = await cleanMerges(".gitattributes", rules);
    // Git does not say which rule decided, so either side's answer will do.
    const answers = askGit(".gitattributes", cases, ["check-attr", "text"], (line) => {
      const [path, , value] = line.split(": ");
      return [path, { rule: value === "unspecified" ? "" : undefined, value }];
    });
    expectEffectsKept(cases, answers);
  });
});
