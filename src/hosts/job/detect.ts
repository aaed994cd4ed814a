import type { Environment } from "../../adapters/git/process.js";
import type { Job } from "../../operations/context.js";
import { githubJob } from "./github.js";
import { gitlabJob } from "./gitlab.js";

/** The CI job around a plain command or a library call, so that it keeps the trust rules of an action or a component. */
export function detectJob(env: Environment): Job | undefined {
  if (env.GITHUB_ACTIONS) return githubJob(env);
  return env.GITLAB_CI ? gitlabJob(env) : undefined;
}
