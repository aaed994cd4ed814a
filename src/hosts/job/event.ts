import type { Context } from "../../operations/context.js";
import type { JobEvent } from "../../operations/metadata/trigger.js";
import { githubTrigger } from "./github.js";
import { gitlabTrigger } from "./gitlab.js";

/** What started the job, if there is one. */
export function jobEvent({ job, env }: Context): JobEvent | undefined {
  if (!job) return undefined;
  if (job.provider === "gitlab") return { name: gitlabTrigger(env), tag: env.CI_COMMIT_TAG || undefined };
  // A release is how GitHub's own pages make a tag.
  const name = env.GITHUB_EVENT_NAME === "release" ? "push" : githubTrigger(env);
  return { name, tag: env.GITHUB_REF?.match(/^refs\/tags\/(.+)/)?.[1] };
}
