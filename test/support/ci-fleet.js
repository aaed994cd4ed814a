import { localForge } from "./git.js";
import { policyConfig } from "./policy.js";

export const BRANCH = "stagefreight-reconcile";

/** A policy repo with the satellites `api` and `web`, and the facts of a CI job that runs in it. */
export async function ciFleet({ forge = localForge(), files, stack, sections, folder = "" } = {}) {
  const { org = "acme" } = forge;
  const [api, web] = [await forge.createRepo(`${org}/api`), await forge.createRepo(`${org}/web`)];
  const repos = { api: `${org}/api`, web: `${org}/web` };
  const policy = await forge.createRepo(`${org}/policy`, {
    [`${folder}.stagefreight.yml`]: policyConfig(
      forge,
      { template: "template", repos, ...stack },
      { org, ...sections },
    ),
    [`${folder}template/Makefile`]: "all:\n",
    ...files,
  });
  const job = { workspace: policy.directory, repository: `${org}/policy`, serverUrl: forge.url };
  return { api, web, policy, job };
}
