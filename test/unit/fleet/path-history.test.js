import { execFileSync } from "node:child_process";
import { expect, it, onTestFinished } from "vitest";
import { commitsChanging } from "../../../src/adapters/git/path-history.js";
import { ObjectReader } from "../../../src/adapters/git/reader.js";
import { directoryWith } from "../../support/files.js";

const PATHS = ["state/", "config/managed.yml"];
const put = (path, text) => `M 100644 inline ${path}\ndata ${String(text).length}\n${text}\n`;

/** A repo with a commit for each of `changes`, oldest first, in the language of `git fast-import`. */
function history(changes) {
  const cwd = directoryWith();
  const git = (args, input) => execFileSync("git", args, { cwd, input, encoding: "utf8" }).trim();
  git(["init", "-q", "--bare", "-b", "main"]);
  const commits = changes.map(
    (change) => `commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 0\n${change}\n`,
  );
  git(["fast-import", "--quiet"], commits.join(""));
  const reader = new ObjectReader({ cwd, env: process.env });
  onTestFinished(() => reader.close());
  return {
    log: (range) => git(["log", "--first-parent", "--format=%H", range, "--", ...PATHS]).split("\n"),
    async search() {
      const found = [];
      for await (const id of commitsChanging(reader, git(["rev-parse", "main"]), PATHS)) found.push(id);
      return found;
    },
  };
}

it("finds what git log finds among the last 1,000 commits", async () => {
  const files = ["state/lock", "config/badge.svg", "config/managed.yml", "README.md", "state/deep/index"];
  const changes = Array.from({ length: 1100 }, (_, at) => put(files[(at * at + (at >> 3)) % files.length], at % 3));
  const { log, search } = history(changes);
  expect(log("main~1000..main").length).toBeGreaterThan(100);
  expect(await search()).toEqual(log("main~1000..main"));
});

it("goes back to the first commit", async () => {
  const { log, search } = history([put("state/lock", 1), put("README.md", 1), put("state/lock", 2)]);
  expect(await search()).toEqual(log("main"));
});

it("ends where the repo had none of the paths", async () => {
  const { log, search } = history([
    put("state/lock", 1),
    "D state\n",
    put("config/managed.yml", 1),
    put("state/lock", 1),
  ]);
  expect(await search()).toEqual(log("main~2..main"));
});
