import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { documented } from "../support/documented.js";
import { directoryWith } from "../support/files.js";
import { git } from "../support/git.js";
import { run } from "../support/run.js";
import { tool } from "../support/tools.js";

const workflows = {
  ...documented("github"),
  ...documented("audit"),
  ".github/workflows/reconcile.yaml": documented("../README")[".github/workflows/reconcile.yml"],
};

async function repoWith(files) {
  const cwd = directoryWith(files);
  await git(cwd, "init", "-q");
  for (const path of ["action.yml", "actions", ".github"]) cpSync(path, join(cwd, path), { recursive: true });
  cpSync(process.env.TEST_BUNDLE, join(cwd, "dist"), { recursive: true });
  return cwd;
}

it("passes actionlint with our workflows and the manual's, and their inputs and outputs exist", async () => {
  // actionlint reads the manifest of a local action only.
  const local = (text) => text.replace(/stagefreight\/reconcile\/?(\S*)@v1/g, "./$1");
  const cwd = await repoWith(Object.fromEntries(Object.entries(workflows).map(([path, text]) => [path, local(text)])));
  expect(Object.keys(workflows)).toHaveLength(6);
  expect(await run(tool("actionlint"), [], { cwd }).then(({ code, stdout }) => ({ code, stdout }))).toEqual({
    code: 0,
    stdout: "",
  });
});

it("passes zizmor with our workflows, our manifests and the manual's workflows", async () => {
  const cwd = await repoWith(workflows);
  const { code, stdout, stderr } = await run(tool("zizmor"), ["--offline", "--strict-collection", "."], { cwd });
  expect(code, stdout + stderr).toBe(0);
  for (const path of Object.keys(workflows)) expect(stderr).toContain(path);
});
