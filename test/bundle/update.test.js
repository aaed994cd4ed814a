import { chmodSync, cpSync, existsSync, renameSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { git, localForge } from "../support/git.js";
import { killedAfter } from "../support/kill.js";
import { cli, run } from "../support/run.js";

/** A folder with `template` compiled into `app`. */
async function compiled(files, ...args) {
  const cwd = directoryWith();
  const [template, app] = [writeFiles(join(cwd, "template"), files), join(cwd, "app")];
  const sf = (...words) => cli(words, { cwd });
  expect(await sf("compile", "template", "app", ...args)).toMatchObject({ code: 0, stderr: "" });
  return { cwd, template, app, sf };
}

describe("update", () => {
  it("merges the template's change into an edited copy, with the saved answers, wherever the two are", async () => {
    const { cwd, template, app } = await compiled(
      { "treelay.yml": "", "notes.txt.tmpl": "{{ name }}\none\ntwo\nthree\n" },
      "--set",
      "name=3.10",
    );
    writeFiles(app, { "notes.txt": "3.10\nONE\ntwo\nthree\n" });
    writeFiles(template, { "notes.txt.tmpl": "{{ name }}\none\ntwo\nTHREE\n" });
    expect(JSON.stringify(readFiles(app, { state: true }))).not.toContain(cwd);
    const moved = join(directoryWith(), "app");
    renameSync(cwd, join(moved, ".."));

    const before = readFiles(moved, { state: true });
    expect((await cli(["update", "--dry-run"], { cwd: moved })).stdout).toContain("1 file would change.");
    expect(readFiles(moved, { state: true })).toEqual(before);
    expect((await cli(["update", "--json"], { cwd: moved })).json.files).toMatchObject([{ change: "merged" }]);
    expect(readFiles(moved)).toEqual({ "notes.txt": "3.10\nONE\ntwo\nTHREE\n" });

    const stamps = () =>
      [".treelay", ".treelay/lock.json", "notes.txt"].map((path) => statSync(join(moved, path)).mtimeMs);
    const stamped = stamps();
    expect((await cli(["update"], { cwd: moved })).stdout).toBe("Up to date.\n");
    expect(stamps()).toEqual(stamped);
  });

  it("finds the template under each name of a destination that was given through a symlink", async () => {
    const cwd = directoryWith({ "template/a": "1\n", "private/tmp/.keep": "" });
    symlinkSync("private/tmp", join(cwd, "tmp"));
    const app = join(cwd, "private/tmp/app");
    await cli(["compile", "template", "tmp/app"], { cwd });
    const state = readFiles(app, { state: true });
    expect((await cli(["update"], { cwd: app })).stdout).toBe("Up to date.\n");
    expect((await cli(["update", "tmp/app"], { cwd })).stdout).toBe("Up to date.\n");

    const fromLink = state[".treelay/lock.json"].replace('"../../../template"', '"../../template"');
    writeFiles(app, { ".treelay/lock.json": fromLink });
    expect((await cli(["update", "tmp/app"], { cwd })).stdout).toBe("Only the state in .treelay changed.\n");
    expect(readFiles(app, { state: true })).toEqual(state);
  });

  it("follows a symlink to the template when that is pointed elsewhere", async () => {
    const cwd = directoryWith({ "v1/a": "1\n", "v2/a": "2\n", "v2/treelay.yml": "" });
    symlinkSync("v1", join(cwd, "current"));
    symlinkSync("v2", join(cwd, "next"));
    symlinkSync(".", join(cwd, "here"));
    await cli(["compile", "here/current", "here/app"], { cwd });
    await cli(["update", "here/app"], { cwd });
    renameSync(join(cwd, "next"), join(cwd, "current"));
    await cli(["update", "app"], { cwd });
    expect(readFiles(join(cwd, "app"))).toEqual({ a: "2\n" });
  });

  it("exits 1 on every run until a conflict is resolved", async () => {
    const { template, app, sf } = await compiled({ a: "1\n" });
    writeFiles(app, { a: "2\n" });
    writeFiles(template, { a: "3\n" });
    expect(await sf("update", "app", "--on-conflict", "rej")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("a.rej"),
    });
    expect([(await sf("update", "app")).code, (await sf("status", "app")).code]).toEqual([1, 1]);
    writeFiles(app, { "a.rej": null });
    expect((await sf("update", "app")).code).toBe(0);
    expect(readFiles(app)).toEqual({ a: "2\n" });
  });

  it("says in the markers that a change is the template's own", async () => {
    const { template, app, sf } = await compiled({ a: "1\n" });
    writeFiles(app, { a: "2\n" });
    writeFiles(template, { a: "3\n" });
    await sf("update", "app");
    expect(readFiles(app).a).toBe("<<<<<<< repo\n2\n||||||| base\n1\n=======\n3\n>>>>>>> template\n");
  });

  it.each(["committed", "uncommitted"])("tells a move from a deletion beside a lookalike, %s", async (state) => {
    const [licence, notes] = ["MIT\none\ntwo\n", "first\nsecond\n"];
    const { template, app, sf } = await compiled({ LICENSE: licence, "notes.txt": notes });
    const commit = async () => {
      await git(app, "add", "-A");
      await git(app, "commit", "-qm", "Edit");
    };
    await git(writeFiles(app, { "vendor/LICENSE": licence }), "init", "-q");
    await commit();
    writeFiles(app, { LICENSE: null, "notes.txt": null, "docs/notes.txt": notes });
    if (state === "committed") await commit();
    writeFiles(template, { LICENSE: `${licence}more\n`, "notes.txt": `${notes}more\n` });
    const { conflicts, files } = (await sf("update", "app", "--json")).json;
    expect([conflicts, files.find(({ path }) => path === "LICENSE").change]).toEqual([[], "skipped"]);
    expect(readFiles(app)).toMatchObject({ "vendor/LICENSE": licence, "docs/notes.txt": `${notes}more\n` });
  });

  it.each([
    ["before a commit", [], true],
    ["in one commit", ["after"], true],
    ["unless it came after the deletion", ["between", "after"], false],
    ["unless it is new since the deletion", ["between"], false],
  ])("follows a file that was renamed, retitled and edited %s", async (_, commits, isFollowed) => {
    const body = "\nInstall the tools first.\nRun the tests before you push.\nAsk two people for a review.\n";
    const { template, app, sf } = await compiled({ "HELP.md": `# Help\n${body}` });
    const own = `# Hacking\n\nWelcome.\n${body}`;
    const commit = async () => {
      await git(app, "add", "-A");
      await git(app, "commit", "-qm", "Edit");
    };
    await git(app, "init", "-q");
    await commit();
    writeFiles(app, { "HELP.md": null });
    if (commits.includes("between")) await commit();
    writeFiles(app, { "HACKING.md": own });
    if (commits.includes("after")) await commit();
    writeFiles(template, { "HELP.md": `# Help\n${body}Thanks.\n` });
    expect((await sf("update", "app", "--json")).json.conflicts).toEqual(isFollowed ? [] : ["HELP.md"]);
    expect(readFiles(app)["HACKING.md"]).toBe(isFollowed ? `${own}Thanks.\n` : own);
  });

  it("points to the linked directory from one inside it", async () => {
    const { sf } = await compiled({ "src/a": "1\n" });
    expect(await sf("update", "app/src")).toMatchObject({ code: 2, stderr: expect.stringContaining("inside app,") });
  });

  it("follows a git ref, and moves to another with --to", async () => {
    const origin = await localForge().createRepo("template", { "treelay.yml": "", a: "1\n" }, "next");
    await origin.git("push", "-q", "origin", "HEAD:refs/tags/v1");
    const cwd = directoryWith();
    const sf = (...words) => cli(words, { cwd, env: { TREELAY_CACHE_DIR: directoryWith() } });
    await sf("compile", `git+${origin.url}#next`, ".");
    await origin.push({ a: "2\n" });
    expect((await sf("status", "--check", "--json")).json).toMatchObject({ behind: true, edited: false });
    await sf("update");
    expect(readFiles(cwd)).toEqual({ a: "2\n" });

    await origin.push({});
    expect((await sf("update", "--json")).json.changed).toBe(false);
    expect((await sf("update", "--to", "v9")).code).toBe(2);
    await sf("update", "--to", "v1");
    await sf("update");
    expect(readFiles(cwd)).toEqual({ a: "1\n" });
  });

  it("works in a CRLF clone of a repo that ignores manifest.json", async () => {
    const { cwd, template, app, sf } = await compiled({ "a.txt": "1\n2\n3\n", ".gitignore": "manifest.json\n" });
    for (const args of [
      ["init", "-q"],
      ["add", "-A"],
      ["commit", "-qm", "Start"],
    ])
      await git(app, ...args);
    await git(cwd, "clone", "-q", "-c", "core.autocrlf=true", "app", "clone");
    expect((await sf("status", "clone", "--check")).code).toBe(0);
    writeFiles(template, { "a.txt": "1\n2\n4\n" });
    expect((await sf("update", "clone")).code).toBe(0);
    expect(readFiles(join(cwd, "clone"))["a.txt"]).toBe("1\r\n2\r\n4\r\n");
  });

  it("does not take .git for a template, whatever the state says", async () => {
    const { app, sf } = await compiled({ a: "" });
    const lock = readFiles(app, { state: true })[".treelay/lock.json"];
    writeFiles(app, { ".git/config": "token", ".treelay/lock.json": lock.replace("../template", ".git") });
    expect(await sf("update", "app")).toMatchObject({ code: 2, stderr: expect.stringContaining(".git directory") });
    expect(readFiles(app)).toEqual({ a: "" });
  });

  it("names the cause and the next step when it has no template to go on", async () => {
    const { template, sf } = await compiled({ a: "" });
    const failure = (text) => ({ code: 2, stderr: expect.stringContaining(text) });
    expect(await sf("update", "nowhere")).toMatchObject(failure("stagefreight compile <template> nowhere"));
    expect(await sf("update", "app", "--to", "v2")).toMatchObject(failure("--to moves a git or npm ref"));
    expect(await sf("compile", "template", "app/a")).toMatchObject(failure("not a directory"));
    renameSync(template, `${template}-moved`);
    expect(await sf("update", "app")).toMatchObject(failure("was at ../template"));
  });
});

