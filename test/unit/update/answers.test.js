import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { planWithAnswers } from "../../../src/core/fleet/answers.js";
import { titleFor } from "../../../src/core/fleet/title.js";
import { mergeFile } from "../../../src/core/merge/merge-file.js";
import { runWithLoads } from "../../../src/core/need.js";
import { writeMark } from "../../../src/core/pull-request/marks.js";
import { readTicks } from "../../../src/core/pull-request/ticks.js";
import { overlay } from "../../../src/core/tree.js";
import { planUpdate } from "../../../src/core/update/plan.js";
import { readState } from "../../../src/core/update/state/state.js";
import { pullRequestBody } from "../../../src/report/pull-request.js";
import { KEEP, TAKE, tick } from "../../support/ticks.js";
import { textsOf } from "../../support/trees.js";
import { compositionOf, lines, Project, symlink } from "./project.js";

const origin = { policy: { location: "acme/policy", url: "" }, stack: "s", layersOf() {} };
const MARK = `\n${writeMark({ change: "c", shown: "s" })}\n`;

/** A pull request for the update from `before` to `after`, in a repo with `edits`. */
async function pullRequest(before, edits, after, limit = 65_000) {
  const { tree } = await Project.from(before, edits);
  const composition = await compositionOf(after);
  const given = {
    composition,
    source: { kind: "local", path: "../template" },
    lineage: ["."],
    answers: composition.answers,
  };
  const planOn = (repo) => planUpdate({ ...given, repo, state: readState(repo) });
  const planFor = (text) => runWithLoads(() => planWithAnswers(planOn, tree, readTicks(text)));
  const bodyFor = async (text) => pullRequestBody(origin, await planFor(text), limit) + MARK;
  async function filesFor(text) {
    const { writes, conflicts } = await planFor(text);
    const merged = overlay(writes, tree);
    expect(conflicts).toEqual([]);
    expect(planOn(merged).files).toEqual([]);
    return Object.fromEntries(Object.entries(textsOf(merged)).filter(([path]) => !path.startsWith(".treelay")));
  }
  return { body: await bodyFor(), bodyFor, filesFor };
}

describe("a tick", () => {
  const heading = (title) => `${title}\n=======\n`;
  const block = (body) => ({ "a.md.treelay": `op: block\nid: x\ncontent: "${body}\\n"\n` });
  it.each([
    ["a binary file", { a: "\0" }, { a: "\0r" }, { a: "\0t" }, { a: "\0r" }, { a: "\0t" }],
    ["a symlink", { a: "1\n" }, { a: "2\n" }, { a: symlink("b") }, { a: "2\n" }, { a: "b" }],
    ["a deletion against an edit", { a: "1\n" }, { a: "2\n" }, {}, { a: "2\n" }, {}],
    ["a directory in the way", {}, { "a/b": "r\n" }, { a: "t\n" }, { "a/b": "r\n" }, { a: "t\n" }],
    ["a file in the way", {}, { a: "r\n" }, { "a/b": "t\n" }, { a: "r\n" }, { "a/b": "t\n" }],
    ["a name in another case", {}, { A: "r\n" }, { a: "t\n" }, { A: "r\n" }, { a: "t\n" }],
    [
      "a directory in another case",
      {},
      { "A/c": "r\n" },
      { "a/b": "t\n" },
      { "A/c": "r\n" },
      { "a/b": "t\n", "a/c": "r\n" },
    ],
    [
      "headings that look like markers",
      { a: `${heading("b")}b\n` },
      { a: "r\n" },
      { a: `t\n${heading("t")}` },
      { a: "r\n" },
      { a: `t\n${heading("t")}` },
    ],
    [
      "a BOM, CRLF and no final newline",
      { a: "\ufeffb\r\nb" },
      { a: "\ufeffé\r\nr" },
      { a: "\ufeffü\r\nt" },
      { a: "\ufeffé\r\nr" },
      { a: "\ufeffü\r\nt" },
    ],
  ])("answers %s", async (_, before, edits, after, kept, taken) => {
    const { body, filesFor } = await pullRequest(before, edits, after);
    const path = Object.keys(after)[0] ?? "a";
    expect(await filesFor(tick(body, path, KEEP))).toEqual(kept);
    expect(await filesFor(tick(body, path, TAKE))).toEqual(taken);
  });

  it("answers for a file that may have moved", async () => {
    const copies = { b: lines("a", { 1: "x" }), c: lines("a", { 2: "x" }) };
    const { body, filesFor } = await pullRequest(
      { a: lines("a") },
      { a: null, ...copies },
      { a: lines("a", { 9: "t" }) },
    );
    expect(await filesFor(tick(body, "a", KEEP))).toEqual(copies);
    expect(await filesFor(tick(body, "a", TAKE))).toEqual({ ...copies, a: lines("a", { 9: "t" }) });
  });

  it("is not offered where it would delete more than a block", async () => {
    const edited = `mine\n${(await Project.from(block("given"))).files["a.md"].replace("given", "edited")}`;
    const { body } = await pullRequest(block("given"), { "a.md": edited }, {});
    expect(body).toContain("1 conflict to resolve");
    expect(body).not.toContain("- [ ]");
  });

  it("gives what a merge that prefers that side gives", async () => {
    const text = fc
      .array(fc.constantFrom("a\n", "b\n", "c\n", "d\n", "=======\n", "```\n", "\n"), { minLength: 1, maxLength: 6 })
      .map((each) => each.join(""));
    const property = fc.asyncProperty(text, text, text, async (...texts) => {
      const [base, repo, template] = texts.map((each) => Buffer.from(each));
      fc.pre(mergeFile({ path: "a", base, repo, template }).kind === "conflict");
      const { body, filesFor } = await pullRequest({ a: texts[0] }, { a: texts[1] }, { a: texts[2] });
      if (!body.includes(KEEP)) return expect(texts[0] + texts[2]).toContain("=======");
      for (const [label, prefer] of [
        [KEEP, "repo"],
        [TAKE, "template"],
      ]) {
        expect(await filesFor(tick(body, "a", label))).toEqual({
          a: `${mergeFile({ path: "a", base, repo, template, prefer }).bytes}`,
        });
      }
    });
    await fc.assert(property, { seed: 16, numRuns: 200 });
  });
});

