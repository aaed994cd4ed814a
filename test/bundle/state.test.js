import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { BRANCH, fleetOn, lines } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";
import { statuses } from "../support/policy.js";
import { cli, run } from "../support/run.js";

/** What the release that wrote format 1 left behind. Every later one must read these very bytes: never regenerate them. */
const recorded = (name) => readFileSync(new URL(`../fixtures/format-1/${name}.json`, import.meta.url), "utf8");

const FORMAT_2 = [".gitattributes", ".gitignore", "answers.json", "lock.json", "main.json", "main.pack"];
const stateIn = (files) => Object.keys(files).flatMap((path) => /^\.treelay\/(.*)/.exec(path)?.[1] ?? []);
const replaced = (files, from, to) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(from, to)]));

describe("format 1", () => {
  it("is read whole, and rewritten only with a change: plain, encoded, moved, secret and in conflict", async () => {
    const cwd = directoryWith(JSON.parse(recorded("directory")));
    const [app, template] = [join(cwd, "app"), join(cwd, "template")];
    const update = () => cli(["update", "app", "--json", "--set", "token=not-a-real-token"], { cwd });
    const [before, all] = [readFiles(app), readFiles(app, { state: true })];
    expect((await update()).json).toMatchObject({ changed: false, conflicts: ["markers.txt", "rej.txt"] });
    expect(readFiles(app, { state: true })).toEqual(all);
    expect((await cli(["validate", "app", "--json"], { cwd })).json.problems).toEqual([]);

    // Only one file changes with the migration, so the others' baselines have to survive it.
    const change = (files) => replaced(files, / 6\n$/, " last\n");
    writeFiles(template, change({ "markers.txt": readFiles(template)["markers.txt"], "new.txt": "new\n" }));
    expect((await update()).json).toMatchObject({ changed: true, conflicts: ["markers.txt", "rej.txt"] });
    const migrated = readFiles(app, { state: true });
    expect(stateIn(migrated)).toEqual(FORMAT_2);
    expect(JSON.stringify(Object.entries(migrated).filter(([path]) => path !== "secret.txt"))).not.toContain(
      "real-token",
    );

    const resolved = { "markers.txt": before["markers.txt"].replace(/<<<.*template\n/s, "settled\n") };
    const { "rej.txt.rej": _, ...kept } = { ...before, ...resolved, "new.txt": "new\n" };
    writeFiles(app, { ...resolved, "rej.txt.rej": null });
    const { "rej.txt": __, ...changing } = readFiles(template);
    writeFiles(template, change(changing));
    expect((await update()).json.conflicts).toEqual([]);
    expect(readFiles(app)).toEqual(change(kept));
  });

  it("in a satellite is in sync, and migrates in the pull request of the next change", async () => {
    const forge = localForge();
    const files = JSON.parse(recorded("satellite").replaceAll("FORGE_URL", forge.url));
    const policy = await forge.createRepo("acme/policy", files.policy);
    const notes = files.api["notes.txt"].replace("notes 1", "mine");
    const api = await forge.createRepo("acme/api", { ...files.api, "notes.txt": notes });
    const reconcile = async () =>
      statuses((await cli(["governance", "reconcile", "--json"], { cwd: policy.directory })).json);
    expect(await reconcile()).toEqual({ api: "in-sync" });

    await policy.push({ "template/notes.txt": files.policy["template/notes.txt"].replace("notes 5", "new") });
    expect(await reconcile()).toEqual({ api: "opened" });
    await api.squash();
    const merged = await api.files("main", { state: true });
    expect([merged["notes.txt"], stateIn(merged)]).toEqual([notes.replace("notes 5", "new"), FORMAT_2]);
    expect(await reconcile()).toEqual({ api: "in-sync" });
  });
});

