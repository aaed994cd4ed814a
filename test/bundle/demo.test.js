import { join } from "node:path";
import { expect, it } from "vitest";
import { run } from "../support/run.js";

it("runs the demo to its end", async () => {
  const env = { STAGEFREIGHT_CLI: join(process.env.TEST_BUNDLE, "cli.js") };
  const { code, stdout, stderr } = await run(process.execPath, ["examples/demo.js"], { env });
  expect(stderr).toBe("");
  expect(stdout.match(/^5 satellites: [^.]*/gm)).toEqual([
    "5 satellites: 5 opened",
    "5 satellites: 5 in-sync",
    "5 satellites: 3 opened, 2 in-sync",
  ]);
  expect(stdout).toContain("templates/node-with-docker");
  expect(stdout).toContain("Both edits survived");
  expect(code).toBe(0);
});