describe("under faults", () => {
  const files = (version) =>
    Object.fromEntries(Array.from({ length: 3 }, (_, n) => [`d${n}/f`, `${n}\n1\n2\n${version}\n`]));

  it("gets over a kill at each rename, with an edit made before the next run", async () => {
    const { cwd, template, app } = await compiled(files("old"));
    writeFiles(template, files("new"));
    let point = 0;
    for (; ; point++) {
      const copy = join(cwd, `copy${point}`);
      cpSync(app, copy, { recursive: true });
      const env = killedAfter(point);
      if ((await cli(["update", copy], { cwd, env })).code !== "SIGKILL") break;
      writeFiles(copy, { "d1/f": `edit\n${readFiles(copy)["d1/f"]}` });
      expect((await cli(["update", copy])).code).toBe(0);
      expect(readFiles(copy)).toEqual({ ...files("new"), "d1/f": "edit\n1\n1\n2\nnew\n" });
      expect(Object.keys(readFiles(copy, { state: true })).filter((path) => path.includes("journal"))).toEqual([]);
    }
    expect(point).toBeGreaterThan(6);
  });

  it("lets several runs at once do the work of one", async () => {
    const { template, app, sf } = await compiled(files("old"));
    writeFiles(app, { "d0/f": `edit\n${files("old")["d0/f"]}` });
    writeFiles(template, files("new"));
    const results = await Promise.all([1, 2, 3, 4].map(() => sf("update", "app")));
    expect(results.map(({ code }) => code)).toContain(0);
    expect(readFiles(app)).toEqual({ ...files("new"), "d0/f": `edit\n${files("new")["d0/f"]}` });
    expect((await sf("update", "app")).stdout).toBe("Up to date.\n");
  });
});

