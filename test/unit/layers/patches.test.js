import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { attempt, ReconcileError } from "../../../src/core/errors.js";
import { applyUnifiedPatch } from "../../../src/core/layers/compose/unified-patch.js";
import { unifiedDiff } from "../../../src/core/merge/text/unified.js";
import { build, problemsOf, stack } from "../../support/layers.js";

const lines = (letters) => [...letters].map((letter) => `${letter}\n`).join("");
const hash = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
const ORIGINAL = lines("abcde");
const PATCH = "@@ -1,5 +1,5 @@\n a\n b\n-c\n+C\n d\n e\n";
const patched = async (a, fields) =>
  (await build(stack({ a }, { "a.treelay": { op: "patch", patch: PATCH, ...fields } }))).a;
const apply = (text, patch) => applyUnifiedPatch({ text, name: "a" }, patch, { file: "a.patch" });

describe("with baseContent", () => {
  const recorded = { base: hash(ORIGINAL), baseContent: ORIGINAL };

  it("merges three ways when the context has changed", async () => {
    expect(await patched(lines("Abcde"), recorded)).toBe(lines("AbCde"));
    expect(await patched("A\r\nb\r\nc\r\nd\r\ne\r\n", recorded)).toBe("A\r\nb\r\nC\r\nd\r\ne\r\n");
  });

  it("accepts a parent that has made the same change", async () => {
    expect(await patched(lines("abCde"), recorded)).toBe(lines("abCde"));
  });

  it.each(["abXde", "aBcde"])("conflicts with an edit to the same or the next line: %s", async (letters) => {
    expect(await problemsOf(patched(lines(letters), recorded))).toEqual([
      expect.stringContaining("conflicts with a later change to base/a"),
    ]);
  });

  it("refuses a sidecar that contradicts itself", async () => {
    const [problem] = await problemsOf(patched(ORIGINAL, { ...recorded, base: hash("other") }));
    expect(problem).toContain('"base" is not the hash of "baseContent"');
  });
});

describe.each([
  ["only a hash", { base: hash(ORIGINAL) }],
  ["no base", {}],
])("with %s", (_, fields) => {
  it("applies in place, and where the hunk has moved to", async () => {
    expect(await patched(ORIGINAL, fields)).toBe(lines("abCde"));
    expect(await patched(lines("xyabcdez"), fields)).toBe(lines("xyabCdez"));
  });

  it("fails on changed context, and on a hunk that could go in two places", async () => {
    expect(await problemsOf(patched(lines("Abcde"), fields))).toEqual([
      expect.stringContaining("its lines are not there"),
    ]);
    expect(await problemsOf(patched(lines("xabcdeabcde"), fields))).toEqual([expect.stringContaining("there 2 times")]);
  });
});

it("trusts a line number alone only while the hash matches", async () => {
  const fields = { base: hash(ORIGINAL), patch: "@@ -2,0 +3 @@\n+X\n" };
  expect(await patched(ORIGINAL, fields)).toBe(lines("abXcde"));
  expect(await problemsOf(patched(lines("zabcde"), fields))).toEqual([expect.stringContaining("which has changed")]);
});

it("patches the parent's rendered output, with a patch that is rendered too", async () => {
  const files = stack({ "a.tmpl": "{{ n }}\n" }, { "a.patch.tmpl": "@@ -1 +1,2 @@\n {{ n }}\n+é\n" });
  expect(await build(files, { n: "ü" })).toEqual({ a: "ü\né\n" });
});

it("names the line of the hunk that fails", async () => {
  const sidecar = "op: patch\npatch: |\n  @@ -1 +1 @@\n  -a\n  +A\n  @@ -3 +3 @@\n  -x\n  +X\n";
  expect(await problemsOf(build(stack({ a: ORIGINAL }, { "a.treelay": sidecar })))).toEqual([
    expect.stringMatching(/^leaf\/a.treelay:6: /),
  ]);
});

