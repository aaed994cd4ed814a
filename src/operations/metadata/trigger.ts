import type { Worktree } from "../../adapters/git/worktree.js";
import { forgeOf } from "../../core/config/anchor.js";
import type { Config } from "../../core/config/load.js";
import type { RepoHome } from "../../core/metadata/readme.js";
import type { RunTrigger } from "../../core/metadata/when.js";
import type { Job } from "../context.js";

/** What started a CI job. */
export interface JobEvent {
  /** `push`, `schedule` or `manual`. */
  name: string;
  tag?: string;
}

const checkedOut = (worktree?: Worktree) => worktree?.ask("symbolic-ref", "--quiet", "--short", "HEAD");

export async function triggerOf(worktree?: Worktree, job?: Job, event?: JobEvent): Promise<RunTrigger> {
  // A preview shows what merging the change would publish.
  if (job?.pullRequest) return { branch: job.pullRequest.baseBranch ?? job.defaultBranch, tags: [], events: ["push"] };
  if (job) {
    const { name = "push", tag } = event ?? {};
    // Running a pipeline by hand stands for the push that it repeats.
    const pushed = tag === undefined ? "push" : "tag";
    const events = name === "push" ? [pushed] : name === "manual" ? [name, pushed] : [name];
    return { branch: job.branch, tags: tag === undefined ? [] : [tag], events };
  }
  const [branch, listed] = await Promise.all([checkedOut(worktree), worktree?.ask("tag", "--points-at", "HEAD")]);
  const tags = listed ? listed.split("\n") : [];
  return { branch, tags, events: ["manual", "push", ...(tags.length > 0 ? ["tag"] : [])] };
}

/** Links lead to the default branch, so that a page does not change with the commit that publishes it. */
export async function homeOf(config: Config, worktree?: Worktree, job?: Job): Promise<RepoHome | undefined> {
  if (!config.anchor) return undefined;
  const repos = Object.values(config.settings.repos ?? {});
  const { forge, location } = config.anchor;
  const branch =
    repos.find((repo) => repo.forge === forge && repo.project === location)?.branches?.default ??
    job?.defaultBranch ??
    (await worktree?.originBranch()) ??
    (await checkedOut(worktree)) ??
    "main";
  return { forge: forgeOf(config, forge), location, branch, prefix: worktree?.prefix ?? "" };
}