describe("status", () => {
  it.each([
    ["outside git", false],
    ["in a git repo", true],
  ])("lists changes with their layer, and no ignored file, %s", async (_, isRepo) => {
    const manifest = { "treelay.json": '{ "parents": ["./base"] }' };
    const { app, sf } = await compiled({
      ...manifest,
      "base/a": "1\n",
      b: "1\n",
      "c.log": "",
      ".gitignore": "*.log\nout/\n",
    });
    if (isRepo) await git(app, "init", "-q");
    writeFiles(app, { a: "2\n", b: null, "c.log": "edited", "new/own": "", "new/x.log": "", "out/x": "" });
    expect(await sf("status", "app", "--json")).toMatchObject({ code: 0 });
    expect((await sf("status", "app", "--json")).json.changes).toEqual([
      { path: "a", kind: "M", layer: "base", producedBy: ["base"] },
      { path: "b", kind: "D", layer: ".", producedBy: ["template"] },
      { path: "c.log", kind: "M", layer: ".", producedBy: ["template"] },
      { path: "new/own", kind: "A" },
    ]);
  });

  it("names each layer behind a file as its manifest does, and leaves out installed packages", async () => {
    const { app, sf } = await compiled({
      "treelay.yml": "parents: [./base]\nmixins: [./ci]\n",
      "base/treelay.yml": "name: '@acme/base'\n",
      "base/a.json": '{ "a": 1 }',
      "ci/a.json": '{ "b": 1 }',
    });
    writeFiles(app, { "a.json": "{}", own: "", "node_modules/x/index.js": "" });
    expect((await sf("status", "app")).stdout.split("\n")).toEqual([
      "  M  a.json  ← produced by @acme/base (+ patched by ci)",
      "  A  own     ← local-only (no template origin)",
      "Edited locally: 1 managed file.",
      "",
    ]);
  });

  it("tells behind from edited under --check, and needs no secret", async () => {
    const manifest = { "treelay.json": '{ "variables": { "token": { "secret": true } } }' };
    const { template, app, sf } = await compiled(
      { ...manifest, a: "1\n", ".env.tmpl": "T={{ token }}\n" },
      "--set",
      "token=hunter2",
    );
    const check = async () => {
      const { code, json } = await sf("status", "app", "--check", "--json");
      return [code, json.behind, json.edited];
    };
    writeFiles(app, { own: "" });
    expect(await check()).toEqual([0, false, false]);
    writeFiles(app, { a: "2\n" });
    expect(await check()).toEqual([1, false, true]);
    writeFiles(app, { a: "1\n" });
    writeFiles(template, { a: "3\n" });
    expect(await check()).toEqual([1, true, false]);
  });
});

