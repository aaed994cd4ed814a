import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { action, JOB_TOKEN, pullRequestEvent } from "../../support/ci.js";
import { BRANCH, ciFleet } from "../../support/ci-fleet.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { git } from "../../support/git.js";
import { statuses } from "../../support/policy.js";
import { cli } from "../../support/run.js";

describe("auto", () => {
  it.each([
    ["a push to the default branch", {}],
    ["a manual run", { name: "workflow_dispatch" }],
    ["a schedule whose payload does not name the repo", { name: "schedule", payload: { repository: undefined } }],
  ])("updates on %s", async (_, event) => {
    const { api, job } = await ciFleet();
    const { code, report, outputs, summary } = await action("reconcile", { ...job, event });
    expect(statuses(report)).toEqual({ api: "opened", web: "opened" });
    expect((await api.files(BRANCH)).Makefile).toBe("all:\n");
    expect({ code, ...outputs }).toMatchObject({ code: 0, changed: "true", "pull-requests": "[]" });
    expect(summary).toContain("acme/api");
  });

  it("asks the checkout for the default branch when there is no event file", async () => {
    const { job } = await ciFleet();
    const push = async (ref) => {
      const env = { GITHUB_EVENT_PATH: join(job.workspace, "absent.json") };
      return statuses((await action("reconcile", { ...job, event: { ref }, env })).report).api;
    };
    expect([await push("refs/heads/topic"), await push("refs/heads/main")]).toEqual(["would-update", "opened"]);
  });

  it("compares a shallow checkout with its base when the event does not name the default branch", async () => {
    const { policy, job } = await ciFleet();
    const event = pullRequestEvent({ base: await policy.tip() });
    event.payload.repository = undefined;
    await policy.git("push", "-q", "origin", "HEAD:refs/heads/change");
    await policy.push({ "template/Makefile": "all: test\n" }, "change");
    const workspace = directoryWith();
    await git(workspace, "clone", "-q", "--depth=1", "--branch=change", policy.url, ".");
    const options = { repository: job.repository, workspace, event, inputs: { comment: "false" } };
    const reached = { status: "would-update", reach: { files: true } };
    expect((await action("reconcile", options)).report.satellites).toMatchObject([reached, reached]);
  });

  it("only previews on a pull request, another branch, a tag or any other event", async () => {
    const { api, policy, job } = await ciFleet();
    const pullRequest = pullRequestEvent({ base: await policy.tip() });
    const events = [
      pullRequest,
      { ...pullRequest, name: "pull_request_target", ref: "refs/heads/main" },
      { ref: "refs/heads/topic" },
      { ref: "refs/tags/main" },
      { name: "issue_comment" },
    ];
    for (const event of events) {
      const { code, report } = await action("reconcile", { ...job, event, inputs: { comment: "false" } });
      expect({ code, ...statuses(report) }).toEqual({ code: 0, api: "would-update", web: "would-update" });
    }
    expect(await api.tip(BRANCH)).toBeUndefined();
  });
});

it("does not call a satellite changed that a pull request only breaks", async () => {
  const { policy, job } = await ciFleet();
  const event = pullRequestEvent({ base: await policy.tip() });
  writeFiles(job.workspace, { "template/LICENSE.tmpl": "{{ licnese }}\n" });
  const { code, report, outputs } = await action("reconcile", { ...job, event, inputs: { comment: "false" } });
  expect(report.satellites).toMatchObject([{ status: "failed" }, { status: "failed" }]);
  expect([code, outputs.changed]).toEqual([1, "false"]);
});

it("reconcile-dry-run writes nothing even on the default branch, and fails under check", async () => {
  const { api, job } = await ciFleet();
  const { code, report } = await action("reconcile-dry-run", { ...job, inputs: { check: "True" } });
  expect({ code, ...statuses(report) }).toEqual({ code: 1, api: "would-update", web: "would-update" });
  expect(await api.tip(BRANCH)).toBeUndefined();
});

it("update-satellite takes globs by line or comma, and says when nothing is left to change", async () => {
  const { api, job } = await ciFleet({ folder: "fleet/" });
  const options = { ...job, inputs: { path: "fleet", only: "{api,none},\r\n\r\nacme/a*, api\r\n" } };
  expect(statuses((await action("update-satellite", options)).report)).toEqual({ api: "opened" });
  await api.squash();
  expect((await action("update-satellite", options)).outputs.changed).toBe("false");
});

it("refuses an empty --only, as from an unset variable", async () => {
  const { job } = await ciFleet();
  const { code, stderr } = await cli(["governance", "reconcile", "--only", ""], { cwd: job.workspace });
  expect([code, stderr]).toEqual([2, expect.stringContaining('No satellite matches "".')]);
});

