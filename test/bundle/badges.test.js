import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { directoryWith, readFiles } from "../support/files.js";
import { localForge } from "../support/git.js";
import { cli } from "../support/run.js";

const badges = (cwd, ...args) => cli(["metadata", "badges", "--json", ...args], { cwd });
const rows = ({ json }) => json.badges.map(({ label, text, status }) => [label, text, status]);

it("draws the licence and the last release, and rewrites neither after a commit", async () => {
  const clone = await localForge().createRepo("acme/api", { ".stagefreight.yml": "metadata: { license: MIT }\n" });
  const { directory } = clone;
  expect(rows(await badges(directory, "--dry-run"))).toEqual([
    ["license", "MIT", "would-write"],
    ["release", null, "skipped"],
  ]);
  expect(Object.keys(readFiles(directory))).toEqual([".stagefreight.yml"]);

  await clone.git("tag", "v1.2.0");
  await badges(directory);
  expect(readFiles(directory)).toMatchObject({
    ".stagefreight/badges/license.svg": expect.stringMatching(/^<svg .*<title>license: MIT<\/title>/),
    ".stagefreight/badges/release.svg": expect.stringContaining("<title>release: 1.2.0</title>"),
  });
  const stamp = () => statSync(join(directory, ".stagefreight/badges/license.svg")).mtimeMs;
  const before = stamp();
  await clone.push({});
  expect(rows(await badges(directory)).map((row) => row[2])).toEqual(["unchanged", "unchanged"]);
  expect(stamp()).toBe(before);
});

it("keeps markup in a fact as text, and a label out of the path", async () => {
  const cwd = directoryWith({ ".stagefreight.yml": 'metadata: { category: "\\"><script>\\0&" }\n' });
  await badges(cwd, "--output", "./img/", "--badge", "../<Kind>={metadata.category}");
  const image = readFiles(cwd)["img/kind.svg"];
  expect(image).toContain("<title>../&lt;Kind&gt;: &quot;&gt;&lt;script&gt; &amp;</title>");
  expect(image).not.toMatch(/<script|<Kind|\0/);
});

it.each([
  [["--output", "../out"], "not a plain path inside the repo"],
  [["--output", ".git"], "not a plain path inside the repo"],
  [["--badge", "a={metadata.licence}"], "metadata.license"],
  [["--badge", "a={version}"], "{version} has no value"],
  [["--badge", "a"], "Write --badge name=value"],
])("refuses %j, and writes nothing", async (args, message) => {
  const cwd = directoryWith({ ".stagefreight.yml": "metadata: { license: MIT }\n" });
  expect(await badges(cwd, ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(Object.keys(readFiles(cwd))).toEqual([".stagefreight.yml"]);
});
