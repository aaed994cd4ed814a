// Files as people name and save them.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { BRANCH, fleetOn, lines } from "../../support/fleet.js";
import { localForge } from "../../support/git.js";
import { cli } from "../../support/run.js";

const NAMES = ["-rf", "--help", "my notes.txt", "café/naïve.txt", "[id]/(a){b,c}.txt", "!a#b&$c'.txt", "__proto__"];
const named = (text, prefix = "") => Object.fromEntries(NAMES.map((name) => [prefix + name, text]));

describe("names with spaces, accents, brackets or a leading dash", () => {
  it("are compiled, merged and promoted", async () => {
    const cwd = directoryWith(named(lines(), "-my [tpl]/"));
    const sf = (command, ...args) => cli([command, "--", ...args], { cwd });
    await sf("compile", "-my [tpl]", "-é app");
    writeFiles(cwd, { ...named(lines({ 0: "theirs" }), "-my [tpl]/"), ...named(lines({ 8: "mine" }), "-é app/") });
    expect([(await sf("update", "-é app")).code, (await sf("promote", "-é app", ...NAMES)).code]).toEqual([0, 0]);
    expect(readFiles(join(cwd, "-my [tpl]"))).toEqual(named(lines({ 0: "theirs", 8: "mine" })));
  });

  it("are merged in a satellite", async () => {
    const fleet = await (await fleetOn(localForge(), { files: named(lines(), "template/") })).adopt();
    await fleet.api.push(named(lines({ 8: "mine" })));
    await fleet.policy.push(named(lines({ 0: "theirs" }), "template/"));
    expect(await fleet.reconcile()).toEqual({ api: "opened" });
    const files = await fleet.api.files(BRANCH);
    expect(NAMES.map((name) => files[name])).toEqual(NAMES.map(() => lines({ 0: "theirs", 8: "mine" })));
  });
});

describe("a manifest, a sidecar and an answers file", () => {
  const FILES = {
    "base/treelay.json": '{\n  // The café\n  "variables": { "name": {}, },\n}\n',
    "leaf/treelay.yml": "---\n# The café\nparents: [../base]\nmixins:\n",
    "leaf/notes.txt.treelay": "---\nop: append\nrender: true\ncontent: |\n  café {{ name }}\n",
    "answers.yml": "---\n<<: &shared { name: Zoë }\n",
  };
  async function compile(files) {
    const cwd = directoryWith({ "base/notes.txt": "one\n", ...FILES, ...files });
    const { code, stderr } = await cli(["compile", "leaf", "app", "--answers", "answers.yml"], { cwd });
    return { cwd, code, stderr };
  }

  it("give the same with a BOM and CRLF", async () => {
    const saved = Object.entries(FILES).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
    const { cwd } = await compile(Object.fromEntries(saved));
    expect(readFiles(join(cwd, "app"))).toEqual({ "notes.txt": "one\ncafé Zoë\n" });
  });

  it.each(Object.keys(FILES))("are refused in another encoding: %s", async (path) => {
    for (const bytes of [Buffer.from(FILES[path], "latin1"), Buffer.from(`\ufeff${FILES[path]}`, "utf16le")]) {
      expect(await compile({ [path]: bytes })).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/:\d: The file is not UTF-8/),
      });
    }
  });
});

it("does not ship a manifest in capitals as a file", async () => {
  const cwd = directoryWith({ "template/Treelay.JSON": "{}" });
  expect((await cli(["compile", "template", "app"], { cwd })).stderr).toContain("Rename it to treelay.json.");
});

it("names a layer's directory whose name is not UTF-8, rather than leave it out", async () => {
  const cwd = directoryWith({ "template/a": "" });
  const directory = Buffer.from(`${cwd}/template/caf\xe9`, "latin1");
  mkdirSync(directory);
  writeFileSync(Buffer.concat([directory, Buffer.from("/b")]), "");
  expect((await cli(["compile", "template", "app"], { cwd })).stderr).toContain("This name is not UTF-8.");
});
