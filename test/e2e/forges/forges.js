import { afterEach, beforeAll, expect } from "vitest";
import { connectTo, pushBranch } from "../../support/access.js";
import { githubForge } from "../../support/doubles/github.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";
import { giteaForge } from "../../support/gitea.js";

/** The forges that the contract holds for, with the group that holds their repos. */
export const FORGES = [
  ["Gitea", () => giteaForge({ proxy: true }), ""],
  ["the GitHub double", () => githubForge({ strict: true }), ""],
  ["the GitLab double", () => gitlabForge({ prefix: "/gitlab" }), "/platform"],
];

/** Starts a forge for a suite, and gives a function that makes a repo on it. */
export function useForge(start, subgroup) {
  let forge;
  let count = 0;
  beforeAll(async () => {
    forge = await start();
    return forge.stop;
  });
  afterEach(() => {
    forge.heal();
    expect(forge.departures?.splice(0) ?? []).toEqual([]);
    expect(forge.quickActions?.splice(0) ?? []).toEqual([]);
  });
  return async ({ files, branch, pushed = true } = {}) => {
    const at = `${forge.org}${subgroup}/repo${++count}`;
    const clone = await forge.createRepo(at, files, branch);
    if (pushed) await pushBranch(clone);
    const run = connectTo(forge);
    const repo = await run.repo(at);
    forge.clearRequests();
    return {
      forge,
      at,
      clone,
      repo,
      api: repo.api,
      warnings: run.warnings,
      survey: (request) => run.survey(at, request),
    };
  };
}
