import type { Environment } from "../../adapters/git/process.js";
import type { Context, Job } from "../../operations/context.js";
import type { JobEvent } from "../../operations/metadata/trigger.js";
import { githubJob, githubTrigger } from "./github.js";
import { gitlabJob, gitlabTrigger } from "./gitlab.js";

/** The CI job that a plain command or a library call runs in, so that it gets the same trust rules as an action. */
export function detectJob(env: Environment): Job | undefined {
  if (env.GITHUB_ACTIONS) return githubJob(env);
  return env.GITLAB_CI ? gitlabJob(env) : undefined;
}

/** What started the job, if there is one. */
export function jobEvent({ job, env }: Context): JobEvent | undefined {
  if (!job) return undefined;
  if (job.provider === "gitlab") return { name: gitlabTrigger(env), tag: env.CI_COMMIT_TAG || undefined };
  // GitHub's web UI creates tags through releases, so a release counts as a push.
  const name = env.GITHUB_EVENT_NAME === "release" ? "push" : githubTrigger(env);
  return { name, tag: env.GITHUB_REF?.match(/^refs\/tags\/(.+)/)?.[1] };
}
