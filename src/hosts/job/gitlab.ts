import type { Environment } from "../../adapters/git/process.js";
import type { Job } from "../../operations/context.js";
import type { Trigger } from "./trigger.js";

const TRIGGERS = new Map<string | undefined, Trigger>([
  ["push", "push"],
  // A child pipeline runs for its parent's commit.
  ["parent_pipeline", "push"],
  ["schedule", "schedule"],
  ["web", "manual"],
  ["api", "manual"],
  ["trigger", "manual"],
  ["pipeline", "manual"],
]);

export function gitlabTrigger(env: Environment): Trigger {
  return env.CI_MERGE_REQUEST_IID ? "pull-request" : (TRIGGERS.get(env.CI_PIPELINE_SOURCE) ?? "other");
}

/** The job that a GitLab runner describes, with its own token. */
export function gitlabJob(env: Environment): Job {
  const job: Job = {
    provider: "gitlab",
    serverUrl: env.CI_SERVER_URL || "https://gitlab.com",
    token: env.CI_JOB_TOKEN,
    isBuiltInToken: true,
    ownToken: env.CI_JOB_TOKEN,
    repository: env.CI_PROJECT_PATH,
    workspace: env.CI_PROJECT_DIR,
    defaultBranch: env.CI_DEFAULT_BRANCH,
    isPublic: env.CI_PROJECT_VISIBILITY === undefined ? undefined : env.CI_PROJECT_VISIBILITY === "public",
    branch: env.CI_COMMIT_BRANCH,
    commit: env.CI_COMMIT_SHA,
  };
  if (!env.CI_MERGE_REQUEST_IID) return job;

  const isFork = env.CI_MERGE_REQUEST_SOURCE_PROJECT_ID !== env.CI_MERGE_REQUEST_PROJECT_ID;
  return {
    ...job,
    // A fork's pipeline runs in the fork, but the merge request and the trusted config are the target project's.
    repository: env.CI_MERGE_REQUEST_PROJECT_PATH || job.repository,
    isPublic: isFork ? undefined : job.isPublic,
    branch: isFork ? undefined : env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME,
    pullRequest: {
      number: Number(env.CI_MERGE_REQUEST_IID),
      // Only a merged results pipeline has the `BRANCH_SHA` variables, and its checkout holds the target's newer commits.
      baseCommit: env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA,
      headCommit: env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || undefined,
      baseBranch: env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME,
      isFork,
    },
  };
}