describe("diff", () => {
  const start = { "é [x].txt": "1\n2\n", gone: "bye\n", empty: "", run: "x\n", 'q"\t': "a\r\nb \r\n" };
  const edits = { "é [x].txt": "1\n3", gone: null, empty: null, 'q"\t': "a\r\nc \r\n" };
  const applied = async (patch) => {
    const copy = directoryWith(start);
    expect(await run("git", ["apply", "--whitespace=nowarn"], { cwd: copy, input: patch })).toMatchObject({ code: 0 });
    return copy;
  };

  it("prints a directory's edits as a patch that git applies", async () => {
    const { app, sf } = await compiled(start);
    writeFiles(app, edits);
    chmodSync(join(app, "run"), 0o755);
    const copy = await applied((await sf("diff", "app")).stdout);
    expect(readFiles(copy)).toEqual(readFiles(app));
    expect(statSync(join(copy, "run")).mode & 0o100).toBe(0o100);
  });

  it("compares the output of two templates", async () => {
    const second = writeFiles(directoryWith(start), { ...edits, "new.tmpl": "{{ name }}\n" });
    const { stdout } = await cli(["diff", directoryWith(start), second, "--set", "name=api"]);
    expect(readFiles(await applied(stdout))).toEqual(
      readFiles(writeFiles(directoryWith(start), { ...edits, new: "api\n" })),
    );
  });
});

it("ejects by removing the state alone, even a damaged one", async () => {
  const { app, sf } = await compiled({ a: "1\n" });
  writeFiles(app, { a: "2\n", ".treelay/lock.json": "{" });
  await sf("eject", "app", "--dry-run");
  expect(existsSync(join(app, ".treelay"))).toBe(true);
  expect((await sf("eject", "app")).code).toBe(0);
  expect([readFiles(app), existsSync(join(app, ".treelay"))]).toEqual([{ a: "2\n" }, false]);
  expect((await sf("eject", "app")).code).toBe(2);
});

it("shows what `--adopt take` replaced, and diffs one file", async () => {
  const cwd = directoryWith({
    "template/a.yml": "node: 24\nos: linux\n",
    "template/b.txt": "b\n",
    "app/a.yml": "node: 16\nmine: true\n",
  });
  const [taken] = (await cli(["compile", "template", "app", "--adopt", "take", "--json"], { cwd })).json.files;
  expect(taken.replaced.match(/^[-+].*/gm)).toEqual(["-node: 16", "+node: 24"]);
  writeFiles(cwd, { "app/b.txt": "edited\n" });
  const { files } = (await cli(["diff", "b.txt", "--json"], { cwd: join(cwd, "app") })).json;
  expect(files.map(({ path }) => path)).toEqual(["b.txt"]);
});
