import {
  chmodSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { gather, runWithLoads } from "../../../src/core/need.js";
import { walk } from "../../../src/core/tree.js";
import { GitSources } from "../../../src/operations/access/git-sources.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { localForge } from "../../support/git.js";
import { run } from "../../support/run.js";
import { listeningContext, textsOf } from "../../support/templates.js";

const FILES = { "a.txt": "one", "dir/é [x].txt": "two" };
const NO_GIT = { PATH: "" };

async function world() {
  const repo = await localForge().createRepo("acme/base", FILES);
  const cache = directoryWith();
  const start = (env) => {
    const context = listeningContext({ TREELAY_CACHE_DIR: cache, ...env });
    const git = new GitSources(context, { remote: (url) => ({ url }) });
    return { warnings: context.warnings, open: (ref) => runWithLoads(() => git.open(repo.url, ref)) };
  };
  const read = async (ref, env) => textsOf((await start(env).open(ref)).tree);
  const entries = () => join(cache, "git", readdirSync(join(cache, "git"))[0]);
  return { repo, cache, start, read, entries, revision: await repo.tip() };
}

it("lists a repo once and fetches a commit once, however many refs lead to it", async () => {
  const { repo, start, revision } = await world();
  await repo.git("push", "-q", "origin", "HEAD:refs/tags/v1");
  const trace = join(directoryWith(), "trace");
  const { open } = start({ GIT_TRACE: trace });
  const opened = await Promise.all(["main", "v1", "main", revision].map(open));
  expect(opened.map(({ kind }) => kind)).toEqual(["branch", "tag", "branch", "commit"]);
  expect(readFileSync(trace, "utf8").match(/built-in: git (fetch|ls-remote)/g)).toHaveLength(2);
});

it("serves a commit again without git, with the same modes, links and submodules", async () => {
  const { repo, start } = await world();
  chmodSync(join(repo.directory, "a.txt"), 0o755);
  symlinkSync("../../outside", join(repo.directory, "link"));
  await repo.git("add", "-A");
  await repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},sub`);
  await repo.git("commit", "-qm", "Modes");
  await repo.git("push", "-q", "origin", "HEAD");
  const revision = await repo.tip();
  const list = async (env) => {
    const { tree } = await start(env).open(revision);
    return runWithLoads(() => gather(walk(tree), ([path, { mode, bytes }]) => `${mode} ${path} ${bytes}`));
  };
  const expected = ["100755 a.txt one", "100644 dir/é [x].txt two", "120000 link ../../outside", "160000 sub "];
  expect(await list()).toEqual(expected);
  expect(await list(NO_GIT)).toEqual(expected);
});

it("sees a deleted branch although its commit is cached", async () => {
  const { repo, start } = await world();
  await repo.git("push", "-q", "origin", "HEAD:refs/heads/next");
  await start().open("next");
  await repo.git("push", "-q", "origin", ":next");
  await expect(start().open("next")).rejects.toMatchObject({ code: "config" });
});

it.each([
  ["an edited file", (entry) => writeFileSync(join(entry, "a.txt"), "edited")],
  ["an added file", (entry) => writeFileSync(join(entry, "extra"), "")],
  ["lost files", (entry) => rmSync(entry, { recursive: true })],
  ["a lost index", (entry) => rmSync(`${entry}.json`)],
  ["a cut index", (entry) => writeFileSync(`${entry}.json`, '{"a')],
  ["an emptied index", (entry) => writeFileSync(`${entry}.json`, "{}")],
])("gives the commit's files after %s, and works offline again", async (_, damage) => {
  const { read, entries, revision } = await world();
  await read(revision);
  damage(join(entries(), "rev", revision));
  expect(await read(revision)).toEqual(FILES);
  expect(await read(revision, NO_GIT)).toEqual(FILES);
});

it("fails rather than use a damaged copy that it cannot fetch again", async () => {
  const { repo, start, read, entries, revision } = await world();
  await read(revision);
  writeFileSync(join(entries(), "rev", revision, "a.txt"), "edited");
  renameSync(fileURLToPath(repo.url), `${fileURLToPath(repo.url)}.gone`);
  const { open, warnings } = start();
  await expect(textsOf((await open(revision)).tree)).rejects.toMatchObject({ code: "unreachable" });
  expect(warnings).toMatchObject([{ message: expect.stringContaining("integrity") }]);
});

it("is shared by parallel runs, and clears what a killed run left", async () => {
  const { repo, read, entries, revision } = await world();
  expect(await Promise.all([1, 2, 3, 4].map(() => read(revision)))).toEqual([FILES, FILES, FILES, FILES]);
  writeFiles(entries(), { "fetch-old/files/a.txt": "half", "fetch-running/index": "" });
  utimesSync(join(entries(), "fetch-old"), 0, 0);
  await repo.push({ b: "" });
  await read("main");
  expect(readdirSync(entries())).toEqual(["fetch-running", "rev"]);
});

it("works with a warning when the cache cannot be written", async () => {
  const { start } = await world();
  const { open, warnings } = start({ TREELAY_CACHE_DIR: join(directoryWith({ file: "" }), "file") });
  expect(await textsOf((await open("main")).tree)).toEqual(FILES);
  expect(warnings).toMatchObject([{ hint: expect.stringContaining("TREELAY_CACHE_DIR") }]);
});

it("writes no file of a commit outside its entry or into .git", async () => {
  const { repo, cache, read } = await world();
  const mktree = async (input) => (await run("git", ["mktree"], { cwd: repo.directory, input })).stdout.trim();
  const inner = await mktree(`100644 blob ${await repo.git("rev-parse", "HEAD:a.txt")}\tstray\n`);
  const tree = await mktree(`040000 tree ${inner}\t..\n040000 tree ${inner}\t.GIT\n`);
  const revision = await repo.git("commit-tree", "-m", "Odd names", tree);
  await repo.git("push", "-q", "origin", `${revision}:refs/heads/odd`);
  await read("odd");
  expect(Object.keys(readFiles(cache))).toEqual([expect.stringContaining(`${revision}.json`)]);
  expect(await read(revision, NO_GIT)).toEqual({ "../stray": "one", ".GIT/stray": "one" });
});

it("refuses a commit whose few trees name millions of files", async () => {
  const { repo, read } = await world();
  let tree = await repo.git("rev-parse", "HEAD^{tree}");
  for (let depth = 0; depth < 7; depth++) {
    const input = [..."0123456789"].map((name) => `040000 tree ${tree}\t${name}\n`).join("");
    tree = (await run("git", ["mktree"], { cwd: repo.directory, input })).stdout.trim();
  }
  await repo.git("push", "-q", "origin", `${await repo.git("commit-tree", "-m", "Wide", tree)}:refs/heads/wide`);
  await expect(read("wide")).rejects.toMatchObject({ code: "limit" });
});
