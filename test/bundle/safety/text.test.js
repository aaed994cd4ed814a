// Text from a config, a layer or a satellite stays text: for git, for a terminal, for a runner and in Markdown.
import { describe, expect, it, onTestFinished } from "vitest";
import { action, component, pullRequestEvent } from "../../support/ci.js";
import { githubForge } from "../../support/doubles/github.js";
import { directoryWith, writeFiles } from "../../support/files.js";
import { BRANCH, fleetOn } from "../../support/fleet.js";
import { localForge } from "../../support/git.js";
import { policyConfig } from "../../support/policy.js";
import { cli } from "../../support/run.js";

const HOSTILE = "``|\u001b[2J\u009b2J\u202e <img src=x> @all [a](b) ##[error]x\r\n::error::x\n```\n# EVIL";
const CONTROL = /[^\P{Cc}\t\n]|\u202e/u;

describe("a setting that git would misread", () => {
  it.each([
    ...["--force", "+x", "a:refs/heads/main", "a*", "a b", "a\nb", "a..b", "HEAD", ""].map((branch) => [
      { pull_request: { branch } },
      "git allows",
    ]),
    [{ pull_request: { base: "main:refs/x" } }, "git allows"],
    [{ commit: { author: "A <a@example.com> 0 +0000\nparent 1234\nauthor B <b@example.com>" } }, "on one line"],
    [{ commit: { author: "a@example.com" } }, "Name <address>"],
  ])("is refused with its line: %j", async (stack, hint) => {
    const config = policyConfig(localForge(), { ...stack, repos: { api: "acme/api" } });
    const { code, stderr } = await cli(["governance", "reconcile"], {
      cwd: directoryWith({ ".stagefreight.yml": config }),
    });
    expect([code, stderr]).toEqual([2, expect.stringMatching(new RegExp(`yml:\\d+: .*${hint}`, "s"))]);
  });

  it("gives a sound commit, still known as ours, whatever a satellite's facts put in the message", async () => {
    const fleet = await fleetOn(localForge(), { stack: { commit: { message: "Sync {metadata.title}" } } });
    const title = "a\0b\u001b[2J\n\nStagefreight-Change: 0\nStagefreight-Base: 0";
    await fleet.api.push({ ".stagefreight.yml": JSON.stringify({ metadata: { title } }) });
    expect([await fleet.reconcile(), await fleet.reconcile()]).toEqual([{ api: "opened" }, { api: "pending" }]);
    await fleet.api.checkout(BRANCH);
    expect(await fleet.api.git("fsck", "--strict")).toBe("");
    expect(await fleet.api.git("log", "-1", "--format=%s")).toBe("Sync ab[2J");
  });
});

it("acts on no terminal and no runner, in any command's text or JSON", async () => {
  const cwd = directoryWith({
    "template/treelay.json": JSON.stringify({ name: HOSTILE, variables: { v: { default: HOSTILE } } }),
    [`template/${HOSTILE}`]: "a\n",
    "template/::error::x": "a\n",
    ".stagefreight.yml": JSON.stringify({ metadata: { title: HOSTILE } }),
  });
  const sf = (...args) => cli(args, { cwd, env: { GITHUB_ACTIONS: "true" } });
  const results = [await sf("compile", "template", "app")];
  writeFiles(cwd, { [`app/${HOSTILE}`]: "b\n", [`template/${HOSTILE}`]: "c\n" });
  const commands = ["plan template", "explain template", "status app", "update app", "validate app", "config facts"];
  for (const command of [...commands.map((each) => each.split(" ")), [HOSTILE], ["plan", "template", "--graph"]]) {
    results.push(await sf(...command), await sf(...command, "--json"));
  }
  for (const { stdout, stderr } of results) {
    expect(stdout + stderr).toContain("EVIL");
    expect(stdout + stderr).not.toMatch(CONTROL);
    expect(stdout + stderr).not.toMatch(/^\s*::|##\[|^# EVIL/m);
  }
  expect(Object.keys(results[2].json.files)).toEqual(expect.arrayContaining([HOSTILE, "::error::x"]));
});

/** What a Markdown reader would not take for code. */
const prose = (markdown) =>
  markdown.replace(/^(`{3,})\w*\n.*?\n\1$/gms, "").replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");

it("is code in pull requests, comments and summaries, and no command in a job's log or reports", async () => {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  const { api, policy } = await fleetOn(forge);
  await forge.makePublic("acme/api");
  await api.push({ [HOSTILE]: `mine ${HOSTILE}\n` });
  const base = await policy.tip();
  const stacks = { [HOSTILE]: { template: "template", repos: { [HOSTILE]: { at: "acme/api", title: HOSTILE } } } };
  await policy.push({
    ".stagefreight.yml": policyConfig(forge, {}, { governance: { stacks } }),
    [`template/${HOSTILE}`]: `${HOSTILE}\n`,
  });
  await forge.openFromFork("acme/policy", "main");
  const job = { workspace: policy.directory, serverUrl: forge.url, inputs: { token: forge.token } };
  const runs = [
    await action("reconcile", { ...job, event: pullRequestEvent({ base }) }),
    await action("reconcile", job),
  ];
  const pages = [...runs.map(({ summary }) => summary)];
  pages.push((await forge.comments("acme/policy", 1))[0].body, (await forge.pullRequests("acme/api"))[0].body);
  for (const page of pages) {
    expect(page).toContain("EVIL");
    expect(page).not.toMatch(CONTROL);
    expect(prose(page)).not.toMatch(/# EVIL|@all|<img|\]\(b\)/);
  }
  for (const { annotations } of runs) {
    expect(annotations).toMatchObject([{ name: "error", data: expect.stringContaining("acme/api: Conflict") }]);
  }

  const { log, dotenv, codeQuality } = await component("reconcile", job);
  expect(log + codeQuality.map(({ description }) => description)).not.toMatch(CONTROL);
  expect(Object.keys(dotenv).filter((name) => !name.startsWith("STAGEFREIGHT_"))).toEqual([]);
});
