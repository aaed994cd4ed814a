import { expect, it } from "vitest";
import { resolveConflicts } from "../../src/index.js";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { CONFLICTS, fleetOn, lines } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { cli } from "../support/run.js";

it.each(["markers", "rej"])("resolves one file and then the rest, after an update with %s", async (style) => {
  const template = directoryWith({ "a.txt": lines(), "b.txt": lines(), "gone.txt": "1\n" });
  const cwd = directoryWith();
  const run = (...args) => cli(args, { cwd });
  await run("compile", template, ".");
  writeFiles(cwd, {
    "a.txt": lines({ 0: "mine", 4: "own" }),
    "b.txt": lines({ 0: "mine", 4: "own" }),
    "gone.txt": "2\n",
  });
  writeFiles(template, { "a.txt": lines({ 0: "A", 8: "I" }), "b.txt": lines({ 0: "A", 8: "I" }), "gone.txt": null });
  await run("update", "--on-conflict", style);

  const before = readFiles(cwd);
  for (const args of [[], ["--keep", "--take"], ["a.txt", "c.txt", "--keep"]])
    expect((await run("resolve", ...args)).code).toBe(2);
  await run("resolve", "--take", "--dry-run");
  expect(await resolveConflicts(cwd, { side: "take", files: ["gone.txt"], dryRun: true })).toMatchObject({
    resolved: [{ path: "gone.txt", deleted: ["gone.txt"] }],
    conflicts: ["a.txt", "b.txt"],
  });
  expect(readFiles(cwd)).toEqual(before);

  expect(await run("resolve", "./a.txt", "--keep")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("1 conflict resolved, 2 left."),
  });
  expect(await run("resolve", "--take")).toMatchObject({ code: 0 });
  expect(await run("update")).toMatchObject({ code: 0 });
  expect(Object.entries(readFiles(cwd)).filter(([path]) => !path.startsWith(".treelay"))).toEqual([
    ["a.txt", lines({ 0: "mine", 4: "own", 8: "I" })],
    ["b.txt", lines({ 0: "A", 4: "own", 8: "I" })],
  ]);
});

it("keeps what was mended by hand on our branch, and the next run finds no conflict", async () => {
  const { api, reconcile, changeTemplate } = await (await fleetOn(localForge())).adopt();
  await api.push({ "notes.txt": lines({ 0: "mine", 8: "mine" }) });
  await changeTemplate({ 0: "A", 8: "I" });
  expect(await reconcile()).toEqual({ api: "conflict" });
  const marked = (await api.files(CONFLICTS))["notes.txt"];
  writeFiles(api.directory, { "notes.txt": marked.replace(/<{7}.*?>{7}[^\n]*/s, "both") });
  expect(await cli(["resolve", "--take"], { cwd: api.directory })).toMatchObject({ code: 0 });
  await api.git("commit", "-qam", "Resolve");
  await api.git("push", "-q", "origin", CONFLICTS);
  expect(await reconcile()).toEqual({ api: "pending" });
  await api.squash(CONFLICTS);
  expect(await reconcile()).toEqual({ api: "in-sync" });
  expect((await api.files())["notes.txt"]).toBe(lines({ 0: "both", 8: "I" }));
});
