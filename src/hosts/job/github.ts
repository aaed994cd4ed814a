import { existsSync, readFileSync } from "node:fs";
import type { Environment } from "../../adapters/git/process.js";
import type { Job } from "../../operations/context.js";
import type { Trigger } from "./trigger.js";

interface Side {
  ref?: string;
  sha?: string;
  /** `null` once a fork is deleted. */
  repo?: { full_name?: string } | null;
}

interface Payload {
  repository?: { default_branch?: string; private?: boolean };
  number?: number;
  pull_request?: { number?: number; base?: Side; head?: Side };
  merge_group?: { base_sha?: string };
}

const TRIGGERS = new Map<string | undefined, Trigger>([
  ["push", "push"],
  ["schedule", "schedule"],
  ["workflow_dispatch", "manual"],
  ["repository_dispatch", "manual"],
]);

export function githubTrigger({ GITHUB_EVENT_NAME: event }: Environment): Trigger {
  return event?.startsWith("pull_request") ? "pull-request" : (TRIGGERS.get(event) ?? "other");
}

/** The job that an Actions runner describes, without a token. Gitea's and Forgejo's runners use GitHub's names. */
export function githubJob(env: Environment): Job {
  const { GITHUB_EVENT_PATH: file = "" } = env;
  // Older Gitea versions give a scheduled run the payload `null`.
  const payload: Payload = (existsSync(file) && JSON.parse(readFileSync(file, "utf8") || "null")) || {};
  const branch = env.GITHUB_REF?.match(/^refs\/heads\/(.+)/)?.[1];
  const job: Job = {
    provider: env.GITEA_ACTIONS || env.FORGEJO_SERVER_URL ? "gitea" : "github",
    serverUrl: (env.GITHUB_SERVER_URL || "https://github.com").replace(/\/+$/, ""),
    repository: env.GITHUB_REPOSITORY,
    workspace: env.GITHUB_WORKSPACE,
    isPublic: payload.repository?.private === undefined ? undefined : !payload.repository.private,
    // A schedule runs on the default branch, and its payload may not name the repo.
    defaultBranch: payload.repository?.default_branch ?? (githubTrigger(env) === "schedule" ? branch : undefined),
    branch,
    commit: env.GITHUB_SHA || undefined,
    mayHoldFork: ["issue_comment", "workflow_run"].includes(env.GITHUB_EVENT_NAME ?? ""),
  };
  if (payload.merge_group) return { ...job, pullRequest: { baseCommit: payload.merge_group.base_sha, isFork: false } };
  const { number = payload.number, base, head } = payload.pull_request ?? {};
  if (!payload.pull_request || number === undefined) return job;

  const isFork = head?.repo !== undefined && head.repo?.full_name?.toLowerCase() !== job.repository?.toLowerCase();
  return {
    ...job,
    // Neither a fork's `main` nor the base that `pull_request_target` puts in GITHUB_REF may count as our branch.
    branch: isFork ? undefined : head?.ref,
    pullRequest: {
      number,
      baseCommit: base?.sha,
      baseBranch: base?.ref,
      headCommit: head?.sha,
      runsOnBase: env.GITHUB_EVENT_NAME === "pull_request_target",
      isFork,
    },
  };
}