it("update changes only the working tree, and under check only fails", async () => {
  const workspace = directoryWith({ "template/notes.txt": "one\n" });
  await cli(["compile", "template", "app"], { cwd: workspace });
  writeFiles(workspace, { "template/notes.txt": "two\n" });
  const checked = await action("reconcile", { workspace, inputs: { command: "update", path: "app", check: "true" } });
  expect([checked.code, readFiles(join(workspace, "app"))]).toEqual([1, { "notes.txt": "one\n" }]);

  const { code, outputs, summary } = await action("reconcile", {
    workspace,
    inputs: { command: "update", path: "app" },
  });
  expect({ code, changed: outputs.changed }).toEqual({ code: 0, changed: "true" });
  expect(readFiles(join(workspace, "app"))).toEqual({ "notes.txt": "two\n" });
  expect(summary).toContain("notes.txt");
});

it("sends nobody to look for markers that a dry run of update did not write", async () => {
  const workspace = directoryWith({ "template/notes.txt": "one\n" });
  await cli(["compile", "template", "app"], { cwd: workspace });
  writeFiles(workspace, { "template/notes.txt": "two\n", "app/notes.txt": "mine\n" });
  const inputs = { command: "update", path: "app", "dry-run": "true" };
  expect((await action("reconcile", { workspace, inputs })).annotations).toEqual([
    { name: "error", file: "app/notes.txt", data: "app/notes.txt: Both sides changed it." },
  ]);
});

it("fails when one satellite does, and names it in the summary and an annotation", async () => {
  const { job } = await ciFleet({ stack: { repos: { api: "acme/api", gone: "acme/gone" } } });
  const { code, report, summary, annotations } = await action("reconcile", job);
  expect({ code, ...statuses(report) }).toEqual({ code: 1, api: "opened", gone: expect.stringMatching(/^failed/) });
  expect(summary).toContain("acme/gone");
  expect(annotations).toEqual([{ name: "error", data: expect.stringContaining("acme/gone") }]);
});

describe("bad input", () => {
  it("is annotated at its file and line, from the top of the workspace", async () => {
    const workspace = directoryWith({ "a,b/.stagefreight.yml": "version: 1\ngovernance:\n  stakcs: {}\n" });
    const { code, annotations, summary, report } = await action("reconcile", { workspace, inputs: { path: "./a,b/" } });
    expect(annotations).toEqual([
      {
        name: "error",
        file: "a,b/.stagefreight.yml",
        line: "3",
        data: expect.stringContaining('Did you mean "stacks"?'),
      },
    ]);
    expect(summary).toContain('Unknown key "stakcs"');
    expect(report.problems).toHaveLength(1);
    expect(code).toBe(2);
  });

  it("names every input that has a wrong value", async () => {
    const inputs = { command: "update-satelite", "dry-run": "yes" };
    const { code, annotations } = await action("reconcile", { workspace: directoryWith(), inputs });
    expect(annotations.map(({ data }) => data)).toEqual([
      'The input "command" cannot be "update-satelite". Did you mean "update-satellite"?',
      'The input "dry-run" cannot be "yes". Use one of: true, false.',
    ]);
    expect(code).toBe(2);
  });

  it("goes to the log once the runner has its ten annotations", async () => {
    const keys = Array.from({ length: 14 }, (_, index) => `  key${index}: 1\n`).join("");
    const workspace = directoryWith({ ".stagefreight.yml": `governance:\n${keys}` });
    const { annotations, log } = await action("reconcile", { workspace });
    expect(annotations).toHaveLength(10);
    expect(log).toContain('.stagefreight.yml:15: Unknown key "key13"');
  });
});

describe("foreign text", () => {
  const COMMANDS = "##[error]one\n::warning::two\r::notice::three %0A";

  it("is never a workflow command in an annotation", async () => {
    const workspace = directoryWith({ ".stagefreight.yml": `governance:\n  ${JSON.stringify(COMMANDS)}: 1\n` });
    const { annotations } = await action("reconcile", { workspace });
    expect(annotations).toMatchObject([{ name: "error", data: expect.stringContaining("::notice::three %0A") }]);
  });

  // The runner prints both markers: https://github.com/actions/runner/blob/main/src/Runner.Worker/ActionCommandManager.cs
  it("stands between stop-commands markers only if it could be taken for a command", async () => {
    const { log } = await action("render-config", { workspace: directoryWith({ ".stagefreight.yml": "plain: 1\n" }) });
    expect(log).toContain("plain: 1");
    expect(log).not.toContain("stop-commands");
  });

  it("is never a workflow command in the log", async () => {
    const workspace = directoryWith({ "template/a": "" });
    await cli(["compile", "template", "app"], { cwd: workspace });
    writeFiles(workspace, { "template/##[error]x": "" });
    const { log, annotations } = await action("reconcile", { workspace, inputs: { command: "update", path: "app" } });
    expect(log).toContain("##[error]x");
    expect(annotations).toEqual([]);
  });
});

it("masks the token, and keeps it out of the report and the summary", async () => {
  const workspace = directoryWith({ ".stagefreight.yml": `governance:\n  ${JOB_TOKEN}: 1\n` });
  const { commands, annotations, summary, report } = await action("reconcile", { workspace });
  expect(commands[0]).toEqual({ name: "add-mask", data: JOB_TOKEN });
  expect(summary).toContain('Unknown key "***"');
  expect(JSON.stringify([annotations, summary, report])).not.toContain(JOB_TOKEN);
});
