// Whatever one satellite holds, it is dealt with in a small heap, and the others get their change.
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { BRANCH, fleetOn, lines } from "../../support/fleet.js";
import { localForge } from "../../support/git.js";
import { objectsOf } from "../../support/git-objects.js";

const MILLION = 1_000_000;
const template = (value) => ({
  "template/notes.txt": lines({ 0: `${value}` }),
  "template/.github/ci.yml": `a: ${value}\n`,
  "template/app.json": `{"a":${value}}\n`,
  "template/app.toml": `a = ${value}\n`,
  "template/.gitignore": `${value}\n`,
});
const aliases = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]\n`);
const ALIAS_BOMB = `a0: &a0 x\n${aliases.join("")}`;

let fleet;
let api;
let adopted;
beforeAll(async () => {
  const forge = localForge();
  fleet = await (await fleetOn(forge, { repos: { api: {}, web: {} }, files: template(1) })).adopt();
  await fleet.policy.push(template(2));
  await fleet.report("--only", "web");
  fleet.env.NODE_OPTIONS = "--max-old-space-size=512";
  api = objectsOf(join(forge.directory, "acme/api.git"));
  adopted = api.git(["rev-parse", "main"]);
});

async function rowWith(files) {
  api.commit(adopted, files);
  api.git(["update-ref", "-d", `refs/heads/${BRANCH}`]);
  const [row, other] = (await fleet.report()).satellites;
  expect(other.status).toBe("pending");
  return row;
}

const link = (target) => api.blob(target, "120000");
const billionFiles = () =>
  Array(3)
    .fill()
    .reduce((node) => api.tree(Array.from({ length: 1000 }, (_, i) => [`d${i}`, node])), api.blob("x"));

it.each([
  ["a config of aliases", () => ({ ".stagefreight.yml": ALIAS_BOMB }), "Aliases expand to over"],
  ["a config that links out of the repo", () => ({ ".stagefreight.yml": link("../x.yml") }), "not a plain path"],
  ["deeply nested answers", () => ({ ".treelay/answers.json": "[".repeat(100_000) }), "nested more than 100"],
  ["a huge state", () => ({ ".treelay/main.json": `[${"{},".repeat(9 * MILLION)}1]` }), "too large"],
  ["a state that is a link", () => ({ ".treelay": link("docs") }), "the state needs a directory"],
  ["a huge .gitattributes", () => ({ ".gitattributes": "*.x filter=lfs\n".repeat(MILLION) }), "more than 1 MB"],
  ["a pattern that is slow to match", () => ({ ".gitattributes": `${"*?".repeat(20)}Z filter=x\n` }), "6 wildcards"],
  ["a managed file over 100 MB", () => ({ "notes.txt": Buffer.alloc(101 * 2 ** 20) }), "larger than 100 MB"],
  ["a billion files", () => ({ "notes.txt": null, many: billionFiles() }), "More than 250000 files"],
  ["a link above a managed file", () => ({ ".github": link("docs") }), 'through the symlink ".github"'],
  ["a file in the managed config's way", () => ({ ".stagefreight": "mine" }), 'file ".stagefreight" stands in'],
  ["a directory in its place", () => ({ ".stagefreight/managed.yml": api.tree([["a", api.blob("")]]) }), "directory"],
])("fails alone with %s", async (_, files, cause) => {
  expect(await rowWith(files())).toMatchObject({ status: "failed", error: expect.stringContaining(cause) });
});

const conflicts = ({ files }) => files.flatMap(({ path, change }) => (change === "conflict" ? path : [])).sort();

it.each([
  ["millions of lines or values", (open, close) => open + "[],".repeat(3 * MILLION) + close, "z\n".repeat(7 * MILLION)],
  ["just under the limits", (open, close) => open + "1,".repeat(240_000) + close, "z\n".repeat(490_000)],
  ["deep nesting", (open, close) => open + "[".repeat(50_000) + "]".repeat(50_000) + close, "z\n"],
])("gets a conflict in managed files with %s", async (_, list, text) => {
  const files = {
    ".github/ci.yml": list("a: 5\nb: [", "1]\n"),
    "app.json": list('{"a":5,"b":[', "1]}\n"),
    "app.toml": list("a = 5\nb = [", "1]\n"),
    "notes.txt": text,
  };
  expect(conflicts(await rowWith(files))).toEqual(Object.keys(files));
});

it("keeps entries that no checkout could hold, and never takes one for a moved file", async () => {
  const copy = lines({ 0: "1" });
  const odd = { "../notes.txt": copy, ".GIT/notes.txt": copy, "caf\xe9.txt": copy };
  const kept = [];
  for (const [path, content] of Object.entries(odd)) {
    const { files } = await rowWith({ "notes.txt": null, [path]: content });
    expect(files).toContainEqual(expect.objectContaining({ path: "notes.txt", change: "skipped" }));
    kept.push(api.git(["ls-tree", "-rz", "--name-only", BRANCH]).split("\0").includes(path));
  }
  expect(kept).toEqual([true, true, true]);
});