it.each([
  ["|\n  ok\n  {{ nope }}\n", 5],
  ["|- # one line\n  {{ nope }}\n", 4],
  ["&text >-\n  {{ nope }}\n", 4],
  ['"{{ nope }}\\n" # a >\n', 3],
])("names the line of a fault in the content %j", async (content, line) => {
  const sidecar = `op: append\nrender: true\ncontent: ${content}`;
  expect(await problemsOf(build(stack({ a: ORIGINAL }, { "a.treelay": sidecar })))).toEqual([
    expect.stringContaining(`leaf/a.treelay:${line}: Undefined variable`),
  ]);
});

it("loses to a tombstone above it, and fails on one below it or on nothing", async () => {
  const layers = (middle, top) => ({ ...stack({ a: ORIGINAL }, top, { mixins: ["../m"] }), [`m/${middle}`]: PATCH });
  expect(await build(layers("a.patch", { "a.delete": "" }))).toEqual({});
  for (const files of [layers("a.delete", { "a.patch": PATCH }), stack({}, { "a.patch": PATCH })]) {
    expect(await problemsOf(build(files))).toEqual([
      expect.stringContaining('leaf/a.patch: There is no inherited "a" to patch'),
    ]);
  }
});

describe("the diff format", () => {
  it.each([
    [
      "git's headers",
      "a\n",
      "diff --git a/x b/x\nindex 1..2\n--- a/x\n+++ b/x\n@@ -1 +1 @@ f()\n-a\n+b\n-- \n2.39\n",
      "b\n",
    ],
    ["wrong counts", "{\na\n}\n", "@@ -2,3 +2,4 @@\n a\n+b\n", "{\na\nb\n}\n"],
    ["a stripped empty line", "a\n\nb\n", "@@ -1,3 +1,3 @@\n a\n\n-b\n+c\n\n", "a\n\nc\n"],
    ["a CRLF patch", "a\n", "@@ -1 +1,2 @@\r\n a\r\n+b\r\n", "a\nb\n"],
    ["a CRLF target", "a\r\n", "@@ -1 +1,2 @@\n a\n+b\n", "a\r\nb\r\n"],
    ["a target with no last line end", "a", "@@ -1 +1,2 @@\n a\n+b\n", "a\nb\n"],
  ])("takes %s", (_, text, patch, expected) => {
    expect(apply(text, patch)).toBe(expected);
  });

  it.each([
    ["just words\n", "a.patch: The patch has no hunks"],
    ["@@ -1 +1 @@\n-a\nb\n", "a.patch:3: This line is not part"],
    ["@@ -1 +1 @@\n-a\n+b\n--- a/y\n+++ b/y\n", "a.patch:4: The patch covers a second file"],
  ])("refuses %j", (patch, message) => {
    expect(() => apply("a\n", patch)).toThrow(message);
  });

  const textOf = (...pieces) =>
    fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((list) => list.join(""));

  it("turns any text into any other by their diff", () => {
    const text = textOf("a\n", "b\n", "c\n", "\n", "- \n", "-- x\n", "++ y\n", "@@ -1 +1 @@\n", "\\", "z");
    fc.assert(
      fc.property(
        text,
        text,
        (before, after) => before === after || apply(before, unifiedDiff(before, after)) === after,
      ),
      { seed: 1, numRuns: 1000 },
    );
  });

  it("gives text or a clear error for any input", () => {
    const patch = textOf(
      "@@ -1,2 +1,2 @@\n",
      "@@ -0,0 +99999999999 @@\n",
      " a\n",
      "-a\n",
      "+b\n",
      "\\ No\n",
      "\n",
      "\r",
      "-- \n",
    );
    fc.assert(
      fc.property(textOf("a\n", "b"), patch, (text, diff) => {
        const result = attempt(() => apply(text, diff));
        return result instanceof ReconcileError || !result.includes("undefined");
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
