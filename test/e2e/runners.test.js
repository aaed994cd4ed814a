// act opens a socket to a public address whenever it starts. So the tests that run a CI runner, and their servers,
// get a network namespace that has nothing but a loopback.
import { expect, it } from "vitest";
import { run } from "../support/run.js";

const AS_THIS_USER = process.getuid() === 0 ? [] : ["--map-current-user", "--keep-caps"];

it.each(["act", "gitlab-ci-local"])("runs the manual's examples with %s", { timeout: 900_000 }, async (runner) => {
  const vitest = [
    "node_modules/vitest/vitest.mjs",
    "run",
    "--config",
    "test/e2e/sealed/vitest.config.js",
    `${runner}.sealed`,
  ];
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, ...vitest];
  const { code, stdout, stderr } = await run("unshare", [...AS_THIS_USER, "-n", ...inside], { env: { NO_COLOR: "1" } });
  expect(code, stdout + stderr).toBe(0);
});
