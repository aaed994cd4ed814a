// `update` and `lock` have such tests of their own.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { lines } from "../../support/fleet.js";
import { killedAfter } from "../../support/kill.js";
import { cli } from "../../support/run.js";

const LAYERS = { "base/a": lines(), "leaf/treelay.json": '{"parents":["../base"]}', "leaf/b": lines() };
const EDITED = { a: lines({ 0: "mine" }), b: lines({ 0: "mine" }) };

/** Kills the command at each rename in turn, each time in a new copy of `start`, and has `check` look at the copy. */
async function killAtEachWrite(start, args, check) {
  for (let point = 0; ; point++) {
    const cwd = directoryWith();
    cpSync(start, cwd, { recursive: true });
    const { code } = await cli(args, { cwd, env: killedAfter(point) });
    if (code !== "SIGKILL") return expect([code, point > 3]).toEqual([0, true]);
    await check((...words) => cli(words, { cwd }), cwd);
  }
}

it("finishes a first compile into a repo that has files", () => {
  const start = directoryWith({ ...LAYERS, "leaf/.gitignore": "out\n", "app/.gitignore": "mine\n" });
  return killAtEachWrite(start, ["compile", "leaf", "app"], async (sf, cwd) => {
    expect((await sf("compile", "leaf", "app")).code).toBe(0);
    expect(readFiles(join(cwd, "app"))).toEqual({
      ".gitignore": expect.stringMatching(/^(mine\nout|out\nmine)\n$/),
      a: lines(),
      b: lines(),
    });
  });
});

async function edited() {
  const cwd = directoryWith(LAYERS);
  await cli(["compile", "leaf", "app"], { cwd });
  writeFiles(join(cwd, "app"), EDITED);
  return cwd;
}

it("finishes a promotion into two layers, and an update in between loses no edit", async () => {
  await killAtEachWrite(await edited(), ["promote", "app"], async (sf, cwd) => {
    expect([(await sf("update", "app")).code, (await sf("promote", "app")).code]).toEqual([0, 0]);
    expect(readFiles(join(cwd, "app"))).toEqual(EDITED);
    const layers = ["base", "leaf"].map((name) => readFiles(join(cwd, name), { state: true }));
    expect(layers).toMatchObject([{ a: EDITED.a }, { b: EDITED.b }]);
    expect(layers.flatMap(Object.keys)).toEqual(["a", "b", "treelay.json"]);
  });
});