it("updates a directory that treelay compiled, with its baseline and answers", async () => {
  const given = { "docs/notes.txt": lines({ 0: "api" }), "run.sh": "1\n", "dropped.txt": "1\n", "stale.txt": lines() };
  const cwd = directoryWith({
    "template/treelay.json": '{ "variables": { "name": { "type": "string" } } }',
    "template/docs/notes.txt.tmpl": lines({ 0: "{{ name }}", 8: "new" }),
    "template/run.sh": "2\n",
    "template/stale.txt": lines({ 8: "new" }),
  });
  const [app, template] = [join(cwd, "app"), join(cwd, "template")];
  const byPath = (row, prefix = "") =>
    Object.fromEntries(Object.entries(given).map(([path, text]) => [prefix + path, row(text)]));
  writeFiles(app, {
    ...given,
    ...byPath((text) => text, ".treelay/baseline/"),
    ".treelay/baseline/stale.txt": lines({ 4: "mine" }),
    ".treelay/lock.json": JSON.stringify({ lineage: [template], versions: {} }),
    ".treelay/answers.json": '{ "name": "api" }',
    ".treelay/baseline.json": JSON.stringify(
      byPath((text) => `sha256:${createHash("sha256").update(text).digest("hex")}`),
    ),
    ".treelay/manifest.json": JSON.stringify(byPath(() => ({ owned: false, fromLayer: template }))),
    "docs/notes.txt": lines({ 0: "api", 4: "mine" }),
    "stale.txt": lines({ 4: "mine" }),
  });
  expect((await cli(["update", "app", "--json"], { cwd })).json.conflicts).toEqual(["stale.txt"]);
  const files = readFiles(app, { state: true });
  expect(readFiles(app)).toEqual({
    "docs/notes.txt": lines({ 0: "api", 4: "mine", 8: "new" }),
    "run.sh": "2\n",
    "stale.txt": expect.stringContaining("mine"),
  });
  expect(stateIn(files)).toEqual(FORMAT_2);
  expect(JSON.stringify(files)).not.toContain(cwd);
});

describe("the pack", () => {
  async function compiled(notes) {
    const cwd = directoryWith({ "template/notes.txt": notes });
    await cli(["compile", "template", "app"], { cwd });
    return { cwd, app: join(cwd, "app"), sf: (command) => cli([command, "app", "--json"], { cwd }) };
  }

  it("is out of reach of a repo-wide replace and of a whitespace hook", async () => {
    const notes = lines({ 1: "Acme Inc  " });
    const { cwd, app, sf } = await compiled(notes);
    await git(app, "init", "-q");
    const found = await git(app, "grep", "--untracked", "-l", "-I", "-E", "Acme| $");
    expect(found).toBe("notes.txt");
    writeFiles(app, { "notes.txt": lines({ 1: "Apex Inc" }) });
    writeFiles(cwd, { "template/notes.txt": notes.replace("h\n", "new\n") });
    expect((await sf("update")).json.conflicts).toEqual([]);
    expect(readFiles(app)).toEqual({ "notes.txt": lines({ 1: "Apex Inc", 7: "new" }) });
  });

  it.each([
    ["cut short", (bytes) => bytes.subarray(0, -9)],
    ["saved as text", (bytes) => bytes.toString()],
  ])("that is %s is reported by validate, and makes a conflict", async (_, damage) => {
    const { cwd, app, sf } = await compiled(lines());
    const pack = join(app, ".treelay/main.pack");
    writeFileSync(pack, damage(readFileSync(pack)));
    const { code, json } = await sf("validate");
    expect([code, json.problems]).toMatchObject([
      2,
      [{ file: ".treelay/main.pack", message: expect.stringContaining("notes.txt") }],
    ]);

    writeFiles(cwd, { "app/notes.txt": lines({ 1: "mine" }), "template/notes.txt": lines({ 7: "new" }) });
    expect((await sf("update")).json.conflicts).toEqual(["notes.txt"]);
    expect(readFiles(app)["notes.txt"]).toContain("mine");
  });

  it("does not draw a teammate's edit of a file that has moved", async () => {
    const page = (edit) => lines(edit).replaceAll("\n", " is a line of the guide\n");
    const files = { "template/GUIDE.md": page() };
    const { api, policy, reconcile } = await (await fleetOn(localForge(), { files })).adopt();
    await api.git("push", "-q", "origin", "HEAD:refs/heads/work");
    await api.push({ "GUIDE.md": page({ 4: "teammate" }) }, "work");
    await api.push({ "GUIDE.md": null, "docs/GUIDE.md": page({ 0: "moved" }) });
    await policy.push({ "template/GUIDE.md": page({ 8: "new" }) });
    expect(await reconcile()).toEqual({ api: "opened" });
    expect((await api.files(BRANCH))["docs/GUIDE.md"]).toBe(page({ 0: "moved", 8: "new" }));
    await api.squash();

    // A forge merges in a bare repo, where no .gitattributes counts.
    const cwd = directoryWith();
    await git(cwd, "clone", "-q", "--bare", api.url, ".");
    const { code, stdout } = await run("git", ["merge-tree", "--write-tree", "main", "work"], { cwd });
    expect(code).toBe(0);
    expect(await git(cwd, "diff", "--name-only", "main", stdout.trim())).toBe("docs/GUIDE.md");
  });
});
