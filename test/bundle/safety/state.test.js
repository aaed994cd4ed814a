// The state is committed, so a change under review can write anything into it.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { actionsEnvironment, pullRequestEvent } from "../../support/ci.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { cli } from "../../support/run.js";

/** A runner's home with a private folder, and a workspace in which `template` was compiled into `app`. */
async function runner() {
  const home = directoryWith({ "private/key": "secret\n", "workspace/template/a": "1\n" });
  const workspace = join(home, "workspace");
  await cli(["compile", "template", "app"], { cwd: workspace });
  const env = actionsEnvironment({ workspace, event: pullRequestEvent({}) });
  return { home, workspace, update: () => cli(["update", "app"], { cwd: workspace, env }) };
}

function recording(workspace, source) {
  const lock = JSON.parse(readFileSync(join(workspace, "app/.treelay/lock.json"), "utf8"));
  writeFiles(workspace, { "app/.treelay/lock.json": JSON.stringify({ ...lock, source }) });
}

const withParent = (workspace, ref) =>
  writeFiles(workspace, { "template/treelay.json": JSON.stringify({ parents: [ref] }) });

it("updates from a template inside the workspace of a pull request's job", async () => {
  const { workspace, update } = await runner();
  writeFiles(workspace, { "template/a": "2\n" });
  await update();
  expect(readFiles(join(workspace, "app"))).toEqual({ a: "2\n" });
});

it.each([
  ["a recorded path", (workspace) => recording(workspace, { kind: "local", path: "../../private" })],
  [
    "a recorded repo",
    (workspace, home) => recording(workspace, { kind: "ref", ref: `git+${pathToFileURL(home)}/r.git` }),
  ],
  ["a parent of the template", (workspace) => withParent(workspace, "../../private")],
  ["a repo that the template names", (workspace, home) => withParent(workspace, `git+${pathToFileURL(home)}/r.git`)],
  [
    "a symlink",
    (workspace) => {
      symlinkSync("../private", join(workspace, "link"));
      recording(workspace, { kind: "local", path: "../link" });
    },
  ],
])("reads nothing outside that workspace through %s", async (_, change) => {
  const { home, workspace, update } = await runner();
  change(workspace, home);
  expect(await update()).toMatchObject({ code: 2, stderr: expect.stringContaining("A change under review cannot") });
  expect(readFiles(join(workspace, "app"))).toEqual({ a: "1\n" });
});
