import { join } from "node:path";
import { expect, it } from "vitest";
import { component, gitlabEnvironment, JOB_TOKEN, mergeRequestVariables } from "../../support/ci.js";
import { BRANCH, ciFleet } from "../../support/ci-fleet.js";
import { directoryWith } from "../../support/files.js";
import { statuses } from "../../support/policy.js";
import { run } from "../../support/run.js";

it.each(["push", "web", "schedule"])("auto updates on a %s pipeline of the default branch", async (source) => {
  const { api, policy, job } = await ciFleet();
  const { code, report, dotenv, artifacts } = await component("reconcile", {
    ...job,
    env: { CI_PIPELINE_SOURCE: source },
  });
  expect({ code, ...statuses(report) }).toEqual({ code: 0, api: "opened", web: "opened" });
  expect(await api.tip(BRANCH)).toBeDefined();
  expect(dotenv).toEqual({
    STAGEFREIGHT_REPORT: "stagefreight-reports/stagefreight-reconcile/report.json",
    STAGEFREIGHT_CHANGED: "true",
    STAGEFREIGHT_PULL_REQUESTS: "[]",
  });
  expect(artifacts["summary.md"]).toContain("acme/api");
  expect(await policy.git("status", "--porcelain")).toBe("");
});

it("auto only previews on a merge request, another branch or a tag", async () => {
  const { api, policy, job } = await ciFleet();
  const mergeRequest = mergeRequestVariables({ base: await policy.tip() });
  for (const env of [mergeRequest, { CI_COMMIT_BRANCH: "topic" }, { CI_COMMIT_BRANCH: "", CI_COMMIT_TAG: "main" }]) {
    const { report } = await component("reconcile", { ...job, env, inputs: { comment: false } });
    expect(statuses(report)).toEqual({ api: "would-update", web: "would-update" });
  }
  expect(await api.tip(BRANCH)).toBeUndefined();
});

it("reconcile-dry-run previews, and update-satellite updates", async () => {
  const { job } = await ciFleet();
  const preview = await component("reconcile-dry-run", { ...job, inputs: { only: "web", check: true } });
  expect({ code: preview.code, ...statuses(preview.report) }).toEqual({ code: 1, web: "would-update" });
  expect(statuses((await component("update-satellite", job)).report)).toEqual({ api: "opened", web: "opened" });
});

it("reports bad input to Code Quality at its file and line, with no token in any artifact or the log", async () => {
  const workspace = directoryWith({ "fleet/.stagefreight.yml": `governance:\n  stakcs: {}\n  ${JOB_TOKEN}: 1\n` });
  const { code, codeQuality, log, artifacts } = await component("reconcile", {
    workspace,
    inputs: { path: "./fleet" },
  });
  const at = (line) => ({ severity: "major", location: { path: "fleet/.stagefreight.yml", lines: { begin: line } } });
  expect(codeQuality).toMatchObject([{ ...at(2), description: expect.stringContaining('"stacks"') }, at(3)]);
  expect(codeQuality[0].fingerprint).not.toBe(codeQuality[1].fingerprint);
  expect(log).toContain('Unknown key "***"');
  expect(JSON.stringify([log, artifacts])).not.toContain(JOB_TOKEN);
  expect(code).toBe(2);
});

it("lets no foreign text open a section of the log", async () => {
  const key = JSON.stringify("\u001b[0Ksection_start:1:hidden[collapsed=true]\r\u001b[0K");
  const { log } = await component("reconcile", {
    workspace: directoryWith({ ".stagefreight.yml": `governance:\n  ${key}: 1\n` }),
  });
  expect(log).toContain("\\u001b[0Ksection_start");
  expect(log).not.toContain("\u001b");
});

it("says why its artifacts cannot be written, and fails", async () => {
  const cwd = directoryWith({ ".stagefreight.yml": "version: 1\n", "stagefreight-reports": "" });
  const program = [join(process.env.TEST_BUNDLE, "component.js"), "render-config"];
  const { code, stdout, stderr } = await run(process.execPath, program, { cwd, env: gitlabEnvironment({}) });
  expect(stdout).toContain("error: Cannot write to the job's reports: a file stands where a directory is needed.");
  expect([code, stderr]).toEqual([1, ""]);
});
