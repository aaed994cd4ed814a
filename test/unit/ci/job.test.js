import { writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { detectJob } from "../../../src/hosts/job/detect.js";
import {
  actionsEnvironment,
  gitlabEnvironment,
  JOB_TOKEN,
  mergeRequestVariables,
  pullRequestEvent,
} from "../../support/ci.js";

it("finds no job outside CI", () => {
  expect(detectJob({ CI: "true", GITHUB_TOKEN: "a-person's" })).toBeUndefined();
});

describe("on an Actions runner", () => {
  const jobFor = (event, env) =>
    detectJob({ ...actionsEnvironment({ serverUrl: "https://git.example/", event }), ...env });

  it("reads the server, the repo and the branch", () => {
    expect(jobFor({ ref: "refs/heads/fix/one" })).toEqual({
      provider: "github",
      serverUrl: "https://git.example",
      repository: "acme/policy",
      defaultBranch: "main",
      branch: "fix/one",
      mayHoldFork: false,
    });
  });

  it.each([{ GITEA_ACTIONS: "true" }, { FORGEJO_SERVER_URL: "https://git.example" }])("takes %o for Gitea", (env) => {
    expect(jobFor({}, env).provider).toBe("gitea");
  });

  it("knows the default branch of a schedule that has no payload", () => {
    const env = actionsEnvironment({ event: { name: "schedule", ref: "refs/heads/trunk" } });
    writeFileSync(env.GITHUB_EVENT_PATH, "null");
    expect(detectJob(env)).toMatchObject({ branch: "trunk", defaultBranch: "trunk" });
  });

  it("reads the pull request", () => {
    expect(jobFor(pullRequestEvent({ number: 7, base: "abc", from: "Acme/Policy" }))).toMatchObject({
      branch: "change",
      pullRequest: { number: 7, baseCommit: "abc", baseBranch: "main", isFork: false },
    });
  });

  it.each([{ full_name: "other/policy" }, null])("never takes a branch of the fork %o for the repo's own", (repo) => {
    const payload = { pull_request: { number: 7, head: { ref: "main", repo } } };
    const job = jobFor({ name: "pull_request_target", ref: "refs/heads/main", payload });
    expect(job).toMatchObject({ branch: undefined, pullRequest: { isFork: true } });
  });
});

describe("on a GitLab runner", () => {
  const jobFor = (env) => detectJob({ ...gitlabEnvironment({ serverUrl: "https://lab.example" }), ...env });

  it("has the job's own token, and knows that it is", () => {
    expect(jobFor({})).toEqual({
      provider: "gitlab",
      serverUrl: "https://lab.example",
      token: JOB_TOKEN,
      ownToken: JOB_TOKEN,
      isBuiltInToken: true,
      repository: "acme/policy",
      defaultBranch: "main",
      branch: "main",
    });
  });

  it("compares a merged result with the target's tip, and any other merge request with its fork point", () => {
    const env = mergeRequestVariables({ number: 7, base: "fork-point" });
    expect(jobFor({ ...env, CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "" }).pullRequest).toEqual({
      number: 7,
      baseCommit: "fork-point",
      baseBranch: "main",
      isFork: false,
    });
    expect(jobFor({ ...env, CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "tip" }).pullRequest.baseCommit).toBe("tip");
  });

  it("names the target project in a fork's pipeline", () => {
    const job = jobFor({ ...mergeRequestVariables({ isFork: true }), CI_PROJECT_PATH: "other/policy" });
    expect(job).toMatchObject({ repository: "acme/policy", branch: undefined, pullRequest: { isFork: true } });
  });
});