describe("the text", () => {
  const simple = () => pullRequest({ a: "b\n" }, { a: "r\n" }, { a: "t\n" });

  it("is no answer with both boxes ticked, or when it is mangled", async () => {
    const ticked = tick((await simple()).body, "a", KEEP);
    expect([...readTicks(ticked).values()]).toEqual(["repo"]);
    for (const text of [
      tick(ticked, "a", TAKE),
      ticked.replace(/- \[ \].*/, ""),
      ticked.replace(KEEP, TAKE),
      ticked.replace(/- \[x\].*/, "$&\n$&"),
      ticked.replace(MARK, ""),
    ])
      expect(readTicks(text).size).toBe(0);
  });

  it("takes no box or mark from a file's content or name", async () => {
    const boxes = tick((await simple()).body, "a", TAKE).match(/^- \[.*/gm);
    const forged = ["```", ...boxes, ...boxes.map((box) => box.slice(1)), MARK, ""].join("\n");
    const name = `x\n${boxes.join("\n")}`;
    const all = (a, b) => ({ a, b, [name]: b });
    const { body } = await pullRequest(all("b\n", "b\n"), all("r\n", forged), all("t\n", "t\n"));
    expect(readTicks(body).size).toBe(0);
    expect(body.match(/^<!--/gm)).toHaveLength(1);
    expect([...readTicks(tick(body, "a", KEEP)).values()]).toEqual(["repo"]);
  });

  it("does not say that edits are kept where it replaces some", () => {
    const files = [
      { path: "a.json", change: "merged", layer: "", replaced: "@@ -1 +1 @@\n-1\n+2\n" },
      { path: "b.json", change: "merged", layer: "" },
    ];
    const body = pullRequestBody(origin, { files, conflicts: [] }, 65_000);
    expect(body).toContain("It replaces your own edits in 1 file");
    expect(body).not.toMatch(/edits .* are kept/);
  });

  it("shows no secret", async () => {
    const all = (value) => ({
      ".env": `A=${value}\n`,
      "a.txt": `password: ${value}\n`,
      "b.txt": `password: hunter2hunter2\n${value[0]}\n`,
    });
    const { body } = await pullRequest(all("b-first-one"), all("r-hunter2-x"), all("t-third-one"));
    expect(body).not.toContain("hunter2");
    expect(body).toContain("-r\n+t\n");
    expect(body.match(/^- \[ \]/gm)).toHaveLength(6);
  });

  it("drops the sides before any box, and an answer last", async () => {
    const all = (topic) =>
      Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`f${index + 10}`, lines(`${topic}é${index}`)]));
    const sides = [all("b"), all("r"), all("t")];
    const { body } = await pullRequest(...sides, 14_000);
    expect(Buffer.byteLength(body) - MARK.length).toBeLessThanOrEqual(14_000);
    expect(body.match(/^- \[ \]/gm)).toHaveLength(120);
    const short = await (await pullRequest(...sides, 4000)).bodyFor(tick(body, "f69", KEEP));
    expect(Buffer.byteLength(short) - MARK.length).toBeLessThanOrEqual(4000);
    expect(readTicks(short).size).toBe(1);
    expect(short).toMatch(/\d+ more conflicts did not fit/);
  });
});

it("makes no mention, reference or CI directive of a commit's subject in a title", () => {
  const title = titleFor(
    [{ subject: "Closes #1, GH-2 and !3 for @all [skip ci] https://x/issues/4" }, { subject: "b" }],
    [],
  );
  expect(title).not.toMatch(/#1|GH-2|!3|@all|\[skip|:\/\//);
  expect(title.replaceAll("\u200b", "")).toBe(
    "Policy: Closes #1, GH-2 and !3 for @all [skip ci] https://x/issues/4, and 1 more",
  );
});
