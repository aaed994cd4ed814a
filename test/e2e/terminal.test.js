import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { directoryWith, writeFiles } from "../support/files.js";
import { fleetOn } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { cli, run } from "../support/run.js";

const ESCAPE = "\u001b[";
const program = () => `"${process.execPath}" "${join(process.env.TEST_BUNDLE, "cli.js")}"`;
const inShell = (line, options) => run("bash", ["-c", `set -o pipefail; ${program()} ${line}`], options);

describe("help", () => {
  it("has examples for every command, and for each first word alone", async () => {
    const names = [...(await cli([])).stdout.matchAll(/^ {2}([a-z]+(?: [a-z]+)?) {2}/gm)].map(([, name]) => name);
    expect(names).toEqual(expect.arrayContaining(["governance reconcile", "config render", "compile", "lock"]));
    for (const name of new Set([...names, ...names.map((each) => each.split(" ")[0])])) {
      const { code, stdout } = await cli([...name.split(" "), "--help"]);
      expect([code, stdout]).toEqual([0, expect.stringContaining(`Examples\n  stagefreight ${name}`)]);
    }
    expect((await cli(["config"])).stdout).toBe((await cli(["help", "config"])).stdout);
  });

  it.each([
    ["updat", 'Did you mean "update"?'],
    ["reconcile", 'Did you mean "governance reconcile"?'],
    ["governace reconcile", 'Did you mean "governance reconcile"?'],
    ["confg", 'Did you mean "config"?'],
    ["config rendr", 'Did you mean "config render"?'],
    ["update --dryrun", 'Did you mean "--dry-run"?'],
    ["--json status", "Options come after the command."],
  ])("sets %j right", async (line, hint) => {
    expect(await cli(line.split(" "))).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) });
  });
});

it("gives an error as JSON on request, and its cause only under --verbose", async () => {
  const cwd = directoryWith({ "template/a": "" });
  const sf = (flag) => cli(["compile", "template", "app", "--answers", "none.yml", flag], { cwd });
  const [plain, verbose] = [await sf("--json"), await sf("--verbose")];
  expect(plain.json).toEqual({
    problems: [{ file: "none.yml", message: "The file does not exist.", hint: "Check the path." }],
  });
  expect([plain.code, plain.stderr.includes("ENOENT"), verbose.stderr.includes("ENOENT")]).toEqual([2, false, true]);
});

describe("output", () => {
  async function edited(text) {
    const cwd = directoryWith({ "template/a": "old\n" });
    await cli(["compile", "template", "app"], { cwd });
    return writeFiles(cwd, { "app/a": text });
  }
  /** `script` gives the command a terminal. */
  const onTerminal = async (line, { cwd, env }) =>
    (
      await run("script", ["-qec", `stty cols 80; ${program()} ${line}`, "/dev/null"], {
        cwd,
        env: { TERM: "xterm", ...env },
      })
    ).stdout;

  it("is coloured on a terminal, unless NO_COLOR is set, and exact in a pipe", async () => {
    const cwd = await edited(`new${ESCAPE}2J\n`);
    expect(await onTerminal("diff app", { cwd })).toContain(
      `${ESCAPE}31m-old${ESCAPE}39m\r\n${ESCAPE}32m+new\\u001b[2J`,
    );
    expect(await onTerminal("diff app", { cwd, env: { NO_COLOR: "1" } })).not.toContain(ESCAPE);
    expect((await cli(["diff", "app"], { cwd })).stdout).toContain(`-old\n+new${ESCAPE}2J\n`);
    expect((await cli(["status", "app"], { cwd })).stdout).not.toContain(ESCAPE);
  });

  it("shows a fleet's progress on a terminal only", async () => {
    const { policy, run } = await fleetOn(localForge(), { repos: { api: {}, web: {} } });
    expect(await onTerminal("governance reconcile --dry-run", { cwd: policy.directory })).toMatch(
      /1\/2 acme.*2\/2 acme/s,
    );
    expect((await run("--dry-run")).stderr).toBe("");
  });

  it("takes Ctrl+D at a question for a cancellation, and not for success", async () => {
    const cwd = directoryWith({ "template/treelay.yml": "variables: { name: { prompt: Name? } }\n" });
    const child = spawn("script", ["-qec", `stty cols 80; ${program()} compile template app`, "/dev/null"], { cwd });
    let shown = "";
    child.stdout.on("data", (text) => {
      if (!shown.includes("Name?") && (shown + text).includes("Name?")) child.stdin.write("\u0004");
      shown += text;
    });
    const [code] = await once(child, "close");
    expect([code, shown]).toEqual([2, expect.stringContaining("Cancelled. Nothing was written.")]);
  });

  it("may be cut short by its reader, but not lost", async () => {
    const cwd = await edited("line\n".repeat(100_000));
    expect(await inShell("diff app | head -1", { cwd })).toMatchObject({ code: 0, stderr: "" });
    expect(await inShell("nonsense 2>&1 | true", { cwd })).toMatchObject({ code: 2 });
    expect(await inShell("diff app > /dev/full", { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^error: Cannot write the output: ENOSPC[^\n]*\n$/),
    });
  });
});
